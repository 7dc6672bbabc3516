//! Entering a table's rows: which comes next, what each outcome means for it, and when to stop for a person.
//!
//! The caller stores every [`Entry`] that it is given before it goes on. [`Batch::sending`] gives one before each
//! press, so that a crash leaves the row in doubt and never pending.

mod amend;
pub(super) mod parameters;
mod report;

use std::collections::{BTreeMap, HashSet};

use foxpaw_core::{BoundRecipe, Check, Delivery, Recipe, Snapshot, Write, same_site};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use self::report::{RowCounts, RowReport};
use super::journal::{self, Entry, Namer, Recalled, RowStatus};
use super::{Notation, Table, Trust, header, is_sensitive, mapping, secret_in, totals};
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
    /// The names of the secrets that cells may stand for.
    #[serde(default)]
    pub secrets: Vec<String>,
    /// The file of a recipe to run for each row, in place of filling the form at `url`. Its parameters are the fields.
    #[serde(default)]
    pub recipe: Option<String>,
    /// What a person has corrected: a row's number, a column's name, and its new text.
    #[serde(default)]
    pub corrections: Vec<(u32, String, String)>,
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
    /// The names of the secrets that it may be given.
    pub secrets: Vec<String>,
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
    /// The recipe with the row's values, which is run in place of `goal`.
    #[tsify(type = "{ url: string; steps: string; secrets: [string, string][] } | undefined")]
    pub errand: Option<BoundRecipe>,
}

/// A column that the form shows no field for.
#[derive(Serialize, Tsify)]
pub struct Doubt {
    /// Its name.
    pub column: String,
    /// The name that its field goes by.
    pub field: String,
    /// A row to fill in without sending it, which settles that. There is none if the form has more pages.
    pub trial: Option<Task>,
}

/// What is read of a run's result.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    verified: bool,
    status: String,
    delivery: Delivery,
    checks: Vec<Check>,
    writes: Vec<Write>,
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
    /// The row that is being sent. The journal has it in doubt, but nobody need look at it yet.
    in_hand: Option<usize>,
    namer: Namer,
    recipe: Option<Recipe>,
    /// Why each row is a total, if it is one.
    totals: Vec<Option<&'static str>>,
    /// Entries that have been migrated, until they are taken to be stored.
    pub migrated: Vec<Entry>,
    /// The names of sent rows that the table does not hold.
    others: HashSet<String>,
}

