//! The typed steps that a run has taken, as a plan that takes them again.

use serde_json::{Value, json};

use crate::engine::{Run, StepRecord};
use crate::plan::{Command, Row};
use crate::prelude::*;

#[derive(Default)]
pub struct Ran {
    pub steps: Vec<Value>,
    /// The record that has just been found, which the next step names.
    found: Option<Row>,
}

impl Ran {
    /// `attempts` are those that it has made. `had_values` says that a form had been filled in before it.
    pub fn note(&mut self, command: &Command, attempts: &[StepRecord], had_values: bool) {
        let sends: Vec<&StepRecord> =
            attempts.iter().filter(|own| own.ok && own.requirement.is_none() && own.text.is_none()).collect();
        // A plan presses nothing risky unless it names that.
        let is_named = !had_values || sends.iter().any(|own| risky(&own.action).is_some());
        match command {
            Command::Find(row) => self.found = Some(row.clone()),
            Command::Close if is_named => self.steps.extend(sends.iter().map(|own| json!({ "press": own.action }))),
            Command::Close => self.steps.extend(sends.first().map(|_| json!({ "submit": true }))),
            _ => self.steps.extend(command.listed(self.found.take().as_ref())),
        }
    }
}

/// A secret that was given by its name stands as that again, and any other is masked.
pub fn hide_secrets(value: &mut Value, run: &Run) {
    match value {
        Value::String(text) => {
            let given = run.terms.secrets.iter().find(|(_, secret)| secret == text);
            *text = given.map_or_else(|| run.browser.secrets.scrub(text), |(name, _)| format!("{{{{{name}}}}}"));
        }
        Value::Array(items) => items.iter_mut().for_each(|own| hide_secrets(own, run)),
        Value::Object(members) => {
            let scrubbed = |(name, own): (String, Value)| (run.browser.secrets.scrub(&name), own);
            members.values_mut().for_each(|own| hide_secrets(own, run));
            *members = core::mem::take(members).into_iter().map(scrubbed).collect();
        }
        _ => {}
    }
}
