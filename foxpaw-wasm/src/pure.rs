//! The package's synchronous functions.

use foxpaw_core::{self as paw, Control, RunState, Snapshot};
use wasm_bindgen::prelude::*;

use crate::json::{Setup, Thrown, assemble, date, read, write};

fn page(json: &str) -> Thrown<Snapshot> {
    read(json, "page")
}

#[wasm_bindgen]
pub fn snapshot(reports: &str) -> Thrown<String> {
    Ok(write(&assemble(reports)?))
}

#[wasm_bindgen]
pub fn parse_goal(setup: &str) -> Thrown<String> {
    Ok(write(&read::<Setup>(setup, "the goal")?.goal()?))
}

#[wasm_bindgen]
pub fn start(setup: &str) -> Thrown<String> {
    Ok(write(&Setup::state(setup)?))
}

#[wasm_bindgen]
pub fn record(state: &str, act: &str, result: &str, on: &str) -> Thrown<String> {
    let mut state: RunState = read(state, "state")?;
    state.record(&read(act, "next")?, &read(result, "result")?, &page(on)?);
    Ok(write(&state))
}

#[wasm_bindgen]
pub fn confirm_send(state: &str, before: &str, after: &str) -> Thrown<String> {
    let mut state: RunState = read(state, "state")?;
    state.confirm_send(&page(before)?, &page(after)?);
    Ok(write(&state))
}

#[wasm_bindgen]
pub fn verify(on: &str, state: &str, sent_from: Option<String>) -> Thrown<String> {
    Ok(write(&paw::verify(&page(on)?, &read(state, "state")?, sent_from.as_deref().map(page).transpose()?.as_ref())))
}

#[wasm_bindgen]
pub fn problem_of(on: &str) -> Thrown<Option<String>> {
    Ok(paw::problem_of(&page(on)?).map(String::from))
}

#[wasm_bindgen]
pub fn page_text(on: &str, most: usize) -> Thrown<String> {
    Ok(paw::page_text(&page(on)?, most))
}

#[wasm_bindgen]
pub fn change_text(before: &str, after: &str, most: usize, target: Option<String>) -> Thrown<String> {
    Ok(write(&paw::change_text(&page(before)?, &page(after)?, most, target.as_deref())))
}

#[wasm_bindgen]
pub fn choose_by_rule(part: &str, controls: &str) -> Thrown<String> {
    Ok(write(&paw::choose_by_rule(&read(part, "requirement")?, &read::<Vec<Control>>(controls, "controls")?)))
}

#[wasm_bindgen]
pub fn extract_by_rule(goal: &str, labels: Vec<String>, today: &str) -> Thrown<String> {
    Ok(write(&paw::extract_by_rule(goal, &labels, date(today)?)))
}

#[wasm_bindgen]
pub fn labels_for_model(controls: &str) -> Thrown<Vec<String>> {
    Ok(paw::labels_for_model(&read::<Vec<Control>>(controls, "controls")?))
}

#[wasm_bindgen]
pub fn resolve_date(text: &str, today: &str) -> Thrown<Option<String>> {
    Ok(paw::resolve_date(text, date(today)?).map(String::from))
}

#[wasm_bindgen]
pub fn read_date(text: &str, format: Option<String>, today: &str) -> Thrown<Option<String>> {
    Ok(paw::read_date(text, format.as_deref(), date(today)?).map(String::from))
}

#[wasm_bindgen]
pub fn format_date(iso: &str, format: Option<String>) -> Thrown<String> {
    Ok(date(iso)?.format(format.as_deref().unwrap_or("YYYY-MM-DD")))
}

#[wasm_bindgen]
pub fn names_value(label: &str, value: &str) -> bool {
    paw::names_value(label, value)
}

#[wasm_bindgen]
pub fn nearly_names(label: &str, value: &str) -> bool {
    paw::nearly_names(label, value)
}

#[wasm_bindgen]
pub fn site_of(url: &str) -> Option<String> {
    paw::site_of(url)
}

#[wasm_bindgen]
pub fn same_site(start: &str, url: &str, allow_hosts: Vec<String>) -> bool {
    paw::same_site(start, url, &allow_hosts)
}

#[wasm_bindgen]
pub fn risky(label: &str) -> Option<String> {
    paw::risky(label).map(String::from)
}

#[wasm_bindgen]
pub fn allowed_by(label: &str, goal: &str) -> bool {
    paw::allowed_by(label, goal)
}

/// A test keeps that file equal to the core's schema, whose generator would add a twentieth to the module.
#[wasm_bindgen]
pub fn plan_schema() -> String {
    include_str!("../../docs/plan.schema.json").into()
}

#[wasm_bindgen]
pub fn bind_recipe(recipe: &str, values: &str) -> Thrown<String> {
    Ok(write(&paw::Recipe::from_json(recipe)?.bind(&read::<Vec<(String, String)>>(values, "values")?)?))
}
