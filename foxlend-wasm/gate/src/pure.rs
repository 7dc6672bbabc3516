//! The package's synchronous functions.

use foxgate_shim::{Canonical, Host, Pattern, Suffixes};
use foxlend_js::{JsSuffixes, Thrown, text, to_js};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::gate_error;
use crate::input::copy;

fn with_suffixes<T>(
    api: JsValue,
    parse: impl FnOnce(Option<&dyn Suffixes>) -> Result<T, foxgate_shim::Error>,
) -> Thrown<T> {
    parse(JsSuffixes::given(api).as_ref().map(|list| list as &dyn Suffixes)).map_err(gate_error)
}

#[wasm_bindgen]
pub fn canonical_json(value: &JsValue) -> Thrown<String> {
    Canonical::of(&copy(value)).map(|json| json.as_str().into()).map_err(gate_error)
}

#[wasm_bindgen]
pub fn normalize_host(input: &JsValue) -> Thrown<String> {
    Host::parse(&text(input)).map(|host| host.to_string()).map_err(gate_error)
}

#[wasm_bindgen]
pub fn parse_pattern(pattern: &JsValue, suffixes: JsValue) -> Thrown<JsValue> {
    let pattern = with_suffixes(suffixes, |list| Pattern::parse(&text(pattern), list))?;
    let kind = if matches!(pattern, Pattern::Exact(_)) { "exact" } else { "subdomains" };
    Ok(to_js(&json!({ "kind": kind, "host": pattern.host() })))
}

#[wasm_bindgen]
pub fn matches_pattern(host: &str, kind: &str, own: &str) -> bool {
    if kind == "subdomains" { foxgate_shim::is_under(host, own) } else { host == own }
}

#[wasm_bindgen]
pub fn parse_site(site: &JsValue, suffixes: JsValue) -> Thrown<String> {
    with_suffixes(suffixes, |list| foxgate_shim::parse_site(&text(site), list)).map(|host| host.to_string())
}

#[wasm_bindgen]
pub fn visible_value(value: &JsValue) -> String {
    foxgate_shim::visible_value(&copy(value))
}

#[wasm_bindgen]
pub fn visible_action(action: &JsValue) -> JsValue {
    to_js(&foxgate_shim::visible_action(&copy(action)))
}
