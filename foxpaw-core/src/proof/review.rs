//! A page that shows what was entered, and waits for one more press.

use crate::page::{Control, RegionKind, Role, Snapshot};
use crate::prelude::*;

/// Whether a page's `new` lines ask for a check in so many words.
pub fn is_asked(new: &[&str]) -> bool {
    new.iter().take(12).any(|line| line.len() < 120 && REVIEW.occur_in(&fold(line)))
}

/// Whether one of them is such a page's heading.
pub fn is_headed(page: &Snapshot, new: &[&str]) -> bool {
    page.headings.iter().any(|heading| REVIEW_HEADING.opens(&fold(heading)) && new.contains(&&**heading))
}

/// Whether a dialog asks again what its button has said, as in "Send this message?".
pub fn is_asked_back(page: &Snapshot, new: &[&str], button: &str) -> bool {
    let repeats = |line: &&str| {
        let folded = fold(line);
        let has_verb = words(button).next().is_some_and(|verb| has_phrase(&folded, verb));
        line.ends_with('?') && !AFRESH.occur_in(&folded) && has_verb
    };
    page.controls.iter().any(|control| control.dialog) && new.iter().any(repeats)
}

/// Whether the page is a later step of a form, with fields of its own to fill.
pub fn is_further_step(page: &Snapshot, after_next: bool) -> bool {
    let counts_steps = |line: &str| {
        let folded = fold(line);
        matches!(words(&folded).collect_vec()[..], ["step", at, "of", all, ..] if is_number(at) && is_number(all))
    };
    let mut open = page.controls.iter().filter(|c| c.is_field() && c.value.is_empty() && !is_own_errand(c)).peekable();
    open.peek().is_some() && (page.lines().any(counts_steps) || (after_next && open.any(|field| field.required)))
}

fn is_own_errand(field: &Control) -> bool {
    field.role == Role::Searchbox || [Concept::Email, Concept::Search].iter().any(|concept| field.asks_for(*concept))
}

/// Whether a button may carry on what was begun. A search box, a newsletter or a second entry is something else.
pub fn may_confirm(page: &Snapshot, button: &Control) -> bool {
    let is_errand = |field: &Control| field.is_typeable() && field.value.is_empty() && is_own_errand(field);
    let is_aside = [ASIDE, AFRESH, LEAVE].iter().any(|words| button.says(*words));
    button.role == Role::Button && !is_aside && !(button.form.is_some() && page.form(button).any(is_errand))
}

/// Whether its label also says that it does.
pub fn confirms(page: &Snapshot, button: &Control) -> bool {
    let says_so = button.opens_with(FINISH) || button.opens_with(STEP);
    says_so && words(&fold(&button.label)).count() < 6 && may_confirm(page, button)
}

/// The button that a choice from a menu has given its own label to, and that has yet to be pressed.
pub fn armed<'a>(page: &'a Snapshot, before: &Snapshot, chosen: &Control) -> Option<&'a Control> {
    let is_chosen = chosen.dialog && chosen.role != Role::Button || before.lies_in_a(chosen, RegionKind::Menu);
    let is_renamed = |own: &Control| before.control(&own.id).is_none_or(|was| was.label != own.label);
    let mut buttons = page.controls.iter().filter(|own| is_chosen && own.role == Role::Button);
    buttons.find(|own| names_value(&own.label, &chosen.label) && is_renamed(own))
}

/// A button that says yes, and its question.
type Agreement<'a> = (&'a Control, String);

/// The one among `new` that is about a press of `pressed`.
pub fn agreement<'a>(page: &Snapshot, new: &[&'a Control], news: &[&str], pressed: &str) -> Option<Agreement<'a>> {
    let pressed = fold(pressed);
    let verb = words(&pressed).next().unwrap_or_default();
    let dialog = page.dialog().filter(|at| new.iter().any(|control| page.lies_in(control, *at)));
    let repeats =
        |label: &str| words(label).take(2).any(|word| is_kin(word, verb) || (REMOVAL.has(word) && REMOVAL.has(verb)));
    let agrees = |button: &&Control| {
        let label = fold(&button.label);
        let backs_out = BACK_OUT.opens(&label) && (!repeats(&label) || !label.contains(' '));
        let is_its = dialog.map_or(page.record_of(button).is_none(), |dialog| page.lies_in(button, dialog));
        button.role == Role::Button && is_its && (AGREE.opens(&label) || repeats(&label)) && !backs_out
    };
    // A pair such as "Cancel" and "Proceed" asks, though nothing is worded as a question.
    let is_pair = new.len() == 2 && new.iter().any(|own| own.role == Role::Button && own.is_called(BACK_OUT));
    let asks = news.iter().any(|line| line.contains('?')) || is_asked(news) || is_pair;
    let button =
        new.iter().copied().filter(agrees).max_by_key(|button| button.submit).filter(|_| asks || dialog.is_some())?;
    let from = news.iter().position(|line| line.contains('?')).filter(|_| dialog.is_none()).unwrap_or(0);
    Some((button, news.iter().skip(from).take(30).copied().join("\n")))
}
