//! A whole run: read, decide, act, wait for what that started, and judge.

mod approval;
mod cart;
mod decide;
mod multiple;
mod place;
mod route;
mod send;
mod sender;
mod single;
mod widget;

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

pub use self::decide::{Act, ActEffect, Next, decide};
pub use self::single::act;
use crate::departure::Departure;
use crate::effect::{Halt, World};
use crate::machine::Step;
use crate::outcome::Outcome;
use crate::placement::{Placement, Want};
use crate::secret::Secrets;
use crate::text::hash;
use crate::verify::{UNAPPROVED, conclude, part_proof};
use crate::wall::{is_loading, wall};
use crate::{
    ActResult, Activity, Batch, Check, Delivery, Effect, Op, Operation, Performed, Refusal, RefusalRecord, Reply,
    RunState, Snapshot, StepRecord, Targeted, problem_of, same_site,
};

/// How long a request that an action started is waited for.
const BUSY_MS: f64 = 30_000.0;
/// How long a page that shows no sign of a send gets to show one.
const SILENCE_MS: f64 = 3000.0;
/// How long a new page that says nothing either way gets to say no.
const LINGER_MS: f64 = 1000.0;
/// How long a page that is blank, or says that it is loading, gets to bring its form.
const LOADING_MS: f64 = 8000.0;
/// How long a list, a calendar or a missing field gets to appear.
const APPEAR_MS: f64 = 600.0;

/// What only a person can supply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Handover {
    /// A sign-in.
    SignIn,
    /// A one-time code.
    Code,
    /// A captcha. We never solve one.
    Captcha,
}

impl Handover {
    pub(crate) fn reason(self) -> &'static str {
        match self {
            Self::SignIn => "the page asks for a sign-in",
            Self::Code => "the page asks for a one-time code",
            Self::Captcha => "captcha",
        }
    }
}

/// Lets the same goal go on after a handover, without repeating a send. It holds no secret.
#[derive(Clone, Serialize, Deserialize)]
pub struct Resume {
    goal: u32,
    proofs: Vec<(usize, String)>,
    departure: Option<Departure>,
}

/// How a run is carried out.
#[derive(Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// Ask through [`Effect::Approve`] before a press that pays, sends or deletes.
    pub approve: bool,
    /// With `approve`, also ask before any other press that [`crate::commits`].
    pub approve_all: bool,
    /// Where an earlier run of this goal handed over.
    pub resume: Option<Resume>,
}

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
    /// What became of the form, and so whether it is safe to run the goal again.
    pub delivery: Delivery,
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

/// Runs a goal to its end.
pub fn run_task(state: RunState, options: RunOptions) -> Operation<RunResult> {
    Step::start(|world| async move {
        let mut run = Run::new(world, state, Snapshot::default());
        let ending = run.pursue(options).await;
        run.result(ending)
    })
}

struct Run {
    world: World,
    state: RunState,
    page: Snapshot,
    /// A send is on its way, and its outcome has not been seen.
    sending: bool,
}

fn goal_hash(state: &RunState) -> u32 {
    let secrets = Secrets::of(&RunState { requirements: state.requirements.clone(), ..RunState::default() });
    hash(&state.requirements.iter().map(|part| secrets.scrub(&part.text)).collect::<Vec<_>>().join("\n"))
}

impl Run {
    fn new(world: World, state: RunState, page: Snapshot) -> Self {
        Self { world, state, page, sending: false }
    }

    /// Gives the reason, if it ends blocked.
    async fn pursue(&mut self, options: RunOptions) -> Result<Option<String>, Halt> {
        if self.state.requirements.is_empty() {
            return Err(Halt::Failed("the goal is empty: say what to do, such as \"email: ana@example.com\"".into()));
        }
        self.read().await?;
        options.resume.map_or(Ok(()), |resume| self.resume(resume))?;
        let (start, mut waited) = (self.page.url.clone(), 0.0);
        loop {
            if !same_site(&start, &self.page.url, &self.state.allow_hosts) {
                return Ok(Some("the page moved to another site".into()));
            }
            let patience = if is_loading(&self.page) { LOADING_MS } else { APPEAR_MS };
            let act = match decide::next(&mut self.state, &self.page, &self.world).await? {
                Next::Act(act) => *act,
                // A page that is still building itself may yet bring what is missing.
                _ if waited < patience && self.state.may_improve(&self.page) => {
                    waited += self.watch(0, patience - waited).await?.ms.max(50.0);
                    self.state.withheld = None;
                    continue;
                }
                Next::Blocked { reason } => return Ok(Some(reason)),
                Next::Done => return Ok(None),
            };
            if let Some(press) =
                self.state.press_to_approve(&act, &self.page, options.approve_all).filter(|_| options.approve)
            {
                match self.world.ask(Effect::Approve(press)).await {
                    Reply::Approved(true) => {}
                    Reply::Approved(false) => {
                        let reason = alloc::format!("pressing \"{}\" {UNAPPROVED}", act.control.label);
                        return Ok(Some(self.state.withheld.insert(reason).clone()));
                    }
                    other => return Err(other.into()),
                }
            }
            self.carry_out(act).await?;
            waited = 0.0;
        }
    }

