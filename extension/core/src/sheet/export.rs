//! The result sheet: each row as it was read, with its status and reason. It can be corrected and read again.

use super::{RowStatus, Table};
use crate::spreadsheet::csv_of;

pub(super) const STATUS: &str = "foxpaw status";
pub(super) const REASON: &str = "foxpaw reason";
pub(super) const MASK: &str = "•••";

pub(super) fn write(table: &Table, marks: impl Iterator<Item = (RowStatus, String)>) -> String {
    let columns = &table.outline.columns;
    let header: Vec<&str> = columns.iter().map(|column| column.name.as_str()).chain([STATUS, REASON]).collect();
    let rows = table.values().zip(marks).map(|(values, (status, reason))| {
        let shown = values
            .iter()
            .zip(columns)
            .map(|(text, column)| if column.sensitive && !text.is_empty() { MASK } else { text });
        shown.chain([status.word(), &reason]).map(String::from).collect::<Vec<_>>()
    });
    csv_of([header.into_iter().map(String::from).collect()].into_iter().chain(rows))
}
