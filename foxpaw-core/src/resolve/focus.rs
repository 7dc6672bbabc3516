//! The record that steps are about, and the controls that belong to it as it is opened.

use super::rows;
use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::record;
use crate::page::control::{Control, Role};
use crate::page::region::RegionKind;
use crate::page::snapshot::Snapshot;
use crate::plan::prose::chore::name_and_kind;
use crate::plan::target::Subject;
use crate::words::stem::content;
use crate::words::text::hash;

#[derive(Clone, Serialize, Deserialize)]
pub struct Focus {
    pub subject: Subject,
    /// What the page calls it.
    pub title: String,
    /// Steps keep to its own controls. Otherwise it has only been opened, and the whole page may be used.
    pub is_strict: bool,
    /// Its row as it was found, with the state of its controls.
    pub was: Option<String>,
    /// The address of the list that it was found in, without a query.
    list: String,
    /// The name of another record of that list, by which the list is known to be showing.
    neighbour: Option<String>,
    /// Hashes of the controls that could be used beside its row. Those that come later are its own.
    seen: BTreeSet<u32>,
}

fn without_query(page: &Snapshot) -> &str {
    page.url.split('?').next().unwrap_or_default()
}

impl Focus {
    pub fn on_row(page: &Snapshot, subject: Subject, row: usize) -> Self {
        let seen = page.controls.iter().filter(|c| !c.disabled).map(|c| hash(&page.key_of(c))).collect();
        let parent = page.regions.get(row).and_then(|own| own.parent);
        let neighbour = page.records().filter(|(at, own)| at.abs_diff(row) == 1 && own.parent == parent).last();
        Self {
            subject,
            title: page.regions.get(row).map_or("", |record| record.title()).into(),
            is_strict: true,
            was: Some(row_state(page, row)),
            list: without_query(page).into(),
            neighbour: neighbour.map(|(_, own)| own.title().into()),
            seen,
        }
    }

    pub fn on_page(subject: Subject) -> Self {
        Self {
            title: name_and_kind(&subject).0,
            subject,
            is_strict: true,
            was: None,
            list: String::new(),
            neighbour: None,
            seen: BTreeSet::new(),
        }
    }

    /// A record that is about to be made, whose form is the controls that are `new`.
    pub fn on_new(page: &Snapshot, kind: &str, new: &[&Control]) -> Self {
        let seen = page
            .controls
            .iter()
            .filter(|own| new.iter().all(|new| new.id != own.id) && !own.disabled)
            .map(|own| hash(&page.key_of(own)));
        Self {
            subject: Subject::default(),
            title: ["new", kind].join(" "),
            is_strict: true,
            was: None,
            list: String::new(),
            neighbour: None,
            seen: seen.collect(),
        }
    }

    /// What a check says of it.
    pub fn evidence(&self) -> String {
        let kind = if self.subject == Subject::default() { "the form for a" } else { "the record" };
        alloc::format!("{kind} \"{}\"", self.title)
    }

    pub fn opened(self) -> Self {
        Self { is_strict: false, ..self }
    }

    /// The words for its kind.
    pub fn nouns(&self) -> Vec<String> {
        name_and_kind(&self.subject).1
    }

    pub fn row(&self, page: &Snapshot) -> Option<usize> {
        (self.subject != Subject::default()).then(|| record::one(page, &self.subject).ok())??
    }

    pub fn was_found_on(&self, page: &Snapshot) -> bool {
        without_query(page) == self.list
    }

    /// Whether this is all of the list that it was found in, and it is not there.
    pub fn has_left_its_list(&self, page: &Snapshot) -> bool {
        let is_narrowed = page.controls.iter().any(|own| own.is_search() && !own.value.is_empty());
        let has_rows = page
            .records()
            .any(|(_, row)| self.neighbour.as_ref().map_or(page.columns_of(row).len() > 1, |name| row.title() == name));
        let is_whole = has_rows && !is_narrowed && !page.cut && rows::onward(page, 1).is_none();
        self.was_found_on(page) && is_whole && record::find(page, &self.subject, record::Many::One).is_empty()
    }

    pub fn is_new(&self, page: &Snapshot, control: &Control) -> bool {
        !self.seen.contains(&hash(&page.key_of(control)))
    }

    /// Its row's controls, and those that have appeared since, but for other records'.
    pub fn controls<'a>(&self, page: &'a Snapshot) -> Vec<&'a Control> {
        let row = self.row(page);
        let is_own = |control: &&Control| {
            row.is_some_and(|row| page.lies_in(control, row))
                || (self.is_new(page, control)
                    && (self.seen.is_empty() || !control.disabled || control.is_field())
                    && !is_anothers(page, control))
        };
        page.controls.iter().filter(is_own).collect()
    }

    /// The words that a label may have, besides its verb, and still be about this record.
    pub fn words(&self, page: &Snapshot) -> Vec<String> {
        [content(&self.subject.text()), content(&self.title), page.topic()].concat()
    }
}

/// Whether a control belongs to one of a list of records, as opposed to a form that is laid out in rows.
pub fn is_anothers(page: &Snapshot, control: &Control) -> bool {
    let Some((at, record)) = page.record_of(control).and_then(|at| Some((at, page.regions.get(at)?))) else {
        return false;
    };
    if page.lies_in_a(control, RegionKind::Menu) {
        return false;
    }
    if record.kind == RegionKind::Row {
        return !page.columns_of(record).is_empty() || has_namesake(page, control, at);
    }
    let is_bare_verb = control.is_pressable() && content(&control.label).len() < 2 && !control.submit;
    (is_bare_verb && !page.controls_in(at).any(Control::is_field)) || has_namesake(page, control, at)
}

fn has_namesake(page: &Snapshot, control: &Control, record: usize) -> bool {
    let parent = |at: usize| page.regions.get(at).map(|region| region.parent);
    let is_sibling =
        |other: &Control| page.record_of(other).is_some_and(|own| own != record && parent(own) == parent(record));
    !control.label.is_empty() && page.controls.iter().any(|other| other.label == control.label && is_sibling(other))
}

/// A row's text, and what its controls say. It differs once something has been done to the record.
pub fn row_state(page: &Snapshot, row: usize) -> String {
    let controls = page.controls_in(row).filter(|own| !own.dialog && own.role != Role::Checkbox);
    let labels: String = controls.map(|own| alloc::format!("{}{:?}{}", own.label, own.checked, own.disabled)).collect();
    page.regions.get(row).map(|row| row.cells.join("\n")).unwrap_or_default() + &labels
}
