//! A page that shows what was entered, and waits for one more press.

use crate::page::{Control, RegionKind, Role, Snapshot};
use crate::prelude::*;
use crate::words::{
    AFRESH, AGREE, ASIDE, BACK_OUT, Concept, FINISH, LEAVE, REMOVAL, REVIEW, REVIEW_HEADING, STEP, fold, has_phrase,
    is_kin, is_number, words,
};

/// Whether a page's `new` lines ask for a check in so many words.
pub fn is_asked(new: &[&str]) -> bool {
    new.iter().take(12).any(|line| line.len() < 120 && REVIEW.occur_in(&fold(line)))
}

/// Whether one of them is such a page's heading.
pub fn is_headed(page: &Snapshot, new: &[&str]) -> bool {
    page.headings.iter().any(|heading| REVIEW_HEADING.opening(&fold(heading)).is_some() && new.contains(&&**heading))
}

/// Whether a dialog asks again what its button has said, as in "Send this message?".
pub fn is_asked_back(page: &Snapshot, new: &[&str], button: &str) -> bool {
    let repeats = |line: &&str| {
        let folded = fold(line);
        line.ends_with('?')
            && !AFRESH.occur_in(&folded)
            && words(button).next().is_some_and(|verb| has_phrase(&folded, verb))
    };
    page.controls.iter().any(|control| control.dialog) && new.iter().any(repeats)
}

/// Whether the page is a later step of a form, with fields of its own to fill.
pub fn is_further_step(page: &Snapshot, after_next: bool) -> bool {
    let counts_steps = |line: &str| {
        let folded = fold(line);
        matches!(words(&folded).collect::<Vec<_>>()[..], ["step", at, "of", all, ..] if is_number(at) && is_number(all))
    };
    let mut open = page.controls.iter().filter(|c| c.is_field() && c.value.is_empty() && !is_own_errand(c)).peekable();
    open.peek().is_some() && (page.lines().any(counts_steps) || (after_next && open.any(|field| field.required)))
}

fn is_own_errand(field: &Control) -> bool {
    field.role == Role::Searchbox || [Concept::Email, Concept::Search].iter().any(|concept| field.asks_for(*concept))
}

/// Whether a button may carry on what was begun. A search box, a newsletter or a second entry is something else.
pub fn may_confirm(page: &Snapshot, button: &Control) -> bool {
    let is_errand = |field: &Control| {
        button.form.is_some()
            && field.form_key() == button.form_key()
            && field.is_typeable()
            && field.value.is_empty()
            && is_own_errand(field)
    };
    let label = fold(&button.label);
    button.role == Role::Button
        && !([ASIDE, AFRESH, LEAVE].iter().any(|words| words.occur_in(&label)) || page.controls.iter().any(is_errand))
}

/// Whether its label also says that it does.
pub fn confirms(page: &Snapshot, button: &Control) -> bool {
    let label = fold(&button.label);
    (FINISH.opening(&label).is_some() || STEP.opening(&label).is_some())
        && words(&label).count() < 6
        && may_confirm(page, button)
}

/// The button that a choice from a menu has given its own label to, and that has yet to be pressed.
pub fn armed<'a>(page: &'a Snapshot, before: &Snapshot, chosen: &Control) -> Option<&'a Control> {
    let is_armed = |own: &&Control| {
        own.role == Role::Button
            && has_phrase(&fold(&own.label), &fold(&chosen.label))
            && before.control(&own.id).is_none_or(|was| was.label != own.label)
    };
    page.controls
        .iter()
        .find(is_armed)
        .filter(|_| chosen.dialog && chosen.role != Role::Button || before.lies_in_a(chosen, RegionKind::Menu))
}

/// The button among `new` that says yes to a question about a press of `pressed`, and that question.
pub fn agreement<'a>(
    page: &Snapshot,
    new: &[&'a Control],
    news: &[&str],
    pressed: &str,
) -> Option<(&'a Control, String)> {
    let pressed = fold(pressed);
    let verb = words(&pressed).next().unwrap_or_default();
    let dialog = page.dialog().filter(|at| new.iter().any(|control| page.lies_in(control, *at)));
    let repeats =
        |label: &str| words(label).take(2).any(|word| is_kin(word, verb) || (REMOVAL.has(word) && REMOVAL.has(verb)));
    let agrees = |button: &&Control| {
        let label = fold(&button.label);
        let backs_out = BACK_OUT.opening(&label).is_some() && (!repeats(&label) || !label.contains(' '));
        button.role == Role::Button
            && dialog.map_or(page.record_of(button).is_none(), |dialog| page.lies_in(button, dialog))
            && (AGREE.opening(&label).is_some() || repeats(&label))
            && !backs_out
    };
    // A pair such as "Cancel" and "Proceed" asks, though nothing is worded as a question.
    let is_pair = new.len() == 2 && new.iter().any(|own| own.role == Role::Button && BACK_OUT.has(&fold(&own.label)));
    let asks = news.iter().any(|line| line.contains('?')) || is_asked(news) || is_pair;
    let button =
        new.iter().copied().filter(agrees).max_by_key(|button| button.submit).filter(|_| asks || dialog.is_some())?;
    let from = news.iter().position(|line| line.contains('?')).filter(|_| dialog.is_none()).unwrap_or(0);
    Some((button, news.iter().skip(from).take(30).copied().collect::<Vec<_>>().join("\n")))
}
