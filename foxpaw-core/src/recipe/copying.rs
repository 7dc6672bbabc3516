//! Values that are taken from one page for another: where one stands, and what day or figure it is.

use super::recording::naming;
use crate::page::Snapshot;
use crate::prelude::*;
use crate::resolve::{condition, rows};

/// Where on a page a text was copied from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Source {
    /// A row of a list.
    Row {
        /// The list's name, unless it is the page's main one.
        list: Option<String>,
        /// The column that tells the row from the others.
        key: String,
        /// Its cells, under their columns.
        cells: Vec<(String, String)>,
    },
    /// What stands beside this label.
    Label(String),
}

fn row_with(page: &Snapshot, text: &str, nodes: &[u32]) -> Option<Source> {
    let holds = |cell: &String| cell.trim() == text;
    let (at, row) = page.records().find(|(_, own)| nodes.contains(&own.node) && own.cells.iter().any(holds))?;
    let named = page.columns_of(row).iter().zip(&row.cells).filter(|(column, _)| !column.is_empty());
    let cells: Vec<(String, String)> = named.map(|(column, cell)| (column.clone(), cell.trim().into())).collect();
    // A list's first column is the likeliest to be its own number.
    let name = naming::record(page, at, cells.first().map(|(_, cell)| &**cell))?;
    let key = cells.iter().find(|(_, cell)| name == *cell)?.0.clone();
    let list = row.parent.filter(|_| !rows::called(page, "").contains(&at)).map(|own| page.regions[own].name.clone());
    Some(Source::Row { list, key, cells })
}

impl Source {
    /// Where a run would find `text`, which a person has copied from within `nodes`.
    pub fn of(page: &Snapshot, text: &str, nodes: &[u32]) -> Option<Self> {
        let lines = page.lines().flat_map(|line| [line.split_once(':').map_or(line, |(label, _)| label)]);
        let terms = page.records().filter_map(|(_, own)| own.cells.first().map(|cell| &**cell));
        let mut labels = page.controls.iter().map(|own| &*own.label).chain(terms).chain(lines);
        let is_its = |label: &&str| is_worded(label) && value_beside(page, label).is_some_and(|own| own.trim() == text);
        row_with(page, text, nodes)
            .or_else(|| Some(Self::Label(labels.find(is_its)?.trim_end_matches([':', '*', ' ']).into())))
    }
}

/// The one value that a page shows for a label: in a field, in a row of two cells, or in its text.
pub fn value_beside(page: &Snapshot, label: &str) -> Option<String> {
    condition::shown_for(page, label)
}

/// The day that a text gives with its year, if it gives nothing else but a time of day.
pub fn day_in(text: &str, order: Order) -> Option<Date> {
    let from = |year| Calendar { today: Date::new(year, 1, 1)?, order }.whole_date(text);
    from(2000).filter(|day| from(2004) == Some(*day))
}

/// The figure that a text gives, with its sign and without its unit.
pub fn figure_in(text: &str) -> Option<f64> {
    Quantity::of(text).filter(|own| own.is_alone).map(|own| own.size)
}
