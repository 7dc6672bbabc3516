//! The wasm inside the `foxlend` npm package. It carries effects out, and decides nothing.

mod browser;
mod lender;
mod pure;
mod wire;

use foxlend_js::{original, to_js};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../ts/errors.ts")]
extern "C" {
    type FoxlendError;
    #[wasm_bindgen(constructor)]
    fn new(code: JsValue, message: &str, options: JsValue) -> FoxlendError;
}

fn lend_error(error: foxlend_core::Error) -> JsValue {
    let options = js_sys::Object::new();
    if let Some(fault) = &error.fault {
        _ = js_sys::Reflect::set(&options, &"cause".into(), &original(fault));
    }
    FoxlendError::new(to_js(&error.code), &error.message, options.into()).into()
}
