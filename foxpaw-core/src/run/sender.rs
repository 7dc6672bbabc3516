//! Which button sends what has been filled in, and why it may not be pressed.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::placement::{Placement, Want};
use crate::secret::Secrets;
use crate::site::refuse_destination;
use crate::state::form_key;
use crate::text::{fold, has_phrase};
use crate::vocabulary::pages::{ASIDE, SEND, SIGN_IN, STEP};
use crate::{Control, Kind, Op, Role, RunState, Snapshot, Verb, allowed_by};

pub(super) fn is_step(control: &Control) -> bool {
    let label = fold(&control.label);
    control.is_pressable()
        && (STEP.opening(&label).is_some() || has_phrase(&label, "continue"))
        && !has_phrase(&label, "shopping")
        && !has_phrase(&label, "month")
}

impl RunState {
    /// The placed controls of this page that have not gone out yet.
    pub(super) fn unsent<'a>(&self, page: &'a Snapshot) -> Vec<&'a Control> {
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
        let signs_in = self.tasks().iter().any(|task| SIGN_IN.opening(task).is_some());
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
}
