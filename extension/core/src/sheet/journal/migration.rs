//! Takes over the entries of version 1, which knew a row by all of its columns, sent or not, under their own names.
//!
//! A digest cannot be taken apart, so an entry is migrated when a file that holds its row is next opened.

use std::collections::{HashMap, HashSet};

use super::{Entry, Namer, RowStatus};
use crate::sheet::Table;

/// Each choice among this many columns that are left out is tried, as the file may have gained any of them since.
const MOST_TRIED: usize = 4;

type Entries = HashMap<String, Entry>;

fn take_over(row: &mut Entry, old: Entry) -> Entry {
    (row.status, row.reason, row.aliases) = (old.status, old.reason, vec![old.row]);
    row.clone()
}

/// The sets of columns that the file may have had, the likeliest first.
fn shapes(table: &Table, fields: &[(usize, String)]) -> Vec<Vec<(usize, String)>> {
    let all = table.outline.columns.iter().map(|column| column.name.clone()).enumerate();
    let (sent, left_out): (Vec<_>, Vec<_>) = all.partition(|(at, _)| fields.iter().any(|(own, _)| own == at));
    let choice = |bits: usize| {
        let is_chosen = |(nth, _): &(usize, _)| bits >> (*nth).min(MOST_TRIED - 1) & 1 == 1;
        sent.iter().chain(left_out.iter().enumerate().filter(is_chosen).map(|(_, column)| column)).cloned().collect()
    };
    (0..1 << left_out.len().min(MOST_TRIED)).rev().map(choice).collect()
}

fn holds_all(entry: &Entry, cells: &[u32]) -> bool {
    let count = |all: &[u32], cell: &u32| all.iter().filter(|own| *own == cell).count();
    cells.iter().all(|cell| count(&entry.cells, cell) >= count(cells, cell))
}

/// Moves to `rows` what `old` knows of those at `new`, and gives the entries that have to be stored for that.
pub(super) fn adopt(
    namer: &Namer,
    table: &Table,
    fields: &[(usize, String)],
    old: &mut Entries,
    rows: &mut [Entry],
    new: &mut Vec<usize>,
) -> Vec<Entry> {
    let mut migrated = Vec::new();
    for shape in shapes(table, fields) {
        if old.is_empty() || new.is_empty() {
            return migrated;
        }
        let former = namer.entries(&table.rows, &shape);
        new.retain(|at| {
            old.remove(&former[*at].row).map(|own| migrated.push(take_over(&mut rows[*at], own))).is_none()
        });
    }

    // The columns that are left out may have been edited. An entry then still holds each value that the row sends.
    let mut holders = HashMap::<u32, Vec<String>>::new();
    for entry in old.values().filter(|entry| matches!(entry.status, RowStatus::Sent | RowStatus::Doubt)) {
        entry.cells.iter().for_each(|cell| holders.entry(*cell).or_default().push(entry.row.clone()));
    }
    let mut columns_of = HashMap::<&str, HashSet<usize>>::new();
    for (row, (at, _)) in table.rows.iter().flat_map(|row| fields.iter().map(move |field| (row, field))) {
        columns_of.entry(&row.cells[*at].text).or_default().insert(*at);
    }
    new.retain(|at| {
        let (row, given) = (&mut rows[*at], &table.rows[*at].cells);
        let rarest = row.cells.iter().map(|cell| holders.get(cell)).min_by_key(|names| names.map(Vec::len)).flatten();
        let fitting =
            rarest.into_iter().flatten().filter_map(|name| old.get(name)).filter(|own| holds_all(own, &row.cells));
        let Some(mut entry) = fitting.min_by_key(|own| (own.cells.len(), &own.row)).cloned() else { return true };
        let (spare, left_out) = (entry.cells.len() - row.cells.len(), given.len() - fields.len());
        let filled_out = given.iter().filter(|cell| !cell.text.is_empty()).count() - row.cells.len();
        // Those digests do not say which column a value was in, so a spare one may be a value that has been blanked,
        // and two may have changed places.
        let is_accounted_for =
            spare > 0 && (spare == filled_out || (row.cells.len() == fields.len() && spare <= left_out));
        let may_be_swapped =
            fields.iter().map(|(at, _)| &*given[*at].text).any(|text| !text.is_empty() && columns_of[text].len() > 1);
        old.remove(&entry.row);
        if !is_accounted_for || may_be_swapped {
            (entry.status, entry.reason) =
                (RowStatus::Doubt, "a row with nearly the same values was sent before".into());
        }
        migrated.push(take_over(row, entry));
        false
    });
    migrated
}
