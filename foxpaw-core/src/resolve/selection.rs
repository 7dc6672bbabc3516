//! The ticked rows of a list, and what it offers to do with them. It may have selected more than it shows.

use super::{Focus, is_anothers, onward, says_action, selector};
use crate::page::{Control, RegionKind, Role, Snapshot};
use crate::prelude::*;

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
    let cells: HashSet<&str> =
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
    let is_ticked = |own: &Control| own.is_on();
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
    let list = earlier.filter(|own| own.options.is_some() && own.is_beside(button)).last();
    let chosen = list.filter(|_| button.is_called(RUN_ACTION)).and_then(Control::entry);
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

/// A list's action: its button, and the option to choose first if it has one.
pub struct Offer<'a> {
    pub button: &'a Control,
    pub choice: Option<(&'a Control, &'a str, &'a str)>,
}

/// The action that says `words`, if the record in focus has a box to tick.
pub fn offer<'a>(page: &'a Snapshot, focus: &Focus, words: &str) -> Option<Offer<'a>> {
    let ticked = selector(page, focus.row(page)?)?.is_on();
    let (asked, spare) = (content(words), focus.words(page));
    let says = |label: &str| says_action(&content(label), &asked, &spare);
    // A toolbar above and below a list looks like a pair of cards, but has no box to tick.
    let is_toolbar = |at: usize| page.regions[at].kind == RegionKind::Item && selector(page, at).is_none();
    let is_shared = |own: &&Control| !is_anothers(page, own) || page.record_of(own).is_some_and(is_toolbar);
    let shared = || page.controls.iter().filter(is_shared);
    let by_option = |list: &'a Control| {
        let option = top(list.options(), |option| says(&option.label)).pop()?;
        let mut later = page.controls.iter().skip_while(|own| own.id != list.id).take(4);
        let button =
            later.find(|own| own.role == Role::Button && own.form == list.form && own.is_called(RUN_ACTION))?;
        Some(Offer { button, choice: Some((list, &option.value, &option.label)) })
    };
    let is_for_ticked =
        |own: &Control| own.disabled || has_phrase(&fold(&own.label), "selected") || focus.is_new(page, own);
    let mut buttons =
        shared().filter(|own| !is_anothers(page, own) && own.role == Role::Button && says(&own.label).is_some());
    let by_button = || buttons.find(|own| ticked || is_for_ticked(own)).map(|button| Offer { button, choice: None });
    shared().find_map(by_option).or_else(by_button)
}

impl<'a> Offer<'a> {
    /// The button may say only "Go", so what it does is the option's label.
    pub fn label(&self) -> &'a str {
        self.choice.map_or(&self.button.label, |(.., label)| label)
    }
}

#[test]
fn a_stated_count_is_of_the_selection_and_not_of_the_list() {
    let count = |line: &str| stated_in(&fold(line));
    assert_eq!(["50 of 50 selected Select all 113 invoices", "3 of 250 selected"].map(count), [Some(50), Some(3)]);
    assert_eq!(["All 113 selected Clear selection", "Selected: 17"].map(count), [Some(113), Some(17)]);
    assert_eq!(["All 1204 threads in Inbox are selected", "Delete selected invoices"].map(count), [Some(1204), None]);
}
