//! Running a job, showing one, and its schedule.

use foxpaw_core::machine::Step;
use serde_json::json;
use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{Thrown, give, read};
use crate::job::schedule::When;
use crate::job::{self, Errand, Job, JobDraft, JobEffect, JobRecording, JobReply, JobReport, JobSetup, Operation};
use crate::scope::Press;

enum Stage {
    Asks(JobEffect, Box<dyn FnOnce(JobReply) -> Stage>),
    Ended(String),
}

fn stage<T: 'static>(operation: Operation<T>, spell: fn(T) -> serde_json::Value) -> Stage {
    match operation {
        Step::Effect(effect, paused) => Stage::Asks(effect, Box::new(move |reply| stage(paused.resume(reply), spell))),
        Step::Done(output) => Stage::Ended(spell(output).to_string()),
    }
}

/// An operation on a job, under way.
#[wasm_bindgen]
pub struct JobWork(Stage);

#[wasm_bindgen]
impl JobWork {
    /// It ends with a `JobReport`.
    pub fn run(file: &str, setup: Ts<JobSetup>) -> Thrown<JobWork> {
        Ok(Self(stage(job::run(Job::from_json(file)?, setup.to_rust()?)?, |report: JobReport| json!(report))))
    }

    /// It ends with `{ file }` or `{ error }`.
    pub fn write(name: String, goal: String, addresses: Vec<String>) -> JobWork {
        let spell = |own: Result<String, crate::Error>| {
            own.map_or_else(|why| json!({ "error": why.0 }), |file| json!({ "file": file }))
        };
        Self(stage(job::write(name, goal, addresses), spell))
    }

    /// A `JobEffect` as JSON, if it has not ended.
    pub fn effect(&self) -> Option<String> {
        if let Stage::Asks(effect, _) = &self.0 { Some(json!(effect).to_string()) } else { None }
    }

    pub fn resume(&mut self, reply: &str) -> Thrown<()> {
        let reply = read(reply)?;
        self.0 = match std::mem::replace(&mut self.0, Stage::Ended(String::new())) {
            Stage::Asks(_, resume) => resume(reply),
            ended => ended,
        };
        Ok(())
    }

    pub fn outcome(&self) -> String {
        if let Stage::Ended(outcome) = &self.0 { outcome.clone() } else { String::new() }
    }
}

/// Describes a job's file, or a recipe's as a job.
#[wasm_bindgen(js_name = describeJob)]
pub fn describe_job(file: &str) -> Thrown<Ts<crate::recipe::Summary>> {
    give(crate::recipe::Summary::of_job(Job::from_json(file)?))
}

/// How many writes a press counts for.
#[wasm_bindgen(js_name = costOf)]
pub fn cost_of(errand: &str, press: Ts<Press>) -> Thrown<usize> {
    Ok(read::<Errand>(errand)?.cost_of(&press.to_rust()?))
}

#[wasm_bindgen(js_name = jobCovers)]
pub fn job_covers(errand: &str, press: Ts<Press>, spent: usize) -> Thrown<bool> {
    Ok(read::<Errand>(errand)?.covers(&press.to_rust()?, spent))
}

#[wasm_bindgen(js_name = timeAfter)]
pub fn time_after(when: Ts<When>, last: &str) -> Thrown<String> {
    Ok(when.to_rust()?.after(last)?)
}

#[wasm_bindgen(js_name = timesOf)]
pub fn times_of(when: Ts<When>) -> Thrown<String> {
    Ok(when.to_rust()?.sentence()?)
}

#[wasm_bindgen(js_name = fileName)]
pub fn file_name(url: &str, disposition: &str) -> String {
    crate::file::name_of(url, disposition)
}

#[wasm_bindgen(js_name = JobRecording)]
#[derive(Default)]
pub struct JsRecording(JobRecording);

#[wasm_bindgen(js_class = JobRecording)]
impl JsRecording {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn note(&mut self, gesture: &str) -> Thrown<()> {
        self.0.note(&read(gesture)?);
        Ok(())
    }

    pub fn sentences(&self) -> Vec<String> {
        self.0.sentences()
    }

    pub fn draft(&self) -> JsDraft {
        JsDraft(self.0.draft())
    }
}

#[wasm_bindgen(js_name = JobDraft)]
pub struct JsDraft(JobDraft);

#[wasm_bindgen(js_class = JobDraft)]
impl JsDraft {
    #[wasm_bindgen(js_name = dateColumns)]
    pub fn date_columns(&self) -> Vec<String> {
        self.0.date_columns.clone()
    }

    pub fn entry(&self, name: &str, key: &str, today: String) -> Thrown<Option<Ts<job::JobEntry>>> {
        self.0.entry(name, key, today).map(give).transpose()
    }

    pub fn file(&self, name: &str, column: Option<String>, span: Option<String>) -> Thrown<String> {
        Ok(self.0.file(name, column.zip(span))?)
    }
}
