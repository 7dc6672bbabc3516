//! Calling JavaScript objects that the caller supplies, and moving plain data across.

use std::rc::Rc;

use foxgate_shim::Suffixes;
use foxgate_shim::machine::Fault;
use js_sys::{Array, Function, JSON, Promise, Reflect, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

/// What a function throws, or gives.
pub type Thrown<T> = Result<T, JsValue>;

/// A string, or else the empty one, which every parser refuses.
pub fn text(value: &JsValue) -> String {
    value.as_string().unwrap_or_default()
}

/// The value that was thrown.
pub fn original(fault: &Fault) -> JsValue {
    let thrown = fault.original.as_ref().and_then(|any| any.downcast_ref::<JsValue>());
    thrown.cloned().unwrap_or_else(|| js_sys::Error::new(&fault.message).into())
}

/// Keeps a thrown value, with its message.
pub fn fault(thrown: JsValue) -> Fault {
    let message = member(&thrown, "message").as_string().or_else(|| thrown.as_string());
    Fault { message: message.unwrap_or_else(|| "unknown error".into()), original: Some(Rc::new(thrown)) }
}

/// The value at a dotted path, or `undefined`.
pub fn member(root: &JsValue, path: &str) -> JsValue {
    path.split('.').fold(root.clone(), |object, key| Reflect::get(&object, &key.into()).unwrap_or_default())
}

/// Calls the method at a dotted path, without waiting for a promise.
pub fn begin(root: &JsValue, path: &str, args: &[JsValue]) -> Result<JsValue, Fault> {
    let (owner, name) = path.rsplit_once('.').map_or((root.clone(), path), |(owner, name)| (member(root, owner), name));
    let method = member(&owner, name).dyn_into::<Function>();
    let method = method.map_err(|_| Fault::new(format!("{path} is missing; check the manifest's permissions")))?;
    method.apply(&owner, &args.iter().collect::<Array>()).map_err(fault)
}

/// Starts listening at once, so that a rejection is never unhandled while earlier ones are awaited.
pub fn settle(begun: Result<JsValue, Fault>) -> impl Future<Output = Result<JsValue, Fault>> {
    let pending = begun.map(|value| JsFuture::from(Promise::resolve(&value)));
    async { pending?.await.map_err(fault) }
}

/// Calls the method at a dotted path, and waits for it.
pub async fn call(root: &JsValue, path: &str, args: &[JsValue]) -> Result<JsValue, Fault> {
    settle(begin(root, path, args)).await
}

/// `JSON.parse`, or `undefined`.
pub fn parse(json: &str) -> JsValue {
    JSON::parse(json).unwrap_or_default()
}

/// Plain data.
pub fn to_js(value: &impl Serialize) -> JsValue {
    parse(&serde_json::to_string(value).unwrap_or_default())
}

/// The JSON of a stored value; `None` where nothing is stored.
pub fn stored_json(value: &JsValue) -> Option<String> {
    let json = || JSON::stringify(value).ok().and_then(|text| text.as_string()).unwrap_or_default();
    (!value.is_null_or_undefined()).then(json)
}

/// The error leaves serde's own message out, as that may quote a cookie.
pub fn from_js<T: DeserializeOwned>(value: &JsValue, what: &str) -> Result<T, Fault> {
    serde_json::from_str(stored_json(value).as_deref().unwrap_or("null"))
        .map_err(|_| Fault::new(format!("{what} has the wrong shape")))
}

/// Bytes from WebCrypto.
pub fn random<const N: usize>() -> Result<[u8; N], Fault> {
    let (array, mut bytes) = (Uint8Array::new_with_length(N as u32), [0; N]);
    begin(&js_sys::global(), "crypto.getRandomValues", &[array.clone().into()])?;
    array.copy_to(&mut bytes);
    Ok(bytes)
}

/// The caller's `now()`, with NaN for anything that is not a number.
pub fn time(options: &JsValue) -> Result<f64, Fault> {
    Ok(begin(options, "now", &[])?.as_f64().unwrap_or(f64::NAN))
}

/// The caller's `publicSuffix` object. A throw counts as "no site".
pub struct JsSuffixes(pub JsValue);

impl JsSuffixes {
    /// `None` where the caller gave none.
    pub fn given(api: JsValue) -> Option<Self> {
        (!api.is_null_or_undefined()).then_some(Self(api))
    }
}

impl Suffixes for JsSuffixes {
    fn domain(&self, host: &str) -> Option<String> {
        begin(&self.0, "getDomain", &[host.into()]).ok()?.as_string().filter(|domain| !domain.is_empty())
    }
}
