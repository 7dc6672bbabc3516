//! Sends what has been filled in: never while a part of the goal is unmet, and never twice.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::action::{ActEffect, Action};
use super::answer::Answer;
use super::desk::{APPEAR_MS, Desk, Scene};
use super::fill::Fill;
use super::phase::{Turn, Turned};
use crate::page::action::{ActRequest, Op};
use crate::page::control::Control;
use crate::page::snapshot::Snapshot;
use crate::page::wall::{is_captcha_field, wall};
use crate::policy::gate::Warrant;
use crate::proof::readback::Expected;
use crate::resolve::control::for_action;
use crate::resolve::draft::Draft;
use crate::resolve::sender::goes_on;
use crate::words::reason::Reason;
use crate::words::site::refuse_destination;
use crate::words::text::{fold, has_phrase};
use crate::words::vocabulary::pages::SIGN_IN;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Send {
    /// False where the draft is only to be closed, as no step asks for a send.
    sends: bool,
    /// The check of the step that asks for it.
    check: Option<usize>,
    has_refilled: bool,
    /// The button that a review page waits for, and the values of the pages before it.
    review: Option<(String, Vec<Expected>)>,
}

/// Why a part of the draft stands in the way of a press of `button`, if one does.
pub fn unmet(page: &Snapshot, desk: &Desk, button: &Control) -> Option<Reason> {
    let draft = &desk.draft;
    let (missing, is_sensitive) = (draft.missing(), draft.is_sensitive(page));
    let Some(first) = missing.first().filter(|_| draft.failure().is_none()) else { return draft.failure() };
    // Signing in first is what the goal says, where the missing parts come after that.
    let comes_first = draft.placements.iter().flat_map(|own| &own.parts).all(|at| at < first);
    let signs_in = comes_first
        && is_sensitive
        && desk.forms.sent.is_empty()
        && draft.tasks().iter().any(|task| SIGN_IN.opening(task).is_some());
    let may_wait = missing.iter().all(|at| !draft.reasons.contains_key(at))
        && (signs_in || (button.is_pressable() && goes_on(&button.label) && !is_sensitive));
    draft.absence().filter(|_| !may_wait)
}

/// Why the draft may not go by `sender`, if it may not.
pub fn objection(page: &Snapshot, desk: &Desk, sender: &Control, is_named: bool) -> Option<Reason> {
    let (unsent, is_sensitive) = (desk.draft.unsent(page), desk.draft.is_sensitive(page));
    let is_named = is_named || (has_phrase(&fold(&desk.gate.goal), &fold(&sender.label)) && sender.is_pressable());
    // Filling the form is what usually enables its button.
    let is_disabled = page.pressed_by(sender, Op::Enter).is_some_and(|button| button.disabled) && !desk.terms.is_dry;
    Some(match unmet(page, desk, sender) {
        Some(reason) => reason,
        None if is_disabled => Reason::Disabled,
        None if unsent.iter().chain([&sender]).any(|control| control.first_action.is_some()) => Reason::Redirected,
        None if is_sensitive && !is_named && unsent.iter().chain([&sender]).all(|control| control.form.is_none()) => {
            Reason::Formless(sender.label.clone())
        }
        None => {
            let action =
                sender.action.as_ref().or_else(|| unsent.iter().find_map(|control| control.action.as_ref()))?;
            refuse_destination(page.frame_url(sender.frame_id), action, is_sensitive, &desk.gate.allow_hosts)?
        }
    })
}

/// Whether the form being filled has a password, a code or a captcha that the goal does not give.
fn waits_at_wall(page: &Snapshot, draft: &Draft) -> bool {
    let unsent = draft.unsent(page);
    let is_wall = |c: &Control| is_captcha_field(c) || c.required && (c.secret || c.autofill == "one-time-code");
    page.controls
        .iter()
        .any(|c| c.value.is_empty() && is_wall(c) && unsent.iter().any(|own| own.form_key() == c.form_key()))
}

/// Stops short of the send, if there is a reason to.
pub fn withhold_if(scene: &mut Scene, objection: impl FnOnce(&Desk) -> Option<Reason>) -> Result<(), Turn> {
    let Some(reason) = objection(scene.desk) else { return Ok(()) };
    scene.wait(if reason == Reason::Disabled { APPEAR_MS } else { 0.0 })?;
    scene.desk.tally.sending = Some(Err(Reason::Withheld(reason.clone().into())));
    Err(reason.into())
}

/// Sends the draft by `action`, which presses its button or Enter in its field.
pub fn send_by(scene: &mut Scene, mut action: Action, check: Option<usize>) -> Turned {
    let (page, sender) = (scene.page, &action.intent.control);
    if let Some(need) = wall(page)
        .filter(|_| !scene.desk.gate.limits.holds && !scene.desk.terms.is_dry && waits_at_wall(page, &scene.desk.draft))
    {
        return Err(Reason::Needs(need).into());
    }
    withhold_if(scene, |desk| objection(page, desk, sender, action.intent.warrant == Warrant::Asked))?;
    (action.effect, action.part, action.intent.record) = (ActEffect::Send, None, scene.desk.record_text(page));
    let answer = Answer::to_send(page, scene.desk, &action, check);
    Ok(Turn::write(action, answer))
}

