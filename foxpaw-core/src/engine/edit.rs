//! What a write changes in its record, for an approval to show and a history to keep.

use super::Action;
use crate::page::{Control, PlannedField, Role};
use crate::prelude::*;
use crate::proof::{ChangedField, Edit};
use crate::resolve::{Placement, Scene, Want, shown_by};

/// The most of a field's text that a snapshot holds.
const SHOWN_CHARS: usize = 500;

/// Gives a field with its value as it may be shown.
type Masking<'a> = &'a dyn Fn(Option<&Control>, PlannedField) -> PlannedField;

/// The fields that did not hold their values already. `action` may be about to change one more.
pub fn changes(scene: Scene, action: &Action, secrets: &Secrets, shown: Masking) -> Vec<ChangedField> {
    let page = scene.page;
    let changed = |(at, (own, field)): (usize, (&Placement, PlannedField))| {
        let control = own.locate(page).or(own.tucked_away(page));
        let PlannedField { label, value } = shown(control, field);
        // What a widget has been given may show beside its field, and not in it.
        let is_plain = matches!(own.want, Want::Text(_) | Want::Date(_) | Want::Options(_) | Want::On(_));
        let is_same = action.placement != Some(at)
            && (own.tries == 0 || (is_plain && control.is_some_and(|it| shown_by(it) == own.was)));
        let was = match own.want {
            _ if own.sensitive => String::new(),
            Want::On(_) => if own.was == "on" { "checked" } else { "unchecked" }.into(),
            _ => secrets.scrub(&own.was),
        };
        let is_whole = (is_plain || matches!(own.want, Want::Pick(_))) && own.was.chars().count() < SHOWN_CHARS;
        let is_rich = control
            .is_none_or(|it| it.role == Role::Radio || it.multiple || (it.is_text_area() && it.tag != "textarea"));
        let partial = own.sensitive || !is_whole || is_rich || was.contains(MASK);
        (!is_same || own.sensitive).then_some(ChangedField { label, was, value, partial })
    };
    scene.draft.placements.iter().zip(scene.draft.fields(page)).enumerate().filter_map(changed).collect()
}

pub fn edit_of(scene: Scene, action: &Action, secrets: &Secrets) -> Option<Edit> {
    let masked = |_: Option<&Control>, own: PlannedField| PlannedField { value: secrets.scrub(&own.value), ..own };
    let (changes, is_old) = (changes(scene, action, secrets, &masked), !scene.draft.creates);
    let record =
        scene.focus.and_then(|own| own.record.as_ref()).filter(|own| is_old && own.locate(scene.page).is_some());
    let form = scene.draft.home.as_ref().filter(|_| is_old && record.is_none()).map(|own| secrets.scrub(own));
    (!changes.is_empty()).then(|| Edit { changes, form, row: record.map(|own| secrets.scrub(&own.name)) })
}
