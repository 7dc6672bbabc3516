//! A page's list, and the way to more of it.

use super::without_query;
use crate::page::{Control, Region, RegionKind, Role, Scroll, Snapshot, is_titled};
use core::cmp::Reverse;

use crate::prelude::*;

/// No more cards than this may be the tiles or the menu around a table.
const FEW_CARDS: usize = 8;

/// Of `records`, those of the list that has most to say. A list that is called `name` comes first.
pub fn main_list(page: &Snapshot, records: impl Iterator<Item = usize>, name: &str) -> Vec<usize> {
    let mut lists = HashMap::<(Option<usize>, bool), Vec<usize>>::new();
    for (at, record) in records.filter_map(|at| Some((at, page.regions.get(at)?))) {
        lists.entry((record.parent, record.kind == RegionKind::Row)).or_default().push(at);
    }
    let wanted = content(name);
    let rank = |list: &Vec<usize>| {
        let first = list.first().copied();
        let mut outer = page.around(first).skip(1).map(|(_, own)| own);
        let is_called = |own: &Region| wanted.iter().all(|word| has_kind(&content(&own.name), word));
        let is_named = !wanted.is_empty() && outer.clone().any(is_called);
        let has_columns = first.is_some_and(|first| !page.columns_of(&page.regions[first]).is_empty());
        let cells: usize = list.iter().map(|at| page.regions[*at].cells.len()).sum();
        (is_named, has_columns, cells * if outer.any(Region::is_record) { 1 } else { 2 }, Reverse(first))
    };
    lists.into_values().max_by_key(rank).unwrap_or_default()
}

/// The regions that a caption, a label or a heading gives that name, those whose name is no more than that first.
fn titled(page: &Snapshot, name: &str) -> Vec<usize> {
    let among = |is_meant: &dyn Fn(&str) -> bool| {
        let (headed, named) = (page.under(is_meant), page.regions.iter().map(|own| is_meant(&own.name)).collect_vec());
        let is_listed = |at: &usize| page.regions[*at].is_record() || !page.regions[*at].columns.is_empty();
        let is_named = |at: &usize| page.around(Some(*at)).any(|(at, own)| named[at] && !own.is_record());
        let is_headed = |at: &usize| headed.iter().any(|(_, regions)| regions.contains(at));
        let all = || (0..page.regions.len()).filter(is_listed);
        [all().filter(is_named).collect_vec(), all().filter(is_headed).collect()]
    };
    let exact = |title: &str| {
        !title.is_empty()
            && is_titled(title, name)
            && is_titled(name, title.trim_end_matches(|c: char| !c.is_alphabetic()))
    };
    let mut ranked = (!name.is_empty())
        .then(|| [among(&exact), among(&|title| !title.is_empty() && is_titled(title, name))])
        .into_iter()
        .flatten()
        .flatten();
    ranked.find(|own| !own.is_empty()).unwrap_or_default()
}

/// The rows of the list of that name, or else of the page's main one. A table with no rows is still the one meant.
pub fn called(page: &Snapshot, name: &str) -> Vec<usize> {
    let titled = titled(page, name);
    let own = titled.iter().copied().filter(|at| page.regions[*at].is_record());
    let list = if titled.is_empty() { main_list(page, page.rows(), name) } else { main_list(page, own, name) };
    let has_columns = list.first().is_some_and(|first| !page.columns_of(&page.regions[*first]).is_empty());
    if has_columns || empty_table(page, name).is_none() || list.len() > FEW_CARDS { list } else { Vec::new() }
}

/// A table that has its header and no row.
pub fn empty_table<'a>(page: &'a Snapshot, name: &str) -> Option<&'a Region> {
    let titled = titled(page, name);
    let is_empty =
        |at: &usize| !page.regions[*at].columns.is_empty() && page.records().all(|(_, row)| row.parent != Some(*at));
    (0..page.regions.len())
        .filter(|at| titled.is_empty() || titled.contains(at))
        .find(is_empty)
        .map(|at| &page.regions[at])
}

/// Whether some rows are terms with their definitions, which tell of one record.
pub fn is_one_record(page: &Snapshot, list: &[usize]) -> bool {
    let rows = || list.iter().map(|at| &page.regions[*at]);
    let are_pairs =
        rows().all(|own| own.kind == RegionKind::Row && own.cells.len() == 2 && page.columns_of(own).is_empty());
    let is_long = list.len() > FEW_CARDS
        && (page.usable().any(|own| is_page_number(page, own) || loads_more(own)) || scroll_of(page, list).is_hollow);
    are_pairs && !is_long
}

