//! What the lender asks of the browser, and what the browser answers.

use alloc::string::String;
use alloc::vec::Vec;
use core::net::IpAddr;

use serde::{Deserialize, Serialize};

use crate::{Cookie, CookieWrite, Fault, Loan, Scope, StorageReport};

/// Something for the caller to do. The answer is [`Reply::Done`] unless a variant names another; any effect may be
/// answered with [`Reply::Failed`]. A bare string is a container's id, unless the variant says otherwise.
#[derive(Debug)]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
#[non_exhaustive]
pub enum Effect {
    /// Read the clock: [`Reply::Time`].
    Now,
    /// Draw unguessable bytes: [`Reply::Random`].
    Random,
    /// Read the stored JSON: [`Reply::Record`].
    LoadRecord,
    /// Store this JSON.
    SaveRecord(String),
    /// Whether the extension may see requests to all sites: [`Reply::Yes`].
    HasHostAccess,
    /// Switch a setting off, and say whether it now is: [`Reply::Yes`].
    SwitchOff(Setting),
    /// Give a setting back to the user.
    Release(Setting),
    /// Make a container with [`Container::COLOR`] and [`Container::ICON`]: [`Reply::Id`].
    CreateContainer { name: String },
    /// Rename a container.
    RenameContainer { store: String, name: String },
    /// Look a container up: [`Reply::Containers`], empty if it is gone.
    GetContainer(String),
    /// List every container: [`Reply::Containers`].
    ListContainers,
    /// Delete a container.
    RemoveContainer(String),
    /// Delete a container's cookies, localStorage and IndexedDB.
    ClearSiteData(String),
    /// Read a store's cookies in all partitions, or just those of one name: [`Reply::Cookies`].
    GetCookies { store: String, name: Option<String> },
    /// Write each cookie: [`Reply::Refused`] if the browser turned some down.
    SetCookies(Vec<CookieWrite>),
    /// Delete each cookie.
    RemoveCookies(Vec<Cookie>),
    /// Copy one origin's web storage: [`Reply::Storage`].
    CopyStorage(StorageCopy),
    /// Add a foxgate grant: [`Reply::Id`].
    AddGrant(GrantTerms),
    /// Revoke the grant with this id.
    RevokeGrant(String),
    /// List the gate's grants: [`Reply::Grants`].
    ListGrants,
    /// Have [`crate::Lender::alarm`] called with `name` at the time `when`.
    SetAlarm { name: String, when: f64 },
    /// When the alarm with this name is due: [`Reply::Time`], if it is set.
    GetAlarm(String),
    /// Cancel the alarm with this name.
    ClearAlarm(String),
    /// Open a tab in a container: [`Reply::Tab`].
    OpenTab { url: String, store: String, active: bool },
    /// Send a tab to another page.
    Navigate { tab: i64, url: String },
    /// Hide a tab: [`Reply::Yes`].
    HideTab(i64),
    /// List a container's tabs: [`Reply::Tabs`].
    ListTabs(String),
    /// Close these tabs.
    CloseTabs(Vec<i64>),
    /// Look this name up: [`Reply::Addresses`].
    Resolve(String),
    /// Tell the caller's listeners.
    Announce(Event),
}

/// What came of an [`Effect`].
#[non_exhaustive]
pub enum Reply {
    /// It was done.
    Done,
    /// The answer to a question.
    Yes(bool),
    /// Epoch milliseconds.
    Time(f64),
    /// Random bytes.
    Random([u8; 12]),
    /// The stored JSON, if any.
    Record(Option<String>),
    /// The id of the new container or grant.
    Id(String),
    /// Containers.
    Containers(Vec<Container>),
    /// Cookies.
    Cookies(Vec<Cookie>),
    /// The position of each refused write, and what the browser said.
    Refused(Vec<(usize, Fault)>),
    /// What was copied.
    Storage(StorageReport),
    /// Grants, each with its id.
    Grants(Vec<(String, GrantTerms)>),
    /// The new tab's id.
    Tab(i64),
    /// Tabs.
    Tabs(Vec<Tab>),
    /// A name's addresses.
    Addresses(Vec<IpAddr>),
    /// It could not be done.
    Failed(Fault),
}

/// A browser-wide setting that opens a way round the guard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Setting {
    /// DNS prefetch and preconnects.
    Prediction,
    /// WebRTC.
    WebRtc,
}

impl Setting {
    /// Its name under `privacy.network`.
    pub fn name(self) -> &'static str {
        if self == Self::Prediction { "networkPredictionEnabled" } else { "peerConnectionEnabled" }
    }
}

/// A Firefox container.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Container {
    /// Its id.
    pub cookie_store_id: String,
    /// Its name.
    pub name: String,
    /// Its colour.
    pub color: String,
    /// Its icon.
    pub icon: String,
}

impl Container {
    /// How the name of a loan's container starts.
    pub const PREFIX: &str = "Agent · ";
    /// The colour of a loan's container.
    pub const COLOR: &str = "purple";
    /// The icon of a loan's container.
    pub const ICON: &str = "fingerprint";

    /// Whether a recorded id still means our container, however the user has restyled it. After a reset, Firefox
    /// gives the same id to somebody else's.
    pub(crate) fn bears_our_mark(&self) -> bool {
        self.name.starts_with(Self::PREFIX) || (self.color == Self::COLOR && self.icon == Self::ICON)
    }
}

/// A browser tab.
#[derive(Clone, Debug, Deserialize)]
pub struct Tab {
    /// Its id.
    pub id: i64,
    /// Its page.
    #[serde(default)]
    pub url: String,
    /// When the user last looked at it, in epoch milliseconds.
    #[serde(default, rename = "lastAccessed")]
    pub last_accessed: f64,
    /// Whether its page has been unloaded.
    #[serde(default)]
    pub discarded: bool,
}

/// One origin's storage, to be read in the user's container and written in the task tab.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StorageCopy {
    /// Scheme, host and port.
    pub origin: String,
    /// The container that holds the login.
    pub source_store: String,
    /// An open tab on the origin there. Without one there is no sessionStorage.
    pub source_tab: Option<i64>,
    /// The loan's tab.
    pub task_tab: i64,
}

/// What a foxgate grant covers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct GrantTerms {
    /// Its scope.
    pub scope: Scope,
    /// Its patterns.
    pub domains: Vec<String>,
    /// Its end.
    pub expires_at: Option<f64>,
    /// Its tools; `None` is all of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tools: Option<Vec<String>>,
}

/// Why a loan ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RevokeReason {
    /// The caller asked.
    User,
    /// Its time was up.
    Ttl,
    /// A sweep found it half made or half removed.
    Startup,
    /// The extension lost its access to all sites, or its hold on a setting.
    Permission,
}

/// News for the caller's listeners.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
#[non_exhaustive]
pub enum Event {
    /// A loan has been cleaned up.
    Revoked { loan: alloc::boxed::Box<Loan>, reason: RevokeReason },
    /// The site gave the loan a new value for a lent cookie, so the user's own copy may have stopped working.
    Rotated { loan_id: String, name: String, domain: String },
}