    fn resume(&mut self, resume: Resume) -> Result<(), Halt> {
        if resume.goal != goal_hash(&self.state) {
            return Err(Halt::Failed("resume comes from a run of another goal".into()));
        }
        for (part, proof) in resume.proofs {
            let blank =
                Placement::new(&Snapshot::default(), &Default::default(), alloc::vec![part], Want::Press, false);
            self.state.placements.push(Placement { proof: Some(proof), tries: 1, sealed: true, ..blank });
        }
        if let Some(departure) = resume.departure {
            self.state.pending_send.clone_from(&departure.form);
            self.state.tried.extend(departure.form.clone());
            self.state.mark_sent();
            self.state.departure = Some(Departure::resumed(departure));
        }
        Ok(())
    }

    async fn read(&mut self) -> Result<(), Halt> {
        match self.world.ask(Effect::Read).await {
            Reply::Page(page) => self.page = page,
            other => return Err(other.into()),
        }
        Ok(())
    }

    async fn ask(&self, effect: Effect) -> Result<Performed, Halt> {
        match self.world.ask(effect).await {
            Reply::Performed(performed) => Ok(*performed),
            Reply::Done => Ok(Performed { ms: f64::INFINITY, ..Performed::default() }),
            other => Err(other.into()),
        }
    }

    async fn take_page(&mut self, performed: &mut Performed) -> Result<(), Halt> {
        match performed.page.take() {
            Some(page) => self.page = page,
            None => self.read().await?,
        }
        Ok(())
    }

    async fn watch(&mut self, frame_id: i64, ms: f64) -> Result<Performed, Halt> {
        let mut performed = self.ask(Effect::Watch { frame_id, ms: ms as u32 }).await?;
        self.take_page(&mut performed).await.map(|()| performed)
    }

    /// Does an action, together with the independent ones that follow it, and waits for what they started.
    async fn carry_out(&mut self, first: Act) -> Result<(), Halt> {
        let (frame_id, effect) = (first.control.frame_id, first.effect);
        let is_press = effect == ActEffect::Send || (effect == ActEffect::Done && first.request.op == Op::Click);
        let acts = self.state.batch_from(first, &self.page);
        let target = |act: &Act| Targeted {
            node: act.control.node,
            guard: act.control.guard.clone(),
            request: act.request.clone(),
        };
        let key = self.page.frame(frame_id).map(|frame| frame.key.clone()).unwrap_or_default();
        self.sending = effect == ActEffect::Send;
        let mut performed =
            self.ask(Effect::Perform(Batch { frame_id, key, actions: acts.iter().map(target).collect() })).await?;
        if performed.results.is_empty() {
            // A press that got no answer may well have landed, so it is never repeated: the page will tell.
            let lost = ActResult::refused(Refusal::Navigated, "the page was replaced");
            performed.results.push(if is_press { ActResult::done() } else { lost });
        }
        let (before, secrets) = (self.state.history.len(), Secrets::of(&self.state));
        for (act, result) in acts.iter().zip(&performed.results) {
            self.state.apply(act, &single::judged(act, result), &self.page, &secrets);
        }
        let is_done = performed.results.iter().all(|result| result.ok);
        self.sending &= is_done;
        let is_press = is_press || (is_done && self.state.note_self_saving(&acts, &self.page));
        if let reply @ (Reply::Aborted | Reply::Failed(_)) =
            self.world.ask(Effect::Steps(self.state.history[before..].to_vec())).await
        {
            return Err(reply.into());
        }
        let departed = if self.sending { core::mem::take(&mut self.page) } else { Snapshot::default() };
        self.take_page(&mut performed).await?;
        self.await_calm(frame_id, performed.activity, is_press && is_done).await?;
        if self.sending {
            self.state.confirm_send(&departed, &self.page);
        }
        self.sending = false;
        Ok(())
    }

