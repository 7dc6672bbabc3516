//! The built-in choosers, for callers who ask about one part at a time.

use super::goal::Goal;
use crate::engine::Choice;
use crate::page::Control;
use crate::plan::{Kind, Requirement};
use crate::prelude::*;
use crate::resolve::{best_control, setting};

/// The most controls that a model is shown at once.
pub const LABEL_CAP: usize = 32;

/// The control that fits one part best. No fit, or a tie, gives `None`.
pub fn choose_by_rule(part: &Requirement, controls: &[Control]) -> Option<Choice> {
    let controls: Vec<&Control> = controls.iter().collect();
    let (control, score) = match part.kind {
        Kind::Setting => setting::find(part, &controls).map(|named| (named.control, named.fit))?,
        _ => best_control(&controls, part)?,
    };
    Some(Choice { control_id: control.id.clone(), score })
}

/// The `email`, `phone`, `date` and `quoted` spans of a goal, for those of `labels` that have any.
pub fn extract_by_rule(goal: &str, labels: &[String], today: Date) -> BTreeMap<String, Vec<String>> {
    let parts = Goal::parse(goal, today, Order::MonthFirst).map(|goal| goal.requirements).unwrap_or_default();
    let words = || goal.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    let spans = |label: &str| -> Vec<String> {
        match label {
            "email" => words().filter(|word| is_email(word)).map(String::from).collect(),
            "phone" => parts.iter().filter_map(|part| part.value.clone()).filter(|value| is_phone(value)).collect(),
            "date" => parts.iter().filter_map(|part| part.written.clone()).collect(),
            "quoted" => goal.split(['"', '“', '”']).skip(1).step_by(2).map(String::from).collect(),
            _ => Vec::new(),
        }
    };
    labels.iter().map(|label| (label.clone(), spans(label))).filter(|(_, spans)| !spans.is_empty()).collect()
}

/// A distinct name for each of the first [`LABEL_CAP`] controls.
pub fn labels_for_model(controls: &[Control]) -> Vec<String> {
    let mut labels = Vec::new();
    for control in controls.iter().take(LABEL_CAP) {
        let name = cut(control.title(), 90);
        let numbered = (2..).map(|count| format!("{name} ({count})"));
        labels.extend([String::from(name)].into_iter().chain(numbered).find(|label| !labels.contains(label)));
    }
    labels
}
