//! What a job remembers from run to run. It knows a row by keyed digests, and not by its cells.

use std::collections::HashMap;

use hmac::{Hmac, Mac};
use serde::{Deserialize, Serialize};
use sha2::Sha256;
use tsify::Tsify;

use crate::sheet::digest;
use crate::{Error, refuse};

const VERSION: u32 = 1;

/// What is known of one row, or of one watched list. A later entry for the same `row` replaces an earlier one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct JobEntry {
    /// The format's version.
    pub v: u32,
    /// A digest of the job's name, the step and the row's key.
    pub row: String,
    /// A digest of each of its cells that the job uses.
    pub cells: Vec<u32>,
    /// The page that each of its writing legs has ended on, for those that are verified.
    pub made: Vec<String>,
    /// The next such leg may have written too.
    pub is_sending: bool,
    /// The day that it was done, as `YYYY-MM-DD`.
    pub done_on: Option<String>,
    /// The key of each row that a watch has seen, and a digest of each cell under its column.
    pub seen: Vec<(String, Vec<(u32, u32)>)>,
}

pub struct Journal {
    key: Hmac<Sha256>,
    job: String,
    entries: HashMap<String, JobEntry>,
}

impl Journal {
    pub fn open(key: &str, job: &str, entries: Vec<JobEntry>) -> Result<Self, Error> {
        if entries.iter().any(|entry| entry.v != VERSION) {
            refuse!("the job's journal is damaged, or was written by a later foxpaw, so nothing is done");
        }
        let key = Hmac::new_from_slice(key.as_bytes()).expect("HMAC takes a key of any length");
        Ok(Self { key, job: job.into(), entries: entries.into_iter().map(|own| (own.row.clone(), own)).collect() })
    }

    pub fn short(&self, text: &str) -> u32 {
        digest(&self.key, [text]) as u32
    }

    /// The entry for what these texts name, which is a blank one at first.
    pub fn entry(&self, names: &[&str]) -> JobEntry {
        let row = format!("{:032x}", digest(&self.key, [&*self.job].into_iter().chain(names.iter().copied())));
        self.entries.get(&row).cloned().unwrap_or(JobEntry { v: VERSION, row, ..JobEntry::default() })
    }

    /// Takes an entry that is on disk.
    pub fn note(&mut self, entry: JobEntry) {
        self.entries.insert(entry.row.clone(), entry);
    }
}
