//! What a plan's own steps say of its next write: the record, the values and the button.
//!
//! A run follows its steps as they begin, and a forecast follows those that are still to come. So a write is the one
//! that was forecast if the two say the same.

use super::{Command, Consent, Mode, Part, Row, Step, Verb};
use crate::prelude::*;

/// Where a step has gone.
#[derive(Clone, PartialEq)]
pub enum Place {
    Address(String),
    Named(String),
    Record(Row),
    /// The form for a new record of this kind.
    New(String),
}

/// What is to be pressed.
#[derive(Clone, PartialEq)]
pub enum Button {
    /// A control, by its name, and as the step narrows it.
    Press { name: String, text: String },
    /// The form's own button.
    Submit,
}

#[derive(Clone, Default)]
pub struct NextWrite {
    /// The record that an `each` step is at.
    member: Option<Row>,
    path: Vec<Place>,
    /// A write has been made at the end of the path, so the next place starts a new one.
    has_arrived: bool,
    /// Each field's name and value.
    pub values: Vec<(String, String)>,
    pub button: Option<Button>,
    /// A step has done something that `values` does not tell.
    is_vague: bool,
    /// It lies in an `if`, so it may not be made.
    pub is_conditional: bool,
}

impl Place {
    fn text(&self) -> String {
        match self {
            Self::Address(text) | Self::Named(text) => text.clone(),
            Self::Record(row) => row.text(),
            Self::New(kind) => format!("a new {kind}"),
        }
    }
}

fn value_of(part: &Part) -> Option<(String, String)> {
    let switched = || if part.asked.verb.is_none() { "true" } else { "false" }.into();
    let given = part.asked.spelled();
    let given = given.or((part.asked.verb == Some(Verb::Blank)).then(String::new)).unwrap_or_else(switched);
    let value = match part.mode {
        Mode::Replace => given,
        Mode::Remove => format!("remove {given}"),
        _ => format!("add {given}"),
    };
    (part.asked.verb != Some(Verb::Task)).then(|| (part.asked.key.clone(), value))
}

impl NextWrite {
    /// The same, for one of an `each` step's records.
    pub fn for_member(&self, member: &Row) -> Self {
        Self { member: Some(member.clone()), ..self.clone() }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.places().eq(other.places()) && self.values == other.values && self.foreseen() == other.foreseen()
    }

    /// Follows a step, and gives the writes that it tells of.
    pub fn forecast<Words>(&mut self, step: &Step<Words>) -> Vec<Self> {
        match step {
            Step::Do(_, command) => self.follow(command),
            Step::Each(..) => *self = Self::default(),
            Step::Say(_) => self.is_vague = true,
            Step::If(_, _, then, otherwise) => {
                let mut other = self.clone();
                let mut all: Vec<Self> = otherwise.iter().flat_map(|step| other.forecast(step)).collect();
                all.extend(then.iter().flat_map(|step| self.forecast(step)));
                return all.into_iter().map(|own| Self { is_conditional: true, ..own }).collect();
            }
        }
        self.foreseen().map(|_| self.clone()).into_iter().collect()
    }

    /// The button, if the steps tell all that it writes.
    pub fn foreseen(&self) -> Option<&Button> {
        self.button.as_ref().filter(|_| !self.is_vague)
    }

    pub fn places(&self) -> impl Iterator<Item = Place> {
        self.member.clone().map(Place::Record).into_iter().chain(self.path.clone())
    }

    pub fn record(&self) -> Option<String> {
        Some(self.places().map(|place| place.text()).join(" › ")).filter(|text| !text.is_empty())
    }

    fn go(&mut self, place: Place) {
        if core::mem::take(&mut self.has_arrived) {
            (self.path, self.values) = Default::default();
        }
        if self.path.last() != Some(&place) {
            // Values that were set for another record would be shown under this one.
            self.is_vague |= !self.values.is_empty();
            self.path.retain(|_| !matches!(place, Place::Record(_) | Place::Address(_)));
            self.path.push(place);
        }
    }

    pub fn follow(&mut self, step: &Command) {
        let has_sent = match self.button.take() {
            Some(Button::Press { name, .. }) => Some(SEND.opens(&fold(&name))),
            other => other.map(|_| true),
        };
        self.has_arrived |= has_sent.is_some();
        if has_sent == Some(true) {
            (self.values, self.is_vague) = Default::default();
        }
        match step {
            Command::Go(address) => self.go(Place::Address(address.clone())),
            Command::Open(target) if let Some(row) = &target.row => self.go(Place::Record(row.clone())),
            Command::Open(target) => self.go(Place::Named(target.name.clone())),
            Command::Create(kind) => self.go(Place::New(kind.clone())),
            Command::Find(record) => self.go(Place::Record(record.clone())),
            Command::Set(parts) => self.values.extend(parts.iter().filter_map(value_of)),
            Command::Press(pressing) => {
                let mut target = pressing.target.clone();
                target.row.take().into_iter().for_each(|row| self.go(Place::Record(row)));
                self.is_vague |= pressing.answer.is_some()
                    || pressing.key.is_some()
                    || matches!(pressing.consent, Consent::Quoted(_));
                self.button = Some(Button::Press { text: target.text().replace('"', ""), name: target.name });
            }
            Command::Submit => self.button = Some(Button::Submit),
            Command::Close if !self.values.is_empty() => self.button = Some(Button::Submit),
            Command::Move(..) | Command::Touch(_, Some(_)) | Command::Back => self.is_vague = true,
            Command::Close | Command::Touch(..) | Command::Read(_) | Command::Expect(_) => {}
        }
    }
}
