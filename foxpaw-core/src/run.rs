//! The loop: a stack of phases, of which the top one says what to do next on the page as it now is.
//!
//! A run is plain data, and does no I/O. `driver` carries its actions out, as does a caller's own loop.

pub(crate) mod action;
mod answer;
pub(crate) mod approval;
mod bulk;
mod cart;
mod claim;
pub(crate) mod desk;
mod download;
mod drag;
pub(crate) mod driver;
mod each;
pub(crate) mod effect;
mod fill;
mod find;
pub(crate) mod gather;
pub(crate) mod log;
mod open;
mod pager;
pub(crate) mod phase;
mod press;
pub(crate) mod preview;
mod recheck;
pub(crate) mod report;
pub(crate) mod resume;
mod reveal;
mod say;
mod send;
mod setback;
pub(crate) mod single;
pub(crate) mod slate;
mod step;
pub(crate) mod supervision;
pub(crate) mod tally;
mod trail;
mod widget;

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use self::action::Action;
use self::desk::{Clock, Desk, Scene};
use self::phase::{Phase, Turn};
use self::setback::{Pending, Settled};
use self::step::Step;
use crate::page::action::{ActResult, Refusal};
use crate::page::control::Control;
use crate::page::snapshot::Snapshot;
use crate::plan::part::Requirement;
use crate::plan::{Agenda, PlanStep, StepKind};
use crate::policy::permit::{Targeted, Visit};
use crate::words::reason::{Handover, Reason};

const STALE_LIMIT: u32 = 3;
/// No plan needs this many turns between two actions.
const MOST_TURNS: usize = 100_000;

