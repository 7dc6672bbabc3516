//! Host names, and the patterns that cover them.

use alloc::format;
use alloc::string::{String, ToString};
use core::fmt;

use serde::{Deserialize, Serialize};

use crate::{Error, ErrorCode};

/// Knows the public suffix list.
pub trait Suffixes {
    /// The registrable domain of `host`; `None` for a public suffix.
    fn domain(&self, host: &str) -> Option<String>;
}

impl<F: Fn(&str) -> Option<String>> Suffixes for F {
    fn domain(&self, host: &str) -> Option<String> {
        self(host)
    }
}

/// A host as a URL spells it: lower case, punycode or dotted IPv4, with no final dot.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Host(String);

impl Host {
    /// Normalises a bare host. A scheme, port, path or IPv6 address is refused.
    pub fn parse(input: &str) -> Result<Self, Error> {
        let bad = || ErrorCode::BadDomain.because("Expected a bare host such as shop.example: no scheme, port or path");
        if input.contains(|c: char| c.is_whitespace() || c == '\u{feff}' || "/\\:@%?#*[]".contains(c)) {
            return Err(bad());
        }
        let host = url::Host::parse(input.strip_suffix('.').unwrap_or(input)).map_err(|_| bad())?.to_string();
        if host.split('.').any(str::is_empty) || host.contains('*') { Err(bad()) } else { Ok(Self(host)) }
    }

    /// The name.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether it is an IPv4 address.
    pub fn is_ipv4(&self) -> bool {
        self.0.parse::<core::net::Ipv4Addr>().is_ok()
    }
}

impl TryFrom<String> for Host {
    type Error = Error;
    fn try_from(text: String) -> Result<Self, Error> {
        Self::parse(&text)
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Whether `host` lies below `parent`, at any depth. A host is not under itself.
pub fn is_under(host: &str, parent: &str) -> bool {
    host.strip_suffix(parent).is_some_and(|rest| rest.ends_with('.'))
}

/// One host, or everything below one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Pattern {
    /// `shop.test`
    Exact(Host),
    /// `*.shop.test`, which does not cover `shop.test` itself.
    Subdomains(Host),
}

impl Pattern {
    /// Parses a pattern. A wildcard needs `suffixes`, so that `*.com` can be refused.
    pub fn parse(text: &str, suffixes: Option<&dyn Suffixes>) -> Result<Self, Error> {
        let pattern = Self::try_from(text.to_string())?;
        let Self::Subdomains(host) = &pattern else { return Ok(pattern) };
        match suffixes.map(|list| list.domain(host.as_str())) {
            None => Err(ErrorCode::BadDomain.because("A *. pattern needs the publicSuffix option")),
            Some(None) => Err(ErrorCode::BadDomain.because(format!("*.{host} would cover a whole public suffix"))),
            Some(Some(_)) => Ok(pattern),
        }
    }

    /// The host that the pattern names.
    pub fn host(&self) -> &Host {
        let (Self::Exact(host) | Self::Subdomains(host)) = self;
        host
    }

    /// Whether it covers `host`, which must already be normalised.
    pub fn matches(&self, host: &str) -> bool {
        match self {
            Self::Exact(own) => own.as_str() == host,
            Self::Subdomains(own) => is_under(host, own.as_str()),
        }
    }
}

/// Reads a stored pattern, whose suffix was checked when it was made.
impl TryFrom<String> for Pattern {
    type Error = Error;
    fn try_from(text: String) -> Result<Self, Error> {
        match text.strip_prefix("*.").map(Host::parse).transpose()? {
            None => Host::parse(&text).map(Self::Exact),
            Some(host) if host.is_ipv4() => Err(ErrorCode::BadDomain.because("An IP address has no subdomains")),
            Some(host) => Ok(Self::Subdomains(host)),
        }
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> Self {
        match pattern {
            Pattern::Exact(host) => host.0,
            Pattern::Subdomains(host) => format!("*.{host}"),
        }
    }
}

/// Normalises a host that is its own registrable domain, and refuses any other.
pub fn parse_site(site: &str, suffixes: Option<&dyn Suffixes>) -> Result<Host, Error> {
    let host = Host::parse(site)?;
    let suffixes = suffixes.ok_or_else(|| ErrorCode::BadDomain.because("A site needs the publicSuffix option"))?;
    if host.is_ipv4() || suffixes.domain(host.as_str()).as_deref() != Some(host.as_str()) {
        return Err(ErrorCode::BadDomain.because(format!("{host} is not a registrable domain")));
    }
    Ok(host)
}
