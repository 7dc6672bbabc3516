//! The plainest name by which a run would find just this control or record. Each is tried on the page.

use serde_json::{Value, json};

use super::value::Held;
use crate::page::{Control, Region, RegionKind, Role, Snapshot};
use crate::plan::written::listed_target;
use crate::plan::{Requirement, Row};
use crate::prelude::*;
use crate::resolve::{Draft, Grounds, Many, Terms, is_anothers, named, record, siblings, target_for};

/// Whether a text is a control's label, which a style may show in capitals.
pub fn spells(text: &str, control: &Control) -> bool {
    text.to_lowercase() == control.label.to_lowercase()
}

/// The record of a list that a control belongs to. A row that goes by the control's label only lays a form out.
pub fn row_of(page: &Snapshot, control: &Control) -> Option<usize> {
    let is_label = |name: Value| name.as_str().is_some_and(|name| fold(name) == fold(control.title()));
    let is_named_otherwise = |row: &usize| !record(page, *row, None).is_some_and(is_label);
    // A bar of links or of boxes has no words of its own, and no second row has the same control.
    let is_label = |row: usize, line: &str| {
        page.controls_in(row).any(|own| spells(line, own) && (own.role != Role::Link || is_anothers(page, own)))
    };
    let has_words = |row: usize| page.regions[row].pieces().any(|line| is_worded(line) && !is_label(row, line));
    let is_repeated = page
        .controls
        .iter()
        .any(|own| own.label == control.label && own.region != control.region && page.record_of(own).is_some());
    let is_record = |row: &usize| {
        is_listed(page, *row)
            && has_words(*row)
            && (is_repeated || siblings(page, *row).len() < 2 || !page.columns_of(&page.regions[*row]).is_empty())
    };
    page.record_of(control).filter(|_| is_anothers(page, control)).filter(is_named_otherwise).filter(is_record)
}

/// A row by one cell that no other has, which is `label` if that will do; or else by its cells under their columns.
pub fn record(page: &Snapshot, row: usize, label: Option<&str>) -> Option<Value> {
    let region = page.regions.get(row)?;
    // A box with no label of its own goes by its row's name.
    let boxes = || page.controls_in(row).filter(|own| own.is_toggle() && !own.guessed);
    let is_control = |line: &str| region.cells.len() > 1 && boxes().any(|own| own.label == line);
    let lines =
        || region.cells.iter().flat_map(|cell| cell.lines()).filter(|line| is_worded(line) && !is_control(line));
    let is_its_own = |name: &&str| record::find(page, &Row::named(name), Many::One, Calendar::default()) == [row];
    let cells = page.columns_of(region).iter().zip(&region.cells).filter(|own| !own.0.is_empty() && !own.1.is_empty());
    let by_cells =
        || Some(cells.take(4).map(|(name, cell)| (name, json!(cell))).collect()).filter(|own| *own != json!({}));
    let worded = lines().filter(|line| line.contains(char::is_alphabetic));
    label.into_iter().chain(worded).chain(lines()).find(is_its_own).map(Value::from).or_else(by_cells)
}

/// What the page calls a row's kind of record: the list's own name, or else the column that has the record's.
pub fn kind_of(page: &Snapshot, row: usize, name: &str) -> String {
    let region = &page.regions[row];
    let column =
        page.columns_of(region).iter().zip(&region.cells).find(|(_, cell)| cell.lines().any(|own| own == name));
    let column = column.map(|(own, _)| own.as_str()).filter(|own| own.contains(char::is_alphabetic));
    let plural = page.headings.iter().take(1).flat_map(|own| content(own)).rfind(|own| singular(own) != own);
    let own = column.filter(|own| !TITLE.has(&fold(own))).or(plural.as_deref().map(singular)).or(column);
    own.unwrap_or("name").into()
}

/// Whether a row is one of a list of records, as opposed to a menu or a bar of tabs.
pub fn is_listed(page: &Snapshot, row: usize) -> bool {
    let is_menu = |(_, own): (usize, &Region)| matches!(own.kind, RegionKind::Navigation | RegionKind::Menu);
    !page.around(Some(row)).any(is_menu) && page.controls_in(row).all(|own| own.role != Role::Tab)
}

/// A step's target for a control, and whether that finds it on this page.
pub fn target(page: &Snapshot, control: &Control, record: Option<&Value>) -> (Value, bool) {
    let row = page.record_of(control).filter(|_| record.is_some());
    let pool = row.map_or_else(|| page.all(), |row| page.controls_in(row).collect());
    let own = target_for(page, &pool, control);
    let is_it = |found: &Control| found.id == control.id || page.lead_alike(found, control);
    let is_found = named(page, &pool, &own).ok().flatten().is_some_and(is_it);
    let mut listed = listed_target(&own, None);
    if let Some(row) = record {
        listed = if listed.is_string() { json!({ "name": listed }) } else { listed };
        listed["row"] = row.clone();
    }
    (listed, is_found)
}

