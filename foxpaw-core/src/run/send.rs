//! Whether, how and where a form is sent. Never while a part of the goal is unmet, and never twice.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::decide::{Act, ActEffect, Next, blocked};
use crate::matching::setting;
use crate::outcome::Outcome;
use crate::placement::{Placement, Want};
use crate::preview::planned_fields;
use crate::secret::Secrets;
use crate::site::refuse_destination;
use crate::state::{control_key, form_key};
use crate::text::{Phrases, fold, has_phrase, words};
use crate::vocabulary::pages::{ASIDE, FINISH, SEND, STEP};
use crate::wall::{is_captcha_field, wall};
use crate::{ActRequest, Control, Kind, Op, Press, Role, RunState, Snapshot, Verb, allowed_by, commits, risky};

fn is_step(control: &Control) -> bool {
    let label = fold(&control.label);
    control.is_pressable()
        && (STEP.opening(&label).is_some() || has_phrase(&label, "continue"))
        && !has_phrase(&label, "shopping")
        && !has_phrase(&label, "month")
}

impl RunState {
    /// The placed controls of this page that have not gone out yet.
    fn unsent<'a>(&self, page: &'a Snapshot) -> Vec<&'a Control> {
        let is_item = |placement: &Placement| {
            placement
                .parts
                .iter()
                .any(|at| self.requirements.get(*at).is_some_and(|part| matches!(part.verb, Some(Verb::Add(_)))))
        };
        let placed = self.placements.iter().filter(|placement| placement.want != Want::Press && !is_item(placement));
        let is_open = |(placement, control): &(&Placement, &Control)| {
            !placement.sealed || !self.tried.contains(&form_key(page, control))
        };
        placed
            .filter_map(|placement| Some((placement, placement.locate(page)?)))
            .filter(is_open)
            .map(|(_, control)| control)
            .collect()
    }

    /// Whether there are values that only a send would deliver. A switch outside any form may act by itself.
    pub(crate) fn has_form_to_send(&self, page: &Snapshot) -> bool {
        let unsent = self.unsent(page);
        let is_edited = !self.filled.is_empty()
            || self.requirements.iter().any(|part| part.kind != Kind::Setting || part.verb == Some(Verb::Task));
        is_edited
            && (unsent.iter().any(|control| control.form.is_some() || control.is_typeable())
                || (!unsent.is_empty() && self.sender(page).is_some()))
    }

    /// Whether a press that the goal names is what sends the form.
    pub(super) fn is_the_send(&self, press: &Placement, page: &Snapshot) -> bool {
        let Some(control) = Some(press)
            .filter(|press| press.want == Want::Press && press.tries == 0)
            .and_then(|press| press.locate(page))
        else {
            return false;
        };
        let verb = press.parts.first().and_then(|at| self.requirements.get(*at)).and_then(|part| part.verb);
        let is_last = self.placements.last().is_some_and(|last| last.control_id == press.control_id);
        let ends_form = is_last
            && control.role == Role::Button
            && (verb == Some(Verb::Press) || SEND.occur_in(&fold(&control.label)))
            && self.unsent(page).iter().any(|c| c.is_field());
        !matches!(verb, Some(Verb::Add(_) | Verb::Open)) && (control.submit || ends_form)
    }

    /// The button that sends what has been filled, or else the field in which to press Enter.
    pub(crate) fn sender<'a>(&self, page: &'a Snapshot) -> Option<&'a Control> {
        if let Some(named) = self.placements.iter().find(|placement| self.is_the_send(placement, page)) {
            return named.locate(page);
        }
        let (unsent, tasks) = (self.unsent(page), self.tasks());
        let anchor = *unsent.iter().rev().min_by_key(|control| (control.form.is_none(), control.frame_id))?;
        let position = page.controls.iter().position(|control| control.id == anchor.id)?;
        let has_missing = !self.unplaced().is_empty();
        let rank = |(at, button): (usize, &'a Control)| {
            let label = fold(&button.label);
            let is_inside = anchor.form.is_some() && button.form_key() == anchor.form_key();
            let is_named = tasks.iter().any(|task| has_phrase(&label, task) || has_phrase(task, &label));
            let sounds_right = is_named || is_step(button) || SEND.occur_in(&label);
            let is_aside = ASIDE.occur_in(&label) && !is_named;
            let is_candidate = (is_inside && button.submit && !is_aside)
                || (sounds_right && !is_aside && (is_inside || button.form.is_none()));
            let is_own_frame = button.frame_id == anchor.frame_id || button.frame_id == 0;
            let traits = [
                has_missing && is_step(button),
                is_inside,
                button.dialog == anchor.dialog,
                is_named,
                allowed_by(&button.label, &self.goal),
                sounds_right,
                button.submit,
                at > position,
            ];
            (is_candidate && is_own_frame).then(|| ((traits, usize::MAX - at.abs_diff(position)), button))
        };
        let button = page
            .controls
            .iter()
            .enumerate()
            .filter(|(_, control)| control.role == Role::Button)
            .filter_map(rank)
            .max_by_key(|(rank, _)| *rank)
            .map(|(_, button)| button);
        let by_enter = unsent.into_iter().rfind(|control| control.tag == "input" && control.is_typeable());
        match button {
            Some(button)
                if button.form.is_some()
                    || anchor.form.is_none()
                    || by_enter.is_none()
                    || !page.controls.iter().any(|c| c.submit) =>
            {
                Some(button)
            }
            _ => by_enter,
        }
    }

    /// Why `sender` may not be used, if it may not.
    pub(crate) fn objection(&self, page: &Snapshot, sender: &Control) -> Option<String> {
        let is_sensitive =
            self.placements.iter().any(|placement| placement.sensitive && placement.locate(page).is_some());
        let is_named = has_phrase(&fold(&self.goal), &fold(&sender.label)) && sender.is_pressable();
        let pressed = page.pressed_by(sender, Op::Enter);
        if let Some(reason) = self.unmet(page, sender, is_sensitive) {
            Some(reason)
        } else if pressed.is_some_and(|button| button.disabled) {
            Some("the submit button is disabled".into())
        } else if let Some(button) = pressed.filter(|button| !allowed_by(&button.label, &self.goal)) {
            Some(format!("sending presses \"{}\", which the goal does not ask for", button.label))
        } else if self.unsent(page).into_iter().chain([sender]).any(|control| control.first_action.is_some()) {
            Some("the form's destination changed while it was being filled".into())
        } else if is_sensitive
            && sender.form.is_none()
            && !is_named
            && self.unsent(page).iter().all(|control| control.form.is_none())
        {
            Some(format!(
                "there is no form, so a sensitive value goes only by a button that the goal names: add click \"{}\"",
                sender.label
            ))
        } else {
            let action = sender
                .action
                .as_ref()
                .or_else(|| self.unsent(page).into_iter().find_map(|control| control.action.as_ref()))?;
            refuse_destination(page.frame_url(sender.frame_id), action, is_sensitive, &self.allow_hosts)
        }
    }

    fn unmet(&self, page: &Snapshot, sender: &Control, is_sensitive: bool) -> Option<String> {
        let is_failed = |placement: &&Placement| placement.proof.is_none() && !self.is_the_send(placement, page);
        if let Some(failed) = self.placements.iter().find(is_failed) {
            return Some(format!(
                "a part of the goal is not met ({})",
                failed.failure.as_deref().unwrap_or(&failed.label)
            ));
        }
        let missing = self.unplaced();
        let first = *missing.first()?;
        let is_plain_absence = missing.iter().all(|at| !self.reasons.contains_key(at));
        // Signing in or searching first is what the goal says, where the missing parts come after that.
        let comes_first = self.placements.iter().flat_map(|placement| &placement.parts).all(|at| *at < first);
        let signs_in = self.tasks().iter().any(|task| Phrases("sign in|log in|login").opening(task).is_some());
        let goes_on = comes_first
            && self.sent_forms.is_empty()
            && ((signs_in && is_sensitive)
                || (matches!(self.requirements[first].verb, Some(Verb::Open | Verb::Add(_)))
                    && !is_sensitive
                    && self.requirements[..first].iter().any(|part| part.key == "search")));
        let may_wait = is_plain_absence && (goes_on || (is_step(sender) && !is_sensitive));
        let why = self.reasons.iter().find(|(at, _)| missing.contains(at)).map(|(_, why)| why.clone());
        (!may_wait).then(|| {
            why.unwrap_or_else(|| {
                format!("nothing on the page fits \"{}\"", Secrets::of(self).scrub(&self.requirements[first].text))
            })
        })
    }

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

    /// Hands over before a value meant for the page behind a sign-in is typed into the sign-in itself.
    pub(super) fn at_sign_in(&self, page: &Snapshot) -> Option<Next> {
        let unsent = self.unsent(page);
        let is_locked =
            |c: &Control| c.secret && c.value.is_empty() && unsent.iter().any(|own| own.form_key() == c.form_key());
        let is_walled = self.submit
            && self.filled.is_empty()
            && !self.unplaced().is_empty()
            && !unsent.iter().any(|control| control.secret)
            && page.controls.iter().any(is_locked);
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
            let finishes = |label: &str| {
                (FINISH.opening(label).is_some() || STEP.opening(label).is_some())
                    && !ASIDE.occur_in(label)
                    && words(label).count() < 6
            };
            buttons.retain(|button| button.role == Role::Button && finishes(&fold(&button.label)));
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
        let departure = self.departure.clone().filter(|departure| departure.form.is_some())?;
        let values = self.folded_values();
        let outcome = departure.judge(page, &values);
        let has_more = !self.unplaced().is_empty();
        match outcome {
            Outcome::NeedsPerson(_) if has_more && departure.is_step() => {}
            Outcome::NeedsPerson(crate::Handover::Code) if has_more => {}
            Outcome::NeedsPerson(need) => return Some(blocked(need.reason())),
            _ if !self.sent && self.pending_send.is_none() && !(departure.is_step() && departure.has_changed(page)) => {
                return Some(blocked("the form did not send"));
            }
            Outcome::Rejected(_) => return Some(Next::Done),
            Outcome::Silent if !(departure.is_step() && has_more || departure.asks_review(page)) => {
                return Some(Next::Done);
            }
            _ if has_more || departure.asks_review(page) => {}
            _ if !departure.is_step() || departure.says_success(page, &values) => return Some(Next::Done),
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

    pub(super) fn press_to_approve(&self, act: &Act, page: &Snapshot, all: bool) -> Option<Press> {
        let pressed = page.pressed_by(&act.control, act.request.op);
        let risk = pressed.and_then(|button| risky(&button.label));
        let secrets = Secrets::of(self);
        let sends = act.effect == ActEffect::Send || (act.control.submit && !act.request.hold);
        let may_commit = all && act.effect == ActEffect::Done && act.index.is_some() && commits(&act.control);
        (sends || risk.is_some() || may_commit).then(|| Press {
            label: if act.control.is_pressable() { act.control.label.clone() } else { "Enter".into() },
            risk,
            url: secrets.scrub(&page.url),
            destination: act.control.action.as_ref().map(|action| secrets.scrub(action)),
            fields: planned_fields(self, page),
        })
    }
}
