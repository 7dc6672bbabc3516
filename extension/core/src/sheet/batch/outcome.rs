//! What a row's presses and its result mean for it.

use foxpaw_core::{Check, Delivery, Write};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Batch, SIGN_IN, parameters};
use crate::scope::Press;
use crate::sheet::journal::{Entry, Made, Moment, RowStatus};

const FAILURES_IN_A_ROW: u8 = 3;

/// What is read of a run's result.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    verified: bool,
    status: String,
    delivery: Delivery,
    checks: Vec<Check>,
    writes: Vec<Write>,
    http_status: Option<u16>,
    needs: Option<String>,
    message: Option<String>,
    blocked_reason: Option<String>,
}

/// What an outcome means.
#[derive(Serialize, Tsify)]
pub struct Recorded {
    /// To be stored.
    pub entry: Entry,
    /// Why the next row must wait for a person.
    pub pause: Option<String>,
}

/// What a run says once it has made a write, and has more to do.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Milestone {
    writes: Vec<Write>,
    url: String,
    resume: Option<serde_json::Value>,
    is_read_back: bool,
}

fn quoted<'a>(labels: impl IntoIterator<Item = &'a String>) -> String {
    labels.into_iter().map(|label| format!("\"{label}\"")).collect::<Vec<_>>().join(", ")
}

impl Made {
    pub(super) fn account(&self) -> String {
        let verb = if self.actions.len() == 1 { "was" } else { "were" };
        let way = if self.resume.is_some() { "a retry goes on from there" } else { "finish the row by hand" };
        format!("{} {verb} made, so {way}", quoted(&self.actions))
    }
}

impl Batch {
    /// Call before a press is approved. For a row that has been sent before, the record decides: with an entry, the
    /// press is not to be made, and the row is done with.
    pub fn spare(&mut self, index: usize, press: &Press, now: Moment) -> Option<Entry> {
        let is_only_write = self.recipe.as_ref().is_some_and(|own| own.writes().len() == 1);
        let changes = press.changes.as_ref().filter(|_| self.reopened.contains(&index) && self.presses.is_empty())?;
        // A box that is empty again may be for a comment, which would be made twice.
        let is_blank = changes.iter().any(|own| own.was.is_empty());
        match self.entries[index].sent {
            _ if changes.is_empty() && is_only_write => {
                self.entries[index].checked_at = Some(now.at);
                Some(self.mark(index, RowStatus::Sent, String::new()))
            }
            Some(_) if is_blank => Some(self.mark(index, RowStatus::Sent, String::new())),
            None if is_blank => Some(self.mark(index, RowStatus::Doubt, "it may have been sent before".into())),
            _ => None,
        }
    }

    /// Call before each press that may send the row.
    pub fn sending(&mut self, index: usize, press: Press) -> Entry {
        let made = self.entries[index].made.as_ref().map(|own| format!(". Before it, {}", own.account()));
        let reason = format!("the run was cut off while this row was being sent, at \"{}\"", press.label);
        self.presses.push(Press { fields: Vec::new(), record: None, selection: None, changes: None, ..press });
        self.in_hand = Some(index);
        self.mark(index, RowStatus::Doubt, reason + &made.unwrap_or_default())
    }

    /// Call when a row's run has made a write, and has more to do. One that only changes a record can start anew.
    pub fn reach(&mut self, index: usize, milestone: Milestone) -> Option<Entry> {
        let Milestone { writes, url, resume, is_read_back } = Some(milestone).filter(|_| !self.only_changes)?;
        let (earlier, own) = (self.resumed.as_ref(), writes.into_iter().map(|write| write.action));
        let actions = earlier.iter().flat_map(|own| own.actions.clone()).chain(own).collect();
        let is_read_back = is_read_back && earlier.is_none_or(|own| own.is_read_back);
        let made = Made { actions, url, resume: resume.map(|own| own.to_string()), is_read_back };
        let reason = format!("the run was cut off between two of this row's writes. {}", made.account());
        (self.entries[index].made, self.in_hand) = (Some(made), Some(index));
        Some(self.mark(index, RowStatus::Doubt, reason))
    }

    /// Call before a row's run.
    pub fn begin(&mut self, index: usize) {
        (self.resumed, self.presses) = (self.entries[index].made.clone(), Vec::new());
    }

