//! Entering a table's rows: which comes next, what each outcome means for it, and when to stop for a person.
//!
//! The caller stores every [`Entry`] that it is given before it goes on. [`Batch::sending`] gives one before each
//! press, so that a crash leaves the row in doubt and never pending.

use std::collections::BTreeMap;

use foxpaw_core::{Check, Delivery, same_site};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::journal::{self, Entry, RowStatus};
use super::{Table, Trust, export, header, is_sensitive};
use crate::scope::Press;
use crate::{Error, refuse};

const FAILURES_IN_A_ROW: u8 = 3;
const SIGN_IN: &str = "The site asks for a sign-in. Sign in, then resume.";

/// Where the rows go.
#[derive(Clone, Default, Deserialize, Tsify)]
pub struct Terms {
    /// The address of the empty form.
    pub url: String,
    /// The field's name for each column that does not go by its own. An empty name leaves the column out.
    #[serde(default)]
    #[tsify(type = "Record<string, string>")]
    pub fields: BTreeMap<String, String>,
    /// More words for each row's goal, such as "pay the bill".
    #[serde(default)]
    pub text: String,
}

/// A goal, as `runTask` takes it.
#[derive(Serialize, Tsify)]
pub struct RowGoal {
    /// The cells that hold something, each with its field's name.
    pub values: Vec<(String, String)>,
    /// The fields of those that do not.
    pub blank: Vec<String>,
    /// See [`Terms::text`].
    pub text: String,
}

/// A row to enter.
#[derive(Serialize, Tsify)]
pub struct Task {
    /// Its place among the rows.
    pub index: usize,
    /// Its number in the file.
    pub line: u32,
    /// What to do.
    pub goal: RowGoal,
}

/// What is read of a run's result.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    verified: bool,
    status: String,
    delivery: Delivery,
    checks: Vec<Check>,
    http_status: Option<u16>,
    needs: Option<String>,
    message: Option<String>,
    blocked_reason: Option<String>,
}

/// What an outcome means.
#[derive(Serialize, Tsify)]
pub struct Recorded {
    /// To be stored.
    pub entry: Entry,
    /// Why the next row must wait for a person.
    pub pause: Option<String>,
}

/// How many rows stand where.
#[derive(Debug, Default, PartialEq, Serialize, Tsify)]
#[allow(missing_docs, reason = "one field for each RowStatus")]
pub struct Tally {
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
}

/// A table on its way into a form.
pub struct Batch {
    /// What a person has agreed to.
    pub trust: Trust,
    table: Table,
    terms: Terms,
    /// Each entered column, and its field's name.
    fields: Vec<(usize, String)>,
    entries: Vec<Entry>,
    failures: u8,
    /// The presses of the row in hand.
    presses: Vec<Press>,
}

impl Batch {
    /// Fails while a question about the file is open. `key` is the journal's secret.
    pub fn new(mut table: Table, terms: Terms, key: &str, journal: Vec<Entry>) -> Result<Self, Error> {
        let outline = &table.outline;
        if table.is_worksheet_open {
            refuse!("say which worksheet to enter: {}", outline.worksheets.join(", "));
        }
        if journal.iter().any(|entry| entry.v != journal::VERSION) {
            refuse!("the journal was written by a later version of foxpaw: update this one");
        }
        if let Some(name) = terms.fields.keys().find(|name| outline.columns.iter().all(|column| column.name != **name))
        {
            refuse!("there is no column \"{name}\"");
        }
        let mut fields: Vec<(usize, String)> = Vec::new();
        for (at, column) in outline.columns.iter().enumerate() {
            let field = terms.fields.get(&column.name).unwrap_or(&column.name).trim();
            match &column.question {
                _ if field.is_empty() => {}
                Some(question) => refuse!("{question}"),
                None if fields.iter().any(|(_, other)| other == field) => refuse!("two columns go to \"{field}\""),
                None => fields.push((at, field.into())),
            }
        }
        if fields.is_empty() {
            refuse!("every column is left out, so there is nothing to enter");
        }
        for (at, field) in &fields {
            table.outline.columns[*at].sensitive |= is_sensitive(field, "any");
        }
        let mut entries = journal::entries_of(&table, &terms.url, key);
        journal::recall(&mut entries, journal);
        let mut batch =
            Self { trust: Trust::default(), table, terms, fields, entries, failures: 0, presses: Vec::new() };
        (0..batch.entries.len()).for_each(|index| batch.screen(index));
        Ok(batch)
    }

    /// Sets aside a pending row that cannot be entered.
    fn screen(&mut self, index: usize) {
        let (row, columns) = (&self.table.rows[index], &self.table.outline.columns);
        let flaw = |(at, _): &(usize, String)| Some(format!("\"{}\" {}", columns[*at].name, row.cells[*at].flaw?));
        let (status, reason) = match self.fields.iter().find_map(flaw) {
            _ if self.entries[index].status != RowStatus::Pending => return,
            _ if header::is_aside(&self.table.rows, index) => (RowStatus::Skipped, "it is a total or a note".into()),
            Some(flaw) => (RowStatus::Failed, flaw),
            None if self.fields.iter().all(|(at, _)| row.cells[*at].text.is_empty()) => {
                (RowStatus::Skipped, "it holds nothing to enter".into())
            }
            None => return,
        };
        self.mark(index, status, reason);
    }

