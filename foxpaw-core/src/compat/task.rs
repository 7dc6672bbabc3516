//! A whole run, or a look at what it would do.

use alloc::string::String;

use super::state::RunState;
use crate::machine::Step;
use crate::page::snapshot::Snapshot;
use crate::run::approval::Approval;
use crate::run::driver::Driver;
use crate::run::effect::{Halt, Operation};
use crate::run::preview::{FormPlan, dry_run};
use crate::run::report::RunResult;
use crate::run::resume::Resume;
use crate::run::slate::Slate;
use crate::run::supervision::Supervision;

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
}

async fn pursue(driver: &mut Driver, is_empty: bool, options: RunOptions) -> Result<(), Halt> {
    if is_empty {
        return Err(Halt::Failed("the goal is empty: say what to do, such as \"email: ana@example.com\"".into()));
    }
    driver.read().await?;
    driver.slate = options.approve_plan.then(|| Slate::new(&driver.page));
    if options.resume.is_some_and(|resume| !driver.run.resume(resume)) {
        return Err(Halt::Failed("resume comes from a run of another goal".into()));
    }
    driver.pursue().await
}

/// Runs a goal or a plan to its end.
pub fn run_task(mut state: RunState, options: RunOptions) -> Operation<RunResult> {
    Step::start(|world| async move {
        let is_empty = state.is_empty();
        let mut driver = Driver::new(world, state.take_run(), Snapshot::default());
        (driver.run.desk.terms.can_go, driver.run.desk.terms.can_save) = (true, options.downloads);
        driver.approval = match (options.approve, options.approve_all) {
            (false, _) => Approval::None,
            (true, false) => Approval::Weighty,
            (true, true) => Approval::All,
        };
        driver.supervision = options.supervised.then(Supervision::default);
        let halt = pursue(&mut driver, is_empty, options).await.err();
        driver.result(halt).await
    })
}

/// Plans a fresh run on `page`, without touching it. It fails only if the caller's chooser does.
pub fn preview(mut state: RunState, page: Snapshot) -> Operation<Result<FormPlan, String>> {
    Step::start(|world| async move {
        dry_run(state.take_run(), &state.requirements, &page, &world).await.map_err(Halt::message)
    })
}
