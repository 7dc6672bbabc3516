//! The package's synchronous functions.

use foxgate_shim::Suffixes;
use foxlend_core::{Cookie, CopyOptions, ErrorCode, Request, Standing, Verdict};
use foxlend_js::{JsSuffixes, Thrown, begin, from_js, member, text, to_js};
use serde::de::DeserializeOwned;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::lend_error;

pub fn argument<T: DeserializeOwned>(value: &JsValue, what: &str) -> Thrown<T> {
    from_js(value, what).map_err(|fault| js_sys::TypeError::new(&fault.message).into())
}

#[wasm_bindgen]
pub fn host_of(input: &JsValue) -> Thrown<String> {
    foxlend_core::host_of(&text(input)).map(|host| host.to_string()).map_err(lend_error)
}

#[wasm_bindgen]
pub fn domain_with_default_rule(api: JsValue, host: &str) -> Option<String> {
    let known = || begin(&api, "getKnownSuffix", &[host.into()]).is_ok_and(|suffix| suffix.is_truthy());
    JsSuffixes(api.clone()).domain(host).or_else(|| foxlend_core::domain_by_default_rule(host, known).map(String::from))
}

#[wasm_bindgen]
pub fn site_of(host: &JsValue, suffixes: JsValue) -> Thrown<String> {
    let site = foxlend_core::host_of(&text(host)).and_then(|host| foxlend_core::site_of(&host, &JsSuffixes(suffixes)));
    site.map(|site| site.to_string()).map_err(lend_error)
}

#[wasm_bindgen]
pub fn loan_patterns(input: &JsValue) -> Thrown<Vec<String>> {
    let host = foxlend_core::host_of(&text(&member(input, "host"))).map_err(lend_error)?;
    let extent = argument::<Option<_>>(&member(input, "match"), "match")?.unwrap_or_default();
    let allow = from_js::<Option<Vec<String>>>(&member(input, "allow"), "allow");
    let allow = allow.map_err(|fault| lend_error(ErrorCode::BadAllow.because(fault.message)))?.unwrap_or_default();
    foxlend_core::loan_patterns(&host, extent, &allow, &JsSuffixes(member(input, "publicSuffix"))).map_err(lend_error)
}

#[wasm_bindgen]
pub fn plan_copy(cookies: &JsValue, options: &JsValue, suffixes: JsValue) -> Thrown<JsValue> {
    let (cookies, options): (Vec<Cookie>, CopyOptions) = (argument(cookies, "cookies")?, argument(options, "options")?);
    foxlend_core::plan_copy(&cookies, &options, &JsSuffixes(suffixes)).map(|plan| to_js(&plan)).map_err(lend_error)
}

pub fn request<'a>(url: &'a str, store: &'a str, kind: &'a str, method: &'a str) -> Request<'a> {
    let mut request = Request::new(url, store);
    (request.kind, request.method) = (kind, method);
    request
}

pub fn verdict_to_js(verdict: &Verdict) -> JsValue {
    let Verdict::Block(blocked) = verdict else { return to_js(&json!({ "block": false })) };
    let mut answer = json!({ "block": true, "loanId": *blocked.loan_id, "reason": blocked.reason });
    if let Some(host) = &blocked.host {
        answer["host"] = json!(host);
    }
    to_js(&answer)
}

#[wasm_bindgen]
pub fn judge(details: &JsValue, loans: &JsValue, now: f64, suffixes: JsValue) -> Thrown<JsValue> {
    let loans: Option<Vec<Standing>> = argument(loans, "loans")?;
    let [url, store, kind] = ["url", "cookieStoreId", "type"].map(|key| text(&member(details, key)));
    let method = member(details, "method").as_string().unwrap_or_else(|| "GET".into());
    let request = request(&url, &store, &kind, &method);
    Ok(verdict_to_js(&foxlend_core::judge(&request, loans.as_deref(), now, &JsSuffixes(suffixes))))
}

/// The benchmark's baseline for a verdict through wasm. No package exports it.
#[wasm_bindgen]
pub fn parses_as_url(text: &str) -> bool {
    url::Url::parse(text).is_ok()
}
