//! What a run did, and what it proved.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde::Serialize;

use super::effect::Halt;
use super::gather::Table;
use super::log::{RefusalRecord, StepRecord};
use super::phase::Phase;
use super::resume::Resume;
use super::tally::{Check, Verdict};
use super::{Ending, Run};
use crate::page::problem::problem_of;
use crate::page::snapshot::Snapshot;
use crate::proof::ledger::{Delivery, Write};
use crate::proof::receipt::Receipt;
use crate::resolve::control::nearest_controls;
use crate::words::reason::{Handover, Reason};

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
    /// The requests that may write, as a supervisor saw them go or be blocked. The site's own are left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub receipts: Vec<Receipt>,
    /// The plan as it was understood, a sentence for each step.
    pub plan: Vec<String>,
    /// What to say or do instead, where the words were at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<&'static str>,
    /// The names that would have fitted the step that failed, or nearly.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<String>,
    /// What its `read` steps have read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub data: Vec<Table>,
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

impl Run {
    pub fn failure(&self) -> Option<&Reason> {
        if let Some(Ending::Failed(reason)) = &self.ending { Some(reason) } else { None }
    }

    /// Closes every check. `interrupted` says why the outcome of a write could not be seen.
    pub fn conclude(&mut self, page: &Snapshot, interrupted: Option<&str>) -> Verdict {
        let (failure, is_in_flight) = (self.failure().cloned(), self.is_in_flight());
        let is_sending = self.answer().is_some_and(|answer| answer.sent_from().is_some());
        let desk = &mut self.desk;
        if !is_in_flight && !page.url.is_empty() && interrupted.is_none() {
            desk.draft.read_back(page, desk.terms.calendar.today);
        }
        let holds = desk.gate.limits.holds;
        if let Some(why) = interrupted.filter(|_| is_sending) {
            desk.tally.sending = Some(Err(Reason::Interrupted(why.into())));
        } else if desk.tally.sending.as_ref().is_none_or(Result::is_ok) && !holds && desk.draft.has_form_to_send(page) {
            desk.tally.sending = Some(Err(failure.clone().map_or(Reason::NotSent, |why| Reason::Withheld(why.into()))));
        }
        let mut reason = failure.clone().unwrap_or(Reason::Unfinished);
        let is_told = desk.tally.claims.iter().any(|claim| !matches!(claim.proof, Some(Ok(_))))
            || !desk.draft.lines.is_empty()
            || desk.tally.sending.as_ref().is_some_and(Result::is_err);
        let unsent = desk.tally.sending.clone().unwrap_or(Err(Reason::NotSent));
        desk.tally.close(core::mem::take(&mut desk.draft), &unsent);
        let mut checks = desk.tally.checks(&reason, &desk.secrets);
        for part in self.stack.iter().rev().flat_map(Phase::unchecked) {
            let why = if is_told && self.ending.is_some() { Reason::NotReached } else { reason.clone() };
            checks.push(Check::new(&part, Err(why), &desk.secrets));
            reason = if matches!(reason, Reason::Needs(_) | Reason::Unfinished | Reason::Question) {
                reason
            } else {
                Reason::NotReached
            };
        }
        // That nothing was sent proves no goal by itself.
        let is_proven = !checks.is_empty() && !desk.tally.is_only_blanks;
        if holds {
            let proof = if desk.forms.sent.is_empty() { Ok("nothing was sent".into()) } else { Err(Reason::WasSent) };
            checks.push(Check::new("Form not sent, as asked", proof, &desk.secrets));
        } else if let Some(proof) = desk.tally.sending.clone() {
            checks.push(Check::new("Form sent", proof, &desk.secrets));
        }
        if let Some(reason) = failure.as_ref().filter(|_| checks.iter().all(|check| check.ok)) {
            checks.push(Check::new("The plan ran to its end", Err(reason.clone()), &desk.secrets));
        }
        let problem = problem_of(page).filter(|problem| *problem != "error page" || !desk.tally.has_seen_gone);
        Verdict { verified: is_proven && checks.iter().all(|check| check.ok) && problem.is_none(), checks, problem }
    }

    pub fn result(mut self, page: &Snapshot, halt: Option<Halt>) -> RunResult {
        let failure = self.failure().cloned();
        let (status, message) = match halt {
            Some(Halt::Aborted) => (Status::Stopped, None),
            Some(Halt::Failed(message)) => (Status::Error, Some(message)),
            None if failure.as_ref().is_some_and(Reason::blocks) => (Status::Blocked, None),
            None => (Status::Done, None),
        };
        let needs = if let Some(Reason::Needs(need)) = failure { Some(need) } else { None };
        let resume = needs.and_then(|_| self.resume_point());
        let is_whole = !self.stack.iter().any(Phase::may_write) && self.desk.draft.missing().is_empty();
        let own_status = page.frame(0).and_then(|frame| frame.status).filter(|_| !self.desk.tally.has_seen_gone);
        let http_status = self.answer().map_or(own_status, |answer| answer.status(page, &self.desk));
        let interrupted = matches!(status, Status::Stopped | Status::Error)
            .then(|| message.as_deref().unwrap_or("the run was stopped"));
        let (verdict, has_read) = (self.conclude(page, interrupted), !page.url.is_empty());
        let Self { mut desk, sentences, .. } = self;
        let scrub = |text: &str| desk.secrets.scrub(text);
        desk.ledger.each_text(scrub);
        let cause = failure.clone().or_else(|| desk.tally.claims.iter().find_map(|claim| claim.proof.clone()?.err()));
        let unmatched = desk.tally.claims.iter().filter(|claim| claim.is_unmatched && has_read);
        let mut candidates = cause.as_ref().map(Reason::candidates).unwrap_or_default();
        if let Some(claim) = unmatched.clone().next().filter(|_| candidates.is_empty()) {
            candidates = nearest_controls(page, &claim.part);
        }
        for step in &mut desk.log.history {
            (step.requirement, step.text) = (step.requirement.as_deref().map(scrub), step.text.as_deref().map(scrub));
        }
        desk.tables.iter_mut().flat_map(|table| &mut table.rows).flatten().for_each(|cell| *cell = scrub(cell));
        RunResult {
            goal: scrub(&desk.gate.goal),
            url: scrub(&page.url),
            status,
            message: message.as_deref().map(scrub),
            blocked_reason: failure.filter(|_| status == Status::Blocked).map(|reason| scrub(&reason.to_string())),
            verified: verdict.verified && status == Status::Done,
            checks: verdict.checks,
            problem: verdict.problem.filter(|_| has_read),
            unmatched: unmatched.map(|claim| scrub(&claim.part)).collect(),
            delivery: desk.ledger.delivery(is_whole),
            writes: desk.ledger.writes().cloned().collect(),
            receipts: Vec::new(),
            plan: sentences.iter().map(|sentence| scrub(sentence)).collect(),
            advice: cause.as_ref().and_then(Reason::advice),
            candidates: candidates.iter().map(|name| scrub(name)).collect(),
            http_status: http_status.filter(|status| *status >= 400),
            needs,
            resume,
            steps: desk.log.history,
            refusals: desk.log.refusals,
            data: desk.tables,
        }
    }
}
