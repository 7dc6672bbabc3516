//! What follows an action: its answer is judged, or it is made again, or it has failed.
//!
//! It is made again only where the page shows that it did nothing: the page had changed under it, something lay over
//! it, or it brought up a question, which is first declined and read.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::action::Action;
use super::answer::Answer;
use super::desk::{Desk, Seen};
use super::phase::Phase;
use crate::page::action::{ActResult, Op, Refusal};
use crate::page::activity::Question;
use crate::page::control::Control;
use crate::page::snapshot::Snapshot;
use crate::plan::StepKind;
use crate::policy::gate::Warrant;
use crate::policy::question::{Asked, asks_more};
use crate::proof::ledger::{Delivery, Weight};
use crate::resolve::way::dismissal;
use crate::words::reason::Reason;
use crate::words::stem::{content, has_kin};
use crate::words::text::{Phrases, cut};

/// How many questions in a row one action may agree to.
const MOST_QUESTIONS: usize = 3;

pub enum Settled {
    Fine,
    /// This clears the way for it.
    Clear(Box<Action>),
    Failed(Reason),
}

/// An action that has been asked for.
#[derive(Clone, Serialize, Deserialize)]
pub struct Pending {
    /// Its phase, as that was before it asked.
    undo: Option<Phase>,
    answer: Option<Answer>,
    /// The gate's mark of it, once it has begun.
    mark: Option<u32>,
    /// The last of its batch that was attempted.
    last: Option<(Action, ActResult)>,
    url: String,
    /// Whether it has an entry in the ledger.
    is_entered: bool,
}

impl Pending {
    pub fn new(undo: Option<Phase>, answer: Option<Answer>) -> Self {
        Self { undo, answer, mark: None, last: None, url: String::new(), is_entered: false }
    }

    pub fn answer(&mut self) -> Option<&mut Answer> {
        self.answer.as_mut().filter(|_| self.is_entered)
    }

    pub fn made(&self) -> Option<&Answer> {
        self.answer.as_ref().filter(|_| self.is_entered)
    }

    pub fn has_begun(&self) -> bool {
        self.last.is_some()
    }

    pub fn is_in_flight(&self) -> bool {
        self.is_entered
    }

    pub fn begin(&mut self, action: &Action, page: &Snapshot, desk: &mut Desk) {
        (desk.seen, desk.reply, self.url) = (Seen::default(), None, page.url.clone());
        self.mark = action.is_write().then(|| desk.gate.spend(page, &action.intent));
        if self.answer.is_some() {
            let control = &action.intent.control;
            let row = page
                .record_of(control)
                .filter(|_| crate::resolve::focus::is_anothers(page, control))
                .and_then(|at| page.regions.get(at));
            let record = desk.focus.as_ref().map(|focus| focus.title.as_str()).or(row.map(|row| row.title()));
            let label = if action.intent.request.op == Op::Enter && !control.is_pressable() {
                "Enter"
            } else {
                control.title()
            };
            desk.ledger.open(desk.log.history.len() + 1, label, record, &page.url, Weight::Main);
            self.is_entered = true;
        }
    }

    pub fn record(&mut self, action: &Action, result: ActResult, desk: &mut Desk) {
        let has_done_some = self.last.as_ref().is_some_and(|(_, earlier)| earlier.ok);
        match &mut self.answer {
            Some(answer) if result.ok => answer.depart(result.submitted == Some(true), desk),
            // A box that would not stay ticked was clicked all the same.
            _ if result.ok || has_done_some || result.reason == Some(Refusal::Unsupported) => {}
            _ => self.withdraw(desk),
        }
        self.last = Some((action.clone(), result));
    }

    fn withdraw(&mut self, desk: &mut Desk) {
        if core::mem::take(&mut self.is_entered) {
            desk.ledger.withdraw();
        }
        self.mark.take().into_iter().for_each(|mark| desk.gate.refund(mark));
    }

    /// Puts the phase back as it was, so that it asks again.
    fn rewind(&mut self, desk: &mut Desk, stack: &mut [Phase]) -> Settled {
        self.withdraw(desk);
        if let Some((top, undo)) = stack.last_mut().zip(self.undo.take()) {
            *top = undo;
        }
        Settled::Fine
    }

