//! Making a loan. Each step is on record before it is taken, so that a crash leaves nothing unaccounted for.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use url::Url;

use super::{Lender, Operation, Work, ask};
use crate::cookie_plan::select;
use crate::site::Reach;
use crate::{
    Effect, Error, ErrorCode, Fault, LendOptions, Loan, LoanState, Reply, SkipReason, SkippedCookie, Step, StorageCopy,
    StorageReport, loan_patterns,
};

pub(super) fn failed(fault: Fault) -> Error {
    ErrorCode::LendFailed.caused_by("The browser refused a step of the loan", fault)
}

impl Lender {
    /// Lends a login: a new container with copies of the site's cookies, a grant, an alarm and a tab.
    /// If a step fails, the earlier ones are undone.
    pub fn lend(&self, options: LendOptions) -> Operation<Result<Loan, Error>> {
        let draft = match options.draft(self.0.config.max_ttl_ms, &*self.0.suffixes) {
            Ok(draft) => draft,
            Err(error) => return Step::Done(Err(error)),
        };
        self.operation(async move |work| {
            if ask!(work, Effect::HasHostAccess => Yes).ok() != Some(true) {
                return Err(ErrorCode::NoHostAccess.because("Fencing a loan needs access to all sites (about:addons)"));
            }
            let bytes = ask!(work, Effect::Random => Random).map_err(failed)?;
            let id: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
            let (created_at, _) = work.now().await.map_err(failed)?;
            let loan = Loan { id: id.clone(), created_at, expires_at: created_at + options.ttl_ms, ..draft };
            work.book(|book| book.add(loan.clone()));
            let made = work.make(loan, options).await;
            if made.is_err() {
                _ = work.dismantle(&id).await;
            }
            made
        })
    }
}

impl Work {
    async fn make(&self, loan: Loan, options: LendOptions) -> Result<Loan, Error> {
        if let Err(fault) = self.save().await {
            self.book(|book| book.remove(&loan.id));
            return Err(failed(fault));
        }
        self.hold_settings().await?;
        self.furnish(loan, options).await.map_err(failed)
    }

    pub(super) async fn hold_settings(&self) -> Result<(), Error> {
        for setting in self.lender.0.config.governed.iter().copied() {
            let what = format!("privacy.network.{} could not be switched off", setting.name());
            match ask!(self, Effect::SwitchOff(setting) => Yes) {
                Ok(true) => {}
                Ok(false) => {
                    return Err(ErrorCode::SettingFailed.because(what + ": another extension or a policy holds it"));
                }
                Err(fault) => return Err(ErrorCode::SettingFailed.caused_by(&what, fault)),
            }
        }
        Ok(())
    }

    async fn furnish(&self, loan: Loan, options: LendOptions) -> Result<Loan, Fault> {
        let store = ask!(self, Effect::CreateContainer { name: loan.birth_name() } => Id)?;
        self.book(|book| book.reinstate(&store));
        self.store(&loan.id, |loan| loan.cookie_store_id = Some(store.clone())).await?;
        // The name is only a label from here on.
        _ = self.perform(Effect::RenameContainer { store: store.clone(), name: loan.container_name.clone() }).await;

        let (copied, skipped) =
            if options.signed_out { Default::default() } else { self.copy_cookies(&loan, &store).await? };
        self.store(&loan.id, |loan| loan.grant_requested = true).await?;
        self.grant(&loan, options.tools).await?;
        self.perform(Effect::SetAlarm { name: loan.alarm(), when: loan.expires_at }).await?;
        let private_site = self.site_is_private(&loan).await;
        self.store(&loan.id, |loan| {
            // A revoke may have been called meanwhile.
            loan.state = if loan.state == LoanState::Creating { LoanState::Active } else { loan.state };
            (loan.copied, loan.skipped, loan.private_site) = (copied, skipped, private_site);
        })
        .await?;

        let with_storage = options.storage && !options.signed_out;
        let url = if with_storage { "about:blank".into() } else { loan.url.clone() };
        let tab = ask!(self, Effect::OpenTab { url, store, active: !options.hidden } => Tab)?;
        let hidden = options.hidden && ask!(self, Effect::HideTab(tab) => Yes).unwrap_or(false);
        let storage = if with_storage { Some(self.copy_storage(&loan, tab).await?) } else { None };
        self.store(&loan.id, |loan| (loan.tab_id, loan.hidden, loan.storage) = (Some(tab), hidden, storage)).await
    }

