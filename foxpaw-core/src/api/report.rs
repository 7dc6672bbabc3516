//! What a run did, and what it proved.

use serde_json::Value;

use super::cause::Cause;
use super::follow::Follower;
use super::modelled::{Answer, ModelUse};
use super::ran::hide_secrets;
use super::resume::Resume;
use super::state::RunState;
use super::targets::targets;
use crate::engine::steps::read::Table;
use crate::engine::{InHand, RefusalRecord, StepRecord, Stop};
use crate::page::problem_of;
use crate::plan::Step;
use crate::prelude::*;
use crate::proof::{Aftermath, Check, Delivery, Receipt, Verdict, Write};
use crate::resolve::nearest_controls;

/// How a run ended. Only `verified` says that it succeeded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// There was nothing more to do.
    Done,
    /// Something stood in the way.
    Blocked,
    /// The caller aborted it.
    Stopped,
    /// The browser or the caller's chooser failed.
    Error,
}

/// What a run did, and what it proved. It holds no secret.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RunResult {
    /// The goal.
    pub goal: String,
    /// The last page that was read.
    pub url: String,
    /// How it ended.
    pub status: Status,
    /// What failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// What stood in the way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked_reason: Option<String>,
    /// Whether every part of the goal is proven.
    pub verified: bool,
    /// A check for each part.
    pub checks: Vec<Check>,
    /// What is wrong with the last page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<&'static str>,
    /// Each attempt.
    pub steps: Vec<StepRecord>,
    /// The attempts that were refused.
    pub refusals: Vec<RefusalRecord>,
    /// The parts that no control fits.
    pub unmatched: Vec<String>,
    /// What became of its writes, and so whether it is safe to run the goal again.
    pub delivery: Delivery,
    /// Everything that it did that could write.
    pub writes: Vec<Write>,
    /// The requests that may write, as a supervisor saw them go or be blocked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub receipts: Vec<Receipt>,
    /// The plan as it was understood, a sentence for each step.
    pub plan: Vec<String>,
    /// The typed steps that ran. As a plan, they do the same again.
    pub ran: Vec<Value>,
    /// What to say or do instead, where the words were at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<&'static str>,
    /// Why it has stopped, where a person might get past that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    /// The names that would have fitted the step that failed, or nearly.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<String>,
    /// The same, each as a target that a step can take as it is.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<Value>,
    /// What its `read` steps have read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub data: Vec<Table>,
    /// What a model has done, if one has taken over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<ModelUse>,
    /// Its answer to a question.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<Answer>,
    /// The HTTP status of 400 or more that the run ended on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub http_status: Option<u16>,
    /// What a person must supply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub needs: Option<Handover>,
    /// Once they have, run the goal again with this in its options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resume: Option<Resume>,
}

impl Follower {
    /// Closes every check.
    pub fn conclude(&mut self, stop: Option<&Stop>, is_only_blanks: bool) -> Verdict {
        let unchecked: Vec<String> = self.ahead().flat_map(Step::parts).collect();
        let (run, failure, interrupted) =
            (&mut self.engine.run, stop.and_then(Stop::reason).cloned(), stop.and_then(Stop::breakage));
        let (page, holds) = (run.page(), run.terms.limits.holds);
        let has_pressed = matches!(run.in_hand, Some(InHand::Sent(_) | InHand::Pressed(_)));
        if !has_pressed && !page.url.is_empty() && interrupted.is_none() {
            run.read_draft();
        }
        let (checks, secrets) = (&mut run.checks, &run.browser.secrets);
        if let Some((why, InHand::Sent(_))) = interrupted.clone().zip(run.in_hand.as_ref()) {
            checks.sending = Some(Err(Reason::Interrupted(why)));
        } else if checks.sending.as_ref().is_none_or(Result::is_ok) && !holds && run.draft.has_form_to_send(&page) {
            let failure = failure.clone().filter(|own| *own != Reason::Unfinished);
            checks.sending = Some(Err(failure.map_or(Reason::NotSent, |why| Reason::Withheld(why.into()))));
        }
        let mut reason = failure.clone().unwrap_or(Reason::Unfinished);
        let is_told =
            checks.claims.iter().any(|claim| claim.proof.is_none() || claim.proof == Some(Err(reason.clone())))
                || !run.draft.is_empty() && failure.is_none()
                || checks.sending.as_ref().is_some_and(Result::is_err)
                || matches!(stop, Some(Stop::Ended));
        let unsent = checks.sending.clone().unwrap_or(Err(Reason::NotSent));
        checks.close(core::mem::take(&mut run.draft), &unsent);
        let mut all = checks.checks(&reason, secrets);
        for part in unchecked {
            let is_general = matches!(reason, Reason::Needs(_) | Reason::Unfinished | Reason::Question);
            let is_later = is_told && failure != Some(Reason::Unfinished) && interrupted.is_none();
            let why = if is_later { Reason::NotReached } else { reason.clone() };
            if why == Reason::NoControl {
                let check = checks.open(&part);
                checks.miss(check);
            }
            all.push(Check::new(&part, Err(why), secrets));
            reason = if is_general { reason } else { Reason::NotReached };
        }
        // That nothing was sent proves no goal by itself.
        let is_proven = !all.is_empty() && !is_only_blanks && stop.is_none();
        if holds {
            let proof = if run.forms.sent.is_empty() { Ok("nothing was sent".into()) } else { Err(Reason::WasSent) };
            all.push(Check::new("Form not sent, as asked", proof, secrets));
        } else if let Some(proof) = checks.sending.clone() {
            all.push(Check::new("Form sent", proof, secrets));
        }
        if let Some(reason) = failure.filter(|_| all.iter().all(|check| check.ok)) {
            all.push(Check::new("The plan ran to its end", Err(reason), secrets));
        }
        let problem = problem_of(&page).filter(|problem| *problem != "error page" || !checks.has_seen_gone);
        Verdict { verified: is_proven && all.iter().all(|check| check.ok) && problem.is_none(), checks: all, problem }
    }

