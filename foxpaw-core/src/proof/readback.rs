//! Reads a write back where the application shows its record: in a row, on its own page, or in its form.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::page::control::without_colon;
use crate::page::snapshot::Snapshot;
use crate::plan::target::Subject;
use crate::resolve::condition::{cell_under, is_same};
use crate::resolve::placement::{Placement, Want, shown_by};
use crate::resolve::record;
use crate::words::date::Date;
use crate::words::text::{cut, names_value};

/// What a page shows of a write.
pub enum Reading {
    /// It shows the change.
    Shown,
    /// It shows this, as it did before.
    Stale(String),
    Nothing,
}

/// A value that was sent.
#[derive(Clone, Serialize, Deserialize)]
pub struct Expected {
    pub placement: Placement,
    /// As the form showed it.
    pub value: String,
}

impl Expected {
    fn is_change(&self, today: Date) -> bool {
        !self.placement.sensitive && !is_same(&self.value, &self.placement.was, today)
    }
}

fn sum(readings: impl Iterator<Item = Reading>) -> Reading {
    let mut all: Vec<Reading> = readings.collect();
    match all.iter().position(|reading| matches!(reading, Reading::Stale(_))) {
        Some(at) => all.swap_remove(at),
        None if !all.is_empty() && all.iter().all(|reading| matches!(reading, Reading::Shown)) => Reading::Shown,
        None => Reading::Nothing,
    }
}

fn stands_on(page: &Snapshot, text: &str) -> bool {
    text.lines().filter(|own| !own.trim().is_empty()).all(|own| page.lines().any(|line| names_value(line, own)))
}

/// In a form that has been loaded afresh.
pub fn in_form(page: &Snapshot, expected: &[Expected], today: Date) -> Reading {
    sum(expected.iter().filter(|own| !own.placement.sensitive).map(|own| {
        let Placement { label, name, want, was, .. } = &own.placement;
        let mut alike = page.controls.iter().filter(|c| !c.is_pressable() && c.label == *label && c.name == *name);
        let Some(control) = alike.next().filter(|_| alike.next().is_none()) else { return Reading::Nothing };
        let shown = shown_by(control);
        match want {
            Want::Joined(text, _) if names_value(&shown, text) && shown != *was => Reading::Shown,
            Want::Joined(..) if shown.chars().count() >= 500 => Reading::Nothing,
            _ if own.placement.read_back(page, control, today).is_ok() => Reading::Shown,
            Want::Text(text) if text.chars().count() > 500 => Reading::Nothing,
            // A box for comments is empty again, and its text stands on the page.
            Want::Text(text) if shown.is_empty() && control.is_text_area() && stands_on(page, text) => Reading::Shown,
            _ if shown == *was => Reading::Stale(format!("{}: {}", control.title(), cut(&shown, 100))),
            _ => Reading::Nothing,
        }
    }))
}

/// In the record's row, under each field's own column.
pub fn in_row(page: &Snapshot, subject: &Subject, expected: &[Expected], today: Date) -> Reading {
    let Some(row) = record::one(page, subject).ok().flatten().and_then(|at| page.regions.get(at)) else {
        return Reading::Nothing;
    };
    sum(expected.iter().filter(|own| own.is_change(today)).map(|own| {
        let Placement { label, was, .. } = &own.placement;
        let has =
            |cell: &String, value: &str| cell.lines().chain([cell.as_str()]).any(|piece| is_same(value, piece, today));
        match cell_under(page, row, label) {
            Some(cell) if has(cell, &own.value) => Reading::Shown,
            Some(cell) if !was.is_empty() && has(cell, was) => {
                Reading::Stale(format!("{}: {cell}", without_colon(label)))
            }
            None if own.value.len() > 2 && row.cells.iter().any(|cell| has(cell, &own.value)) => Reading::Shown,
            _ => Reading::Nothing,
        }
    }))
}

/// In lines that the page did not have before, and that are more than a message: a new row, or the record's page.
pub fn in_text(page: &Snapshot, news: &[&str], expected: &[Expected], today: Date) -> Reading {
    let changes: Vec<&Expected> = expected.iter().filter(|own| own.is_change(today)).collect();
    let is_whole = |own: &&Expected, text: &str| is_same(&own.value, text, today);
    let stands = |own: &&Expected| {
        let mut cells = page.records().flat_map(|(_, record)| &record.cells).flat_map(|cell| cell.lines());
        let is_new = news.iter().any(|line| names_value(line, &own.value));
        is_new
            && (news.iter().any(|line| is_whole(own, line))
                || cells.any(|cell| is_whole(own, cell))
                || own.value.len() > 15)
    };
    let texts = || changes.iter().filter(|own| matches!(own.placement.want, Want::Text(_) | Want::Joined(..)));
    if texts().next().is_some() && texts().all(stands) { Reading::Shown } else { Reading::Nothing }
}

/// Whether a list has gained two rows for the one record that was made. Firefox repeats a request whose connection
/// breaks, and a site may store both.
pub fn is_doubled(page: &Snapshot, news: &[&str], expected: &[Expected], today: Date) -> bool {
    let is_text = |own: &&Expected| own.is_change(today) && matches!(own.placement.want, Want::Text(_));
    let texts: Vec<&Expected> = expected.iter().filter(is_text).collect();
    let shown_in = |cells: &[String]| -> Vec<usize> {
        let shows =
            |own: &Expected| cells.iter().flat_map(|cell| cell.lines()).any(|cell| is_same(&own.value, cell, today));
        (0..texts.len()).filter(|at| shows(texts[*at])).collect()
    };
    let is_new = texts.len() > 1 && texts.iter().all(|own| own.placement.was.is_empty());
    let whole = || page.records().filter(|(_, row)| shown_in(&row.cells).len() == texts.len());
    let lines = || news.iter().filter(|line| texts.iter().all(|own| names_value(line, &own.value)));
    is_new
        && lines().count() > 1
        && whole().any(|(at, row)| whole().any(|(other, own)| other != at && own.parent == row.parent))
}

/// A new name, as the heading of the record's page.
pub fn in_heading(page: &Snapshot, expected: &[Expected], today: Date) -> Reading {
    let heads = |text: &str| page.headings.iter().any(|heading| is_same(text, heading, today));
    let changes = expected.iter().filter(|own| own.is_change(today));
    sum(changes
        .map(|own| if heads(&own.value) && !heads(&own.placement.was) { Reading::Shown } else { Reading::Nothing }))
}
