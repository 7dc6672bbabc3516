//! Where a batch's rows stand, for a person.

use serde::Serialize;
use tsify::Tsify;

use super::Batch;
use crate::sheet::{Entry, RowStatus, export};

/// How many rows stand where.
#[derive(Debug, Default, PartialEq, Serialize, Tsify)]
#[allow(missing_docs, reason = "one field for each RowStatus")]
pub struct RowCounts {
    pub pending: usize,
    pub sent: usize,
    pub failed: usize,
    pub rejected: usize,
    pub doubt: usize,
    pub skipped: usize,
}

/// A row that needs a person's eye.
#[derive(Serialize, Tsify)]
pub struct RowReport {
    /// Its place among the rows.
    pub index: usize,
    /// Its number in the file.
    pub line: u32,
    /// Its first value that is no secret.
    pub title: String,
    /// Where it stands.
    pub status: RowStatus,
    /// Why.
    pub reason: String,
    /// The columns that it sends and that hold no secret, each with its text.
    pub cells: Vec<(String, String)>,
}

impl Batch {
    fn status_of(&self, index: usize) -> RowStatus {
        if self.in_hand == Some(index) { RowStatus::Pending } else { self.entries[index].status }
    }

    /// What has been left out or assumed, to be told before any row goes.
    pub fn notes(&self) -> Vec<String> {
        const MOST: usize = 20;
        let rows = self
            .troubles(usize::MAX)
            .into_iter()
            .filter(|row| matches!(row.status, RowStatus::Skipped | RowStatus::Failed));
        let rows = rows.take(MOST).map(|row| format!("Row {} will not be sent: {}.", row.line, row.reason));
        self.table.outline.notes.iter().cloned().chain(rows).collect()
    }

    /// How many rows stand where.
    pub fn tally(&self) -> RowCounts {
        let count = |status| (0..self.entries.len()).filter(|index| self.status_of(*index) == status).count();
        RowCounts {
            pending: count(RowStatus::Pending),
            sent: count(RowStatus::Sent),
            failed: count(RowStatus::Failed),
            rejected: count(RowStatus::Rejected),
            doubt: count(RowStatus::Doubt),
            skipped: count(RowStatus::Skipped),
        }
    }

    /// The first `most` rows that are neither pending nor sent, those in doubt first.
    pub fn troubles(&self, most: usize) -> Vec<RowReport> {
        let report = |(index, entry): (usize, &Entry)| {
            let row = &self.table.rows[index];
            let shown = row.cells.iter().zip(&self.table.outline.columns).filter(|(_, column)| !column.sensitive);
            let title = shown.map(|(cell, _)| &cell.text).find(|text| !text.is_empty());
            let title = title.map(|text| text.chars().take(60).collect()).unwrap_or_default();
            let columns = self.fields.iter().map(|(at, _)| (&self.table.outline.columns[*at], &row.cells[*at]));
            let cells = columns
                .filter(|(column, _)| !column.sensitive)
                .map(|(column, cell)| (column.name.clone(), cell.text.clone()));
            RowReport {
                index,
                line: row.line,
                title,
                status: entry.status,
                reason: entry.reason.clone(),
                cells: cells.collect(),
            }
        };
        let with = |status| self.entries.iter().enumerate().filter(move |(index, _)| self.status_of(*index) == status);
        let order = [RowStatus::Doubt, RowStatus::Rejected, RowStatus::Failed, RowStatus::Skipped];
        order.into_iter().flat_map(with).take(most).map(report).collect()
    }

    /// The result sheet.
    pub fn export(&self) -> String {
        export::write(&self.table, self.entries.iter().map(|entry| (entry.status, entry.reason.as_str())))
    }
}
