//! Whether a form edits a record that exists, and whether it holds that record yet.

use super::{Record, Scene, column_at, is_page_of, shown_by, siblings};
use crate::page::Control;
use crate::prelude::*;

/// How far a form is ready to be changed.
pub enum Readiness {
    Ready,
    /// It is blank, and may be about to be filled.
    Doubtful,
    /// It must not be saved as it is.
    Unready(Reason),
}

/// Whether a field tells of an edit, as its summary does, so that no record shows it.
pub fn is_passing(label: &str) -> bool {
    PASSING.occur_in(&fold(label))
}

impl<'a> Scene<'a> {
    /// The fields of the form that is being filled.
    fn form(&self) -> Vec<&'a Control> {
        let Some(first) = self.draft.unsent(self.page).first().copied() else { return Vec::new() };
        let is_own = |own: &&Control| !own.is_pressable() && !own.is_search() && !own.secret && own.is_beside(first);
        self.pool().into_iter().filter(is_own).collect()
    }

    fn is_about(&self, words: Phrases) -> bool {
        self.page.topic().iter().any(|word| words.has(word))
    }

    fn stores(&self) -> bool {
        self.sender().is_some_and(|button| button.is_pressable() && button.opens_with(STORING))
    }

    fn record(&self) -> Option<&'a Record> {
        self.focus?.record.as_ref().filter(|_| !self.draft.creates)
    }

    /// Whether the form came with a record in it. A figure or a choice that the markup gives may be only a default.
    pub fn edits_record(&self) -> bool {
        let form = self.form();
        let is_filled = |own: &&Control| own.is_typeable() && !own.value.is_empty();
        let is_stored = |own: &&Control| own.loaded || (is_filled(own) && own.value.contains(char::is_alphabetic));
        match self.record() {
            Some(_) => {
                let is_plain = |button: &Control| !button.is_pressable() || button.opens_with(AMENDING);
                self.stores() || (form.iter().any(is_filled) && self.sender().is_none_or(is_plain))
            }
            None if self.draft.creates || !self.stores() => false,
            None => !self.is_about(NEW_PAGE) && (form.iter().any(is_stored) || self.is_about(EDIT_PAGE)),
        }
    }

    /// What shows that the form holds another record than `record`, or none.
    fn mismatch(&self, record: &Record, form: &[&Control]) -> Option<String> {
        let (page, row) = (self.page, record.locate(self.page)?);
        let (outside, region) = (|| form.iter().filter(|own| !page.lies_in(own, row)), &page.regions[row]);
        let is_named =
            |name: &str| is_page_of(page, name) || outside().any(|own| own.is_typeable() && own.value == name);
        outside().next()?;
        let mut others = siblings(page, row).into_iter().take(200).map(|at| page.regions[at].title());
        let is_its_own = is_named(&record.name) || is_named(region.title());
        if let Some(name) = (!is_its_own).then(|| others.find(|name| !is_number(name) && is_named(name))).flatten() {
            return Some(format!("it shows \"{name}\""));
        }
        let cell = |own: &Control| region.cells.get(column_at(page.columns_of(region), &own.label)?);
        let is_empty = |own: &Control| own.is_typeable() && shown_by(own).is_empty() && !is_passing(&own.label);
        let is_blank = outside().all(|own| !own.is_typeable() || own.value.is_empty()) && outside().nth(1).is_some();
        let unfilled = outside().find(|own| is_blank && is_empty(own) && cell(own).is_some_and(|cell| is_worded(cell)));
        unfilled.map(|own| format!("{} is empty", own.title()))
    }

    /// A form is not touched before its record has loaded: what is typed would be lost, or the rest saved blank.
    pub fn readiness(&self) -> Readiness {
        let (form, unsent) = (self.form(), self.draft.unsent(self.page));
        if let Some((record, why)) = self.record().and_then(|record| Some((record, self.mismatch(record, &form)?))) {
            return Readiness::Unready(Reason::NotLoaded(record.name.clone(), why));
        }
        let texts: Vec<&&Control> = form.iter().filter(|own| own.is_typeable()).collect();
        let is_blank = texts.len() > 1 && texts.iter().all(|own| own.value.is_empty());
        if !is_blank || self.draft.creates || !self.page.is_scripted() || self.is_about(NEW_PAGE) {
            return Readiness::Ready;
        }
        let is_left_blank = |own: &&&Control| !is_passing(&own.label) && unsent.iter().all(|other| other.id != own.id);
        let says_edit = self.page.topic().iter().any(|word| word == "edit" || word == "editing");
        let has_number = self.page.headings.iter().take(2).any(|own| fold(own).split(' ').any(is_number));
        let is_for_one = has_number || self.record().is_some() || self.is_about(EDIT_PAGE);
        match texts.iter().any(is_left_blank) {
            true if says_edit && self.stores() => Readiness::Unready(Reason::Loading),
            true if says_edit || (self.stores() && is_for_one) => Readiness::Doubtful,
            _ => Readiness::Ready,
        }
    }
}
