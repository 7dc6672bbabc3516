//! Typed steps, with their targets, conditions and values. `written` is their form as JSON.

pub(crate) mod condition;
pub(crate) mod exchange;
pub(crate) mod forecast;
pub(crate) mod key;
pub(crate) mod part;
pub(crate) mod sentence;
pub(crate) mod target;
pub(crate) mod written;

pub use self::written::{MAX_NESTING, MAX_PLAN_BYTES, MAX_STEPS, PlanError, plan_schema};
pub use self::{condition::*, exchange::*, forecast::*, key::*, part::*, sentence::*, target::*};
use crate::prelude::*;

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
    /// The first record that is named is taken from the page that shows it, with no look at its list's other pages.
    pub on_page: bool,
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
    /// Rest the pointer on a control, or with a key, press one that only moves.
    Touch(Target, Option<String>),
    Back,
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
    /// A key to press in place of a click. With no target, it goes where the focus is.
    pub key: Option<String>,
}

#[derive(Clone, Default)]
pub struct Reading {
    /// The list; empty for the page's main one.
    pub list: String,
    pub filter: Row,
    pub name: String,
    /// Its table is to tell each row's page.
    pub pages: bool,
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
    /// Its targets, and those of the steps inside it.
    pub fn targets(&mut self) -> Vec<&mut Target> {
        match self {
            Self::Do(_, Command::Open(own) | Command::Touch(own, _) | Command::Press(Pressing { target: own, .. })) => {
                vec![own]
            }
            Self::Do(_, Command::Set(parts)) => parts.iter_mut().filter_map(|part| part.field.as_mut()).collect(),
            Self::If(_, _, then, otherwise) => then.iter_mut().chain(otherwise).flat_map(Self::targets).collect(),
            Self::Each(_, _, body) => body.iter_mut().flat_map(Self::targets).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether it, or a step inside it, passes `test`.
    pub fn any(&self, test: &mut dyn FnMut(&Self) -> bool) -> bool {
        let inner = match self {
            Self::If(_, _, then, otherwise) => [then.as_slice(), otherwise],
            Self::Each(_, _, body) => [body.as_slice(), &[]],
            _ => [&[][..]; 2],
        };
        test(self) || inner.into_iter().flatten().any(|step| step.any(test))
    }
}