/// A field that no label finds, by its kind and its place.
pub fn place_of(page: &Snapshot, control: &Control) -> Value {
    let fields = page.controls.iter().filter(|own| !own.is_pressable() || own.is_toggle()).collect_vec();
    let unnamed = Control { label: String::new(), hint: String::new(), ..control.clone() };
    listed_target(&target_for(page, &fields, &unnamed), None)
}

/// Whether a field has only been given the nearest words as its label, and those are a heading or an invitation.
pub fn is_unlabelled(page: &Snapshot, control: &Control) -> bool {
    let is_heading = page.headings.iter().chain([&page.title]).any(|own| *own == control.label);
    let is_hint =
        control.label == control.placeholder && (content(&control.label).len() > 2 || !control.hint.is_empty());
    control.label.is_empty() || (control.guessed && is_heading) || is_hint
}

/// What to call a field's value.
pub fn noun_of(page: &Snapshot, control: &Control, label: &str) -> String {
    let is_prose = content(label).len() > 3
        || [PRESS, ENTER, STARTS].iter().any(|verbs| verbs.opens(&fold(label))) && label.contains(' ');
    match () {
        () if control.is_text_area() && has_phrase(&fold(label), "editor") => "body".into(),
        () if label == control.hint && !label.is_empty() && !is_prose => label.into(),
        () if !is_unlabelled(page, control) && !is_prose => label.into(),
        () if control.is_text_area() => "body".into(),
        // A field's own name may start with its application's initials.
        () => some(&words(&fold_identifier(&control.name)).skip_while(|word| word.len() < 3).join(" "))
            .unwrap_or(label.into()),
    }
}

/// The key by which a `set` of its own finds a field. There is none if another form has its namesake.
pub fn field(page: &Snapshot, control: &Control, value: &Held) -> Option<String> {
    let title = control.title().trim_end_matches(['*', ' ']);
    let sample = match value {
        Held::Text(_) if control.role == Role::Radio => return Some(control.group.clone()),
        Held::Text(text) if !text.is_empty() => text.clone(),
        Held::On(_) => "true".into(),
        Held::Secret(_) => "secret".into(),
        _ => return Some(title.into()),
    };
    let with = |outer: &String| format!("{outer} {title}").trim().into();
    let names =
        [title.into(), with(&control.group), with(&control.section), control.hint.clone(), control.placeholder.clone()];
    let finds = |name: &String| {
        let (mut draft, mut terms) = (Draft::default(), Terms::default());
        terms.limits.holds = true;
        draft.take(Requirement::given(name, sample.clone()).into(), 0, &[]);
        draft.place(&Grounds::new(page, &terms, None));
        !name.is_empty() && matches!(&draft.placements[..], [only] if only.control_id == control.id)
    };
    names.into_iter().skip(if is_unlabelled(page, control) { 3 } else { 0 }).find(finds)
}

/// What the labels of two lists have in common after their first words, as "Available groups" and "Chosen groups" do.
pub fn pair(first: &Control, second: &Control) -> Option<String> {
    let both = first.title().split(' ').zip(second.title().split(' ')).skip(1);
    let shared: Vec<&str> = both.map_while(|(one, other)| (one == other).then_some(one)).collect();
    (!shared.is_empty()).then(|| shared.join(" "))
}

/// The parts of a page's address that are a number, or that the page shows as its record's name.
pub fn address_parts(page: &Snapshot) -> Vec<(String, String)> {
    let parts = path_of(&page.url).split(['/', '?', '&', '#']);
    let shown =
        || page.controls.iter().flat_map(|own| [&own.value, &own.label]).chain(&page.headings).chain([&page.text]);
    let is_shown = |part: &str| shown().flat_map(|text| text.split_whitespace()).any(|word| word == part);
    let names_it = |part: &String| is_number(part) || names_value(&page.title, part) || is_shown(part);
    let kind = |before: &str, part: &str| {
        let own = part.split_once('=').map_or(before, |(key, _)| key);
        some(singular(own)).filter(|own| own.len() > 2 && own.chars().all(char::is_alphabetic)).unwrap_or("page".into())
    };
    let all = [""].into_iter().chain(parts).tuple_windows();
    all.filter_map(|(before, part)| Some((kind(before, part), some(part.rsplit('=').next()?)?)))
        .filter(|(_, part)| names_it(part))
        .collect()
}
