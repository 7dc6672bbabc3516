//! Entering a table's rows: which comes next, what each outcome means for it, and when to stop for a person.
//!
//! The caller stores every [`Entry`] that it is given before it goes on. [`Batch::sending`] gives one before each
//! press, so that a crash leaves the row in doubt and never pending.

mod amend;
mod outcome;
pub(super) mod parameters;
mod report;

use std::collections::{BTreeMap, HashSet};

use foxpaw_core::{BoundRecipe, Recipe, Snapshot, literal, names_in, same_site};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use self::outcome::{Milestone, Outcome, Recorded};
pub use self::report::{Outlook, RowCounts, RowReport};
use super::journal::{self, Entry, Made, Namer, Recalled, RowStatus};
use super::{Notation, Table, Trust, header, is_sensitive, mapping, secret_in, totals};
use crate::scope::Press;
use crate::{Error, refuse};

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
    /// When the sheet was opened, in epoch milliseconds. What was sent before then is not counted as sent by it.
    #[serde(default)]
    pub since: Option<f64>,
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
    /// Where to go on from, as some of its writes have been made.
    pub made: Option<Made>,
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
    /// The steps that a model has found for a row in words, with a parameter for each field.
    learned: Option<Recipe>,
    /// Why each row is a total, if it is one.
    totals: Vec<Option<&'static str>>,
    /// Entries that have been migrated, until they are taken to be stored.
    pub migrated: Vec<Entry>,
    /// The names of sent rows that the table does not hold.
    others: HashSet<String>,
    /// Its recipe only changes a record, so the record decides whether a row is sent.
    only_changes: bool,
    /// The rows that an earlier sheet has sent, or may have, and whose records are to be read.
    reopened: HashSet<usize>,
    /// What an earlier run has made of the row in hand.
    resumed: Option<Made>,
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
            Namer::new(
                key,
                &recipe.as_ref().map_or(terms.url.clone(), |own| {
                    format!("{}\n{}", own.url, own.first_name.as_ref().unwrap_or(&own.name))
                }),
            ),
            totals::find(&table.rows),
        );
        let Recalled { rows: entries, migrated, suspects, others } =
            journal::recall(&namer, &table, &parameters::first_names(recipe.as_ref(), &fields), journal);
        let (trust, failures, presses, in_hand, reopened, resumed) = Default::default();
        let only_changes = recipe.as_ref().is_some_and(Recipe::only_changes);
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
            learned: None,
            totals,
            migrated,
            others,
            only_changes,
            reopened,
            resumed,
        };
        batch.apply_corrections();
        if only_changes {
            batch.reopen(&suspects);
        }
        (0..batch.entries.len()).for_each(|index| batch.screen(index));
        Ok(batch)
    }

    /// Whether something happened before this sheet was opened.
    fn is_earlier(&self, at: Option<f64>) -> bool {
        self.terms.since.is_some_and(|since| at.is_none_or(|at| at < since))
    }

    /// The site may have changed since the journal last heard of a row. What is nearly a sent row is just a new value.
    fn reopen(&mut self, suspects: &[usize]) {
        suspects.iter().for_each(|index| _ = self.mark(*index, RowStatus::Pending, String::new()));
        for index in 0..self.entries.len() {
            let is_due = match self.status_of(index) {
                RowStatus::Doubt => self.entries[index].made.is_none(),
                status => status == RowStatus::Earlier,
            };
            let entry = &mut self.entries[index];
            entry.sent = entry.sent.take().or((is_due && entry.status == RowStatus::Sent).then(Default::default));
            self.reopened.extend((is_due || entry.sent.is_some()).then_some(index));
            if is_due {
                self.mark(index, RowStatus::Pending, String::new());
            }
        }
    }

    /// Sets aside a pending row that cannot be entered.
    fn screen(&mut self, index: usize) {
        let (row, columns) = (&self.table.rows[index], &self.table.outline.columns);
        let flaw = |(at, _): &(usize, String)| Some(format!("\"{}\" {}", columns[*at].name, row.cells[*at].flaw?));
        let aside =
            self.totals[index].or(header::is_aside(&self.table.rows, index).then_some("it is a heading or a note"));
        // A run puts a secret wherever its name stands, so a file could have one typed into any field.
        let is_stray = |name: &String| {
            let is_meant = |at: usize| self.is_secret(&row.cells[at].text, at);
            self.fields.iter().any(|(at, _)| row.cells[*at].text.contains(&format!("{{{{{name}}}}}")) && !is_meant(*at))
        };
        let (status, reason) = match self.fields.iter().find_map(flaw) {
            _ if self.entries[index].status != RowStatus::Pending => return,
            _ if let Some(made) = self.entries[index].made.as_ref().filter(|own| own.resume.is_none()) => {
                (RowStatus::Doubt, made.account())
            }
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
        let in_words = names_in(&self.terms.text).into_iter().map(String::from);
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

    /// Whether a cell of this column stands for one of the sheet's secrets.
    fn is_secret(&self, text: &str, column: usize) -> bool {
        secret_in(text).is_some_and(|name| self.terms.secrets.iter().any(|own| own == name))
            && self.table.outline.columns[column].notation != Some(Notation::Text)
    }

    fn task_for(&self, index: usize) -> Task {
        let row = &self.table.rows[index];
        let mut goal =
            RowGoal { values: Vec::new(), blank: Vec::new(), text: self.terms.text.clone(), secrets: self.secrets() };
        for (at, field) in &self.fields {
            match row.cells[*at].text.as_str() {
                "" => goal.blank.push(field.clone()),
                text if self.is_secret(text, *at) => goal.values.push((field.clone(), text.into())),
                text => goal.values.push((field.clone(), literal(text))),
            }
        }
        Task {
            index,
            line: row.line,
            goal,
            errand: self.errand(index).and_then(Result::ok).or_else(|| self.as_learned(index)),
            made: self.entries[index].made.clone(),
        }
    }

    /// Why no row may be typed into the page that the form's address led to, if none may.
    pub fn objection_to(&self, landed: &str) -> Option<&'static str> {
        (!same_site(&self.terms.url, landed, &[])).then_some(SIGN_IN)
    }
}
