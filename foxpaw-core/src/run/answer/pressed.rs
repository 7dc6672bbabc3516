//! What follows a press that sends no form of ours: something opens, a question comes, or a record changes or goes.

use alloc::format;
use alloc::string::String;

use serde::{Deserialize, Serialize};

use super::{Answer, SILENCE_MS, Subject};
use crate::page::action::ActRequest;
use crate::page::control::{Control, Role};
use crate::page::region::RegionKind;
use crate::page::snapshot::Snapshot;
use crate::page::wall::is_gate;
use crate::plan::StepKind;
use crate::policy::gate::Warrant;
use crate::policy::press::{commits, is_plain_link};
use crate::policy::question::{Asked, asks_more};
use crate::proof::departure::Departure;
use crate::proof::ledger::{Delivery, Evidence, Weight};
use crate::proof::outcome::Aftermath;
use crate::proof::readback::Reading;
use crate::proof::review::agreement;
use crate::resolve::focus::{self, Focus};
use crate::resolve::record::is_page_of;
use crate::run::action::Action;
use crate::run::desk::{APPEAR_MS, Desk, Scene};
use crate::run::phase::{Turn, Turned};
use crate::run::recheck::{Recheck, Sighting};
use crate::words::reason::{Handover, Reason};
use crate::words::stem::content;
use crate::words::text::fold;
use crate::words::vocabulary::chores::REMOVAL;
use crate::words::vocabulary::goals::LEAVE;
use crate::words::vocabulary::pages::SIGN_IN;

/// The record in focus, as it stood before the press.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Before {
    url: String,
    /// Its row's text and labels, if it was in a list.
    row: Option<String>,
    is_own_page: bool,
    /// The press was made on its list, so its row can be seen to go.
    is_in_list: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Pressed {
    check: usize,
    /// It is a verb that was asked for, so a question is answered, and the effect must show.
    is_chore: bool,
    pub is_one_of_several: bool,
    /// What was first pressed, as it was then.
    control: Control,
    words: String,
    record: String,
    confirm: Option<String>,
    before: Before,
    /// How many of the page's questions have been agreed to.
    agreed: u8,
    /// The press has been taken out of the ledger, as it only brought a question up.
    is_withdrawn: bool,
}

fn row_state(page: &Snapshot, focus: &Focus) -> Option<String> {
    focus.row(page).map(|row| focus::row_state(page, row))
}

impl Pressed {
    pub fn new(page: &Snapshot, desk: &Desk, action: &Action, check: usize, is_chore: bool) -> Self {
        let (intent, focus) = (&action.intent, desk.focus.as_ref());
        let is_own_page = focus.is_some_and(|focus| is_page_of(page, &focus.subject));
        let row = focus.and_then(|focus| row_state(page, focus).or_else(|| focus.was.clone().filter(|_| !is_own_page)));
        let is_in_list = focus.is_some_and(|focus| focus.row(page).is_some() || focus.was_found_on(page));
        Self {
            check,
            is_chore,
            is_one_of_several: false,
            control: intent.control.clone(),
            words: intent.words.clone(),
            record: intent.record.clone(),
            confirm: intent.confirm.clone(),
            before: Before { url: page.url.clone(), row, is_own_page, is_in_list },
            agreed: 0,
            is_withdrawn: false,
        }
    }

    fn removes(&self) -> bool {
        content(&format!("{} {}", self.words, self.control.label)).iter().any(|word| REMOVAL.has(word))
    }

