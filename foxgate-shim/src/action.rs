//! What an agent asks to do, checked against the registry of tools.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::decision::Denial;
use crate::{Canonical, DenyReason, Host, Input};

/// How far an action goes. No scope implies another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// Looks at a page.
    Read,
    /// Types into a page.
    Fill,
    /// Sends a form.
    Submit,
    /// Spends money.
    Pay,
}

/// An amount in minor units.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Money {
    /// Three letters, A to Z.
    pub currency: String,
    /// Cents, or the currency's like.
    pub value: u64,
}

impl Money {
    /// Reads `{ value, currency }`, and nothing looser.
    pub fn read(input: &Input) -> Option<Self> {
        let money = Self { value: input.get("value").count()?, currency: input.get("currency").text()? };
        (input.is_object_of(&["value", "currency"]) && money.is_valid()).then_some(money)
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.currency.len() == 3 && self.currency.bytes().all(|b| b.is_ascii_uppercase())
    }
}

type Price = Box<dyn Fn(&Canonical) -> Option<Money>>;

/// An entry of the registry.
pub struct Tool {
    pub(crate) scope: Scope,
    pub(crate) price: Option<Price>,
}

impl Tool {
    /// A tool that costs nothing.
    pub fn new(scope: Scope) -> Self {
        Self { scope, price: None }
    }

    /// A tool whose cost the gate works out from its arguments, so that the agent cannot understate it.
    pub fn priced(scope: Scope, price: impl Fn(&Canonical) -> Option<Money> + 'static) -> Self {
        Self { scope, price: Some(Box::new(price)) }
    }
}

/// A validated action: the one that callers carry out. Fields are in canonical order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Action {
    /// What it costs, as the tool's own price function says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amount: Option<Money>,
    /// The tool's arguments.
    pub args: Canonical,
    /// Where it happens.
    pub domain: Host,
    /// The tool's registered scope.
    pub scope: Scope,
    /// The tool's name.
    pub tool: String,
}

impl Action {
    pub(crate) fn validate(input: &Input, tools: &BTreeMap<String, Tool>) -> Result<Self, Denial> {
        let bad = |message: &str| DenyReason::BadAction.because(message);
        if !input.is_object_of(&["tool", "args", "domain", "scope", "amount"]) {
            return Err(bad("An action is a plain object of tool, args, domain, scope and amount"));
        }
        if !matches!(input.get("tool"), Input::Text(units) if (1..=128).contains(&units.len())) {
            return Err(bad("tool must be a string of 1 to 128 characters"));
        }
        let found = input.get("tool").text().and_then(|name| tools.get_key_value(&name));
        let (name, tool) = found.ok_or_else(|| DenyReason::UnknownTool.because("The tool is not registered"))?;
        let (Input::Object(_), Some(scope)) = (input.get("args"), input.get("scope").word::<Scope>()) else {
            return Err(bad("args must be a plain object, and scope one of read, fill, submit and pay"));
        };
        if scope != tool.scope {
            return Err(DenyReason::WrongScope.because(format!("{name} is registered with another scope")));
        }
        let args = Canonical::at_depth(input.get("args"), 1).map_err(|error| bad(&error.message))?;
        let priced = |price: &Price| price(&args).filter(Money::is_valid).ok_or_else(|| bad("The args have no price"));
        let amount = tool.price.as_ref().map(priced).transpose()?;
        let claimed = input.get("amount").optional(Money::read).ok_or_else(|| bad("amount is { value, currency }"))?;
        if claimed.is_some() && claimed != amount {
            return Err(DenyReason::WrongAmount.because("amount is not what the tool's args cost"));
        }
        let domain = Host::parse(&input.get("domain").text().unwrap_or_default()).map_err(|e| bad(&e.message))?;
        let action = Self { amount, args, domain, scope, tool: name.clone() };
        if action.text().len() > Canonical::MAX_BYTES {
            Err(bad("The action is over 65,536 bytes"))
        } else {
            Ok(action)
        }
    }

    /// The action's canonical JSON.
    pub fn text(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    pub(crate) fn digest(&self) -> String {
        format!("{:x}", Sha256::digest(self.text()))
    }
}
