//! What a host operation or a parser can refuse.

use alloc::string::String;

use serde::Serialize;

use crate::machine::Fault;

/// The kind of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// The tool registry is empty or has a bad entry.
    BadTools,
    /// The signing key cannot be used.
    BadKey,
    /// A lifetime or limit is not a positive number.
    BadOption,
    /// The value has no JSON form.
    NotJson,
    /// The value's JSON form is over 65,536 bytes.
    TooLarge,
    /// Not a bare host, or not a pattern.
    BadDomain,
    /// A grant's input is wrong.
    BadGrant,
    /// A rule's input is wrong, or there are too many rules.
    BadRule,
    /// No such request is pending.
    NotFound,
    /// The stored record or the clock cannot be trusted.
    BadState,
    /// The decision hook failed, so nothing was saved.
    HookFailed,
    /// The store failed; see [`Error::fault`].
    Store,
}

/// A refusal, with its cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Error {
    /// Which rule was broken.
    pub code: ErrorCode,
    /// The same, in words.
    pub message: String,
    /// The failed effect behind it, if any.
    #[source]
    pub fault: Option<Fault>,
}

impl ErrorCode {
    /// An error of this kind.
    pub fn because(self, message: impl Into<String>) -> Error {
        Error { code: self, message: message.into(), fault: None }
    }
}
