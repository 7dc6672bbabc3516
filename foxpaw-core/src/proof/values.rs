//! Reads a value back where the application shows its record: in its form, its row, or on its own page.

use super::{Aftermath, Change};
use crate::page::{Control, Region, Snapshot, without_colon};
use crate::resolve::{
    Placement, Record, Want, cell_under, chosen_list, column_at, is_anothers, is_passing, shown_by, shown_for,
};

use crate::prelude::*;

/// The most of a field's text that a snapshot holds.
const SHOWN_CHARS: usize = 500;

/// What a page shows of a write.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum Reading {
    Shown,
    /// It shows this instead.
    Otherwise(String),
    #[default]
    Nothing,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    /// Text that was typed, and is all that the field holds.
    Text,
    /// A choice, a day or a switch, which a site may spell in its own way.
    Choice,
    /// Texts that are among what it holds, or that have been taken out.
    Among,
    Without,
}

/// A value that was sent. None is kept for a secret.
#[derive(Clone, Serialize, Deserialize)]
pub struct Expected {
    pub label: String,
    pub name: String,
    pub shape: Shape,
    /// As the form showed them.
    pub texts: Vec<String>,
    pub was: String,
    /// Whether the request had it, where that can be told.
    pub is_carried: Option<bool>,
}

fn held_by(page: &Snapshot, control: &Control) -> String {
    let chosen = control.multiple.then(|| chosen_list(control, page.controls.iter())).flatten();
    chosen.map_or_else(|| shown_by(control), |list| list.options().iter().map(|own| &own.label).join(", "))
}

impl Expected {
    pub fn of(page: &Snapshot, placement: &Placement) -> Option<Self> {
        let control = placement.locate(page).or(placement.tucked_away(page)).filter(|_| !placement.sensitive)?;
        let (shape, texts) = match &placement.want {
            Want::Files(_) | Want::Day(_) => return None,
            Want::Text(own) | Want::Cell(own) if own.chars().count() > SHOWN_CHARS => (Shape::Text, vec![own.clone()]),
            Want::Text(_) | Want::Cell(_) => (Shape::Text, vec![shown_by(control)]),
            Want::Joined(..) => (Shape::Among, vec![placement.value(None)]),
            Want::Picks(names) | Want::Chips(names) | Want::Moved(names, true) => (Shape::Among, names.clone()),
            Want::Moved(names, false) => (Shape::Without, names.clone()),
            Want::Pick(text) if !control.is_typeable() => (Shape::Among, vec![text.clone()]),
            _ => (Shape::Choice, vec![shown_by(control)]),
        };
        let (label, name, was) = (placement.label.clone(), placement.name.clone(), placement.was.clone());
        Some(Self { label, name, shape, texts, was, is_carried: None })
    }

    /// A box that was ticked, as a record that has been made from it shows it: by its label.
    fn as_ticked_name(&self) -> Option<Self> {
        let is_ticked = self.shape == Shape::Choice && truth(self.text()) == Some(true) && is_worded(&self.label);
        let (label, name, was) = Default::default();
        is_ticked.then(|| Self {
            label,
            name,
            was,
            shape: Shape::Among,
            texts: vec![self.label.clone()],
            is_carried: None,
        })
    }

    pub fn is_ticked_name(&self) -> bool {
        self.shape == Shape::Among && self.label.is_empty() && self.name.is_empty()
    }

    pub fn text(&self) -> &str {
        self.texts.first().map_or("", String::as_str)
    }

    /// Whether it is words that somebody wrote, which a site has no reason to spell otherwise.
    pub fn is_written(&self) -> bool {
        matches!(self.shape, Shape::Text | Shape::Among) && self.text().contains(char::is_alphabetic)
    }

    fn is(&self, shown: &str, calendars: Calendars) -> bool {
        let day_first = Calendar { order: Order::DayFirst, ..calendars.shown };
        let day_first = Calendars { wanted: day_first, shown: day_first };
        let is_same = |calendars| is_same(self.text(), shown, &self.label, calendars);
        let start = shown
            .strip_suffix('…')
            .or(shown.strip_suffix("..."))
            .or((shown.chars().count() >= SHOWN_CHARS).then_some(shown));
        let is_cut = start.is_some_and(|start| start.len() > 8 && fold(self.text()).starts_with(&fold(start)));
        let is_respelled = shown.contains('/') != self.text().contains('/') && is_same(day_first);
        match self.shape {
            Shape::Among => self.texts.iter().all(|text| contains(shown, text)),
            Shape::Without => !self.texts.iter().any(|text| shown.split(", ").any(|own| own == text)),
            _ => is_same(calendars) || is_respelled || is_cut,
        }
    }

