//! Ending a loan. Every step may be repeated, so a failed or interrupted clean-up is simply run again.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Lender, Operation, Work, ask};
use crate::{Effect, Error, ErrorCode, Event, Fault, GrantTerms, Loan, LoanState, RevokeReason};

/// A page can open another tab as it is closed.
const CLOSINGS: usize = 5;
const RETRY_MS: f64 = 30_000.0;

impl Lender {
    /// Ends a loan, and says whether there was one. Its container is blocked from this call on.
    pub fn revoke(&self, id: &str) -> Operation<Result<bool, Error>> {
        self.block(id);
        let id = String::from(id);
        self.operation(async move |work| work.end(&id, RevokeReason::User).await)
    }
}

impl Work {
    pub(super) async fn end(&self, id: &str, reason: RevokeReason) -> Result<bool, Error> {
        let failed = |fault| ErrorCode::RevokeFailed.caused_by("The loan is blocked, but not yet cleaned up", fault);
        let Some(loan) = self.dismantle(id).await.map_err(failed)? else { return Ok(false) };
        _ = self.perform(Effect::Announce(Event::Revoked { loan: Box::new(loan), reason })).await;
        Ok(true)
    }

    /// Removes all of a loan. If that fails, the loan stays on record as revoking, with an alarm to try again.
    pub(super) async fn dismantle(&self, id: &str) -> Result<Option<Loan>, Fault> {
        if self.loan(id).is_none() {
            return Ok(None);
        }
        // Broken storage must not keep the login out on loan.
        _ = self.store(id, |loan| loan.state = LoanState::Revoking).await;
        let Some(loan) = self.loan(id) else { return Ok(None) };
        if let Err(fault) = self.remove(&loan).await {
            let when = self.now().await.map_or(loan.expires_at, |(reading, _)| reading + RETRY_MS);
            _ = self.perform(Effect::SetAlarm { name: loan.alarm(), when }).await;
            return Err(fault);
        }
        self.release_settings().await;
        Ok(Some(loan))
    }

    async fn remove(&self, loan: &Loan) -> Result<(), Fault> {
        // The grant goes even if the container will not.
        let (container, grant) = (self.remove_container(loan).await, self.remove_grant(loan).await);
        container.and(grant)?;
        self.perform(Effect::ClearAlarm(loan.alarm())).await?;
        self.book(|book| book.remove(&loan.id));
        self.save().await.inspect_err(|_| self.book(|book| book.add(loan.clone())))
    }

    async fn remove_container(&self, loan: &Loan) -> Result<(), Fault> {
        let Some(store) = self.container_of(loan).await? else { return Ok(()) };
        let found = ask!(self, Effect::GetContainer(store.clone()) => Containers).map(|mut found| found.pop());
        let newest_holder =
            self.book(|book| book.loans().iter().rfind(|l| l.cookie_store_id.as_ref() == Some(&store)).cloned());
        let reissued = newest_holder.is_some_and(|other| other.id != loan.id && other.created_at >= loan.created_at);
        if reissued || matches!(&found, Ok(Some(container)) if !container.bears_our_mark()) {
            return Ok(());
        }
        self.close_tabs(&store).await?;
        if found?.is_some() {
            self.perform(Effect::ClearSiteData(store.clone())).await?;
            // browsingData passes over partitioned and first-party cookies.
            let left = ask!(self, Effect::GetCookies { store: store.clone(), name: None } => Cookies)?;
            self.perform(Effect::RemoveCookies(left)).await?;
            self.perform(Effect::RemoveContainer(store.clone())).await?;
        }
        self.book(|book| book.retire(&store));
        self.lender.0.seen.borrow_mut().forget(&store);
        Ok(())
    }

    async fn container_of(&self, loan: &Loan) -> Result<Option<String>, Fault> {
        if loan.cookie_store_id.is_some() {
            return Ok(loan.cookie_store_id.clone());
        }
        let containers = ask!(self, Effect::ListContainers => Containers)?;
        Ok(containers.into_iter().find(|container| container.name == loan.birth_name()).map(|c| c.cookie_store_id))
    }

    async fn close_tabs(&self, store: &str) -> Result<(), Fault> {
        for closings in 0..=CLOSINGS {
            let tabs = ask!(self, Effect::ListTabs(store.into()) => Tabs)?;
            if tabs.is_empty() {
                return Ok(());
            }
            if closings < CLOSINGS {
                // A tab may close by itself meanwhile; the next listing tells.
                _ = self.perform(Effect::CloseTabs(tabs.iter().map(|tab| tab.id).collect())).await;
            }
        }
        Err(Fault::new("a tab of the container would not close"))
    }

    pub(super) async fn remove_grant(&self, loan: &Loan) -> Result<(), Fault> {
        let grant_id = match &loan.grant_id {
            None if loan.grant_requested => self.unrecorded_grant(loan).await?,
            known => known.clone(),
        };
        let Some(grant_id) = grant_id else { return Ok(()) };
        self.perform(Effect::RevokeGrant(grant_id)).await
    }

    /// The grant that was added just before a crash: it has the loan's terms, and no loan owns it.
    async fn unrecorded_grant(&self, loan: &Loan) -> Result<Option<String>, Fault> {
        let owned: Vec<String> = self.book(|book| book.loans().iter().filter_map(|l| l.grant_id.clone()).collect());
        let is_ours =
            |(id, terms): &(String, GrantTerms)| !owned.contains(id) && *terms == loan.grant_terms(terms.tools.clone());
        Ok(ask!(self, Effect::ListGrants => Grants)?.into_iter().find(is_ours).map(|(id, _)| id))
    }

    pub(super) async fn release_settings(&self) {
        if self.book(|book| book.loans().is_empty()) {
            for setting in self.lender.0.config.governed.iter().copied() {
                _ = self.perform(Effect::Release(setting)).await;
            }
        }
    }
}
