//! What a field holds, and what a person has made of that.

use serde_json::{Value, json};

use super::{Typed, is_in_popup, naming};
use crate::page::{Control, Role, Snapshot, is_hidden_value};
use crate::prelude::*;
use crate::resolve::shown_by;

#[derive(Clone, PartialEq)]
pub enum Held {
    Text(String),
    On(bool),
    /// A list of several choices: those that are chosen, and all that it has.
    Choices(Vec<String>, Vec<String>),
    /// All that the second of two lists has, which is what has been chosen from the first.
    Moved(Vec<String>),
    /// The name of a file.
    File(String),
    /// A password or a card. Its guard tells whether it has changed.
    Secret(String),
}

impl Held {
    pub fn of(control: &Control) -> Self {
        let options = |all: bool| control.options().iter().filter(move |own| all || own.selected);
        let labels = |all: bool| options(all).map(|own| own.label.clone()).collect();
        match () {
            () if control.is_toggle() => Self::On(control.is_on()),
            () if is_hidden_value(control) => Self::Secret(control.guard.clone()),
            () if control.multiple && control.options.is_some() => Self::Choices(labels(false), labels(true)),
            () if control.is_typeable() => Self::Text(shown_by(control)),
            // A widget shows its button to clear the choice beside the choice.
            () => Self::Text(shown_by(control).trim_matches(['×', '✕', '✖', ' ']).into()),
        }
    }
}

#[derive(Clone)]
pub struct Edit {
    pub key: String,
    pub label: String,
    /// What to call its value.
    pub noun: String,
    /// Its kind and its place, where it has no label.
    pub place: Option<Value>,
    /// Its label finds it only among the other values for its form.
    pub needs_company: bool,
    pub was: Held,
    pub now: Held,
    /// The record in whose row it lies.
    pub record: Option<Value>,
    /// It is in a box to search by.
    pub seeks: bool,
    pub is_text_area: bool,
}

impl Edit {
    pub fn new(page: &Snapshot, control: &Control, was: Held, now: Held) -> Self {
        let is_choice = control.role == Role::Radio;
        let now = match now {
            Held::On(_) if is_choice && !control.group.is_empty() => Held::Text(control.label.clone()),
            Held::Text(text) if is_card_number(&text) => Held::Secret(String::new()),
            Held::Text(text) if control.is_date() => {
                let format = control.date_format.as_deref();
                Held::Text(format.and_then(|_| read_date(&text, format, Date::default())).map_or(text, String::from))
            }
            other => other,
        };
        let label = naming::field(page, control, &now);
        Self {
            key: if is_choice { format!("{} {}", page.form_of(control), control.name) } else { page.key_of(control) },
            noun: naming::noun_of(page, control, label.as_deref().unwrap_or(control.title())),
            place: (label.is_none() && naming::is_unlabelled(page, control)).then(|| naming::place_of(page, control)),
            needs_company: label.is_none() && !naming::is_unlabelled(page, control),
            label: label.unwrap_or_else(|| control.title().trim_end_matches(['*', ' ']).into()),
            record: naming::row_of(page, control).and_then(|row| naming::record(page, row, None)),
            seeks: is_in_popup(page, control),
            is_text_area: control.is_text_area(),
            was,
            now,
        }
    }

    /// `was` is what the field was last seen to hold.
    pub fn typed(page: &Snapshot, control: &Control, was: Held, typed: &Typed) -> Option<Self> {
        let whole = |text: &Option<String>| text.clone().filter(|_| control.is_typeable()).map(Held::Text);
        let (was, now) = match Held::of(control) {
            _ if control.kind == "file" => (Held::On(false), Held::File(some(&control.value)?)),
            now @ Held::Text(_) => (whole(&typed.before).unwrap_or(was), whole(&typed.value).unwrap_or(now)),
            now @ Held::Secret(_) => (Held::On(false), now),
            // A box that is first seen as it is clicked was the other way before.
            Held::On(on) => (Held::On(!on), Held::On(on)),
            now => (was, now),
        };
        Some(Self::new(page, control, was, now))
    }

    /// The one value that a widget has set, of the fields that have changed, and when that field was first seen.
    pub fn worked(page: &Snapshot, changed: &[(&Control, Held, usize)]) -> Option<(Self, usize)> {
        let (control, was, since) = match changed {
            [only] => only,
            [(first, Held::Choices(..), _), (second, Held::Choices(_, had), since)] => {
                let Held::Choices(_, has) = Held::of(second) else { return None };
                let edit = Self::new(page, second, Held::Moved(had.clone()), Held::Moved(has));
                return Some((Self { label: naming::pair(first, second).unwrap_or(edit.label), ..edit }, *since));
            }
            // A widget that stands in for a select shows the same choice.
            [first, second] if shown_by(first.0) == shown_by(second.0) => first,
            _ => return None,
        };
        Some((Self::new(page, control, was.clone(), Held::of(control)), *since))
    }

    pub fn is_transfer(&self) -> bool {
        matches!(self.now, Held::Moved(_))
    }

    pub fn is_choice(&self) -> bool {
        matches!(self.now, Held::Choices(..))
    }

    /// The steps that make the same change. `secret` gives what stands for a password.
    pub fn steps(&self, secret: impl FnOnce() -> String) -> Vec<Value> {
        let step = |kind: &str, value: Value| {
            let mut step = match &self.place {
                Some(field) => json!({ kind: [{ "field": field, "value": value }] }),
                None => json!({ kind: { &self.label: value } }),
            };
            self.record.iter().for_each(|record| step["in"] = record.clone());
            step
        };
        let beyond = |all: &[String], others: &[String]| {
            all.iter().filter(|own| !others.contains(own)).map(|own| json!(literal(own))).collect_vec()
        };
        match (&self.was, &self.now) {
            (was, now) if was == now => Vec::new(),
            (_, Held::Secret(_)) => [step("set", secret().into())].into(),
            (_, Held::On(on)) => [step("set", json!(on))].into(),
            (Held::Moved(was), Held::Moved(now)) | (Held::Choices(was, _), Held::Choices(now, _)) => {
                let added = beyond(now, was).into_iter().map(|own| step("add", own));
                added.chain(beyond(was, now).into_iter().map(|own| step("remove", own))).collect()
            }
            (Held::Text(was), Held::Text(now))
                if self.is_text_area
                    && !was.trim().is_empty()
                    && let Some(added) = now.strip_prefix(was.trim_end()).filter(|own| own.starts_with('\n')) =>
            {
                [step("add", literal(added.trim()).into())].into()
            }
            (_, Held::Text(now) | Held::File(now)) => [step("set", json!(literal(now)))].into(),
            _ => Vec::new(),
        }
    }
}
