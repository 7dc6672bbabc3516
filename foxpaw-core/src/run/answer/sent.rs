//! What follows a send: the form's next page, its review, its refusal, or its end.

use crate::proof::departure::Departure;
use crate::run::desk::APPEAR_MS;
use crate::words::vocabulary::chores::OWN_SETTINGS;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::{Answer, SILENCE_MS};
use crate::page::action::ActRequest;
use crate::page::control::Control;
use crate::page::problem::is_blank;
use crate::page::snapshot::Snapshot;
use crate::plan::StepKind;
use crate::policy::gate::Warrant;
use crate::policy::question::{Asked, asks_more};
use crate::proof::ledger::{Delivery, Evidence, Weight};
use crate::proof::outcome::{Aftermath, Outcome};
use crate::proof::readback::{self, Expected, Reading};
use crate::proof::review;
use crate::resolve::draft::Proof;
use crate::resolve::placement::Placement;
use crate::run::action::{ActEffect, Action};
use crate::run::desk::{Desk, Scene};
use crate::run::fill::Fill;
use crate::run::phase::{Turn, Turned};
use crate::run::recheck::{Recheck, Sighting};
use crate::run::send::Send;
use crate::words::reason::{Handover, Reason};
use crate::words::text::fold;
use crate::words::vocabulary::pages::SIGN_IN;

/// How long a new page that says nothing either way gets to say no.
const LINGER_MS: f64 = 1000.0;
/// The most pages that one form may have.
const MOST_PAGES: usize = 40;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Sent {
    form: String,
    /// The check of the step that named the button.
    check: Option<usize>,
    /// The form is known to have gone out.
    has_gone: bool,
    expected: Vec<Expected>,
    confirm: Option<String>,
    is_named: bool,
}

/// Closes the draft with what came of its send.
pub fn conclude(desk: &mut Desk, check: Option<usize>, button: &str, proof: Proof, task: Option<Reason>) {
    let draft = core::mem::take(&mut desk.draft);
    desk.tally.close(draft, &task.map_or(proof.clone(), Err));
    desk.tally.prove(check, if button.is_empty() { "Enter" } else { button });
    desk.tally.sending = Some(proof);
}

const NARROWED: &str = "the list has fewer records than before the search";
pub const SENT: &str = "the run sent the form it filled";

impl Sent {
    pub fn new(page: &Snapshot, desk: &Desk, action: &Action, check: Option<usize>) -> Self {
        let expect =
            |own: &Placement| Some(Expected { value: own.value(Some(own.locate(page)?)), placement: own.clone() });
        Self {
            form: page.form_of(desk.draft.unsent(page).first().unwrap_or(&&action.intent.control)),
            expected: desk.draft.placements.iter().filter_map(expect).collect(),
            confirm: action.intent.confirm.clone(),
            is_named: action.intent.warrant == Warrant::Asked,
            has_gone: false,
            check,
        }
    }

    pub fn resumed() -> Self {
        Self { has_gone: true, ..Self::default() }
    }

    pub fn depart(&mut self, is_submitted: bool, desk: &mut Desk) {
        desk.draft.seal();
        desk.forms.tried.insert(self.form.clone());
        desk.forms.pending_send = Some(self.form.clone());
        if is_submitted {
            self.mark_gone(desk);
        }
    }

    pub fn recall(&self, desk: &mut Desk) {
        desk.draft
            .placements
            .iter_mut()
            .filter(|own| self.expected.iter().any(|sent| sent.placement.key() == own.key()))
            .for_each(|own| own.sealed = false);
        desk.forms.sent.remove(&self.form);
        desk.forms.pending_send = None;
    }

    fn mark_gone(&mut self, desk: &mut Desk) {
        (self.has_gone, desk.forms.pending_send) = (true, None);
        desk.forms.sent.insert(self.form.clone());
    }

    /// Settles a send that fired no submit event.
    pub fn confirm(&mut self, seen: &Aftermath, page: &Snapshot, desk: &mut Desk) {
        let has_reacted = || {
            !seen.departure.activity.requests.is_empty()
                || !matches!(seen.judge(), Outcome::Rejected(_) | Outcome::Silent)
        };
        if !self.has_gone && (seen.departure.has_left(page) || has_reacted()) {
            self.mark_gone(desk);
        }
    }