/// Whether a line of the page's own says that rows are on their way.
pub fn is_fetching(page: &Snapshot) -> bool {
    let says_so = |line: &&str| {
        line.len() < 40 && (line.ends_with(['…', '.']) || !line.contains(' ')) && FETCHING.opens(&fold(line))
    };
    let is_cell = |line: &str| {
        page.records().any(|(_, row)| {
            row.cells.iter().filter(|own| is_worded(own)).count() > 1 && row.pieces().any(|own| own == line)
        })
    };
    page.lines().filter(says_so).any(|line| !is_cell(line))
}

pub fn loads_more(control: &Control) -> bool {
    control.opens_with(MORE_ROWS)
}

pub fn turns_page(control: &Control) -> bool {
    control.shows(ARROWS_ON) || control.is_called(NEXT_PAGE) || (control.hint == "next" && control.role == Role::Link)
}

pub fn is_page_number(page: &Snapshot, control: &Control) -> bool {
    // A count of stars or of issues leads to another list.
    let list =
        |url: &str| without_query(url).replace("/page", "").replace(|c: char| c.is_ascii_digit() || c == '/', "");
    let is_same_list = || page.address_of(control).is_none_or(|url| list(&url) == list(&page.url));
    is_number(&control.label) && control.label.len() < 5 && page.record_of(control).is_none() && is_same_list()
}

pub fn is_pager(page: &Snapshot, control: &Control) -> bool {
    turns_page(control) || loads_more(control) || is_page_number(page, control)
}

fn is_outside_rows(page: &Snapshot, control: &Control) -> bool {
    page.row_of(control).is_none_or(|own| own.kind == RegionKind::Item)
}

/// What brings the rows after those of page `number`.
pub fn onward(page: &Snapshot, number: usize) -> Option<&Control> {
    let usable = || page.usable().filter(|own| is_outside_rows(page, own));
    let by_number = || usable().find(|c| is_page_number(page, c) && c.label == (number + 1).to_string());
    usable().find(|c| turns_page(c)).or_else(|| usable().find(|c| loads_more(c))).or_else(by_number)
}

/// The way to an earlier page of a list, if it is on a later one.
pub fn backward(page: &Snapshot) -> Option<&Control> {
    let is_back = |own: &&Control| own.is_called(EARLIER_PAGE) || own.shows(ARROWS_BACK);
    let is_usable = |own: &&Control| !page.is_at(own) && is_outside_rows(page, own);
    first_page(page).or_else(|| page.usable().filter(is_back).find(is_usable))
}

/// Whether a list may have more records than the page draws. "Next" on a page of a form is no way through a list.
pub fn continues(page: &Snapshot, list: &[usize]) -> bool {
    let counts_steps = page.lines().any(|line| line.len() < 40 && fold(line).starts_with("step "));
    let is_pager = |way: &Control| !(counts_steps || (way.submit && way.posts));
    onward(page, 1).or_else(|| backward(page)).is_some_and(is_pager) || scrolls(page, list)
}

pub fn scroll_of(page: &Snapshot, list: &[usize]) -> Scroll {
    let last = top(list.iter().map(|at| &page.regions[*at]), |row| row.scroll.map(|_| row.top)).pop();
    last.and_then(|row| row.scroll).unwrap_or(Scroll { is_at_top: true, is_at_end: true, ..Scroll::default() })
}

/// Whether scrolling may bring other rows of a list.
pub fn scrolls(page: &Snapshot, list: &[usize]) -> bool {
    let Scroll { is_at_top, is_at_end, is_hollow, .. } = scroll_of(page, list);
    is_hollow || (list.len() > 4 && !(is_at_top && is_at_end))
}

fn first_page(page: &Snapshot) -> Option<&Control> {
    let numbers = || page.usable().filter(|own| is_page_number(page, own));
    let is_later = numbers().any(|own| own.label != "1" && page.is_at(own)) || !numbers().any(|own| own.label == "2");
    numbers().find(|own| own.label == "1" && own.address().is_some() && !page.is_at(own)).filter(|_| is_later)
}

/// A list's last row, as something to scroll by.
pub fn bottom(page: &Snapshot, list: &[usize]) -> Option<Control> {
    Some(top(list.iter().map(|at| &page.regions[*at]), |row| Some(row.top)).pop()?.as_link())
}

/// The box that selects a row is its first control.
pub fn selector(page: &Snapshot, row: usize) -> Option<&Control> {
    page.controls_in(row).next().filter(|first| first.role == Role::Checkbox && !first.disabled)
}
