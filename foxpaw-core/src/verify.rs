//! The verdict: a check for each part of the goal, and one for the send.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::outcome::Outcome;
use crate::placement::Want;
use crate::secret::Secrets;
use crate::text::fold;
use crate::vocabulary::messages::{COMPLAINT, MISHAP, REFUSAL};
use crate::{Chooser, RunState, Snapshot, Verb, problem_of, review};

/// One claim, and what backs or breaks it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Check {
    /// The part of the goal.
    pub part: String,
    /// Whether it is proven.
    pub ok: bool,
    /// What the page showed.
    pub evidence: String,
}

/// Whether a run did what its goal says.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// There is a check, every check passes, and the page has no problem.
    pub verified: bool,
    /// The checks, in the goal's order.
    pub checks: Vec<Check>,
    /// What makes the page useless: `captcha`, `empty page` or `error page`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<&'static str>,
}

/// What became of a run's form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Delivery {
    /// Its last step was never sent.
    Unsent,
    /// The site took it.
    Sent,
    /// The site turned it down.
    Rejected,
    /// It may or may not have gone through.
    Unknown,
}

impl Delivery {
    pub(crate) fn of(page: &Snapshot, state: &RunState) -> Self {
        let Some(answer) = state.answer(page) else {
            // A "Continue" may have been the last step, unless the page that it led to has more of the form.
            let is_midway = state.has_form_to_send(page) || !state.reasons.is_empty();
            let is_held_back = state.tried.is_empty()
                || state.withheld.as_ref().is_some_and(|why| is_midway || why.ends_with(UNAPPROVED));
            return match (state.sent, is_held_back) {
                (true, false) => Self::Sent,
                (false, true) => Self::Unsent,
                _ => Self::Unknown,
            };
        };
        // A server that failed, or never answered, may have done the work first.
        let (status, is_unanswered) = answer.answers();
        let is_refusal = |why: &str| match status {
            _ if is_unanswered => false,
            Some(status @ 400..) => status < 500,
            // The words of failure on a page that also says yes may be about something else.
            _ if MISHAP.occur_in(&fold(why)) || answer.says_success() => false,
            _ => problem_of(page).is_none() || [REFUSAL, COMPLAINT].iter().any(|words| words.occur_in(&fold(why))),
        };
        match answer.judge() {
            Outcome::Sent if state.sent => Self::Sent,
            Outcome::Rejected(why) if is_refusal(&why) => Self::Rejected,
            _ => Self::Unknown,
        }
    }
}

pub(crate) const UNAPPROVED: &str = "was not approved";

pub(crate) type Proof = Result<String, String>;

/// Judges a run on `page`. After a send, values are read in `sent_from`, the page just before it.
pub fn verify(page: &Snapshot, state: &RunState, sent_from: Option<&Snapshot>) -> Verdict {
    let mut state = state.clone();
    if let Some(shown) = sent_from.or(state.tried.is_empty().then_some(page)) {
        state.read_back(shown);
        if state.history.is_empty() && state.unmatched.is_empty() && state.chooser == Chooser::Rules {
            state.place_by_rule(shown);
            state.read_back(shown);
        }
    }
    state.judge_press(page);
    conclude(page, &state, None)
}

/// `interrupted` says why the outcome of a send could not be seen.
pub(crate) fn conclude(page: &Snapshot, state: &RunState, interrupted: Option<&str>) -> Verdict {
    let secrets = Secrets::of(state);
    let check = |part: &str, proof: Proof| Check {
        part: secrets.scrub(part),
        ok: proof.is_ok(),
        evidence: secrets.scrub(&proof.unwrap_or_else(|why| why)),
    };
    let send = match interrupted {
        Some(why) => Err(format!("the form may have been sent: {why}")),
        None => send_proof(page, state),
    };
    let has_task = state.requirements.iter().any(|part| part.verb == Some(Verb::Task));
    let goes_on = has_task.then(|| state.answer(page)).flatten().is_some_and(|answer| {
        let is_midway = answer.departure.is_step() && !answer.says_success();
        answer.departure.has_changed(page) && review::is_further_step(page, is_midway)
    });
    let task = if goes_on && send.is_ok() {
        Err("the form goes on, with fields that the goal does not give".into())
    } else {
        send.clone()
    };
    let mut checks: Vec<Check> = (0..state.requirements.len())
        .map(|at| check(&state.requirements[at].text, part_proof(state, at, &task)))
        .collect();
    if !state.submit {
        checks.push(check(
            "Form not sent, as asked",
            if state.sent { Err("the form was sent".into()) } else { Ok("nothing was sent".into()) },
        ));
    } else if !state.tried.is_empty()
        || interrupted.is_some()
        || state.withheld.is_some()
        || state.has_form_to_send(page)
    {
        checks.push(check("Form sent", send));
    }
    let problem = problem_of(page);
    // That nothing was sent proves no goal by itself.
    let is_proven =
        state.requirements.iter().any(|part| part.verb != Some(Verb::Blank)) && checks.iter().all(|check| check.ok);
    Verdict { verified: is_proven && problem.is_none(), checks, problem }
}

pub(crate) fn part_proof(state: &RunState, part: usize, task: &Proof) -> Proof {
    let proofs = state.placements_of(part).map(|placement| {
        let unproven = || placement.failure.clone().unwrap_or_else(|| format!("{}: not read back", placement.label));
        placement.proof.clone().ok_or_else(unproven)
    });
    let proofs: Vec<String> = proofs.collect::<Result<_, _>>()?;
    match state.requirements[part].verb {
        Some(Verb::Add(_)) if !state.placements_of(part).any(|placement| placement.want == Want::Press) => {
            Err("the item was not added".into())
        }
        _ if !proofs.is_empty() => Ok(proofs.join("; ")),
        Some(Verb::Blank) => Ok("the form has no such field".into()),
        Some(Verb::Task) if state.submit => task.clone(),
        Some(Verb::Task) if state.placements.is_empty() => Err("nothing was filled in".into()),
        Some(Verb::Task) => Ok("filled in, and not sent, as asked".into()),
        _ => Err(state.reasons.get(&part).cloned().unwrap_or_else(|| "no control on the page fits this".into())),
    }
}

fn send_proof(page: &Snapshot, state: &RunState) -> Proof {
    if let Some(why) = &state.withheld {
        return Err(format!("the form was not sent: {why}"));
    }
    let has_unsent =
        state.form.as_ref().is_some_and(|form| !state.tried.contains(form)) && state.has_form_to_send(page);
    let Some(answer) = state.answer(page) else {
        return if state.sent && !has_unsent {
            Ok("the run sent the form it filled".into())
        } else {
            Err("the run did not send the form".into())
        };
    };
    let remark = answer.remark().map(|line| format!("; it says {line}")).unwrap_or_default();
    match answer.judge() {
        Outcome::Rejected(why) => Err(why),
        Outcome::NeedsPerson(need) => Err(format!("the form may not have gone through: {}", need.reason())),
        Outcome::Sent if state.sent => Ok("the run sent the form it filled".into()),
        Outcome::Unsettled(why) if state.sent => Err(format!("the form may not have gone through: {why}")),
        Outcome::Silent if state.sent => {
            Err(format!("the form was sent, but the page gives no sign either way{remark}"))
        }
        _ => Err(format!(
            "pressing \"{}\" did not send the form{remark}",
            if answer.departure.button.is_empty() { "Enter" } else { &answer.departure.button }
        )),
    }
}
