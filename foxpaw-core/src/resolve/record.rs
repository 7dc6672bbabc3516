//! Which rows or cards have the cells that a step names. A name matches whole.

use hashbrown::{HashMap, HashSet};

use super::shown_by;
use crate::page::{Control, Region, RegionKind, Role, Snapshot};
use crate::plan::{Row, Test};
use crate::prelude::*;
use crate::words::{
    Arrange, Calendar, Calendars, Reason, SEARCH, VIEWING, content, fold, has_phrase, is_kin, is_same_kind, singular,
};

pub const MOST_CANDIDATES: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Many {
    One,
    All,
}

/// A text in a record that may be its name.
pub struct Piece<'a> {
    pub text: &'a str,
    pub column: &'a str,
    pub is_title: bool,
    pub is_link: bool,
}

/// The controls of each record.
pub fn controls_by_record(page: &Snapshot) -> HashMap<usize, Vec<&Control>> {
    let mut all = HashMap::<usize, Vec<_>>::new();
    for control in &page.controls {
        page.record_of(control).into_iter().for_each(|record| all.entry(record).or_default().push(control));
    }
    all
}

pub fn pieces<'a>(page: &'a Snapshot, record: &'a Region, controls: &[&'a Control]) -> Vec<Piece<'a>> {
    let (columns, title, is_card) = (page.columns_of(record), record.title(), record.kind == RegionKind::Item);
    let links = || controls.iter().filter(|own| own.role == Role::Link && !own.label.is_empty());
    let column = |cell: Option<usize>| cell.and_then(|cell| columns.get(cell)).map_or("", String::as_str);
    let piece = |text: &'a str, column, leads| Piece {
        text,
        column,
        is_title: leads || text == title || links().next().is_some_and(|first| first.label == text),
        is_link: links().any(|link| link.label == text),
    };
    let mut all = Vec::new();
    for (at, cell) in record.cells.iter().enumerate() {
        for (line, text) in cell.lines().enumerate() {
            // An emphasised part of a card's first line is its name, where the line holds more.
            let leads = is_card && cell.starts_with(title) && line == 1 && title.starts_with(text);
            all.push(piece(text, column(Some(at)), leads));
            all.extend(text.split_once(": ").filter(|_| is_card).map(|(label, value)| piece(value, label, false)));
        }
    }
    all.extend(links().map(|link| piece(&link.label, column(link.cell), false)));
    // The label of a field in a card names that field, and not the card.
    let is_label = |text: &str| controls.iter().any(|own| own.is_field() && !own.guessed && own.label == text);
    all.retain(|piece| piece.is_title || !is_card || !is_label(piece.text));
    all
}

pub fn is_label(label: &str, name: &str) -> bool {
    let words = |text: &str| content(text).iter().map(|word| String::from(singular(word))).collect::<Vec<_>>();
    label.eq_ignore_ascii_case(name) || (!words(name).is_empty() && words(label) == words(name))
}

/// The place of a column, which may have its unit after its name.
pub fn column_at(columns: &[String], name: &str) -> Option<usize> {
    let without_unit =
        || columns.iter().position(|own| own.split_once('(').is_some_and(|(own, _)| is_label(own, name)));
    columns.iter().position(|own| !own.is_empty() && is_label(own, name)).or_else(without_unit)
}

/// A record's cell under a column, or the field or line of a card that has that label, with the label as it is shown.
pub fn cell_under<'a>(
    page: &'a Snapshot,
    row: usize,
    controls: &[&'a Control],
    name: &str,
) -> Option<(&'a str, String)> {
    let record = page.regions.get(row)?;
    let (columns, fields) =
        (page.columns_of(record), || controls.iter().filter(|own| !own.is_pressable() && !own.secret));
    let Some(at) = column_at(columns, name) else {
        let lines = || record.cells.iter().filter_map(|cell| cell.lines().next());
        let pairs = lines()
            .filter_map(|line| line.split_once(": "))
            .chain(lines().zip(lines().skip(1)).filter(|_| columns.is_empty()));
        let field = fields().find(|own| is_label(&own.label, name)).map(|own| (own.label.as_str(), shown_by(own)));
        return field.or_else(|| {
            pairs.into_iter().find(|(label, _)| is_label(label, name)).map(|(label, value)| (label, value.into()))
        });
    };
    let field = fields().find(|own| own.cell == Some(at));
    Some((&columns[at], field.map(|own| shown_by(own)).or_else(|| record.cells.get(at).cloned())?))
}

