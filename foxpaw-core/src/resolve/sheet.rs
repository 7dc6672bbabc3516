//! A list's rows as data, put together from views that may each show only some rows and some columns.

use super::{Slot, controls_by_record, selector, shown_by};
use crate::page::{Control, Region, RegionKind, Role, Snapshot};
use crate::prelude::*;

/// The most of a field's text that a snapshot holds.
const FIELD_CHARS: usize = 500;

#[derive(Default)]
pub struct Sheet {
    /// Each column's header, by its place. One that no view has had is `None`, and so is such a cell.
    columns: Vec<Option<String>>,
    rows: Vec<Vec<Option<String>>>,
    /// How many columns the grid says that it has, and whether it draws only some.
    width: usize,
    is_partial: bool,
    /// The first row that has more than could be read.
    cut: Option<usize>,
    /// The first row of each page, and that page's address.
    pub pages: Vec<(usize, String)>,
}

fn put<T: Default>(all: &mut Vec<T>, at: usize) -> &mut T {
    all.resize_with(all.len().max(at + 1), T::default);
    &mut all[at]
}

/// What a field adds to its cell's text, which has the labels but not the values.
fn held_by(field: &Control, text: &str) -> Option<String> {
    match field.role {
        _ if field.is_pressable() && !field.is_toggle() => None,
        Role::Checkbox | Role::Switch if !is_worded(text) || text == field.label => Some(shown_by(field)),
        Role::Radio | Role::Checkbox | Role::Switch if field.is_on() => some(&field.label).or(Some(shown_by(field))),
        _ if field.is_field() && matches!(&*field.tag, "input" | "select" | "textarea") => Some(field.entry()?.value),
        _ => None,
    }
}

/// A record's cells. Boxes and radio buttons stand for their labels.
fn cells_of(page: &Snapshot, at: usize, controls: &[&Control]) -> Vec<String> {
    let record = &page.regions[at];
    if record.kind == RegionKind::Item {
        let fields = controls.iter().filter_map(|own| held_by(own, "").filter(|_| !own.is_toggle()));
        return record.cells.iter().map(|cell| cell.lines().next().unwrap_or("").into()).chain(fields).collect();
    }
    let is_unnamed =
        page.columns_of(record).first().is_none_or(|name| !is_worded(name) || SELECTING.opens(&fold(name)));
    let is_selector =
        |own: &Control| is_unnamed && own.cell == Some(0) && selector(page, at).is_some_and(|it| it.id == own.id);
    let cell = |(at, text): (usize, &String)| {
        let fields = controls.iter().filter(|own| own.cell == Some(at) && !own.is_pressable() && !is_selector(own));
        let labels = fields.clone().filter(|own| own.is_toggle());
        let rest = labels.fold(text.clone(), |rest, own| rest.replacen(&own.label, "", 1));
        fields.filter_map(|own| held_by(own, text)).chain(some(rest.trim())).join("\n")
    };
    if controls.iter().all(|own| own.is_pressable()) {
        record.cells.clone()
    } else {
        record.cells.iter().enumerate().map(cell).collect()
    }
}

impl Sheet {
    /// Terms with their definitions, and the fields of a form, as one row with a column for each.
    pub fn of_record(page: &Snapshot, terms: &[usize]) -> Self {
        let fields = page.controls.iter().filter(|c| !c.is_pressable() && !c.is_search() && !c.label.is_empty());
        let entry = |own: &Control| (own.label.clone(), own.entry().map_or_else(|| shown_by(own), |entry| entry.value));
        let filled = terms.iter().map(|at| &page.regions[*at]).filter(|own| !own.cells[1].is_empty());
        let is_cut =
            filled.clone().any(|own| own.cut) || fields.clone().any(|own| own.value.chars().count() >= FIELD_CHARS);
        let pairs = filled.map(|own| (own.cells[0].clone(), own.cells[1].clone())).chain(fields.map(entry));
        let (columns, row): (Vec<_>, Vec<_>) = pairs.map(|(name, value)| (Some(name), Some(value))).unzip();
        Self {
            columns,
            rows: Vec::from_iter(Some(row).filter(|row| !row.is_empty())),
            cut: is_cut.then_some(0),
            ..Self::default()
        }
    }

    /// Notes a view's columns, and gives the place of each. Without the grid's own numbers they go by their names.
    pub fn take_columns(&mut self, table: &Region) -> Vec<usize> {
        (self.width, self.is_partial) = (table.width.unwrap_or(0), self.is_partial || table.pan.is_some());
        let mut places = table.places.clone();
        for (at, name) in table.columns.iter().enumerate() {
            if places.len() == at {
                let is_it =
                    |(place, own): &(usize, &Option<String>)| own.as_ref() == Some(name) && !places.contains(place);
                places.push(self.columns.iter().enumerate().find(is_it).map_or(self.columns.len(), |(place, _)| place));
            }
            *put(&mut self.columns, places[at]) = Some(name.clone());
        }
        places
    }

    pub fn take(&mut self, page: &Snapshot, slots: &[Slot]) {
        let table = slots.first().and_then(|first| page.regions[first.at].parent).map(|at| &page.regions[at]);
        let (usual, controls) = (table.map(|own| self.take_columns(own)).unwrap_or_default(), controls_by_record(page));
        let is_new = self.pages.last().is_none_or(|(_, url)| *url != page.url);
        self.pages.extend(slots.first().filter(|_| is_new).map(|first| (first.slot, page.url.clone())));
        for Slot { at, slot, .. } in slots.iter().copied() {
            let (record, own) = (&page.regions[at], controls.of(at));
            let is_cut =
                record.cut || own.iter().any(|field| field.is_typeable() && field.value.chars().count() >= FIELD_CHARS);
            self.cut = self.cut.or(is_cut.then_some(slot));
            let places = if record.places.is_empty() { &usual } else { &record.places };
            for (at, cell) in cells_of(page, at, own).into_iter().enumerate() {
                let place = places.get(at).copied().unwrap_or(at);
                put(&mut self.columns, place).get_or_insert_default();
                *put(put(&mut self.rows, slot), place) = Some(cell);
            }
        }
    }

    /// What is known to be missing from the rows that it has.
    pub fn flaw(&self) -> Option<Reason> {
        let places = self.columns.iter().positions(Option::is_some).collect_vec();
        let lacks = |row: &Vec<Option<String>>| {
            self.is_partial && places.iter().any(|at| row.get(*at).is_none_or(Option::is_none))
        };
        let narrow = (places.len() < self.width).then_some(Reason::FewerColumns(places.len(), self.width));
        narrow.or(self.cut.or_else(|| self.rows.iter().position(lacks)).map(|row| Reason::RowCut(row + 1)))
    }

    pub fn columns(&self) -> Vec<String> {
        self.columns
            .iter()
            .flatten()
            .zip(1..)
            .map(|(name, nth)| some(name).unwrap_or_else(|| format!("column {nth}")))
            .collect()
    }

    pub fn into_rows(self) -> impl Iterator<Item = Vec<String>> {
        let places = self.columns.iter().positions(Option::is_some).collect_vec();
        let cell =
            |row: &mut Vec<Option<String>>, at: usize| row.get_mut(at).and_then(Option::take).unwrap_or_default();
        self.rows.into_iter().map(move |mut row| places.iter().map(|at| cell(&mut row, *at)).collect())
    }
}
