//! What is kept of each run, and how its changes can be set back.

use foxpaw_core::{ChangedField, Check, Delivery, Edit, Evidence};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tsify::Tsify;

use crate::scope::Press;
use crate::{Error, refuse};

const VERSION: u32 = 1;
/// How long a run is kept, and how many are.
pub const KEPT_DAYS: u32 = 30;
/// See [`KEPT_DAYS`].
pub const MOST_RUNS: usize = 500;

/// One write of a run.
#[derive(Clone, Serialize, Deserialize, Tsify)]
pub struct KeptWrite {
    /// What was pressed or changed.
    pub action: String,
    /// The record that it was for.
    #[serde(default)]
    pub record: Option<String>,
    /// The page that it was made on.
    pub url: String,
    /// What became of it.
    #[tsify(type = "'unsent' | 'sent' | 'rejected' | 'unknown'")]
    pub delivery: Delivery,
    /// What showed that.
    #[serde(default)]
    #[tsify(type = "'record' | 'message' | undefined")]
    pub proof: Option<Evidence>,
    /// Its fields, before and after.
    #[serde(default)]
    #[tsify(type = "import('foxpaw').Edit | undefined")]
    pub edit: Option<Edit>,
    /// What came of undoing it, once that has been tried, and whether it is undone.
    #[serde(default)]
    pub undoing: Option<(String, bool)>,
}

/// A run, or the rows of a sheet, as it is stored. Secrets are masked in it.
#[derive(Clone, Default, Serialize, Deserialize, Tsify)]
#[serde(default)]
pub struct KeptRun {
    /// Of its format.
    pub version: u32,
    /// When it ended, in epoch milliseconds.
    pub at: f64,
    /// Its goal, its recipe or its file.
    pub title: String,
    /// The agent that asked for it, if the user did not.
    pub by: Option<String>,
    /// The last page.
    pub url: String,
    /// Whether it was verified.
    pub verified: bool,
    /// Its steps, a sentence for each.
    pub plan: Vec<String>,
    /// Its proof.
    #[tsify(type = "import('foxpaw').Check[]")]
    pub checks: Vec<Check>,
    /// The requests that may have written.
    #[tsify(type = "import('foxpaw').Receipt[]")]
    pub receipts: Vec<foxpaw_core::Receipt>,
    /// Its writes.
    pub writes: Vec<KeptWrite>,
}

impl KeptRun {
    /// Takes from a run's result only what is kept.
    pub fn of(result: &str, title: String, by: Option<String>, at: f64) -> Result<Self, Error> {
        let Ok(own) = serde_json::from_str::<Self>(result) else { refuse!("the result has the wrong shape") };
        Ok(Self { version: VERSION, at, title, by, ..own })
    }

    /// Reads a stored one.
    pub fn read(stored: &str) -> Result<Self, Error> {
        match serde_json::from_str::<Self>(stored) {
            Ok(own) if own.version == VERSION => Ok(own),
            _ => refuse!("it is damaged, or from a later foxpaw"),
        }
    }

    /// Gives the legs of a job the verdict on all of it.
    pub fn conclude(&mut self, verified: bool, checks: Vec<Check>) {
        (self.verified, self.checks) = (verified, checks);
    }

    /// Adds the run of a sheet's next row. Of the rows' checks, only those that have failed are kept.
    pub fn join(&mut self, row: Self) {
        (self.at, self.verified) = (row.at, self.verified && row.verified);
        self.checks.extend(row.checks.into_iter().filter(|check| !check.ok));
        self.receipts.extend(row.receipts);
        self.writes.extend(row.writes);
    }
}

/// The steps that set a write's fields back.
#[derive(Debug, Serialize, Tsify)]
pub struct Undo {
    /// The page to load first.
    pub url: String,
    /// As JSON.
    pub steps: String,
}

impl KeptWrite {
    fn edit_to_undo(&self) -> Result<&Edit, Error> {
        let edit = match &self.edit {
            _ if self.undoing.as_ref().is_some_and(|(_, is_done)| *is_done) => refuse!("it has been undone"),
            _ if matches!(self.delivery, Delivery::Unsent | Delivery::Rejected) => refuse!("it was not made"),
            _ if self.proof.is_none() => refuse!("it is not known whether it was made"),
            None => refuse!("it changed no field, and a press cannot be taken back"),
            Some(own) if own.form.is_none() && own.row.is_none() => refuse!("it made or sent something new"),
            Some(own) => own,
        };
        match edit.changes.iter().find(|own| own.partial) {
            Some(own) => refuse!("not all of what “{}” held was kept", own.label),
            None => Ok(edit),
        }
    }

    /// How to undo it, or why it cannot be.
    pub fn undo(&self) -> Result<Undo, Error> {
        let Edit { changes, form, row, .. } = self.edit_to_undo()?;
        let given = |own: &ChangedField| {
            let (was, value) = (foxpaw_core::literal(&own.value), foxpaw_core::literal(&own.was));
            let was = match &*was {
                "checked" => "on".into(),
                "unchecked" => "off".into(),
                _ => was,
            };
            json!({ "field": own.label, "was": was, "value": Some(value).filter(|own| !own.is_empty()) })
        };
        let mut steps = vec![json!({ "set": changes.iter().map(given).collect::<Vec<_>>() })];
        if let Some(name) = row {
            steps[0]["in"] = json!(changes.iter().find(|own| own.was == *name).map_or(name, |own| &own.value));
        }
        // A switch that has saved itself is its own write.
        let is_own = changes.iter().any(|own| own.label == self.action);
        steps.extend(
            (!is_own).then(|| {
                if self.action == "Enter" { json!({ "submit": true }) } else { json!({ "press": self.action }) }
            }),
        );
        Ok(Undo { url: form.as_ref().unwrap_or(&self.url).clone(), steps: Value::from(steps).to_string() })
    }

    /// Why a press is not the one that undoes it, if it is not: each field must hold just what was written.
    pub fn objection_to(&self, press: &Press) -> Option<String> {
        let written = self.edit.iter().flat_map(|own| &own.changes);
        let is_back = |now: &&ChangedField| {
            written.clone().any(|own| (&own.label, &own.value, &own.was) == (&now.label, &now.was, &now.value))
        };
        match press.changes.iter().flatten().find(|now| !is_back(now)) {
            Some(now) => Some(format!("“{}” has been changed since, to “{}”", now.label, now.was)),
            None if press.risk.is_some() || press.label != self.action => {
                Some(format!("it would press “{}”", press.label))
            }
            None => press
                .changes
                .as_ref()
                .is_none_or(Vec::is_empty)
                .then(|| "the record holds its old values already".into()),
        }
    }
}
