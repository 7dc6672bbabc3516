//! What a write should have changed, the evidence that has been seen for it, and the ruling on that.

use super::{Before, Delivery, Evidence, Expected, Ledger, Reading, removes};
use crate::page::{Control, Snapshot, is_gate, problem_of, without_colon};
use crate::resolve::{Record, is_page_of, is_passing};

use crate::prelude::*;

/// How far a page can be believed.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Freshness {
    /// It may show only what its own script has made of the press.
    InPlace,
    /// It has come from the site since, but may give back what was typed into its fields.
    Answered,
    /// The run has loaded it.
    Loaded,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Change {
    /// Its entry in the ledger, and the name of the check that rests on it.
    pub entry: usize,
    pub part: Option<String>,
    pub record: Option<Record>,
    /// The record has been made by this write.
    pub is_new: bool,
    /// The address of the page that shows it: its form, or the one that it was seen on.
    pub home: Option<String>,
    pub values: Vec<Expected>,
    pub press: Option<Before>,
    /// The site has said that it is done.
    pub is_told: bool,
    /// The page has shown it in place, so a fresh one must too.
    pub was_shown: bool,
    /// A fresh page has had the record.
    pub has_met: bool,
    /// What fresh pages have shown of each value, or of the press.
    pub seen: Vec<Reading>,
}

fn sum(all: &[Reading]) -> Reading {
    let first =
        all.iter().find(|own| matches!(own, Reading::Otherwise(_))).or(all.iter().find(|own| **own == Reading::Shown));
    first.cloned().unwrap_or_default()
}

impl Change {
    /// The last write, of which the site has said that it is done.
    pub fn told(ledger: &Ledger) -> Self {
        Self { entry: ledger.last(), is_told: true, ..Self::default() }
    }

    /// The page shows that the last write has gone wrong.
    pub fn refute(ledger: &mut Ledger) {
        ledger.refute(ledger.last());
    }

    /// The record's row. A value may have given it a new name.
    pub fn row(&self, page: &Snapshot) -> Option<usize> {
        let record = self.record.as_ref()?;
        let renamed = || {
            let mut renamed = record.clone();
            renamed.name = self.values.iter().find(|own| own.was == record.name)?.text().into();
            renamed.locate(page)
        };
        record.locate(page).or_else(renamed)
    }

    fn is_its_page(&self, page: &Snapshot) -> bool {
        let addresses = self.home.iter().chain(self.record.iter().filter_map(|own| own.address.as_ref()));
        let written = self.values.iter().filter(|own| own.is_written()).map(Expected::text);
        let mut names = self.record.iter().map(|own| own.name.as_str()).chain(written);
        addresses.into_iter().any(|url| *url == page.url) || names.any(|name| is_page_of(page, name))
    }

    fn read_values(&self, page: &Snapshot, freshness: Freshness, calendar: Calendar) -> Vec<Reading> {
        let (row, calendars) = (self.row(page), page.calendars(calendar));
        let is_its_page = self.is_its_page(page);
        let is_headed = self.record.as_ref().is_some_and(|own| is_page_of(page, &own.name));
        let is_its_field =
            |own: &Control| row.map_or(is_its_page, |row| page.lies_in(own, row) || is_headed || own.dialog);
        let is_blank_again =
            self.is_new && self.record.as_ref().is_none_or(|own| own.address.as_ref() != Some(&page.url));
        let read = |value: &Expected| {
            let field = value.field(page, row);
            let has_field = freshness == Freshness::Loaded && !is_blank_again && field.is_some_and(is_its_field);
            let in_form = if has_field { value.in_form(page, row, calendars) } else { Reading::Nothing };
            let elsewhere = || match row {
                Some(row) => value.in_row(page, row, calendars),
                None if is_its_page => value.on_page(page, calendars),
                None => Reading::Nothing,
            };
            // A box for comments is empty again, and its text stands on the page.
            let is_emptied =
                value.was.is_empty() && field.is_some_and(|own| own.is_text_area() && own.value.is_empty());
            match in_form {
                Reading::Nothing => elsewhere(),
                Reading::Otherwise(_) if is_emptied && elsewhere() == Reading::Shown => Reading::Shown,
                // A form that orders or sends something for a record stores nothing in its own fields.
                Reading::Otherwise(_) if self.home.is_none() && !self.is_new => elsewhere(),
                reading => reading,
            }
        };
        self.values.iter().map(read).collect()
    }

    fn read_press(&mut self, page: &Snapshot, is_whole: bool) -> Reading {
        let (row, is_its_page) = (self.row(page), self.is_its_page(page));
        let (Some(record), Some(press)) = (&self.record, &mut self.press) else { return Reading::Nothing };
        let is_missing = matches!(page.status(), 404 | 410) && record.address.as_ref() == Some(&page.url);
        let is_its_page = is_its_page && !record.is_listed_by(page) && problem_of(page).is_none();
        match row {
            Some(_) => press.read(page, record, row),
            None if (is_missing && removes(&press.label)) || (is_whole && record.is_absent(page)) => Reading::Shown,
            None if is_its_page && is_page_of(page, &record.name) => press.read(page, record, None),
            None => Reading::Nothing,
        }
    }

