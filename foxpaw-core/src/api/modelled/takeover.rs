//! Whether a model may take a run over, and what it is told of the goal.

use crate::api::follow::Follower;
use crate::api::{RunState, plan};
use crate::engine::{Approval, Run, Stop};
use crate::plan::Verb;
use crate::planner::model::Intent;
use crate::planner::rules::frame::passwords_in;
use crate::prelude::*;
use crate::proof::Delivery;

pub struct Takeover {
    /// The user's words, with a name in place of each secret.
    pub goal: String,
    pub is_question: bool,
    /// That of written steps, which needs no model.
    pub intent: Option<Intent>,
    /// Why the run could not go on.
    pub cause: Reason,
}

/// Why the steps so far have not succeeded, if they have not.
pub fn cause_of(run: &Run, stop: Option<&Stop>) -> Option<Reason> {
    let failed = run.checks.claims.iter().find_map(|claim| claim.proof.clone()?.err());
    let sending = run.checks.sending.clone().and_then(Result::err);
    let own =
        stop.and_then(Stop::reason).cloned().or(run.draft.absence()).or(run.draft.failure()).or(failed).or(sending);
    own.or(stop.map(|_| Reason::Unfinished))
}

/// Whether other steps might get past it. A person's no, a wall and a limit stand whoever plans.
pub fn is_mendable(reason: &Reason) -> bool {
    use Reason::*;
    match reason {
        Withheld(why) | Unmet(why) | NotDoneFor(_, why) => is_mendable(why),
        Needs(_) | StepLimit | OtherSite | NoSecret(_) | CannotSave | Forbidden(_) | KeyForbidden(_) | Held(_) => false,
        Unapproved(_) | WriteDenied(_) | WriteBlocked(_) | WriteNeedless(_) | WriteUnanswered(_) | AsksMore(_) => false,
        Redirected | ForeignFrame(..) | Unlisted(_) | OtherOrigin(_) | OtherFolder(_) | NotSo(_) | ToSignIn => false,
        _ => true,
    }
}

/// The goal, with the values that were given beside it. Each secret gets a name, which the run is told.
fn words_of(run: &mut Run, state: &RunState) -> String {
    let given = state.requirements.iter().filter(|part| !state.goal.contains(&part.text));
    let line = |part: &crate::plan::Requirement| match part.text.split_once(": ") {
        Some((label, _)) if part.verb == Some(Verb::Blank) => format!("Leave {label} empty."),
        Some((label, value)) => format!("{label}: \"{value}\""),
        None => part.text.clone(),
    };
    let mut goal = [state.goal.clone()].into_iter().chain(given.map(line)).join("\n");
    let sensitive = state
        .requirements
        .iter()
        .filter(|part| part.is_sensitive() && !part.secret)
        .filter_map(|part| part.value.as_deref());
    let figures = state.goal.split(|c: char| !c.is_ascii_digit() && c != ' ' && c != '-').map(str::trim);
    for secret in sensitive.chain(passwords_in(&state.goal)).chain(figures.filter(|own| is_card_number(own))) {
        if goal.contains(secret) && names_in(secret).is_empty() {
            let name = format!("SECRET_{}", run.terms.secrets.len() + 1);
            goal = goal.replace(secret, &format!("{{{{{name}}}}}"));
            run.browser.secrets.add(secret);
            run.terms.secrets.push((name, secret.into()));
        }
    }
    goal
}

/// Only from a run that has written nothing, or whose write the site has turned down.
pub fn takeover(follower: &mut Follower, state: &RunState, stop: Option<&Stop>, given: &[String]) -> Option<Takeover> {
    let run = &mut follower.engine.run;
    let is_unsent = matches!(run.ledger.delivery(true), Delivery::Unsent | Delivery::Rejected);
    let has_gone =
        run.browser.supervision.iter().flat_map(|own| &own.receipts).any(|own| own.sent && own.reason == "approved");
    let is_clean = is_unsent && (!has_gone || run.ledger.delivery(true) == Delivery::Rejected);
    let is_free =
        is_clean && !run.terms.limits.holds && run.checks.settled.is_empty() && stop.and_then(Stop::breakage).is_none();
    let cause = cause_of(run, stop).filter(|cause| is_free && is_mendable(cause))?;
    let intent = match &state.plan {
        Some(json) => {
            // A record that is not there is no fault of the steps.
            let is_lost =
                matches!(&cause, Reason::NotFound(name, ..) | Reason::Several(name, _) if given.contains(name));
            let steps =
                plan::agenda_of(json, run.terms.calendar).ok().filter(|_| !is_lost && run.ledger.count() == 0)?.steps;
            Some(Intent::of_steps(&steps, given)?)
        }
        None => None,
    };
    let from = Takeover { goal: words_of(run, state), is_question: cause == Reason::Question, intent, cause };
    // The rules' own reading of the words no longer counts. Their prohibitions do.
    (run.terms.limits.only_searches, run.gate.limits.only_searches) = (false, false);
    // A model is trusted no more than an agent.
    if run.approvals.level == Approval::Weighty {
        run.approvals.level = Approval::All;
    }
    follower.recover();
    (follower.engine.run.checks.claims, follower.ran, follower.engine.tables) = Default::default();
    Some(from)
}

impl Follower {
    /// Drops what failed steps have left, so that others can be taken.
    pub(super) fn recover(&mut self) {
        let run = &mut self.engine.run;
        run.checks.claims.retain(|claim| matches!(claim.proof, Some(Ok(_))));
        run.checks.sending.take_if(|own| own.is_err());
        (run.draft, run.in_hand, run.forms, run.ties, run.log.refused, run.log.stale) = Default::default();
        (self.levels, self.is_midway, self.failed) = (vec![Default::default()], false, None);
        self.engine.left = Default::default();
    }
}
