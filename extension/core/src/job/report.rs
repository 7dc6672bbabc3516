//! What came of a job.

use foxpaw_core::{Delivery, Table};
use serde::Serialize;
use tsify::Tsify;

use super::journal::JobEntry;

/// What came of one row.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    /// This run has done it, and verified that.
    Done,
    /// An earlier run was cut off at it, and the site has its record.
    Found,
    /// It has changed since it was done, and is not done again.
    Changed,
    /// It may have been written.
    Doubt,
    /// It is not done, and the next run tries it again.
    Failed,
    /// A watched list has it now.
    Came,
    /// A watched list has it no more.
    Went,
    /// A watched list has other cells for it.
    Differs,
}

/// One row that there is something to say about.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct RowFate {
    /// The cells of its key.
    pub key: String,
    /// What came of it.
    pub fate: Fate,
    /// In a few words.
    pub note: String,
    /// What a person may say of it, each with the entry to store for that.
    pub answers: Vec<(String, JobEntry)>,
}

/// One claim about a job, as a run has them.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct JobCheck {
    /// The step or the row.
    pub part: String,
    /// Whether it is proven.
    pub ok: bool,
    /// Why.
    pub evidence: String,
}

/// A job's result. Its first members are those of a run's.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct JobReport {
    /// Every step is proven, and no row is left undone, in doubt or changed.
    pub verified: bool,
    /// `done`, `blocked` or `stopped`.
    pub status: &'static str,
    /// What became of its writes.
    #[tsify(type = "'unsent' | 'sent' | 'rejected' | 'unknown'")]
    pub delivery: Delivery,
    /// One for each leg outside an `each`, and for each of `rows`.
    pub checks: Vec<JobCheck>,
    /// Why it has ended early.
    pub blocked_reason: Option<String>,
    /// What only a person can give.
    pub needs: Option<String>,
    /// All of it in a sentence.
    pub summary: String,
    /// Whether a person who did not start it should be told of it.
    pub is_news: bool,
    /// The rows that were not just as an earlier run left them.
    pub rows: Vec<RowFate>,
    /// How many others there are.
    pub earlier: usize,
    /// The rows that were read, and that no later step uses.
    #[tsify(type = "import('foxpaw').Table[]")]
    pub data: Vec<Table>,
}

impl Fate {
    fn is_trouble(self) -> bool {
        matches!(self, Self::Changed | Self::Doubt | Self::Failed)
    }
}

impl Default for JobReport {
    fn default() -> Self {
        let (checks, blocked_reason, needs, summary, rows, data) = Default::default();
        Self {
            verified: false,
            status: "done",
            delivery: Delivery::Unsent,
            checks,
            blocked_reason,
            needs,
            summary,
            is_news: false,
            rows,
            earlier: 0,
            data,
        }
    }
}

impl JobReport {
    pub(super) fn note(&mut self, key: &str, fate: Fate, note: String) {
        self.rows.push(RowFate { key: key.into(), fate, note, answers: Vec::new() });
    }

    pub(super) fn concluded(mut self) -> Self {
        const WORDS: [(Fate, &str); 8] = [
            (Fate::Done, "done"),
            (Fate::Found, "found on the site"),
            (Fate::Changed, "changed since"),
            (Fate::Doubt, "in doubt"),
            (Fate::Failed, "failed"),
            (Fate::Came, "came"),
            (Fate::Went, "went"),
            (Fate::Differs, "changed"),
        ];
        let check =
            |row: &RowFate| JobCheck { part: row.key.clone(), ok: !row.fate.is_trouble(), evidence: row.note.clone() };
        self.checks.extend(self.rows.iter().map(check));
        self.verified =
            self.blocked_reason.is_none() && !self.checks.is_empty() && self.checks.iter().all(|own| own.ok);
        self.is_news = !self.verified || !self.rows.is_empty() || self.delivery != Delivery::Unsent;
        let counts = WORDS.map(|(fate, words)| (self.rows.iter().filter(|own| own.fate == fate).count(), words));
        let counts = counts.into_iter().chain([(self.earlier, "with nothing to do")]).filter(|(count, _)| *count > 0);
        let counts: Vec<String> = counts.map(|(count, words)| format!("{count} {words}")).collect();
        let rows = (!counts.is_empty()).then(|| format!("Rows: {}.", counts.join(", ")));
        let end = self.blocked_reason.as_ref().map(|why| format!("It stopped: {}.", why.trim_end_matches('.')));
        let all: Vec<String> = end.into_iter().chain(rows).collect();
        self.summary = if all.is_empty() { "Each step is proven.".into() } else { all.join(" ") };
        self
    }
}