    fn mark(&mut self, index: usize, status: RowStatus, reason: String) -> Entry {
        let entry = &mut self.entries[index];
        (entry.status, entry.reason) = (status, reason);
        entry.clone()
    }

    /// Whether a column holds secrets, by its own name or its field's. Such a file must not be stored.
    pub fn holds_secrets(&self) -> bool {
        self.table.outline.columns.iter().any(|column| column.sensitive)
    }

    /// The first pending row.
    pub fn task(&self) -> Option<Task> {
        let index = self.entries.iter().position(|entry| entry.status == RowStatus::Pending)?;
        let row = &self.table.rows[index];
        let mut goal = RowGoal { values: Default::default(), blank: Vec::new(), text: self.terms.text.clone() };
        for (at, field) in &self.fields {
            match row.cells[*at].text.as_str() {
                "" => goal.blank.push(field.clone()),
                text => goal.values.push((field.clone(), text.into())),
            }
        }
        Some(Task { index, line: row.line, goal })
    }

    /// Why no row may be typed into the page that the form's address led to, if none may.
    pub fn objection_to(&self, landed: &str) -> Option<&'static str> {
        (!same_site(&self.terms.url, landed, &[])).then_some(SIGN_IN)
    }

    /// Call before each press that may send the row.
    pub fn sending(&mut self, index: usize, press: Press) -> Entry {
        self.presses.push(Press { fields: Vec::new(), record: None, ..press });
        self.mark(index, RowStatus::Doubt, "the run was cut off while this row was being sent".into())
    }

    /// Call with the row's result.
    pub fn record(&mut self, index: usize, outcome: Outcome) -> Recorded {
        let wait = match (outcome.needs.as_deref(), outcome.http_status) {
            (Some("sign-in"), _) | (None, Some(401)) => Some(SIGN_IN),
            (Some(_), _) => Some("The site asks for a code or a captcha. Give it, then resume."),
            (_, Some(429)) => Some("The site says that rows come too fast (HTTP 429). Wait a while, then resume."),
            _ if outcome.status == "stopped" => Some("Paused."),
            _ => None,
        };
        let failed = outcome.checks.into_iter().find(|check| !check.ok);
        let failed = failed.map(|check| format!("{} — {}", check.part, check.evidence));
        let reason = outcome.message.or(outcome.blocked_reason).or(failed);
        let reason = reason.or(outcome.http_status.map(|status| format!("the server answered HTTP {status}")));
        // A press that the run never learned the end of may have gone out, whatever else it reports.
        let is_cut_off = outcome.status == "error" && self.entries[index].status == RowStatus::Doubt;
        let status = match outcome.delivery {
            Delivery::Sent if outcome.verified => RowStatus::Sent,
            _ if outcome.verified || is_cut_off => RowStatus::Doubt,
            Delivery::Unsent | Delivery::Rejected if wait.is_some() => RowStatus::Pending,
            Delivery::Unsent => RowStatus::Failed,
            Delivery::Rejected => RowStatus::Rejected,
            _ => RowStatus::Doubt,
        };
        let reason = match status {
            RowStatus::Sent | RowStatus::Pending => String::new(),
            _ => reason.unwrap_or_else(|| "the fields were filled in, but no form was seen to be sent".into()),
        };
        let presses = std::mem::take(&mut self.presses);
        if status == RowStatus::Sent {
            self.trust.presses.get_or_insert(presses);
        }
        self.failures = if status == RowStatus::Sent || wait.is_some() { 0 } else { self.failures + 1 };
        let pause = wait.or((self.failures == FAILURES_IN_A_ROW).then_some("Three rows in a row did not go through."));
        self.failures %= FAILURES_IN_A_ROW;
        Recorded { entry: self.mark(index, status, reason), pause: pause.map(String::from) }
    }

    /// A person's word on one row, or on all, that stand at `from`: they were sent, or they are to be.
    pub fn settle(&mut self, from: RowStatus, only: Option<usize>, was_sent: bool) -> Vec<Entry> {
        let mut changed = Vec::new();
        for index in (0..self.entries.len()).filter(|index| only.is_none_or(|only| only == *index)) {
            if self.entries[index].status == from {
                changed.push(match was_sent {
                    true => self.mark(index, RowStatus::Sent, "a person confirmed it".into()),
                    false => self.mark(index, RowStatus::Pending, String::new()),
                });
                self.screen(index);
            }
        }
        changed
    }

    /// How many rows stand where.
    pub fn tally(&self) -> Tally {
        let count = |status| self.entries.iter().filter(|entry| entry.status == status).count();
        Tally {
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
            RowReport { index, line: row.line, title, status: entry.status, reason: entry.reason.clone() }
        };
        let with = |status| self.entries.iter().enumerate().filter(move |(_, entry)| entry.status == status);
        let order = [RowStatus::Doubt, RowStatus::Rejected, RowStatus::Failed, RowStatus::Skipped];
        order.into_iter().flat_map(with).take(most).map(report).collect()
    }

    /// The result sheet.
    pub fn export(&self) -> String {
        export::write(&self.table, self.entries.iter().map(|entry| (entry.status, entry.reason.as_str())))
    }
}
