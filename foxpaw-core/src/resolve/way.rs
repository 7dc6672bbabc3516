//! What to open, on this page, to bring up a field or an action that is not showing.

use super::{Focus, creation, goes_on, is_anothers, own_link};
use crate::page::{Control, RegionKind, Role, Snapshot};
use crate::prelude::*;

/// What is missing.
#[derive(Clone, Default)]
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
    let label = if is_worded(&control.label) { fold(&control.label) } else { fold_identifier(&control.hint) };

    let is_named = MENU.occur_in(&label)
        && (words(&label).count() <= 3
            || (MENU.opens(&label) && control.expanded.is_some())
            || control.label.is_empty()
            || label.ends_with(" menu"));
    let is_shut = control.is_pressable() && control.address().is_none() && control.expanded != Some(true);
    is_shut && (control.shows(DOTS) || is_named || (control.unfolds() && !control.popup.is_empty()))
}

/// Whether it brings up a tab, or a section that is folded.
pub fn is_section(way: &Control) -> bool {
    (way.role == Role::Tab && way.checked == Some(false)) || (way.expanded == Some(false) && !is_menu(way) && !way.list)
}

/// A value that turns into a field when it is clicked.
pub fn edits_in_place(page: &Snapshot, control: &Control, missing: &Missing, focus: Option<&Focus>) -> bool {
    let is_value = !matches!(&*control.tag, "button" | "input") && control.address().is_none() && !control.scripted;
    let names =
        |label: &str| !content(label).is_empty() && content(label).iter().all(|word| has_kin(&missing.words, word));
    let Some(record) = page.row_of(control).filter(|own| own.kind == RegionKind::Row) else {
        // Its label stands before it, on its line or on the one above.
        let inline = page.lines().filter_map(|line| line.strip_suffix(&control.label));
        let above = page.lines().tuple_windows().filter(|(_, own)| *own == control.label).map(|(label, _)| label);
        return is_value && control.role == Role::Button && !control.label.is_empty() && inline.chain(above).any(names);
    };
    let column = control.cell.and_then(|cell| page.columns_of(record).get(cell)).filter(|_| focus.is_some());
    let is_term = control.cell > Some(0) && page.columns_of(record).is_empty();
    column.or(record.cells.first().filter(|_| is_term)).is_some_and(|label| names(label))
        && (is_value || control.is_called(EDITING))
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
        let is_missing = |word: &String| has_kin(&missing.words, word);
        let makes_another = !stays && creation::starts(way) && !own.iter().all(is_missing);
        let names_it = !makes_another
            && own.iter().any(|word| is_missing(word) && !EDIT.has(word))
            && own.iter().all(|word| is_missing(word) || EDIT.has(word) || has_kind(&spare, word));
        let is_opener = OPENS_FORM.opens(&label) || label.starts_with("rename");
        let only_opens = !stays || way.unfolds() || way.role == Role::Tab || is_opener;
        let is_pencil = own.is_empty() && PENCIL.occur_in(&fold_identifier(&way.hint));
        let is_its = |word: &String| has_kind(&spare, word) || word == "page" || word == "details";
        let edits = is_pencil || (EDITING.opens(&label) && own.iter().skip(1).all(is_its));
        // A record's own menu may call it by its kind.
        let edits_it = focus.is_some()
            && matches!(words(&label).collect_vec()[..], [verb, "the" | "this", _] if EDITING.has(verb));
        let names_task = missing.tasks.iter().any(|task| has_phrase(task, &label))
            && (!stays || [SIGN_IN, ENROL, OPENS_FORM].iter().any(|verbs| verbs.opens(&label)));
        let is_in_row = row.is_some_and(|row| page.lies_in(way, row));
        let is_navigation = page.lies_in_a(way, RegionKind::Navigation);
        let is_apart = focus.is_some() && !is_in_row && !is_navigation;
        let reasons = [
            !missing.is_action && edits_in_place(page, way, missing, focus),
            !missing.is_action && names_it && only_opens && is_own && (stays || may_leave),
            names_task && may_leave && is_own,
            !missing.is_action && edits && is_own && may_leave,
            is_in_row && may_leave && is_menu(way),
            may_leave && link.is_some_and(|link| link.id == way.id),
            !missing.is_action && edits_it && may_leave,
            // The arrow beside a form's button holds its other ways to be sent.
            missing.is_action && missing.is_filling && is_menu(way) && is_own && !is_navigation,
            way.tag == "summary" && way.expanded == Some(false),
            way.expanded == Some(false) && way.form.is_some() && way.popup.is_empty(),
            way.role == Role::Tab && way.checked == Some(false) && (way.form.is_some() || way.dialog),
            is_apart && may_leave && is_menu(way) && way.hints_at(MENU),
            missing.is_action
                && focus.is_none()
                && is_menu(way)
                && way.is_called(MENU)
                && !page.is_account_menu(way)
                && is_own,
            missing.is_action && edits && may_leave,
            missing.is_action && focus.is_some() && may_leave && label == "danger zone",
            is_apart && may_leave && OWN_SETTINGS.has(&label) && label != "profile" && label != "account",
            stays
                && is_own
                && is_section(way)
                && !page.is_account_menu(way)
                && (focus.is_some() || way.role == Role::Tab || !is_navigation),
            missing.is_action
                && focus.is_none()
                && is_own
                && is_menu(way)
                && !is_navigation
                && !page.is_account_menu(way),
            may_leave && goes_on(&label) && stays && !has_fields && focus.is_none() && page.records().next().is_none(),
        ];
        let may_send = way.submit && (!edits || page.form(way).any(Control::is_field));
        reasons.iter().position(|holds| *holds).filter(|_| !may_send)
    };
    let is_reached = |way: &Control| page.modal().is_none_or(|at| way.dialog || page.lies_in(way, at));
    let usable =
        pool.into_iter().filter(|way| way.is_pressable() && !way.disabled && way.label.len() < 120 && is_reached(way));
    let mut ranked: Vec<(usize, &Control)> = usable.filter_map(|way| Some((rank(way)?, way))).collect();
    ranked.arrange_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, way)| way).collect()
}
