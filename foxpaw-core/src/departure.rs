//! The page that a press leaves behind. Whatever was on it proves nothing about the press.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::concept::Concept;
use crate::outcome::Outcome;
use crate::placement::Want;
use crate::state::form_key;
use crate::text::{fold, has_phrase, hash};
use crate::vocabulary::pages::{SEARCH, STEP};
use crate::wall::concept_in;
use crate::{Act, ActEffect, Activity, Control, RunState, Snapshot};

/// What a page looked like when something on it was pressed. It holds no values.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Departure {
    /// The form, if the press was a send.
    pub form: Option<String>,
    pub button: String,
    /// The parts that a plain press, or a change that saves itself, served.
    pub parts: Vec<usize>,
    pub frame_id: i64,
    /// Hashes of the top document and the frame's, and of their addresses.
    documents: [u32; 2],
    urls: [u32; 2],
    /// Hashes of each line and error, with repeats.
    lines: Vec<u32>,
    /// Hashes of the names of the form's fields.
    fields: Vec<u32>,
    /// Hashes of their labels, as some sites make the names up afresh for each page.
    labels: Vec<u32>,
    /// Hashes of the lines with figures in them, without those.
    counters: Vec<u32>,
    pub had_password: bool,
    pub is_search: bool,
    /// A person has used the tab since, so a page that has merely moved on proves nothing.
    pub needs_word: bool,
    pub activity: Activity,
}

fn field_name(control: &Control) -> u32 {
    hash(if control.name.is_empty() { &control.label } else { &control.name })
}

fn without_figures(line: &str) -> u32 {
    hash(&line.replace(|c: char| c.is_ascii_digit(), ""))
}

impl Departure {
    pub fn is_step(&self) -> bool {
        STEP.opening(&fold(&self.button)).is_some() || has_phrase(&fold(&self.button), "continue")
    }

    /// The same, for judging afresh once a person has stepped in.
    pub fn resumed(self) -> Self {
        Self { activity: Activity::default(), needs_word: true, ..self }
    }

    fn marks(page: &Snapshot, frame_id: i64) -> ([u32; 2], [u32; 2]) {
        ([0, frame_id].map(|frame| hash(page.document(frame))), [&page.url, page.frame_url(frame_id)].map(hash))
    }

    /// Whether a new document or address has come.
    pub fn has_left(&self, page: &Snapshot) -> bool {
        Self::marks(page, self.frame_id) != (self.documents, self.urls)
    }

    pub fn has_changed(&self, page: &Snapshot) -> bool {
        self.has_left(page) || !self.new_among(page.lines()).is_empty()
    }

    pub fn form_remains(&self, page: &Snapshot) -> bool {
        let has_all = |wanted: &[u32], key: fn(&Control) -> u32| {
            let present: hashbrown::HashSet<u32> =
                page.controls.iter().filter(|c| !c.is_pressable()).map(key).collect();
            wanted.iter().all(|field| present.contains(field))
        };
        (!self.fields.is_empty() && has_all(&self.fields, field_name))
            || (self.labels.len() > 1 && has_all(&self.labels, |control| hash(control.title())))
    }

    pub fn new_among<'a>(&self, lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
        let mut old = hashbrown::HashMap::<u32, usize>::new();
        self.lines.iter().for_each(|line| *old.entry(*line).or_default() += 1);
        lines
            .filter(|line| old.get_mut(&hash(line)).filter(|left| **left > 0).map(|left| *left -= 1).is_none())
            .collect()
    }

    /// Whether one of the form's fields is there, with its button.
    pub fn part_remains(&self, page: &Snapshot) -> bool {
        let is_sent_by_it =
            |field: &Control| page.controls.iter().any(|c| c.submit && c.label == self.button && field.goes_with(c));
        page.controls.iter().any(|c| c.is_field() && self.fields.contains(&field_name(c)) && is_sent_by_it(c))
    }

    /// Whether a new document has come.
    pub fn has_loaded(&self, page: &Snapshot) -> bool {
        Self::marks(page, self.frame_id).0 != self.documents
    }

    /// Whether the form's text fields are empty, or gone.
    pub fn is_emptied(&self, page: &Snapshot) -> bool {
        let is_own = |control: &&Control| control.is_typeable() && self.fields.contains(&field_name(control));
        page.controls.iter().filter(is_own).all(|control| control.value.is_empty())
    }

    pub fn had_fields(&self) -> bool {
        !self.fields.is_empty()
    }

    /// Whether a line was there before, but for its figures.
    pub fn has_only_ticked(&self, line: &str) -> bool {
        self.counters.contains(&without_figures(line))
    }
}

impl RunState {
    /// Notes the page that a press leaves behind, and seals what has been proven on it.
    pub(crate) fn depart(&mut self, act: &Act, page: &Snapshot, submitted: bool) {
        self.placements.iter_mut().for_each(|placement| placement.sealed = placement.proof.is_some());
        let form =
            (act.effect == ActEffect::Send).then(|| act.form.clone().unwrap_or_else(|| form_key(page, &act.control)));
        let filled =
            || self.placements.iter().filter(|p| p.want != Want::Press).filter_map(|placement| placement.locate(page));
        let (documents, urls) = Departure::marks(page, act.control.frame_id);
        let button = if act.control.is_pressable() { act.control.label.clone() } else { String::new() };
        let searching = format!("{} {}", fold(&button), fold(&act.control.section));
        let departure = Departure {
            is_search: SEARCH.occur_in(&searching)
                || filled()
                    .any(|control| control.role == crate::Role::Searchbox || concept_in(control, Concept::Search)),
            had_password: filled().any(|control| control.secret),
            fields: filled().map(field_name).collect(),
            labels: filled().map(|control| hash(control.title())).collect(),
            counters: page
                .lines()
                .filter(|line| line.contains(|c: char| c.is_ascii_digit()))
                .map(without_figures)
                .collect(),
            lines: page
                .lines()
                .chain(page.errors.iter().map(String::as_str).filter(|error| !page.lines().any(|line| line == *error)))
                .map(hash)
                .collect(),
            frame_id: act.control.frame_id,
            parts: act.index.into_iter().collect(),
            form: form.clone(),
            activity: Activity::default(),
            needs_word: false,
            button,
            documents,
            urls,
        };
        self.departure = Some(departure);
        if let Some(form) = form {
            self.tried.insert(form.clone());
            self.pending_send = Some(form);
            if submitted {
                self.mark_sent();
            }
        }
    }

    pub(crate) fn mark_sent(&mut self) {
        self.sent_forms.extend(self.pending_send.take());
        self.sent = true;
    }

    /// Settles a send that fired no submit event, from the pages before and after it.
    pub fn confirm_send(&mut self, before: &Snapshot, after: &Snapshot) {
        let has_reacted = self.aftermath(after).is_some_and(|seen| {
            !seen.departure.activity.requests.is_empty()
                || !matches!(seen.judge(), Outcome::Rejected(_) | Outcome::Silent)
        });
        let went = before.url != after.url || before.document(0) != after.document(0) || has_reacted;
        if self.pending_send.is_some() && went {
            self.mark_sent();
        }
        self.pending_send = None;
    }
}
