//! A run under a supervisor, who hears of each action beforehand, and tells what went over the wire.

use super::{Action, Attempt, Run};
use crate::page::{Control, Snapshot};
use crate::policy::{Gate, Reach, Visit, Warrant, commits, is_filter, is_plain_link, reach};
use crate::proof::{Delivery, Ledger, Receipt, Weight};
use crate::resolve::{Filled, sender};

use crate::prelude::*;

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Reading,
    /// Clearing a banner away, which the run can do without.
    Aside,
    Editing,
}

struct Made {
    purpose: Purpose,
    action: String,
    url: String,
    /// The number of its last action, which is the one that the ledger knows.
    last: usize,
    is_press: bool,
}

#[derive(Default)]
pub struct Supervision {
    /// Each attempt, by its number.
    made: BTreeMap<usize, Made>,
    pub receipts: Vec<Receipt>,
    pub has_socket: bool,
}

/// Whether an action only reads. A click in a filter's list or calendar is judged by the filter.
pub fn only_reads(run: &Run, action: &Action) -> bool {
    let (page, gate) = (&*run.browser.page, &run.gate);
    let field = action.placement.and_then(|at| run.draft.placements.get(at)?.locate(page));
    action.intent.warrant == Warrant::Look
        || file_link_of(gate, page, action).is_some()
        || (action.intent.warrant == Warrant::Edit && field.is_some_and(|field| is_filter(page, field)))
        || reach(page, &action.intent.control, &action.intent.request) == Reach::Reads
}

/// The address that a click on a plain link of the top frame would load.
pub fn link_of(gate: &Gate, page: &Snapshot, action: &Action) -> Option<Visit> {
    let (control, is_click) =
        (&action.intent.control, action.intent.is_press() && action.placement.is_none() && !action.downloads);
    let is_plain = is_click && control.frame_id == 0 && control.expanded.is_none() && is_plain_link(page, control);
    gate.admit_visit(page, control.address().filter(|_| is_plain)?).ok()
}

/// The address of the file that an action is to save, if it is on a link that only leads there.
pub fn file_link_of(gate: &Gate, page: &Snapshot, action: &Action) -> Option<Visit> {
    let control = &action.intent.control;
    let address = control.address().filter(|own| action.downloads && !own.starts_with('#') && !commits(control))?;
    gate.admit_visit(page, &page.resolve(control.frame_id, address)?).ok()
}

impl Supervision {
    pub fn attempt(&mut self, run: &Run, actions: &[Action]) -> Option<Attempt> {
        let (first, page, done) = (actions.first()?, &*run.browser.page, run.log.history.len());
        let purpose = match () {
            () if first.intent.warrant == Warrant::Banner => Purpose::Aside,
            () if actions.iter().all(|action| only_reads(run, action)) => Purpose::Reading,
            () => Purpose::Editing,
        };
        let action = run.browser.secrets.scrub(first.intent.control.title());
        let made = Made {
            purpose,
            action: action.clone(),
            url: page.url.clone(),
            last: done + actions.len(),
            is_press: first.is_write(),
        };
        self.made.insert(done + 1, made);
        let follows = link_of(&run.gate, page, first).is_some();
        let (edits, limits) = (purpose == Purpose::Editing, &run.terms.limits);
        let filled = Filled { fields: &[&first.intent.control], tasks: &[], limits, has_missing: false };
        let is_filling = edits && first.placement.is_some() && run.approvals.sends_later && !limits.holds;
        let fills = is_filling && sender(page, filled).is_some_and(Control::is_pressable);
        Some(Attempt { step: done + 1, action, edits, approved: false, follows, fills })
    }

    /// An address is about to be loaded, which ends the last step's approval.
    pub fn visit(&mut self, page: &Snapshot, url: &str) -> Attempt {
        let (action, purpose) = (String::from(url.split(['?', '#']).next().unwrap_or_default()), Purpose::Reading);
        self.made.insert(
            0,
            Made { purpose, action: action.clone(), url: page.url.clone(), last: usize::MAX, is_press: false },
        );
        Attempt { step: 0, action, edits: false, approved: false, follows: false, fills: false }
    }

    fn blocked(&self, matters: impl Fn(&Receipt, Option<Purpose>) -> bool) -> Option<Reason> {
        let is_missed = |(at, own): &(usize, &Receipt)| {
            let is_mended = || self.receipts[at + 1..].iter().any(|later| later.sent && later.url == own.url);
            !own.sent
                && matters(own, own.step.and_then(|step| self.made.get(&step)).map(|made| made.purpose))
                && !is_mended()
        };
        let (_, Receipt { method, url, reason, .. }) = self.receipts.iter().enumerate().find(is_missed)?;
        let request = format!("{method} {url}");
        Some(match &**reason {
            "denied" => Reason::WriteDenied(request),
            "nobody" => Reason::WriteBlocked(request),
            "needless" => Reason::WriteNeedless(request),
            _ => Reason::WriteUnanswered(request),
        })
    }

    /// A blocked request that a step depends on: without it a list is stale, or a field only seems to be saved.
    pub fn obstacle(&self) -> Option<Reason> {
        self.blocked(|own, purpose| match purpose {
            None | Some(Purpose::Aside) => false,
            Some(purpose) => !own.is_unheard() || (own.kind == "beacon" && purpose == Purpose::Editing),
        })
    }

    /// A blocked request that a page has sent by itself, and that may be why the page lacks something.
    pub fn doubt(&self) -> Option<Reason> {
        self.blocked(|own, purpose| purpose.is_none() && !own.is_unheard())
    }

    /// Has the receipts decide what became of each write. Gives them as a result shows them, and the first that belies
    /// what the page said.
    pub fn close(self, ledger: &mut Ledger, secrets: &Secrets) -> (Vec<Receipt>, Option<Reason>) {
        let mut belied = None;
        for (step, made) in self.made.iter() {
            // A search may post, but no GET that has needed a receipt only reads.
            let may_write = |own: &&Receipt| made.purpose == Purpose::Editing || (own.method == "GET" && own.sent);
            let own = self.receipts.iter().filter(|own| own.step == Some(*step)).filter(may_write).collect_vec();
            let is_belied = ledger.witness(made.last, &made.action, &made.url, &own, self.has_socket);
            let worst = own.iter().max_by_key(|own| own.status).filter(|_| is_belied);
            belied = belied.or(worst.map(|own| Reason::RequestStatus(own.url.clone(), own.status.unwrap_or_default())));
        }
        let press = self.made.values().rfind(|made| made.is_press && made.purpose == Purpose::Editing);
        if let Some(made) = press.filter(|_| self.has_socket && ledger.delivery(true) == Delivery::Unsent) {
            ledger.open(made.last, &made.action, None, &made.url, Weight::Incidental);
        }
        let shown = |own: Receipt| Receipt { url: secrets.scrub(&own.url), location: None, ..own };
        (self.receipts.into_iter().map(shown).collect(), belied)
    }
}
