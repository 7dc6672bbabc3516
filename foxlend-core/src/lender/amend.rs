//! Changing a live loan: more hosts, more time, or another scope.

use alloc::string::String;

use super::lend::failed;
use super::{Lender, Operation, Work, ask};
use crate::options::check_ttl;
use crate::site::add_entries;
use crate::{Cookie, Effect, Error, ErrorCode, Fault, Loan, LoanState, Scope};

/// A change to a live loan.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Change {
    /// Let it reach this pattern too.
    Allow(String),
    /// Let this pattern serve it images, styles, fonts and scripts.
    AllowAssets(String),
    /// End it this many milliseconds from now, unless it would run longer anyway.
    Extend(f64),
    /// Give it this scope.
    Scope(Scope),
}

impl Lender {
    /// Changes an active loan, and its grant with it.
    pub fn amend(&self, id: &str, change: Change) -> Operation<Result<Loan, Error>> {
        let id = String::from(id);
        self.operation(async move |work| {
            let (reading, now) = work.now().await.map_err(failed)?;
            let old = work.loan(&id).filter(|loan| loan.state == LoanState::Active && now < loan.deadline());
            let old = old.ok_or_else(|| ErrorCode::NotFound.because("No such loan is active"))?;
            let mut new = old.clone();
            match change {
                Change::Allow(entry) => {
                    add_entries(&mut new.patterns, core::slice::from_ref(&entry), work.suffixes())?;
                    new.allow.extend((new.patterns != old.patterns).then_some(entry));
                }
                Change::AllowAssets(entry) => add_entries(&mut new.assets, &[entry], work.suffixes())?,
                Change::Scope(scope) => new.scope = scope,
                Change::Extend(ttl_ms) => {
                    check_ttl(ttl_ms, work.lender.0.config.max_ttl_ms)?;
                    new.expires_at = old.expires_at.max(reading + ttl_ms);
                }
            }
            work.replace(&old, new).await.map_err(failed)
        })
    }
}

impl Work {
    async fn replace(&self, old: &Loan, new: Loan) -> Result<Loan, Fault> {
        if new.grant_terms(None) == old.grant_terms(None) {
            return self.store(&old.id, |loan| loan.assets = new.assets).await;
        }
        let grants = ask!(self, Effect::ListGrants => Grants)?;
        let grant = grants.into_iter().find(|(id, _)| old.grant_id.as_ref() == Some(id));
        // The old grant goes first, so that a crash leaves the agent with too little, never with a stray grant.
        self.remove_grant(old).await?;
        let stored = self.store(&old.id, |loan| {
            (loan.patterns, loan.allow, loan.expires_at, loan.scope, loan.grant_id) =
                (new.patterns, new.allow, new.expires_at, new.scope, None);
        });
        let mut loan = stored.await?;
        if loan.expires_at > old.expires_at {
            self.perform(Effect::SetAlarm { name: loan.alarm(), when: loan.expires_at }).await?;
            self.prolong_cookies(&loan, old.expires_at).await?;
        }
        // A grant that the user has revoked stays revoked.
        if let Some((_, terms)) = grant {
            loan = self.grant(&loan, terms.tools).await?;
        }
        Ok(loan)
    }

    /// Moves the end of each cookie that the old deadline had cut short.
    async fn prolong_cookies(&self, loan: &Loan, old_deadline: f64) -> Result<(), Fault> {
        let store = loan.cookie_store_id.clone().unwrap_or_default();
        let mut cookies = ask!(self, Effect::GetCookies { store: store.clone(), name: None } => Cookies)?;
        cookies
            .retain(|cookie| cookie.ends_at().is_none_or(|end| end > old_deadline - super::cookie_watch::ROUNDING_MS));
        let write = |cookie| Cookie { session: true, ..cookie }.capped(&store, loan.expires_at);
        self.perform(Effect::SetCookies(cookies.into_iter().map(write).collect())).await
    }
}
