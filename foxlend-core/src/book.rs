//! The record of loans: its stored form, its index for the guard, and the time that it has seen.

use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use crate::guard::Fence;
use crate::{Loan, Reason, Request, Suffixes, Verdict};

const VERSION: u32 = 1;
const RETIRED_KEPT: usize = 200;
/// A step back of the clock that is put down to time sync, and absorbed.
const JITTER_MS: f64 = 2000.0;

/// Version 0 has neither `version` nor `time`, and is otherwise the same.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Record {
    version: u32,
    /// The latest reading of the clock.
    time: Option<f64>,
    loans: Vec<Loan>,
    /// Removed containers, oldest first. A request may still trail in from one.
    retired: Vec<String>,
}

pub(crate) struct Book {
    record: Record,
    fences: HashMap<String, Fence>,
    retired: HashSet<String>,
    /// Set when the clock has gone back under live loans, until a sweep is asked for.
    pub rewound: bool,
}

impl Book {
    /// `None` for a record that is malformed, or from a later version.
    pub fn open(json: Option<&str>) -> Option<Self> {
        // serde would also read a struct from an array.
        let read = |json: &str| serde_json::from_str(json).ok().filter(|_| json.trim_start().starts_with('{'));
        let record: Record = json.map_or_else(|| Some(Record::default()), read).filter(|r| r.version <= VERSION)?;
        let fence = |loan: &Loan| Some((loan.cookie_store_id.clone()?, Fence::around(&loan.into())));
        Some(Self {
            fences: record.loans.iter().filter_map(fence).collect(),
            retired: record.retired.iter().cloned().collect(),
            record: Record { version: VERSION, ..record },
            rewound: false,
        })
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.record).unwrap_or_default()
    }

    pub fn loans(&self) -> &[Loan] {
        &self.record.loans
    }

    pub fn loan(&self, id: &str) -> Option<&Loan> {
        self.loans().iter().find(|loan| loan.id == id)
    }

    pub fn loan_in(&self, store: &str) -> Option<&Loan> {
        self.loans().iter().find(|loan| loan.cookie_store_id.as_deref() == Some(store))
    }

    pub fn add(&mut self, loan: Loan) {
        let id = loan.id.clone();
        self.record.loans.push(loan);
        self.update(&id, |_| {});
    }

    /// Changes a loan, and its fence with it.
    pub fn update(&mut self, id: &str, change: impl FnOnce(&mut Loan)) -> Option<&Loan> {
        let loan = self.record.loans.iter_mut().find(|loan| loan.id == id)?;
        change(loan);
        if let Some(store) = &loan.cookie_store_id {
            self.fences.insert(store.clone(), Fence::around(&(&*loan).into()));
        }
        Some(loan)
    }

    pub fn remove(&mut self, id: &str) -> Option<Loan> {
        let loan = self.record.loans.remove(self.loans().iter().position(|loan| loan.id == id)?);
        loan.cookie_store_id.as_ref().and_then(|store| self.fences.remove(store));
        Some(loan)
    }

    pub fn retire(&mut self, store: &str) {
        if self.retired.insert(store.into()) {
            self.record.retired.push(store.into());
        }
        while self.record.retired.len() > RETIRED_KEPT {
            self.retired.remove(&self.record.retired.remove(0));
        }
    }

    /// Firefox hands ids out again after its containers are reset. Says whether `store` was retired.
    pub fn reinstate(&mut self, store: &str) -> bool {
        self.record.retired.retain(|id| id != store);
        self.retired.remove(store)
    }

    /// The latest reading of the clock.
    pub fn time(&self) -> Option<f64> {
        self.record.time
    }

    pub fn has_retired(&self) -> bool {
        !self.retired.is_empty()
    }

    /// Takes a finite reading, and gives the time to judge by. Once the clock has gone back, nobody knows how
    /// long the live loans have run, so they all lapse.
    pub fn observe(&mut self, reading: f64) -> f64 {
        let latest = self.record.time.unwrap_or(reading);
        if reading >= latest - JITTER_MS {
            return *self.record.time.insert(latest.max(reading));
        }
        for id in self.loans().iter().map(|loan| loan.id.clone()).collect::<Vec<_>>() {
            self.update(&id, |loan| loan.lapsed = true);
            self.rewound = true;
        }
        *self.record.time.insert(reading)
    }

    pub fn judge<'a>(&mut self, request: &Request<'a>, reading: f64, suffixes: &dyn Suffixes) -> Verdict<'a> {
        let now = if reading.is_finite() { self.observe(reading) } else { reading };
        match self.fences.get(request.store) {
            Some(_) if !now.is_finite() => Verdict::without_loan("unknown", Reason::Error, request),
            Some(fence) => fence.judge(request, now, suffixes),
            None if self.retired.contains(request.store) => Verdict::without_loan("retired", Reason::Revoking, request),
            None => Verdict::Unfenced,
        }
    }
}
