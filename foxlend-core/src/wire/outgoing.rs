//! A request as it is about to be sent, with its headers and its body.

use alloc::string::String;
use alloc::vec::Vec;

use serde::Deserialize;

/// The longest body that is read. A longer one cannot be classed.
pub const MAX_BODY_BYTES: usize = 1 << 20;

/// What a request carries. It has no `Debug`, as it may hold a password.
#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Body {
    /// Nothing.
    #[default]
    None,
    /// A form's names and values.
    Form(Vec<(String, String)>),
    /// Text, such as JSON.
    Text(String),
    /// A file, a stream, bytes that are no text, or more than [`MAX_BODY_BYTES`].
    Unread,
}

/// A request that is about to be sent, in the words of `webRequest`.
#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Outgoing {
    /// Its HTTP method.
    pub method: String,
    /// The whole URL.
    pub url: String,
    /// The container that it comes from.
    pub cookie_store_id: String,
    /// Its resource type, such as `xmlhttprequest`.
    #[serde(rename = "type")]
    pub kind: String,
    /// Its tab; -1 for a service worker or a shared one.
    pub tab_id: i64,

    /// Its headers. Cookies and credentials are not needed.
    pub headers: Vec<(String, String)>,
    /// Its body.
    pub body: Body,
}

impl Outgoing {
    /// A script's request with no body, from the tab 0.
    pub fn new(method: &str, url: &str, store: &str) -> Self {
        let (method, url, cookie_store_id) = (method.into(), url.into(), store.into());
        Self { method, url, cookie_store_id, kind: "xmlhttprequest".into(), ..Self::default() }
    }

    /// Its address up to the query, and the query. Firefox has normalised the URL, so cutting it is enough.
    pub(super) fn address(&self) -> (&str, &str) {
        let whole = self.url.split('#').next().unwrap_or_default();
        whole.split_once('?').unwrap_or((whole, ""))
    }

    /// Its scheme, its host and port, and its path, with no user name and no `;jsessionid=`.
    pub(super) fn place(&self) -> (&str, &str, &str) {
        let (scheme, rest) = self.address().0.split_once("://").unwrap_or_default();
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let session = path.to_ascii_lowercase().find(";jsessionid=").unwrap_or(path.len());
        (scheme, authority.rsplit('@').next().unwrap_or_default(), &path[..session])
    }
}
