//! Agents' calls that have written, or may have. It outlives the agent, so that one which is restarted and tries
//! again is told. A call is known by a keyed digest, and none of its values is kept.

use std::collections::BTreeMap;

use foxpaw_core::Delivery;
use hmac::{Hmac, Mac};
use serde::{Deserialize, Serialize};
use sha2::Sha256;

use crate::{Error, refuse};

const VERSION: u32 = 1;
const MINUTE_MS: f64 = 60_000.0;
/// How long a write is kept whose fate its agent has not learnt.
const DOUBT_MS: f64 = 24.0 * 60.0 * MINUTE_MS;
/// An answer that took longer may have come after its client had stopped listening, and is kept for a while too.
const SLOW_MS: f64 = 10_000.0;
const SLOW_KEPT_MS: f64 = 10.0 * MINUTE_MS;
const MOST_CALLS: usize = 1000;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Call {
    at: f64,
    until: f64,
    /// The site is known to have taken it.
    is_sent: bool,
}

/// How a call has ended.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Ending {
    /// What became of its writes.
    pub delivery: Delivery,
    /// How long it took.
    pub ms: f64,
    /// Its agent is still there to be answered.
    pub is_heard: bool,
}

/// The record, as it is stored.
#[derive(Serialize, Deserialize)]
pub struct SentCalls {
    version: u32,
    key: String,
    calls: BTreeMap<String, Call>,
}

impl SentCalls {
    /// Reads the stored record, or with none starts one under `key`, which must be random.
    pub fn open(stored: Option<&str>, key: &str) -> Result<Self, Error> {
        match stored.map(serde_json::from_str::<Self>) {
            None => Ok(Self { version: VERSION, key: key.into(), calls: BTreeMap::new() }),
            Some(Ok(own)) if own.version == VERSION => Ok(own),
            Some(_) => refuse!("the record of earlier writes is damaged or from a later version, so nothing is sent"),
        }
    }

    fn digest(&self, call: &str) -> String {
        let mac = Hmac::<Sha256>::new_from_slice(self.key.as_bytes()).expect("HMAC takes a key of any length");
        mac.chain_update(call).finalize().into_bytes().iter().take(16).map(|byte| format!("{byte:02x}")).collect()
    }

    /// Why a call is held back, if it is.
    pub fn objection_to(&self, call: &str, now: f64) -> Option<String> {
        let earlier = self.calls.get(&self.digest(call)).filter(|own| now < own.until)?;
        let (fate, minutes) =
            (if earlier.is_sent { "went" } else { "may have gone" }, ((now - earlier.at) / MINUTE_MS).max(0.0).round());
        Some(format!(
            "held back, as an equal call {fate} through {minutes} min ago. Look whether it did, and pass again: true if \
             you still mean to send it"
        ))
    }

    /// Call it, and store the record, before a call's first press that may write.
    pub fn begin(&mut self, call: &str, now: f64) {
        self.calls.retain(|_, own| now < own.until);
        if self.calls.len() >= MOST_CALLS {
            let oldest = self.calls.values().map(|own| own.at).fold(f64::INFINITY, f64::min);
            self.calls.retain(|_, own| own.at > oldest);
        }
        self.calls.insert(self.digest(call), Call { at: now, until: now + DOUBT_MS, is_sent: false });
    }

    /// Keeps a call only if its agent may not know what became of it.
    pub fn end(&mut self, call: &str, Ending { delivery, ms, is_heard }: Ending, now: f64) {
        let kept_ms = match delivery {
            Delivery::Unsent | Delivery::Rejected => 0.0,
            Delivery::Sent if is_heard && ms > SLOW_MS => SLOW_KEPT_MS,
            Delivery::Sent if is_heard => 0.0,
            _ => DOUBT_MS,
        };
        self.calls
            .insert(self.digest(call), Call { at: now, until: now + kept_ms, is_sent: delivery == Delivery::Sent });
        self.calls.retain(|_, own| now < own.until);
    }
}
