//! Cookies, in the shapes of the WebExtension `cookies` API.

use alloc::format;
use alloc::string::{String, ToString};

use serde::{Deserialize, Serialize};

/// A cookie's value. It has no `Display`, and its `Debug` shows nothing.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Secret(String);

impl Secret {
    /// The value, for handing to the browser.
    pub fn expose(&self) -> &str {
        &self.0
    }

    /// Takes the value out of a message. Firefox quotes the whole cookie when it refuses one.
    pub(crate) fn scrub(&self, message: &str) -> String {
        let unquoted = message.replace(&serde_json::Value::from(self.0.as_str()).to_string(), "•••");
        // A shorter value would also match ordinary words.
        if self.0.len() < 4 { unquoted } else { unquoted.replace(&self.0, "•••") }
    }
}

impl core::fmt::Debug for Secret {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("•••")
    }
}

/// The top-level site that a partitioned cookie belongs to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PartitionKey {
    /// A scheme and a site.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub top_level_site: Option<String>,
    /// Whether a frame of another site lies between.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub has_cross_site_ancestor: Option<bool>,
}

/// A `cookies.Cookie`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[allow(missing_docs, reason = "the fields are those of the WebExtension type")]
#[non_exhaustive]
pub struct Cookie {
    pub name: String,
    pub value: Secret,
    pub domain: String,
    pub host_only: bool,
    pub path: String,
    pub secure: bool,
    pub http_only: bool,
    pub same_site: Option<String>,
    pub session: bool,
    pub expiration_date: Option<f64>,
    pub store_id: String,
    pub first_party_domain: Option<String>,
    pub partition_key: Option<PartitionKey>,
}

/// The details of a `cookies.set` call.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs, reason = "the fields are those of the WebExtension type")]
#[non_exhaustive]
pub struct CookieWrite {
    pub url: String,
    pub name: String,
    pub value: Secret,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub domain: Option<String>,
    pub path: String,
    pub secure: bool,
    pub http_only: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_site: Option<String>,
    pub expiration_date: f64,
    pub store_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_party_domain: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partition_key: Option<PartitionKey>,
}

impl Cookie {
    pub(crate) fn bare_domain(&self) -> String {
        self.domain.strip_prefix('.').unwrap_or(&self.domain).to_ascii_lowercase()
    }

    /// A URL that the cookie would be sent to.
    pub fn url(&self) -> String {
        format!("{}://{}{}", if self.secure { "https" } else { "http" }, self.bare_domain(), self.path)
    }

    pub(crate) fn partition(&self) -> Option<&str> {
        self.partition_key.as_ref()?.top_level_site.as_deref().filter(|site| !site.is_empty())
    }

    /// What tells it apart from the other cookies of its store.
    pub(crate) fn identity(&self) -> [&str; 5] {
        let first_party = self.first_party_domain.as_deref().unwrap_or("");
        [&self.name, &self.domain, &self.path, first_party, self.partition().unwrap_or("")]
    }

    /// Its own end in epoch milliseconds; none for a session cookie.
    pub(crate) fn ends_at(&self) -> Option<f64> {
        self.expiration_date.filter(|_| !self.session).map(|seconds| seconds * 1000.0)
    }

    /// The same cookie for `store`, ending by `deadline`.
    pub(crate) fn capped(&self, store: &str, deadline: f64) -> CookieWrite {
        let own = self.expiration_date.filter(|_| !self.session).unwrap_or(f64::INFINITY);
        CookieWrite {
            url: self.url(),
            name: self.name.clone(),
            value: self.value.clone(),
            domain: (!self.host_only).then(|| self.domain.clone()),
            path: self.path.clone(),
            secure: self.secure,
            http_only: self.http_only,
            same_site: self.same_site.clone(),
            expiration_date: own.min(deadline / 1000.0),
            store_id: store.into(),
            first_party_domain: self.first_party_domain.clone(),
            partition_key: self.partition_key.clone(),
        }
    }
}
