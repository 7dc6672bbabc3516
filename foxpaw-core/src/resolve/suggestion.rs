//! The choices that a list offers once it is open.

use crate::page::{Control, Role, Snapshot};
use crate::prelude::*;

pub fn suggestions<'a>(page: &'a Snapshot, field: &str) -> Vec<&'a Control> {
    let has_role = |own: &Control| matches!(own.role, Role::Option | Role::Menuitem | Role::Menuitemradio);
    let is_choice = |own: &&Control| has_role(own) || own.popup_for.is_some() && own.is_pressable();
    let open = page.controls.iter().filter(is_choice).filter(|control| !control.disabled);
    let own: Vec<_> = open.clone().filter(|control| control.popup_for.as_deref() == Some(field)).collect();
    if own.is_empty() { open.filter(|control| control.popup_for.is_none()).collect() } else { own }
}

/// The suggestion for `value`. A list that must be chosen from takes no near miss.
pub fn suggestion<'a>(choices: &[&'a Control], value: &str, is_typed: bool) -> Option<&'a Control> {
    let rank = |choice: &Control| {
        let label = &choice.label;
        (fold(label) != fold(value) || fold_signed(label) == fold_signed(value)).then_some(())?;
        let opens = fold(label).starts_with(&fold(value)) && names_value(label, value);
        let loosely = || [nearly_names(label, value), names_in_order(label, value, |a, b| a == b), opens];
        let rank = says(label, value, &[]).map(|rank| 3 + usize::from(rank));
        rank.or_else(|| is_typed.then(loosely)?.iter().rposition(|holds| *holds))
    };
    let best = *top(choices.iter().copied(), |choice| rank(choice)).first()?;
    // Another group may have a choice of the same label.
    choices.iter().all(|other| other.label != best.label || other.section == best.section).then_some(best)
}

/// Whether a suggestion is the value with a note on it, as "Oslo Gardermoen (OSL)" and "Paris, France" are.
pub fn spells_out(label: &str, value: &str) -> bool {
    (label.contains(['(', ',', '<', '–', '·']) || label.contains(" - ")) && nearly_names(label, value)
}

/// The choice that makes a new one of just this value, such as `Create "Quince"`, where no other spells it out.
pub fn making<'a>(choices: &[&'a Control], value: &str) -> Option<&'a Control> {
    let makes =
        |own: &&Control| fold(&own.label).strip_suffix(&fold(value)).is_some_and(|rest| AS_TYPED.has(rest.trim()));
    choices
        .iter()
        .copied()
        .find(makes)
        .filter(|it| choices.iter().all(|own| own.id == it.id || !spells_out(&own.label, value)))
}
