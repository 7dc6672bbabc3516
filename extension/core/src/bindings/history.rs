//! A run as the history keeps it.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{Thrown, give};
use crate::history::{self, KeptRun, KeptWrite, Undo};
use crate::scope::Press;

/// How many days a run is kept, and how many runs are.
#[wasm_bindgen(js_name = historyLimits)]
pub fn history_limits() -> Vec<u32> {
    vec![history::KEPT_DAYS, history::MOST_RUNS as u32]
}

#[wasm_bindgen(js_name = RunRecord)]
pub struct JsRun(KeptRun);

#[wasm_bindgen(js_class = RunRecord)]
impl JsRun {
    #[wasm_bindgen(constructor)]
    pub fn new(result: &str, title: String, by: Option<String>, at: f64) -> Thrown<JsRun> {
        Ok(Self(KeptRun::of(result, title, by, at)?))
    }

    pub fn read(stored: &str) -> Thrown<JsRun> {
        Ok(Self(KeptRun::read(stored)?))
    }

    pub fn join(&mut self, row: &JsRun) {
        self.0.join(row.0.clone());
    }

    pub fn conclude(&mut self, verified: bool, checks: &str) -> Thrown<()> {
        self.0.conclude(verified, super::read(checks)?);
        Ok(())
    }

    pub fn text(&self) -> Thrown<String> {
        Ok(serde_json::to_string(&self.0)?)
    }

    pub fn run(&self) -> Thrown<Ts<KeptRun>> {
        give(self.0.clone())
    }

    fn write(&self, at: usize) -> Thrown<&KeptWrite> {
        self.0.writes.get(at).ok_or_else(|| JsError::new("there is no such write"))
    }

    /// Throws why it cannot be undone.
    pub fn undo(&self, write: usize) -> Thrown<Ts<Undo>> {
        give(self.write(write)?.undo()?)
    }

    #[wasm_bindgen(js_name = objectionTo)]
    pub fn objection_to(&self, write: usize, press: Ts<Press>) -> Thrown<Option<String>> {
        Ok(self.write(write)?.objection_to(&press.to_rust()?))
    }

    #[wasm_bindgen(js_name = noteUndoing)]
    pub fn note_undoing(&mut self, write: usize, outcome: String, is_done: bool) {
        if let Some(own) = self.0.writes.get_mut(write) {
            own.undoing = Some((outcome, is_done));
        }
    }
}
