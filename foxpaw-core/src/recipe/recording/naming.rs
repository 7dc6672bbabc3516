//! The plainest name by which a run would find just this control or record. Each is tried on the page.

use serde_json::{Value, json};

use super::value::Held;
use crate::page::{Control, Role, Snapshot};
use crate::plan::written::listed_target;
use crate::plan::{Requirement, Row};
use crate::prelude::*;
use crate::resolve::{Draft, Grounds, Many, Terms, is_anothers, record, target_for};
use crate::words::{Calendar, fold, has_phrase, is_number};

/// The record of a list that a control belongs to. A row that goes by the control's label only lays a form out.
pub fn row_of(page: &Snapshot, control: &Control) -> Option<usize> {
    let is_named_otherwise = |row: &usize| {
        record(page, *row, None).is_none_or(|name| name.as_str().is_none_or(|name| fold(name) != fold(control.title())))
    };
    page.record_of(control).filter(|_| is_anothers(page, control)).filter(is_named_otherwise)
}

/// A row by one cell that no other has, which is `label` if that will do; or else by its cells under their columns.
pub fn record(page: &Snapshot, row: usize, label: Option<&str>) -> Option<Value> {
    let region = page.regions.get(row)?;
    let lines =
        || region.cells.iter().flat_map(|cell| cell.lines()).filter(|line| line.contains(char::is_alphanumeric));
    let is_its_own = |name: &&str| record::find(page, &Row::named(name), Many::One, Calendar::default()) == [row];
    let by_cells = || {
        let cells = page
            .columns_of(region)
            .iter()
            .zip(&region.cells)
            .filter(|(name, cell)| !name.is_empty() && !cell.is_empty());
        Some(Value::Object(cells.take(4).map(|(name, cell)| (name.clone(), json!(cell))).collect()))
            .filter(|own| *own != json!({}))
    };
    let worded = lines().filter(|line| line.contains(char::is_alphabetic));
    label.into_iter().chain(worded).chain(lines()).find(is_its_own).map(Value::from).or_else(by_cells)
}

/// A step's target for a control.
pub fn target(page: &Snapshot, control: &Control, record: Option<&Value>) -> Value {
    let own = || listed_target(&target_for(page, &page.controls.iter().collect::<Vec<_>>(), control), None);
    record.map_or_else(own, |row| json!({ "name": control.title(), "row": row }))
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
    names.into_iter().find(finds)
}

/// What the labels of two lists have in common after their first words, as "Available groups" and "Chosen groups" do.
pub fn pair(first: &Control, second: &Control) -> Option<String> {
    let both = first.title().split(' ').zip(second.title().split(' ')).skip(1);
    let shared: Vec<&str> = both.map_while(|(one, other)| (one == other).then_some(one)).collect();
    (!shared.is_empty()).then(|| shared.join(" "))
}

/// The parts of a page's address that are a number, or that the page shows as its record's name.
pub fn address_parts(page: &Snapshot) -> Vec<String> {
    let parts = page.url.splitn(4, '/').nth(3).unwrap_or_default().split(['/', '?', '&', '#']);
    let shown =
        || page.controls.iter().flat_map(|own| [&own.value, &own.label]).chain(&page.headings).chain([&page.text]);
    let names_it = |part: &&str| {
        is_number(part)
            || has_phrase(&fold(&page.title), &fold(part))
            || shown().flat_map(|text| text.split_whitespace()).any(|word| word == *part)
    };
    parts
        .filter_map(|part| part.rsplit('=').next())
        .filter(|part| !part.is_empty())
        .filter(names_it)
        .map(String::from)
        .collect()
}