    pub fn settle(mut self, page: &Snapshot, desk: &mut Desk, stack: &mut Vec<Phase>) -> Settled {
        let Some((action, result)) = self.last.take() else { return self.rewind(desk, stack) };
        let (warrant, has_posted) = (action.intent.warrant, desk.seen.has_posted(page));
        let may_agree = !matches!(warrant, Warrant::Look | Warrant::Banner | Warrant::Opener);
        if let Some(question) = desk.seen.questions.iter().find(|own| !own.answered).filter(|_| may_agree).cloned() {
            if has_posted {
                return Settled::Failed(Reason::AsksMore(question.text));
            }
            self.answer.iter().for_each(|answer| answer.recall(desk));
            action.placement.and_then(|at| desk.draft.placements.get_mut(at)).into_iter().for_each(|own| own.tries = 0);
            self.rewind(desk, stack);
            return answer_to(question, &action, desk, stack)
                .map_or_else(|reason| failed(&action, reason, desk), |()| Settled::Fine);
        }
        match result.reason {
            Some(Refusal::Stale | Refusal::Navigated) if !self.is_entered => return self.rewind(desk, stack),
            // A control that a re-render has replaced is looked for again.
            Some(Refusal::Gone)
                if !self.is_entered
                    && desk.log.refused.insert(page.key_of(&action.intent.control))
                    && page.control(&action.intent.control.id).is_none() =>
            {
                return self.rewind(desk, stack);
            }
            Some(Refusal::Covered) if let Some(clearing) = clearing(page, &action.intent.control, desk) => {
                self.rewind(desk, stack);
                return Settled::Clear(clearing.into());
            }
            _ => desk.gate.agreed.clear(),
        }
        if has_posted && !self.is_entered && !matches!(warrant, Warrant::Look | Warrant::Caller) {
            let weight =
                if matches!(warrant, Warrant::Banner | Warrant::Onward) { Weight::Aside } else { Weight::Incidental };
            desk.ledger.open(desk.log.history.len(), action.intent.control.title(), None, &self.url, weight);
        }
        if !result.ok {
            desk.log.refused.insert(page.key_of(&action.intent.control));
            let detail = desk.log.refusals.last().and_then(|refusal| refusal.detail.clone());
            let why =
                detail.unwrap_or_else(|| format!("{:?}", result.reason.unwrap_or(Refusal::Unsupported)).to_lowercase());
            let reason = Reason::Refused(action.intent.control.title().into(), why);
            if self.is_entered && !has_posted {
                desk.ledger.settle(Delivery::Rejected, None);
            }
            match action.placement.and_then(|at| desk.draft.placements.get_mut(at)) {
                Some(placement) => placement.lose(reason),
                None if action.is_write() => return failed(&action, reason, desk),
                None => {}
            }
        } else if let Some(answer) = self.answer {
            stack.truncate(stack.len().saturating_sub(usize::from(answer.replaces_phase())));
            stack.push(answer.into());
        }
        Settled::Fine
    }
}

fn failed(action: &Action, reason: Reason, desk: &mut Desk) -> Settled {
    if action.is_send() {
        desk.tally.sending = Some(Err(Reason::Withheld(reason.clone().into())));
    }
    Settled::Failed(reason)
}

/// Readies the answer that the action is to give when it is made again.
fn answer_to(question: Question, action: &Action, desk: &mut Desk, stack: &mut [Phase]) -> Result<(), Reason> {
    let (intent, shown) = (&action.intent, String::from(cut(&desk.secrets.scrub(&question.text), 300)));
    if question.prompts {
        desk.reply =
            Some(take_reply(&question.text, &intent.control.label, desk, stack).ok_or(Reason::Prompts(shown))?);
        return Ok(());
    }
    let words = [intent.words.clone(), desk.draft.values().join(" ")].join(" ");
    let asked = Asked {
        button: &intent.control.label,
        words: &words,
        record: &intent.record,
        goal: &desk.gate.goal,
        confirm: intent.confirm.as_deref(),
    };
    if asks_more(&question.text, &asked) || desk.gate.agreed.len() >= MOST_QUESTIONS {
        return Err(Reason::AsksMore(shown));
    }
    desk.gate.agreed.push(question.text);
    Ok(())
}

/// The value of the next step, if that is one value, and its key speaks of what the box asks for.
fn take_reply(question: &str, button: &str, desk: &mut Desk, stack: &mut [Phase]) -> Option<String> {
    let step = stack.iter_mut().rev().find_map(|phase| if let Phase::Step(own) = phase { Some(own) } else { None })?;
    let StepKind::Say(clauses) = &mut step.step.kind else { return None };
    let [part] = &clauses.first()?.parts[..] else { return None };
    let (mut asked, known) = (part.asked.clone(), content(&[question, button].join(" ")));
    let is_apt =
        |word: &String| word != "new" && (has_kin(&known, word) || Phrases("answer|value|name|text").has(word));
    asked.take_secrets(&desk.terms.secrets);
    let value = asked.value.or(asked.written).filter(|_| content(&asked.key).iter().any(is_apt))?;
    clauses.remove(0);
    let check = desk.tally.open(&asked.text);
    desk.tally.prove(check, format!("the answer to \"{}\"", cut(&desk.secrets.scrub(question), 100)));
    Some(value)
}

/// What closes an open list or calendar, or declines a banner, that may be lying over `covered`.
fn clearing(page: &Snapshot, covered: &Control, desk: &mut Desk) -> Option<Action> {
    let is_untried = |control: &Control| !desk.cleared.contains(&page.key_of(control));
    let is_open = |control: &&Control| {
        let has_calendar =
            || control.is_date() && !crate::resolve::calendar::days(page, desk.terms.calendar.today).is_empty();
        let is_ours = desk.draft.placements.iter().any(|own| own.control_id == control.id && own.tries > 0);
        is_ours && control.id != covered.id && is_untried(control) && (control.expanded == Some(true) || has_calendar())
    };
    let action = match page.controls.iter().rfind(is_open) {
        Some(field) => Action::with(field, Op::Key, "Escape", Warrant::Look),
        // A form's own dialog is not closed to get at that form.
        None => Action::held(
            dismissal(page, |way| is_untried(way) && (!covered.dialog || way.region != covered.region), false)?,
            Warrant::Banner,
        ),
    };
    desk.cleared.push(page.key_of(&action.intent.control));
    Some(action)
}
