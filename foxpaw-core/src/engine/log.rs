//! Each attempt that a run has made.

use super::Action;
use crate::page::{ActResult, Refusal};
use crate::prelude::*;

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

#[derive(Default)]
pub struct Log {
    pub history: Vec<StepRecord>,
    pub refusals: Vec<RefusalRecord>,
    /// The most attempts.
    pub limit: usize,
    /// The limit is the default, which grows with each value, page and record that the plan comes to.
    pub is_elastic: bool,
    /// How many attempts in a row have met a page that had changed.
    pub stale: u32,
    /// The controls that are not to be tried again.
    pub refused: BTreeSet<String>,
    /// Those that have been used to clear something away.
    pub cleared: Vec<String>,
}

impl Log {
    pub fn room(&self) -> usize {
        self.limit.saturating_sub(self.history.len())
    }

    pub fn allow(&mut self, attempts: usize) {
        self.limit += if self.is_elastic { attempts } else { 0 };
    }

    pub fn enter(&mut self, action: &Action, result: &ActResult, is_secret: bool, secrets: &Secrets) {
        let (step, intent) = (self.history.len() + 1, &action.intent);
        let label = secrets.scrub(&intent.control.label);
        if !result.ok {
            // What a field kept of a secret is part of that secret, in a spelling that no scrub would know.
            let kept = (is_secret && result.value.is_some()).then_some("the field did not keep the value");
            let detail = kept.or(result.detail.as_deref()).map(|text| secrets.scrub(text));
            let reason = result.reason.unwrap_or(Refusal::Unsupported);
            self.refusals.push(RefusalRecord { step, action: label.clone(), reason, detail });
        }
        self.history.push(StepRecord {
            step,
            action: label,
            operation: action.operation().into(),
            control_id: intent.control.id.clone(),
            requirement: action.part.as_ref().map(|part| secrets.scrub(part)),
            text: intent.request.value.as_ref().map(|text| if is_secret { MASK.into() } else { secrets.scrub(text) }),
            ok: result.ok,
            reason: result.reason,
            submitted: result.submitted,
        });
    }
}

/// The keys of the forms that have been edited, tried and sent.
#[derive(Default)]
pub struct Forms {
    pub filled: BTreeSet<String>,
    pub tried: BTreeSet<String>,
    pub sent: BTreeSet<String>,
    /// A form whose send has fired no submit event yet.
    pub pending_send: Option<String>,
}

impl Forms {
    pub fn mark_sent(&mut self, form: &str) {
        self.pending_send = None;
        self.sent.insert(form.into());
    }
}
