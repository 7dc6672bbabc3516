//! A form in the making: the values that are meant for it, and where each has been placed.

mod adoption;
mod fieldless;
mod placing;

use super::sender::sender;
use super::{Filled, PINNED, Placement, Want, shown_by};
use crate::page::{Control, PlannedField, Snapshot};
use crate::plan::{Kind, Limits, Part, Requirement, Verb};
use crate::prelude::*;

pub use self::placing::Grounds;

pub type Proof = Result<String, Reason>;

#[derive(Clone)]
pub struct Entry {
    pub part: Part,
    /// Its place among the run's checks.
    pub order: usize,
}

#[derive(Clone, Default)]
pub struct Draft {
    pub entries: Vec<Entry>,
    pub placements: Vec<Placement>,
    /// Why an entry has no place.
    pub reasons: BTreeMap<usize, Reason>,
    /// The form being filled, once something has been put into it.
    pub form: Option<String>,
    /// It is the form for a new record.
    pub creates: bool,
    /// The address of the form, if it came with a record in it.
    pub home: Option<String>,
    /// How many records the page listed before anything was typed.
    pub listed: usize,
}

impl Draft {
    pub fn take(&mut self, mut part: Part, order: usize, secrets: &[(String, String)]) {
        part.asked.take_secrets(secrets);
        self.entries.push(Entry { part, order });
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn asked(&self, entry: usize) -> Option<&Requirement> {
        self.entries.get(entry).map(|entry| &entry.part.asked)
    }

    /// The entries that need a place and have none. The task's own verb needs none, and nor does a blank.
    pub fn missing(&self) -> Vec<usize> {
        let placed: HashSet<&usize> = self.placements.iter().flat_map(|own| &own.parts).collect();
        let needs = |entry: &Entry| !matches!(entry.part.asked.verb, Some(Verb::Task | Verb::Blank));
        self.entries.iter().positions(needs).filter(|at| !placed.contains(at)).collect()
    }

    /// The folded words by which the goal names its task.
    pub fn tasks(&self) -> Vec<String> {
        let tasks = self.entries.iter().filter(|entry| entry.part.asked.verb == Some(Verb::Task));
        tasks.map(|entry| fold(&entry.part.asked.key)).collect()
    }

    /// The placed controls of this page that have not gone out yet.
    pub fn unsent<'a>(&self, page: &'a Snapshot) -> Vec<&'a Control> {
        self.placements.iter().filter(|own| !own.sealed).filter_map(|own| own.locate(page)).collect()
    }

    pub fn sender<'a>(&self, page: &'a Snapshot, limits: &Limits) -> Option<&'a Control> {
        let (fields, tasks) = (&self.unsent(page), &self.tasks());
        sender(page, Filled { fields, tasks, limits, has_missing: !self.missing().is_empty() })
    }

    /// Whether there are values that only a send would deliver. A switch outside any form may act by itself.
    pub fn has_form_to_send(&self, page: &Snapshot) -> bool {
        let unsent = self.unsent(page);
        let says_more = |own: &Entry| own.part.asked.kind != Kind::Setting || own.part.asked.verb == Some(Verb::Task);
        (self.form.is_some() || self.entries.iter().any(says_more))
            && (unsent.iter().any(|control| control.form.is_some() || control.is_typeable())
                || (!unsent.is_empty() && self.sender(page, &Limits::default()).is_some()))
    }

    pub fn is_sensitive(&self, page: &Snapshot) -> bool {
        self.placements.iter().any(|own| own.sensitive && own.locate(page).is_some())
    }

    /// Reads every placed value back. A placement whose control has vanished unasked is dropped, to be made again.
    pub fn read_back(&mut self, page: &Snapshot, today: Date) {
        let openers = page.controls.iter().positions(Control::is_open_section).collect_vec();
        self.placements.retain_mut(|placement| {
            if placement.tries == PINNED && !placement.sealed && placement.locate(page).is_none() {
                placement.lose(Reason::Shows(format!("{}: it has gone from the page", placement.label)));
            }
            let is_settled = placement.sealed || placement.is_lost;
            let Some(control) = placement.locate(page).filter(|_| !is_settled) else {
                return is_settled || (placement.proof.is_some() && placement.tucked_away(page).is_some());
            };
            let opener = openers.iter().rfind(|at| Some(**at) < page.controls.element_offset(control));
            placement.under =
                opener.map(|at| (page.controls[*at].id.clone(), Control { region: None, ..control.clone() }.into()));
            placement.control_id.clone_from(&control.id);
            (placement.proof, placement.failure) = match placement.read_back(page, control, today) {
                Ok(proof) => (Some(proof), None),
                Err(shown) => (None, Some(Reason::Shows(shown))),
            };
            true
        });
    }

    /// What has been proven stands, though its page is about to go.
    pub fn seal(&mut self) {
        self.placements.iter_mut().for_each(|own| own.sealed = own.proof.is_some());
    }

    pub fn proof(&self, entry: usize) -> Option<Proof> {
        let proof = |own: &Placement| {
            let unread = || Reason::Shows(format!("{}: not read back", own.label));
            own.proof.clone().ok_or_else(|| own.failure.clone().unwrap_or_else(unread))
        };
        let proofs: Result<Vec<String>, Reason> =
            self.placements.iter().filter(|own| own.parts.contains(&entry)).map(proof).collect();
        match proofs {
            Ok(proofs) if proofs.is_empty() => self.reasons.get(&entry).cloned().map(Err),
            proofs => Some(proofs.map(|proofs| proofs.join("; "))),
        }
    }

    /// The first value that has been placed and does not show.
    pub fn failure(&self) -> Option<Reason> {
        let failed = self.placements.iter().find(|own| own.proof.is_none())?;
        Some(Reason::Unmet(failed.failure.clone().unwrap_or_else(|| Reason::Shows(failed.label.clone())).into()))
    }

    /// Why the first entry that has no place has none.
    pub fn absence(&self) -> Option<Reason> {
        let missing = self.missing();
        let unplaced = || Some(Reason::NothingFits(self.asked(*missing.first()?)?.text.clone()));
        missing.iter().find_map(|at| self.reasons.get(at).cloned()).or_else(unplaced)
    }

    /// Each value, and the field that it goes to.
    pub fn fields(&self, page: &Snapshot) -> Vec<PlannedField> {
        let field = |own: &Placement| {
            let control = own.locate(page).or(own.tucked_away(page));
            PlannedField { label: control.map_or(own.label.as_str(), Control::title).into(), value: own.value(control) }
        };
        self.placements.iter().map(field).collect()
    }

    /// The values that no report may show.
    pub fn secrets(&self) -> impl Iterator<Item = &str> {
        let parts = self.placements.iter().filter(|own| own.sensitive).flat_map(|own| &own.parts);
        parts.filter_map(|at| self.asked(*at)?.value.as_deref())
    }

    /// Whether the goal may itself be meant for a sign-in page.
    pub fn signs_in(&self) -> bool {
        self.entries.iter().any(|entry| entry.part.asked.is_sensitive())
            || self.tasks().iter().any(|task| SIGN_IN.opening(task).or(ENROL.opening(task)).is_some())
    }

    /// Takes on a box that a step has named as something to click.
    pub fn tick(&mut self, page: &Snapshot, control: &Control, text: &str, order: usize) {
        self.take(Requirement::setting(text, &control.label, None).into(), order, &[]);
        self.placements.push(Placement::new(page, control, self.entries.len() - 1, Want::On(true)));
    }

    /// What the fields hold now that their record has loaded is what they held before the run.
    pub fn note_contents(&mut self, page: &Snapshot) {
        for placement in self.placements.iter_mut().filter(|own| own.tries == 0 && !own.sealed) {
            if let Some(control) = placement.locate(page).filter(|control| !control.secret) {
                placement.was = shown_by(control);
            }
        }
    }

    /// Takes the proofs that an earlier run of this goal made, so that those parts are not placed again.
    pub fn settle_from(&mut self, settled: &[(String, String)], secrets: &Secrets) {
        for at in self.missing() {
            let text = secrets.scrub(&self.entries[at].part.asked.text);
            if let Some((_, proof)) = settled.iter().find(|(part, _)| *part == text) {
                let blank = Placement::new(&Snapshot::default(), &Control::default(), at, Want::On(true));
                self.placements.push(Placement { proof: Some(proof.clone()), tries: 1, sealed: true, ..blank });
            }
        }
    }

    /// The values, folded.
    pub fn values(&self) -> Vec<String> {
        self.entries.iter().filter_map(|entry| entry.part.asked.value.as_deref().map(fold)).collect()
    }
}
