//! Sites, and the patterns that say where a loan may go.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use foxgate_shim::Pattern;

use crate::{Error, ErrorCode, Host, Match, Suffixes};

/// Normalises a bare host.
pub fn host_of(input: &str) -> Result<Host, Error> {
    Host::parse(input).map_err(|error| ErrorCode::BadDomain.because(error.message))
}

/// The registrable domain of a host. An IPv4 address is its own site.
pub fn site_of(host: &Host, suffixes: &dyn Suffixes) -> Result<Host, Error> {
    if host.is_ipv4() {
        return Ok(host.clone());
    }
    let no_site = || ErrorCode::BadDomain.because(format!("{host} has no site; a dev server needs local: true"));
    host_of(&suffixes.domain(host.as_str()).ok_or_else(no_site)?)
}

/// The public suffix list's rule for a name that it does not know: the last two labels are the site.
/// Firefox's `publicSuffix` API leaves that rule out.
pub fn domain_by_default_rule(host: &str, has_known_suffix: impl FnOnce() -> bool) -> Option<&str> {
    let (rest, _) = host.rsplit_once('.')?;
    if host.parse::<core::net::Ipv4Addr>().is_ok() || has_known_suffix() {
        return None;
    }
    host.get(rest.rfind('.').map_or(0, |dot| dot + 1)..)
}

/// A foxgate pattern, for every port or for one.
pub(crate) struct Reach {
    pub pattern: Pattern,
    pub port: Option<u16>,
}

impl Reach {
    /// Reads a stored entry, which was checked against the suffix list when it was made.
    pub fn stored(entry: &str) -> Option<Self> {
        let (pattern, port) = split_port(entry);
        Some(Self { pattern: Pattern::try_from(pattern.to_string()).ok()?, port })
    }

    /// Checks a caller's entry, and gives its normal spelling.
    pub fn normalise(entry: &str, suffixes: &dyn Suffixes) -> Result<String, Error> {
        let (pattern, port) = split_port(entry);
        let refuse = |error: foxgate_shim::Error| {
            ErrorCode::BadAllow.because(format!("An entry is not host, *.host or host:port. {}", error.message))
        };
        let pattern = String::from(Pattern::parse(pattern, Some(suffixes)).map_err(refuse)?);
        Ok(port.map_or_else(|| pattern.clone(), |port| format!("{pattern}:{port}")))
    }

    pub fn covers(&self, host: &str, suffixes: &dyn Suffixes) -> bool {
        self.pattern.matches(host)
            && (matches!(self.pattern, Pattern::Exact(_)) || same_owner(host, self.pattern.host().as_str(), suffixes))
    }
}

/// Whether no public suffix lies between `host` and its parent: `amazonaws.com` does not own `x.s3.amazonaws.com`.
pub(crate) fn same_owner(host: &str, parent: &str, suffixes: &dyn Suffixes) -> bool {
    suffixes.domain(host).is_some_and(|site| site.len() <= parent.len())
}

pub(crate) fn split_port(entry: &str) -> (&str, Option<u16>) {
    let digits = entry.rsplit_once(':').filter(|(_, port)| port.bytes().all(|b| b.is_ascii_digit()));
    let parts = digits.and_then(|(host, port)| Some((host, port.parse().ok().filter(|port| *port > 0)?)));
    parts.map_or((entry, None), |(host, port)| (host, Some(port)))
}

/// Appends the normal spelling of each entry that is not there yet.
pub(crate) fn add_entries(list: &mut Vec<String>, entries: &[String], suffixes: &dyn Suffixes) -> Result<(), Error> {
    for entry in entries {
        let entry = Reach::normalise(entry, suffixes)?;
        if !list.contains(&entry) {
            list.push(entry);
        }
    }
    Ok(())
}

/// Where a loan of `host` may go: the host or its whole site, then the `allow` entries.
pub fn loan_patterns(
    host: &Host,
    extent: Match,
    allow: &[String],
    suffixes: &dyn Suffixes,
) -> Result<Vec<String>, Error> {
    let site = site_of(host, suffixes)?;
    let mut patterns = match extent {
        Match::Site if !host.is_ipv4() => alloc::vec![site.to_string(), format!("*.{site}")],
        _ => alloc::vec![host.to_string()],
    };
    add_entries(&mut patterns, allow, suffixes)?;
    Ok(patterns)
}