/// 3 for its name letter for letter, 2 for its name, and 1 for another cell.
fn strength(pieces: &[Piece], test: &Test, calendars: Calendars) -> Option<u8> {
    let plain = Test { is_negated: false, ..test.clone() };
    let own = pieces.iter().filter(|piece| plain.passes(piece.text, piece.column, calendars) == Some(true));
    let best =
        own.map(|piece| 1 + u8::from(piece.is_title) + u8::from(piece.is_title && piece.text == test.value)).max();
    if test.is_negated { best.is_none().then_some(1) } else { best }
}

/// How well a record fits, or the cell that cannot be compared.
pub fn fit(
    page: &Snapshot,
    at: usize,
    controls: &[&Control],
    row: &Row,
    calendars: Calendars,
) -> Result<Option<u8>, String> {
    let (pieces, mut best, mut doubt) = (pieces(page, &page.regions[at], controls), 1, None);
    for (column, test) in &row.cells {
        let own = match (!column.is_empty()).then(|| cell_under(page, at, controls, column)) {
            None => strength(&pieces, test, calendars),
            Some(None) => None,
            Some(Some((label, cell))) => match test.passes(&cell, label, calendars) {
                None if cell.contains(char::is_alphanumeric) => {
                    doubt = Some(alloc::format!("{label}: {cell}"));
                    Some(1)
                }
                passes => passes.filter(|own| *own).map(|_| 1),
            },
        };
        let Some(own) = own else { return Ok(None) };
        best = best.max(own);
    }
    doubt.map_or(Ok(Some(best)), Err)
}

/// The records that fit best. Of two that lie inside each other, the inner one is meant.
pub fn best(page: &Snapshot, mut hits: Vec<(usize, u8)>, many: Many) -> Vec<usize> {
    if many == Many::One && hits.len() > 1 {
        let is_used: HashSet<usize> =
            page.controls.iter().flat_map(|c| page.around(c.region).map(|(at, _)| at)).collect();
        // A part of a card that holds no control is not what a step can act on.
        let is_part = |at: usize| {
            let mut outer = page.around(Some(at)).skip(1).filter(|(own, _)| hits.iter().any(|hit| hit.0 == *own));
            let mut siblings = page.records().filter(|(_, own)| own.parent == page.regions[at].parent);
            !is_used.contains(&at)
                && outer.any(|(_, card)| card.title() == page.regions[at].title())
                && siblings.all(|(own, _)| !is_used.contains(&own))
        };
        hits = hits.iter().copied().filter(|(at, _)| !is_part(*at)).collect();
        let outer: HashSet<usize> =
            hits.iter().flat_map(|(at, _)| page.around(Some(*at)).skip(1).map(|(own, _)| own)).collect();
        hits.retain(|(at, _)| !outer.contains(at));
        let best = hits.iter().map(|(_, strength)| *strength).max();
        hits.retain(|(_, strength)| Some(*strength) == best);
    }
    hits.into_iter().map(|(at, _)| at).collect()
}

pub fn find(page: &Snapshot, row: &Row, many: Many, calendar: Calendar) -> Vec<usize> {
    let (controls, calendars) = (controls_by_record(page), page.calendars(calendar));
    let hit =
        |at: usize| Some((at, fit(page, at, controls.get(&at).map_or(&[], Vec::as_slice), row, calendars).ok()??));
    best(page, page.records().filter_map(|(at, _)| hit(at)).collect(), many)
}

/// The one record among `hits`, which were found by `name`.
pub fn only(page: &Snapshot, hits: &[usize], name: &str) -> Result<Option<usize>, Reason> {
    // A feed may show one record many times, always with the same link.
    let address = |at: &usize| own_link(page, *at, name).and_then(Control::address);
    match hits {
        [] => Ok(None),
        [first, rest @ ..] if rest.iter().all(|other| address(other).is_some() && address(other) == address(first)) => {
            Ok(Some(*first))
        }
        _ => Err(Reason::Several(
            name.into(),
            hits.iter().take(MOST_CANDIDATES).map(|at| page.regions[*at].summary()).collect(),
        )),
    }
}

/// The one record of this page that fits, if any does.
pub fn one(page: &Snapshot, row: &Row, calendar: Calendar) -> Result<Option<usize>, Reason> {
    only(page, &find(page, row, Many::One, calendar), &row.text())
}

/// The link that opens a record: the one that the description names, or else the one that is its title.
pub fn own_link<'a>(page: &'a Snapshot, record: usize, name: &str) -> Option<&'a Control> {
    link_among(&page.controls_in(record).collect::<Vec<_>>(), page.regions.get(record)?.title(), name)
}

