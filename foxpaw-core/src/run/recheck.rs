//! Loads a record's own page again, to see whether a write has been kept.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::answer::SENT;
use super::desk::{APPEAR_MS, Scene};
use super::phase::{Turn, Turned};
use crate::page::problem::problem_of;
use crate::page::snapshot::Snapshot;
use crate::page::wall::is_gate;
use crate::proof::ledger::{Delivery, Evidence};
use crate::proof::readback::{self, Expected, Reading};
use crate::resolve::record::is_page_of;
use crate::words::reason::Reason;

/// What the page should show.
#[derive(Clone, Serialize, Deserialize)]
pub enum Sighting {
    Values(Vec<Expected>),
    /// No record, which proves this check.
    Gone(usize),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Recheck {
    home: Option<String>,
    sighting: Sighting,
    /// Why the write stays unproven if the page shows nothing either way.
    doubt: Option<Reason>,
    /// The document and address that the write led to.
    answered_on: (String, String),
    /// The run goes back there afterwards.
    returns: bool,
    verdict: Option<Result<(), Reason>>,
}

impl Recheck {
    pub fn new(page: &Snapshot, home: String, sighting: Sighting, doubt: Option<Reason>, returns: bool) -> Self {
        let answered_on = (page.document(0).into(), page.url.clone());
        Self { home: Some(home), sighting, doubt, answered_on, returns, verdict: None }
    }

    fn reading(&self, scene: &Scene) -> Reading {
        let page = scene.page;
        let is_fresh =
            (page.document(0), page.url.as_str()) != (self.answered_on.0.as_str(), self.answered_on.1.as_str());
        let is_missing = matches!(page.frame(0).and_then(|frame| frame.status), Some(404 | 410));
        match (&self.sighting, &scene.desk.focus) {
            _ if !is_fresh || is_gate(page) => Reading::Nothing,
            (Sighting::Values(expected), focus) => {
                let today = scene.desk.terms.calendar.today;
                match (readback::in_form(page, expected, today), focus) {
                    (Reading::Nothing, Some(focus)) if focus.row(page).is_none() => {
                        readback::in_heading(page, expected, today)
                    }
                    (Reading::Nothing, Some(focus)) => readback::in_row(page, &focus.subject, expected, today),
                    (reading, _) => reading,
                }
            }
            (Sighting::Gone(_), _) if is_missing => Reading::Shown,
            (Sighting::Gone(_), Some(focus)) if problem_of(page).is_none() && is_page_of(page, &focus.subject) => {
                Reading::Stale("its page is still there".into())
            }
            (Sighting::Gone(_), _) => Reading::Nothing,
        }
    }

    pub fn turn(&mut self, scene: &mut Scene) -> Turned {
        if let Some(home) = self.home.take() {
            return Ok(Turn::Go(home));
        }
        if self.verdict.is_none() {
            let reading = self.reading(scene);
            if !matches!(reading, Reading::Shown) {
                scene.await_calm(APPEAR_MS)?;
            }
            let (desk, doubt) = (&mut *scene.desk, self.doubt.take());
            let verdict = match reading {
                Reading::Shown => {
                    desk.ledger.settle(Delivery::Sent, Some(Evidence::Record));
                    Ok(())
                }
                Reading::Stale(shown) => {
                    desk.ledger.refute();
                    Err(Reason::NotKept(shown))
                }
                Reading::Nothing => doubt.map_or(Ok(()), Err),
            };
            match self.sighting {
                Sighting::Gone(check) if verdict.is_ok() => {
                    desk.tally.prove(check, "the record is gone");
                    desk.tally.has_seen_gone = true;
                }
                Sighting::Gone(_) => {}
                Sighting::Values(_) => desk.tally.sending = Some(verdict.clone().map(|()| SENT.into())),
            }
            self.verdict = Some(verdict);
            if self.returns && scene.page.url != self.answered_on.1 {
                return Ok(Turn::Go(self.answered_on.1.clone()));
            }
        }
        Ok(self.verdict.clone().and_then(Result::err).map_or(Turn::DONE, Turn::Fail))
    }
}