    fn reading(&self, scene: &Scene, seen: &Aftermath) -> Reading {
        let (page, today) = (scene.page, scene.desk.terms.calendar.today);
        match &scene.desk.focus {
            Some(focus) if focus.row(page).is_some() => readback::in_row(page, &focus.subject, &self.expected, today),
            // A refusal may quote the values, but it leaves them in their fields.
            _ if seen.departure.is_emptied(page) && !seen.departure.is_search => {
                readback::in_text(page, &seen.news, &self.expected, today)
            }
            _ => Reading::Nothing,
        }
    }

    fn fail(&self, scene: &mut Scene, seen: &Aftermath, delivery: Delivery, reason: Reason) -> Turn {
        scene.desk.ledger.settle(delivery, None);
        conclude(scene.desk, self.check, &seen.departure.button, Err(reason), None);
        Turn::End
    }

    /// The press that a review page, or a form's last page, waits for.
    fn finisher<'a>(scene: &Scene<'a>, seen: &Aftermath) -> Option<&'a Control> {
        let page = scene.page;
        let is_new = |button: &&Control| button.label != seen.departure.button || seen.departure.has_changed(page);
        let buttons = page.controls.iter().filter(|button| review::confirms(page, button)).filter(is_new);
        buttons
            .rev()
            .max_by_key(|button| (button.dialog, button.submit))
            .filter(|_| scene.desk.forms.tried.len() < MOST_PAGES)
    }

    fn finish(&self, scene: &mut Scene, seen: &Aftermath, button: &Control) -> Turned {
        let (page, has_posted) = (scene.page, scene.desk.seen.has_posted(scene.page));
        let (values, record) = (scene.desk.draft.values().join(" "), scene.desk.record_text(page));
        let asked = Asked {
            button: &seen.departure.button,
            words: &values,
            record: &record,
            goal: &scene.desk.gate.goal,
            confirm: self.confirm.as_deref(),
        };
        let question = seen.news.join("\n");
        let is_more =
            button.dialog && !seen.departure.is_step() && question.contains('?') && asks_more(&question, &asked);
        scene.desk.ledger.demote(has_posted, Weight::Aside);
        scene.desk.forms.sent.remove(&self.form);
        if is_more {
            let reason = Reason::AsksMore(seen.quote(&question));
            scene.desk.tally.sending = Some(Err(Reason::Withheld(reason.clone().into())));
            return Err(reason.into());
        }
        Ok(Turn::turn_into(Send::by(&button.id, self.check, self.expected.clone())))
    }

    /// The form has more pages, or the plan goes on with it.
    fn go_on(&self, scene: &mut Scene, seen: &Aftermath, is_step: bool) -> Turn {
        let desk = &mut *scene.desk;
        let has_posted = desk.seen.has_posted(scene.page);
        // A "Continue" may have been the last step, unless the page that it led to has more of the form.
        let has_fields =
            scene.page.controls.iter().any(|c| !c.is_pressable() && !c.is_search()) || review::is_asked(&seen.news);
        let is_aside = seen.departure.is_search || SIGN_IN.opening(&fold(&seen.departure.button)).is_some();
        if is_aside || (is_step && has_fields && !seen.says_success()) {
            desk.ledger.demote(has_posted, Weight::Aside);
        }
        if is_step {
            desk.forms.sent.remove(&self.form);
        }
        desk.gate.step += usize::from(seen.departure.has_changed(scene.page));
        if desk.draft.missing().is_empty() {
            conclude(desk, self.check, &seen.departure.button, Ok(SENT.into()), None);
            return Turn::DONE;
        }
        (desk.draft.form, desk.tally.sending) = (None, Some(Err(Reason::NotSent)));
        let check = self.check.filter(|_| !self.is_named);
        desk.tally.prove(self.check.filter(|_| self.is_named), seen.departure.button.clone());
        let is_literal = desk.gate.limits.is_literal;
        let send = check.map_or_else(|| Send::implied(!is_literal), Send::asked);
        let is_sent_next = scene.next_step().is_some_and(|next| matches!(next.kind, StepKind::Press(_)));
        Turn::Become([Fill::default().into()].into_iter().chain((!is_sent_next).then(|| send.into())).collect())
    }

    /// The page to load again for the record: its form's, if that came with values in it or is among the settings.
    fn home(page: &Snapshot, desk: &Desk, departure: &Departure) -> Option<String> {
        let is_settings = || {
            !departure.has_left(page)
                && departure.form_remains(page)
                && page.topic().iter().any(|word| OWN_SETTINGS.has(word))
        };
        desk.draft
            .home
            .clone()
            .or_else(|| (desk.draft.creates.is_none() && is_settings()).then(|| page.url.clone()))
            .filter(|_| desk.terms.can_go)
    }

    /// The form has had its last send.
    fn end(&self, scene: &mut Scene, seen: &Aftermath, outcome: Outcome, reading: Reading) -> Turn {
        let (page, departure, desk) = (scene.page, seen.departure, &mut *scene.desk);
        let has_posted = desk.seen.has_posted(page) || departure.has_loaded(page);
        let doubt = match outcome {
            Outcome::Unsettled(why) => return self.fail(scene, seen, Delivery::Unknown, Reason::InDoubt(why.into())),
            Outcome::Silent if !(has_posted && matches!(reading, Reading::Shown)) => {
                Some(Reason::NoSign(seen.remark()))
            }
            _ => None,
        };
        if desk.focus.as_ref().is_none_or(|focus| focus.was.is_none())
            && !departure.is_search
            && readback::is_doubled(page, &seen.news, &self.expected, desk.terms.calendar.today)
        {
            desk.ledger.refute();
            return self.fail(scene, seen, Delivery::Unknown, Reason::Doubled);
        }
        let is_midway = departure.is_step() && !seen.says_success();
        let goes_on =
            !desk.draft.tasks().is_empty() && departure.has_changed(page) && review::is_further_step(page, is_midway);
        let is_record = desk.focus.is_some() || (doubt.is_some() && has_posted);
        let home = Self::home(page, desk, departure).filter(|_| is_record && !matches!(reading, Reading::Shown));
        let is_last = scene
            .ahead
            .iter()
            .all(|phase| phase.unchecked().is_empty() || !matches!(phase, crate::run::phase::Phase::Step(_)));
        let desk = &mut *scene.desk;
        if let Some(home) = home.filter(|home| is_last || *home == page.url || desk.focus.is_some()) {
            desk.ledger.settle(
                if doubt.is_some() { Delivery::Unknown } else { Delivery::Sent },
                doubt.is_none().then_some(Evidence::Message),
            );
            conclude(desk, self.check, &departure.button, doubt.clone().map_or(Ok(SENT.into()), Err), None);
            return Turn::turn_into(Recheck::new(page, home, Sighting::Values(self.expected.clone()), doubt, !is_last));
        }
        match (doubt, reading) {
            (_, Reading::Stale(shown)) => self.fail(scene, seen, Delivery::Unknown, Reason::NotKept(shown)),
            (Some(reason), _) => self.fail(scene, seen, Delivery::Unknown, reason),
            (None, reading) => {
                let evidence = if matches!(reading, Reading::Shown) { Evidence::Record } else { Evidence::Message };
                desk.ledger.settle(Delivery::Sent, Some(evidence));
                conclude(desk, self.check, &departure.button, Ok(SENT.into()), goes_on.then_some(Reason::GoesOn));
                if goes_on { Turn::End } else { Turn::DONE }
            }
        }
    }

    pub fn turn(&mut self, scene: &mut Scene, seen: &Aftermath) -> Turned {
        let (page, departure, outcome) = (scene.page, seen.departure, seen.judge());
        let (reading, has_more) = (self.reading(scene, seen), !scene.desk.draft.missing().is_empty());
        let next = scene.next_step().map(|next| &next.kind);
        let is_pressed_next = matches!(next, Some(StepKind::Press(_)));
        let is_followed = has_more
            || is_pressed_next
            || matches!(next, Some(StepKind::Say(_) | StepKind::Open(_) | StepKind::Cart(_)));
        // A box that filters its list as it is typed in has done its work before Enter is pressed.
        let has_filtered =
            departure.is_search && departure.button.is_empty() && page.records().count() < scene.desk.draft.listed;
        if has_filtered && !has_more && matches!(outcome, Outcome::Silent) {
            let desk = &mut *scene.desk;
            desk.forms.pending_send = None;
            desk.ledger.demote(desk.seen.has_posted(page), Weight::Aside);
            conclude(desk, self.check, "", Ok(NARROWED.into()), None);
            return Ok(Turn::DONE);
        }
        let (is_step, asks_review) = (departure.is_step(), seen.asks_review());
        let has_turned =
            is_step && is_followed && departure.has_changed(page) && !departure.new_controls(page).is_empty();
        scene.wait(match (&outcome, &reading) {
            (Outcome::Rejected(_), _) if is_blank(page) => SILENCE_MS,
            (Outcome::Rejected(_) | Outcome::NeedsPerson(_), _) => 0.0,
            (_, Reading::Stale(_)) => SILENCE_MS,
            // Where the record can be loaded again, that says more than waiting would.
            (Outcome::Silent, Reading::Nothing)
                if !is_followed
                    && !is_step
                    && scene.desk.seen.has_posted(page)
                    && Self::home(page, scene.desk, departure).is_some() =>
            {
                APPEAR_MS
            }
            (Outcome::Silent, Reading::Nothing)
                if !(has_turned || (asks_review && Self::finisher(scene, seen).is_some())) =>
            {
                SILENCE_MS
            }
            (Outcome::Sent, Reading::Nothing) if seen.is_tentative() => LINGER_MS,
            _ => 0.0,
        })?;
        self.confirm(seen, page, scene.desk);
        scene.desk.forms.pending_send = None;
        let is_held = (asks_review || is_step) && departure.has_changed(page);
        match outcome {
            Outcome::NeedsPerson(need) if is_followed && (is_step || need == Handover::Code) => {
                return Ok(self.go_on(scene, seen, true));
            }
            Outcome::NeedsPerson(need) => {
                scene.desk.tally.sending = Some(Err(Reason::InDoubt(Reason::Needs(need).into())));
                scene.desk.tally.prove(self.check, departure.button.clone());
                return Err(Reason::Needs(need).into());
            }
            _ if !(self.has_gone || is_held) => {
                let button = if departure.button.is_empty() { "Enter".into() } else { departure.button.clone() };
                let (delivery, reason) = match outcome {
                    Outcome::Rejected(why) => (seen.delivery_of(&why), why),
                    _ => (Delivery::Unknown, Reason::PressDidNotSend(button, seen.remark())),
                };
                self.fail(scene, seen, delivery, reason);
                return Err(Reason::DidNotSend.into());
            }
            Outcome::Rejected(why) => return Ok(self.fail(scene, seen, seen.delivery_of(&why), why)),
            _ => {}
        }
        let is_silent = matches!(outcome, Outcome::Silent);
        if (is_step && is_followed)
            || (has_more && !is_silent)
            || (is_followed && departure.is_search)
            || (asks_review && is_pressed_next)
        {
            if asks_review && !is_step && !has_more {
                let has_posted = scene.desk.seen.has_posted(page);
                scene.desk.ledger.demote(has_posted, Weight::Aside);
                scene.desk.tally.sending = None;
                scene.desk.tally.prove(self.check, departure.button.clone());
                return Ok(Turn::DONE);
            }
            if !is_step && !departure.is_search {
                scene.desk.ledger.settle(Delivery::Sent, Some(Evidence::Message));
            }
            return Ok(self.go_on(scene, seen, is_step));
        }
        let awaits_press = asks_review || (is_step && !is_silent && !seen.says_success());
        match awaits_press.then(|| Self::finisher(scene, seen)).flatten() {
            Some(button) if !scene.desk.gate.limits.holds => self.finish(scene, seen, button),
            _ => Ok(self.end(scene, seen, outcome, reading)),
        }
    }
}

impl Answer {
    /// The press of `button` that a review page waits for. The values are those of the pages before it.
    pub fn to_review(
        page: &Snapshot,
        desk: &Desk,
        button: &Control,
        check: Option<usize>,
        expected: Vec<Expected>,
    ) -> (Action, Self) {
        let mut action = Action::new(button, ActRequest::default(), Warrant::Send);
        action.effect = ActEffect::Send;
        let mut answer = Self::to_send(page, desk, &action, check);
        if let super::Subject::Form(sent) = &mut answer.subject {
            sent.expected = expected;
        }
        (action, answer)
    }
}
