//! Recognises rows that have been sent. A row is what it sends: columns that are left out are no part of it.
//!
//! The journal knows a row by keyed digests. Only the reason for a failure, and the address at which a row
//! stopped, may hold a value, as the page did.

mod migration;

use std::collections::{HashMap, HashSet};

use hmac::{Hmac, Mac};
use serde::{Deserialize, Serialize};
use sha2::Sha256;
use tsify::Tsify;

use super::{Row, Table};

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
    /// It is a total or a note, or a person has skipped it.
    Skipped,
    /// It was sent by an earlier sheet, and not again. The journal has it as sent.
    Earlier,
    /// Its record was read, and holds its values already. The journal has it as sent.
    Unchanged,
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
            Self::Earlier => "sent before",
            Self::Unchanged => "unchanged",
        }
    }
}

/// What is known of one row. A later entry for the same `row` replaces an earlier one.
#[derive(Clone, Debug, Default, Serialize, Deserialize, Tsify)]
pub struct Entry {
    /// The format's version.
    pub v: u32,
    /// A digest of the form's address and of the values that the row sends with their fields, and which of several equal rows it is.
    pub row: String,
    /// A short digest of each value, sorted, by which a corrected row is recognised.
    pub cells: Vec<u32>,
    /// Where it stands.
    pub status: RowStatus,
    /// Why.
    pub reason: String,
    /// Its other names: the one that version 1 gave it, and those of its corrections.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[tsify(optional)]
    pub aliases: Vec<String>,
    /// A person has said that it is no total or note.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[tsify(optional)]
    pub insisted: bool,
    /// When it was last sent, where that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub sent: Option<Moment>,
    /// When its record was seen to hold its values, if that was later.
    #[serde(default, rename = "checkedAt", skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub checked_at: Option<f64>,
    /// Those of its writes that are behind it, while others are not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub made: Option<Made>,
}

/// An instant, and the user's day.
#[derive(Clone, Debug, Default, Serialize, Deserialize, Tsify)]
pub struct Moment {
    /// In epoch milliseconds.
    pub at: f64,
    /// As `YYYY-MM-DD`.
    pub day: String,
}

/// How far a row of several writes has come.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Made {
    /// What was pressed.
    pub actions: Vec<String>,
    /// The page to go on from.
    pub url: String,
    /// What a run needs for that, as JSON, if it can.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub resume: Option<String>,
    /// Whether all of it has been proven.
    pub is_read_back: bool,
}

pub(super) const VERSION: u32 = 2;

