//! Why a lender's operation failed.

use alloc::format;
use alloc::string::String;

use serde::Serialize;

use crate::Fault;

/// The kind of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// Not one of the four scopes.
    BadScope,
    /// The duration is not over 0, or is past the limit.
    BadTtl,
    /// Not a bare host, or one with no site.
    BadDomain,
    /// An entry of `allow` or `assets` is no pattern.
    BadAllow,
    /// The loan's own guard would block its first page.
    BadUrl,
    /// Another option has the wrong form.
    BadOption,
    /// No such loan is active.
    NotFound,
    /// The extension may not watch all sites, so it could not fence the loan.
    NoHostAccess,
    /// WebRTC or network prediction could not be switched off.
    SettingFailed,
    /// The browser refused a step of a lend, or of a change to a loan.
    LendFailed,
    /// Clean-up failed. The container stays blocked, and clean-up is tried again.
    RevokeFailed,
    /// The stored record cannot be read.
    StorageError,
}

/// A failure, with its cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Error {
    /// What kind of failure it is.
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

    pub(crate) fn caused_by(self, what: &str, fault: Fault) -> Error {
        Error { code: self, message: format!("{what}: {fault}"), fault: Some(fault) }
    }
}
