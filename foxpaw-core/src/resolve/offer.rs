//! What a list offers to do with the rows that are ticked.

use super::{Focus, is_anothers, says_action, selector};
use crate::page::{Control, RegionKind, Role, Snapshot};
use crate::words::{RUN_ACTION, content, fold, has_phrase};

/// A list's action: its button, and the option to choose first if it has one.
pub struct Offer<'a> {
    pub button: &'a Control,
    pub choice: Option<(&'a Control, &'a str, &'a str)>,
}

/// The action that says `words`, if the record in focus has a box to tick.
pub fn offer<'a>(page: &'a Snapshot, focus: &Focus, words: &str) -> Option<Offer<'a>> {
    let ticked = selector(page, focus.row(page)?)?.checked == Some(true);
    let (asked, spare) = (content(words), focus.words(page));
    let says = |label: &str| says_action(&content(label), &asked, &spare);
    // A toolbar above and below a list looks like a pair of cards, but has no box to tick.
    let is_toolbar = |at: usize| page.regions[at].kind == RegionKind::Item && selector(page, at).is_none();
    let shared = || {
        page.controls
            .iter()
            .filter(|control| !is_anothers(page, control) || page.record_of(control).is_some_and(is_toolbar))
    };
    let by_option = |list: &'a Control| {
        let option = list
            .options
            .iter()
            .flatten()
            .filter_map(|option| Some((says(&option.label)?, option)))
            .max_by_key(|(rank, _)| *rank)?
            .1;
        let mut later = page.controls.iter().skip_while(|own| own.id != list.id).take(4);
        let button =
            later.find(|own| own.role == Role::Button && own.form == list.form && RUN_ACTION.has(&fold(&own.label)))?;
        Some(Offer { button, choice: Some((list, &option.value, &option.label)) })
    };
    let is_for_ticked = |button: &Control| {
        button.disabled || has_phrase(&fold(&button.label), "selected") || focus.is_new(page, button)
    };
    let mut buttons =
        shared().filter(|own| !is_anothers(page, own) && own.role == Role::Button && says(&own.label).is_some());
    shared()
        .find_map(by_option)
        .or_else(|| buttons.find(|own| ticked || is_for_ticked(own)).map(|button| Offer { button, choice: None }))
}

impl<'a> Offer<'a> {
    /// The button may say only "Go", so what it does is the option's label.
    pub fn label(&self) -> &'a str {
        self.choice.map_or(&self.button.label, |(.., label)| label)
    }
}
