//! A whole run.

use super::follow::Follower;
use super::report::RunResult;
use super::resume::Resume;
use super::state::RunState;
use crate::engine::{Approval, Done, Operation, PlanApproval, Stop, Supervision, World};
use crate::machine;
use crate::page::Snapshot;
use crate::plan::{Command, Step};
use crate::prelude::*;
use crate::resolve::Hands;

/// How a run is carried out.
#[derive(Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// Ask through [`crate::Effect::Approve`] before a press that pays, sends or deletes.
    pub approve: bool,
    /// With `approve`, also ask before any other press that [`crate::commits`].
    pub approve_all: bool,
    /// Where an earlier run of this goal handed over.
    pub resume: Option<Resume>,
    /// Announce each action through [`crate::Effect::Attempt`], and ask for receipts through [`crate::Effect::Hear`].
    /// A search then needs no approval.
    pub supervised: bool,
    /// With `approve`, show a plan's later writes with its first, and do not ask again for those.
    pub approve_plan: bool,
    /// Files can be saved through [`crate::Effect::Download`]. Without that, a plan that downloads is not begun.
    pub downloads: bool,
    /// Tell of each write that others follow, through [`crate::Effect::Milestone`].
    pub milestones: bool,
}

async fn pursue(follower: &mut Follower, fault: Option<Reason>, options: RunOptions) -> Done {
    let mut is_download = |own: &Step<_>| matches!(own, Step::Do(_, Command::Press(own)) if own.downloads);
    let downloads = follower.ahead().any(|step| step.any(&mut is_download));
    let run = &mut follower.engine.run;
    (run.approvals.reports, run.approvals.reports_milestones) = (true, options.milestones);
    run.approvals.level = match (options.approve, options.approve_all) {
        (false, _) => Approval::None,
        (true, false) => Approval::Weighty,
        (true, true) => Approval::All,
    };
    run.browser.supervision = options.supervised.then(Supervision::default);
    run.browser.read(None).await?;
    run.browser.start.clone_from(&run.browser.page.url);
    run.approvals.plan = options.approve_plan.then(|| PlanApproval::new(&run.browser.page));
    fault.or((downloads && !options.downloads).then_some(Reason::CannotSave)).map_or(Ok(()), Err)?;
    if let Some(resume) = options.resume {
        follower.resume(resume).await?;
    }
    follower.follow().await
}

/// Takes the run as far as its own steps and the rules go.
pub(super) async fn begin_run(state: &RunState, world: World, options: RunOptions) -> (Follower, Option<Stop>) {
    let (mut follower, fault) = state.begin(world, Snapshot::default(), Hands::Browser);
    let stop = match state.is_empty() {
        true => Some(Stop::Broken("the goal is empty: say what to do, such as \"email: ana@example.com\"".into())),
        false => pursue(&mut follower, fault, options).await.err(),
    };
    (follower, stop)
}

/// Hears the last of the supervisor, and gives the result.
pub(super) async fn end_run(mut follower: Follower, state: &RunState, mut stop: Option<Stop>) -> RunResult {
    let (run, mut receipts) = (&mut follower.engine.run, Vec::new());
    let heard = run.browser.hear(true).await.err().filter(|own| own.reason().is_some());
    if let Some(supervision) = run.browser.supervision.take() {
        let is_lacking = match stop.as_ref().map(Stop::reason) {
            None => follower.engine.tables.iter().any(|table| table.rows.is_empty()),
            Some(why) => matches!(why, Some(Reason::NotFound(..) | Reason::NoControl | Reason::Loading)),
        };
        stop = supervision.doubt().filter(|_| is_lacking).map(Stop::from).or(stop);
        let (own, belied) = supervision.close(&mut run.ledger, &run.browser.secrets);
        let is_open = matches!(stop, None | Some(Stop::Ended));
        (receipts, stop) = (own, heard.or(belied.map(Stop::from)).filter(|_| is_open).or(stop));
    }
    follower.result(state, stop, receipts)
}

/// Runs a goal or a plan to its end.
pub fn run_task(state: RunState, options: RunOptions) -> Operation<RunResult> {
    machine::Step::start(|world| async move {
        let (follower, stop) = begin_run(&state, world, options).await;
        end_run(follower, &state, stop).await
    })
}
