//! A record as it was found, by which it is known again after its list has been changed, paged or sorted.

use super::{controls_by_record, link_among};
use crate::page::{Control, Region, RegionKind, Snapshot};
use crate::prelude::*;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Record {
    /// Its text in the column that tells the list's records apart, and the place of that column.
    pub name: String,
    pub column: usize,
    pub cells: Vec<String>,
    /// Where its own link leads.
    pub address: Option<String>,
    /// The address of the page that listed it.
    pub list: Option<String>,
    /// Tells its list from the others of a page.
    shape: u32,
    /// That page showed no other.
    pub is_alone: bool,
    /// The other records of the whole list that have its name.
    pub namesakes: Vec<Record>,
}

fn first_line(cell: &str) -> &str {
    cell.lines().next().unwrap_or_default()
}

fn shape_of(page: &Snapshot, row: usize) -> u32 {
    let (record, outer) = (&page.regions[row], || page.around(Some(row)).skip(1).map(|(_, own)| own));
    let name = outer().next().filter(|own| !own.is_record()).map(|own| fold(&own.name)).unwrap_or_default();
    let width = if record.kind == RegionKind::Row { record.cells.len() } else { 0 };
    let depth = outer().filter(|own| own.is_record()).count();
    hash(&format!("{width} {depth} {}", name.replace(|c: char| !c.is_alphabetic(), "")))
}

pub fn without_query(url: &str) -> &str {
    url.split('?').next().unwrap_or_default()
}

/// The first column that is neither a running number nor a clock, and whose texts mostly differ.
pub fn naming_column(page: &Snapshot, list: &[usize]) -> usize {
    let rows: Vec<&Region> = list.iter().take(50).map(|at| &page.regions[*at]).collect();
    let texts = |at: usize| rows.iter().map(move |row| row.cells.get(at).map_or("", |cell| first_line(cell)));
    let is_steady = |at: &usize| {
        let header = rows.first().and_then(|row| page.columns_of(row).get(*at)).map_or("", |own| own.trim());
        let counts_rows =
            matches!(header, "" | "#") && texts(*at).all(|text| text.trim_end_matches('.').parse::<u16>().is_ok());
        !counts_rows && texts(*at).all(|text| is_worded(text) && !ticks(text))
    };
    let differs = |at: &usize| 2 * texts(*at).collect::<HashSet<_>>().len() > rows.len();
    let mut steady = (0..rows.first().map_or(0, |row| row.cells.len())).filter(is_steady);
    let is_unique = |at: &usize| rows.len() > 2 && texts(*at).collect::<HashSet<_>>().len() == rows.len();
    steady.clone().find(is_unique).or(steady.clone().find(differs)).or(steady.next()).unwrap_or(0)
}

/// The records of the list that a record is in.
pub fn siblings(page: &Snapshot, row: usize) -> Vec<usize> {
    let record = &page.regions[row];
    page.records().filter(|(_, own)| own.parent == record.parent && own.kind == record.kind).map(|(at, _)| at).collect()
}

impl Record {
    fn under(page: &Snapshot, row: usize, column: usize) -> Self {
        Self::with_controls(page, row, column, &page.controls_in(row).collect_vec())
    }

    /// Each record of a list, by its text in that column.
    pub fn all(page: &Snapshot, list: &[usize], column: usize) -> Vec<Self> {
        let controls = controls_by_record(page);
        list.iter().map(|at| Self::with_controls(page, *at, column, controls.of(*at))).collect()
    }

    fn with_controls(page: &Snapshot, row: usize, column: usize, controls: &[&Control]) -> Self {
        let record = &page.regions[row];
        let cell = record.cells.get(column).filter(|_| record.kind == RegionKind::Row);
        let name = cell.map(|cell| first_line(cell)).filter(|name| is_worded(name)).unwrap_or(record.title());
        let address = link_among(controls, record.title(), name).and_then(|link| page.address_of(link));
        let (cells, list, shape) = (record.cells.clone(), Some(page.url.clone()), shape_of(page, row));
        Self { name: name.into(), column, cells, address, list, shape, ..Self::default() }
    }

    /// With the namesakes that this page shows.
    pub fn at(page: &Snapshot, row: usize) -> Self {
        let list = siblings(page, row);
        let mut record = Self { is_alone: list.len() == 1, ..Self::under(page, row, naming_column(page, &list)) };
        record.meet(page, Some(row));
        record
    }

    /// The record of this page's own.
    pub fn of_page(page: &Snapshot, name: &str) -> Self {
        Self { name: name.into(), address: Some(page.url.clone()), ..Self::default() }
    }

