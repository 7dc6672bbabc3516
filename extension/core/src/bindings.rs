//! The crate as the background page calls it. Nothing is decided here.

mod activity;
mod agent;
mod history;
mod job;
mod recipe;
mod sent;
mod sheet;
mod stop;

use foxlend_core::Scope;
use foxpaw_core::Snapshot;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::cookies::Cookies;
use crate::hosts::{self, Resource, Suggestion, Target};
use crate::scope::{self, AgentAct, Press, Ruling};

type Thrown<T> = Result<T, JsError>;

/// The packages' own data comes as JSON. The error leaves serde's message out, as that may quote a secret.
fn read<T: DeserializeOwned>(json: &str) -> Thrown<T> {
    serde_json::from_str(json).map_err(|_| JsError::new("an argument has the wrong shape"))
}

fn give<T: Tsify + Serialize>(value: T) -> Thrown<Ts<T>> {
    Ok(Ts::from_rust(&value)?)
}

fn give_all<T: Tsify + Serialize>(values: Vec<T>) -> Thrown<Vec<Ts<T>>> {
    values.into_iter().map(give).collect()
}

fn take_all<T: Tsify + DeserializeOwned>(values: Vec<Ts<T>>) -> Thrown<Vec<T>>
where
    T::JsType: Clone,
{
    values.iter().map(|value| Ok(value.to_rust()?)).collect()
}

fn scope_of(name: String) -> Thrown<Scope> {
    read(&serde_json::Value::from(name).to_string())
}

#[wasm_bindgen]
pub fn shortfall(held: String, needed: String) -> Thrown<Option<String>> {
    Ok(scope::shortfall(scope_of(held)?, scope_of(needed)?))
}

#[wasm_bindgen(js_name = scopesBelow, unchecked_return_type = "import('foxgate').Scope[]")]
pub fn scopes_below(held: String) -> Thrown<Vec<String>> {
    Ok(scope::below(scope_of(held)?).map(|scope| scope::name_of(scope).into()).collect())
}

#[wasm_bindgen(js_name = scopeOfPress, unchecked_return_type = "import('foxgate').Scope")]
pub fn scope_of_press(press: Ts<Press>) -> Thrown<String> {
    Ok(scope::name_of(press.to_rust()?.scope()).into())
}

#[wasm_bindgen]
pub fn rule(page: &str, asked: Ts<AgentAct>, is_command: bool) -> Thrown<Ts<Ruling>> {
    give(scope::rule(&read(page)?, asked.to_rust()?, is_command)?)
}

/// The address of a link. A button has none.
#[wasm_bindgen(js_name = linkOf)]
pub fn link_of(page: &str, id: &str) -> Thrown<Option<String>> {
    let page: Snapshot = read(page)?;
    let control = scope::control_of(&page, id)?;
    Ok(scope::target_of(&page, control).filter(|_| control.href.as_ref().is_some_and(|href| !href.starts_with('#'))))
}

#[wasm_bindgen(js_name = targetOf)]
pub fn target_of(site: &str) -> Thrown<Ts<Target>> {
    give(hosts::target_of(site)?)
}

#[wasm_bindgen]
pub fn suggest(page: &str, resources: Vec<Ts<Resource>>) -> Thrown<Vec<Ts<Suggestion>>> {
    give_all(hosts::suggest(page, &take_all(resources)?))
}

#[wasm_bindgen(js_name = Cookies)]
#[derive(Default)]
pub struct JsCookies(Cookies);

#[wasm_bindgen(js_class = Cookies)]
impl JsCookies {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn note(&mut self, value: &str) {
        self.0.note(value);
    }

    pub fn mask(&self, json: &str) -> Thrown<String> {
        let mut value = read(json)?;
        self.0.mask(&mut value);
        Ok(value.to_string())
    }

    #[wasm_bindgen(js_name = mayPicture)]
    pub fn may_picture(&self, page: &str) -> Thrown<()> {
        Ok(self.0.may_picture(&read(page)?)?)
    }
}
