//! Cookies that the site sets during a loan: cap them to its deadline, and notice a rotated login.

use alloc::string::String;
use core::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashMap};

use super::{Lender, Operation, Work, ask};
use crate::{Cookie, Effect, Error, Event, Fault, Loan, LoanState};

/// Firefox may keep a cookie's end in whole seconds.
pub(super) const ROUNDING_MS: f64 = 1000.0;

/// A hash of each loan cookie's last value, in memory only, to tell our own writes from the site's.
#[derive(Default)]
pub(super) struct SeenValues {
    hasher: DefaultHashBuilder,
    by_store: HashMap<String, HashMap<u64, u64>>,
}

impl SeenValues {
    /// Remembers the value, and says whether it is new.
    pub fn note(&mut self, store: &str, cookie: &Cookie) -> bool {
        let value = self.hasher.hash_one(&cookie.value);
        self.by_store.entry_ref(store).or_default().insert(self.hasher.hash_one(cookie.identity()), value)
            != Some(value)
    }

    pub fn forget(&mut self, store: &str) {
        self.by_store.remove(store);
    }
}

impl Lender {
    /// Handles a cookie that has been set, in any store.
    pub fn cookie_set(&self, cookie: Cookie) -> Operation<Result<(), Error>> {
        self.operation(async move |work| {
            let live = |loan: &&Loan| loan.state != LoanState::Revoking;
            let Some(loan) = work.book(|book| book.loan_in(&cookie.store_id).filter(live).cloned()) else {
                return Ok(());
            };
            let is_new = work.lender.0.seen.borrow_mut().note(&cookie.store_id, &cookie);
            if outlives(&cookie, &loan) {
                _ = work.cap(&cookie, &loan).await;
            }
            if is_new
                && work
                    .twin_in(loan.source(), &cookie)
                    .await
                    .is_ok_and(|own| own.is_some_and(|own| own.value != cookie.value))
            {
                let event = Event::Rotated { loan_id: loan.id, name: cookie.name, domain: cookie.domain };
                _ = work.perform(Effect::Announce(event)).await;
            }
            Ok(())
        })
    }
}

fn outlives(cookie: &Cookie, loan: &Loan) -> bool {
    cookie.ends_at().is_none_or(|end| end > loan.expires_at + ROUNDING_MS)
}

impl Work {
    /// Reads the cookie again first: writing back a value that the site has since replaced would sign the loan out.
    async fn cap(&self, cookie: &Cookie, loan: &Loan) -> Result<(), Fault> {
        let Some(current) = self.twin_in(&cookie.store_id, cookie).await?.filter(|c| outlives(c, loan)) else {
            return Ok(());
        };
        self.perform(Effect::SetCookies(alloc::vec![current.capped(&cookie.store_id, loan.expires_at)])).await
    }

    async fn twin_in(&self, store: &str, cookie: &Cookie) -> Result<Option<Cookie>, Fault> {
        let named = ask!(self, Effect::GetCookies { store: store.into(), name: Some(cookie.name.clone()) } => Cookies)?;
        Ok(named.into_iter().find(|other| other.identity() == cookie.identity()))
    }
}
