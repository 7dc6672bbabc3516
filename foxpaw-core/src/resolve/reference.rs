//! From a control or a record of a page to the target that names it, and back.

use super::{Many, Record, is_anothers, record, target_for};
use crate::page::{Control, Snapshot};
use crate::plan::{Row, Target, Test};
use crate::prelude::*;

/// The fewest cells that tell a record from the `others`.
pub fn row_for(record: &Record, columns: &[String], others: &[Record]) -> Row {
    let mut row = Row::named(&record.name);
    // The column that tells a list's records apart need not be the one that people call them by.
    let titles = columns.iter().zip(&record.cells).take(record.column);
    let title = titles
        .into_iter()
        .find(|(column, cell)| !column.is_empty() && cell.contains(char::is_alphabetic) && !ticks(cell));
    row.cells.extend(title.map(|(column, cell)| (column.clone(), Test::is(cell))));
    let mut alike: Vec<&Record> = others.iter().filter(|other| other.name == record.name).collect();
    for (at, (column, cell)) in columns.iter().zip(&record.cells).enumerate() {
        let count = alike.len();
        alike.retain(|other| column.is_empty() || ticks(cell) || other.cells.get(at) == Some(cell));
        row.cells.extend((alike.len() < count).then(|| (column.clone(), Test::is(cell))));
    }
    if let Some(column) = columns.get(record.column).filter(|own| row.cells.len() > 1 && !own.is_empty()) {
        row.cells[0].0.clone_from(column);
    }
    row
}

pub fn row_at(page: &Snapshot, at: usize) -> Row {
    let record = Record::at(page, at);
    row_for(&record, page.columns_of(&page.regions[at]), &record.namesakes)
}

/// The plainest target that means just this control, with its record if it is one's own.
pub fn target_on(page: &Snapshot, control: &Control) -> Target {
    let row = page.record_of(control).filter(|_| is_anothers(page, control)).map(|at| (at, row_at(page, at)));
    match row.filter(|(at, row)| record::find(page, row, Many::One, Calendar::default()) == [*at]) {
        Some((at, row)) => Target { row: Some(row), ..target_for(page, &page.controls_in(at).collect_vec(), control) },
        None => target_for(page, &page.all(), control),
    }
}

/// Ties a target that is a snapshot's ref to its control, and gives it that control's name.
pub fn bind(page: &Snapshot, target: &mut Target) -> Result<(), Reason> {
    if let Some(id) = target.reference.take() {
        let control = page.control(&id).ok_or(Reason::NoRef(id))?;
        *target = Target { key: Some(page.key_of(control)), ..target_on(page, control) };
    }
    Ok(())
}

/// The very control that a target has been tied to, while its page has it.
pub fn tied<'a>(page: &'a Snapshot, target: &Target) -> Option<&'a Control> {
    let (key, id) = target.key.as_ref().and_then(|key| Some((key, key.rsplit(' ').next()?)))?;
    // A list may use the same element for another record.
    let is_its_row = |own: &&Control| {
        target.row.is_none()
            || target_on(page, own).row.is_some_and(|row| row.name() == target.row.as_ref().map_or("", Row::name))
    };
    page.control(id)
        .filter(|own| {
            page.key_of(own) == *key && (own.label == target.name || !is_worded(&own.label) || !own.is_pressable())
        })
        .filter(is_its_row)
}
