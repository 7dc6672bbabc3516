//! The record that steps are about, and the controls that belong to it as it is opened.

use super::{Record, is_page_of};
use crate::page::{Control, Region, RegionKind, Snapshot};

use crate::prelude::*;

#[derive(Clone)]
pub struct Focus {
    /// None for a record that is about to be made.
    pub record: Option<Record>,
    /// What the page calls it, and what the step did.
    pub title: String,
    pub asked: String,
    /// Steps keep to its own controls. Otherwise it has only been opened, and the whole page may be used.
    pub is_strict: bool,
    /// Something has been written for it.
    pub has_written: bool,
    /// Hashes of the controls that could be used beside its row. Those that come later are its own.
    seen: BTreeSet<u32>,
    /// It is only a section of the page, for one step, after which this is in focus again.
    pub outer: Option<Option<Box<Focus>>>,
}

impl Focus {
    fn new(page: &Snapshot, record: Option<Record>, asked: &str, is_old: &dyn Fn(&Control) -> bool) -> Self {
        let usable = page.controls.iter().filter(|own| !own.disabled && is_old(own));
        let seen = usable.map(|own| hash(&page.key_of(own))).collect();
        let title = record.as_ref().map_or_else(|| asked.into(), Record::caption);
        Self { record, title, asked: asked.into(), is_strict: true, has_written: false, seen, outer: None }
    }

    pub fn on(page: &Snapshot, record: Record, asked: &str) -> Self {
        let is_listed = record.list.is_some();
        Self::new(page, Some(record), asked, &|_| is_listed)
    }

    /// A record that is about to be made, whose form is the controls that are `new`.
    pub fn on_new(page: &Snapshot, kind: &str, new: &[&Control]) -> Self {
        Self::new(page, None, &["new", kind].join(" "), &|own| new.iter().all(|new| new.id != own.id))
    }

    pub fn on_section(page: &Snapshot, name: &str, controls: &[&Control], outer: Option<Self>) -> Self {
        let own = Self::new(page, None, name, &|own| controls.iter().all(|it| it.id != own.id));
        let record = outer.as_ref().and_then(|outer| outer.record.clone()).filter(|it| it.locate(page).is_none());
        Self {
            record,
            title: outer.as_ref().map_or(own.title.clone(), |outer| outer.title.clone()),
            outer: Some(outer.map(Box::new)),
            ..own
        }
    }

    pub fn opened(self) -> Self {
        Self { is_strict: false, ..self }
    }

    pub fn row(&self, page: &Snapshot) -> Option<usize> {
        self.record.as_ref()?.locate(page)
    }

    /// Whether the page, or a pane beside its list, is headed by its name.
    pub fn heads(&self, page: &Snapshot) -> bool {
        self.record.as_ref().is_some_and(|record| is_page_of(page, &record.name) || is_page_of(page, &self.asked))
    }

    pub fn is_new(&self, page: &Snapshot, control: &Control) -> bool {
        !self.seen.contains(&hash(&page.key_of(control)))
    }

    /// Its row's controls, and those that have appeared since or that it heads, but for other records'.
    pub fn controls<'a>(&self, page: &'a Snapshot) -> Vec<&'a Control> {
        let row = self.row(page);
        let has_pane =
            row.is_some() && self.heads(page) && self.record.as_ref().is_some_and(|own| own.namesakes.is_empty());
        let is_own = |control: &&Control| {
            let has_come =
                self.is_new(page, control) && (self.seen.is_empty() || !control.disabled || control.is_field());
            let is_in_pane = has_pane && control.is_field() && !control.is_search();
            row.is_some_and(|row| page.lies_in(control, row))
                || ((has_come || is_in_pane) && !is_anothers(page, control))
        };
        page.controls.iter().filter(is_own).collect()
    }

    /// The words that a label may have, besides its verb, and still be about this record.
    pub fn words(&self, page: &Snapshot) -> Vec<String> {
        [content(&self.asked), content(&self.title), page.topic()].concat()
    }

    /// All that is known of it, as text.
    pub fn text(&self) -> String {
        let cells = self.record.iter().flat_map(|record| &record.cells);
        [&self.title, &self.asked].into_iter().chain(cells).join(" ")
    }
}

/// The row of a list that a control is in.
pub fn listed_row<'a>(page: &'a Snapshot, control: &Control) -> Option<&'a Region> {
    page.regions.get(page.record_of(control).filter(|_| is_anothers(page, control))?)
}

/// Whether a control belongs to one of a list of records, as opposed to a form that is laid out in rows.
pub fn is_anothers(page: &Snapshot, control: &Control) -> bool {
    let Some(at) = page.record_of(control).filter(|_| !page.lies_in_a(control, RegionKind::Menu)) else { return false };
    if page.regions[at].kind == RegionKind::Row {
        return !page.columns_of(&page.regions[at]).is_empty() || has_namesake(page, control, at);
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
