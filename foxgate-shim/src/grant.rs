//! Grants: what an agent may do, where, and within which limits.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::decision::Denial;
use crate::{Action, DenyReason, Error, ErrorCode, Input, Money, Pattern, Scope, Suffixes};

/// Whether a person must approve each action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Approval {
    /// The default for `submit` and `pay`.
    Always,
    /// The default for `read` and `fill`.
    Never,
}

/// A standing permission, and how much of it has been used. Times are epoch milliseconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Grant {
    /// 32 hex digits.
    pub id: String,
    /// The one scope that it covers.
    pub scope: Scope,
    /// The hosts that it covers.
    pub domains: Vec<Pattern>,
    /// The tools that it covers; `None` is all of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tools: Option<Vec<String>>,
    /// When it ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<f64>,
    /// How many actions it allows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_uses: Option<u64>,
    /// Whether each action waits for a person.
    pub approval: Approval,
    /// The most that its actions may cost in all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spend_cap: Option<Money>,
    /// Whether an `allow` rule may stand in for an approval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<bool>,
    /// When it was made.
    pub created_at: f64,
    /// Actions allowed so far.
    pub uses: u64,
    /// Their cost so far, counted under a cap only.
    pub spent: u64,
}

const KEYS: [&str; 8] = ["scope", "domains", "tools", "expiresAt", "maxUses", "approval", "spendCap", "rules"];

fn need<T>(value: Option<T>, rule: &str) -> Result<T, Error> {
    value.ok_or_else(|| ErrorCode::BadGrant.because(rule))
}

impl Grant {
    pub(crate) fn read(input: &Input, id: String, now: f64, suffixes: Option<&dyn Suffixes>) -> Result<Self, Error> {
        need(input.is_object_of(&KEYS).then_some(()), "A grant is a plain object with no unknown keys")?;
        let scope = need(input.get("scope").word(), "scope must be read, fill, submit or pay")?;
        let domains = if let Input::List(domains) = input.get("domains") { &domains[..] } else { &[] };
        need(domains.first(), "domains must be an array of at least one pattern")?;
        let tools = input.get("tools").optional(|v| v.texts().filter(|names| !names.iter().any(String::is_empty)));
        let expires_at = input.get("expiresAt").optional(|v| v.finite().filter(|at| *at > now));
        let max_uses = input.get("maxUses").optional(|v| v.count().filter(|uses| *uses > 0));
        let rules = input.get("rules").optional(|v| if let Input::Bool(flag) = v { Some(*flag) } else { None });
        let usual = if matches!(scope, Scope::Read | Scope::Fill) { Approval::Never } else { Approval::Always };
        let pattern = |domain: &Input| Pattern::parse(&domain.text().unwrap_or_default(), suffixes);
        Ok(Self {
            id,
            scope,
            tools: need(tools, "tools must be an array of names")?,
            expires_at: need(expires_at, "expiresAt must be a time later than now")?,
            max_uses: need(max_uses, "maxUses must be a whole number from 1")?,
            approval: need(input.get("approval").optional(Input::word), "approval is always or never")?
                .unwrap_or(usual),
            rules: need(rules, "rules must be true or false")?,
            domains: domains.iter().map(pattern).collect::<Result<_, _>>()?,
            spend_cap: need(input.get("spendCap").optional(Money::read), "spendCap must be { value, currency }")?,
            created_at: now,
            uses: 0,
            spent: 0,
        })
    }

    pub(crate) fn covers(&self, action: &Action) -> bool {
        self.scope == action.scope
            && self.tools.as_ref().is_none_or(|tools| tools.contains(&action.tool))
            && self.domains.iter().any(|pattern| pattern.matches(action.domain.as_str()))
    }

    pub(crate) fn has_room(&self, action: &Action, now: f64) -> Result<(), Denial> {
        match self.spend_cap.as_ref().zip(action.amount.as_ref()) {
            _ if self.expires_at.is_some_and(|end| now >= end) => {
                Err(DenyReason::Expired.because("The grant has ended"))
            }
            _ if self.max_uses.is_some_and(|most| self.uses >= most) => {
                Err(DenyReason::UsedUp.because("The grant has no uses left"))
            }
            Some((cap, cost)) if cap.currency != cost.currency => {
                Err(DenyReason::Currency.because("The grant's cap is in another currency"))
            }
            Some((cap, cost)) if self.spent.saturating_add(cost.value) > cap.value => {
                Err(DenyReason::SpendCap.because("The amount would pass the grant's cap"))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn charge(&mut self, action: &Action) {
        self.uses = self.uses.saturating_add(1);
        if let (Some(_), Some(cost)) = (&self.spend_cap, &action.amount) {
            self.spent += cost.value;
        }
    }
}
