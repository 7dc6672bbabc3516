//! What is said of a run that has stopped, and the ways on from it.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{Thrown, give, read};
use crate::stop::{Stop, Stopped, Way};

#[wasm_bindgen(js_name = stopOf)]
pub fn stop_of(result: &str) -> Thrown<Ts<Stop>> {
    give(read::<Stopped>(result)?.stop())
}

#[wasm_bindgen]
pub fn reword(goal: &str, way: Ts<Way>) -> Thrown<Option<String>> {
    Ok(way.to_rust()?.reword(goal))
}

#[wasm_bindgen]
pub fn restep(steps: &str, way: Ts<Way>) -> Thrown<String> {
    let mut steps = read(steps)?;
    way.to_rust()?.restep(&mut steps);
    Ok(steps.to_string())
}
