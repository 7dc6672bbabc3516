//! The record of agents' writes, as the background page calls it.

use wasm_bindgen::prelude::*;

use super::{Thrown, read};
use crate::sent::SentCalls;

#[wasm_bindgen(js_name = SentCalls)]
pub struct JsSentCalls(SentCalls);

#[wasm_bindgen(js_class = SentCalls)]
impl JsSentCalls {
    #[wasm_bindgen(constructor)]
    pub fn new(stored: Option<String>, key: &str) -> Thrown<JsSentCalls> {
        Ok(Self(SentCalls::open(stored.as_deref(), key)?))
    }

    #[wasm_bindgen(js_name = objectionTo)]
    pub fn objection_to(&self, call: &str, now: f64) -> Option<String> {
        self.0.objection_to(call, now)
    }

    pub fn begin(&mut self, call: &str, now: f64) {
        self.0.begin(call, now);
    }

    pub fn end(&mut self, call: &str, ending: &str, now: f64) -> Thrown<()> {
        self.0.end(call, read(ending)?, now);
        Ok(())
    }

    pub fn stored(&self) -> Thrown<String> {
        Ok(serde_json::to_string(&self.0)?)
    }
}
