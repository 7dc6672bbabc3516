//! Which rows or cards have the cells that a step names. A name matches whole.

use super::shown_by;
use crate::page::{Control, Region, RegionKind, Role, Snapshot};
use crate::plan::{Row, Test};
use crate::prelude::*;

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
pub struct ByRecord<'a>(HashMap<usize, Vec<&'a Control>>);

impl<'a> ByRecord<'a> {
    pub fn of(&self, record: usize) -> &[&'a Control] {
        self.0.get(&record).map_or(&[], Vec::as_slice)
    }
}

pub fn controls_by_record(page: &Snapshot) -> ByRecord<'_> {
    let mut all = HashMap::<usize, Vec<_>>::new();
    for control in &page.controls {
        page.record_of(control).into_iter().for_each(|record| all.entry(record).or_default().push(control));
    }
    ByRecord(all)
}

pub fn pieces<'a>(page: &'a Snapshot, record: &'a Region, controls: &[&'a Control]) -> Vec<Piece<'a>> {
    let (columns, title, is_card) = (page.columns_of(record), record.title(), record.kind == RegionKind::Item);
    let links = || controls.iter().filter(|own| own.role == Role::Link && !own.label.is_empty());
    let column = |cell: Option<usize>| cell.and_then(|cell| columns.get(cell)).map_or("", String::as_str);
    let is_title = |text: &str| text == title || links().next().is_some_and(|first| first.label == text);
    let is_link = |text: &str| links().any(|link| link.label == text);
    let piece = |text, column, leads| Piece { text, column, is_title: leads || is_title(text), is_link: is_link(text) };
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
    let words = |text: &str| content(text).iter().map(|word| String::from(singular(word))).collect_vec();
    label.eq_ignore_ascii_case(name) || (!words(name).is_empty() && words(label) == words(name))
}

/// The place of a column, which may have its unit after its name.
pub fn column_at(columns: &[String], name: &str) -> Option<usize> {
    let without_unit =
        || columns.iter().position(|own| own.split_once('(').is_some_and(|(own, _)| is_label(own, name)));
    columns.iter().position(|own| !own.is_empty() && is_label(own, name)).or_else(without_unit)
}

/// A record's cell under a column, or the field or line of a card that has that label, with the label as it is shown.
pub fn cell_under<'a>(page: &'a Snapshot, row: usize, own: &[&'a Control], name: &str) -> Option<(&'a str, String)> {
    let record = page.regions.get(row)?;
    let (columns, fields) = (page.columns_of(record), || own.iter().filter(|own| !own.is_pressable() && !own.secret));
    let Some(at) = column_at(columns, name) else {
        let stacked = record.lines().tuple_windows().filter(|_| columns.is_empty());
        let mut pairs = record.lines().filter_map(|line| line.split_once(": ")).chain(stacked);
        let field = fields().find(|own| is_label(&own.label, name)).map(|own| (own.label.as_str(), shown_by(own)));
        return field.or_else(|| pairs.find(|own| is_label(own.0, name)).map(|(label, value)| (label, value.into())));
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
type Fit = Result<Option<u8>, String>;

pub fn fit(page: &Snapshot, at: usize, controls: &[&Control], row: &Row, calendars: Calendars) -> Fit {
    let (pieces, mut best, mut doubt) = (pieces(page, &page.regions[at], controls), 1, None);
    for (column, test) in &row.cells {
        let own = match (!column.is_empty()).then(|| cell_under(page, at, controls, column)) {
            None => strength(&pieces, test, calendars),
            Some(None) => None,
            Some(Some((label, cell))) => match test.passes(&cell, label, calendars) {
                None if is_worded(&cell) => {
                    doubt = Some(format!("{label}: {cell}"));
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
        hits = top(hits, |(_, strength)| Some(*strength));
    }
    hits.into_iter().map(|(at, _)| at).collect()
}

pub fn find(page: &Snapshot, row: &Row, many: Many, calendar: Calendar) -> Vec<usize> {
    let (controls, calendars) = (controls_by_record(page), page.calendars(calendar));
    let hit = |at: usize| Some((at, fit(page, at, controls.of(at), row, calendars).ok()??));
    best(page, page.records().filter_map(|(at, _)| hit(at)).collect(), many)
}

/// The one record among `hits`, which were found by `name`.
pub fn only(page: &Snapshot, hits: &[usize], name: &str) -> Result<Option<usize>, Reason> {
    // A feed may show one record many times, always with the same link.
    let link = |at: &usize| own_link(page, *at, name);
    let is_one = |first: &usize| {
        hits.iter().all(|other| link(first).zip(link(other)).is_some_and(|(a, b)| page.lead_alike(a, b)))
    };
    let names = || hits.iter().take(MOST_CANDIDATES).map(|at| page.regions[*at].summary()).collect();
    if hits.len() < 2 || is_one(&hits[0]) {
        Ok(hits.first().copied())
    } else {
        Err(Reason::Several(name.into(), names()))
    }
}

/// The one record of this page that fits, if any does.
pub fn one(page: &Snapshot, row: &Row, calendar: Calendar) -> Result<Option<usize>, Reason> {
    only(page, &find(page, row, Many::One, calendar), &row.text())
}

/// The link that opens a record: the one that the description names, or else the one that is its title.
pub fn own_link<'a>(page: &'a Snapshot, record: usize, name: &str) -> Option<&'a Control> {
    link_among(&page.controls_in(record).collect_vec(), page.regions.get(record)?.title(), name)
}

pub fn link_among<'a>(controls: &[&'a Control], title: &str, name: &str) -> Option<&'a Control> {
    let (said, links) =
        (fold(name), controls.iter().copied().filter(|c| c.is_pressable() && !c.label.is_empty()).collect_vec());
    let is_in_title = |link: &Control| has_phrase(&fold(title), &fold(&link.label));
    let is_title = |link: &Control| is_in_title(link) && (link.role == Role::Link || link.label == title);
    let is_named = |link: &Control| link.role == Role::Link && has_phrase(&said, &fold(&link.label));
    let is_view = |link: &Control| link.is_called(VIEWING);
    // A link may tell a screen reader more than it shows: “Oak” (Edit).
    let opens_so = |label: &str| label.starts_with(&fold(title)) && has_phrase(label, &fold(title));
    let holds_title = |link: &Control| link.address().is_some() && opens_so(&fold(&link.label));
    let tests: [&dyn Fn(&Control) -> bool; 4] =
        [&|link| is_title(link) && is_named(link), &is_title, &holds_title, &is_view];
    let by_name = || links.iter().find(|link| link.role == Role::Link).filter(|first| is_named(first));
    tests.iter().find_map(|test| links.iter().find(|link| test(link))).or_else(by_name).copied()
}

