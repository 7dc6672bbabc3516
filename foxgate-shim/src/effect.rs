//! What the gate asks of the world, and its typed way of asking.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::Serialize;

use crate::ledger::Ledger;
use crate::machine::{Fault, Port};
use crate::{DecisionEvent, Error, ErrorCode, Rule, Suffixes};

/// One of the gate's two stored values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shelf {
    /// Grants and requests.
    Ledger,
    /// Standing rules.
    Rules,
}

impl Shelf {
    /// Its key in a key-value store.
    pub fn key(self) -> &'static str {
        if self == Self::Ledger { "foxgate" } else { "foxgate-rules" }
    }
}

/// Something for the caller to do. Any effect may be answered with [`Reply::Failed`].
pub enum Effect {
    /// Read stored JSON: [`Reply::Loaded`].
    Load(Shelf),
    /// Store this JSON: [`Reply::Done`].
    Save(Shelf, String),
    /// Read the clock: [`Reply::Time`].
    Now,
    /// Draw unguessable bytes: [`Reply::Random`].
    Random,
    /// HMAC-SHA-256 of this text under the gate's key: [`Reply::Mac`].
    Sign(String),
    /// Whether the bytes are this text's MAC: [`Reply::Genuine`].
    Verify(String, Vec<u8>),
    /// Tell the audit hook, before anything is saved: [`Reply::Done`] or [`Reply::Overtaken`].
    Hook(Box<DecisionEvent>),
}

/// What came of an [`Effect`].
#[non_exhaustive]
pub enum Reply {
    /// It was done.
    Done,
    /// The stored JSON, if any.
    Loaded(Option<String>),
    /// Epoch milliseconds.
    Time(f64),
    /// Random bytes.
    Random([u8; 16]),
    /// The signature.
    Mac(Vec<u8>),
    /// Whether the signature holds.
    Genuine(bool),
    /// The hook succeeded, but other operations ran meanwhile, so the gate must decide afresh.
    Overtaken,
    /// It could not be done.
    Failed(Fault),
}

pub(crate) struct World(pub Port<Effect, Reply>);

pub(crate) fn failure(code: ErrorCode, message: &str, reply: Reply) -> Error {
    Error { fault: if let Reply::Failed(fault) = reply { Some(fault) } else { None }, ..code.because(message) }
}

impl World {
    async fn load(&self, shelf: Shelf) -> Result<Option<String>, Error> {
        match self.0.ask(Effect::Load(shelf)).await {
            Reply::Loaded(json) => Ok(json),
            other => Err(failure(ErrorCode::Store, "The store could not be read", other)),
        }
    }

    pub async fn save(&self, shelf: Shelf, value: &impl Serialize) -> Result<(), Error> {
        match self.0.ask(Effect::Save(shelf, serde_json::to_string(value).unwrap_or_default())).await {
            Reply::Done => Ok(()),
            other => Err(failure(ErrorCode::Store, "The store could not be written", other)),
        }
    }

    pub async fn ledger(&self) -> Result<Ledger, Error> {
        Ledger::open(self.load(Shelf::Ledger).await?.as_deref())
            .ok_or_else(|| ErrorCode::BadState.because("The stored grants are malformed, or from a later version"))
    }

    /// The rules that are live at `now`. Expired ones are deleted, so that a rewound clock cannot revive them.
    pub async fn rules(&self, now: f64, suffixes: Option<&dyn Suffixes>) -> Result<Vec<Rule>, Error> {
        let Some(json) = self.load(Shelf::Rules).await? else { return Ok(Vec::new()) };
        let opened = Rule::open_all(&json, suffixes);
        let mut rules = opened.ok_or_else(|| ErrorCode::BadState.because("The stored rules are malformed"))?;
        let before = rules.len();
        rules.retain(|rule| rule.expires_at.is_none_or(|end| end > now));
        if rules.len() < before {
            self.save(Shelf::Rules, &rules).await?;
        }
        Ok(rules)
    }

    pub async fn now(&self, ledger: &mut Ledger) -> Result<f64, Error> {
        match self.0.ask(Effect::Now).await {
            Reply::Time(reading) if reading.is_finite() => Ok(ledger.now(reading)),
            other => Err(failure(ErrorCode::BadState, "The clock gave no finite time", other)),
        }
    }

    pub async fn new_id(&self) -> Result<String, Error> {
        match self.0.ask(Effect::Random).await {
            Reply::Random(bytes) => Ok(format!("{:032x}", u128::from_be_bytes(bytes))),
            other => Err(failure(ErrorCode::BadState, "No random bytes could be drawn", other)),
        }
    }
}
