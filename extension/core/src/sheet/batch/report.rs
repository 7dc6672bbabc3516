//! Where a batch's rows stand, for a person.

use serde::Serialize;
use tsify::Tsify;

use super::Batch;
use crate::sheet::{Entry, RowStatus, export};

const FIRST_ROWS: usize = 3;

/// What the rows that are left would write.
#[derive(Debug, Serialize, Tsify)]
pub struct Outlook {
    /// How many make or send something.
    pub new: usize,
    /// How many give a record other values than were last sent for it.
    pub changed: usize,
    /// How many have been sent just so.
    pub same: usize,
    /// The first few: each one's number in the file, and its fields with their values.
    pub first: Vec<(u32, Vec<(String, String)>)>,
}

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
    pub earlier: usize,
    pub unchanged: usize,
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
    /// The day that it was last sent, as `YYYY-MM-DD`.
    pub day: Option<String>,
    /// The columns that it sends and that hold no secret, each with its text.
    pub cells: Vec<(String, String)>,
}

impl Batch {
    /// Where a row stands for this sheet.
    pub fn status_of(&self, index: usize) -> RowStatus {
        let Entry { status, sent, checked_at, .. } = &self.entries[index];
        match status {
            _ if self.in_hand == Some(index) => RowStatus::Pending,
            RowStatus::Sent if checked_at.is_some() && !self.is_earlier(*checked_at) => RowStatus::Unchanged,
            RowStatus::Sent if self.is_earlier(sent.as_ref().map(|own| own.at)) => RowStatus::Earlier,
            _ => *status,
        }
    }

    fn reason_of(&self, index: usize) -> String {
        let entry = &self.entries[index];
        match (self.status_of(index), entry.sent.as_ref().filter(|own| !own.day.is_empty())) {
            (RowStatus::Earlier, Some(sent)) => format!("sent on {}, not sent again", sent.day),
            (RowStatus::Earlier, None) => "sent on an earlier day, not sent again".into(),
            (RowStatus::Unchanged, _) => "the record holds these values already".into(),
            _ => entry.reason.clone(),
        }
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
            earlier: count(RowStatus::Earlier),
            unchanged: count(RowStatus::Unchanged),
        }
    }

    fn report(&self, index: usize) -> RowReport {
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
            status: self.status_of(index),
            reason: self.reason_of(index),
            day: self.entries[index].sent.as_ref().map(|own| own.day.clone()).filter(|day| !day.is_empty()),
            cells: cells.collect(),
        }
    }

    /// Some rows, in the file's order.
    pub fn rows(&self, from: usize, most: usize) -> Vec<RowReport> {
        (from..self.entries.len()).take(most).map(|index| self.report(index)).collect()
    }

    /// What entering the rows that are left would come to, going by the journal.
    pub fn outlook(&self) -> Outlook {
        let pending = || (0..self.entries.len()).filter(|index| self.status_of(*index) == RowStatus::Pending);
        let again = pending().filter(|index| self.entries[*index].sent.is_some()).count();
        let (count, is_change) = (pending().count() - again, self.only_changes);
        let written = |index: usize| {
            let value = |(at, field): &(usize, String)| {
                let is_masked = self.table.outline.columns[*at].sensitive;
                (field.clone(), if is_masked { "•••".into() } else { self.table.rows[index].cells[*at].text.clone() })
            };
            (self.table.rows[index].line, self.fields.iter().map(value).collect())
        };
        let (new, changed) = if is_change { (0, count) } else { (count, 0) };
        Outlook {
            new,
            changed,
            same: again + self.tally().earlier,
            first: pending().take(FIRST_ROWS).map(written).collect(),
        }
    }

    /// The first `most` rows that this sheet will not send, or has failed to, those in doubt first.
    pub fn troubles(&self, most: usize) -> Vec<RowReport> {
        let with = |status| (0..self.entries.len()).filter(move |index| self.status_of(*index) == status);
        let order = [RowStatus::Doubt, RowStatus::Rejected, RowStatus::Failed, RowStatus::Skipped, RowStatus::Earlier];
        order.into_iter().flat_map(with).take(most).map(|index| self.report(index)).collect()
    }

    /// The result sheet.
    pub fn export(&self) -> String {
        export::write(&self.table, (0..self.entries.len()).map(|index| (self.status_of(index), self.reason_of(index))))
    }
}
