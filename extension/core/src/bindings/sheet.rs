//! A file's table, and its batch.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{Thrown, give, give_all, read};
use crate::scope::Press;
use crate::sheet::{
    Batch, Doubt, Entry, Mapping, Moment, Outline, Reading, Recorded, RowCounts, RowReport, RowStatus, Stage, Table,
    Task, Terms, Trust,
};

fn now() -> Moment {
    let now = js_sys::Date::new_0();
    Moment {
        at: now.get_time(),
        day: format!("{}-{:02}-{:02}", now.get_full_year(), now.get_month() + 1, now.get_date()),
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

    #[wasm_bindgen(js_name = mappingFor)]
    pub fn mapping_for(&self, recipe: &str) -> Thrown<Ts<Mapping>> {
        give(Mapping::for_recipe(&self.0, &foxpaw_core::Recipe::from_json(recipe)?))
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

    pub fn begin(&mut self, index: usize) {
        self.0.begin(index);
    }

    pub fn spare(&mut self, index: usize, press: Ts<Press>) -> Thrown<Option<Ts<Entry>>> {
        self.0.spare(index, &press.to_rust()?, now()).map(give).transpose()
    }

    pub fn reach(&mut self, index: usize, milestone: &str) -> Thrown<Option<Ts<Entry>>> {
        self.0.reach(index, read(milestone)?).map(give).transpose()
    }

    #[wasm_bindgen(js_name = statusOf)]
    pub fn status_of(&self, index: usize) -> Thrown<Ts<RowStatus>> {
        give(self.0.status_of(index))
    }

    pub fn record(&mut self, index: usize, result: &str) -> Thrown<Ts<Recorded>> {
        give(self.0.record(index, read(result)?, now()))
    }

    pub fn settle(&mut self, from: Ts<RowStatus>, only: Option<usize>, was_sent: bool) -> Thrown<Vec<Ts<Entry>>> {
        give_all(self.0.settle(from.to_rust()?, only, was_sent, now())?)
    }

    pub fn skip(&mut self, index: usize) -> Thrown<Ts<Entry>> {
        give(self.0.skip(index)?)
    }

    pub fn correct(&mut self, index: usize, cells: &str) -> Thrown<Ts<Entry>> {
        give(self.0.correct(index, &read::<Vec<_>>(cells)?)?)
    }

    pub fn rows(&self, from: usize, most: usize) -> Thrown<Vec<Ts<RowReport>>> {
        give_all(self.0.rows(from, most))
    }

    pub fn outlook(&self) -> Thrown<Ts<crate::sheet::Outlook>> {
        give(self.0.outlook())
    }

    pub fn learn(&mut self, index: usize, ran: &str) -> Thrown<()> {
        self.0.learn(index, read(ran)?);
        Ok(())
    }

    pub fn abandon(&mut self) {
        self.0.abandon();
    }

    #[wasm_bindgen(js_name = takeMigrated)]
    pub fn take_migrated(&mut self) -> Thrown<Vec<Ts<Entry>>> {
        give_all(std::mem::take(&mut self.0.migrated))
    }

    #[wasm_bindgen(js_name = doubtsAbout)]
    pub fn doubts_about(&self, form: &str) -> Thrown<Vec<Ts<Doubt>>> {
        give_all(self.0.doubts_about(read(form)?))
    }

    pub fn notes(&self) -> Vec<String> {
        self.0.notes()
    }

    pub fn tally(&self) -> Thrown<Ts<RowCounts>> {
        give(self.0.tally())
    }

    pub fn troubles(&self, most: usize) -> Thrown<Vec<Ts<RowReport>>> {
        give_all(self.0.troubles(most))
    }

    pub fn export(&self) -> String {
        self.0.export()
    }
}
