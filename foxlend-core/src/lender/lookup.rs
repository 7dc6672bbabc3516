//! The second look at an allowed name: it must not lead into the user's own network.

use alloc::string::String;
use core::net::IpAddr;

use super::{Desk, Lender, Operation, ask};
use crate::target::Target;
use crate::{Effect, Error, Fault, Loan, Reason, Request, Verdict};

impl Lender {
    /// Resolves the name of a request that [`Lender::judge`] allowed, and blocks it if it has a private address
    /// while the lent host has none. Skip it for a proxied request, whose name the proxy resolves.
    /// It need not wait for its turn.
    pub fn look_up(&self, request: &Request) -> Operation<Result<Verdict<'static>, Error>> {
        let (url, store) = (String::from(request.url), String::from(request.store));
        self.operation(async move |desk| {
            let (Target::Server(host, port), Some(loan)) =
                (Target::of(&url), desk.book(|b| b.loan_in(&store).cloned()))
            else {
                return Ok(Verdict::Allow);
            };
            // Whoever allowed an address, or localhost, knew where it leads.
            if loan.private_site == Some(true) || host.parse::<IpAddr>().is_ok() || host == "localhost" {
                return Ok(Verdict::Allow);
            }
            let reason = match desk.is_private(&host).await {
                Ok(true) if desk.site_is_private(&loan).await != Some(true) => Reason::PrivateAddress,
                Ok(_) => return Ok(Verdict::Allow),
                Err(_) => Reason::Error,
            };
            Ok(Verdict::block(loan.id.into(), reason, Target::Server(host.into_owned().into(), port)))
        })
    }
}

impl Desk {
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

fn is_private(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(v4) => {
            let is_zero_or_carrier_nat = matches!(v4.octets(), [0, ..] | [100, 64..=127, ..]);
            v4.is_private() || v4.is_loopback() || v4.is_link_local() || is_zero_or_carrier_nat
        }
        IpAddr::V6(v6) => v6.is_loopback() || v6.is_unspecified() || v6.is_unique_local() || v6.is_unicast_link_local(),
    }
}
