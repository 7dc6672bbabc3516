//! What keeps a run from a page's form: something that only a person can supply, or a page that is still loading.

use super::{Control, Snapshot};
use crate::prelude::*;

/// A page with more text than this is about something besides signing in.
const GATE_CHARS: usize = 800;

/// The box for a picture's letters. The rest of its form can be filled first.
pub fn is_captcha_field(control: &Control) -> bool {
    control.is_typeable() && control.asks_for(Concept::Captcha)
}

/// Whether a page is there only to have a person sign in, though it may not ask for the password yet.
pub fn is_gate(page: &Snapshot) -> bool {
    let names_it = |heading: &String| {
        let heading = fold(heading);
        let is_news = SUCCESS.occur_in(&heading);
        let goes_on = |count: usize| words(&heading).nth(count).is_none_or(|next| SIGN_IN_GOES_ON.has(next));
        !is_news && SIGN_IN_PAGE.opening(&heading).is_some_and(goes_on)
    };
    page.text.len() < GATE_CHARS
        && page.controls.iter().filter(|control| control.is_field()).count() <= 2
        && (page.headings.iter().take(2).any(names_it) || SESSION_OVER.occur_in(&fold(&page.text)))
}

/// What on this page only a person can supply. A sign-in box beside other content is no wall.
pub fn wall(page: &Snapshot) -> Option<Handover> {
    let mut empty = page.controls.iter().filter(|control| control.is_typeable() && control.value.is_empty());
    let passwords =
        empty.clone().filter(|control| control.secret && !control.autofill.contains("new-password")).count();
    let boxes = empty.clone().filter(|control| control.max_length == Some(1)).count();
    if page.captcha || empty.clone().any(is_captcha_field) {
        Some(Handover::Captcha)
    } else if boxes >= 4 || empty.clone().any(|control| control.asks_for(Concept::OneTimeCode)) {
        Some(Handover::Code)
    } else {
        (passwords == 1 && empty.nth(3).is_none() || is_gate(page)).then_some(Handover::SignIn)
    }
}

/// Whether a page has no field yet, and either nothing to say or "loading".
pub fn is_loading(page: &Snapshot) -> bool {
    let is_waiting = |line: &str| line.len() < 40 && PENDING.occur_in(&fold(line));
    !page.controls.iter().any(Control::is_field) && (page.lines().next().is_none() || page.lines().any(is_waiting))
}
