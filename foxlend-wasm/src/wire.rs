//! A lender's wire, with its held requests by number.

use std::collections::BTreeMap;

use foxlend_core::{Hold, MAX_BODY_BYTES, MAX_HOLD_MS, Passage, Scope, Wire, WriteAnswer};
use foxlend_js::{Thrown, from_js, stored_json, to_js};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::lend_error;
use crate::lender::{LenderCore, scope_of};
use crate::pure::argument;

#[wasm_bindgen]
pub struct WireCore {
    wire: Wire,
    held: BTreeMap<u32, Hold>,
    count: u32,
}

#[wasm_bindgen]
impl WireCore {
    #[wasm_bindgen(constructor)]
    pub fn new(lender: &LenderCore, holds_all: bool) -> Self {
        let most = if holds_all { Scope::Pay } else { Scope::Fill };
        Self { wire: Wire::new(lender.lender.clone()).up_to(most), held: BTreeMap::new(), count: 0 }
    }

    pub fn max_body_bytes(&self) -> usize {
        MAX_BODY_BYTES
    }

    pub fn max_hold_ms(&self) -> f64 {
        MAX_HOLD_MS
    }

    pub fn confine(&mut self, store: &str, scope: &JsValue) -> Thrown<()> {
        let scope = (!scope.is_undefined()).then(|| scope_of(scope)).transpose().map_err(lend_error)?;
        self.wire.confine(store, scope);
        Ok(())
    }

    pub fn watches(&self, store: &str) -> bool {
        self.wire.watches(store)
    }

    pub fn knows(&self, store: &str) -> bool {
        self.wire.knows(store)
    }

    pub fn is_needed(&self) -> bool {
        self.wire.is_needed()
    }

    pub fn arrive(&mut self, store: &str, tab: i32, now: f64) {
        self.wire.arrive(store, tab.into(), now);
    }

    pub fn has_socket(&self, store: &str, tab: i32) -> bool {
        self.wire.has_socket(store, tab.into())
    }

    pub fn is_suspect(&self, url: &str) -> bool {
        Wire::is_suspect(url)
    }

    pub fn is_loading(&self, store: &str, tab: i32, now: f64) -> bool {
        self.wire.is_loading(store, tab.into(), now)
    }

    pub fn posts_on_load(&self, store: &str) -> bool {
        self.wire.posts_on_load(store)
    }

    pub fn begin(&mut self, store: &str, tab: i32, step: &JsValue) -> Thrown<()> {
        self.wire.begin(store, tab.into(), argument(step, "the step")?);
        Ok(())
    }

    pub fn end(&mut self, store: &str, tab: i32, now: f64) {
        self.wire.end(store, tab.into(), now);
    }

    /// `undefined` for a request that reads; otherwise `{ receipt }`, and with it `hold`, `shapes` and `isDraft` if it is held.
    pub fn judge(&mut self, request: &JsValue, now: f64) -> Thrown<JsValue> {
        Ok(match self.wire.judge(&argument(request, "the request")?, now) {
            Passage::Free => JsValue::UNDEFINED,
            Passage::Decided(receipt) => to_js(&json!({ "receipt": receipt })),
            Passage::Held(hold) => {
                self.count += 1;
                let answer = to_js(
                    &json!({ "receipt": hold.receipt, "shapes": hold.shapes, "isDraft": hold.is_draft, "hold": self.count }),
                );
                self.held.insert(self.count, hold);
                answer
            }
        })
    }

    /// The receipt, if the request needs no question any more.
    pub fn review(&mut self, hold: u32, now: f64) -> JsValue {
        let receipt = self.held.get(&hold).and_then(|held| self.wire.review(held, now));
        receipt.inspect(|_| _ = self.held.remove(&hold)).map_or(JsValue::UNDEFINED, |receipt| to_js(&receipt))
    }

    /// Anything but one of the answers is a no.
    pub fn decide(&mut self, hold: u32, answer: &JsValue, now: f64) -> JsValue {
        let answer = from_js(answer, "the answer").unwrap_or(WriteAnswer::No);
        self.held.remove(&hold).map_or(JsValue::UNDEFINED, |held| to_js(&self.wire.decide(&held, answer, now)))
    }

    pub fn release(&mut self, hold: u32, now: f64) -> JsValue {
        self.held.remove(&hold).map_or(JsValue::UNDEFINED, |held| to_js(&self.wire.release(&held, now)))
    }

    pub fn rules(&self) -> JsValue {
        to_js(&self.wire.rules())
    }

    pub fn remove_rule(&mut self, id: u32) -> bool {
        self.wire.remove_rule(id)
    }

    pub fn open_rules(&mut self, stored: &JsValue) -> Thrown<()> {
        stored_json(stored).map_or(Ok(()), |json| self.wire.open_rules(&json)).map_err(lend_error)
    }

    pub fn rules_to_store(&self) -> String {
        self.wire.rules_to_store()
    }
}
