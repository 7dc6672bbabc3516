//! The steps of a run, for callers who write the loop themselves. They never wait, and never load an address.
//!
//! A state holds the pages that it has been shown and what was done on each. Every call runs the plan again on those,
//! up to the first action that nobody has made.

use crate::engine::{
    ActEffect, Action, Browser, Choice, Done, Effect, InHand, Observed, Operation, Reply, Run, Stop, World, note,
};
use crate::page::{ActRequest, ActResult, Control, Snapshot};
use crate::plan::Requirement;
use crate::policy::{Intent, Warrant};
use crate::proof::{Check, Verdict};
use crate::resolve::Hands;

use super::follow::Follower;
use super::state::{Awaiting, Popup, Progress, RunState};
use crate::machine::Step;
use crate::prelude::*;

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

/// A page, what the caller's chooser said about it, and what was done on it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Turn {
    page: Snapshot,
    choices: Vec<Option<Choice>>,
    made: Option<(Act, ActResult)>,
}

impl Act {
    fn as_action(&self) -> Action {
        let part = self.requirement.as_ref().map(|part| part.text.clone());
        Action { effect: self.effect, part, ..Action::new(&self.control, self.request.clone(), Warrant::Caller) }
    }
}

/// Runs the plan on the turns. `caller` is asked for the choices that the last one lacks.
async fn replay(state: &mut RunState, caller: Option<&World>) -> (Follower, Done) {
    let own = state.clone();
    let mut step = Step::start(|world| async move {
        let (mut follower, fault) = own.begin(world, own.turns[0].page.clone(), Hands::Caller);
        let outcome = if let Some(reason) = fault { Err(reason.into()) } else { follower.follow().await };
        (follower, outcome)
    });
    let (mut at, mut chosen, last) = (0, 0, state.turns.len() - 1);
    let (mut follower, outcome) = loop {
        let (effect, paused) = match step {
            Step::Effect(effect, paused) => (effect, paused),
            Step::Done(output) => break output,
        };
        step = paused.resume(match (effect, state.turns.get_mut(at)) {
            (Effect::Read, Some(turn)) => Reply::Page(turn.page.clone()),
            (effect @ Effect::Choose { .. }, Some(turn)) => {
                chosen += 1;
                match caller.filter(|_| at == last && turn.choices.len() < chosen) {
                    Some(caller) => match caller.ask(effect).await {
                        Reply::Choice(choice) => (turn.choices.push(choice.clone()), Reply::Choice(choice)).1,
                        other => other,
                    },
                    None => Reply::Choice(turn.choices.get(chosen - 1).cloned().flatten()),
                }
            }
            (Effect::Perform(batch), Some(Turn { made: Some((act, result)), .. })) => {
                (at, chosen) = (at + 1, 0);
                let is_asked = (batch.frame_id, batch.actions[0].node) == (act.control.frame_id, act.control.node);
                let instead = Observed { instead: vec![(act.as_action(), result.clone())], ..Observed::default() };
                if is_asked { Reply::performed(vec![result.clone()]) } else { Reply::Observed(instead.into()) }
            }
            _ => Reply::Aborted,
        });
    };
    // What the caller has done after the plan's end is logged all the same.
    for Turn { page, made, .. } in state.turns.iter().skip(at) {
        made.iter().for_each(|(act, result)| note(&mut follower.engine.run, &act.as_action(), result, page));
    }
    state.update(&follower, outcome.as_ref().is_err_and(|stop| matches!(stop, Stop::Aborted)));
    (follower, outcome)
}

fn replayed(state: &RunState) -> (RunState, Follower, Done) {
    let mut state = state.clone();
    let run = Step::<Effect, Reply, _>::start(|_| async move {
        let (follower, outcome) = replay(&mut state, None).await;
        (state, follower, outcome)
    });
    run.run(|_| Reply::Aborted)
}

/// One step of a hand-written loop. It gives the state back, and fails only if the caller's chooser does.
pub fn decide(mut state: RunState, page: Snapshot) -> Operation<Result<(RunState, Next), String>> {
    Step::start(|world| async move {
        state.turns.pop_if(|last| last.made.is_none());
        state.show(&page);
        let (follower, outcome) = replay(&mut state, Some(&world)).await;
        let Run { in_hand, browser: Browser { secrets, .. }, .. } = follower.engine.run;
        let next = match (in_hand, outcome) {
            (_, Err(Stop::Broken(message))) => return Err(message),
            (Some(InHand::Asked(action)), _) => state.act_of(*action, &page).into(),
            (_, Err(Stop::Failed(why))) if why.blocks() => Next::Blocked { reason: secrets.scrub(&why.to_string()) },
            _ => Next::Done,
        };
        Ok((state, next))
    })
}

impl RunState {
    /// Makes `page` that of the turn that is open.
    fn show(&mut self, page: &Snapshot) {
        let choices = self.turns.pop_if(|last| last.made.is_none()).map(|last| last.choices).unwrap_or_default();
        self.turns.push(Turn { page: page.clone(), choices, made: None });
    }

    fn act_of(&self, action: Action, page: &Snapshot) -> Act {
        let index = action.part.as_deref().and_then(|text| self.index_of(text));
        let requirement = index.and_then(|at| self.requirements.get(at)).cloned();
        let (operation, form) = (action.operation().into(), Some(page.form_of(&action.intent.control)));
        let Intent { control, request, .. } = action.intent;
        Act { operation, effect: action.effect, control, request, requirement, index, form }
    }

