//! The wasm inside the `foxgate` npm package. It carries effects out, and decides nothing.

mod gate;
mod input;
mod pure;

use foxlend_js::{original, to_js};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../../ts/errors.ts")]
extern "C" {
    type FoxgateError;
    #[wasm_bindgen(constructor)]
    fn new(code: JsValue, message: &str) -> FoxgateError;
}

/// A store's own rejection goes through unwrapped.
fn gate_error(error: foxgate_shim::Error) -> JsValue {
    match &error.fault {
        Some(fault) if error.code == foxgate_shim::ErrorCode::Store => original(fault),
        _ => FoxgateError::new(to_js(&error.code), &error.message).into(),
    }
}
