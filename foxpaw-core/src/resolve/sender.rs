//! Which button sends what has been filled in.

use super::is_anothers;
use crate::page::{Control, Role, Snapshot};
use crate::plan::Limits;
use crate::prelude::*;

/// Whether a label only goes on to a form's next page. "Save and continue" saves.
pub fn goes_on(label: &str) -> bool {
    let label = fold(label);
    (STEP.opens(&label) || has_phrase(&label, "continue")) && !NO_STEP.occur_in(&label)
}

pub struct Filled<'a, 'b> {
    pub fields: &'b [&'a Control],
    /// The folded words by which the goal names its task.
    pub tasks: &'b [String],
    pub limits: &'b Limits,
    /// Some parts have found no field here.
    pub has_missing: bool,
}

/// The button, or else the field in which to press Enter.
pub fn sender<'a>(page: &'a Snapshot, filled: Filled<'a, '_>) -> Option<&'a Control> {
    let Filled { fields, tasks, limits, has_missing } = filled;
    let anchor = *fields.iter().rev().min_by_key(|control| (control.form.is_none(), control.frame_id))?;
    let position = page.controls.iter().position(|control| control.id == anchor.id)?;
    // An editor's frame holds no form, so it goes with the one around it.
    let is_hosted = anchor.frame_id != 0 && anchor.form.is_none() && anchor.is_text_area();
    // Nothing ties a search box with no form to a pager's "Next" or a list's "Save", so its button must say that it is.
    let is_lone_search = fields.iter().all(|field| field.form.is_none() && field.is_search());
    let rank = |(at, button): (usize, &'a Control)| {
        let label = fold(&button.label);
        let is_inside = anchor.form.is_some() && button.is_beside(anchor);
        let is_named = tasks.iter().any(|task| has_phrase(&label, task) || has_phrase(task, &label));
        let adds = ADDS.opens(&label) && (button.submit || (button.dialog && anchor.dialog));
        let searches = SEARCH.occur_in(&label) || RUN_ACTION.has(&label);
        let sounds_right = is_named
            || if is_lone_search {
                searches
            } else {
                goes_on(&label) || SEND.occur_in(&label) || adds || button.is_saving_icon()
            };
        let is_aside = ASIDE.occur_in(&label) && !is_named;
        let is_link = button.role == Role::Link;
        let is_loose = (button.form.is_none() || is_hosted) && !is_link;
        let is_candidate = !is_aside && ((is_inside && button.submit) || (sounds_right && (is_inside || is_loose)));
        let is_own_frame = button.frame_id == anchor.frame_id || button.frame_id == 0;
        let is_anothers = || page.record_of(button) != page.record_of(anchor) && is_anothers(page, button);
        let traits = [
            has_missing && goes_on(&label),
            is_inside || (page.dialog_of(button).is_some() && page.are_together(button, anchor)),
            button.dialog == anchor.dialog,
            !is_link,
            is_named,
            limits.allows(&button.label),
            sounds_right,
            is_inside,
            button.submit,
            // "Save" before "Save and continue editing", and "Comment" before "Close with comment".
            !words(&label).any(|word| matches!(word, "and" | "with" | "as")),
            at > position,
        ];
        let is_in_dialog = button.frame_id == anchor.frame_id && page.dialog_of(button).is_some();
        let is_apart = || !is_inside && (is_anothers() || (is_in_dialog && !page.are_together(button, anchor)));
        (is_candidate && is_own_frame && !is_apart()).then(|| ((traits, usize::MAX - at.abs_diff(position)), button))
    };
    let can_send =
        |control: &Control| control.role == Role::Button || (control.role == Role::Link && control.address().is_none());
    let ranked = page.controls.iter().enumerate().filter(|(_, control)| can_send(control)).filter_map(rank);
    let button = ranked.max_by_key(|(rank, _)| *rank).map(|(_, button)| button);
    let by_enter = fields.iter().copied().rfind(|control| control.tag == "input" && control.is_typeable());
    let may_be_loose = anchor.form.is_none() || by_enter.is_none() || !page.controls.iter().any(|own| own.submit);
    let is_apt = |button: &&Control| button.form.is_some() || page.are_together(button, anchor) || may_be_loose;
    button.filter(is_apt).or(by_enter)
}
