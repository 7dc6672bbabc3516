//! What to lend for a page, and which other hosts it needs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsify::Tsify;
use url::{Host, Url};

use crate::{Error, refuse};

/// What `lend` needs to know of an address.
#[derive(Debug, Serialize, Tsify)]
pub struct Target {
    /// The host; for a dev server, with its port.
    pub domain: String,
    /// The first page.
    pub url: String,
    /// It is a dev server or an IP address.
    pub local: bool,
}

/// Something that a page has loaded.
#[derive(Deserialize, Tsify)]
pub struct Resource {
    /// Its address.
    pub url: String,
    /// Resource Timing's `initiatorType`.
    pub initiator: String,
}

/// Another site's host that a page uses.
#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct Suggestion {
    /// The host.
    pub host: String,
    /// It only serves images, styles, fonts or scripts.
    pub assets: bool,
    /// The page is likely to break without it, and it cannot be posted to.
    pub recommended: bool,
}

/// Refuses anything but an `http` or `https` address.
pub fn web_url(text: &str) -> Result<Url, Error> {
    match Url::parse(text) {
        Ok(url) if !url.username().is_empty() || url.password().is_some() => {
            refuse!("the address may hold no user name or password")
        }
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
        _ => refuse!("the address must be whole, and start with http:// or https://"),
    }
}

/// The loan for a site, given as a host or as the address of a page.
pub fn target_of(site: &str) -> Result<Target, Error> {
    let is_local = |url: &Url| !matches!(url.host(), Some(Host::Domain(name)) if name.contains('.') && !name.ends_with(".localhost"));
    let mut url = web_url(&if site.contains("://") { site.into() } else { format!("https://{site}") })?;
    let local = is_local(&url);
    if local && !site.contains("://") {
        url = web_url(&format!("http://{site}"))?;
    }
    let host = url.host_str().unwrap_or_default();
    let domain = if local { format!("{host}:{}", url.port_or_known_default().unwrap_or(80)) } else { host.into() };
    Ok(Target { domain, url: url.into(), local })
}

/// The hosts outside the page's own site. Images alone earn no recommendation, as most are tracking pixels.
pub fn suggest(page: &str, resources: &[Resource]) -> Vec<Suggestion> {
    let mut hosts = BTreeMap::<String, (bool, bool)>::new();
    for Resource { url, initiator } in resources.iter().filter(|used| !foxpaw_core::same_site(page, &used.url, &[])) {
        let Ok(Target { domain, local, .. }) = target_of(url) else { continue };
        let is_needed = matches!(&**initiator, "script" | "link" | "css" | "font");
        let (assets, needed) = hosts.entry(domain).or_insert((true, false));
        *assets &= is_needed || matches!(&**initiator, "img" | "image" | "other");
        *needed |= is_needed && !local;
    }
    let suggestion = |(host, (assets, needed))| Suggestion { host, assets, recommended: assets && needed };
    hosts.into_iter().map(suggestion).take(40).collect()
}
