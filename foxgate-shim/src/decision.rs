//! The gate's answers.

use alloc::string::String;

use serde::Serialize;

use crate::Action;

/// Why an action may not go ahead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DenyReason {
    /// The action is malformed.
    BadAction,
    /// The tool is not registered.
    UnknownTool,
    /// The scope is not the tool's.
    WrongScope,
    /// The claimed amount is not the computed one.
    WrongAmount,
    /// No grant covers the action.
    NoGrant,
    /// The grant has ended.
    Expired,
    /// The grant has no uses left.
    UsedUp,
    /// The amount is not in the cap's currency.
    Currency,
    /// The amount would pass the grant's cap.
    SpendCap,
    /// A person said no.
    Rejected,
    /// Too many requests are waiting.
    TooManyRequests,
    /// This gate did not issue the token.
    BadToken,
    /// The token is too old.
    TokenExpired,
    /// The token was redeemed before.
    TokenUsed,
    /// The action is not the approved one.
    ActionChanged,
    /// A standing rule forbids it.
    Rule,
    /// The store failed, or holds something malformed.
    StorageError,
    /// The clock failed.
    ClockError,
    /// The decision hook failed.
    HookFailed,
}

pub(crate) struct Denial(DenyReason, String);

impl DenyReason {
    pub(crate) fn because(self, message: impl Into<String>) -> Denial {
        Denial(self, message.into())
    }
}

/// A ruling on one action. `rule_id` names the rule that changed the outcome, if one did.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "decision", rename_all = "lowercase", rename_all_fields = "camelCase")]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Decision {
    /// Carry out `action`, which has been charged to the grant.
    Allow {
        grant_id: String,
        action: Action,
        #[serde(skip_serializing_if = "Option::is_none")]
        rule_id: Option<String>,
    },
    /// A person must approve `request_id` before `expires_at`.
    Ask {
        grant_id: String,
        request_id: String,
        expires_at: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        rule_id: Option<String>,
    },
    /// Do not carry it out.
    Deny {
        reason: DenyReason,
        message: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        rule_id: Option<String>,
    },
}

impl From<Denial> for Decision {
    fn from(Denial(reason, message): Denial) -> Self {
        Self::Deny { reason, message, rule_id: None }
    }
}

/// The operation behind a [`DecisionEvent`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EventKind {
    /// [`crate::Gate::check`]
    Check,
    /// [`crate::Gate::redeem`]
    Redeem,
    /// [`crate::Gate::approve`]
    Approve,
    /// [`crate::Gate::reject`]
    Reject,
}

/// A decision that is about to be saved, for an audit log.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DecisionEvent {
    /// Which operation decided.
    pub kind: EventKind,
    /// When, in epoch milliseconds.
    pub at: f64,
    /// The ruling.
    pub decision: Decision,
    /// The action, if it was valid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<Action>,
    /// The approval request involved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request_id: Option<String>,
}