    /// Brings the members that callers read into line with the run.
    fn update(&mut self, follower: &Follower, goes_on: bool) {
        let (run, draft) = (&follower.engine.run, &follower.engine.run.draft);
        let index = |entry: &usize| self.index_of(&draft.asked(*entry)?.text);
        let acts = || self.turns.iter().rev().filter_map(|turn| turn.made.as_ref());
        let awaiting = acts().next().filter(|(_, result)| result.ok).and_then(|(act, _)| {
            let kind = match act.effect {
                ActEffect::List => Popup::List,
                ActEffect::OpenPicker | ActEffect::PagePicker => Popup::Picker,
                _ => return None,
            };
            let field = acts().find(|(own, _)| own.effect != ActEffect::PagePicker)?;
            Some(Awaiting { kind, index: act.index?, control_id: field.0.control.id.clone() })
        });
        let is_sending = matches!(&run.in_hand, Some(InHand::Asked(action)) if action.is_send());
        let missing: Vec<usize> = draft.missing().iter().filter_map(index).collect();
        let later = if is_sending || (goes_on && !run.forms.tried.is_empty()) { missing.clone() } else { Vec::new() };
        let mut status = vec![Progress::Pending; self.requirements.len()];
        let claims = run.checks.claims.iter().filter(|claim| claim.proof.is_some() || claim.is_unmatched);
        let progress = |is_unmatched| if is_unmatched { Progress::Unmatched } else { Progress::Done };
        let closed = claims.filter_map(|own| Some((self.index_of(&own.part)?, progress(own.is_unmatched))));
        let placed = draft.placements.iter().filter(|own| own.proof.is_some() || own.tries > 0);
        let placed = placed.flat_map(|own| &own.parts).filter_map(index);
        let placed =
            placed.filter(|at| awaiting.as_ref().is_none_or(|own| own.index != *at)).map(|at| (at, Progress::Done));
        let unmatched = missing.iter().filter(|at| !later.contains(at)).map(|at| (*at, Progress::Unmatched));
        closed.chain(placed).chain(unmatched).for_each(|(at, progress)| status[at] = progress);
        let taken: Vec<_> =
            draft.placements.iter().filter_map(|own| Some((own.key(), index(own.parts.first()?)?))).collect();
        let turns = acts().map(|(act, _)| act.effect).take_while(|effect| *effect != ActEffect::OpenPicker);
        self.picker_turns = turns.filter(|effect| *effect == ActEffect::PagePicker).count() as u32;
        self.taken.extend(taken);
        let unmatched = status.iter().positions(|own| *own == Progress::Unmatched);
        self.unmatched = unmatched.map(|at| self.requirements[at].clone()).collect();
        (self.status, self.later, self.awaiting) = (status, later, awaiting);
        (self.refused, self.stale) = (run.log.refused.clone(), run.log.stale);
        (self.filled, self.tried, self.sent_forms) =
            (run.forms.filled.clone(), run.forms.tried.clone(), run.forms.sent.clone());
        (self.pending_send, self.sent) = (run.forms.pending_send.clone(), !run.forms.sent.is_empty());
        (self.history, self.refusals) = (run.log.history.clone(), run.log.refusals.clone());
        self.form = draft.form.clone().or(self.form.take());
    }

    /// Logs an action and what came of it. `page` is the page that it was decided on.
    pub fn record(&mut self, act: &Act, result: &ActResult, page: &Snapshot) {
        self.show(page);
        self.turns.last_mut().into_iter().for_each(|turn| turn.made = Some((act.clone(), result.clone())));
        *self = replayed(self).0;
    }

    /// Settles a send that fired no submit event, from the pages before and after it.
    pub fn confirm_send(&mut self, _before: &Snapshot, after: &Snapshot) {
        self.show(after);
        *self = replayed(self).0;
        self.pending_send = None;
    }
}

/// Judges a run on `page`. After a send, values are read in `sent_from`, the page just before it.
pub fn verify(page: &Snapshot, state: &RunState, sent_from: Option<&Snapshot>) -> Verdict {
    let mut state = state.clone();
    state.show(page);
    let (_, mut follower, outcome) = replayed(&state);
    let stop = outcome.err().map(|stop| if matches!(stop, Stop::Aborted) { Reason::Unfinished.into() } else { stop });
    let mut verdict = follower.conclude(stop.as_ref(), state.is_only_blanks());
    let sent =
        state.turns.iter().rposition(|turn| turn.made.as_ref().is_some_and(|(act, _)| act.effect == ActEffect::Send));
    if let Some((shown, at)) = sent_from.zip(sent) {
        state.turns.truncate(at + 1);
        state.turns[at].made = None;
        let run = replayed(&state).1.engine.run;
        for own in run.draft.placements.iter().filter(|own| !own.sealed) {
            let read = own.locate(shown).map(|control| own.read_back(shown, control, run.terms.calendar.today));
            let Some(Err(reason)) = read.map(|own| own.map_err(Reason::Shows)) else { continue };
            for part in own.parts.iter().filter_map(|at| run.draft.asked(*at)) {
                let failed = Check::new(&part.text, Err(reason.clone()), &run.browser.secrets);
                verdict.checks.iter_mut().filter(|own| own.part == failed.part).for_each(|own| *own = failed.clone());
                verdict.verified = false;
            }
        }
    }
    verdict
}