impl Batch {
    /// Fails while a question about the file is open. `key` is the journal's secret.
    pub fn new(mut table: Table, terms: Terms, key: &str, journal: Vec<Entry>) -> Result<Self, Error> {
        let outline = &table.outline;
        if table.is_worksheet_open {
            refuse!("say which worksheet to enter: {}", outline.worksheets.join(", "));
        }
        if journal.iter().any(|entry| entry.v > journal::VERSION) {
            refuse!("the journal was written by a later version of foxpaw: update this one");
        }
        if let Some(name) = terms.fields.keys().find(|name| outline.columns.iter().all(|column| column.name != **name))
        {
            refuse!("there is no column \"{name}\"");
        }
        let mut fields: Vec<(usize, String)> = Vec::new();
        for (at, column) in outline.columns.iter().enumerate() {
            let field = terms
                .fields
                .get(&column.name)
                .map_or(if column.hidden { "" } else { &column.name }, String::as_str)
                .trim();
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
        let recipe = terms.recipe.as_deref().map(Recipe::from_json).transpose()?;
        if let Some(recipe) = &recipe {
            parameters::assign(recipe, &mut table, &mut fields, &terms.secrets)?;
        }
        for (at, field) in &fields {
            let (column, texts) = (&mut table.outline.columns[*at], table.rows.iter().map(|row| &row.cells[*at].text));
            let mut named =
                texts.clone().filter_map(|text| secret_in(text)).filter(|_| column.notation != Some(Notation::Text));
            if let Some(name) = named.find(|name| terms.secrets.iter().all(|own| own != name)) {
                refuse!(
                    "Column \"{}\" names the secret {name}: give its value, or say that the column is text",
                    column.name
                );
            }
            column.sensitive |=
                is_sensitive(field, "any") && texts.clone().any(|text| !text.is_empty() && secret_in(text).is_none());
        }
        let (namer, totals) = (
            Namer::new(key, &recipe.as_ref().map_or(terms.url.clone(), |own| format!("{}\n{}", own.url, own.name))),
            totals::find(&table.rows),
        );
        let Recalled { rows: entries, migrated, others } = journal::recall(&namer, &table, &fields, journal);
        let (trust, failures, presses, in_hand) = Default::default();
        let mut batch = Self {
            trust,
            table,
            terms,
            fields,
            entries,
            failures,
            presses,
            in_hand,
            namer,
            recipe,
            totals,
            migrated,
            others,
        };
        batch.apply_corrections();
        (0..batch.entries.len()).for_each(|index| batch.screen(index));
        Ok(batch)
    }

    /// Sets aside a pending row that cannot be entered.
    fn screen(&mut self, index: usize) {
        let (row, columns) = (&self.table.rows[index], &self.table.outline.columns);
        let flaw = |(at, _): &(usize, String)| Some(format!("\"{}\" {}", columns[*at].name, row.cells[*at].flaw?));
        let aside =
            self.totals[index].or(header::is_aside(&self.table.rows, index).then_some("it is a heading or a note"));
        // A run puts a secret wherever its name stands, so a file could have one typed into any field.
        let is_stray = |name: &String| {
            let is_meant = |at: usize| {
                secret_in(&row.cells[at].text) == Some(name)
                    && self.terms.secrets.contains(name)
                    && columns[at].notation != Some(Notation::Text)
            };
            self.fields.iter().any(|(at, _)| row.cells[*at].text.contains(&format!("{{{{{name}}}}}")) && !is_meant(*at))
        };
        let (status, reason) = match self.fields.iter().find_map(flaw) {
            _ if self.entries[index].status != RowStatus::Pending => return,
            _ if let Some(why) = aside.filter(|_| !self.entries[index].insisted) => (RowStatus::Skipped, why.into()),
            Some(flaw) => (RowStatus::Failed, flaw),
            None if let Some(name) = self.secrets().into_iter().find(is_stray) => {
                (RowStatus::Failed, format!("a cell names the secret {name}, and may not"))
            }
            None if self.fields.iter().all(|(at, _)| row.cells[*at].text.is_empty()) => {
                (RowStatus::Skipped, "it holds nothing to enter".into())
            }
            None if let Some(Err(error)) = self.errand(index) => (RowStatus::Failed, error.0),
            None => return,
        };
        self.mark(index, status, reason);
    }

    /// The secrets that the cells or the goal's words name.
    fn secrets(&self) -> Vec<String> {
        let in_words = self.terms.text.split("{{").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0.into()));
        self.terms.secrets.iter().cloned().chain(in_words).collect()
    }

    fn mark(&mut self, index: usize, status: RowStatus, reason: String) -> Entry {
        let entry = &mut self.entries[index];
        (entry.status, entry.reason) = (status, reason);
        entry.clone()
    }

    /// Whether a column holds secrets, by its own name or its field's. Such a file must not be stored.
    pub fn holds_secrets(&self) -> bool {
        self.table.outline.columns.iter().any(|column| column.sensitive) || !self.secrets().is_empty()
    }

    /// The first pending row.
    pub fn task(&self) -> Option<Task> {
        self.entries.iter().position(|entry| entry.status == RowStatus::Pending).map(|index| self.task_for(index))
    }

    /// For each column that `form` has no field for by its name, a pending row to try it with, and its name. A field
    /// may yet appear as the form is filled in.
    pub fn doubts_about(&self, form: Snapshot) -> Vec<Doubt> {
        let (goes_on, labels) = (mapping::goes_on(&form), mapping::field_names(&form));
        let found = mapping::fields_of(&self.table, &self.fields, form);
        let doubt = |((at, field), found): (&(usize, String), Vec<String>)| {
            let fills = |index: &usize| {
                self.entries[*index].status == RowStatus::Pending && !self.table.rows[*index].cells[*at].text.is_empty()
            };
            let is_named = labels
                .iter()
                .any(|label| label.trim_end_matches([':', '*', ' ']).to_lowercase() == field.to_lowercase());
            let index = (0..self.entries.len()).filter(|_| found.is_empty() && !is_named).find(fills)?;
            let column = self.table.outline.columns[*at].name.clone();
            Some(Doubt { column, field: field.clone(), trial: (!goes_on).then(|| self.task_for(index)) })
        };
        self.fields.iter().zip(found).filter_map(doubt).collect()
    }

    fn task_for(&self, index: usize) -> Task {
        let row = &self.table.rows[index];
        let mut goal =
            RowGoal { values: Vec::new(), blank: Vec::new(), text: self.terms.text.clone(), secrets: self.secrets() };
        for (at, field) in &self.fields {
            match row.cells[*at].text.as_str() {
                "" => goal.blank.push(field.clone()),
                text => goal.values.push((field.clone(), text.into())),
            }
        }
        Task { index, line: row.line, goal, errand: self.errand(index).and_then(Result::ok) }
    }

    /// Why no row may be typed into the page that the form's address led to, if none may.
    pub fn objection_to(&self, landed: &str) -> Option<&'static str> {
        (!same_site(&self.terms.url, landed, &[])).then_some(SIGN_IN)
    }

    /// Call before each press that may send the row.
    pub fn sending(&mut self, index: usize, press: Press) -> Entry {
        self.presses.push(Press { fields: Vec::new(), record: None, selection: None, ..press });
        self.in_hand = Some(index);
        let labels: Vec<String> = self.presses.iter().map(|own| format!("\"{}\"", own.label)).collect();
        let made = Some(format!(", at the last of {}", labels.join(", "))).filter(|_| labels.len() > 1);
        self.mark(
            index,
            RowStatus::Doubt,
            format!("the run was cut off while this row was being sent{}", made.unwrap_or_default()),
        )
    }

    /// Call if a row's run has ended with no result.
    pub fn abandon(&mut self) {
        self.in_hand = None;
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
            // A recipe may find that there is nothing to change, or only check.
            Delivery::Unsent if outcome.verified && self.recipe.is_some() => RowStatus::Sent,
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
        let is_halfway = self.recipe.is_some() && status == RowStatus::Doubt && !outcome.writes.is_empty();
        let reason = if is_halfway { format!("{reason}. {}", parameters::account_of(&outcome.writes)) } else { reason };
        let presses = std::mem::take(&mut self.presses);
        self.in_hand = None;
        if status == RowStatus::Sent {
            self.trust.presses.get_or_insert(presses);
        }
        self.failures = if status == RowStatus::Sent || wait.is_some() { 0 } else { self.failures + 1 };
        let pause = wait.or((self.failures == FAILURES_IN_A_ROW).then_some("Three rows in a row did not go through."));
        self.failures %= FAILURES_IN_A_ROW;
        Recorded { entry: self.mark(index, status, reason), pause: pause.map(String::from) }
    }
}