    async fn await_calm(&mut self, frame_id: i64, mut activity: Activity, is_press: bool) -> Result<(), Halt> {
        let (mut total, mut idle) = (0.0, 0.0);
        loop {
            if let Some(departure) = self.state.departure.as_mut().filter(|_| is_press) {
                departure.activity.absorb(activity.clone());
            }
            let answer = self.sending.then(|| self.state.aftermath(&self.page)).flatten();
            let (outcome, is_tentative) =
                answer.map_or((None, false), |seen| (Some(seen.judge()), seen.is_tentative()));
            let patience = match outcome {
                Some(Outcome::Silent) => SILENCE_MS,
                // An app may draw its first content a moment after its document has loaded.
                Some(_) if problem_of(&self.page) == Some("empty page") => SILENCE_MS,
                Some(Outcome::Sent) if is_tentative => LINGER_MS,
                None if self.state.awaits_popup(&self.page) || (is_press && self.state.awaits_change(&self.page)) => {
                    APPEAR_MS
                }
                _ => 0.0,
            };
            let left = if activity.busy { BUSY_MS - total } else { patience - idle };
            if left <= 0.0 {
                return Ok(());
            }
            let performed = self.watch(frame_id, left).await?;
            total += performed.ms.max(5.0);
            idle += if activity.busy { 0.0 } else { performed.ms.max(5.0) };
            activity = performed.activity;
        }
    }

    fn result(mut self, ending: Result<Option<String>, Halt>) -> RunResult {
        let (status, message, blocked_reason) = match ending {
            Ok(None) => (Status::Done, None, None),
            Ok(reason) => (Status::Blocked, None, reason),
            Err(Halt::Aborted) => (Status::Stopped, None, None),
            Err(Halt::Failed(message)) => (Status::Error, Some(message), None),
        };
        if self.state.departure.is_none() && status != Status::Error && !self.sending {
            self.state.read_back(&self.page);
        }
        self.state.later.clear();
        self.state.summarise();
        let interrupted = self.sending.then(|| message.as_deref().unwrap_or("the run was stopped"));
        let (verdict, secrets) = (conclude(&self.page, &self.state, interrupted), Secrets::of(&self.state));
        let needs = wall(&self.page).filter(|need| blocked_reason.as_deref() == Some(need.reason()));
        let has_read = !self.page.url.is_empty();
        let own_status = || self.page.frame(0).and_then(|frame| frame.status);
        let http_status = self.state.aftermath(&self.page).map_or_else(own_status, |seen| seen.answers().0);
        RunResult {
            delivery: if self.sending { Delivery::Unknown } else { Delivery::of(&self.page, &self.state) },
            http_status: http_status.filter(|status| *status >= 400),
            goal: secrets.scrub(&self.state.goal),
            url: secrets.scrub(&self.page.url),
            status,
            message: message.map(|text| secrets.scrub(&text)),
            blocked_reason: blocked_reason.map(|text| secrets.scrub(&text)),
            verified: verdict.verified && status == Status::Done,
            checks: verdict.checks,
            problem: verdict.problem.filter(|_| has_read),
            unmatched: self.state.unmatched.iter().filter(|_| has_read).map(|part| secrets.scrub(&part.text)).collect(),
            resume: needs.map(|_| self.resume_point(&secrets)),
            needs,
            steps: self.state.history,
            refusals: self.state.refusals,
        }
    }

    fn resume_point(&self, secrets: &Secrets) -> Resume {
        let is_behind = |part: &usize| self.state.placements_of(*part).all(|placement| placement.sealed);
        let proof = |part| Some((part, secrets.scrub(&part_proof(&self.state, part, &Err(String::new())).ok()?)));
        Resume {
            goal: goal_hash(&self.state),
            proofs: (0..self.state.requirements.len()).filter(is_behind).filter_map(proof).collect(),
            departure: self
                .state
                .departure
                .clone()
                .filter(|departure| departure.form.is_some())
                .map(Departure::resumed),
        }
    }
}
