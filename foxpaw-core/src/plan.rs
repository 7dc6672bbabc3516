//! Typed steps, with their targets, conditions and values. `written` is their form as JSON.

pub(crate) mod condition;
pub(crate) mod forecast;
pub(crate) mod part;
pub(crate) mod sentence;
pub(crate) mod target;
pub(crate) mod written;

pub(crate) use self::{condition::*, forecast::*, part::*, sentence::*, target::*};
use crate::prelude::*;
use crate::words::risky;

/// What holds for all of a plan's steps.
#[derive(Clone, Default)]
pub struct Limits {
    /// What may not be pressed.
    pub never: Vec<String>,
    /// What may not be changed either.
    pub untouched: Vec<String>,
    /// The risks that may be taken by a button that no step names.
    pub risks: Vec<&'static str>,
    /// No form may be sent.
    pub holds: bool,
    /// Only a search may be sent.
    pub only_searches: bool,
}

impl Limits {
    pub fn allows(&self, label: &str) -> bool {
        risky(label).is_none_or(|risk| self.risks.contains(&risk))
    }
}

/// One step, and what its check is called. `Words` are for a planner to turn into more steps.
#[derive(Clone)]
pub enum Step<Words> {
    Do(String, Command),
    If(String, Condition, Vec<Self>, Vec<Self>),
    Each(String, Rows, Vec<Self>),
    Say(Words),
}

/// A step that holds no others.
#[derive(Clone)]
pub enum Command {
    Go(String),
    Open(Target),
    /// Bring up the form for a new record of this kind.
    Create(String),
    /// Find a record, and keep the next steps to it.
    Find(Row),
    Set(Vec<Part>),
    Press(Pressing),
    Submit,
    /// Send the form, if one has been filled in.
    Close,
    Move(String, String),
    Read(Reading),
    Expect(Condition),
}

/// Which of a page's questions a press agrees to.
#[derive(Clone, Default, PartialEq)]
pub enum Consent {
    /// A `confirm()` box that asks for no more than the press did. A dialog is left for the next step.
    #[default]
    Boxes,
    /// A dialog or a page too, if it asks for no more.
    Plain,
    /// One that has these words, whatever else it asks.
    Quoted(String),
}

#[derive(Clone, Default)]
pub struct Pressing {
    pub target: Target,
    pub consent: Consent,
    /// The answer to a `prompt()` box.
    pub answer: Option<String>,
    /// It is to bring a file.
    pub downloads: bool,
}

#[derive(Clone, Default)]
pub struct Reading {
    /// The list; empty for the page's main one.
    pub list: String,
    pub filter: Row,
    pub name: String,
}

/// The records of an `each`.
#[derive(Clone, Default)]
pub struct Rows {
    pub fit: Row,
    pub except: Vec<Row>,
    /// If there are any, they are the records, and each must be there once.
    pub named: Vec<Row>,
}

impl Command {
    pub fn may_write(&self) -> bool {
        matches!(self, Self::Set(_) | Self::Press(_) | Self::Submit | Self::Move(..))
    }
}

impl<Words> Step<Words> {
    /// Whether it, or a step inside it, passes `test`.
    pub fn any(&self, test: &mut dyn FnMut(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::If(_, _, then, otherwise) => then.iter().chain(otherwise).any(|step| step.any(test)),
                Self::Each(_, _, body) => body.iter().any(|step| step.any(test)),
                _ => false,
            }
    }
}
