//! Acts on a record through its list's own actions: tick its row, choose the action, and run that.

use crate::page::region::RegionKind;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::action::Action;
use super::answer::Answer;
use super::desk::{APPEAR_MS, Scene};
use super::phase::{Turn, Turned};
use crate::page::action::{ActRequest, Op};
use crate::page::control::{Control, Role};
use crate::page::snapshot::Snapshot;
use crate::policy::gate::Warrant;
use crate::resolve::control::says_action;
use crate::resolve::focus::{Focus, is_anothers};
use crate::resolve::rows::selector;
use crate::words::reason::Reason;
use crate::words::stem::content;
use crate::words::text::{fold, has_phrase};
use crate::words::vocabulary::chores::RUN_ACTION;

#[derive(Clone, Serialize, Deserialize)]
pub struct Bulk {
    words: String,
    check: usize,
    attempts: u8,
}

/// A list's action: its button, and the option to choose first if it has one.
struct Offer<'a> {
    button: &'a Control,
    choice: Option<(&'a Control, &'a str, &'a str)>,
}

fn offer<'a>(page: &'a Snapshot, focus: &Focus, words: &str) -> Option<Offer<'a>> {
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
    let ticked = focus.row(page).and_then(|row| selector(page, row)).is_some_and(|own| own.checked == Some(true));
    shared()
        .find_map(by_option)
        .or_else(|| buttons.find(|own| ticked || is_for_ticked(own)).map(|button| Offer { button, choice: None }))
}

impl Bulk {
    /// The phase for a check, if the record's list has an action that says `words`.
    pub fn on(page: &Snapshot, focus: &Focus, words: &str) -> Option<impl FnOnce(usize) -> Self + use<>> {
        selector(page, focus.row(page)?).and(offer(page, focus, words))?;
        let words = String::from(words);
        Some(move |check| Self { words, check, attempts: 0 })
    }

    pub fn turn(&mut self, scene: &mut Scene) -> Turned {
        let (page, lost) = (scene.page, || Reason::NotOffered(self.words.clone(), Vec::new()));
        let focus = scene.desk.focus.clone().ok_or_else(lost)?;
        let (row, offer) = (focus.row(page).ok_or_else(lost)?, offer(page, &focus, &self.words).ok_or_else(lost)?);
        let own = selector(page, row).ok_or_else(lost)?;
        let others = page.records().filter(|(at, other)| *at != row && other.parent == page.regions[row].parent);
        let mut ticked = others.filter(|(at, _)| selector(page, *at).is_some_and(|own| own.checked == Some(true)));
        if let Some((_, other)) = ticked.next() {
            return Err(Reason::OthersTicked(other.title().into()).into());
        }
        let is_chosen = |(list, value, _): &(&Control, &str, &str)| {
            list.options.iter().flatten().any(|option| option.selected && option.value == *value)
        };
        let edit = match offer.choice.filter(|choice| !is_chosen(choice)) {
            _ if own.checked != Some(true) => Some(Action::new(own, ActRequest::new(Op::Check, None), Warrant::Edit)),
            Some((list, value, _)) => Some(Action::with(list, Op::Select, value, Warrant::Edit)),
            None => None,
        };
        if let Some(edit) = edit {
            self.attempts += 1;
            return if self.attempts > 3 { Err(lost().into()) } else { Ok(edit.serving(&self.words).into()) };
        }
        scene.wait(if offer.button.disabled { APPEAR_MS } else { 0.0 })?;
        // The button says only "Go", so what it does is the option's label.
        let button = Control {
            label: offer.choice.map_or(offer.button.label.as_str(), |(.., label)| label).into(),
            ..offer.button.clone()
        };
        let mut action = Action::new(&button, ActRequest::default(), Warrant::Asked).serving(&self.words);
        (action.intent.words, action.intent.record) = (self.words.clone(), scene.desk.record_text(page));
        let answer = Answer::to_press(page, scene.desk, &action, self.check, true);
        Ok(Turn::write(action, answer))
    }
}
