//! The page that a press leaves behind. Whatever was on it proves nothing about the press.

use crate::page::{Activity, Control, Role, Snapshot};
use crate::prelude::*;
use crate::resolve::goes_on;

/// What a page looked like when something on it was pressed. It holds no values.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Departure {
    pub button: String,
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
    /// Hashes of the controls that could be used.
    controls: Vec<u32>,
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
    /// `filled` are the fields that a press of `control` sends.
    pub fn new(page: &Snapshot, control: &Control, filled: &[&Control]) -> Self {
        let (documents, urls) = Self::marks(page, control.frame_id);
        let button = if control.is_pressable() { control.label.clone() } else { String::new() };
        let searching = format!("{} {}", fold(&button), fold(&control.section));
        // "Keywords" may be a field of a record.
        let stores =
            KEEPING.occur_in(&fold(&button)) || (control.posts && filled.len() > 1 && FINISH.occur_in(&fold(&button)));
        let errors = page.errors.iter().map(String::as_str).filter(|error| !page.lines().any(|line| line == *error));
        Self {
            is_search: SEARCH.occur_in(&searching)
                || (!stores && filled.iter().any(|own| own.role == Role::Searchbox || own.asks_for(Concept::Search))),
            had_password: filled.iter().any(|control| control.secret),
            fields: filled.iter().map(|control| field_name(control)).collect(),
            labels: filled.iter().map(|control| hash(control.title())).collect(),
            counters: page.lines().filter(|line| has_digit(line)).map(without_figures).collect(),
            lines: page.lines().chain(errors).map(hash).collect(),
            controls: page.controls.iter().filter(|own| !own.disabled).map(|own| hash(&own.id)).collect(),
            frame_id: control.frame_id,
            button,
            documents,
            urls,
            ..Self::default()
        }
    }

    pub fn is_step(&self) -> bool {
        goes_on(&self.button)
    }

    /// The controls that have come, or come to life, since.
    pub fn new_controls<'a>(&self, page: &'a Snapshot) -> Vec<&'a Control> {
        let old: HashSet<u32> = self.controls.iter().copied().filter(|_| !self.has_loaded(page)).collect();
        page.controls.iter().filter(|control| !control.disabled && !old.contains(&hash(&control.id))).collect()
    }

    pub fn with(self, activity: Activity) -> Self {
        Self { activity, ..self }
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
            let present: HashSet<u32> = page.controls.iter().filter(|c| !c.is_pressable()).map(key).collect();
            wanted.iter().all(|field| present.contains(field))
        };
        (!self.fields.is_empty() && has_all(&self.fields, field_name))
            || (self.labels.len() > 1 && has_all(&self.labels, |control| hash(control.title())))
    }

    pub fn new_among<'a>(&self, lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
        let mut old = HashMap::<u32, usize>::new();
        self.lines.iter().for_each(|line| *old.entry(*line).or_default() += 1);
        let mut is_old =
            |line: &str| old.get_mut(&hash(line)).filter(|left| **left > 0).map(|left| *left -= 1).is_some();
        lines.filter(|line| !is_old(line)).collect()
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
