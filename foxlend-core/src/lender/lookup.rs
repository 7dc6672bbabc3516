//! The second look at an allowed name: it must not lead into the user's own network.

use alloc::string::String;
use core::net::IpAddr;

use hashbrown::HashMap;

use super::{Lender, Operation, Work, ask};
use crate::target::Target;
use crate::{Effect, Error, Fault, Loan, Reason, Request, Verdict};

/// How long a name that has only public addresses is not looked up again, so that a page's requests share a lookup.
const CLEARED_MS: f64 = 5000.0;
const NAMES_KEPT: usize = 512;

/// When each name was last found to be public.
pub(super) type ClearedNames = HashMap<String, f64>;

/// Whoever allowed an address, or localhost, knew where it leads.
fn is_known(host: &str) -> bool {
    host.parse::<IpAddr>().is_ok() || host == "localhost"
}

impl Lender {
    /// The name that [`Lender::look_up`] would have to resolve for a request, if any.
    pub fn name_to_look_up(&self, request: &Request, now: f64) -> Option<String> {
        self.read_loan(request.store, |loan| loan.private_site != Some(true)).filter(|is_public| *is_public)?;
        let Target::Server(host, _) = Target::of(request.url) else { return None };
        let is_fresh = |at: &f64| (0.0..CLEARED_MS).contains(&(now - at));
        (!is_known(&host) && !self.0.cleared.borrow().get(&*host).is_some_and(is_fresh)).then(|| host.into_owned())
    }

    /// Resolves the name of a request that [`Lender::judge`] allowed, and blocks it if it has a private address
    /// while the lent host has none. Skip it for a proxied request, whose name the proxy resolves.
    /// It need not wait for its turn.
    pub fn look_up(&self, request: &Request) -> Operation<Result<Verdict<'static>, Error>> {
        let (url, store) = (String::from(request.url), String::from(request.store));
        self.operation(async move |work| {
            let (Target::Server(host, port), Some(loan)) =
                (Target::of(&url), work.book(|b| b.loan_in(&store).cloned()))
            else {
                return Ok(Verdict::Allow);
            };
            if loan.private_site == Some(true) || is_known(&host) {
                return Ok(Verdict::Allow);
            }
            let reason = match work.is_private(&host).await {
                Ok(true) if work.site_is_private(&loan).await != Some(true) => Reason::PrivateAddress,
                Ok(true) => return Ok(Verdict::Allow),
                Ok(false) => {
                    work.clear(&host);
                    return Ok(Verdict::Allow);
                }
                Err(_) => Reason::Error,
            };
            Ok(Verdict::block(loan.id.into(), reason, Target::Server(host.into_owned().into(), port)))
        })
    }
}

impl Work {
    fn clear(&self, host: &str) {
        let mut names = self.lender.0.cleared.borrow_mut();
        if names.len() >= NAMES_KEPT {
            names.clear();
        }
        names.extend(self.book(|book| book.time()).map(|now| (host.into(), now)));
    }

    pub(super) async fn site_is_private(&self, loan: &Loan) -> Option<bool> {
        match loan.private_site {
            None => self.is_private(loan.domain.as_str()).await.ok(),
            known => known,
        }
    }

    async fn is_private(&self, host: &str) -> Result<bool, Fault> {
        Ok(ask!(self, Effect::Resolve(host.into()) => Addresses)?.into_iter().any(is_private))
    }
}

/// Whether an address is on the user's own network, or machine.
pub fn is_private(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(v4) => {
            let is_zero_or_carrier_nat = matches!(v4.octets(), [0, ..] | [100, 64..=127, ..]);
            v4.is_private() || v4.is_loopback() || v4.is_link_local() || is_zero_or_carrier_nat
        }
        IpAddr::V6(v6) => v6.is_loopback() || v6.is_unspecified() || v6.is_unique_local() || v6.is_unicast_link_local(),
    }
}
