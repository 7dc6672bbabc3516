//! What a run asks of the browser and the caller, and what they answer.

use super::StepRecord;
use crate::machine::{Port, Step};
use crate::page::{ActResult, Activity, Control, PlannedField, Question, Snapshot};
use crate::plan::{ModelReply, Prompt, Requirement};
use crate::policy::{Targeted, Visit};
use crate::prelude::*;
use crate::proof::{ChangedField, Receipt, Write};
use crate::resolve::Selection;

/// A run, or a part of one, under way.
pub type Operation<T> = Step<Effect, Reply, T>;

pub(crate) type World = Port<Effect, Reply>;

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
    /// The record that it is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<String>,
    /// What has been filled in, with secrets masked. An account's number shows, as it is the thing to check.
    pub fields: Vec<PlannedField>,
    /// Whether the form holds a payment card.
    #[serde(skip_serializing_if = "is_false")]
    pub card: bool,
    /// The rows of a list that it acts on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selection: Option<Selection>,
    /// With `approvePlan`: every write that a yes covers, this one first. Empty if there is no other.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub writes: Vec<PlannedWrite>,
    /// Where values have been given: the fields that did not hold theirs already.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<ChangedField>>,
}

/// A run has made a write, and has more to make.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Milestone {
    /// What it has made so far.
    pub writes: Vec<Write>,
    /// The page that it goes on from.
    pub url: String,
    /// Has a later run of the same plan, on that page, do only the rest. It holds no value. There is none where the
    /// next step depends on more than the page's address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resume: Option<serde_json::Value>,
    /// None of those writes has yet to be read back.
    pub is_read_back: bool,
}

/// Something for the caller to do. Any effect may be answered with [`Reply::Failed`] or [`Reply::Aborted`].
#[derive(Serialize)]
#[serde(tag = "kind", content = "of", rename_all = "lowercase", rename_all_fields = "camelCase")]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
#[non_exhaustive]
pub enum Effect {
    /// Read the page: [`Reply::Page`].
    Read,
    /// Act, then wait briefly for what that started: [`Reply::Observed`].
    Perform(Batch),
    /// Wait up to `ms` for a frame to change, or for its pending work to end: [`Reply::Observed`].
    Watch { frame_id: i64, ms: u32 },
    /// Load an address in the tab: [`Reply::Observed`].
    Go(Visit),
    /// Ask the caller's own chooser: [`Reply::Choice`].
    Choose { requirement: Requirement, controls: Vec<Control> },
    /// Ask whether to go ahead: [`Reply::Approved`].
    Approve(Press),
    /// Save a file: [`Reply::Saved`], or [`Reply::Done`] for [`Fetch::Expect`].
    Download(Fetch),
    /// Report attempts: [`Reply::Done`].
    Steps(Vec<StepRecord>),
    /// Keep how far the run has come: [`Reply::Done`].
    Milestone(Milestone),
    /// Tell the supervisor what is about to be done: [`Reply::Approved`], [`Reply::Follow`] or [`Reply::Changed`].
    Attempt(Attempt),
    /// Call the model: [`Reply::Model`].
    Prompt(Prompt),
    /// Show what a model has found to be asked for: [`Reply::Done`], or [`Reply::Approved`] with a no to stop.
    Intent(Vec<String>),
    /// Ask whether to allow what goes beyond that, as this says: [`Reply::Approved`].
    Misfit(String),
    /// Have the supervisor wait for held requests, and at the `last` for answers: [`Reply::Heard`].
    Hear { last: bool },
}

/// A part of saving a file.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Fetch {
    /// Save the file at a link's address.
    Link(Visit),
    /// The next press is to bring a file: get ready to catch it.
    Expect,
    /// Wait for that file, and save it.
    Collect,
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
    Observed(Box<Observed>),
    /// The chosen control, if any.
    Choice(Option<Choice>),
    /// The answer.
    Approved(bool),
    /// Go ahead, by loading the link's address in place of the click.
    Follow,
    /// Held requests have just been let through, so the page is read again before the action.
    Changed,
    /// What the supervisor has seen.
    Heard(Hearing),
    /// What the model has said.
    Model(ModelReply),
    /// The name that a file was saved under.
    Saved(String),
    /// The caller has stopped the run.
    Aborted,
    /// It could not be done.
    Failed(String),
}

