//! A run under a supervisor, who hears of each action beforehand, and tells what went over the wire.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::Run;
use super::action::Action;
use crate::page::snapshot::Snapshot;
use crate::policy::gate::Warrant;
use crate::policy::permit::Visit;
use crate::policy::press::{commits, is_plain_link};
use crate::policy::reach::{Reach, is_filter, reach};
use crate::proof::receipt::Receipt;
use crate::words::reason::Reason;

/// Actions that are about to be made in one go.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Attempt {
    /// The number of the first, as in a `StepRecord`.
    pub step: usize,
    /// Its control's label.
    pub action: String,
    /// Whether they do more than read.
    pub edits: bool,
    /// Whether the caller has approved the press.
    pub approved: bool,
    /// Whether it is a click on a plain link, whose address could be loaded in its place.
    pub follows: bool,
}

/// What a supervisor has seen.
#[derive(Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Hearing {
    /// Every receipt of the run so far, oldest first.
    pub receipts: Vec<Receipt>,
    /// The page may have changed meanwhile, as when a held request was let through, so it is read again.
    pub changed: bool,
}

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
pub fn only_reads(run: &Run, page: &Snapshot, action: &Action) -> bool {
    let field = action.placement.and_then(|at| run.desk.draft.placements.get(at)?.locate(page));
    action.intent.warrant == Warrant::Look
        || file_link_of(run, page, action).is_some()
        || (action.intent.warrant == Warrant::Edit && field.is_some_and(|field| is_filter(page, field)))
        || reach(page, &action.intent.control, &action.intent.request) == Reach::Reads
}

/// The address that a click on a plain link of the top frame would load.
pub fn link_of(run: &Run, page: &Snapshot, action: &Action) -> Option<Visit> {
    let (control, is_click) =
        (&action.intent.control, action.intent.is_press() && action.placement.is_none() && !action.downloads);
    let is_plain = is_click && control.frame_id == 0 && control.expanded.is_none() && is_plain_link(page, control);
    run.desk.gate.admit_visit(page, control.address().filter(|_| is_plain)?).ok()
}

/// The address of the file that an action is to save, if it is on a link that only leads there.
pub fn file_link_of(run: &Run, page: &Snapshot, action: &Action) -> Option<Visit> {
    let control = &action.intent.control;
    let address = control.address().filter(|own| action.downloads && !own.starts_with('#') && !commits(control))?;
    run.desk.gate.admit_visit(page, &page.resolve(control.frame_id, address)?).ok()
}

impl Supervision {
    pub fn attempt(&mut self, run: &Run, page: &Snapshot, actions: &[&Action], approved: bool) -> Option<Attempt> {
        let (first, done) = (actions.first()?, run.desk.log.history.len());
        let purpose = match () {
            () if first.intent.warrant == Warrant::Banner => Purpose::Aside,
            () if actions.iter().all(|action| only_reads(run, page, action)) => Purpose::Reading,
            () => Purpose::Editing,
        };
        let action = run.desk.secrets.scrub(first.intent.control.title());
        let made = Made { purpose, action: action.clone(), url: page.url.clone(), last: done + actions.len() };
        self.made.insert(done + 1, made);
        let follows = link_of(run, page, first).is_some();
        Some(Attempt { step: done + 1, action, edits: purpose == Purpose::Editing, approved, follows })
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

    /// Has the receipts decide what became of each write, and gives them as a result shows them.
    pub fn close(self, run: &mut Run) -> Vec<Receipt> {
        for (step, made) in self.made.iter().filter(|(_, made)| made.purpose == Purpose::Editing) {
            let own: Vec<&Receipt> = self.receipts.iter().filter(|own| own.step == Some(*step)).collect();
            let is_belied = run.desk.ledger.witness(made.last, &made.action, &made.url, &own);
            if let Some(worst) =
                own.iter().max_by_key(|own| own.status).filter(|_| is_belied && run.failure().is_none())
            {
                run.fail(Reason::RequestStatus(worst.url.clone(), worst.status.unwrap_or_default()));
            }
        }
        let shown = self.receipts.into_iter().filter(|own| !own.is_sites_own());
        shown.map(|own| Receipt { url: run.desk.secrets.scrub(&own.url), ..own }).collect()
    }
}