    /// Call if a row's run has ended with no result.
    pub fn abandon(&mut self) {
        self.in_hand = None;
    }

    fn status_after(&self, index: usize, outcome: &Outcome, waits: bool) -> RowStatus {
        // A press that the run never learned the end of may have gone out, whatever else it reports.
        let is_cut_off = outcome.status == "error" && self.entries[index].status == RowStatus::Doubt;
        match outcome.delivery {
            _ if self.resumed.as_ref().is_some_and(|own| !own.is_read_back) => RowStatus::Doubt,
            Delivery::Sent if outcome.verified => RowStatus::Sent,
            // A recipe may find that there is nothing to change, or only check.
            Delivery::Unsent if outcome.verified && self.recipe.is_some() => RowStatus::Sent,
            _ if outcome.verified || is_cut_off || self.entries[index].made.is_some() => RowStatus::Doubt,
            // Its record has not been read, so the earlier doubt stands.
            _ if self.reopened.contains(&index) && self.entries[index].sent.is_none() => RowStatus::Doubt,
            Delivery::Unsent | Delivery::Rejected if waits => RowStatus::Pending,
            Delivery::Unsent => RowStatus::Failed,
            Delivery::Rejected => RowStatus::Rejected,
            _ => RowStatus::Doubt,
        }
    }

    fn reason_for(&self, index: usize, outcome: Outcome) -> String {
        let failed = outcome.checks.into_iter().find(|check| !check.ok);
        let failed = failed.map(|check| format!("{} — {}", check.part, check.evidence));
        let status = outcome.http_status.map(|status| format!("the server answered HTTP {status}"));
        let reason = match outcome.message.or(outcome.blocked_reason).or(failed).or(status) {
            Some(reason) => reason,
            None if let Some(earlier) = &self.resumed => {
                return format!(
                    "the rest was sent, but {} of an earlier run was not read back",
                    quoted(&earlier.actions)
                );
            }
            None => "the fields were filled in, but no form was seen to be sent".into(),
        };
        let is_halfway = self.recipe.is_some() && outcome.delivery == Delivery::Unknown && !outcome.writes.is_empty();
        let accounts = [
            is_halfway.then(|| parameters::account_of(&outcome.writes)),
            self.entries[index].made.as_ref().map(Made::account),
        ];
        [reason].into_iter().chain(accounts.into_iter().flatten()).collect::<Vec<_>>().join(". ")
    }

    /// Call with the row's result.
    pub fn record(&mut self, index: usize, outcome: Outcome, now: Moment) -> Recorded {
        let wait = match (outcome.needs.as_deref(), outcome.http_status) {
            (Some("sign-in"), _) | (None, Some(401)) => Some(SIGN_IN),
            (Some(_), _) => Some("The site asks for a code or a captcha. Give it, then resume."),
            (_, Some(429)) => Some("The site says that rows come too fast (HTTP 429). Wait a while, then resume."),
            _ if outcome.status == "stopped" => Some("Paused."),
            _ => None,
        };
        let (status, is_unsent) =
            (self.status_after(index, &outcome, wait.is_some()), outcome.delivery == Delivery::Unsent);
        let reason = match status {
            RowStatus::Sent | RowStatus::Pending => String::new(),
            _ => self.reason_for(index, outcome),
        };
        let (presses, entry) = (std::mem::take(&mut self.presses), &mut self.entries[index]);
        self.in_hand = None;
        match status {
            RowStatus::Sent if is_unsent && self.only_changes => entry.checked_at = Some(now.at),
            RowStatus::Sent => (entry.sent, entry.checked_at, entry.made) = (Some(now), None, None),
            _ => {}
        }
        // A row that has made only a part of its presses is no trial of the others.
        if status == RowStatus::Sent && self.resumed.is_none() && !(is_unsent && self.only_changes) {
            self.trust.presses.get_or_insert(presses);
        }
        self.failures = if status == RowStatus::Sent || wait.is_some() { 0 } else { self.failures + 1 };
        let pause = wait.or((self.failures == FAILURES_IN_A_ROW).then_some("Three rows in a row did not go through."));
        self.failures %= FAILURES_IN_A_ROW;
        Recorded { entry: self.mark(index, status, reason), pause: pause.map(String::from) }
    }
}
