//! What an agent is told, and what is saved for it.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{Thrown, give, read};
use crate::agent::Narrowing;
use crate::agent::{self, Route, Sight};
use crate::export::{Export, Spelling};
use crate::file::{self, Arrival};

#[wasm_bindgen]
pub fn route(url: &str, loans: &str, has_borrowed: bool, now: f64) -> Thrown<Ts<Route>> {
    give(agent::route(url, read(loans)?, has_borrowed, now)?)
}

#[wasm_bindgen]
pub fn outline(page: &str, narrowing: Ts<Narrowing>) -> Thrown<Ts<Sight>> {
    give(agent::outline(&read(page)?, &narrowing.to_rust()?)?)
}

#[wasm_bindgen]
pub fn brief(page: &str, candidates: Vec<String>) -> Thrown<Ts<Sight>> {
    give(agent::brief(&read(page)?, &candidates))
}

#[wasm_bindgen]
pub fn change(before: &str, after: &str, target: &str, has_posted: bool) -> Thrown<Ts<Sight>> {
    give(agent::change(&read(before)?, &read(after)?, target, has_posted)?)
}

#[wasm_bindgen]
pub fn text(page: &str, from: usize) -> Thrown<Ts<Sight>> {
    give(agent::text(&read(page)?, from))
}

#[wasm_bindgen(js_name = mayCallPerson)]
pub fn may_call_person(needs: &str, is_lent: bool) -> bool {
    agent::may_call_person(needs, is_lent)
}

#[wasm_bindgen(js_name = pictureScale)]
pub fn picture_scale(width: f64, height: f64, scale: Option<f64>, bytes: Option<usize>) -> Option<f64> {
    agent::picture_scale(width, height, scale.zip(bytes))
}

#[wasm_bindgen(js_name = effectsOf)]
pub fn effects_of(press: &str) -> Thrown<Vec<String>> {
    Ok(crate::effect::effects_of(&read(press)?))
}

#[wasm_bindgen(js_name = exportRows)]
pub fn export_rows(table: &str, spelling: Ts<Spelling>) -> Thrown<Ts<Export>> {
    give(crate::export::export(read(table)?, spelling.to_rust()?))
}

#[wasm_bindgen(js_name = isFile)]
pub fn is_file(content_type: &str, disposition: &str) -> bool {
    file::is_file(content_type, disposition)
}

#[wasm_bindgen(js_name = isPage)]
pub fn is_page(content_type: &str, disposition: &str) -> bool {
    file::is_page(content_type, disposition)
}

#[wasm_bindgen(js_name = checkFile)]
pub fn check_file(arrival: Ts<Arrival>) -> Thrown<()> {
    Ok(file::check(&arrival.to_rust()?)?)
}

#[wasm_bindgen(js_name = isAgentContainer)]
pub fn is_agent_container(name: &str, icon: &str) -> bool {
    foxpaw_bridge::is_agent_container(name, icon)
}

#[wasm_bindgen(js_name = isNearby)]
pub fn is_nearby(host: &str) -> bool {
    agent::is_nearby(host)
}
