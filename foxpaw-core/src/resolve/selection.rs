//! The rows of a list that a press would act on. A list may have selected more of them than it shows.

use serde::{Deserialize, Serialize};

use super::{is_anothers, onward};
use crate::page::{Control, Role, Snapshot};
use crate::prelude::*;
use crate::words::{RESULTS, RUN_ACTION, SELECTED, UNIT, fold, words};

/// How many words may stand between a count and "selected", as in "All 50 threads on this page are selected".
const REACH: usize = 8;
const LONGEST_LINE: usize = 160;

/// The rows that a press acts on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Selection {
    /// What is done to them: the action that has been chosen, or else the button's label.
    pub action: String,
    /// How many: those that are ticked, or the page's own count if that is higher.
    pub count: usize,
    /// The whole page is ticked, the list goes on, and nothing says how far the selection does.
    pub or_more: bool,
    /// What the page calls them, such as `invoices`.
    pub noun: String,
    /// The names of those that show.
    pub names: Vec<String>,
    /// The ids of their boxes.
    pub boxes: Vec<String>,
}

fn short_lines(page: &Snapshot) -> impl Iterator<Item = String> {
    let cells: hashbrown::HashSet<&str> =
        page.records().filter(|(_, row)| row.cells.len() > 1).map(|(_, row)| row.title()).collect();
    let is_row = move |line: &str| line.match_indices(' ').take(8).any(|(end, _)| cells.contains(&line[..end]));
    page.lines().filter(move |line| line.len() < LONGEST_LINE && !is_row(line)).map(|line| fold(&line.replace(',', "")))
}

/// The count in "113 selected", "50 of 113 selected" or "Selected: 113".
fn stated_in(line: &str) -> Option<usize> {
    let all: Vec<&str> = words(line).collect();
    let number = |at: usize| all.get(at)?.parse::<usize>().ok();
    let count = |at: usize| {
        let Some(last) = (at.saturating_sub(REACH)..at).rev().find(|at| number(*at).is_some()) else {
            return number(at + 1);
        };
        last.checked_sub(2).filter(|first| all[first + 1] == "of").and_then(number).or(number(last))
    };
    (0..all.len()).filter(|at| SELECTED.has(all[*at])).filter_map(count).max()
}

/// What a list calls its records, from a line that ends like "250 invoices".
pub fn noun_of(page: &Snapshot) -> String {
    let counted = |line: String| {
        let mut last = words(&line).rev();
        let (noun, count) = (last.next()?, last.next()?);
        let is_things = noun.len() > 3 && noun.ends_with('s') && !UNIT.has(noun) && !RESULTS.has(noun);
        (is_things && count.parse::<usize>().is_ok() && page.topic().iter().any(|own| noun.starts_with(&**own)))
            .then(|| noun.into())
    };
    short_lines(page).find_map(counted).unwrap_or_else(|| "records".into())
}

/// The rows that a press of `button` would act on, if any are ticked.
pub fn selection(page: &Snapshot, button: &Control) -> Option<Selection> {
    let is_ticked = |own: &Control| own.checked == Some(true);
    page.controls.iter().any(|own| own.role == Role::Checkbox && is_ticked(own)).then_some(())?;
    let firsts = page.controls.chunk_by(|a, b| page.record_of(a) == page.record_of(b)).filter_map(<[_]>::first);
    let boxes: Vec<&Control> =
        firsts.filter(|own| own.role == Role::Checkbox && !own.disabled && is_anothers(page, own)).collect();
    let ticked: Vec<&Control> = boxes.iter().copied().filter(|own| is_ticked(own)).collect();
    let is_rows_own = boxes.iter().any(|own| page.record_of(own) == page.record_of(button));
    (!ticked.is_empty() && !is_rows_own).then_some(())?;

    // "Delete (3)" counts them too.
    let on_button = button.label.split(|c: char| !c.is_ascii_digit()).find_map(|figure| figure.parse().ok());
    let stated = short_lines(page).filter_map(|line| stated_in(&line)).chain(on_button).max();
    let earlier = page.controls.iter().take_while(|own| own.id != button.id);
    let chosen = earlier
        .filter(|own| own.options.is_some() && own.form_key() == button.form_key())
        .last()
        .filter(|_| RUN_ACTION.has(&fold(&button.label)))
        .and_then(Control::entry);
    let name = |own: &&Control| Some(page.regions.get(page.record_of(own)?)?.title().into());
    Some(Selection {
        action: chosen.map_or_else(|| button.label.clone(), |chosen| chosen.value),
        count: stated.unwrap_or(0).max(ticked.len()),
        or_more: stated.is_none() && ticked.len() == boxes.len() && onward(page, 1).is_some(),
        noun: noun_of(page),
        names: ticked.iter().filter_map(name).collect(),
        boxes: ticked.iter().map(|own| own.id.clone()).collect(),
    })
}

#[test]
fn a_stated_count_is_of_the_selection_and_not_of_the_list() {
    let cases = [
        ("50 of 50 selected Select all 113 invoices", Some(50)),
        ("3 of 250 selected", Some(3)),
        ("All 113 selected Clear selection", Some(113)),
        ("All 1204 threads in Inbox are selected", Some(1204)),
        ("Selected: 17", Some(17)),
        ("Delete selected invoices", None),
    ];
    for (line, count) in cases {
        assert_eq!(stated_in(&fold(line)), count, "{line}");
    }
}
