//! A page that shows what was entered, and waits for one more press.

use alloc::vec::Vec;

use crate::concept::Concept;
use crate::text::{fold, has_phrase, is_number, words};
use crate::vocabulary::goals::LEAVE;
use crate::vocabulary::messages::{REVIEW, REVIEW_HEADING};
use crate::vocabulary::pages::{AFRESH, ASIDE, FINISH, STEP};
use crate::wall::concept_in;
use crate::{Control, Role, Snapshot};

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
    field.role == Role::Searchbox || [Concept::Email, Concept::Search].iter().any(|concept| concept_in(field, *concept))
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
