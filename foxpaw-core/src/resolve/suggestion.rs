//! The choices that a list offers once it is open.

use crate::page::{Control, Role, Snapshot};
use crate::prelude::*;
use crate::words::{fold, fold_signed, names_in_order, names_value, nearly_names, says};

pub fn suggestions<'a>(page: &'a Snapshot, field: &str) -> Vec<&'a Control> {
    let is_choice = |c: &&Control| {
        matches!(c.role, Role::Option | Role::Menuitem | Role::Menuitemradio)
            || c.popup_for.is_some() && c.is_pressable()
    };
    let open = page.controls.iter().filter(is_choice).filter(|control| !control.disabled);
    let own: Vec<_> = open.clone().filter(|control| control.popup_for.as_deref() == Some(field)).collect();
    if own.is_empty() { open.filter(|control| control.popup_for.is_none()).collect() } else { own }
}

/// The suggestion for `value`. A list that must be chosen from takes no near miss.
pub fn suggestion<'a>(choices: &[&'a Control], value: &str, is_typed: bool) -> Option<&'a Control> {
    let rank = |choice: &Control| {
        let label = &choice.label;
        (fold(label) != fold(value) || fold_signed(label) == fold_signed(value)).then_some(())?;
        let loosely = [
            fold(label).starts_with(&fold(value)) && names_value(label, value),
            names_in_order(label, value, |a, b| a == b),
            nearly_names(label, value),
        ];
        says(label, value, &[])
            .map(|rank| 3 + usize::from(rank))
            .or_else(|| loosely.iter().position(|holds| *holds).map(|at| 3 - at).filter(|_| is_typed))
    };
    let (_, best) =
        choices.iter().rev().filter_map(|choice| Some((rank(choice)?, *choice))).max_by_key(|(rank, _)| *rank)?;
    rivals(choices, best).is_empty().then_some(best)
}

/// The choices of other groups that have the same label.
pub fn rivals<'a>(choices: &[&'a Control], choice: &Control) -> Vec<&'a Control> {
    choices.iter().copied().filter(|other| other.label == choice.label && other.section != choice.section).collect()
}
