//! A lender on the caller's `browser` object.

use foxlend_core::{Change, Config, Error, ErrorCode, LendOptions, Lender, Operation, Reply, Scope, Setting, Verdict};
use js_sys::Promise;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use crate::browser::Browser;
use crate::lend_error;
use crate::pure::{request, verdict_to_js};
use foxlend_js::{JsSuffixes, from_js, member, to_js};

/// What [`LenderCore::judge`] answers, as a number so that the hot path makes no object.
#[wasm_bindgen]
pub enum Ruling {
    Unfenced,
    Allow,
    Block,
}

/// The caller sees to it that operations take turns.
#[wasm_bindgen]
pub struct LenderCore {
    pub(crate) lender: Lender,
    browser: Browser,
}

#[wasm_bindgen]
impl LenderCore {
    #[wasm_bindgen(constructor)]
    pub fn new(world: JsValue) -> Self {
        let mut config = Config::default();
        config.max_ttl_ms = member(&world, "maxTtlMs").as_f64().unwrap_or(config.max_ttl_ms);
        let option = |setting: &Setting| if *setting == Setting::WebRtc { "stopWebRtc" } else { "stopPrediction" };
        config.governed.retain(|setting| member(&world, option(setting)) != false);
        Self { lender: Lender::new(config, JsSuffixes(member(&world, "publicSuffix"))), browser: Browser(world) }
    }

    pub fn is_ready(&self) -> bool {
        self.lender.is_ready()
    }

    pub fn judge(&self, url: &str, store: &str, kind: &str, method: &str, now: f64) -> Ruling {
        match self.lender.judge(&request(url, store, kind, method), now) {
            Verdict::Unfenced => Ruling::Unfenced,
            Verdict::Allow => Ruling::Allow,
            Verdict::Block(_) => Ruling::Block,
        }
    }

    /// The same verdict, in full.
    pub fn explain(&self, url: &str, store: &str, kind: &str, method: &str, now: f64) -> JsValue {
        verdict_to_js(&self.lender.judge(&request(url, store, kind, method), now))
    }

    pub fn name_to_look_up(&self, url: &str, store: &str, now: f64) -> Option<String> {
        self.lender.name_to_look_up(&request(url, store, "", ""), now)
    }

    pub fn may_have_loans(&self) -> bool {
        self.lender.may_have_loans()
    }

    pub fn look_up(&self, url: &str, store: &str) -> Promise {
        self.run(self.lender.look_up(&request(url, store, "", "")), verdict_to_js)
    }

    pub fn saw_rewind(&self) -> bool {
        self.lender.saw_rewind()
    }

    pub fn lend(&self, options: &JsValue) -> Result<Promise, JsValue> {
        Ok(self.run(self.lender.lend(lend_options(options).map_err(lend_error)?), plain))
    }

    pub fn allow(&self, id: &str, entry: String, assets_only: bool) -> Promise {
        self.run(
            self.lender.amend(id, if assets_only { Change::AllowAssets(entry) } else { Change::Allow(entry) }),
            plain,
        )
    }

    pub fn extend(&self, id: &str, ttl_ms: f64) -> Promise {
        self.run(self.lender.amend(id, Change::Extend(ttl_ms)), plain)
    }

    pub fn rescope(&self, id: &str, scope: &JsValue) -> Result<Promise, JsValue> {
        Ok(self.run(self.lender.amend(id, Change::Scope(scope_of(scope).map_err(lend_error)?)), plain))
    }

    pub fn block(&self, id: &str) {
        self.lender.block(id);
    }

    pub fn revoke(&self, id: &str) -> Promise {
        self.run(self.lender.revoke(id), plain)
    }

    pub fn loans(&self) -> Promise {
        self.run(self.lender.loans(), plain)
    }

    pub fn sweep(&self) -> Promise {
        self.run(self.lender.sweep(), nothing)
    }

    pub fn alarm(&self, name: &str) -> Promise {
        self.run(self.lender.alarm(name), nothing)
    }

    pub fn permissions_removed(&self, origins: Vec<String>) -> Promise {
        self.run(self.lender.permissions_removed(&origins), nothing)
    }

    pub fn container_created(&self, store: &str) -> Promise {
        self.run(self.lender.container_created(store), nothing)
    }

    pub fn cookie_set(&self, cookie: &JsValue) -> Option<Promise> {
        Some(self.run(self.lender.cookie_set(from_js(cookie, "a cookie").ok()?), nothing))
    }
}

impl LenderCore {
    fn run<T: 'static>(&self, operation: Operation<Result<T, Error>>, finish: fn(&T) -> JsValue) -> Promise {
        let browser = self.browser.clone();
        future_to_promise(async move {
            let outcome =
                operation.run_async(async |effect| browser.perform(effect).await.unwrap_or_else(Reply::Failed)).await;
            outcome.as_ref().map(finish).map_err(|error| lend_error(error.clone()))
        })
    }
}

fn plain(value: &impl Serialize) -> JsValue {
    to_js(value)
}

fn nothing((): &()) -> JsValue {
    JsValue::UNDEFINED
}

pub fn scope_of(given: &JsValue) -> Result<Scope, Error> {
    from_js(given, "scope").map_err(|_| ErrorCode::BadScope.because("scope must be read, fill, submit or pay"))
}

/// A value of the wrong type becomes one that the core refuses, so that errors keep their order.
fn lend_options(given: &JsValue) -> Result<LendOptions, Error> {
    fn or<T: DeserializeOwned>(given: &JsValue, name: &str, unreadable: T) -> Option<T> {
        from_js(&member(given, name), name).unwrap_or(Some(unreadable))
    }
    fn strict<T: DeserializeOwned>(given: &JsValue, name: &str) -> Result<Option<T>, Error> {
        from_js(&member(given, name), name).map_err(|fault| ErrorCode::BadOption.because(fault.message))
    }
    let scope = scope_of(&member(given, "scope"))?;
    let domain = member(given, "domain").as_string().unwrap_or_default();
    let mut options = LendOptions::new(domain, scope, member(given, "ttlMs").as_f64().unwrap_or(f64::NAN));
    options.allow = or(given, "allow", vec![String::new()]).unwrap_or_default();
    options.assets = or(given, "assets", vec![String::new()]).unwrap_or_default();
    options.url = or(given, "url", String::new());
    options.extent = strict(given, "match")?.unwrap_or_default();
    options.tools = strict(given, "tools")?;
    options.from = strict(given, "from")?;
    [options.hidden, options.storage, options.local, options.signed_out] =
        ["hidden", "storage", "local", "signedOut"].map(|name| member(given, name).is_truthy());
    Ok(options)
}