/// What a run asks for next.
pub enum Move {
    /// Actions that have passed the gate, for one frame.
    Act(Vec<(Action, Targeted)>),
    Go(Visit),
    /// Wait up to this many milliseconds for the page to change.
    Wait(f64),
    Choose(Requirement, Vec<Control>),
    End,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Ending {
    /// There is no more to do. The checks say how it went.
    Finished,
    Failed(Reason),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Run {
    pub desk: Desk,
    /// The next phase is the last.
    stack: Vec<Phase>,
    pending: Option<Pending>,
    pub ending: Option<Ending>,
    /// The plan as it was understood.
    pub sentences: Vec<String>,
}

impl Run {
    pub fn new(mut agenda: Agenda, mut desk: Desk) -> Self {
        let (given, secrets) = (&desk.terms.secrets, &mut desk.secrets);
        given.iter().for_each(|(_, secret)| secrets.add(secret));
        agenda.each_clause(|clause| {
            for mut part in clause.parts.iter().map(|part| part.asked.clone()) {
                part.take_secrets(given);
                part.value.iter().filter(|_| part.is_sensitive()).for_each(|value| secrets.add(value));
            }
            crate::plan::prose::passwords_in(&clause.text).into_iter().for_each(|value| secrets.add(value));
        });
        let sentences = agenda.steps.iter().map(PlanStep::sentence).chain(agenda.limits.sentences()).collect();
        let closing = PlanStep { text: String::new(), kind: StepKind::Close };
        let last = Some(closing).filter(|_| !agenda.limits.is_literal);
        let steps = agenda.steps.into_iter().chain(last).enumerate().map(|(at, step)| Step::numbered(step, at));
        let mut stack: Vec<Phase> = steps.collect();
        stack.reverse();
        desk.gate.limits = agenda.limits;
        Self { desk, stack, pending: None, ending: agenda.fault.map(Ending::Failed), sentences }
    }

    pub fn fail(&mut self, reason: Reason) -> Move {
        self.desk.gate.shut();
        self.ending = Some(Ending::Failed(reason));
        Move::End
    }

    /// The next move on `page`.
    pub fn advance(&mut self, page: &Snapshot, clock: Clock) -> Move {
        if self.ending.is_some() {
            return Move::End;
        }
        if self.desk.gate.limits.downloads && !self.desk.terms.can_save && !self.desk.terms.is_dry {
            return self.fail(Reason::CannotSave);
        }
        let settled = self.pending.take().map(|pending| pending.settle(page, &mut self.desk, &mut self.stack));
        let is_answering = self.stack.last().is_some_and(Phase::judges);
        match settled {
            Some(Settled::Failed(reason)) => return self.fail(reason),
            _ if page.captcha && !is_answering => return self.fail(Reason::Needs(Handover::Captcha)),
            _ if self.desk.log.stale >= STALE_LIMIT => return self.fail(Reason::Restless),
            Some(Settled::Clear(action)) => return self.admit(page, [*action].into(), None, None),
            _ => {}
        }
        for _ in 0..MOST_TURNS {
            let Some(mut phase) = self.stack.pop() else { break };
            let before = phase.clone();
            let turn = phase.turn(&mut Scene { page, clock, desk: &mut self.desk, ahead: &mut self.stack });
            if let Turn::Become(phases) = turn {
                self.stack.extend(phases.into_iter().rev());
                continue;
            }
            self.stack.push(phase);
            match turn {
                Turn::Become(_) => {}
                Turn::Push(phases) => self.stack.extend(phases.into_iter().rev()),
                Turn::Do(actions) => return self.admit(page, actions, Some(before), None),
                Turn::Write(actions, answer) => return self.admit(page, actions, Some(before), Some(*answer)),
                Turn::Wait(ms) => return Move::Wait(ms),
                Turn::Choose(part, controls) => return Move::Choose(*part, controls),
                Turn::Go(address) => match self.desk.gate.admit_visit(page, &address) {
                    Ok(visit) if self.desk.terms.can_go => return Move::Go(visit),
                    Ok(_) => {}
                    Err(reason) => return self.fail(reason),
                },
                Turn::Fail(reason) => return self.fail(reason),
                Turn::End => break,
            }
        }
        self.ending = Some(Ending::Finished);
        Move::End
    }

    fn admit(
        &mut self,
        page: &Snapshot,
        mut actions: Vec<Action>,
        undo: Option<Phase>,
        answer: Option<answer::Answer>,
    ) -> Move {
        actions.truncate(self.desk.log.room());
        let permits = actions.iter().map(|action| self.desk.gate.admit(page, &action.intent));
        let is_write = actions.first().is_some_and(|action| action.is_write());
        let doubt = || say::first_doubt(page, &self.stack).filter(|_| is_write && self.desk.ledger.count() == 0);
        match permits.collect::<Result<Vec<Targeted>, Reason>>() {
            Ok(permits) if permits.is_empty() => self.fail(Reason::StepLimit),
            Ok(_) if let Some(reason) = doubt() => self.withhold(&actions, reason),
            Ok(permits) => {
                self.pending = Some(Pending::new(undo, answer));
                Move::Act(actions.into_iter().zip(permits).collect())
            }
            Err(reason) => self.withhold(&actions, reason),
        }
    }

    /// Ends the run short of these actions.
    pub fn withhold(&mut self, actions: &[Action], reason: Reason) -> Move {
        self.pending = None;
        if actions.iter().any(Action::is_send) {
            self.desk.tally.sending = Some(Err(Reason::Withheld(reason.clone().into())));
        }
        self.fail(reason)
    }

    /// Notes that the action that was last asked for is about to be made on `page`.
    pub fn begin(&mut self, action: &Action, page: &Snapshot) {
        self.pending.get_or_insert_with(|| Pending::new(None, None)).begin(action, page, &mut self.desk);
    }

    /// Notes what came of it, or of one that went with it.
    pub fn record(&mut self, action: &Action, result: &ActResult, page: &Snapshot) {
        let result = widget::judged(action, result);
        self.desk.note(action, &result, page);
        let is_transient = matches!(result.reason, Some(Refusal::Stale | Refusal::Navigated));
        self.desk.log.stale = if is_transient { self.desk.log.stale + 1 } else { 0 };
        if let Some(pending) = &mut self.pending {
            pending.record(action, result, &mut self.desk);
        }
    }

    /// Settles a send that fired no submit event, from the page after it.
    pub fn confirm_send(&mut self, page: &Snapshot) {
        if let Some(answer) = self.pending.as_mut().and_then(Pending::answer) {
            answer.confirm(page, &mut self.desk);
        }
        self.desk.forms.pending_send = None;
    }

    /// The last write, while its outcome is open or has ended the run.
    fn answer(&self) -> Option<&answer::Answer> {
        let judged = if let Some(Phase::Answer(answer)) = self.stack.last() { Some(&**answer) } else { None };
        self.pending.as_ref().and_then(Pending::made).or(judged)
    }

    /// The tab has left the site, so whatever was to come next is not done.
    pub fn leave(&mut self) {
        self.pending = None;
        self.fail(Reason::OtherSite);
    }

    /// Whether a write has been made, and its outcome has not been seen.
    pub fn is_in_flight(&self) -> bool {
        self.pending.as_ref().is_some_and(Pending::is_in_flight) || self.stack.last().is_some_and(Phase::judges)
    }

    pub fn is_about_to_send(&self) -> bool {
        self.pending.is_some() && matches!(self.stack.last(), Some(Phase::Send(_)))
    }

    /// Forgets an action that was asked for, and never made.
    pub fn forget(&mut self, page: &Snapshot) {
        if let Some(pending) = self.pending.take_if(|pending| !pending.has_begun()) {
            pending.settle(page, &mut self.desk, &mut self.stack);
        }
    }

    /// What the list or calendar in hand is for: whether it is a calendar, its placement, and the pages turned.
    pub fn widget(&self) -> Option<(bool, usize, u32)> {
        self.stack.last().and_then(Phase::widget)
    }
}