    pub fn result(mut self, state: &RunState, stop: Option<Stop>, receipts: Vec<Receipt>) -> RunResult {
        let (failure, run) = (stop.as_ref().and_then(Stop::reason), &self.engine.run);
        let (status, message) = match &stop {
            Some(Stop::Aborted) => (Status::Stopped, None),
            Some(Stop::Broken(message)) => (Status::Error, Some(message)),
            _ => (if failure.is_some_and(Reason::blocks) { Status::Blocked } else { Status::Done }, None),
        };
        let needs = if let Some(Reason::Needs(need)) = failure { Some(*need) } else { None };
        let (page, resume) = (run.page(), needs.and_then(|_| self.resume_point()));
        let may_write =
            |step: &Step<_>| !matches!(step, Step::Do(_, command) if !command.may_write()) && !step.parts().is_empty();
        let is_whole = !self.is_midway && !self.ahead().any(may_write) && run.draft.missing().is_empty();
        let http_status = match &run.in_hand {
            Some(InHand::Sent(from) | InHand::Pressed(from)) => {
                let departure = from.clone().with(run.browser.seen.answer());
                Aftermath::new(&departure, &page, &[], &run.browser.secrets).answers().0
            }
            _ => Some(page.status()).filter(|_| !run.checks.has_seen_gone),
        };
        let (verdict, has_read) = (self.conclude(stop.as_ref(), state.is_only_blanks()), !page.url.is_empty());
        self.ran.steps.iter_mut().for_each(|step| hide_secrets(step, &self.engine.run));
        let (mut run, mut tables) = (self.engine.run, self.engine.tables);
        let secrets = run.browser.secrets.clone();
        let scrub = |text: &str| secrets.scrub(text);
        run.ledger.each_text(scrub);
        let cause = failure.cloned().or_else(|| run.checks.claims.iter().find_map(|claim| claim.proof.clone()?.err()));
        let unmatched = run.checks.claims.iter().filter(|claim| claim.is_unmatched && has_read);
        let mut candidates = cause.as_ref().map(Reason::candidates).unwrap_or_default();
        if let Some(claim) = unmatched.clone().next().filter(|_| candidates.is_empty()) {
            candidates = nearest_controls(&page, &claim.part);
        }
        let lost = unmatched.clone().next().map(|claim| claim.part.clone()).unwrap_or_default();
        let mut writes: Vec<Write> = run.ledger.writes().cloned().collect();
        for (at, edit) in run.edits.iter().filter(|(at, _)| run.ledger.main(*at).is_some()) {
            writes.get_mut(*at).into_iter().for_each(|write| write.edit = Some(edit.clone()));
        }
        let mut targets = targets(&run, self.failed.as_ref(), cause.as_ref(), &candidates);
        targets.iter_mut().for_each(|own| hide_secrets(own, &run));
        for step in &mut run.log.history {
            (step.requirement, step.text) = (step.requirement.as_deref().map(scrub), step.text.as_deref().map(scrub));
        }
        tables
            .iter_mut()
            .flat_map(|table| table.rows.iter_mut().flatten().chain(&mut table.pages))
            .for_each(|cell| *cell = scrub(cell));
        RunResult {
            goal: scrub(&state.goal),
            url: scrub(&page.url),
            status,
            message: message.map(|text| scrub(text)),
            blocked_reason: failure.filter(|_| status == Status::Blocked).map(|reason| scrub(&reason.to_string())),
            verified: verdict.verified,
            checks: verdict.checks,
            problem: verdict.problem.filter(|_| has_read),
            unmatched: unmatched.map(|claim| scrub(&claim.part)).collect(),
            delivery: run.ledger.delivery(is_whole),
            writes,
            cause: cause.as_ref().and_then(|own| Cause::of(own, &lost, &page, &secrets)),
            receipts,
            plan: self.sentences.iter().map(|sentence| scrub(sentence)).collect(),
            ran: self.ran.steps,
            advice: cause.as_ref().and_then(Reason::advice),
            candidates: candidates.iter().map(|name| scrub(name)).collect(),
            targets,
            http_status: http_status.filter(|status| *status >= 400),
            needs,
            resume,
            steps: run.log.history,
            refusals: run.log.refusals,
            data: tables,
            model: None,
            answer: None,
        }
    }
}
