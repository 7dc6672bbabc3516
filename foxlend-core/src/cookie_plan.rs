//! Which of the user's cookies a loan gets.

use alloc::string::String;
use alloc::vec::Vec;

use foxgate_shim::is_under;
use serde::{Deserialize, Serialize};

use crate::site::{Reach, same_owner};
use crate::target::Target;
use crate::{Cookie, CookieWrite, Error, Host, Match, Suffixes, site_of};

/// The loan that cookies are copied for. Times are epoch milliseconds.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CopyOptions {
    /// The lent host.
    pub host: Host,
    /// Whether the host alone is lent, or its site.
    #[serde(rename = "match", default)]
    pub extent: Match,
    /// Where the loan may go.
    pub patterns: Vec<String>,
    /// The loan's container.
    pub store_id: String,
    /// The loan's deadline.
    pub ends_at: f64,
    /// The time.
    pub now: f64,
}

/// Why one of the site's cookies was not copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SkipReason {
    /// It belongs to the site as embedded in another one.
    OtherPartition,
    /// It belongs to an embedded host that the loan may not reach.
    NotAllowed,
    /// It has ended.
    Expired,
    /// The browser refused the copy.
    SetFailed,
}

/// A cookie that was left out. It never holds the value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SkippedCookie {
    /// The cookie's name.
    pub name: String,
    /// Its domain.
    pub domain: String,
    /// Why it was left out.
    pub reason: SkipReason,
    /// What the browser said.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

/// What to write, and what to report.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct CookiePlan {
    /// The copies.
    pub set: Vec<CookieWrite>,
    /// The site's cookies that are left out. Other sites' cookies are in neither list.
    pub skipped: Vec<SkippedCookie>,
}

/// Plans the copy, in input order.
pub fn plan_copy(cookies: &[Cookie], options: &CopyOptions, suffixes: &dyn Suffixes) -> Result<CookiePlan, Error> {
    let (copies, skipped) = select(cookies, options, &site_of(&options.host, suffixes)?, suffixes);
    Ok(CookiePlan { set: copies.iter().map(|c| c.capped(&options.store_id, options.ends_at)).collect(), skipped })
}

impl SkippedCookie {
    pub(crate) fn of(cookie: &Cookie, reason: SkipReason, message: Option<String>) -> Self {
        Self { name: cookie.name.clone(), domain: cookie.domain.clone(), reason, message }
    }
}

enum Fate {
    Copy,
    Skip(SkipReason),
    Ignore,
}

pub(crate) fn select<'a>(
    cookies: &'a [Cookie],
    options: &CopyOptions,
    site: &Host,
    suffixes: &dyn Suffixes,
) -> (Vec<&'a Cookie>, Vec<SkippedCookie>) {
    let reaches: Vec<_> = options.patterns.iter().filter_map(|entry| Reach::stored(entry)).collect();
    let (mut copies, mut skipped) = (Vec::new(), Vec::new());
    for cookie in cookies {
        match fate(cookie, options, site.as_str(), &reaches, suffixes) {
            Fate::Copy => copies.push(cookie),
            Fate::Skip(reason) => skipped.push(SkippedCookie::of(cookie, reason, None)),
            Fate::Ignore => {}
        }
    }
    (copies, skipped)
}

fn fate(cookie: &Cookie, options: &CopyOptions, site: &str, reaches: &[Reach], suffixes: &dyn Suffixes) -> Fate {
    let in_site = |host: &str| host == site || (is_under(host, site) && same_owner(host, site, suffixes));
    let (domain, host) = (cookie.bare_domain(), options.host.as_str());
    let inside = in_site(&domain);
    let other_party = cookie.first_party_domain.as_deref().is_some_and(|party| !party.is_empty() && party != site);
    let other_top = |top: &str| !matches!(Target::of(top), Target::Server(host, _) if in_site(&host));
    let sent_to_host = domain == host || (!cookie.host_only && is_under(host, &domain));
    if other_party || cookie.partition().is_some_and(other_top) {
        if inside { Fate::Skip(SkipReason::OtherPartition) } else { Fate::Ignore }
    } else if !inside && cookie.partition().is_none() {
        Fate::Ignore
    } else if !inside && !reaches.iter().any(|reach| reach.covers(&domain, suffixes)) {
        Fate::Skip(SkipReason::NotAllowed)
    } else if inside && options.extent == Match::Host && !sent_to_host {
        Fate::Ignore
    } else if cookie.ends_at().is_some_and(|end| end <= options.now) {
        Fate::Skip(SkipReason::Expired)
    } else {
        Fate::Copy
    }
}