    /// One that should be in the list of `row`, with this text under that column.
    pub fn beside(page: &Snapshot, row: usize, column: usize, name: &str) -> Self {
        Self { name: name.into(), cells: Vec::new(), address: None, ..Self::under(page, row, column) }
    }

    /// The records of its list that this page shows.
    pub fn rows(&self, page: &Snapshot) -> Vec<usize> {
        page.rows().filter(|at| self.list.is_some() && shape_of(page, *at) == self.shape).collect()
    }

    fn called_alike(&self, page: &Snapshot) -> Vec<(usize, Self)> {
        let is_name = |text: &str| first_line(text) == self.name;
        let is_called =
            |row: &Region| is_name(row.title()) || row.cells.get(self.column).is_some_and(|own| is_name(own));
        let rows = page.records().filter(|(_, row)| is_called(row) && self.list.is_some());
        let rows = rows.filter(|(at, _)| shape_of(page, *at) == self.shape);
        rows.map(|(at, _)| (at, Self::under(page, at, self.column))).filter(|(_, own)| own.name == self.name).collect()
    }

    /// Whether the two have one link.
    pub fn is_linked_as(&self, other: &Self) -> bool {
        self.address.is_some() && self.address == other.address
    }

    /// Notes the namesakes on a page of its list. `own` is its row there.
    pub fn meet(&mut self, page: &Snapshot, own: Option<usize>) {
        for (at, other) in self.called_alike(page) {
            let is_known = self.namesakes.iter().any(|known| known.is_identical(&other));
            if Some(at) != own && !is_known && !(self.is_linked_as(&other) && self.is_identical(&other)) {
                self.namesakes.push(other);
            }
        }
    }

    fn likeness(&self, other: &Self) -> (bool, bool, usize) {
        let path = |own: &'_ Self| own.address.as_deref().map(|url| String::from(without_query(url)));
        let cells = self.cells.iter().zip(&other.cells).filter(|(a, b)| a == b || (ticks(a) && ticks(b)));
        (self.address == other.address, path(self) == path(other), cells.count())
    }

    pub fn is_identical(&self, other: &Self) -> bool {
        self.likeness(other) == (true, true, self.cells.len())
    }

    /// Its row: the one with its name that is more like it than like any of its namesakes, and than any other row is.
    pub fn locate(&self, page: &Snapshot) -> Option<usize> {
        let mut rows = self.called_alike(page);
        rows.retain(|(_, row)| self.namesakes.iter().all(|other| other.likeness(row) < self.likeness(row)));
        let rows = top(rows, |(_, row)| Some(self.likeness(row)));
        let ((at, first), others) = rows.split_first()?;
        others.iter().all(|(_, other)| first.is_linked_as(other)).then_some(*at)
    }

    /// Whether the page is the one that listed it.
    pub fn is_listed_by(&self, page: &Snapshot) -> bool {
        self.list.as_deref().is_some_and(|list| without_query(list) == without_query(&page.url))
    }

    /// Whether this page shows its list, and nothing there that could be it.
    pub fn is_absent(&self, page: &Snapshot) -> bool {
        let is_another =
            |(_, row): &(usize, Self)| self.namesakes.iter().any(|other| other.likeness(row) > self.likeness(row));
        // The last card of a list is not known as one, and nor is a list that has yet to be drawn.
        let is_drawn = !page.controls.is_empty() || !(page.is_scripted() || page.text.is_empty());
        let is_emptied =
            || is_drawn && page.lines().all(|own| !own.starts_with(&self.name) || own.ends_with(['.', '!']));
        let is_shown =
            if self.rows(page).is_empty() { is_emptied() } else { self.called_alike(page).iter().all(is_another) };
        let is_ready = !page.cut && page.status() < 400 && !page.frame(0).is_some_and(|frame| frame.spinning);
        self.is_listed_by(page) && is_shown && is_ready
    }

    /// Its name, and what tells it from a namesake.
    pub fn caption(&self) -> String {
        let differs =
            |(at, cell): &(usize, &String)| self.namesakes.iter().any(|other| other.cells.get(*at) != Some(cell));
        let others = self.cells.iter().enumerate().filter(differs).take(2).map(|(_, cell)| first_line(cell));
        let mut before = self.cells.iter().take(self.column).map(|cell| first_line(cell));
        let title = before.find(|own| own.contains(char::is_alphabetic) && !ticks(own));
        title.into_iter().chain([self.name.as_str()]).chain(others.filter(|own| Some(*own) != title)).join(", ")
    }
}
