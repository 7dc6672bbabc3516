//! The core's operations, stepped from JavaScript.

use foxpaw_core::machine::Step;
use foxpaw_core::{Effect, Operation, Reply, RunOptions, RunState};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::json::{Setup, Thrown, assemble, date, read, write};

#[allow(clippy::large_enum_variant, reason = "a job holds one, which is nearly always the large one")]
enum Stage {
    Asks(Effect, Box<dyn FnOnce(Reply) -> Stage>),
    Ended(String),
}

fn stage<T: Serialize + 'static>(operation: Operation<T>) -> Stage {
    match operation {
        Step::Effect(effect, paused) => Stage::Asks(effect, Box::new(|reply| stage(paused.resume(reply)))),
        Step::Done(output) => Stage::Ended(write(&output)),
    }
}

/// `abilities` names the options that are on.
pub fn options_of(resume: &str, abilities: &str) -> Thrown<RunOptions> {
    let (mut options, has) = (RunOptions::default(), |name| abilities.split(' ').any(|own| own == name));
    (options.approve, options.approve_all, options.approve_plan) =
        (has("approve"), has("approveAll"), has("approvePlan"));
    (options.supervised, options.downloads, options.resume) =
        (has("supervisor"), has("downloader"), read(resume, "resume")?);
    options.milestones = has("onMilestone");
    Ok(options)
}

/// An operation under way. Its result is `{ Ok }` or `{ Err }`, except a run's, which is the result itself.
#[wasm_bindgen]
pub struct Job(Stage);

impl Job {
    pub fn of<T: Serialize + 'static>(operation: Operation<T>) -> Self {
        Self(stage(operation))
    }
}

#[wasm_bindgen]
impl Job {
    pub fn run(setup: &str, resume: &str, abilities: &str) -> Thrown<Job> {
        Ok(Self::of(foxpaw_core::run_task(Setup::state(setup)?, options_of(resume, abilities)?)))
    }

    pub fn preview(setup: &str, page: &str) -> Thrown<Job> {
        Ok(Self::of(foxpaw_core::preview(Setup::state(setup)?, read(page, "page")?)))
    }

    pub fn decide(state: &str, page: &str) -> Thrown<Job> {
        Ok(Self::of(foxpaw_core::decide(read::<RunState>(state, "state")?, read(page, "page")?)))
    }

    pub fn act(control: &str, request: &str, page: &str, today: &str) -> Thrown<Job> {
        Ok(Self::of(foxpaw_core::act(
            read(control, "control")?,
            read(request, "request")?,
            read(page, "page")?,
            date(today)?,
        )))
    }

    /// The effect to carry out, if the job has not ended.
    pub fn effect(&self) -> Option<String> {
        if let Stage::Asks(effect, _) = &self.0 { Some(write(effect)) } else { None }
    }

    /// Answers the effect. `reports` are the frames' own, where the reply comes with a reading of the page.
    pub fn resume(&mut self, reply: &str, reports: Option<String>) {
        let reply = match (serde_json::from_str(reply), reports.map(|reports| assemble(&reports).ok())) {
            (Ok(Reply::Observed(mut observed)), Some(page)) => {
                observed.page = page;
                Reply::Observed(observed)
            }
            (Ok(_), Some(page)) => page.map_or_else(|| Reply::Failed("the page could not be read".into()), Reply::Page),
            (Ok(reply), None) => reply,
            (Err(_), _) => Reply::Failed("the chooser or the read option gave an answer of the wrong shape".into()),
        };
        self.0 = match std::mem::replace(&mut self.0, Stage::Ended(String::new())) {
            Stage::Asks(_, resume) => resume(reply),
            ended => ended,
        };
    }

    /// Gives the result, and frees the job.
    pub fn finish(self) -> String {
        if let Stage::Ended(result) = self.0 { result } else { String::new() }
    }
}
