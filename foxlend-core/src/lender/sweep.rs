//! What happens unasked: alarms, start-up, and the loss of a permission.

use alloc::string::String;

use super::{Lender, Operation, Work, ask};
use crate::{Effect, Error, Loan, LoanState, RevokeReason, Step};

impl Lender {
    /// Ends each loan that is due, half made or half removed, and sets the others' alarms. Run it at every start.
    pub fn sweep(&self) -> Operation<Result<(), Error>> {
        self.operation(async |work| {
            let loans = work.book(|book| book.loans().to_vec());
            // Firefox gives the settings back whenever the extension is disabled, so they are taken again.
            let unfenced = !loans.is_empty()
                && (ask!(work, Effect::HasHostAccess => Yes).ok() == Some(false)
                    || work.hold_settings().await.is_err());
            for loan in loans {
                match work.due(&loan.id).await.or(unfenced.then_some(RevokeReason::Permission)) {
                    Some(reason) => _ = work.end(&loan.id, reason).await,
                    None => work.keep_alarm(&loan).await,
                }
            }
            if work.book(|book| book.has_retired()) {
                for container in ask!(work, Effect::ListContainers => Containers).unwrap_or_default() {
                    work.reinstate(&container.cookie_store_id).await;
                }
            }
            work.release_settings().await;
            Ok(())
        })
    }

    /// Handles an alarm. One that is not a loan's is ignored.
    pub fn alarm(&self, name: &str) -> Operation<Result<(), Error>> {
        let Some(id) = name.strip_prefix("foxlend:").map(String::from) else { return Step::Done(Ok(())) };
        self.operation(async move |work| {
            let reason = work.due(&id).await.unwrap_or(RevokeReason::Ttl);
            work.end(&id, reason).await.map(drop)
        })
    }

    /// Handles the loss of permissions: without access to all sites the guard is blind, so every loan ends.
    pub fn permissions_removed(&self, origins: &[String]) -> Operation<Result<(), Error>> {
        let all_sites = origins.iter().any(|origin| origin == "<all_urls>" || origin == "*://*/*");
        self.operation(async move |work| {
            if all_sites || ask!(work, Effect::HasHostAccess => Yes).ok() != Some(true) {
                let loans = work.book(|book| book.loans().to_vec());
                loans.iter().for_each(|loan| work.lender.block(&loan.id));
                for loan in loans {
                    _ = work.end(&loan.id, RevokeReason::Permission).await;
                }
            }
            Ok(())
        })
    }

    /// Handles a new container, which may have been given the id of one that we removed.
    pub fn container_created(&self, store: &str) -> Operation<Result<(), Error>> {
        let store = String::from(store);
        self.operation(async move |work| {
            // The news may arrive after the container has gone again.
            if work.book(|book| book.has_retired() && book.loan_in(&store).is_none())
                && ask!(work, Effect::GetContainer(store.clone()) => Containers).is_ok_and(|found| !found.is_empty())
            {
                work.reinstate(&store).await;
            }
            Ok(())
        })
    }
}

impl Work {
    /// Why a loan should end now, if it should. With a broken clock, its time counts as up.
    async fn due(&self, id: &str) -> Option<RevokeReason> {
        let now = self.now().await.map_or(f64::INFINITY, |(_, now)| now);
        match self.loan(id)? {
            loan if loan.deadline() <= now => Some(RevokeReason::Ttl),
            loan => (loan.state != LoanState::Active).then_some(RevokeReason::Startup),
        }
    }

    /// A running alarm is a timer that changes to the clock do not move, so it is left alone.
    async fn keep_alarm(&self, loan: &Loan) {
        if !ask!(self, Effect::GetAlarm(loan.alarm()) => Time).is_ok_and(|when| (when - loan.expires_at).abs() < 1.0) {
            _ = self.perform(Effect::SetAlarm { name: loan.alarm(), when: loan.expires_at }).await;
        }
    }

    async fn reinstate(&self, store: &str) {
        if self.book(|book| book.reinstate(store)) {
            _ = self.save().await;
        }
    }
}