    fn reading(&self, scene: &Scene, departure: &Departure) -> Reading {
        let (page, old) = (scene.page, &self.control);
        let now = page.control(&old.id).filter(|_| !departure.has_loaded(page));
        if now.is_some_and(|now| old.checked.is_some() && now.checked != old.checked) {
            return Reading::Shown;
        }
        let Some(focus) = scene
            .desk
            .focus
            .as_ref()
            .filter(|_| page.dialog().is_none_or(|at| !page.regions[at].modal && departure.has_left(page)))
        else {
            return Reading::Nothing;
        };
        let is_same_page = page.url.split('?').next() == self.before.url.split('?').next();
        let is_loading = page.frame(0).is_some_and(|frame| frame.spinning);
        let is_offered = || page.controls.iter().any(|own| own.label == old.label && !own.disabled);
        match (row_state(page, focus), &self.before.row) {
            (Some(now), Some(was)) if now == *was && self.removes() => {
                Reading::Stale(format!("\"{}\" is still listed", focus.title))
            }
            (Some(now), Some(was))
                if now != *was && is_same_page && focus.was.as_ref().is_none_or(|first| *first != now) =>
            {
                Reading::Shown
            }
            (None, Some(_))
                if self.before.is_in_list
                    && !is_loading
                    && page.url == self.before.url
                    && !is_page_of(page, &focus.subject)
                    && !page.controls.is_empty() =>
            {
                Reading::Shown
            }
            (None, was) if self.removes() && (was.is_some() || !is_same_page) && focus.has_left_its_list(page) => {
                Reading::Shown
            }
            (Some(_), None) if self.removes() && !is_same_page => {
                Reading::Stale(format!("\"{}\" is still listed", focus.title))
            }
            _ if self.before.is_own_page
                && is_same_page
                && !is_offered()
                && !self.removes()
                && old.role != Role::Menuitem
                && is_page_of(page, &focus.subject) =>
            {
                Reading::Shown
            }
            _ => Reading::Nothing,
        }
    }

    /// Agrees to the page's own question, if that asks for no more than the step did.
    fn agree(&mut self, scene: &mut Scene, seen: &Aftermath, button: &Control, question: &str) -> Turned {
        let asked = Asked {
            button: &self.control.label,
            words: &self.words,
            record: &self.record,
            goal: &scene.desk.gate.goal,
            confirm: self.confirm.as_deref(),
        };
        let is_blank = |field: &Control| {
            field.is_typeable() && field.value.is_empty() && field.required && scene.page.are_together(button, field)
        };
        if asks_more(question, &asked) {
            return Err(Reason::AsksMore(seen.quote(&question.replace('\n', " "))).into());
        }
        if scene.page.controls.iter().any(is_blank) || self.agreed >= 2 {
            return Err(Reason::WaitsFor(button.label.clone()).into());
        }
        let mut action = Action::new(button, ActRequest::default(), Warrant::Asked);
        (action.intent.words, action.intent.record) =
            (format!("{} {}", self.words, self.control.label), self.record.clone());
        action.intent.confirm.clone_from(&self.confirm);
        action.agrees = true;
        action.part = scene.desk.tally.claims.get(self.check).map(|claim| claim.part.clone());
        let mut departure = Departure::new(scene.page, button, &[]);
        departure.button.clone_from(&self.control.label);
        let next = Self { agreed: self.agreed + 1, is_withdrawn: false, is_one_of_several: false, ..self.clone() };
        Ok(Turn::write(action, Answer { departure, subject: Subject::Press(next.into()) }))
    }

    fn done(&self, scene: &mut Scene, evidence: impl Into<String>) -> Turned {
        scene.desk.tally.prove(self.check, evidence);
        Ok(Turn::DONE)
    }