/// What the page may be called, going by its heading, its title or its form's first field.
pub fn page_names(page: &Snapshot) -> Vec<Piece<'_>> {
    let is_results =
        page.controls.iter().any(|c| c.is_search() && !c.value.is_empty()) || SEARCH.occur_in(&fold(&page.title));
    let titles = || page.records().map(|(_, record)| record.title());
    let has_cards = || titles().filter(|title| page.headings.iter().any(|own| own == title)).nth(1).is_some();
    let is_card = |heading: &&String| titles().any(|title| title == *heading) && has_cards();
    let first =
        page.controls.iter().find(|c| c.is_field() && c.form.is_some() && !c.is_search() && c.options.is_none());
    let headings = page.headings.iter().take(3).filter(|heading| !is_card(heading));
    let texts = headings.chain([&page.title]).chain(first.map(|field| &field.value));
    let mut names: Vec<&str> = Vec::new();
    for text in texts.filter(|_| !is_results) {
        let parts = text.split(['|', '·', '•', ':', '#', '[', '(', '›', '“', '”', '"']);
        let parts = parts.flat_map(|part| part.split(" - ")).flat_map(|part| part.split(" – "));
        let verbs = ["Edit ", "Editing ", "Change "];
        let parts = parts.map(|part| verbs.iter().find_map(|verb| part.strip_prefix(verb)).unwrap_or(part).trim());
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
pub fn nearest(page: &Snapshot, name: &str, earlier: &[String]) -> Vec<String> {
    let wanted = content(name);
    let likeness = |title: &&str| {
        let own = content(title);
        let is_kin = |word: &String| own.iter().any(|other| other.starts_with(word) || is_same_kind(other, word));
        Some(wanted.iter().filter(|word| is_kin(word) || nearly_names(title, word)).count()).filter(|count| *count > 0)
    };
    let titles =
        page.records().map(|(_, record)| cut(record.title(), 80)).filter(|own| earlier.iter().all(|it| it != own));
    top(earlier.iter().map(String::as_str).chain(titles), likeness)
        .into_iter()
        .take(MOST_CANDIDATES)
        .map(String::from)
        .collect()
}

/// A row that opens wherever it is clicked, as a link.
pub fn whole_row(page: &Snapshot, row: usize) -> Option<Control> {
    let own = page.regions.get(row).filter(|own| !own.opens.is_empty())?;
    Some(Control { label: own.title().into(), guard: own.opens.clone(), region: Some(row), ..own.as_link() })
}