    fn otherwise(&self, shown: &str) -> Reading {
        let name = without_colon(if self.label.is_empty() { &self.name } else { &self.label });
        Reading::Otherwise(format!("{name}: {}", cut(shown, 100)))
    }

    /// Whether it stands on the page as a line or a cell of its own, or is too long to be there by chance.
    pub fn stands_in(&self, page: &Snapshot, lines: &[&str], calendars: Calendars) -> bool {
        let stands = |text: &str| {
            let is_whole = |own: &str| is_same(text, own, &self.label, calendars);
            let mut cells = page.records().flat_map(|(_, record)| &record.cells).flat_map(|cell| cell.lines());
            lines.iter().any(|line| names_value(line, text))
                && (text.len() > 15 || lines.iter().any(|line| is_whole(line)) || cells.any(is_whole))
        };
        self.is_written()
            && self.texts.iter().flat_map(|text| text.lines()).filter(|line| !line.trim().is_empty()).all(stands)
    }

    /// Its field, on a page that has been loaded afresh.
    pub fn field<'a>(&self, page: &'a Snapshot, row: Option<usize>) -> Option<&'a Control> {
        let is_own = |own: &&Control| !own.is_pressable() && own.label == self.label && own.name == self.name;
        let is_its = |own: &&Control| row.is_none_or(|row| page.lies_in(own, row) || !is_anothers(page, own));
        page.controls.iter().filter(is_own).filter(is_its).exactly_one().ok()
    }

    pub fn in_form(&self, page: &Snapshot, row: Option<usize>, calendars: Calendars) -> Reading {
        let Some(shown) = self.field(page, row).map(|control| held_by(page, control)) else { return Reading::Nothing };
        let is_reset = shown.is_empty() || (shown == self.was && truth(&shown).is_some());
        match () {
            () if self.is(&shown, calendars) => Reading::Shown,
            () if self.shape == Shape::Among && shown.chars().count() >= SHOWN_CHARS => Reading::Nothing,
            () if is_passing(&self.label) && is_reset => Reading::Nothing,
            () => self.otherwise(&shown),
        }
    }

    /// In a cell or beside its label, where a site may show it among more, or in a form of its own.
    fn beside_label(&self, shown: &str, calendars: Calendars) -> Reading {
        let is_old = !self.was.is_empty() && is_same(&self.was, shown, &self.label, calendars);
        let is_it = |piece: &str| self.is(piece, calendars) || equivalent(self.text(), piece);
        let is_switch = self.shape == Shape::Choice && truth(self.text()).is_some();
        let is_comparable = self.is_written() || (self.shape == Shape::Text && is_figure(self.text()));
        match () {
            () if shown.lines().chain([shown]).any(is_it) => Reading::Shown,
            () if is_old || (is_switch && truth(shown).is_some()) => self.otherwise(shown),
            () if is_switch || self.text().is_empty() => Reading::Nothing,
            () if self.is_written() && self.texts.iter().all(|text| contains(shown, text)) => Reading::Shown,
            () if is_comparable || !shown.contains(char::is_alphanumeric) => self.otherwise(shown),
            () => Reading::Nothing,
        }
    }

    pub fn in_row(&self, page: &Snapshot, row: usize, calendars: Calendars) -> Reading {
        let texts: Vec<&Control> = page.controls_in(row).filter(|own| own.is_pressable()).collect();
        let (mut pieces, is_old) =
            (page.regions[row].pieces(), |piece: &&str| self.was.len() > 2 && **piece == self.was);
        let is_vague = self.shape == Shape::Without || truth(self.text()).is_some() || self.text() == self.was;
        match cell_under(page, row, &texts, &self.label) {
            _ if self.field(page, Some(row)).is_some_and(|own| page.lies_in(own, row)) => Reading::Nothing,
            Some((_, cell)) => self.beside_label(&cell, calendars),
            None if is_vague => Reading::Nothing,
            None if pieces.clone().any(|piece| self.is(piece, calendars)) => Reading::Shown,
            None => pieces.find(is_old).map_or(Reading::Nothing, |piece| self.otherwise(piece)),
        }
    }

    /// On the record's own page, which has no field for it.
    pub fn on_page(&self, page: &Snapshot, calendars: Calendars) -> Reading {
        let has_field = page.controls.iter().any(|own| !own.is_pressable() && own.label == self.label);
        match shown_for(page, &self.label).filter(|_| !has_field).map(|shown| self.beside_label(&shown, calendars)) {
            Some(Reading::Shown) => Reading::Shown,
            _ if self.stands_in(page, &page.lines().collect_vec(), calendars) => Reading::Shown,
            reading => reading.unwrap_or_default(),
        }
    }
}

