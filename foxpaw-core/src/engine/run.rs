//! What lasts from one step to the next: the tab, the form and the record in hand, and the run's own records.

use alloc::rc::Rc;
use core::pin::Pin;

use super::{Action, Approvals, Browser, Done, Forms, Log, Stop};
use crate::page::{Control, Snapshot};
use crate::plan::{Part, Row};
use crate::policy::{Gate, Warrant};
use crate::prelude::*;
use crate::proof::{Change, Checks, Departure, Edit, Ledger};
use crate::resolve::{Draft, Focus, Grounds, Hands, Scene, Terms};

const STALE_LIMIT: u32 = 3;

/// The last action, while a step that stops would leave it open.
pub enum InHand {
    /// It has been decided on, and nobody has carried it out.
    Asked(Box<Action>),
    /// It has been made from that page, and its answer has not been settled.
    Pressed(Departure),
    Sent(Departure),
}

pub type Vetted<'a> = Pin<Box<dyn Future<Output = Done> + 'a>>;

/// A further check of each action, after the gate's. `is_entered` says that it is to be entered in the ledger.
pub trait Vetting {
    fn vet<'a>(&'a self, run: &'a Run, action: &'a Action, is_entered: bool) -> Vetted<'a>;
}

pub struct Run {
    pub browser: Browser,
    pub terms: Terms,
    pub gate: Gate,
    pub approvals: Approvals,
    pub draft: Draft,
    pub focus: Option<Focus>,
    /// The address of the list that the last record was found in.
    pub last_list: Option<String>,
    pub in_hand: Option<InHand>,
    pub log: Log,
    pub forms: Forms,
    pub checks: Checks,
    pub ledger: Ledger,
    /// Writes that the page has shown in place. One fresh load at the run's end reads them all back.
    pub unread: Vec<Change>,
    /// The records that have fitted a step alike, on any page of their list.
    pub ties: Vec<Row>,
    pub vetting: Option<Box<dyn Vetting>>,
    /// What entries of the ledger change. A handover keeps the ledger, and may hold no value.
    pub edits: Vec<(usize, Edit)>,
}

impl Run {
    pub fn new(mut browser: Browser, terms: Terms) -> Self {
        let (mut gate, (approvals, draft, log, forms, checks, ledger, unread)) = (Gate::default(), Default::default());
        (gate.limits, gate.allow_hosts) = (terms.limits.clone(), terms.allow_hosts.clone());
        terms.secrets.iter().for_each(|(_, secret)| browser.secrets.add(secret));
        browser.clock.is_stopped = terms.hands != Hands::Browser;
        Self {
            browser,
            terms,
            gate,
            approvals,
            draft,
            focus: None,
            last_list: None,
            in_hand: None,
            log,
            forms,
            checks,
            ledger,
            unread,
            ties: Vec::new(),
            vetting: None,
            edits: Vec::new(),
        }
    }

    pub fn page(&self) -> Rc<Snapshot> {
        self.browser.page.clone()
    }

    pub fn scene(&self) -> Scene<'_> {
        self.scene_on(&self.browser.page)
    }

    pub fn scene_on<'a>(&'a self, page: &'a Snapshot) -> Scene<'a> {
        Scene { page, clock: self.browser.clock, terms: &self.terms, focus: self.focus.as_ref(), draft: &self.draft }
    }

    pub fn is_dry(&self) -> bool {
        self.terms.hands == Hands::Nobody
    }

    pub fn has_posted(&self) -> bool {
        self.browser.seen.has_posted(&self.browser.page)
    }

    pub fn can_load(&self) -> bool {
        self.terms.hands != Hands::Caller
    }

    pub fn allows(&self, action: &Action) -> bool {
        self.gate.objection(&self.browser.page, &action.intent).is_none()
    }

    /// A click under the first of these warrants that the gate allows.
    pub fn click(&self, way: &Control, warrants: impl Iterator<Item = Warrant>, part: &str) -> Option<Action> {
        warrants.map(|warrant| Action::click(way, warrant).serving(part)).find(|action| self.allows(action))
    }

    /// Whether anything may be done on the page. The answer to a write is read wherever it comes.
    pub fn may_go_on(&self) -> Result<(), Reason> {
        let Browser { page, start, .. } = &self.browser;
        match () {
            () if !same_site(start, &page.url, &self.terms.allow_hosts) => Err(Reason::OtherSite),
            () if page.captcha => Err(Reason::Needs(Handover::Captcha)),
            () if self.log.stale >= STALE_LIMIT => Err(Reason::Restless),
            () => Ok(()),
        }
    }

    /// Loads an address of the run's own site, and says whether it could.
    pub async fn go(&mut self, address: &str) -> Done<bool> {
        let visit = self.gate.admit_visit(&self.browser.page, address)?;
        if self.is_dry() {
            let link = Control { label: visit.url().into(), ..Control::default() };
            self.in_hand = Some(InHand::Asked(Action::click(&link, Warrant::Look).into()));
            return Err(Stop::Ended);
        } else if self.can_load() {
            Box::pin(self.browser.go(visit)).await?;
            self.may_go_on()?;
        }
        Ok(self.can_load())
    }

    /// Works on the draft, with the grounds that it is placed on.
    pub fn placing<T>(&mut self, work: impl FnOnce(&mut Draft, &Grounds) -> T) -> T {
        let outcome = work(&mut self.draft, &Grounds::new(&self.browser.page, &self.terms, self.focus.as_ref()));
        self.draft.secrets().for_each(|secret| self.browser.secrets.add(secret));
        outcome
    }

    /// Adds values to the draft.
    pub fn enter(&mut self, parts: &[Part]) {
        self.log.allow(3 * parts.len());
        parts.iter().for_each(|part| self.draft.take(part.clone(), self.checks.next_order(), &self.terms.secrets));
        self.draft.settle_from(&self.checks.settled, &self.browser.secrets);
    }

    pub fn record_text(&self) -> String {
        self.focus.as_ref().map(Focus::text).unwrap_or_default()
    }

    pub fn read_draft(&mut self) {
        self.draft.read_back(&self.browser.page, self.terms.calendar.today);
    }
}
