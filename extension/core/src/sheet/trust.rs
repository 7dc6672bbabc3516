//! What a person has agreed to. One row is tried, with each press approved; only then can the rest be, at once.

use serde::{Deserialize, Serialize};
use tsify::Tsify;
use url::Url;

use crate::scope::Press;

/// It is stored beside its sheet.
#[derive(Clone, Default, Serialize, Deserialize, Tsify)]
#[serde(default)]
pub struct Trust {
    /// The presses of the trial row, without their values. Absent until a row has been verified.
    pub presses: Option<Vec<Press>>,
    /// They may be repeated for every other row.
    approved: bool,
}

/// How far a sheet has come.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    /// No row has been verified yet.
    Trial,
    /// One has, and the rest wait for an approval.
    Tried,
    /// The rest are approved.
    Approved,
}

impl Trust {
    /// How far its sheet has come.
    pub fn stage(&self) -> Stage {
        match self.presses {
            None => Stage::Trial,
            Some(_) if self.approved => Stage::Approved,
            Some(_) => Stage::Tried,
        }
    }

    /// Approves the rest. Before a trial there is nothing to approve.
    pub fn approve(&mut self) {
        self.approved = self.presses.is_some();
    }

    /// Whether the approval of the rest covers a press: the trial row made the same one, to the same origin.
    pub fn covers(&self, press: &Press) -> bool {
        let origin = |of: &Press| Url::parse(of.destination.as_ref().unwrap_or(&of.url)).ok().map(|url| url.origin());
        // A button may name the row's own amount, as in "Pay 12.50".
        let words = |of: &Press| of.label.replace(|c: char| !c.is_alphabetic(), "");
        let is_same =
            |own: &Press| words(own) == words(press) && own.risk == press.risk && origin(own) == origin(press);
        self.approved && self.presses.iter().flatten().any(is_same)
    }
}
