//! Which record an action is for, going by the page alone, and whether that is the one that the user has named.

use super::item::names;
use super::{Kind, Wish};
use crate::page::{Control, Snapshot};
use crate::policy::is_plain_link;
use crate::prelude::*;
use crate::resolve::{Scene, is_anothers, own_link, page_names, siblings, without_query};

/// How many of a form's first fields may hold its record's name.
const NAMING_FIELDS: usize = 3;

#[derive(Clone, Default)]
pub struct Subject {
    /// A row's cells, or what a page is called.
    pub cells: Vec<String>,
    /// The cells of the list's other records.
    others: Vec<Vec<String>>,
}

/// 2 for the very name, and 1 for one that has all of its words.
fn rank(cell: &str, name: &str, calendar: Calendar) -> u8 {
    let calendars = Calendars { wanted: calendar, shown: calendar };
    let has_words = |line: &str| content(name).iter().all(|word| has_kin(&content(line), word));
    let of = |line| if is_same(name, line, "", calendars) { 2 } else { u8::from(has_words(line)) };
    cell.lines().map(of).max().unwrap_or(0)
}

impl Subject {
    pub fn of_row(page: &Snapshot, at: usize) -> Self {
        let address = |row: usize| page.address_of(own_link(page, row, "")?);
        let (own, all) = (address(at), siblings(page, at).into_iter());
        let others = all.filter(|other| *other != at && (own.is_none() || address(*other) != own));
        Self {
            cells: page.regions[at].cells.clone(),
            others: others.map(|own| page.regions[own].cells.clone()).collect(),
        }
    }

    /// What a link names, beside the links that lead elsewhere.
    fn of_link(page: &Snapshot, link: &Control) -> Self {
        let address = page.address_of(link);
        let others = page.controls.iter().filter(|own| own.address().is_some() && page.address_of(own) != address);
        Self { cells: vec![link.label.clone()], others: others.map(|own| vec![own.label.clone()]).collect() }
    }

    /// What has been typed into the page's form does not name it.
    pub fn of_page(Scene { page, draft, .. }: Scene) -> Self {
        let held = |own: &Control| {
            let placement = draft.placements.iter().find(|it| it.control_id == own.id);
            placement.map_or(own.value.clone(), |it| it.was.clone())
        };
        let fields = page.controls.iter().filter(|own| own.is_typeable() && !own.is_search() && !own.is_text_area());
        let fields = fields.filter(|own| !is_anothers(page, own) && !own.list).take(NAMING_FIELDS);
        let typed = fields.clone().filter(|own| held(own) != own.value).map(|own| &*own.value).collect_vec();
        let called = page_names(page).into_iter().map(|own| own.text).filter(|own| !typed.contains(own));
        let fields: Vec<String> = fields.map(held).collect();
        let pairs = fields.iter().tuple_windows().map(|(first, last)| format!("{first} {last}")).collect_vec();
        Self { cells: called.map(String::from).chain(fields).chain(pairs).collect(), others: Vec::new() }
    }

    pub fn title(&self) -> String {
        let mut lines = self.cells.iter().filter_map(|cell| cell.lines().next()).filter(|own| is_worded(own));
        cut(&lines.by_ref().take(if self.others.is_empty() { 1 } else { 3 }).join(", "), 100).into()
    }

    pub fn has(&self, name: &str, calendar: Calendar) -> bool {
        self.cells.iter().any(|cell| rank(cell, name, calendar) > 0)
    }

    /// `Some(false)` if it is called so, but another record of its list fits as well.
    pub fn is(&self, name: &str, wish: &Wish, calendar: Calendar) -> Option<bool> {
        let ranks = self.cells.iter().map(|cell| rank(cell, name, calendar)).enumerate();
        let (column, own) = ranks.rev().max_by_key(|(_, rank)| *rank)?;
        // What cannot be taken back needs more than one word of a longer name.
        let is_grave = matches!(wish.kind, Kind::Delete | Kind::Pay) && content(name).len() < 2;
        let details = wish.record.iter().skip(1);
        let told = |cells: &[String]| {
            details.clone().filter(|it| cells.iter().any(|cell| rank(cell, it, calendar) > 0)).count()
        };
        let is_rival = |other: &Vec<String>| {
            let theirs = other.get(column).map_or(0, |cell| rank(cell, name, calendar));
            theirs > 0 && (told(other), theirs) >= (told(&self.cells), own)
        };
        (own > u8::from(is_grave)).then(|| !self.others.iter().any(is_rival))
    }
}

/// The record that the run has last gone into, which its dialogs and its form may not name again.
#[derive(Default)]
pub struct LastRecord {
    subject: Option<Subject>,
    /// The page that it was seen on, and whether the last action may have led on to another of its own.
    url: String,
    leads_on: bool,
}

impl LastRecord {
    /// Call before each action. `words` are what the changes' own buttons may be called.
    pub fn follow(&mut self, scene: Scene, control: &Control, words: &[&String]) {
        let (page, label) = (scene.page, fold(&control.label));
        if without_query(&page.url) != without_query(&self.url) || (page.url != self.url && !self.leads_on) {
            self.subject = self.subject.take().filter(|_| self.leads_on);
        }
        let row = page.record_of(control).filter(|_| is_anothers(page, control));
        let is_its_own = [OPENS_FORM, OWN_SETTINGS, MENU].iter().any(|own| own.opens(&label))
            || words.iter().any(|own| names(&control.label, own));
        let is_aside = page.lies_in_a(control, crate::page::RegionKind::Navigation);
        let is_its_own = is_its_own && !is_aside;
        // A row may link to other records too, such as an invoice's customer.
        let leads_elsewhere = |at: usize| {
            let is_other = |own: &Control| page.address_of(own) != page.address_of(control);
            let is_name = is_worded(&label) && !is_its_own && !control.is_called(VIEWING);
            is_name && control.address().is_some() && (row.is_none() || own_link(page, at, "").is_some_and(is_other))
        };
        let is_link = !is_aside && page.record_of(control).is_some_and(leads_elsewhere) && is_plain_link(page, control);
        if is_link {
            self.subject = Some(Subject::of_link(page, control));
        } else if let Some(at) = row {
            self.subject = Some(Subject::of_row(page, at));
        } else if is_its_own && control.address().is_some() && self.subject.is_none() {
            self.subject = Some(Subject::of_page(scene));
        }
        (self.url, self.leads_on) =
            (page.url.clone(), control.is_pressable() && (row.is_some() || is_its_own || is_link));
    }

    pub fn subject(&self) -> Option<&Subject> {
        self.subject.as_ref()
    }
}

/// Whether a page shows a name anywhere, its fields included.
pub fn shows(page: &Snapshot, name: &str) -> bool {
    let fields = page.controls.iter().filter(|own| own.is_field()).map(Control::face);
    let all = content(&[page.title.clone(), page.text.clone()].into_iter().chain(fields).join(" "));
    content(name).iter().all(|word| has_kin(&all, word))
}
