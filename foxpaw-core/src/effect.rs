//! What a run asks of the browser and the caller, and what they answer.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::machine::{Port, Step};
use crate::{ActRequest, ActResult, Choice, Control, PlannedField, Requirement, Snapshot, StepRecord};

/// A run, or a part of one, under way.
pub type Operation<T> = Step<Effect, Reply, T>;

pub(crate) type World = Port<Effect, Reply>;

/// An action, tied to the control as it was read.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Targeted {
    /// The control's node.
    pub node: u32,
    /// Its guard. If that no longer holds, the action is refused as stale.
    pub guard: String,
    /// What to do.
    pub request: ActRequest,
}

/// Actions for one frame, to be done in order. The batch ends at the first refusal, and quietly before a target
/// that its own earlier actions have changed.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Batch {
    /// The frame.
    pub frame_id: i64,
    /// The frame's key, as it was read.
    pub key: String,
    /// The actions.
    pub actions: Vec<Targeted>,
}

/// A press that pays, sends or deletes.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Press {
    /// The button's label.
    pub label: String,
    /// What it risks besides sending, as [`crate::risky`] names it.
    pub risk: Option<&'static str>,
    /// The page.
    pub url: String,
    /// Where the form goes.
    pub destination: Option<String>,
    /// What has been filled in, with secrets masked.
    pub fields: Vec<PlannedField>,
}

/// Something for the caller to do. Any effect may be answered with [`Reply::Failed`] or [`Reply::Aborted`].
#[derive(Serialize)]
#[serde(tag = "kind", content = "of", rename_all = "lowercase", rename_all_fields = "camelCase")]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
#[non_exhaustive]
pub enum Effect {
    /// Read the page: [`Reply::Page`].
    Read,
    /// Act, then wait briefly for what that started: [`Reply::Performed`].
    Perform(Batch),
    /// Wait up to `ms` for a frame to change, or for its pending work to end: [`Reply::Performed`].
    Watch { frame_id: i64, ms: u32 },
    /// Ask the caller's own chooser: [`Reply::Choice`].
    Choose { requirement: Requirement, controls: Vec<Control> },
    /// Ask whether to go ahead: [`Reply::Approved`].
    Approve(Press),
    /// Report attempts: [`Reply::Done`].
    Steps(Vec<StepRecord>),
}

/// What came of an [`Effect`].
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Reply {
    /// It was done.
    Done,
    /// The page.
    Page(Snapshot),
    /// What happened.
    Performed(Box<Performed>),
    /// The chosen control, if any.
    Choice(Option<Choice>),
    /// The answer.
    Approved(bool),
    /// The caller has stopped the run.
    Aborted,
    /// It could not be done.
    Failed(String),
}

impl Reply {
    /// Actions were done, and started nothing.
    pub fn performed(results: Vec<ActResult>) -> Self {
        Self::Performed(Box::new(Performed { results, ..Performed::default() }))
    }
}

/// The outcome of acting or watching.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Performed {
    /// One result for each action that was attempted.
    pub results: Vec<ActResult>,
    /// What the page did.
    pub activity: Activity,
    /// How long it took, in milliseconds.
    pub ms: f64,
    /// A fresh reading, where that came at no extra cost.
    #[serde(skip)]
    pub page: Option<Snapshot>,
}

/// A request that an action started.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    /// Its address, without the query.
    pub url: String,
    /// Its HTTP status; 0 is unknown.
    pub status: u16,
    /// Whether it got no answer at all.
    pub failed: bool,
}

/// What a page did after an action. A page could forge most of it, so it may delay or fail a run, but it never
/// verifies one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Activity {
    /// Requests, timers or a navigation that the action started are still pending.
    pub busy: bool,
    /// The requests that have ended.
    pub requests: Vec<Request>,
    /// What the browser's own validation said.
    pub invalid: Vec<String>,
    /// The texts of `alert()` calls.
    pub alerts: Vec<String>,
    /// Text that appeared, even if it has gone again.
    pub added: Vec<String>,
}

impl Activity {
    pub(crate) fn absorb(&mut self, mut later: Self) {
        self.busy = later.busy;
        self.requests.append(&mut later.requests);
        self.invalid.append(&mut later.invalid);
        self.alerts.append(&mut later.alerts);
        self.added.append(&mut later.added);
    }
}

/// Why a run cannot go on.
pub(crate) enum Halt {
    Aborted,
    Failed(String),
}

impl From<Reply> for Halt {
    fn from(reply: Reply) -> Self {
        match reply {
            Reply::Aborted => Self::Aborted,
            Reply::Failed(message) => Self::Failed(message),
            _ => Self::Failed("an effect got an answer of the wrong kind".into()),
        }
    }
}

impl Halt {
    pub fn message(self) -> String {
        if let Self::Failed(message) = self { message } else { "aborted".into() }
    }
}
