//! When a form is sent, and what follows. Never while a part of the goal is unmet, and never twice.

use alloc::vec::Vec;

use super::decide::{Act, ActEffect, Next, blocked};
use super::sender::is_step;
use crate::matching::setting;
use crate::outcome::Outcome;
use crate::state::{control_key, form_key};
use crate::vocabulary::goals::ENROL;
use crate::vocabulary::pages::SIGN_IN;
use crate::wall::{is_captcha_field, is_gate, wall};
use crate::{ActRequest, Control, Op, Requirement, RunState, Snapshot, Verb, review};

impl RunState {
    /// The last step on a page.
    pub(super) fn send(&mut self, page: &Snapshot) -> Next {
        self.later.clear();
        let is_stuck = !self.unplaced().is_empty() && self.unsent(page).is_empty();
        if let Some(need) = wall(page).filter(|_| is_stuck || self.waits_at_wall(page)) {
            return blocked(need.reason());
        }
        if let Some(torn) = self.reasons.values().find(|why| why.starts_with("two forms")).filter(|_| is_stuck) {
            return blocked(torn.clone());
        }
        let names_button = self.placements.iter().any(|placement| self.is_the_send(placement, page));
        let sender = if self.has_form_to_send(page) || names_button { self.sender(page) } else { self.finisher(page) };
        let goes_on =
            sender.is_some_and(is_step) && !self.unplaced().is_empty() && sender.is_some_and(|sender| !sender.submit);
        let Some(sender) = sender.filter(|_| self.submit || goes_on) else { return Next::Done };
        let refused = self
            .refused
            .contains(&control_key(page, sender))
            .then(|| self.withheld.clone().unwrap_or_else(|| "the form did not send".into()));
        if let Some(reason) = refused.or_else(|| self.objection(page, sender)) {
            return blocked(self.withheld.insert(reason).clone());
        }
        (self.later, self.withheld) = (self.unplaced(), None);
        let request = ActRequest {
            hold: !self.submit,
            ..ActRequest::new(if sender.is_pressable() { Op::Click } else { Op::Enter }, None)
        };
        let form = self.unsent(page).first().map_or_else(|| form_key(page, sender), |control| form_key(page, control));
        Act { form: Some(form), ..self.act(page, sender, request, None, ActEffect::Send) }.into()
    }

    /// Whether the goal may itself be meant for a sign-in page.
    pub(super) fn signs_in(&self) -> bool {
        self.requirements.iter().any(Requirement::is_sensitive)
            || self.tasks().iter().any(|task| SIGN_IN.opening(task).or(ENROL.opening(task)).is_some())
    }

    /// Hands over before a value meant for the page behind a sign-in is typed into the sign-in itself.
    pub(super) fn at_sign_in(&self, page: &Snapshot) -> Option<Next> {
        let unsent = self.unsent(page);
        let is_locked =
            |c: &Control| c.secret && c.value.is_empty() && unsent.iter().any(|own| own.form_key() == c.form_key());
        let is_walled = self.submit
            && self.filled.is_empty()
            && !self.unplaced().is_empty()
            && !unsent.iter().any(|control| control.secret)
            && (page.controls.iter().any(is_locked) || (is_gate(page) && !self.signs_in()));
        wall(page).filter(|_| is_walled).map(|need| blocked(need.reason()))
    }

    /// Whether the form being filled has a password, a code or a captcha that the goal does not give.
    fn waits_at_wall(&self, page: &Snapshot) -> bool {
        let forms: Vec<_> = self.unsent(page).iter().map(|control| control.form_key()).collect();
        self.submit
            && page.controls.iter().any(|c| {
                forms.contains(&c.form_key())
                    && c.value.is_empty()
                    && (is_captcha_field(c) || c.required && (c.secret || c.autofill == "one-time-code"))
            })
    }

    /// With nothing to fill: the button that confirms a review page, or the one that the task's verb names.
    fn finisher<'a>(&self, page: &'a Snapshot) -> Option<&'a Control> {
        let is_midway = self.form.is_some() && !self.sent;
        let mut buttons: Vec<&Control> = page
            .controls
            .iter()
            .filter(|c| c.is_pressable() && !self.visited.contains(&control_key(page, c)))
            .collect();
        if is_midway && !self.tried.is_empty() {
            buttons.retain(|button| review::confirms(page, button));
            return buttons.into_iter().rev().max_by_key(|button| (button.dialog, button.submit));
        }
        let task = self
            .requirements
            .iter()
            .rfind(|part| part.verb == Some(Verb::Task))
            .filter(|_| self.tried.is_empty() && self.unplaced().is_empty())?;
        setting::find(task, &buttons).map(|named| named.control)
    }

    /// Ends the run if its last send is final. `None` means that it led to another step.
    pub(super) fn after_send(&mut self, page: &Snapshot) -> Option<Next> {
        let answer = self.answer(page)?;
        let (outcome, asks_review, is_thanked) = (answer.judge(), answer.asks_review(), answer.says_success());
        let departure = answer.departure.clone();
        let has_more = !self.unplaced().is_empty();
        match outcome {
            Outcome::NeedsPerson(_) if has_more && departure.is_step() => {}
            Outcome::NeedsPerson(crate::Handover::Code) if has_more => {}
            Outcome::NeedsPerson(need) => return Some(blocked(need.reason())),
            _ if !self.sent && self.pending_send.is_none() && !(departure.is_step() && departure.has_changed(page)) => {
                return Some(blocked("the form did not send"));
            }
            Outcome::Rejected(_) => return Some(Next::Done),
            Outcome::Silent if !(departure.is_step() && has_more || asks_review) => {
                return Some(Next::Done);
            }
            _ if has_more || asks_review => {}
            _ if !departure.is_step() || is_thanked => return Some(Next::Done),
            _ => {}
        }
        // The form goes on, so it does not count as sent yet.
        let before = (self.departure.take(), self.sent);
        self.sent = false;
        self.form.get_or_insert_default();
        if self.sent_forms.len() + self.tried.len() > 40 || (!has_more && self.finisher(page).is_none()) {
            (self.departure, self.sent) = before;
            return Some(Next::Done);
        }
        self.visited.extend(
            page.controls
                .iter()
                .filter(|c| c.label == departure.button && !departure.has_changed(page))
                .map(|c| control_key(page, c)),
        );
        // A final send, such as a sign-in, stays made whatever follows it.
        self.sent = before.1 && has_more && !departure.is_step();
        None
    }

    /// Whether waiting a moment might change an ending: a part has no field yet, or the button is still disabled.
    pub(super) fn may_improve(&self, page: &Snapshot) -> bool {
        let is_absent = self.unplaced().iter().any(|at| !self.reasons.contains_key(at) || !self.history.is_empty());
        let is_early = self.history.is_empty() && self.placements.is_empty() || !self.history.is_empty() && self.submit;
        self.departure.is_none()
            && !page.captcha
            && ((is_absent && is_early) || self.withheld.as_deref() == Some("the submit button is disabled"))
    }
}
