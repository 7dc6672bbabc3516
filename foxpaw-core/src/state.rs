//! Everything that a run remembers. It is plain data, so a caller may hold it between steps.

mod record;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::departure::Departure;
use crate::placement::{Placement, Want};
use crate::{Control, Date, Goal, Kind, Refusal, Requirement, Snapshot, Verb};

/// Who matches the goal's parts to controls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Chooser {
    /// Our own rules, over the whole form at once.
    #[default]
    Rules,
    /// The caller, a part at a time, through [`crate::Effect::Choose`].
    Caller,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Progress {
    Pending,
    Done,
    Unmatched,
}

/// One attempt.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StepRecord {
    /// Its number, from 1.
    pub step: usize,
    /// `CLICK`, `TYPE_TEXT`, `SELECT`, `CHECK`, `SET_DATE` or `PRESS_ENTER`.
    pub operation: String,
    /// The control's label.
    pub action: String,
    /// The control's id.
    pub control_id: String,
    /// The part that it serves; none for a send.
    pub requirement: Option<String>,
    /// What was typed or chosen.
    pub text: Option<String>,
    /// Whether it was done.
    pub ok: bool,
    /// Why not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Refusal>,
    /// Whether a form was submitted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub submitted: Option<bool>,
}

/// An attempt that the page refused.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RefusalRecord {
    /// The attempt's number.
    pub step: usize,
    /// The control's label.
    pub action: String,
    /// Why.
    pub reason: Refusal,
    /// What was in the way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Popup {
    List,
    Picker,
}

/// A list or a calendar that the last action should have opened.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Awaiting {
    pub kind: Popup,
    pub index: usize,
    pub control_id: String,
}

/// A run between two steps. It holds the goal's secrets, so it has no `Debug`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct RunState {
    /// The most attempts that the run may make: 40 by default.
    pub max_steps: usize,
    /// Other hosts that the run may go or send to, or the exact addresses that it may send to.
    pub allow_hosts: Vec<String>,
    /// Who does the matching.
    pub chooser: Chooser,
    pub(crate) goal: String,
    pub(crate) requirements: Vec<Requirement>,
    pub(crate) submit: bool,
    pub(crate) today: Date,
    pub(crate) status: Vec<Progress>,
    pub(crate) unmatched: Vec<Requirement>,
    pub(crate) taken: BTreeMap<String, usize>,
    pub(crate) refused: BTreeSet<String>,
    pub(crate) awaiting: Option<Awaiting>,
    pub(crate) picker_turns: u32,
    pub(crate) stale: u32,
    pub(crate) filled: BTreeSet<String>,
    pub(crate) tried: BTreeSet<String>,
    pub(crate) sent_forms: BTreeSet<String>,
    pub(crate) pending_send: Option<String>,
    pub(crate) sent: bool,
    pub(crate) history: Vec<StepRecord>,
    pub(crate) refusals: Vec<RefusalRecord>,
    /// The form being filled.
    pub(crate) form: Option<String>,
    /// Parts that wait for a later page.
    pub(crate) later: Vec<usize>,
    pub(crate) placements: Vec<Placement>,
    /// Why a part has no place.
    pub(crate) reasons: BTreeMap<usize, String>,
    /// Controls that were pressed to get somewhere, each only once.
    pub(crate) visited: BTreeSet<String>,
    /// The page that the caller's chooser was last asked about, and the parts that it was asked.
    pub(crate) asked: (u32, Vec<usize>),
    /// The page as it was before the last press or send, until its outcome is known for good.
    pub(crate) departure: Option<Departure>,
    /// Why the run stopped short of a send.
    pub(crate) withheld: Option<String>,
}

pub(crate) fn control_key(page: &Snapshot, control: &Control) -> String {
    format!("{} {}", page.document(control.frame_id), control.id)
}

pub(crate) fn form_key(page: &Snapshot, control: &Control) -> String {
    format!("{} {}/{}", page.document(control.frame_id), control.frame_id, control.form.map_or(-1, i64::from))
}

