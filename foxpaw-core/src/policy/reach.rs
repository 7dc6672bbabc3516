//! How far an action goes, as far as the page's words show. A loan's scope is first checked against this.

use super::{commits, only_looks, says_act};
use crate::page::{ActRequest, Control, Op, Role, Snapshot};
use crate::prelude::*;

/// How far an action goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// It follows a link, opens a menu, searches, filters, pages or exports.
    Reads,
    /// It changes what the page holds, or brings a form up.
    Edits,
    /// It may change something on the site.
    Commits,
}

fn says(words: Phrases, label: &str) -> bool {
    let folded = fold(label);
    words.occur_in(&folded) && !KEEPING.occur_in(&folded) && !says_act(label)
}

/// Whether a control's form is there to find things, and takes nothing that a search would not.
fn is_in_search_form(page: &Snapshot, control: &Control) -> bool {
    let (own, searches) = (page.form(control), |button: &Control| says(SEARCH, &button.label));
    let mut buttons = own.clone().filter(|other| other.submit).peekable();
    let is_search = match control.posts {
        true => buttons.peek().is_some() && buttons.all(searches),
        false => buttons.any(searches) || own.clone().any(Control::is_search),
    };
    control.form.is_some() && is_search && !own.clone().any(|it| it.secret || it.is_text_area() || it.kind == "file")
}

/// Whether giving this control a value only narrows what is shown.
pub(crate) fn is_filter(page: &Snapshot, control: &Control) -> bool {
    let named =
        || fold_identifier(&format!("{} {} {} {}", control.label, control.name, control.group, control.section));
    let shown = [control.chosen().next().map_or(&control.value, |own| &own.label), &control.shown, &control.label];
    let shows_everything = || control.role == Role::Combobox && shown.iter().any(|text| UNFILTERED.opens(&fold(text)));
    let is_free = !control.posts && !control.is_text_area() && page.record_of(control).is_none();
    control.is_search()
        || is_in_search_form(page, control)
        || (is_free && (NARROWING.occur_in(&named()) || shows_everything()))
}

fn reads(page: &Snapshot, control: &Control, request: &ActRequest) -> bool {
    let field = control.popup_for.as_ref().and_then(|id| page.control(id));
    match (request.op, page.pressed_by(control, request.op)) {
        (Op::Enter, button) if !control.is_pressable() && button.is_none_or(|own| !own.submit) => control.is_search(),
        (Op::Click | Op::Enter, Some(button)) if button.submit => {
            let only_goes = button.label.is_empty() || button.is_called(GO) || says(SEARCH, &button.label);
            let is_search = only_goes && is_in_search_form(page, button);
            says(EXPORT, &button.label) || is_search || only_looks(page, button, &ActRequest::default())
        }
        (Op::Key | Op::Scroll | Op::Attach | Op::Drag | Op::Hover, _) => only_looks(page, control, request),
        _ if !control.is_pressable() => is_filter(page, control),
        _ if control.role == Role::Option => !says_act(&control.label) && is_filter(page, field.unwrap_or(control)),
        _ => {
            let is_named = |words: &Phrases| says(*words, &control.label) && control.opens_with(*words);
            only_looks(page, control, &ActRequest::default()) || [SEARCH, NARROWING, EXPORT].iter().any(is_named)
        }
    }
}

/// How far an action on a control of `page` goes.
pub fn reach(page: &Snapshot, control: &Control, request: &ActRequest) -> Reach {
    let is_command = control.role == Role::Option && says_act(&control.label);
    match () {
        () if reads(page, control, request) => Reach::Reads,
        () if request.op == Op::Enter || is_command || commits(control) => Reach::Commits,
        () => Reach::Edits,
    }
}
