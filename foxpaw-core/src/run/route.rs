//! Getting to the fields: past a banner, or through the button that reveals them.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::decide::{Act, ActEffect, Next};
use crate::concept::Meaning;
use crate::order::Arrange;
use crate::placement::Want;
use crate::state::control_key;
use crate::text::{Phrases, fold, has_phrase, words};
use crate::vocabulary::goals::CART;
use crate::vocabulary::pages::{ACCEPT, CHECKOUT, CONSENT, DECLINE, DISMISS, EDIT, SIGN_IN, STEP};
use crate::wall::is_gate;
use crate::{Control, Handover, Refusal, Role, RunState, Snapshot, Verb, allowed_by, risky};

/// How many controls may be pressed in search of a missing field.
const DETOURS: usize = 8;

impl RunState {
    /// Controls that may be pressed to get somewhere.
    pub(super) fn ways<'a>(&self, page: &'a Snapshot) -> Vec<&'a Control> {
        let is_new = |control: &Control| {
            [&self.visited, &self.refused].iter().all(|keys| !keys.contains(&control_key(page, control)))
        };
        page.controls
            .iter()
            .filter(|c| {
                c.is_pressable()
                    && !c.disabled
                    && c.label.len() < 80
                    && is_new(c)
                    && self.visited.len() < DETOURS + self.placements.len()
            })
            .collect()
    }

    /// Declines a banner where that is offered, else closes it. Only a cookie notice is ever accepted.
    fn dismissal(&self, page: &Snapshot, in_dialog: bool) -> Option<Next> {
        let mut ways = self.ways(page);
        ways.retain(|way| way.role != Role::Link || way.href.as_deref().is_none_or(|href| href.starts_with('#')));
        ways.retain(|way| {
            risky(&way.label).is_none()
                && words(&fold(&way.label)).count() <= 6
                && (way.dialog || !in_dialog)
                && !way.submit
        });
        ways.arrange_by_key(|way| !way.dialog);
        let is_consent = CONSENT.occur_in(&fold(&page.lines().collect::<Vec<_>>().join(" ")));
        let named = |names: Phrases| {
            ways.iter().find(|way| {
                names.occur_in(&fold(&way.label)) || (names.has("x") && matches!(&*way.label, "×" | "✕" | "✖"))
            })
        };
        let way = named(DECLINE)
            .filter(|_| is_consent || !in_dialog)
            .or_else(|| named(DISMISS))
            .or_else(|| named(ACCEPT).filter(|_| is_consent))?;
        Some(self.click(page, way, None, ActEffect::Done).into())
    }

    /// After a control was found covered, clears what may be covering it, and lets the control be tried again.
    pub(super) fn past_obstacle(&mut self, page: &Snapshot) -> Option<Next> {
        let covered = self.history.last().filter(|step| step.reason == Some(Refusal::Covered))?;
        let (key, next) = (control_key(page, page.control(&covered.control_id)?), self.dismissal(page, false)?);
        self.refused.remove(&key);
        self.withheld = None;
        Some(next)
    }

    /// Presses what should reveal the first missing part: its own name ("Reply"), the task's ("Sign in"), a closed
    /// section, or the way on from a cart.
    pub(super) fn towards_missing(&self, page: &Snapshot) -> Option<Next> {
        let at = self.due_parts().into_iter().find(|at| !self.reasons.contains_key(at))?;
        if let Some(next) = self.towards_item(page, at) {
            return Some(next);
        }
        let (key, tasks) = (Meaning::of(&fold(&self.requirements[at].key)), self.tasks());
        let is_filling = self
            .placements
            .iter()
            .any(|placement| placement.want != Want::Press && !placement.sealed && placement.locate(page).is_some());
        let is_shopping = self.requirements[..at].iter().any(|part| matches!(part.verb, Some(Verb::Add(_))));
        let rank = |way: &Control| {
            let label = fold(&way.label);
            let named = Meaning::of(&label);
            let stays = way.href.as_deref().is_none_or(|href| href.starts_with('#'));
            let is_own = |word: &String| key.words.contains(word) || EDIT.has(word);
            let names_part = named.words.iter().all(is_own) && key.words.iter().any(|word| named.words.contains(word));
            let names_task = tasks.iter().any(|task| has_phrase(task, &label) || label == *task);
            let leads_on = is_shopping && !has_phrase(&label, "add") && !has_phrase(&label, "shopping");
            let reasons = [
                names_part && (stays || !is_filling),
                names_task && !is_filling,
                leads_on && !is_filling && (STEP.occur_in(&label) || CHECKOUT.occur_in(&label)),
                leads_on
                    && !is_filling
                    && CART.occur_in(&label)
                    && !page.headings.iter().any(|heading| CART.occur_in(&fold(heading))),
                way.tag == "summary" && way.expanded == Some(false),
                way.expanded == Some(false) && way.form.is_some() && way.popup.is_empty(),
                way.role == Role::Tab && way.checked == Some(false) && way.form.is_some(),
                !is_filling
                    && STEP.opening(&label).is_some()
                    && stays
                    && self.submit
                    && !page.controls.iter().any(Control::is_field),
            ];
            let is_safe = allowed_by(&way.label, &self.goal)
                && (!way.submit || (is_shopping && !is_filling))
                && (way.role == Role::Link || risky(&way.label).is_none() || is_shopping);
            reasons.iter().position(|holds| *holds).filter(|_| is_safe)
        };
        let way = self.ways(page).into_iter().filter_map(|way| Some((rank(way)?, way))).min_by_key(|(rank, _)| *rank);
        let press = |(_, way): (usize, &Control)| {
            let mut act = self.click(page, way, Some(at), ActEffect::Done);
            act.request.hold = !way.submit;
            act.into()
        };
        // A modal banner hides the page behind it from the snapshot.
        way.map(press).or_else(|| self.dismissal(page, true).filter(|_| !is_filling))
    }

    /// Whether the last press was to open or add something, and the page shows nothing of that yet.
    pub(super) fn awaits_change(&self, page: &Snapshot) -> bool {
        self.departure.as_ref().is_some_and(|departure| {
            let verb = departure.parts.first().and_then(|at| self.requirements.get(*at)?.verb);
            matches!(verb, Some(Verb::Open | Verb::Add(_))) && !departure.has_changed(page)
        })
    }

    /// Fails what the last plain press, or a change that saves itself, served if the page answered with an error.
    pub(crate) fn judge_press(&mut self, page: &Snapshot) {
        let must_show = self.awaits_change(page);
        let is_plain = self.departure.as_ref().is_some_and(|departure| departure.form.is_none());
        let trouble = is_plain.then(|| self.aftermath(page)).flatten().and_then(|seen| {
            // A button to save with may appear along with the change.
            seen.trouble().or_else(|| seen.unsaved().filter(|_| self.submit && self.sender(page).is_none()))
        });
        let Some(departure) = self.departure.take_if(|_| is_plain) else { return };
        let verb = departure.parts.first().and_then(|at| self.requirements.get(*at)?.verb);
        // An opened message may say anything; only its status and its alerts are the page's own word.
        let counts =
            |why: &String| verb != Some(Verb::Open) || !why.starts_with("the page says") || !page.errors.is_empty();

        let unmoved = must_show.then(|| format!("nothing changed after pressing \"{}\"", departure.button));
        let is_walled = matches!(verb, Some(Verb::Open | Verb::Add(_)))
            && departure.has_left(page)
            && !(self.signs_in() || SIGN_IN.occur_in(&fold(&departure.button)))
            && is_gate(page);
        let walled = is_walled.then(|| Handover::SignIn.reason().into());
        let Some(why) = trouble.filter(counts).or(unmoved).or(walled) else { return };
        for placement in self.placements.iter_mut().filter(|placement| placement.tries > 0) {
            if placement.parts.iter().any(|part| departure.parts.contains(part)) {
                (placement.proof, placement.failure, placement.rejected) = (None, Some(why.clone()), true);
            }
        }
    }

    /// With no form to send, a switch or a field saves itself, so the page's answer is judged like a press's.
    pub(super) fn note_self_saving(&mut self, acts: &[Act], page: &Snapshot) -> bool {
        let is_plain = |act: &Act| act.effect == ActEffect::Done && act.index.is_some();
        let Some(first) = acts.first().filter(|_| acts.iter().all(is_plain)) else { return false };
        let awaits_press =
            self.placements.iter().any(|placement| placement.want == Want::Press && placement.tries == 0);
        if !self.submit || awaits_press || self.departure.is_some() || self.sender(page).is_some() {
            return false;
        }
        self.depart(first, page, false);
        self.departure
            .iter_mut()
            .for_each(|departure| departure.parts = acts.iter().filter_map(|act| act.index).collect());
        true
    }
}