    /// What a page shows of it. `is_whole` says that no other page of its list has the record.
    pub fn read(&mut self, page: &Snapshot, freshness: Freshness, is_whole: bool, calendar: Calendar) -> Reading {
        let is_hidden = page.dialog().is_some_and(|at| page.regions[at].modal) && self.press.is_some();
        let mut now = match () {
            () if is_gate(page) || is_hidden => return Reading::Nothing,
            () if self.press.is_some() => vec![self.read_press(page, is_whole)],
            () => self.read_values(page, freshness, calendar),
        };
        let is_absent = |own: &&Record| self.is_new && is_whole && self.row(page).is_none() && own.is_absent(page);
        if let Some((first, own)) = now.first_mut().zip(self.record.as_ref().filter(is_absent)) {
            *first = Reading::Otherwise(format!("\"{}\" is not listed", own.name));
        }
        if freshness == Freshness::InPlace {
            self.was_shown = sum(&now) == Reading::Shown;
        } else {
            let is_unlisted = self.press.is_none() || self.record.as_ref().is_some_and(|own| own.list.is_none());
            self.has_met |= self.row(page).is_some() || (self.is_its_page(page) && is_unlisted);
            self.seen.resize(now.len(), Reading::Nothing);
            let shown = self.seen.iter_mut().zip(&now).filter(|(_, own)| **own != Reading::Nothing);
            shown.for_each(|(seen, own)| seen.clone_from(own));
        }
        sum(&now)
    }

    /// Whether fresh pages have shown all of it that a record can.
    pub fn is_shown(&self) -> bool {
        let is_passing = |at: usize| self.values.get(at).is_some_and(|own| is_passing(&own.label));
        let is_met =
            |(at, own): (usize, &Reading)| *own == Reading::Shown || (*own == Reading::Nothing && is_passing(at));
        self.seen.contains(&Reading::Shown) && self.seen.iter().enumerate().all(is_met)
    }

    /// Gives up what a later write to the same record takes the place of, and says whether anything is left.
    pub fn outlives(&mut self, later: &Self) -> bool {
        let is_same = match (&self.record, &later.record) {
            (Some(a), Some(b)) => a.name == b.name && !a.namesakes.iter().any(|namesake| namesake.is_identical(b)),
            (own, other) => own.is_none() && other.is_none() && self.home.is_some() && self.home == later.home,
        };
        let renames = |own: &Record| later.values.iter().any(|value| value.was == own.name && value.text() != own.name);
        let is_renamed = self.record.as_ref().is_some_and(renames);
        if is_same {
            self.values.retain(|own| later.values.iter().all(|other| other.label != own.label));
            self.seen.clear();
        }
        !is_same || !(self.values.is_empty() || later.press.is_some() || is_renamed)
    }

    /// Whether it is to take its record away, which a row that stays belies.
    pub fn removes(&self) -> bool {
        self.press.as_ref().is_some_and(|press| removes(&press.label))
    }

    /// Whether there is a page to load that might show it.
    pub fn can_be_found(&self) -> bool {
        self.home.is_some() || self.record.is_some()
    }

    fn unseen(&self) -> impl Iterator<Item = &Expected> {
        self.values.iter().enumerate().filter(|(at, _)| self.seen.get(*at) != Some(&Reading::Shown)).map(|(_, own)| own)
    }

    /// The first value that the request lacked, and that no record has shown.
    pub fn lacking(&self) -> Option<Reason> {
        let lacking = self.unseen().find(|own| own.is_carried == Some(false))?;
        Some(Reason::NotCarried(without_colon(&lacking.label).into()))
    }

    /// Enters what the evidence comes to. `has_looked` says that its pages have been loaded afresh, and `doubt` is what
    /// to say if there is none.
    pub fn settle(&self, ledger: &mut Ledger, has_looked: bool, doubt: Reason) -> Result<Evidence, Reason> {
        let is_unproven = self.unseen().any(|own| own.is_carried.is_none() && own.is_written());
        let has_vanished = self.has_met && self.was_shown && self.seen.iter().all(|own| *own == Reading::Nothing);
        let vanished = || Reason::NotKept("it is as it was once the page has been loaded again".into());
        let refutation = match sum(&self.seen) {
            Reading::Otherwise(shown) => Some(Reason::NotKept(shown)),
            _ => self.lacking().or(has_vanished.then(vanished)),
        };
        let evidence = match sum(&self.seen) {
            _ if let Some(reason) = refutation => {
                ledger.refute(self.entry);
                return Err(reason);
            }
            Reading::Shown if self.is_told || !is_unproven => Some(Evidence::Record),
            _ => (self.is_told || (self.was_shown && !has_looked)).then_some(Evidence::Message),
        };
        ledger.settle(self.entry, evidence.map_or(Delivery::Unknown, |_| Delivery::Sent), evidence);
        evidence.ok_or(doubt)
    }
}
