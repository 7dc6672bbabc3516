//! Acts on a record through its list's own actions: tick its row, choose the action, and run that.

use super::pressed::Pressed;
use crate::engine::{Action, Run, Tried, act};
use crate::page::{APPEAR_MS, ActRequest, Control, Op};
use crate::plan::{Consent, Pressing};
use crate::policy::Warrant;
use crate::prelude::*;
use crate::proof::Change;
use crate::resolve::{offer, selection, selector, siblings};

/// The tick, the choice, and one of them again.
const MOST_EDITS: usize = 3;

pub async fn press(run: &mut Run, step: &Pressing, check: usize) -> Tried {
    let (words, first) = (&step.target.name, run.log.history.len());
    let lost = || Reason::NotOffered(words.clone(), Vec::new());
    loop {
        let (page, focus) = (run.page(), run.focus.as_ref().ok_or_else(lost)?);
        let (row, offer) = (focus.row(&page).ok_or_else(lost)?, offer(&page, focus, words).ok_or_else(lost)?);
        let own = selector(&page, row).ok_or_else(lost)?;
        let is_ticked = |at: &usize| *at != row && selector(&page, *at).is_some_and(|own| own.is_on());
        if let Some(other) = siblings(&page, row).into_iter().find(is_ticked) {
            return Err(Reason::OthersTicked(page.regions[other].title().into()).into());
        }
        let is_chosen = |(list, value, _): &(&Control, &str, &str)| list.chosen().any(|own| own.value == *value);
        let edit = match offer.choice.filter(|choice| !is_chosen(choice)) {
            _ if own.checked != Some(true) => Some(Action::new(own, ActRequest::new(Op::Check, None), Warrant::Edit)),
            choice => choice.map(|(list, value, _)| Action::with(list, Op::Select, value, Warrant::Edit)),
        };
        if let Some(edit) = edit {
            (run.log.history.len() - first < MOST_EDITS).then_some(()).ok_or_else(lost)?;
            act(run, edit.serving(words)).await?;
        } else if let Some(more) = selection(&page, offer.button).filter(|own| own.count > 1) {
            // A filter or another page may hide rows that are ticked.
            return Err(Reason::MoreSelected(more.count, 1).into());
        } else if !(offer.button.disabled && run.browser.wait(APPEAR_MS).await?) {
            let button = Control { label: offer.label().into(), ..offer.button.clone() };
            let mut action = Action::new(&button, ActRequest::default(), Warrant::Asked).serving(words);
            (action.intent.words, action.intent.record) = (words.clone(), run.record_text());
            action.intent.consent = if step.consent == Consent::Boxes { Consent::Plain } else { step.consent.clone() };
            let change = Change::of_press(run.scene(), &Control { region: None, ..button });
            return Pressed::make(run, action, change, check).await;
        }
    }
}
