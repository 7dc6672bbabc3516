//! A page's list, its rows as data, and the way to more of them.

use super::without_query;
use hashbrown::HashMap;

use super::shown_by;
use crate::page::{Control, Region, RegionKind, Role, Snapshot};
use crate::prelude::*;
use crate::words::{EARLIER_PAGE, MORE_ROWS, NEXT_PAGE, content, fold, has_kind, is_number};

/// Of `records`, those of the list that has most to say. A list that is called `name` comes first.
pub fn main_list(page: &Snapshot, records: impl Iterator<Item = usize>, name: &str) -> Vec<usize> {
    let mut lists = HashMap::<(Option<usize>, bool), Vec<usize>>::new();
    for (at, record) in records.filter_map(|at| Some((at, page.regions.get(at)?))) {
        lists.entry((record.parent, record.kind == RegionKind::Row)).or_default().push(at);
    }
    let wanted = content(name);
    let rank = |list: &Vec<usize>| {
        let first = list.first().copied();
        let is_named = page
            .around(first)
            .skip(1)
            .any(|(_, own)| !wanted.is_empty() && wanted.iter().all(|word| has_kind(&content(&own.name), word)));
        let has_columns = first.is_some_and(|first| !page.columns_of(&page.regions[first]).is_empty());
        let is_outer = !page.around(first).skip(1).any(|(_, own)| own.is_record());
        (
            is_named,
            has_columns,
            list.iter().map(|at| page.regions[*at].cells.len()).sum::<usize>() * (1 + usize::from(is_outer)),
            usize::MAX - first.unwrap_or(0),
        )
    };
    lists.into_values().max_by_key(rank).unwrap_or_default()
}

/// A list's columns and rows. Terms with their definitions, or a form, are one record with a column for each.
pub fn data(page: &Snapshot, list: &[usize]) -> (Vec<String>, Vec<Vec<String>>) {
    let records: Vec<&Region> = list.iter().filter_map(|at| page.regions.get(*at)).collect();
    let columns = records.first().map_or(&[][..], |first| page.columns_of(first));
    let fields = page.controls.iter().filter(|c| !c.is_pressable() && !c.is_search() && !c.label.is_empty());
    let entries: Vec<(String, String)> =
        fields.map(|c| (c.label.clone(), c.entry().map_or_else(|| shown_by(c), |entry| entry.value))).collect();
    let is_pairs = columns.is_empty() && records.iter().all(|own| own.kind == RegionKind::Row && own.cells.len() == 2);
    if is_pairs {
        let pairs = records
            .iter()
            .filter(|own| !own.cells[1].is_empty())
            .map(|own| (own.cells[0].clone(), own.cells[1].clone()));
        let (names, row): (Vec<_>, Vec<_>) = pairs.chain(entries).unzip();
        return (names, [row].into_iter().filter(|row| !row.is_empty()).collect());
    }
    let cell = |record: &Region, at: usize| match record.cells.get(at) {
        Some(cell) if record.kind == RegionKind::Item => cell.lines().next().unwrap_or("").into(),
        cell => cell.cloned().unwrap_or_default(),
    };
    let width = records.iter().map(|record| record.cells.len()).max().unwrap_or(0).max(columns.len());
    let name = |at: usize| {
        columns.get(at).filter(|name| !name.is_empty()).cloned().unwrap_or_else(|| format!("column {}", at + 1))
    };
    (
        (0..width).map(name).collect(),
        records.iter().map(|record| (0..width).map(|at| cell(record, at)).collect()).collect(),
    )
}

pub fn loads_more(control: &Control) -> bool {
    MORE_ROWS.opening(&fold(&control.label)).is_some()
}

pub fn turns_page(control: &Control) -> bool {
    let is_arrow = ["›", ">", "→", "❯"].contains(&control.label.trim());
    is_arrow || NEXT_PAGE.has(&fold(&control.label)) || (control.hint == "next" && control.role == Role::Link)
}

