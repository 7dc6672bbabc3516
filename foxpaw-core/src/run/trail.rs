//! What a plan's own words say of its next write: the record, the values and the button.
//!
//! A run follows its steps through a trail as they begin, and a forecast follows those that are still to come. So a
//! write is the one that was forecast if their trails are equal.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::page::text::PlannedField;
use crate::plan::StepKind;
use crate::plan::part::{Clause, Mode, Wording};
use crate::plan::target::Subject;
use crate::words::text::fold;
use crate::words::vocabulary::pages::SEND;

/// Where a step has gone.
#[derive(Clone, PartialEq)]
pub enum Place {
    Address(String),
    Named(String),
    Record(Subject),
    /// The form for a new record of this kind.
    New(String),
}

/// What is to be pressed.
#[derive(Clone, PartialEq)]
pub enum Deed {
    /// A control, by its name, and as the step narrows it.
    Press { name: String, text: String },
    /// The form's own button.
    Submit,
    /// Whatever these words, which are the same for each record, come to on the page.
    Words(String),
}

#[derive(Clone, Default, PartialEq)]
pub struct Trail {
    /// The record that an `each` step is at.
    member: Option<Subject>,
    path: Vec<Place>,
    /// A write has been made at the end of the path, so the next place starts a new one.
    has_arrived: bool,
    pub values: Vec<PlannedField>,
    pub deed: Option<Deed>,
    /// A step has done something that `values` does not tell.
    is_vague: bool,
}

impl Place {
    fn text(&self) -> String {
        match self {
            Self::Address(text) | Self::Named(text) => text.clone(),
            Self::Record(subject) => subject.text(),
            Self::New(kind) => format!("a new {kind}"),
        }
    }
}

fn values_of(clause: &Clause) -> Option<Vec<PlannedField>> {
    let value = |part: &crate::plan::part::Part| {
        let given = part.asked.value.clone().or(part.asked.date.map(String::from))?;
        let value = match part.mode {
            Mode::Replace => given,
            Mode::Remove => format!("remove {given}"),
            _ => format!("add {given}"),
        };
        Some(PlannedField { label: part.asked.key.clone(), value })
    };
    (clause.wording == Wording::Keyed).then(|| clause.parts.iter().map(value).collect())?
}

impl Trail {
    /// The trail at the start of one of an `each` step's records.
    pub fn at(member: &Subject, words: Option<&[Clause]>) -> Self {
        let said = |clauses: &[Clause]| clauses.iter().map(|own| own.text.as_str()).collect::<Vec<_>>().join(", ");
        Self { member: Some(member.clone()), deed: words.map(said).map(Deed::Words), ..Self::default() }
    }

    pub fn is_of_each(&self) -> bool {
        self.member.is_some()
    }

    /// The deed, if the trail tells all that it writes.
    pub fn foreseen(&self) -> Option<&Deed> {
        self.deed.as_ref().filter(|_| !self.is_vague)
    }

    pub fn places(&self) -> impl Iterator<Item = Place> {
        self.member.clone().map(Place::Record).into_iter().chain(self.path.clone())
    }

    pub fn record(&self) -> Option<String> {
        Some(self.places().map(|place| place.text()).collect::<Vec<_>>().join(" › ")).filter(|text| !text.is_empty())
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

    pub fn follow(&mut self, step: &StepKind) {
        let has_sent = match self.deed.take() {
            Some(Deed::Press { name, .. }) => Some(SEND.opening(&fold(&name)).is_some()),
            other => other.map(|_| true),
        };
        self.has_arrived |= has_sent.is_some();
        if has_sent == Some(true) {
            (self.values, self.is_vague) = Default::default();
        }
        match step {
            StepKind::Go(address) => self.go(Place::Address(address.clone())),
            StepKind::Open(target) if let Some(row) = &target.row => self.go(Place::Record(row.clone())),
            StepKind::Open(target) => self.go(Place::Named(target.name.clone())),
            StepKind::Create(kind) => self.go(Place::New(kind.clone())),
            StepKind::Within(record) => self.go(Place::Record(record.clone())),
            StepKind::Say(clauses) => match clauses.iter().map(values_of).collect::<Option<Vec<_>>>() {
                Some(values) => self.values.extend(values.concat()),
                None => self.is_vague = true,
            },
            StepKind::Press(pressing) => {
                let mut target = pressing.target.clone();
                target.row.take().into_iter().for_each(|row| self.go(Place::Record(row)));
                self.is_vague |= pressing.answer.is_some() || pressing.confirm.is_some();
                self.deed = Some(Deed::Press { text: target.text().replace('"', ""), name: target.name });
            }
            StepKind::Submit => self.deed = Some(Deed::Submit),
            StepKind::Close if !self.values.is_empty() => self.deed = Some(Deed::Submit),
            StepKind::Move(..) | StepKind::Cart(_) => self.is_vague = true,
            StepKind::Each(_) => *self = Self::default(),
            StepKind::Close | StepKind::Read(_) | StepKind::Expect(_) | StepKind::If(..) => {}
        }
    }
}
