//! A run with a model, and that model's endpoint.

use foxpaw_core::Prompt;
use wasm_bindgen::prelude::*;

use crate::job::{Job, options_of};
use crate::json::{Setup, Thrown, read, write};

#[wasm_bindgen]
pub fn run_with_model(setup: &str, resume: &str, abilities: &str, model: &str) -> Thrown<Job> {
    let (options, model) = (options_of(resume, abilities)?, read(model, "the model's budget")?);
    Ok(Job::of(foxpaw_core::run_with_model(Setup::state(setup)?, options, model)))
}

#[wasm_bindgen]
pub fn trial_prompt() -> String {
    write(&Prompt::trial())
}

#[wasm_bindgen]
pub struct Endpoint(foxpaw_core::Endpoint);

#[wasm_bindgen]
impl Endpoint {
    #[wasm_bindgen(constructor)]
    pub fn new(url: &str, model: &str, key: &str) -> Thrown<Endpoint> {
        foxpaw_core::Endpoint::new(url, model, key).map(Self).map_err(|why| JsError::new(&why))
    }

    pub fn timeout() -> u32 {
        foxpaw_core::Endpoint::TIMEOUT
    }

    pub fn host(&self) -> String {
        self.0.host().into()
    }

    pub fn is_loopback(&self) -> bool {
        self.0.is_loopback()
    }

    pub fn post(&self, prompt: &str) -> Thrown<String> {
        Ok(write(&self.0.post(&read(prompt, "the prompt")?)))
    }

    pub fn hear(&mut self, prompt: &str, status: u16, retry_after: &str, body: &str, now: f64) -> Thrown<String> {
        Ok(write(&self.0.hear(&read(prompt, "the prompt")?, status, retry_after, body, (now / 1000.0) as i64)))
    }
}