/// Gives the draft's parts their checks, where nothing is sent.
pub fn close(desk: &mut Desk) -> Turn {
    let draft = core::mem::take(&mut desk.draft);
    let is_met = draft.missing().is_empty() && draft.failure().is_none();
    let task = match () {
        () if !desk.gate.limits.holds => Err(Reason::NotSent),
        () if draft.placements.is_empty() => Err(Reason::NothingFilled),
        () => Ok(String::from("filled in, and not sent, as asked")),
    };
    if desk.terms.is_dry {
        desk.draft = draft;
        return Turn::End;
    }
    desk.tally.close(draft, &task);
    if is_met { Turn::DONE } else { Turn::End }
}

impl Send {
    pub fn implied(sends: bool) -> Self {
        Self { sends, ..Self::default() }
    }

    pub fn asked(check: usize) -> Self {
        Self { sends: true, check: Some(check), ..Self::default() }
    }

    pub fn by(button: &str, check: Option<usize>, expected: Vec<Expected>) -> Self {
        Self { sends: true, check, has_refilled: false, review: Some((button.into(), expected)) }
    }

    /// With nothing to fill: the button that the task's verb names, or the page's one submit button.
    fn finisher<'a>(&self, scene: &Scene<'a>) -> Option<&'a Control> {
        let (page, draft, pool) = (scene.page, &scene.desk.draft, scene.pool());
        let by_task = draft.tasks().last().and_then(|task| for_action(page, &pool, task, &page.topic()).ok()?);
        let mut buttons = pool.iter().copied().filter(|control| control.submit);
        let lone = buttons.next().filter(|_| buttons.next().is_none() && self.check.is_some());
        by_task.or(lone).filter(|_| draft.missing().is_empty() && draft.placements.iter().all(|own| !own.sealed))
    }

    pub fn turn(&mut self, scene: &mut Scene) -> Turned {
        let page = scene.page;
        if let Some((button, expected)) = &self.review {
            let button = page.control(button).ok_or(Reason::DidNotSend)?;
            withhold_if(scene, |desk| objection(page, desk, button, false))?;
            let (action, answer) = Answer::to_review(page, scene.desk, button, self.check, expected.clone());
            return Ok(Turn::write(action, answer));
        }
        if scene.desk.draft.lines.is_empty() && self.check.is_none() {
            return Ok(Turn::DONE);
        }
        // A later step may have changed what was filled in.
        let placed = scene.desk.draft.placements.len();
        if !scene.desk.terms.is_dry {
            scene.desk.draft.read_back(page, scene.desk.terms.calendar.today);
        }
        let draft = &scene.desk.draft;
        let is_undone =
            draft.placements.len() < placed || (0..placed).any(|at| super::widget::work_for(page, draft, at).is_some());
        if is_undone && !scene.desk.terms.is_dry && !core::mem::replace(&mut self.has_refilled, true) {
            return Ok(Turn::push(Fill::default()));
        }
        let (desk, draft) = (&*scene.desk, &scene.desk.draft);
        let has_missing = !draft.missing().is_empty();
        if has_missing && draft.unsent(page).is_empty() {
            let torn = draft.reasons.values().find(|reason| **reason == Reason::TwoForms).cloned();
            wall(page).filter(|_| !desk.terms.is_dry).map(Reason::Needs).or(torn).map_or(Ok(()), Err)?;
        }
        let has_form = draft.has_form_to_send(page);
        let sender = if has_form { draft.sender(page, &desk.gate.goal) } else { self.finisher(scene) };
        let leads_on = |sender: &Control| has_missing && sender.is_pressable() && goes_on(&sender.label);
        let may_send = self.sends && !desk.gate.limits.holds;
        let Some(sender) =
            sender.filter(|sender| may_send || (leads_on(sender) && (!sender.submit || !desk.gate.limits.holds)))
        else {
            if may_send && (has_form || self.check.is_some()) && (self.check.is_some() || desk.ledger.count() == 0) {
                scene.desk.tally.sending = Some(Err(Reason::NotSent));
                close(scene.desk);
                return Ok(Turn::End);
            }
            return Ok(close(scene.desk));
        };
        let op = if sender.is_pressable() { Op::Click } else { Op::Enter };
        let request = ActRequest { hold: desk.gate.limits.holds, ..ActRequest::new(op, None) };
        let warrant = if leads_on(sender) { Warrant::Onward } else { Warrant::Send };
        send_by(scene, Action::new(sender, request, warrant), self.check)
    }
}
