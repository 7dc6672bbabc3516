//! Reads back a press that sent no values: its record is gone, or shows what was done. A cell that changes by itself
//! shows nothing.

use super::Reading;
use crate::page::{Control, Role, Snapshot};
use crate::prelude::*;
use crate::resolve::{Record, siblings};

/// A record as it stood before a press.
#[derive(Clone, Serialize, Deserialize)]
pub struct Before {
    pub label: String,
    /// Whether the control was on, if it was showing and so can be looked for again.
    shown: Option<Option<bool>>,
    /// Its cells, or else its page's lines.
    texts: Vec<String>,
    /// The cells of some of its neighbours.
    others: Vec<Vec<String>>,
    /// Its cells as they were first seen to have changed.
    after: Option<Vec<String>>,
}

pub fn removes(label: &str) -> bool {
    content(label).iter().any(|word| REMOVAL.has(word))
}

/// What a record says, without the labels of its buttons.
fn texts_of(page: &Snapshot, row: Option<usize>) -> Vec<String> {
    let is_button = |own: &&Control| own.is_pressable() && own.role != Role::Link && !own.label.is_empty();
    let Some(row) = row else {
        return page.lines().take(200).filter(|line| !page.has_label(line)).map(String::from).collect();
    };
    let bare = |(at, cell): (usize, &String)| {
        let is_in_it = |own: &&Control| own.cell.map_or_else(|| names_value(cell, &own.label), |own| own == at);
        let buttons = page.controls_in(row).filter(is_button).filter(is_in_it);
        buttons.fold(cell.clone(), |text, own| text.replace(&own.label, "")).trim().into()
    };
    page.regions[row].cells.iter().enumerate().map(bare).collect()
}

impl Before {
    pub fn new(page: &Snapshot, record: &Record, pressed: &Control) -> Self {
        let row = record.locate(page);
        let is_there = !pressed.dialog && page.control(&pressed.id).is_some_and(|own| own.label == pressed.label);
        let shown = (is_there && row.is_none_or(|row| page.lies_in(pressed, row))).then_some(pressed.checked);
        let others = row.into_iter().flat_map(|row| siblings(page, row).into_iter().filter(move |at| *at != row));
        let others = others.take(8).map(|at| texts_of(page, Some(at))).collect();
        Self { label: pressed.label.clone(), shown, texts: texts_of(page, row), others, after: None }
    }

    /// Whether a text says what the press does, as "Parked" does for "Park".
    fn says_it(&self, text: &str) -> bool {
        let verb = content(&self.label).into_iter().find(|word| !GIVING.has(word) && !LABEL_FILLER.has(word));
        let Some(verb) = verb.filter(|_| text.len() < 80) else { return false };
        let is_done =
            |word: &String| is_kin(&verb, word) || (REMOVAL.has(&verb) && REMOVAL.iter().any(|own| is_kin(own, word)));
        content(text).iter().any(is_done) && !words(&fold(text)).any(|word| word == "not" || word.ends_with("ing"))
    }

    /// Whether the record would show it: its list has a column for that, or says so of another record.
    fn would_show(&self, page: &Snapshot, row: usize) -> bool {
        let has_state = page.columns_of(&page.regions[row]).iter().any(|column| STATE.occur_in(&fold(column)));
        let sets_state = content(&self.label).first().is_some_and(|verb| ACTION.has(verb) && !STATELESS.has(verb));
        !self.texts.iter().any(|text| self.says_it(text))
            && ((has_state && sets_state) || self.others.iter().flatten().any(|text| self.says_it(text)))
    }

    /// What its row shows of the press, or with no `row` its own page.
    pub fn read(&mut self, page: &Snapshot, record: &Record, row: Option<usize>) -> Reading {
        let now = texts_of(page, row);
        let is_old =
            |at: usize, text| if row.is_some() { self.texts.get(at) == Some(text) } else { self.texts.contains(text) };
        let changed = now.iter().enumerate().filter(|(at, text)| !ticks(text) && !is_old(*at, text)).collect_vec();
        let is_its = |own: &&Control| own.label == self.label && row.is_none_or(|row| page.lies_in(own, row));
        let offered = page.controls.iter().filter(is_its).find(|own| !own.disabled);
        let is_spent = self.shown.is_some_and(|was| offered.is_none_or(|own| own.checked != was));
        // A column that changes by itself does so for the neighbours too.
        let neighbours: Vec<Vec<String>> =
            row.into_iter().flat_map(|row| siblings(page, row)).take(50).map(|at| texts_of(page, Some(at))).collect();
        let is_kept = |was: &[String], at: usize| {
            neighbours.iter().any(|own| own.get(at) == was.get(at) && own.first() == was.first())
        };
        let is_steady = |at: usize| self.others.is_empty() || self.others.iter().any(|was| is_kept(was, at));
        let stays = |at: usize| self.after.as_ref().is_none_or(|first| first.get(at) == now.get(at));
        let says =
            |words: Phrases| changed.iter().map(|own| own.1).find(|text| row.is_some() && words.occur_in(&fold(text)));
        let is_said = changed.iter().any(|(_, text)| self.says_it(text) && !FAILURE.occur_in(&fold(text)));
        let has_changed = row.is_some() && changed.iter().any(|(at, _)| is_steady(*at) && stays(*at));
        let otherwise = |how: &str| Reading::Otherwise(format!("\"{}\" {how}", record.name));
        let reading = match says(FAILURE).filter(|text| !self.says_it(text)).or(says(PENDING)) {
            _ if is_said => Reading::Shown,
            Some(text) => otherwise(&format!("says \"{}\"", cut(text, 100))),
            _ if removes(&self.label) => otherwise(if row.is_some() { "is still listed" } else { "is still there" }),
            _ if is_spent || has_changed => Reading::Shown,
            _ if row.is_some_and(|row| self.would_show(page, row)) => otherwise("is as it was"),
            _ => Reading::Nothing,
        };
        self.after = self.after.take().or(Some(now).filter(|_| reading == Reading::Shown));
        reading
    }
}
