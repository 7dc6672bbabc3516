//! Everything that a run has done that could write. An entry is made before its action, so none is ever missed.

use super::{Receipt, delivery_by};
use crate::prelude::*;

/// What became of a write, or of all of a run's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Delivery {
    /// Nothing that could write was done.
    Unsent,
    /// The site took it.
    Sent,
    /// The site turned it down.
    Rejected,
    /// It may or may not have gone through, or only a part of it did.
    Unknown,
}

/// What shows that a write took effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Evidence {
    /// The record was read back: it shows the new values, or it is gone.
    Record,
    /// Only the site's answer says so.
    Message,
}

/// A field that a run has changed, with secrets masked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ChangedField {
    /// Its label.
    pub label: String,
    /// What it showed before.
    pub was: String,
    /// What it shows now.
    pub value: String,
    /// `was` does not tell all that it held: that was a secret, formatted, several values, or too long.
    #[serde(default, skip_serializing_if = "is_false")]
    pub partial: bool,
}

/// What a write changes in the fields of a record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Edit {
    /// Each field, before and after.
    pub changes: Vec<ChangedField>,
    /// The address of the record's own form, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub form: Option<String>,
    /// Or else its name in the list that it was changed from. A new record has neither.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row: Option<String>,
}

/// Something that could write.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Write {
    /// The label of what was pressed or changed.
    pub action: String,
    /// The record that it was for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<String>,
    /// The page that it was made on.
    pub url: String,
    /// What became of it.
    pub delivery: Delivery,
    /// What shows that it took effect.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proof: Option<Evidence>,
    /// The fields that it changes. Only a run's result has this.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub edit: Option<Edit>,
    /// The number of the step that made it; 0 for one of an earlier run.
    #[serde(skip)]
    step: usize,
    /// The record was read back, and did not show it.
    #[serde(skip)]
    is_refuted: bool,
}

/// How a write counts towards the run's delivery.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Weight {
    /// A step asked for it.
    Main,
    /// Filling a field, or opening a form, made the page post. It counts if nothing else was sent.
    Incidental,
    /// It declined a banner, or went on to a form's next page.
    Aside,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Ledger(Vec<(Write, Weight)>);

impl Ledger {
    pub fn open(&mut self, step: usize, action: &str, record: Option<&str>, url: &str, weight: Weight) {
        let (action, record, url) = (action.into(), record.map(String::from), url.into());
        let delivery = Delivery::Unknown;
        self.0
            .push((Write { action, record, url, delivery, proof: None, edit: None, step, is_refuted: false }, weight));
    }

    /// The last entry's action turned out to have done nothing.
    pub fn withdraw(&mut self) {
        self.0.pop();
    }

    /// The place of the last entry.
    pub fn last(&self) -> usize {
        self.0.len().saturating_sub(1)
    }

    pub(super) fn settle(&mut self, entry: usize, delivery: Delivery, proof: Option<Evidence>) {
        if let Some((write, _)) = self.0.get_mut(entry).filter(|(write, _)| !write.is_refuted) {
            (write.delivery, write.proof) = (delivery, proof);
        }
    }

    /// The evidence is against it. No status can outweigh that.
    pub(super) fn refute(&mut self, entry: usize) {
        self.settle(entry, Delivery::Unknown, None);
        self.0.get_mut(entry).into_iter().for_each(|(write, _)| write.is_refuted = true);
    }

    /// The page or the site has turned the last entry down.
    pub fn turn_down(&mut self) {
        self.settle(self.last(), Delivery::Rejected, None);
    }

    /// The last entry's request has been answered with the file that it asked for.
    pub fn note_file(&mut self) {
        self.demote(true, Weight::Main);
        self.settle(self.last(), Delivery::Sent, None);
    }

    /// Lets the receipts of one step decide what became of it, and enters it if the page hid that it wrote. Says
    /// whether they belie what the page said.
    pub fn witness(&mut self, step: usize, action: &str, url: &str, receipts: &[&Receipt], has_socket: bool) -> bool {
        let has_gone = receipts.iter().any(|own| own.sent && !own.is_sites_own() && !own.is_unheard());
        if has_gone && !self.writes().any(|write| write.step == step) {
            self.open(step, action, None, url, Weight::Incidental);
        }
        let own = self.0.iter_mut().rfind(|(write, _)| write.step == step && write.proof != Some(Evidence::Record));
        let Some(((write, _), seen)) = own.zip(delivery_by(receipts)) else { return false };
        // A new password or a sign-out rightly leads to the sign-in page.
        let is_walled = write.delivery != Delivery::Sent && receipts.iter().any(|own| own.is_walled());
        let seen = if is_walled && seen == Delivery::Sent { Delivery::Rejected } else { seen };
        // A status says only that the request came: a site that turns a form down often does so with a 200.
        if (seen == Delivery::Sent && (write.is_refuted || write.delivery == Delivery::Rejected))
            || (seen == Delivery::Unsent && has_socket)
        {
            return false;
        }
        let is_belied = write.delivery == Delivery::Sent && seen != Delivery::Sent;
        (write.delivery, write.proof) = (seen, write.proof.filter(|_| !is_belied));
        is_belied
    }

    /// The last entry only led on. It stays listed if it posted.
    pub fn demote(&mut self, has_posted: bool, weight: Weight) {
        match self.0.last_mut() {
            Some(last) if has_posted => last.1 = weight,
            _ => self.withdraw(),
        }
    }

    pub fn writes(&self) -> impl Iterator<Item = &Write> {
        self.0.iter().map(|(write, _)| write)
    }

    /// The entry at that place, if a step has asked for it.
    pub fn main(&self, entry: usize) -> Option<&Write> {
        self.0.get(entry).filter(|(_, weight)| *weight == Weight::Main).map(|(write, _)| write)
    }

    pub fn each_text(&mut self, change: impl Fn(&str) -> String) {
        for (write, _) in &mut self.0 {
            (write.action, write.url) = (change(&write.action), change(&write.url));
            write.record = write.record.as_deref().map(&change);
        }
    }

    pub fn count(&self) -> usize {
        self.0.iter().filter(|(_, weight)| *weight == Weight::Main).count()
    }

    /// `is_whole` says that the plan has no write left to make.
    pub fn delivery(&self, is_whole: bool) -> Delivery {
        let is_idle =
            |(write, weight): &(Write, Weight)| *weight == Weight::Aside || write.delivery == Delivery::Unsent;
        let mut main = self.0.iter().filter(|(_, weight)| *weight == Weight::Main).map(|(write, _)| write.delivery);
        match main.next() {
            _ if self.0.iter().all(is_idle) => Delivery::Unsent,
            Some(Delivery::Unsent) => Delivery::Unknown,
            Some(first) if main.all(|other| other == first) && (is_whole || first == Delivery::Rejected) => first,
            _ => Delivery::Unknown,
        }
    }
}
