//! A foxgate gate on the caller's store, with WebCrypto holding the key.

use foxgate_shim::machine::Fault;
use foxgate_shim::{Canonical, Effect, ErrorCode, Gate, Input, Money, Operation, Reply, Scope, Shelf, Tool};
use js_sys::{Function, Object, Uint8Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use crate::gate_error;
use crate::input::{copy, copy_members, is_plain};
use foxlend_js::{JsSuffixes, call, from_js, member, parse, random, stored_json, text, time, to_js};

/// Each method copies its arguments at once, and gives a function that runs the operation.
#[wasm_bindgen]
pub struct GateCore {
    gate: Gate,
    /// `{ store, ruleStore, now, sign, verify, hook }`
    world: JsValue,
}

#[wasm_bindgen]
impl GateCore {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &JsValue, world: JsValue) -> Result<GateCore, JsValue> {
        let bad_tools = "tools must map each name to a scope, or to { scope, amount }";
        let tools =
            tools(&member(options, "tools")).ok_or_else(|| gate_error(ErrorCode::BadTools.because(bad_tools)))?;
        let mut builder = Gate::builder(tools);
        let number =
            |name| Some(member(options, name)).filter(|v| !v.is_undefined()).map(|v| v.as_f64().unwrap_or(f64::NAN));
        if let Some(suffixes) = JsSuffixes::given(member(options, "publicSuffix")) {
            builder = builder.suffixes(suffixes);
        }
        if let Some(ms) = number("requestTtlMs") {
            builder = builder.request_ttl_ms(ms);
        }
        if let Some(ms) = number("tokenTtlMs") {
            builder = builder.token_ttl_ms(ms);
        }
        if let Some(most) = number("maxPending") {
            if most < 0.0 || most.fract() != 0.0 {
                return Err(gate_error(ErrorCode::BadOption.because("maxPending must be a whole number")));
            }
            builder = builder.max_pending(most as usize);
        }
        Ok(Self { gate: builder.build().map_err(gate_error)?, world })
    }

    pub fn check(&self, action: &JsValue) -> JsValue {
        self.job(self.gate.check(copy_members(action)), |decision| Ok(to_js(&decision)))
    }

    pub fn redeem(&self, token: &JsValue, action: &JsValue) -> JsValue {
        self.job(self.gate.redeem(&text(token), copy_members(action)), |decision| Ok(to_js(&decision)))
    }

    pub fn add_grant(&self, input: &JsValue) -> JsValue {
        self.job(self.gate.add_grant(copy(input)), outcome)
    }

    pub fn revoke_grant(&self, id: &JsValue) -> JsValue {
        self.job(self.gate.revoke_grant(&text(id)), outcome)
    }

    pub fn grants(&self) -> JsValue {
        self.job(self.gate.grants(), outcome)
    }

    pub fn pending(&self) -> JsValue {
        self.job(self.gate.pending(), outcome)
    }

    pub fn approve(&self, id: &JsValue) -> JsValue {
        self.job(self.gate.approve(&text(id)), outcome)
    }

    pub fn reject(&self, id: &JsValue) -> JsValue {
        self.job(self.gate.reject(&text(id)), |done| done.map(|()| JsValue::UNDEFINED).map_err(gate_error))
    }

    pub fn add_rule(&self, input: &JsValue) -> JsValue {
        self.job(self.gate.add_rule(copy(input)), outcome)
    }

    pub fn remove_rule(&self, id: &JsValue) -> JsValue {
        self.job(self.gate.remove_rule(&text(id)), outcome)
    }

    pub fn rules(&self) -> JsValue {
        self.job(self.gate.rules(), outcome)
    }
}

impl GateCore {
    fn job<T: 'static>(&self, operation: Operation<T>, finish: fn(T) -> Result<JsValue, JsValue>) -> JsValue {
        let world = self.world.clone();
        let run = async move {
            finish(operation.run_async(async |e| perform(&world, e).await.unwrap_or_else(Reply::Failed)).await)
        };
        Closure::once_into_js(|| future_to_promise(run))
    }
}

fn outcome<T: Serialize>(result: Result<T, foxgate_shim::Error>) -> Result<JsValue, JsValue> {
    result.map(|value| to_js(&value)).map_err(gate_error)
}

fn tools(registry: &JsValue) -> Option<Vec<(String, Tool)>> {
    let names = Object::keys(Some(registry).filter(|registry| is_plain(registry))?.unchecked_ref::<Object>());
    names.iter().map(|name| Some((name.as_string()?, tool(&js_sys::Reflect::get(registry, &name).ok()?)?))).collect()
}

fn tool(spec: &JsValue) -> Option<Tool> {
    let scope: Scope = from_js(&if spec.is_string() { spec.clone() } else { member(spec, "scope") }, "scope").ok()?;
    let amount = member(spec, "amount");
    if amount.is_undefined() {
        return Some(Tool::new(scope));
    }
    let amount: Function = amount.dyn_into().ok()?;
    let price = move |args: &Canonical| {
        Money::read(
            &amount.call1(&JsValue::UNDEFINED, &parse(args.as_str())).map_or(Input::Foreign, |money| copy(&money)),
        )
    };
    Some(Tool::priced(scope, price))
}

async fn perform(world: &JsValue, effect: Effect) -> Result<Reply, Fault> {
    let store = |shelf| member(world, if shelf == Shelf::Rules { "ruleStore" } else { "store" });
    Ok(match effect {
        Effect::Load(shelf) => Reply::Loaded(stored_json(&call(&store(shelf), "get", &[shelf.key().into()]).await?)),
        Effect::Save(shelf, json) => {
            call(&store(shelf), "set", &[shelf.key().into(), parse(&json)]).await.map(|_| Reply::Done)?
        }
        Effect::Now => Reply::Time(time(world)?),
        Effect::Random => Reply::Random(random()?),
        Effect::Sign(text) => Reply::Mac(Uint8Array::new(&call(world, "sign", &[text.into()]).await?).to_vec()),
        Effect::Verify(text, mac) => {
            Reply::Genuine(call(world, "verify", &[text.into(), Uint8Array::from(&mac[..]).into()]).await?.is_truthy())
        }
        Effect::Hook(event) => {
            if call(world, "hook", &[to_js(&event)]).await?.is_truthy() {
                Reply::Overtaken
            } else {
                Reply::Done
            }
        }
    })
}
