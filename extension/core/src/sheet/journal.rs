//! Recognises rows that have been sent. The journal holds keyed digests, never a cell.

use std::collections::{HashMap, HashSet};

use hmac::{Hmac, Mac};
use serde::{Deserialize, Serialize};
use sha2::Sha256;
use tsify::Tsify;

use super::Table;

/// Where a row stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum RowStatus {
    /// It is waiting its turn.
    #[default]
    Pending,
    /// It was sent, and verified.
    Sent,
    /// It could not be entered, and was not sent.
    Failed,
    /// The site turned it down.
    Rejected,
    /// It may have gone through. Only a person can send it again.
    Doubt,
    /// It is a total or a note.
    Skipped,
}

impl RowStatus {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Sent => "sent",
            Self::Failed => "failed",
            Self::Rejected => "rejected",
            Self::Doubt => "in doubt",
            Self::Skipped => "skipped",
        }
    }
}

/// What is known of one row. A later entry for the same `row` replaces an earlier one.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct Entry {
    /// The format's version.
    pub v: u32,
    /// A digest of the form's address and the row's named values, and which of several equal rows it is.
    pub row: String,
    /// A short digest of each value, sorted, by which a corrected row is recognised.
    pub cells: Vec<u32>,
    /// Where it stands.
    pub status: RowStatus,
    /// Why.
    pub reason: String,
}

pub(super) const VERSION: u32 = 1;

fn digest<'a>(key: &Hmac<Sha256>, parts: impl IntoIterator<Item = &'a str>) -> u128 {
    let mut mac = key.clone();
    for part in parts {
        mac.update(&(part.len() as u64).to_be_bytes());
        mac.update(part.as_bytes());
    }
    mac.finalize().into_bytes().iter().fold(0, |sum, byte| sum << 8 | u128::from(*byte))
}

/// A spreadsheet program that saves a file again turns 007 into 7, 12.50 into 12.5, and true into TRUE.
fn essence(text: &str) -> String {
    let is_number = text.parse::<f64>().is_ok() && !text.contains(char::is_alphabetic);
    let text = if is_number && text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text };
    if is_number { text.trim_start_matches(['+', '0']).into() } else { text.to_lowercase() }
}

/// A pending entry for each row of the table.
pub(super) fn entries_of(table: &Table, form: &str, key: &str) -> Vec<Entry> {
    let key = Hmac::<Sha256>::new_from_slice(key.as_bytes()).expect("HMAC takes a key of any length");
    let names: Vec<String> = table.outline.columns.iter().map(|column| column.name.to_lowercase()).collect();
    let mut seen = HashMap::<u128, u32>::new();
    let entry = |values: Vec<&str>| {
        let mut named: Vec<[&str; 2]> = names.iter().zip(values).map(|(name, text)| [name.as_str(), text]).collect();
        named.retain(|[_, text]| !text.is_empty());
        named.sort_unstable();
        let mut cells: Vec<u32> = named.iter().map(|[_, text]| digest(&key, [&*essence(text)]) as u32).collect();
        cells.sort_unstable();
        let row = digest(&key, named.into_iter().flatten().chain([form]));
        let count = seen.entry(row).and_modify(|count| *count += 1).or_insert(1);
        Entry {
            v: VERSION,
            row: format!("{row:032x}.{count}"),
            cells,
            status: RowStatus::Pending,
            reason: String::new(),
        }
    };
    table.values().map(entry).collect()
}

/// Gives each row what the journal knows of it. A new row that is nearly a sent one which the file no longer holds
/// is probably that row, corrected, so it is in doubt.
pub(super) fn recall(rows: &mut [Entry], journal: Vec<Entry>) {
    let mut known: HashMap<String, Entry> = journal.into_iter().map(|entry| (entry.row.clone(), entry)).collect();
    let mut new = Vec::new();
    for (at, row) in rows.iter_mut().enumerate() {
        match known.remove(&row.row) {
            Some(entry) => *row = entry,
            None => new.push(at),
        }
    }
    known.retain(|_, entry| matches!(entry.status, RowStatus::Sent | RowStatus::Doubt));
    let same: HashSet<&[u32]> = known.values().map(|entry| &*entry.cells).collect();
    let (mut holders, mut uses) = (HashMap::<u32, Vec<&Entry>>::new(), HashMap::<u32, u32>::new());
    for entry in known.values() {
        entry.cells.iter().for_each(|cell| holders.entry(*cell).or_default().push(entry));
    }
    rows.iter().flat_map(|row| &row.cells).for_each(|cell| *uses.entry(*cell).or_default() += 1);
    for at in new {
        let cells = &rows[at].cells;
        let is_near = |old: &&Entry| {
            let shared = cells.iter().filter(|cell| old.cells.binary_search(cell).is_ok()).count();
            let size = cells.len().max(old.cells.len());
            size - shared <= 1 + size / 6
        };
        // Only a value that few rows hold says that two rows are about the same thing.
        let telling = cells.iter().filter(|cell| uses[cell] <= 2).filter_map(|cell| holders.get(cell));
        if same.contains(&**cells) || telling.filter(|old| old.len() <= 20).flatten().any(is_near) {
            rows[at].status = RowStatus::Doubt;
            rows[at].reason = "a row with nearly the same values was sent before".into();
        }
    }
}
