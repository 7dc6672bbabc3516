//! The loans' activity, as the background page calls it.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{Thrown, read};
use crate::activity::{self, Happening, LoanRecord};

#[wasm_bindgen(js_name = Activity)]
pub struct JsActivity(LoanRecord);

#[wasm_bindgen(js_class = Activity)]
impl JsActivity {
    #[wasm_bindgen(constructor)]
    pub fn new(id: &str, site: &str, started_at: f64, ends_at: f64) -> Self {
        Self(LoanRecord::new(id, site, started_at, ends_at))
    }

    pub fn open(json: &str) -> Thrown<JsActivity> {
        Ok(Self(LoanRecord::open(json)?))
    }

    #[wasm_bindgen(js_name = keptDays)]
    pub fn kept_days() -> u32 {
        activity::KEPT_DAYS
    }

    pub fn note(&mut self, happening: Ts<Happening>, at: f64) -> Thrown<()> {
        self.0.note(happening.to_rust()?, at);
        Ok(())
    }

    pub fn amend(&mut self, ends_at: f64, holder: Option<String>) {
        (self.0.ends_at, self.0.holder) = (ends_at, holder.or(self.0.holder.take()));
    }

    #[wasm_bindgen(js_name = isDue)]
    pub fn is_due(&self, now: f64) -> bool {
        self.0.is_due(now)
    }

    #[wasm_bindgen(getter)]
    pub fn record(&self) -> Thrown<Ts<LoanRecord>> {
        Ok(Ts::from_rust(&self.0)?)
    }

    pub fn export(records: &str) -> Thrown<String> {
        let time = |at: f64| js_sys::Date::new(&at.into()).to_iso_string().into();
        Ok(activity::export(&read::<Vec<LoanRecord>>(records)?, time))
    }
}
