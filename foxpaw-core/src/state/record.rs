//! What an action, or its refusal, changes in a run's state.

use alloc::format;
use alloc::string::String;

use super::{Awaiting, Popup, RefusalRecord, RunState, StepRecord, control_key, form_key};
use crate::placement::Want;
use crate::secret::{MASK, Secrets};
use crate::{Act, ActEffect, ActResult, Op, Refusal, Snapshot};

impl RunState {
    /// Logs an action and what came of it. `page` is the page that it was decided on.
    pub fn record(&mut self, act: &Act, result: &ActResult, page: &Snapshot) {
        self.apply(act, result, page, &Secrets::of(self));
        self.summarise();
    }

    pub(crate) fn apply(&mut self, act: &Act, result: &ActResult, page: &Snapshot, secrets: &Secrets) {
        let is_transient = matches!(result.reason, Some(Refusal::Stale | Refusal::Navigated));
        self.stale = if is_transient { self.stale + 1 } else { 0 };
        let (key, form) = (control_key(page, &act.control), form_key(page, &act.control));
        let own = self.placements.iter().position(|placement| placement.key() == key);
        let sensitive = own.is_some_and(|at| self.placements[at].sensitive);
        // What a field kept of a secret is part of that secret, in a spelling that no scrub would know.
        let discreet = ActResult { detail: Some("the field did not keep the value".into()), ..result.clone() };
        let result = if sensitive && result.value.is_some() { &discreet } else { result };
        self.log(act, result, sensitive, secrets);
        if !result.ok {
            if !is_transient {
                self.note_refusal(act, result, own, key);
            }
            return;
        }
        if let Some(placement) = own.map(|at| &mut self.placements[at]).filter(|_| act.effect != ActEffect::PagePicker)
        {
            placement.tries = placement.tries.saturating_add(1);
            if placement.want == Want::Press {
                (placement.proof, placement.failure) = (Some(act.control.title().into()), None);
            } else if act.control.is_field() || act.control.form.is_some() || self.form.is_none() {
                self.filled.insert(form.clone());
                // A hosted field lies in a frame of its own, outside the form that will be sent.
                if self.form.is_none() || (act.control.frame_id == 0 && act.control.form.is_some()) {
                    self.form = Some(form.clone());
                }
            }
        }
        let awaiting =
            |kind| Some(Awaiting { kind, index: act.index.unwrap_or(0), control_id: act.control.id.clone() });
        match act.effect {
            ActEffect::List if own.is_some() => self.awaiting = awaiting(Popup::List),
            ActEffect::OpenPicker => (self.awaiting, self.picker_turns) = (awaiting(Popup::Picker), 0),
            ActEffect::PagePicker => self.picker_turns += 1,
            ActEffect::Option => self.note_pick(),
            ActEffect::Day => self.awaiting = None,
            ActEffect::Done if self.awaiting.as_ref().is_some_and(|open| open.control_id == act.control.id) => {
                self.awaiting = None;
            }
            ActEffect::Send => self.depart(act, page, result.submitted == Some(true)),
            ActEffect::Done if act.request.op == Op::Click && act.control.is_pressable() => {
                self.visited.insert(key);
                self.depart(act, page, false);
            }
            _ => {}
        }
    }

    /// A list that takes several choices stays in hand until it has been closed.
    fn note_pick(&mut self) {
        let field = self.awaiting.as_ref().map(|awaiting| &awaiting.control_id);
        match self.placements.iter_mut().rfind(|own| Some(&own.control_id) == field).map(|own| &mut own.want) {
            Some(Want::Picks { made, .. }) => *made += 1,
            _ => self.awaiting = None,
        }
    }

    fn note_refusal(&mut self, act: &Act, result: &ActResult, own: Option<usize>, key: String) {
        let why = result
            .detail
            .clone()
            .unwrap_or_else(|| format!("{:?}", result.reason.unwrap_or(Refusal::Unsupported)).to_lowercase());
        let failure = format!("{}: {why}", act.control.title());
        match own.and_then(|at| self.placements.get_mut(at)) {
            Some(placement) => placement.failure = Some(failure),
            None if act.effect == ActEffect::Send => self.withheld = Some(failure),
            None => {}
        }
        self.refused.insert(key);
        self.awaiting = None;
    }

    fn log(&mut self, act: &Act, result: &ActResult, sensitive: bool, secrets: &Secrets) {
        let (step, action) = (self.history.len() + 1, secrets.scrub(&act.control.label));
        if !result.ok {
            let (reason, detail) =
                (result.reason.unwrap_or(Refusal::Unsupported), result.detail.as_ref().map(|text| secrets.scrub(text)));
            self.refusals.push(RefusalRecord { step, action: action.clone(), reason, detail });
        }
        self.history.push(StepRecord {
            step,
            action,
            operation: act.operation.clone(),
            control_id: act.control.id.clone(),
            requirement: act.requirement.as_ref().map(|part| secrets.scrub(&part.text)),
            text: act
                .request
                .value
                .as_ref()
                .map(|text| if sensitive || act.control.secret { MASK.into() } else { secrets.scrub(text) }),
            ok: result.ok,
            reason: result.reason,
            submitted: result.submitted,
        });
    }
}