impl Reply {
    /// Actions were done, and started nothing.
    pub fn performed(results: Vec<ActResult>) -> Self {
        Self::Observed(Box::new(Observed { results, ..Observed::default() }))
    }
}

/// The outcome of acting or watching.
#[derive(Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Observed {
    /// One result for each action that was attempted.
    pub results: Vec<ActResult>,
    /// What the page did.
    pub activity: Activity,
    /// The addresses of the requests that the action started with a method that may write.
    pub posts: Vec<String>,
    /// What those requests carried, where that is text.
    pub bodies: Vec<String>,
    /// The `confirm()` and `prompt()` boxes that came up.
    pub questions: Vec<Question>,
    /// Whether requests of the page's own are under way.
    pub fetching: bool,
    /// How long it took, in milliseconds.
    pub ms: f64,
    /// How long the run has taken so far, where that is known.
    pub(crate) now: f64,
    /// A fresh reading, where that came at no extra cost.
    #[serde(skip)]
    pub page: Option<Snapshot>,
    /// What a caller's own loop has done in place of the batch.
    #[serde(skip)]
    pub(crate) instead: Vec<(super::action::Action, ActResult)>,
}

/// A chooser's answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Choice {
    /// The chosen control.
    pub control_id: String,
    /// How sure it is, from 0 to 1.
    pub score: f32,
}

/// Why a run cannot go on.
pub(crate) enum Stop {
    /// A step has failed.
    Failed(Reason),
    /// Its checks say why.
    Ended,
    Aborted,
    /// The browser or the caller's chooser has failed.
    Broken(String),
}

pub(crate) type Done<T = ()> = Result<T, Stop>;

impl From<Reason> for Stop {
    fn from(reason: Reason) -> Self {
        Self::Failed(reason)
    }
}

impl From<Reply> for Stop {
    fn from(reply: Reply) -> Self {
        match reply {
            Reply::Aborted => Self::Aborted,
            Reply::Failed(message) => Self::Broken(message),
            _ => Self::Broken("an effect got an answer of the wrong kind".into()),
        }
    }
}

impl Stop {
    pub fn reason(&self) -> Option<&Reason> {
        if let Self::Failed(reason) = self { Some(reason) } else { None }
    }

    /// What has broken the run off, where no step is at fault.
    pub fn breakage(&self) -> Option<String> {
        match self {
            Self::Broken(message) => Some(message.clone()),
            Self::Aborted => Some("the run was stopped".into()),
            _ => None,
        }
    }
}

/// Actions that are about to be made in one go.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Attempt {
    /// The number of the first, as in a `StepRecord`; 0 for the loading of an address.
    pub step: usize,
    /// Its control's label.
    pub action: String,
    /// Whether they do more than read.
    pub edits: bool,
    /// Whether the caller has approved the press.
    pub approved: bool,
    /// Whether it is a click on a plain link, whose address could be loaded in its place.
    pub follows: bool,
    /// Whether they fill a form that a later step is to send.
    pub fills: bool,
}

/// What a supervisor has seen.
#[derive(Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Hearing {
    /// Every receipt of the run so far, oldest first.
    pub receipts: Vec<Receipt>,
    /// The page may have changed meanwhile, as when a held request was let through, so it is read again.
    pub changed: bool,
    /// The form's previews or autosaves are held until its sending is approved, so they are not waited for.
    pub drafts: bool,
    /// The page may have a WebSocket open, whose frames leave no receipt.
    pub socket: bool,
}

/// One of the writes that an approval covers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlannedWrite {
    /// What is pressed.
    pub action: String,
    /// The record that it is for, as the plan names it.
    pub record: Option<String>,
    /// What the list calls such records.
    pub noun: String,
    /// What it risks besides sending.
    pub risk: Option<String>,
    /// The values that the plan sets for it.
    pub fields: Vec<PlannedField>,
    /// It lies in an `if` step, so it may not be made.
    pub conditional: bool,
}