pub(crate) fn digest<'a>(key: &Hmac<Sha256>, parts: impl IntoIterator<Item = &'a str>) -> u128 {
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

/// Makes the digests of one form's journal.
pub(super) struct Namer {
    key: Hmac<Sha256>,
    form: String,
}

impl Namer {
    pub fn new(key: &str, form: &str) -> Self {
        Self { key: Hmac::new_from_slice(key.as_bytes()).expect("HMAC takes a key of any length"), form: form.into() }
    }

    fn cell(&self, text: &str) -> u32 {
        digest(&self.key, [&*essence(text)]) as u32
    }

    /// A pending entry for each row, by its cells in these columns under these names.
    pub fn entries(&self, rows: &[Row], fields: &[(usize, String)]) -> Vec<Entry> {
        let names: Vec<(usize, String)> = fields.iter().map(|(at, name)| (*at, name.to_lowercase())).collect();
        let mut seen = HashMap::<u128, u32>::new();
        let entry = |row: &Row| {
            let mut named: Vec<[&str; 2]> =
                names.iter().map(|(at, name)| [name.as_str(), &row.cells[*at].text]).collect();
            named.retain(|[_, text]| !text.is_empty());
            named.sort_unstable();
            let mut cells: Vec<u32> = named.iter().map(|[_, text]| self.cell(text)).collect();
            cells.sort_unstable();
            let row = digest(&self.key, named.into_iter().flatten().chain([&*self.form]));
            let count = seen.entry(row).and_modify(|count| *count += 1).or_insert(1);
            Entry { v: VERSION, row: format!("{row:032x}.{count}"), cells, ..Entry::default() }
        };
        rows.iter().map(entry).collect()
    }
}

/// What a journal says of a table.
pub(super) struct Recalled {
    /// One for each row.
    pub rows: Vec<Entry>,
    /// Those of them that have been taken over from version 1, and are yet to be stored.
    pub migrated: Vec<Entry>,
    /// The places of those that are in doubt only because they are nearly a sent one.
    pub suspects: Vec<usize>,
    /// The names of the rows that have been or may have been sent, and that the table does not hold.
    pub others: HashSet<String>,
}

/// Gives each row what the journal knows of it.
pub(super) fn recall(namer: &Namer, table: &Table, fields: &[(usize, String)], journal: Vec<Entry>) -> Recalled {
    let (old, own): (Vec<_>, Vec<_>) = journal.into_iter().partition(|entry| entry.v < VERSION);
    let by_row = |entries: Vec<Entry>| entries.into_iter().map(|entry| (entry.row.clone(), entry)).collect();
    let [mut old, mut known]: [HashMap<String, Entry>; 2] = [old, own].map(by_row);
    let named = known.values().flat_map(|entry| entry.aliases.iter().map(|alias| (alias.clone(), entry.row.clone())));
    let aliases: HashMap<String, String> = named.collect();
    old.retain(|name, _| !aliases.contains_key(name) && !known.contains_key(name));
    let (mut rows, mut new) = (namer.entries(&table.rows, fields), Vec::new());
    for (at, row) in rows.iter_mut().enumerate() {
        match known.remove(&row.row).or_else(|| known.remove(aliases.get(&row.row)?)) {
            Some(entry) => *row = entry,
            None => new.push(at),
        }
    }
    let migrated = migration::adopt(namer, table, fields, &mut old, &mut rows, &mut new);
    known.extend(old);
    known.retain(|_, entry| matches!(entry.status, RowStatus::Sent | RowStatus::Doubt));
    suspect(&mut rows, &mut new, &known);
    let others = known.into_values().flat_map(|entry| entry.aliases.into_iter().chain([entry.row])).collect();
    Recalled { rows, migrated, suspects: new, others }
}

/// A new row that is nearly a sent one which the file no longer holds is probably that row, corrected.
fn suspect(rows: &mut [Entry], new: &mut Vec<usize>, known: &HashMap<String, Entry>) {
    let same: HashSet<&[u32]> = known.values().map(|entry| &*entry.cells).collect();
    let (mut holders, mut uses) = (HashMap::<u32, Vec<&Entry>>::new(), HashMap::<u32, u32>::new());
    for entry in known.values() {
        entry.cells.iter().for_each(|cell| holders.entry(*cell).or_default().push(entry));
    }
    rows.iter().flat_map(|row| &row.cells).for_each(|cell| *uses.entry(*cell).or_default() += 1);
    for &at in &*new {
        let cells = &rows[at].cells;
        let is_near = |old: &&Entry| {
            let shared = cells.iter().filter(|cell| old.cells.binary_search(cell).is_ok()).count();
            let size = cells.len().max(old.cells.len());
            // Version 1 also counted the columns that were left out.
            let size = if old.v < VERSION && shared > 1 { cells.len() } else { size };
            size - shared.min(size) <= 1 + size / 6
        };
        // Only a value that few rows hold says that two rows are about the same thing.
        let telling = cells.iter().filter(|cell| uses[cell] <= 2).filter_map(|cell| holders.get(cell));
        if same.contains(&**cells) || telling.filter(|old| old.len() <= 20).flatten().any(is_near) {
            rows[at].status = RowStatus::Doubt;
            rows[at].reason = "a row with nearly the same values was sent before".into();
        }
    }
    new.retain(|at| rows[*at].status == RowStatus::Doubt);
}