    pub(super) async fn grant(&self, loan: &Loan, tools: Option<Vec<String>>) -> Result<Loan, Fault> {
        let grant_id = ask!(self, Effect::AddGrant(loan.grant_terms(tools)) => Id)?;
        self.store(&loan.id, |loan| loan.grant_id = Some(grant_id)).await
    }

    async fn copy_cookies(&self, loan: &Loan, store: &str) -> Result<(usize, Vec<SkippedCookie>), Fault> {
        let cookies = ask!(self, Effect::GetCookies { store: loan.source().into(), name: None } => Cookies)?;
        let (copies, mut skipped) = select(&cookies, &loan.copy_options(store), &loan.site, self.suffixes());
        copies.iter().for_each(|cookie| _ = self.lender.0.seen.borrow_mut().note(store, cookie));
        let writes = copies.iter().map(|cookie| cookie.capped(store, loan.expires_at)).collect();
        let refused = match self.port.ask(Effect::SetCookies(writes)).await {
            Reply::Refused(refused) => refused,
            Reply::Failed(fault) => return Err(fault),
            _ => Vec::new(),
        };
        skipped.extend(refused.iter().filter_map(|(index, fault)| {
            let cookie = copies.get(*index)?;
            Some(SkippedCookie::of(cookie, SkipReason::SetFailed, Some(cookie.value.scrub(&fault.message))))
        }));
        Ok((copies.len().saturating_sub(refused.len()), skipped))
    }

    /// Copies the first page's origin and every lent origin that the user has open, then opens the first page.
    async fn copy_storage(&self, loan: &Loan, task_tab: i64) -> Result<StorageReport, Fault> {
        let mut tabs = ask!(self, Effect::ListTabs(loan.source().into()) => Tabs)?;
        tabs.retain(|tab| !tab.discarded);
        tabs.sort_by(|a, b| b.last_accessed.total_cmp(&a.last_accessed));
        let pages = tabs.iter().map(|tab| (&tab.url, Some(tab.id))).chain([(&loan.url, None)]);
        let (mut report, mut done) = (StorageReport::default(), Vec::new());
        for (origin, source_tab) in pages.filter_map(|(url, tab)| Some((self.lent_origin(loan, url)?, tab))) {
            if done.contains(&origin) {
                continue;
            }
            let copy = StorageCopy { origin: origin.clone(), source_store: loan.source().into(), source_tab, task_tab };
            match ask!(self, Effect::CopyStorage(copy) => Storage) {
                Ok(part) => {
                    report.local_storage += part.local_storage;
                    report.session_storage += part.session_storage;
                    report.indexed_db += part.indexed_db;
                    report.skipped.extend(part.skipped.iter().map(|what| format!("{origin}: {what}")));
                }
                Err(fault) => report.skipped.push(format!("{origin}: {fault}")),
            }
            done.push(origin);
        }
        self.perform(Effect::Navigate { tab: task_tab, url: loan.url.clone() }).await.map(|()| report)
    }

    /// The origin of `url`, if it is the lent site's own. An allowed host is reachable, but its login is not lent.
    fn lent_origin(&self, loan: &Loan, url: &str) -> Option<String> {
        let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
        let (host, port) = (url.host_str()?, url.port_or_known_default()?);
        let first = loan.patterns.first().filter(|entry| entry.contains(':')).map(|local| alloc::vec![local.clone()]);
        let own = first.or_else(|| loan_patterns(&loan.domain, loan.extent, &[], self.suffixes()).ok())?;
        let covers = |reach: Reach| reach.covers(host, self.suffixes()) && reach.port.is_none_or(|only| only == port);
        own.iter().filter_map(|entry| Reach::stored(entry)).any(covers).then(|| url.origin().ascii_serialization())
    }
}