pub fn link_among<'a>(controls: &[&'a Control], title: &str, name: &str) -> Option<&'a Control> {
    let (said, links) =
        (fold(name), controls.iter().copied().filter(|c| c.is_pressable() && !c.label.is_empty()).collect::<Vec<_>>());
    let is_title = |link: &Control| {
        has_phrase(&fold(title), &fold(&link.label)) && (link.role == Role::Link || link.label == title)
    };
    let is_named = |link: &Control| link.role == Role::Link && has_phrase(&said, &fold(&link.label));
    let is_view = |link: &Control| VIEWING.has(&fold(&link.label));
    // A link may tell a screen reader more than it shows: “Oak” (Edit).
    let holds_title = |link: &Control| {
        link.address().is_some()
            && fold(&link.label).starts_with(&fold(title))
            && has_phrase(&fold(&link.label), &fold(title))
    };
    let tests: [&dyn Fn(&Control) -> bool; 4] =
        [&|link| is_title(link) && is_named(link), &is_title, &holds_title, &is_view];
    let by_name = || {
        links.iter().find(|link| {
            is_named(link) && links.iter().take_while(|other| other.id != link.id).all(|other| other.role != Role::Link)
        })
    };
    tests.iter().find_map(|test| links.iter().find(|link| test(link))).or_else(by_name).copied()
}

/// What the page may be called, going by its heading, its title or its form's first field.
pub fn page_names(page: &Snapshot) -> Vec<Piece<'_>> {
    let is_results =
        page.controls.iter().any(|c| c.is_search() && !c.value.is_empty()) || SEARCH.occur_in(&fold(&page.title));
    let is_card = |heading: &&String| {
        page.records().filter(|(_, record)| page.headings.iter().any(|own| own == record.title())).take(2).count() > 1
            && page.records().any(|(_, record)| record.title() == *heading)
    };
    let first =
        page.controls.iter().find(|c| c.is_field() && c.form.is_some() && !c.is_search() && c.options.is_none());
    let texts = page
        .headings
        .iter()
        .take(3)
        .filter(|heading| !is_card(heading))
        .chain([&page.title])
        .chain(first.map(|field| &field.value));
    let mut names: Vec<&str> = Vec::new();
    for text in texts.filter(|_| !is_results) {
        let parts = text
            .split(['|', '·', '•', ':', '#', '[', '(', '›', '“', '”', '"'])
            .flat_map(|part| part.split(" - "))
            .flat_map(|part| part.split(" – "));
        let parts = parts.map(|part| {
            ["Edit ", "Editing ", "Change "].iter().find_map(|verb| part.strip_prefix(verb)).unwrap_or(part).trim()
        });
        // "Milestone Spring" is called "Spring", where the address says that the first word is its kind.
        let without_kind = |part: &'_ str| {
            let (kind, _) = part.split_once(' ')?;
            page.url.split(['/', '?']).skip(3).any(|own| is_kin(own, &fold(kind))).then_some(kind.len() + 1)
        };
        names.extend(parts.flat_map(|part| [Some(part), without_kind(part).map(|at| &part[at..])]).flatten());
        names.push(text);
    }
    names.into_iter().map(|text| Piece { text, column: "", is_title: true, is_link: false }).collect()
}

/// Whether this is the own page of the record of that name.
pub fn is_page_of(page: &Snapshot, name: &str) -> bool {
    !name.is_empty() && strength(&page_names(page), &Test::is(name), page.calendars(Calendar::default())).is_some()
}

/// The records whose names are most like `name`.
pub fn nearest(page: &Snapshot, name: &str) -> Vec<String> {
    let wanted = content(name);
    let likeness = |record: &Region| {
        let own = content(record.title());
        wanted
            .iter()
            .filter(|word| own.iter().any(|other| other.starts_with(*word) || is_same_kind(other, word)))
            .count()
    };
    let mut near: Vec<(usize, &Region)> =
        page.records().map(|(_, record)| (likeness(record), record)).filter(|own| own.0 > 0).collect();
    near.arrange_by_key(|(likeness, _)| usize::MAX - likeness);
    near.into_iter()
        .take(MOST_CANDIDATES)
        .map(|(_, record)| crate::words::text::cut(record.title(), 80).into())
        .collect()
}

/// A row that opens wherever it is clicked, as a link.
pub fn whole_row(page: &Snapshot, row: usize) -> Option<Control> {
    let Region { frame_id, node, opens, .. } = page.regions.get(row).filter(|own| !own.opens.is_empty())?;
    let (id, label) = (alloc::format!("{frame_id}:{node}"), page.regions[row].title().into());
    Some(Control {
        frame_id: *frame_id,
        node: *node,
        id,
        label,
        role: Role::Link,
        guard: opens.clone(),
        region: Some(row),
        ..Control::default()
    })
}
