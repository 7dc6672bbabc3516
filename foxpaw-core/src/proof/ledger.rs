//! Everything that a run has done that could write. An entry is made before its action, so none is ever missed.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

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

/// Something that could write.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Write {
    /// The label of what was pressed or changed.
    pub action: String,
    /// The record that it was for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub record: Option<String>,
    /// The page that it was made on.
    pub url: String,
    /// What became of it.
    pub delivery: Delivery,
    /// What shows that it took effect.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proof: Option<Evidence>,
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
    pub fn open(&mut self, action: &str, record: Option<&str>, url: &str, weight: Weight) {
        let (action, record, url) = (action.into(), record.map(String::from), url.into());
        self.0.push((Write { action, record, url, delivery: Delivery::Unknown, proof: None }, weight));
    }

    /// The last entry's action turned out to have done nothing.
    pub fn withdraw(&mut self) {
        self.0.pop();
    }

    pub fn settle(&mut self, delivery: Delivery, proof: Option<Evidence>) {
        if let Some((write, _)) = self.0.last_mut() {
            (write.delivery, write.proof) = (delivery, proof);
        }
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
        let mut main = self.0.iter().filter(|(_, weight)| *weight == Weight::Main).map(|(write, _)| write.delivery);
        match main.next() {
            None if self.0.iter().all(|(_, weight)| *weight == Weight::Aside) => Delivery::Unsent,
            Some(first) if main.all(|other| other == first) && (is_whole || first == Delivery::Rejected) => first,
            _ => Delivery::Unknown,
        }
    }
}
