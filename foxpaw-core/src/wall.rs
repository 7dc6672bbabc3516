//! What keeps a run from a page's form: something that only a person can supply, or a page that is still loading.

use alloc::format;

use crate::concept::{Concept, Meaning};
use crate::text::{fold, fold_identifier};
use crate::vocabulary::pages::PENDING;
use crate::{Control, Handover, Snapshot};

pub fn concept_in(control: &Control, concept: Concept) -> bool {
    let named = Meaning::of(&fold_identifier(&format!("{} {}", control.label, control.name)));
    Concept::of_autocomplete(&control.autofill) == Some(concept) || (named.names(concept) && !named.generic)
}

/// The box for a picture's letters. The rest of its form can be filled first.
pub fn is_captcha_field(control: &Control) -> bool {
    control.is_typeable() && concept_in(control, Concept::Captcha)
}

/// What on this page only a person can supply. A sign-in box beside other content is no wall.
pub fn wall(page: &Snapshot) -> Option<Handover> {
    let mut empty = page.controls.iter().filter(|control| control.is_typeable() && control.value.is_empty());
    let passwords =
        empty.clone().filter(|control| control.secret && !control.autofill.contains("new-password")).count();
    let is_code_box = |control: &Control| control.max_length == Some(1);
    if page.captcha || empty.clone().any(is_captcha_field) {
        Some(Handover::Captcha)
    } else if empty.clone().filter(|c| is_code_box(c)).count() >= 4
        || empty.clone().any(|control| concept_in(control, Concept::OneTimeCode))
    {
        Some(Handover::Code)
    } else {
        (passwords == 1 && empty.nth(3).is_none()).then_some(Handover::SignIn)
    }
}

/// Whether a page has no field yet, and either nothing to say or "loading".
pub fn is_loading(page: &Snapshot) -> bool {
    let is_waiting = |line: &str| line.len() < 40 && PENDING.occur_in(&fold(line));
    !page.controls.iter().any(Control::is_field) && (page.lines().next().is_none() || page.lines().any(is_waiting))
}