/// The rows that show most of the values, with one of the texts as a cell.
fn rows_showing(page: &Snapshot, values: &[Expected], calendars: Calendars) -> Vec<usize> {
    let names = |line: &str| values.iter().any(|own| own.is_written() && line.eq_ignore_ascii_case(own.text()));
    let count = |at: usize| values.iter().filter(|own| own.in_row(page, at, calendars) == Reading::Shown).count();
    // A term with its definition is no record.
    let is_listed =
        |row: &Region| row.cells.len() != 2 || !values.iter().any(|own| fold(&own.label) == fold(&row.cells[0]));
    let rows = page.records().filter(|(_, row)| is_listed(row) && row.pieces().any(names));
    top(rows.map(|(at, _)| at), |at| Some(count(*at)))
}

/// The record that a form has made, as the page after it newly lists it, or should.
pub fn made_record(seen: &Aftermath, values: &[Expected], is_made: bool, calendar: Calendar) -> Option<Record> {
    let (page, calendars) = (seen.page, seen.page.calendars(calendar));
    let first = values.iter().find(|own| own.shape == Shape::Text && own.is_written())?;
    // Its name may be a link, on a line of its own.
    let is_new = seen.new.iter().any(|line| names_value(line, first.text()));
    let is_own = |at: &usize| is_new && first.in_row(page, *at, calendars) == Reading::Shown;
    if let Some(row) = rows_showing(page, values, calendars).into_iter().rfind(is_own) {
        let mut record = Record::at(page, row);
        record.namesakes.retain(|other| other.cells != page.regions[row].cells);
        return Some(record);
    }
    let lists = |(at, row): (usize, &Region)| {
        let (columns, texts) = (page.columns_of(row), values.iter().filter(|own| own.shape == Shape::Text));
        let matched = texts.clone().filter(|own| column_at(columns, &own.label).is_some()).count();
        let column =
            column_at(columns, &first.label).filter(|_| is_made || (matched > 1 && matched == texts.count()))?;
        let mut record = Record::beside(page, at, column, first.text());
        record.meet(page, None);
        Some(record)
    };
    let is_first = |(at, row): &(usize, &Region)| row.parent == at.checked_sub(1);
    page.records().filter(is_first).find_map(lists)
}

impl Change {
    /// Looks for the record of a form that no list has shown by a typed text.
    pub fn find_made(&mut self, seen: &Aftermath, calendar: Calendar) {
        let (page, calendars) = (seen.page, seen.page.calendars(calendar));
        // A form of boxes alone, such as one that picks a person and a role, makes a row of their labels.
        let names: Vec<Expected> =
            self.values.iter().map(Expected::as_ticked_name).collect::<Option<_>>().unwrap_or_default();
        let is_new = |row: &usize| {
            seen.news.iter().any(|line| names.iter().all(|own| names_value(line, own.text())))
                && names.iter().all(|own| own.in_row(page, *row, calendars) == Reading::Shown)
        };
        // A page that keeps its form may give it the new record's own address, which can then be loaded.
        let is_held = |own: &Expected| own.in_form(page, None, calendars) == Reading::Shown;
        let has_moved = seen.departure.has_left(page) && !seen.departure.has_loaded(page) && !page.url.contains('?');
        if let Ok(row) = rows_showing(page, &names, calendars).into_iter().filter(is_new).exactly_one() {
            (self.record, self.is_new, self.values) = (Some(Record::at(page, row)), true, names.clone());
        } else if has_moved
            && self.values.iter().any(|own| own.is_written() && own.is_carried == Some(true) && is_held(own))
        {
            self.home = Some(page.url.clone());
        }
    }
}

/// Whether a list has gained two rows for the one record that was made. Firefox repeats a request whose connection
/// breaks, and a site may store both.
pub fn is_doubled(seen: &Aftermath, values: &[Expected], calendar: Calendar) -> bool {
    let is_typed = |own: &&Expected| own.shape == Shape::Text && own.was.is_empty() && !own.text().is_empty();
    let (page, texts) = (seen.page, values.iter().filter(is_typed).cloned().collect_vec());
    let lines = seen.news.iter().filter(|line| texts.iter().all(|own| names_value(line, own.text())));
    let rows = || rows_showing(page, &texts, page.calendars(calendar));
    texts.len() > 1
        && lines.count() > 1
        && matches!(rows()[..], [a, b, ..] if page.regions[a].parent == page.regions[b].parent)
}
