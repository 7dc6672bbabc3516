//! The verdict on one request. Its cost does not grow with the number of loans or patterns.

use alloc::borrow::Cow;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::RefCell;

use foxgate_shim::Pattern;
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use crate::site::Reach;
use crate::target::Target;
use crate::{LoanState, Suffixes};

/// What the guard reads of a request.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Request<'a> {
    /// The whole URL.
    pub url: &'a str,
    /// The container that it comes from.
    pub store: &'a str,
    /// Its `webRequest` resource type, such as `image`.
    pub kind: &'a str,
    /// Its HTTP method.
    pub method: &'a str,
}

impl<'a> Request<'a> {
    /// A visit to `url` in the container `store`.
    pub fn new(url: &'a str, store: &'a str) -> Self {
        Self { url, store, kind: "main_frame", method: "GET" }
    }

    /// Whether it comes from the user's ordinary or private tabs, which are never a loan's.
    pub fn is_users_own(&self) -> bool {
        matches!(self.store, "" | "firefox-default" | "firefox-private")
    }

    fn is_asset(&self) -> bool {
        matches!(self.method, "GET" | "HEAD")
            && matches!(self.kind, "image" | "imageset" | "stylesheet" | "font" | "script" | "speculative")
    }
}

/// Why a request is blocked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// The loans are not known, so any container might be one.
    NoState,
    /// The loan is being taken back, or has been.
    Revoking,
    /// The loan's time is up.
    Expired,
    /// The URL has no host that a pattern could name.
    BadUrl,
    /// No pattern covers the host.
    NotAllowed,
    /// An allowed name resolves to a private address.
    PrivateAddress,
    /// The guard itself failed.
    Error,
    /// Firefox would load the page in another container, with that one's login and no fence.
    OtherContainer,
}

/// A refusal, and the rule behind it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blocked<'a> {
    /// The loan's id; `unknown` or `retired` where there is none.
    pub loan_id: Rc<str>,
    /// The rule.
    pub reason: Reason,
    /// The host, where the URL has one.
    pub host: Option<Cow<'a, str>>,
}

/// The guard's answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict<'a> {
    /// The container is not a loan's: leave the request alone.
    Unfenced,
    /// The loan may go there.
    Allow,
    /// Cancel the request.
    Block(Blocked<'a>),
}

impl<'a> Verdict<'a> {
    pub(crate) fn block(loan_id: Rc<str>, reason: Reason, target: Target<'a>) -> Self {
        let host = if let Target::Server(host, _) = target { Some(host) } else { None };
        Self::Block(Blocked { loan_id, reason, host })
    }

    pub(crate) fn without_loan(loan_id: &str, reason: Reason, request: &Request<'a>) -> Self {
        Self::block(loan_id.into(), reason, Target::of(request.url))
    }
}

/// What the guard reads of a loan.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Standing {
    pub(crate) id: String,
    pub(crate) cookie_store_id: Option<String>,
    pub(crate) patterns: Vec<String>,
    #[serde(default)]
    pub(crate) assets: Vec<String>,
    pub(crate) expires_at: f64,
    pub(crate) state: LoanState,
}

/// Judges a request against a list of loans; `None` means that they could not be read.
/// A [`crate::Lender`] does the same from an index.
pub fn judge<'a>(request: &Request<'a>, loans: Option<&[Standing]>, now: f64, suffixes: &dyn Suffixes) -> Verdict<'a> {
    let owns = |loan: &&Standing| loan.cookie_store_id.as_deref() == Some(request.store);
    match loans.map(|loans| loans.iter().find(owns)) {
        None if !request.is_users_own() => Verdict::without_loan("unknown", Reason::NoState, request),
        None | Some(None) => Verdict::Unfenced,
        Some(Some(loan)) => Fence::around(loan).judge(request, now, suffixes),
    }
}

struct Opening {
    subdomains: bool,
    port: Option<u16>,
    assets_only: bool,
}

/// One loan's patterns, indexed by the host that each names.
pub(crate) struct Fence {
    loan_id: Rc<str>,
    state: LoanState,
    expires_at: f64,
    openings: HashMap<String, Vec<Opening>>,
    /// The length of each recent host's site, as asking the suffix list is the slowest step.
    site_lengths: RefCell<HashMap<String, usize>>,
}

const REMEMBERED_HOSTS: usize = 2048;

impl Fence {
    pub fn around(loan: &Standing) -> Self {
        let mut openings = HashMap::<_, Vec<_>>::new();
        for (entries, assets_only) in [(&loan.patterns, false), (&loan.assets, true)] {
            for Reach { pattern, port } in entries.iter().filter_map(|entry| Reach::stored(entry)) {
                let opening = Opening { subdomains: matches!(pattern, Pattern::Subdomains(_)), port, assets_only };
                openings.entry(pattern.host().as_str().into()).or_default().push(opening);
            }
        }
        let (loan_id, site_lengths) = (loan.id.as_str().into(), RefCell::default());
        Self { loan_id, state: loan.state, expires_at: loan.expires_at, openings, site_lengths }
    }

    pub fn judge<'a>(&self, request: &Request<'a>, now: f64, suffixes: &dyn Suffixes) -> Verdict<'a> {
        let target = Target::of(request.url);
        let reason = match &target {
            _ if self.state == LoanState::Revoking => Reason::Revoking,
            _ if !now.is_finite() || now >= self.expires_at => Reason::Expired,
            Target::Inline => return Verdict::Allow,
            Target::Unknown => Reason::BadUrl,
            Target::Server(host, port) if self.is_open(host, *port, request, suffixes) => return Verdict::Allow,
            Target::Server(..) => Reason::NotAllowed,
        };
        Verdict::block(self.loan_id.clone(), reason, target)
    }

    fn is_open(&self, host: &str, port: u16, request: &Request, suffixes: &dyn Suffixes) -> bool {
        let opens = |name: &str, subdomains: bool| {
            self.openings.get(name).into_iter().flatten().any(|opening| {
                opening.subdomains == subdomains
                    && opening.port.is_none_or(|only| only == port)
                    && (!opening.assets_only || request.is_asset())
            })
        };
        let mut parents = core::iter::successors(Some(host), |name| Some(name.split_once('.')?.1)).skip(1);
        opens(host, false)
            || parents.any(|parent| opens(parent, true) && self.site_length(host, suffixes) <= parent.len())
    }

    fn site_length(&self, host: &str, suffixes: &dyn Suffixes) -> usize {
        let mut known = self.site_lengths.borrow_mut();
        if known.len() > REMEMBERED_HOSTS {
            known.clear();
        }
        *known.entry_ref(host).or_insert_with(|| suffixes.domain(host).map_or(usize::MAX, |site| site.len()))
    }
}
