//! Which site a URL belongs to.

use url::{Host, Url};

use crate::prelude::*;

/// The registrable domain of a URL. An IP address or a one-label host stays whole.
pub fn site_of(url: &str) -> Option<String> {
    let url = Url::parse(url).ok()?;
    let Host::Domain(name) = url.host()? else { return url.host_str().map(String::from) };
    let name = name.trim_end_matches('.').to_ascii_lowercase();
    let site = psl2::lookup(&name).and_then(|known| known.registrable_domain()).unwrap_or(&name);
    (!site.is_empty()).then(|| site.into())
}

/// What follows the host and its slash.
pub fn path_of(url: &str) -> &str {
    url.splitn(4, '/').nth(3).unwrap_or_default()
}

/// Whether `url` is on the site of `start`, or at or under one of `allow_hosts`.
pub fn same_site(start: &str, url: &str, allow_hosts: &[String]) -> bool {
    let scheme = |url: &str| Url::parse(url).ok().map(|url| url.scheme().to_string());
    match site_of(url) {
        None => site_of(start).is_none() && scheme(url).is_some() && scheme(url) == scheme(start),
        site => site == site_of(start) || is_allowed(url, allow_hosts),
    }
}

pub(crate) fn is_allowed(url: &str, allow_hosts: &[String]) -> bool {
    let Some(host) = Url::parse(url).ok().and_then(|url| url.host_str().map(String::from)) else { return false };
    allow_hosts.iter().any(|entry| match Url::parse(entry).ok().filter(|_| entry.contains('/')) {
        Some(entry) => entry.host_str() == Some(&host),
        None => {
            let entry = entry.trim_start_matches("*.").trim_start_matches('.').to_ascii_lowercase();
            !entry.is_empty() && host.strip_suffix(&entry).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        }
    })
}

/// Why a form on `page` may not be sent to `action`, if it may not.
pub(crate) fn refuse_destination(page: &str, action: &str, sensitive: bool, allow_hosts: &[String]) -> Option<Reason> {
    let (Ok(page), Ok(action)) = (Url::parse(page), Url::parse(action)) else { return None };
    if !action.has_host() && action.scheme() != "mailto" {
        return None;
    }
    let shown = format!("{}{}", action.origin().ascii_serialization(), action.path());
    let within = |path: &str| action.path() == path || (path.ends_with('/') && action.path().starts_with(path));
    let mut entries = allow_hosts.iter().filter(|entry| entry.contains('/')).peekable();
    if entries.peek().is_some() {
        let matches = |entry: Url| entry.origin() == action.origin() && within(entry.path());
        let listed = entries.filter_map(|entry| Url::parse(entry).ok()).any(matches);
        return (!listed).then_some(Reason::Unlisted(shown));
    }
    let same_origin = page.origin() == action.origin();
    if !same_origin && !is_allowed(action.as_str(), allow_hosts) {
        return Some(Reason::OtherOrigin(shown));
    }
    let folder = page.path().rfind('/').and_then(|slash| page.path().get(..=slash)).unwrap_or("/");
    (sensitive && !(same_origin && within(folder))).then_some(Reason::OtherFolder(shown))
}
