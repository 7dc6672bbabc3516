//! What a caller asks to lend, checked before any effect.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::guard::Fence;
use crate::site::{add_entries, split_port};
use crate::{
    Container, Error, ErrorCode, Loan, LoanState, Match, Request, Scope, Suffixes, Verdict, host_of, loan_patterns,
    site_of,
};

/// The terms of a loan.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LendOptions {
    /// A bare host; with `local`, a host and its port.
    pub domain: String,
    /// What the loan's grant allows.
    pub scope: Scope,
    /// How long it lasts, in milliseconds.
    pub ttl_ms: f64,
    /// The host alone, or its site.
    pub extent: Match,
    /// More hosts that it may reach: `host`, `*.host`, either with `:port`.
    pub allow: Vec<String>,
    /// Hosts that may serve images, styles, fonts and scripts.
    pub assets: Vec<String>,
    /// The first page; by default the host's root.
    pub url: Option<String>,
    /// Hide the task tab.
    pub hidden: bool,
    /// The tools that the grant covers.
    pub tools: Option<Vec<String>>,
    /// Copy localStorage, sessionStorage and IndexedDB too.
    pub storage: bool,
    /// The container that holds the login.
    pub from: Option<String>,
    /// Lend a dev server, such as `localhost:3000`, for that port alone.
    pub local: bool,
    /// Copy nothing: a fenced container that is signed out.
    pub signed_out: bool,
}

impl LendOptions {
    /// The three terms that every loan needs.
    pub fn new(domain: impl Into<String>, scope: Scope, ttl_ms: f64) -> Self {
        Self {
            domain: domain.into(),
            scope,
            ttl_ms,
            extent: Match::Site,
            allow: Vec::new(),
            assets: Vec::new(),
            url: None,
            hidden: false,
            tools: None,
            storage: false,
            from: None,
            local: false,
            signed_out: false,
        }
    }

    /// The loan as it would begin at time 0, with no id.
    pub(crate) fn draft(&self, max_ttl_ms: f64, suffixes: &dyn Suffixes) -> Result<Loan, Error> {
        check_ttl(self.ttl_ms, max_ttl_ms)?;
        let (name, port) = if self.local { split_port(&self.domain) } else { (self.domain.as_str(), None) };
        let domain = host_of(name)?;
        let (site, patterns, root) = if self.local {
            let port = port.or_else(|| url::Url::parse(self.url.as_ref()?).ok()?.port_or_known_default()).unwrap_or(80);
            let mut patterns = alloc::vec![format!("{domain}:{port}")];
            add_entries(&mut patterns, &self.allow, suffixes)?;
            (
                site_of(&domain, suffixes).unwrap_or_else(|_| domain.clone()),
                patterns,
                format!("http://{domain}:{port}/"),
            )
        } else {
            let patterns = loan_patterns(&domain, self.extent, &self.allow, suffixes)?;
            (site_of(&domain, suffixes)?, patterns, format!("https://{domain}/"))
        };
        let mut assets = Vec::new();
        add_entries(&mut assets, &self.assets, suffixes)?;
        let loan = Loan {
            id: String::new(),
            state: LoanState::Creating,
            container_name: format!("{}{site}", Container::PREFIX),
            domain,
            site,
            patterns,
            scope: self.scope,
            extent: if self.local { Match::Host } else { self.extent },
            allow: self.allow.clone(),
            assets,
            url: self.url.clone().unwrap_or(root),
            created_at: 0.0,
            expires_at: self.ttl_ms,
            copied: 0,
            skipped: Vec::new(),
            hidden: false,
            from: self.from.clone(),
            storage: None,
            private_site: self.local.then_some(true),
            lapsed: false,
            cookie_store_id: None,
            grant_requested: false,
            grant_id: None,
            tab_id: None,
        };
        match Fence::around(&(&loan).into()).judge(&Request::new(&loan.url, ""), 0.0, suffixes) {
            Verdict::Block(_) => {
                Err(ErrorCode::BadUrl.because(format!("url is not within {}", loan.patterns.join(", "))))
            }
            _ => Ok(loan),
        }
    }
}

pub(crate) fn check_ttl(ttl_ms: f64, max_ttl_ms: f64) -> Result<(), Error> {
    if ttl_ms.is_finite() && ttl_ms > 0.0 && ttl_ms <= max_ttl_ms {
        return Ok(());
    }
    Err(ErrorCode::BadTtl.because(format!("ttlMs must be over 0 and at most {}", max_ttl_ms as u64)))
}