    pub fn turn(&mut self, scene: &mut Scene, seen: &Aftermath) -> Turned {
        let (page, departure, label) = (scene.page, seen.departure, self.control.label.clone());
        let (has_posted, new) = (scene.desk.seen.has_posted(page), departure.new_controls(page));
        let only_shows =
            self.agreed == 0 && !has_posted && (!commits(&self.control) || is_plain_link(page, &self.control));
        let is_followed =
            scene.next_step().is_some_and(|next| matches!(next.kind, StepKind::Press(_) | StepKind::Say(_)));
        let is_pressed_next = scene.next_step().is_some_and(|next| matches!(next.kind, StepKind::Press(_)));
        // Once the write has gone, a dialog is about something else, such as a tour of the page that it led to.
        let has_gone = has_posted && (self.agreed > 0 || (departure.has_left(page) && page.dialog().is_some()));
        let question = agreement(page, &new, &seen.news, &departure.button)
            .filter(|_| !has_gone && (!seen.says_success() || page.dialog().is_some() && !has_posted));
        // A page that has been opened may say anything; only its status and its alerts are the site's own word.
        let is_opened = question.is_some() || only_shows || (!has_posted && new.iter().any(|own| own.is_field()));
        let trouble = seen.trouble().filter(|why| {
            !is_opened || !matches!(why, Reason::Says(_)) || !page.errors.is_empty() && question.is_none()
        });
        // A dialog that is fading in has its words before it has its controls.
        let is_fading = page.controls.is_empty()
            || page
                .regions
                .iter()
                .enumerate()
                .any(|(at, own)| own.kind == RegionKind::Dialog && page.controls_in(at).next().is_none());
        scene.wait(if is_fading && scene.is_scripted() { APPEAR_MS } else { 0.0 })?;
        if let Some(why) = trouble {
            if only_shows {
                scene.desk.ledger.withdraw()
            } else {
                scene.desk.ledger.settle(seen.delivery_of(&why), None)
            }
            return Err(why.into());
        }
        let signs = SIGN_IN.occur_in(&fold(&label)) || LEAVE.occur_in(&fold(&label));
        if departure.has_left(page) && is_gate(page) && !signs && !is_followed {
            only_shows.then(|| scene.desk.ledger.withdraw());
            return Err(Reason::Needs(Handover::SignIn).into());
        }
        if let Some((button, question)) = question {
            if !core::mem::replace(&mut self.is_withdrawn, true) {
                scene.desk.ledger.demote(has_posted, Weight::Incidental);
            }
            let has_fields = new.iter().any(|own| own.is_field() && page.are_together(button, own));
            return match () {
                () if is_pressed_next || (has_fields && is_followed) => self.done(scene, label),
                () if self.is_chore || self.confirm.is_some() => self.agree(scene, seen, button, &question),
                () if has_fields || only_shows && !question.contains('?') => self.done(scene, label),
                () => Err(Reason::WaitsFor(button.label.clone()).into()),
            };
        }
        let (reading, is_said) = (self.reading(scene, departure), seen.says_success());
        let opens = self.agreed == 0
            && !is_said
            && new.iter().any(|own| own.is_field() || own.dialog)
            && !((has_posted || self.control.submit) && matches!(reading, Reading::Shown))
            && (!has_posted || is_followed || new.iter().any(|own| own.is_field() && own.dialog));
        if only_shows || opens {
            if self.is_chore && !is_followed && (self.removes() || opens) && scene.desk.focus.is_some() {
                scene.await_calm(APPEAR_MS)?;
                scene.desk.ledger.demote(has_posted, Weight::Incidental);
                return Err(Reason::DialogWaits(seen.remark().unwrap_or_default()).into());
            }
            scene.desk.ledger.demote(has_posted, Weight::Incidental);
            return self.done(scene, label);
        }
        let must_show = self.is_chore || self.is_one_of_several;
        let evidence = match reading {
            Reading::Shown => Some(Evidence::Record),
            Reading::Stale(shown) => {
                scene.wait(SILENCE_MS)?;
                return Err(Reason::NotKept(shown).into());
            }
            Reading::Nothing => is_said.then_some(Evidence::Message),
        };
        if evidence.is_none() && !(self.is_one_of_several && departure.has_changed(page)) {
            scene.wait(if self.is_chore {
                SILENCE_MS
            } else if must_show || (is_followed && !has_posted) {
                APPEAR_MS
            } else {
                0.0
            })?;
        }
        let is_taken = evidence.is_some()
            || (has_posted && !self.is_chore)
            || (self.is_one_of_several && departure.has_changed(page));
        scene.desk.ledger.settle(if is_taken { Delivery::Sent } else { Delivery::Unknown }, evidence);
        let doubt = Some(Reason::NoSignOf(label.clone())).filter(|_| evidence.is_none() && self.is_chore);
        if self.is_chore
            && self.removes()
            && self.before.is_own_page
            && evidence != Some(Evidence::Record)
            && scene.desk.terms.can_go
            && doubt.is_some()
        {
            return Ok(Turn::turn_into(Recheck::new(
                page,
                self.before.url.clone(),
                Sighting::Gone(self.check),
                doubt,
                true,
            )));
        }
        match doubt {
            Some(reason) => Err(reason.into()),
            None if must_show && !is_taken => Err(Reason::Unchanged(label).into()),
            None if self.is_chore && evidence == Some(Evidence::Record) => self.done(
                scene,
                format!("{label}: the record {}", if self.removes() { "is gone" } else { "shows the change" }),
            ),
            None => self.done(scene, label),
        }
    }
}
