//! A loan, as it is stored and handed to callers. It holds no secret.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Not;

use serde::{Deserialize, Serialize};

use crate::site::split_port;
use crate::{CopyOptions, GrantTerms, Host, Scope, SkippedCookie, Standing};

/// Where a loan is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LoanState {
    /// Being set up.
    Creating,
    /// In use.
    Active,
    /// Blocked, and being cleaned up.
    Revoking,
}

/// How much of a site is lent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Match {
    /// The registrable domain and all under it.
    #[default]
    Site,
    /// The one host.
    Host,
}

/// How much web storage was copied.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct StorageReport {
    /// Keys of `localStorage`.
    pub local_storage: u32,
    /// Keys of `sessionStorage`.
    pub session_storage: u32,
    /// Records of IndexedDB.
    #[serde(rename = "indexedDB")]
    pub indexed_db: u32,
    /// What could not be copied, in words.
    pub skipped: Vec<String>,
}

/// One lent login. Times are epoch milliseconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Loan {
    /// 24 hex digits.
    pub id: String,
    /// Where it is in its life.
    pub state: LoanState,
    /// The lent host.
    pub domain: Host,
    /// That host's site.
    pub site: Host,
    /// Where the container may go.
    pub patterns: Vec<String>,
    /// What its grant allows.
    pub scope: Scope,
    /// Whether the host alone is lent, or its site.
    #[serde(rename = "match")]
    pub extent: Match,
    /// The extra patterns, as supplied.
    pub allow: Vec<String>,
    /// Patterns that may serve images, styles, fonts and scripts, and nothing else.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assets: Vec<String>,
    /// The task tab's first page.
    pub url: String,
    /// When it began.
    pub created_at: f64,
    /// When it ends.
    pub expires_at: f64,
    /// The container's name.
    pub container_name: String,
    /// How many cookies were copied.
    pub copied: usize,
    /// The site's cookies that were not.
    pub skipped: Vec<SkippedCookie>,
    /// Whether the task tab is hidden.
    pub hidden: bool,
    /// The container that the login came from, unless it was the default one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// What was copied besides cookies, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub storage: Option<StorageReport>,
    /// Whether the lent host had a private address when it was lent, where that could be looked up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub private_site: Option<bool>,
    /// The clock went back during the loan, so its remaining time is unknown and it counts as ended.
    #[serde(default, skip_serializing_if = "<&bool>::not")]
    pub lapsed: bool,
    /// The container.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cookie_store_id: Option<String>,
    /// A grant may exist, even if `grant_id` was never stored.
    #[serde(default, skip_serializing_if = "<&bool>::not")]
    pub grant_requested: bool,
    /// The foxgate grant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grant_id: Option<String>,
    /// The task tab.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tab_id: Option<i64>,
}

impl Loan {
    pub(crate) fn deadline(&self) -> f64 {
        if self.lapsed { f64::MIN } else { self.expires_at }
    }

    pub(crate) fn is_live(&self, now: f64) -> bool {
        self.state != LoanState::Revoking && now < self.deadline()
    }

    pub(crate) fn alarm(&self) -> String {
        format!("foxlend:{}", self.id)
    }

    pub(crate) fn source(&self) -> &str {
        self.from.as_deref().unwrap_or("firefox-default")
    }

    /// The container's name until its id is on record: proof that it is ours, should we crash in between.
    pub(crate) fn birth_name(&self) -> String {
        format!("{} ({})", self.container_name, self.id)
    }

    /// foxgate knows no ports.
    pub(crate) fn grant_terms(&self, tools: Option<Vec<String>>) -> GrantTerms {
        let domains = self.patterns.iter().map(|entry| split_port(entry).0.into()).collect();
        GrantTerms { scope: self.scope, domains, expires_at: Some(self.expires_at), tools }
    }

    pub(crate) fn copy_options(&self, store: &str) -> CopyOptions {
        CopyOptions {
            host: self.domain.clone(),
            extent: self.extent,
            patterns: self.patterns.clone(),
            store_id: store.into(),
            ends_at: self.expires_at,
            now: self.created_at,
        }
    }
}

impl From<&Loan> for Standing {
    fn from(loan: &Loan) -> Self {
        Self {
            id: loan.id.clone(),
            cookie_store_id: loan.cookie_store_id.clone(),
            patterns: loan.patterns.clone(),
            assets: loan.assets.clone(),
            expires_at: loan.deadline(),
            state: loan.state,
        }
    }
}