pub fn is_page_number(page: &Snapshot, control: &Control) -> bool {
    // A count of stars or of issues leads to another list.
    let list =
        |url: &str| without_query(url).replace("/page", "").replace(|c: char| c.is_ascii_digit() || c == '/', "");
    let is_same_list = || {
        control
            .address()
            .and_then(|href| page.resolve(control.frame_id, href))
            .is_none_or(|url| list(&url) == list(&page.url))
    };
    is_number(&control.label) && control.label.len() < 5 && page.record_of(control).is_none() && is_same_list()
}

pub fn is_pager(page: &Snapshot, control: &Control) -> bool {
    turns_page(control) || loads_more(control) || is_page_number(page, control)
}

/// What brings the rows after those of page `number`.
pub fn onward(page: &Snapshot, number: usize) -> Option<&Control> {
    let usable = || {
        page.controls.iter().filter(|c| {
            c.is_pressable()
                && !c.disabled
                && page.record_of(c).is_none_or(|at| page.regions[at].kind == RegionKind::Item)
        })
    };
    let by_number = || usable().find(|c| is_page_number(page, c) && c.label == (number + 1).to_string());
    usable().find(|c| turns_page(c)).or_else(|| usable().find(|c| loads_more(c))).or_else(by_number)
}

/// The way to an earlier page of a list, if it is on a later one.
pub fn backward(page: &Snapshot) -> Option<&Control> {
    let is_back =
        |c: &&Control| EARLIER_PAGE.has(&fold(&c.label)) || ["«", "‹", "<", "←", "❮"].contains(&c.label.trim());
    let is_here =
        |c: &Control| c.address().and_then(|href| page.resolve(c.frame_id, href)).is_some_and(|url| url == page.url);
    let is_usable = |c: &&Control| {
        c.is_pressable()
            && !c.disabled
            && !is_here(c)
            && page.record_of(c).is_none_or(|at| page.regions[at].kind == RegionKind::Item)
    };
    first_page(page).or_else(|| page.controls.iter().filter(is_back).find(is_usable))
}

/// Whether a list may have more records than the page draws. "Next" on a page of a form is no way through a list.
pub fn continues(page: &Snapshot, list: &[usize]) -> bool {
    let counts_steps = page.lines().any(|line| line.len() < 40 && fold(line).starts_with("step "));
    let is_pager = |way: &Control| !(counts_steps || (way.submit && way.posts));
    onward(page, 1).or_else(|| backward(page)).is_some_and(is_pager)
        || (scrolls(page, list) && bottom(page, list).is_some())
}

/// Whether scrolling may bring more of a list.
pub fn scrolls(page: &Snapshot, list: &[usize]) -> bool {
    page.is_scripted() && (page.more || list.first().is_some_and(|first| page.regions[*first].scrolls))
}

fn first_page(page: &Snapshot) -> Option<&Control> {
    let numbers = || page.controls.iter().filter(|c| c.is_pressable() && !c.disabled && is_page_number(page, c));
    let is_here =
        |c: &Control| c.address().and_then(|href| page.resolve(c.frame_id, href)).is_some_and(|url| url == page.url);
    let is_later = numbers().any(|c| c.label != "1" && is_here(c)) || !numbers().any(|c| c.label == "2");
    numbers().find(|c| c.label == "1" && c.address().is_some() && !is_here(c)).filter(|_| is_later)
}

/// A long list's last row, as something to scroll by.
pub fn bottom(page: &Snapshot, list: &[usize]) -> Option<Control> {
    let Region { frame_id, node, .. } = page.regions.get(*list.last().filter(|_| list.len() > 4)?)?;
    Some(Control {
        frame_id: *frame_id,
        node: *node,
        id: format!("{frame_id}:{node}"),
        role: Role::Link,
        ..Control::default()
    })
}

/// The box that selects a row is its first control.
pub fn selector(page: &Snapshot, row: usize) -> Option<&Control> {
    page.controls_in(row).next().filter(|first| first.role == Role::Checkbox && !first.disabled)
}
