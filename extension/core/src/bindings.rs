//! The crate as the background page calls it. Nothing is decided here.

mod activity;
mod agent;

use foxlend_core::Scope;
use foxpaw_core::Snapshot;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::cookies::Cookies;
use crate::hosts::{self, Resource, Suggestion, Target};
use crate::scope::{self, Deed, Press, Ruling};
use crate::sheet::{
    Batch, Entry, Mapping, Outline, Reading, Recorded, RowReport, RowStatus, Stage, Table, Tally, Task, Terms, Trust,
};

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
pub fn rule(page: &str, deed: Ts<Deed>, is_command: bool) -> Thrown<Ts<Ruling>> {
    give(scope::rule(&read(page)?, deed.to_rust()?, is_command)?)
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

#[wasm_bindgen(js_name = Table)]
pub struct JsTable(Table);

#[wasm_bindgen(js_class = Table)]
impl JsTable {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8], reading: Ts<Reading>) -> Thrown<JsTable> {
        Ok(Self(Table::read(bytes, &reading.to_rust()?)?))
    }

    pub fn outline(&self) -> Thrown<Ts<Outline>> {
        Ok(Ts::from_rust(&self.0.outline)?)
    }

    pub fn mapping(&self, page: &str) -> Thrown<Ts<Mapping>> {
        give(Mapping::of(&self.0, read(page)?))
    }
}

#[wasm_bindgen(js_name = Batch)]
pub struct JsBatch(Batch);

#[wasm_bindgen(js_class = Batch)]
impl JsBatch {
    /// Uses the table up.
    #[wasm_bindgen(constructor)]
    pub fn new(table: JsTable, terms: Ts<Terms>, key: &str, journal: &str) -> Thrown<JsBatch> {
        let journal = read(journal).map_err(|_| JsError::new("the journal is damaged, so no row is sent"))?;
        Ok(Self(Batch::new(table.0, terms.to_rust()?, key, journal)?))
    }

    #[wasm_bindgen(js_name = holdsSecrets)]
    pub fn holds_secrets(&self) -> bool {
        self.0.holds_secrets()
    }

    pub fn task(&self) -> Thrown<Option<Ts<Task>>> {
        self.0.task().map(give).transpose()
    }

    #[wasm_bindgen(js_name = objectionTo)]
    pub fn objection_to(&self, landed: &str) -> Option<String> {
        self.0.objection_to(landed).map(String::from)
    }

    #[wasm_bindgen(getter)]
    pub fn trust(&self) -> Thrown<Ts<Trust>> {
        Ok(Ts::from_rust(&self.0.trust)?)
    }

    #[wasm_bindgen(setter)]
    pub fn set_trust(&mut self, trust: Ts<Trust>) -> Thrown<()> {
        self.0.trust = trust.to_rust()?;
        Ok(())
    }

    pub fn stage(&self) -> Thrown<Ts<Stage>> {
        give(self.0.trust.stage())
    }

    pub fn approve(&mut self) {
        self.0.trust.approve();
    }

    pub fn covers(&self, press: Ts<Press>) -> Thrown<bool> {
        Ok(self.0.trust.covers(&press.to_rust()?))
    }

    pub fn sending(&mut self, index: usize, press: Ts<Press>) -> Thrown<Ts<Entry>> {
        give(self.0.sending(index, press.to_rust()?))
    }

    pub fn record(&mut self, index: usize, result: &str) -> Thrown<Ts<Recorded>> {
        give(self.0.record(index, read(result)?))
    }

    pub fn settle(&mut self, from: Ts<RowStatus>, only: Option<usize>, was_sent: bool) -> Thrown<Vec<Ts<Entry>>> {
        give_all(self.0.settle(from.to_rust()?, only, was_sent))
    }

    pub fn tally(&self) -> Thrown<Ts<Tally>> {
        give(self.0.tally())
    }

    pub fn troubles(&self, most: usize) -> Thrown<Vec<Ts<RowReport>>> {
        give_all(self.0.troubles(most))
    }

    pub fn export(&self) -> String {
        self.0.export()
    }
}
