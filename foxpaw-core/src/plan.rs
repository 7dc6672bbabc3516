//! A plan: steps, targets, conditions and prohibitions. `prose` reads words into one, and `written` reads JSON.

pub(crate) mod condition;
pub(crate) mod part;
pub(crate) mod prose;
pub(crate) mod schema;
pub(crate) mod sentence;
pub(crate) mod target;
pub(crate) mod written;

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use self::condition::Condition;
use self::part::{Clause, Requirement};
use self::target::{Subject, Target};
use crate::words::reason::Reason;

/// What a run is to do.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Agenda {
    pub steps: Vec<PlanStep>,
    pub limits: Limits,
    /// Why none of it may be begun.
    pub fault: Option<Reason>,
}

/// What holds for all of a plan's steps.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Limits {
    /// What may not be pressed.
    pub never: Vec<String>,
    /// What may not be changed either.
    pub untouched: Vec<String>,
    /// No form may be sent.
    pub holds: bool,
    /// Only a search may be sent.
    pub only_searches: bool,
    /// A form is sent only by a step that says so. Words leave that unsaid.
    pub is_literal: bool,
    /// A step saves a file, so whoever carries the run out must be able to.
    #[serde(default)]
    pub downloads: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PlanStep {
    /// What its check is called.
    pub text: String,
    pub kind: StepKind,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum StepKind {
    Go(String),
    Open(Target),
    /// Bring up the form for a new record of this kind.
    Create(String),
    /// Clauses that the page must settle: values, settings, or a verb and its record.
    Say(Vec<Clause>),
    /// Find a record, and keep the next step to it.
    Within(Subject),
    Press(Pressing),
    Submit,
    /// Send the form, if one has been filled in.
    Close,
    Move(String, String),
    Cart(Requirement),
    Read(Reading),
    Expect(Condition),
    If(Condition, Vec<PlanStep>, Vec<PlanStep>),
    Each(Each),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Pressing {
    pub target: Target,
    /// Words of a question that may be agreed to, whatever else it asks.
    pub confirm: Option<String>,
    /// The answer to a `prompt()` box.
    pub answer: Option<String>,
    /// The values after it are not said to come later, so they go first if this sends their form.
    pub may_wait: bool,
    /// It is to bring a file.
    #[serde(default)]
    pub downloads: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Reading {
    /// The list; empty for the page's main one.
    pub list: String,
    pub filter: Vec<(String, String)>,
    pub name: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Each {
    pub rows: Subject,
    pub except: Vec<Subject>,
    pub body: Vec<PlanStep>,
}

impl PlanStep {
    /// Calls `visit` on it, and on each step inside it.
    pub fn walk(&mut self, visit: &mut dyn FnMut(&mut StepKind)) {
        visit(&mut self.kind);
        match &mut self.kind {
            StepKind::If(_, then, otherwise) => then.iter_mut().chain(otherwise).for_each(|step| step.walk(visit)),
            StepKind::Each(each) => each.body.iter_mut().for_each(|step| step.walk(visit)),
            _ => {}
        }
    }
}

impl Agenda {
    pub fn each_clause(&mut self, mut visit: impl FnMut(&mut Clause)) {
        let mut on_step = |kind: &mut StepKind| {
            if let StepKind::Say(clauses) = kind {
                clauses.iter_mut().for_each(&mut visit);
            }
        };
        self.steps.iter_mut().for_each(|step| step.walk(&mut on_step));
    }
}
