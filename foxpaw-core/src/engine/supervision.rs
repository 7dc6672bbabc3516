//! A run under a supervisor, who hears of each action beforehand, and tells what went over the wire.

use alloc::collections::BTreeMap;

use super::{Action, Attempt};
use crate::page::Snapshot;
use crate::policy::reach::reach;
use crate::policy::{Gate, Reach, Visit, Warrant, commits, is_filter, is_plain_link};
use crate::prelude::*;
use crate::proof::{Ledger, Receipt};
use crate::resolve::Scene;
use crate::words::{Reason, Secrets};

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
}

#[derive(Default)]
pub struct Supervision {
    /// Each attempt, by its number.
    made: BTreeMap<usize, Made>,
    pub receipts: Vec<Receipt>,
}

/// Whether an action only reads. A click in a filter's list or calendar is judged by the filter.
pub fn only_reads(scene: Scene, gate: &Gate, action: &Action) -> bool {
    let page = scene.page;
    let field = action.placement.and_then(|at| scene.draft.placements.get(at)?.locate(page));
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
    /// `done` counts the attempts before these.
    pub fn attempt(
        &mut self,
        scene: Scene,
        gate: &Gate,
        actions: &[Action],
        done: usize,
        secrets: &Secrets,
    ) -> Option<Attempt> {
        let (first, page) = (actions.first()?, scene.page);
        let purpose = match () {
            () if first.intent.warrant == Warrant::Banner => Purpose::Aside,
            () if actions.iter().all(|action| only_reads(scene, gate, action)) => Purpose::Reading,
            () => Purpose::Editing,
        };
        let action = secrets.scrub(first.intent.control.title());
        let made = Made { purpose, action: action.clone(), url: page.url.clone(), last: done + actions.len() };
        self.made.insert(done + 1, made);
        let follows = link_of(gate, page, first).is_some();
        Some(Attempt { step: done + 1, action, edits: purpose == Purpose::Editing, approved: false, follows })
    }

    /// A blocked request that the run depends on: without it a list is stale, or a field only seems to be saved.
    pub fn obstacle(&self) -> Option<Reason> {
        let matters = |(at, own): &(usize, &Receipt)| {
            let purpose = own.step.and_then(|step| self.made.get(&step)).map(|made| made.purpose);
            let may_save = own.kind == "beacon" && purpose == Some(Purpose::Editing);
            !own.sent
                && purpose != Some(Purpose::Aside)
                && (may_save || !own.is_unheard())
                && !self.receipts[at + 1..].iter().any(|later| later.sent && later.url == own.url)
        };
        let (_, Receipt { method, url, reason, .. }) = self.receipts.iter().enumerate().find(matters)?;
        let request = format!("{method} {url}");
        Some(match &**reason {
            "denied" => Reason::WriteDenied(request),
            "nobody" => Reason::WriteBlocked(request),
            _ => Reason::WriteUnanswered(request),
        })
    }

    /// Has the receipts decide what became of each write. Gives them as a result shows them, and the first that belies
    /// what the page said.
    pub fn close(self, ledger: &mut Ledger, secrets: &Secrets) -> (Vec<Receipt>, Option<Reason>) {
        let mut belied = None;
        for (step, made) in self.made.iter().filter(|(_, made)| made.purpose == Purpose::Editing) {
            let own: Vec<&Receipt> = self.receipts.iter().filter(|own| own.step == Some(*step)).collect();
            let is_belied = ledger.witness(made.last, &made.action, &made.url, &own);
            let worst = own.iter().max_by_key(|own| own.status).filter(|_| is_belied);
            belied = belied.or(worst.map(|own| Reason::RequestStatus(own.url.clone(), own.status.unwrap_or_default())));
        }
        let shown = self.receipts.into_iter().filter(|own| !own.is_sites_own());
        (shown.map(|own| Receipt { url: secrets.scrub(&own.url), ..own }).collect(), belied)
    }
}
