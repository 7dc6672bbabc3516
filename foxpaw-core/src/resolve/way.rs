//! What to open, on this page, to bring up a field or an action that is not showing.

use super::{Focus, goes_on, is_anothers, own_link};
use crate::page::{Control, RegionKind, Role, Snapshot};
use crate::prelude::*;
use crate::words::{
    ACCEPT, Arrange, BANNER, CONSENT, DECLINE, DISMISS, EDIT, EDITING, ENROL, MENU, OPENS_FORM, OWN_SETTINGS, PENCIL,
    Phrases, SIGN_IN, content, fold, fold_identifier, has_kin, has_kind, has_phrase, risky, words,
};

/// What is missing.
#[derive(Default)]
pub struct Missing {
    /// The words that name it, and those that name its form.
    pub words: Vec<String>,
    pub tasks: Vec<String>,
    /// Those for the kind of its record.
    pub kinds: Vec<String>,
    /// It is an action, and not a field.
    pub is_action: bool,
    /// Values on this page would be lost by leaving it.
    pub is_filling: bool,
}

/// Whether it brings up a record's other actions.
pub fn is_menu(control: &Control) -> bool {
    let label = if control.label.contains(char::is_alphanumeric) {
        fold(&control.label)
    } else {
        fold_identifier(&control.hint)
    };
    let is_dots = ["…", "...", "⋮", "⋯", "•••"].contains(&control.label.trim());
    let is_named =
        MENU.occur_in(&label) && (words(&label).count() <= 3 || control.label.is_empty() || label.ends_with(" menu"));
    control.is_pressable()
        && control.address().is_none()
        && control.expanded != Some(true)
        && (is_dots || is_named || (control.unfolds() && !control.popup.is_empty()))
}

/// A value that turns into a field when it is clicked.
fn edits_in_place(page: &Snapshot, control: &Control, missing: &Missing, focus: Option<&Focus>) -> bool {
    let Some(record) = page.record_of(control).and_then(|at| page.regions.get(at)) else { return false };
    let column = control.cell.and_then(|cell| page.columns_of(record).get(cell)).filter(|_| focus.is_some());
    let label = column.or(record
        .cells
        .first()
        .filter(|_| control.cell.is_some_and(|cell| cell > 0) && page.columns_of(record).is_empty()));
    let is_named = label
        .map(|label| content(label))
        .is_some_and(|own| !own.is_empty() && own.iter().all(|word| has_kin(&missing.words, word)));
    let is_value = !matches!(&*control.tag, "button" | "input") && control.address().is_none() && !control.scripted;
    is_named && (is_value || EDITING.has(&fold(&control.label)))
}

