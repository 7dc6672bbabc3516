//! The steps of a run, for callers who write the loop themselves. They never wait, and never load an address.

use alloc::boxed::Box;
use alloc::string::{String, ToString};

use serde::{Deserialize, Serialize};

use super::state::RunState;
use crate::machine::Step;
use crate::page::action::{ActRequest, ActResult};
use crate::page::control::Control;
use crate::page::snapshot::Snapshot;
use crate::plan::part::Requirement;
use crate::policy::gate::Warrant;
use crate::run::Move;
use crate::run::action::{ActEffect, Action};
use crate::run::desk::Clock;
use crate::run::driver::choose;
use crate::run::effect::{Halt, Operation};
use crate::run::tally::Verdict;

/// An action to carry out.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Act {
    /// Its target.
    pub control: Control,
    /// What to do.
    pub request: ActRequest,
    /// Its name in [`crate::StepRecord`].
    pub operation: String,
    /// The part that it serves.
    pub requirement: Option<Requirement>,
    /// That part's place in the goal.
    pub index: Option<usize>,
    /// The form that it fills or sends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub form: Option<String>,
    /// What it is for.
    pub effect: ActEffect,
}

/// What to do next.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Next {
    /// Nothing: verify.
    Done,
    /// Nothing can be done.
    Blocked {
        /// Why not.
        reason: String,
    },
    /// Carry this out, then [`RunState::record`] it.
    Act(Box<Act>),
}

impl From<Act> for Next {
    fn from(act: Act) -> Self {
        Self::Act(Box::new(act))
    }
}

/// One step of a hand-written loop. It gives the state back, and fails only if the caller's chooser does.
pub fn decide(mut state: RunState, page: Snapshot) -> Operation<Result<(RunState, Next), String>> {
    Step::start(|world| async move {
        let mut run = state.take_run();
        // A caller may ask again on a later page, after a stop that wrote nothing: a captcha solved, a field come.
        let before = Some(run.clone()).filter(|run| !run.is_in_flight());
        let next = loop {
            match run.advance(&page, Clock::STOPPED) {
                Move::Choose(part, controls) => {
                    run.desk.choice = choose(&world, part, controls).await.map_err(Halt::message)?
                }
                Move::Act(mut batch) => break Some(batch.swap_remove(0).0),
                _ => break None,
            }
        };
        let blocked =
            run.failure().filter(|reason| reason.blocks()).map(|reason| run.desk.secrets.scrub(&reason.to_string()));
        state.asked.clone_from(&next);
        state.ended = before.is_some().then(|| run.clone()).filter(|_| next.is_none());
        state.put_run(run);
        if let Some(before) = before.filter(|_| next.is_none()) {
            state.rewind(before);
        }
        let next = match next {
            Some(action) => Next::Act(Box::new(state.act_of(action, &page))),
            None => blocked.map_or(Next::Done, |reason| Next::Blocked { reason }),
        };
        Ok((state, next))
    })
}

impl RunState {
    fn act_of(&self, action: Action, page: &Snapshot) -> Act {
        let index = action.part.as_deref().and_then(|text| self.index_of(text));
        Act {
            operation: action.operation().into(),
            requirement: index.and_then(|at| self.requirements.get(at)).cloned(),
            form: Some(page.form_of(&action.intent.control)),
            effect: action.effect,
            control: action.intent.control,
            request: action.intent.request,
            index,
        }
    }

    /// Logs an action and what came of it. `page` is the page that it was decided on.
    pub fn record(&mut self, act: &Act, result: &ActResult, page: &Snapshot) {
        let mut run = self.take_run();
        let asked = self.asked.take().filter(|asked| asked.intent.control.id == act.control.id);
        let action = asked.unwrap_or_else(|| {
            run.forget(page);
            let part = act.requirement.as_ref().map(|part| part.text.clone());
            Action { effect: act.effect, part, ..Action::new(&act.control, act.request.clone(), Warrant::Caller) }
        });
        run.begin(&action, page);
        run.record(&action, result, page);
        self.ended = None;
        self.put_run(run);
    }

    /// Settles a send that fired no submit event, from the pages before and after it.
    pub fn confirm_send(&mut self, _before: &Snapshot, after: &Snapshot) {
        let mut run = self.take_run();
        run.confirm_send(after);
        self.put_run(run);
    }
}

/// Judges a run on `page`. After a send, values are read in `sent_from`, the page just before it.
pub fn verify(page: &Snapshot, state: &RunState, sent_from: Option<&Snapshot>) -> Verdict {
    let mut state = state.clone();
    let mut run = state.take_run();
    if let Some(shown) = sent_from {
        run.desk.draft.read_sealed(shown, run.desk.terms.calendar.today);
    }
    // A chooser cannot be asked from here, so what it has settled is taken from the last decision.
    match (run.advance(page, Clock::STOPPED), state.ended) {
        (Move::Choose(..), Some(ended)) => run = ended,
        _ => run.forget(page),
    }
    run.conclude(page, None)
}