impl RunState {
    /// A run that has not looked at the page yet. `text` is the goal as it was written, which alone can ask for a
    /// risky press.
    pub fn new(text: &str, goal: Goal, today: Date) -> Self {
        let Goal { requirements, submit } = goal;
        Self {
            max_steps: 40,
            goal: text.into(),
            status: alloc::vec![Progress::Pending; requirements.len()],
            requirements,
            submit,
            today,
            ..Self::default()
        }
    }

    /// Turns each setting that holds one of a chooser's extracted spans into a value.
    pub fn adopt_spans<'a>(&mut self, spans: impl IntoIterator<Item = (&'a str, &'a str)>) {
        for (label, span) in spans.into_iter().filter(|(_, span)| !span.is_empty()) {
            let holds =
                |part: &&mut Requirement| part.kind == Kind::Setting && part.verb.is_none() && part.key.contains(span);
            if let Some(part) = self.requirements.iter_mut().find(holds) {
                let rest = part.key.replacen(span, "", 1).split_whitespace().collect::<Vec<_>>().join(" ");
                (part.key, part.kind, part.value) =
                    (if rest.is_empty() { label.into() } else { rest }, Kind::Value, Some(span.into()));
            }
        }
    }

    pub(crate) fn placements_of(&self, part: usize) -> impl Iterator<Item = &Placement> {
        self.placements.iter().filter(move |placement| placement.parts.contains(&part))
    }

    /// The parts that have no place yet. The task's own verb needs none, and nor does a blank.
    pub(crate) fn unplaced(&self) -> Vec<usize> {
        let placed: hashbrown::HashSet<usize> =
            self.placements.iter().flat_map(|placement| placement.parts.iter().copied()).collect();
        (0..self.requirements.len())
            .filter(|at| !placed.contains(at) && !matches!(self.requirements[*at].verb, Some(Verb::Task | Verb::Blank)))
            .collect()
    }

    /// Reads every placed value back. A placement whose control has vanished unasked is dropped, to be made again.
    pub(crate) fn read_back(&mut self, page: &Snapshot) {
        let (today, refused) = (self.today, &self.refused);
        self.placements.retain_mut(|placement| {
            let is_settled = placement.rejected || (placement.want == Want::Press && placement.tries > 0);
            let Some(control) = placement.locate(page).filter(|_| !is_settled) else {
                return placement.sealed || is_settled;
            };
            placement.control_id.clone_from(&control.id);
            match placement.read_back(control, today) {
                Ok(proof) => (placement.proof, placement.failure) = (Some(proof), None),
                Err(_) if refused.contains(&placement.key()) && placement.failure.is_some() => placement.proof = None,
                Err(shown) => (placement.proof, placement.failure) = (None, Some(shown)),
            }
            true
        });
    }

    /// Brings the fields that callers read into line with the placements.
    pub(crate) fn summarise(&mut self) {
        self.taken.clear();
        self.taken
            .extend(self.placements.iter().filter_map(|placement| Some((placement.key(), *placement.parts.first()?))));
        self.status = alloc::vec![Progress::Done; self.requirements.len()];
        let is_open = |placement: &&Placement| {
            placement.proof.is_none()
                && (placement.tries == 0
                    || self.awaiting.as_ref().is_some_and(|a| a.control_id == placement.control_id))
        };
        let open: Vec<usize> =
            self.placements.iter().filter(is_open).flat_map(|placement| placement.parts.clone()).collect();
        let unplaced = self.unplaced();
        for (at, status) in self.status.iter_mut().enumerate() {
            if unplaced.contains(&at) && !self.later.contains(&at) {
                *status = Progress::Unmatched;
            } else if open.contains(&at)
                || unplaced.contains(&at)
                || (self.requirements[at].verb == Some(Verb::Task) && !self.sent && self.submit)
            {
                *status = Progress::Pending;
            }
        }
        let is_unmatched = |(_, status): &(&Requirement, &Progress)| **status == Progress::Unmatched;
        self.unmatched =
            self.requirements.iter().zip(&self.status).filter(is_unmatched).map(|(part, _)| part.clone()).collect();
    }
}