/// The ways that may bring it up, the likeliest first.
pub fn ways<'a>(page: &'a Snapshot, missing: &Missing, focus: Option<&Focus>) -> Vec<&'a Control> {
    let row = focus.and_then(|focus| focus.row(page));
    let pool = focus.map_or_else(|| page.controls.iter().collect(), |focus| focus.controls(page));
    let spare = focus.map_or_else(|| page.topic(), |focus| [focus.words(page), missing.kinds.clone()].concat());
    let link = focus.zip(row).and_then(|(focus, row)| own_link(page, row, &focus.asked));
    let has_fields = page.controls.iter().any(|control| control.is_field() && !control.is_search());
    let rank = |way: &Control| {
        let (label, own) = (fold(&way.label), content(&way.label));
        let (stays, may_leave) = (way.address().is_none(), !missing.is_filling);
        let is_own = focus.is_some() || !is_anothers(page, way);
        let makes_another =
            !stays && super::creation::starts(way) && !own.iter().all(|word| has_kin(&missing.words, word));
        let names_it = !makes_another
            && own.iter().any(|word| has_kin(&missing.words, word) && !EDIT.has(word))
            && own.iter().all(|word| has_kin(&missing.words, word) || EDIT.has(word) || has_kind(&spare, word));
        let only_opens = !stays
            || way.unfolds()
            || way.role == Role::Tab
            || OPENS_FORM.opening(&label).is_some()
            || label.starts_with("rename");
        let is_pencil = own.is_empty() && PENCIL.occur_in(&fold_identifier(&way.hint));
        let edits = is_pencil
            || (EDITING.opening(&label).is_some()
                && own.iter().skip(1).all(|word| has_kind(&spare, word) || word == "page" || word == "details"));
        let names_task = missing.tasks.iter().any(|task| has_phrase(task, &label))
            && (!stays || [SIGN_IN, ENROL, OPENS_FORM].iter().any(|verbs| verbs.opening(&label).is_some()));
        let is_in_row = row.is_some_and(|row| page.lies_in(way, row));
        let is_apart = focus.is_some() && !is_in_row && !page.lies_in_a(way, RegionKind::Navigation);
        let reasons = [
            !missing.is_action && edits_in_place(page, way, missing, focus),
            !missing.is_action && names_it && only_opens && is_own && (stays || may_leave),
            names_task && may_leave && is_own,
            !missing.is_action && edits && is_own && may_leave,
            is_in_row && may_leave && is_menu(way),
            may_leave && link.is_some_and(|link| link.id == way.id),
            // The arrow beside a form's button holds its other ways to be sent.
            missing.is_action
                && missing.is_filling
                && is_menu(way)
                && is_own
                && !page.lies_in_a(way, RegionKind::Navigation),
            way.tag == "summary" && way.expanded == Some(false),
            way.expanded == Some(false) && way.form.is_some() && way.popup.is_empty(),
            way.role == Role::Tab && way.checked == Some(false) && (way.form.is_some() || way.dialog),
            is_apart
                && may_leave
                && is_menu(way)
                && MENU.occur_in(&fold_identifier(&alloc::format!("{} {}", way.label, way.hint))),
            missing.is_action && edits && may_leave,
            missing.is_action && focus.is_some() && may_leave && label == "danger zone",
            is_apart && may_leave && OWN_SETTINGS.has(&label) && label != "profile" && label != "account",
            may_leave && goes_on(&label) && stays && !has_fields && focus.is_none() && page.records().next().is_none(),
        ];
        let may_send =
            way.submit && (!edits || page.controls.iter().any(|c| c.is_field() && c.form_key() == way.form_key()));
        reasons.iter().position(|holds| *holds).filter(|_| !may_send)
    };
    let usable = pool.into_iter().filter(|way| way.is_pressable() && !way.disabled && way.label.len() < 120);
    let mut ranked: Vec<(usize, &Control)> = usable.filter_map(|way| Some((rank(way)?, way))).collect();
    ranked.arrange_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, way)| way).collect()
}

/// What declines a banner where that is offered, else closes it. Only a cookie notice is ever accepted.
pub fn dismissal(page: &Snapshot, is_untried: impl Fn(&Control) -> bool, in_dialog: bool) -> Option<&Control> {
    let is_harmless = |way: &&Control| {
        way.is_pressable()
            && !way.disabled
            && way.address().is_none()
            && !way.submit
            && (way.dialog || !in_dialog)
            && risky(&way.label).is_none()
            && words(&fold(&way.label)).count() <= 6
            && is_untried(way)
            && !is_anothers(page, way)
    };
    let mut ways: Vec<&Control> = page.controls.iter().filter(is_harmless).collect();
    ways.arrange_by_key(|way| !way.dialog);
    let is_consent = CONSENT.occur_in(&fold(&page.lines().collect::<Vec<_>>().join(" ")));
    let named = |names: Phrases| ways.iter().copied().find(|way| names.occur_in(&fold(&way.label)));
    // "Close issue" closes no banner.
    let closes = |way: &&Control| {
        let rest = content(&way.label).into_iter().skip(1);
        let is_banner = rest.into_iter().all(|word| BANNER.has(&word));
        ["×", "✕", "✖"].contains(&&*way.label)
            || DISMISS.has(&fold(&way.label))
            || fold(&way.label) == "no thanks"
            || (DISMISS.opening(&fold(&way.label)).is_some() && is_banner)
    };
    named(DECLINE)
        .filter(|_| is_consent)
        .or_else(|| ways.iter().copied().find(closes))
        .or_else(|| named(ACCEPT).filter(|_| is_consent))
}
