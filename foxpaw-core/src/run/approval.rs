//! Which presses are put to the caller first, and what the caller is shown of them.

use alloc::vec::Vec;

use super::Run;
use super::action::{ActEffect, Action};
use super::effect::Press;
use crate::page::control::{Control, Role};
use crate::page::snapshot::Snapshot;
use crate::page::text::PlannedField;
use crate::policy::gate::Warrant;
use crate::policy::press::{commits, says_act};
use crate::resolve::selection::{Selection, selection};
use crate::words::risk::risky;

#[derive(Clone, Copy, PartialEq)]
pub enum Approval {
    None,
    /// Those that pay, send or delete.
    Weighty,
    /// Any that may commit. The goal's author is not trusted, so the form's other values are shown too.
    All,
}

impl Approval {
    pub fn press_for(self, run: &Run, page: &Snapshot, action: &Action) -> Option<Press> {
        let (desk, intent) = (&run.desk, &action.intent);
        let (control, is_all) = (&intent.control, self == Self::All);
        let pressed =
            page.pressed_by(control, intent.request.op).filter(|_| intent.is_press() || control.is_pressable());
        // What is picked from a menu may be a command, and no value.
        let is_command =
            is_all && action.effect == ActEffect::Option && control.role != Role::Option && says_act(&control.label);
        let risk = pressed.and_then(|button| risky(&button.label)).filter(|_| {
            intent.warrant != Warrant::Look && (intent.warrant != Warrant::Edit || !intent.is_press() || is_command)
        });
        let sends = action.is_send() || (control.submit && !intent.request.hold && intent.warrant != Warrant::Look);
        let may_commit = is_all
            && matches!(intent.warrant, Warrant::Asked | Warrant::Onward | Warrant::Opener)
            && (commits(control) || control.draggable || control.is_toggle());
        (self != Self::None && (sends || risk.is_some() || may_commit || is_command)).then_some(())?;

        let is_given = |value: &str| desk.terms.secrets.iter().any(|(_, secret)| secret == value);
        let shown = |own: Option<&Control>, field: PlannedField| match own.filter(|own| own.holds_account()) {
            Some(own) if !is_given(&own.value) => PlannedField { value: own.value.clone(), ..field },
            _ => PlannedField { value: desk.secrets.scrub(&field.value), ..field },
        };
        let placed = desk.draft.placements.iter().zip(desk.draft.fields(page));
        let is_placed = |other: &Control| desk.draft.placements.iter().any(|own| own.key() == page.key_of(other));
        let selection = selection(page, control)
            .map(|own| Selection { names: own.names.iter().map(|name| desk.secrets.scrub(name)).collect(), ..own });
        let is_row = |other: &Control| selection.as_ref().is_some_and(|own| own.boxes.contains(&other.id));
        let is_other = |other: &&Control| is_all && other.goes_with(control) && !is_placed(other) && !is_row(other);
        let others = page.controls.iter().filter(is_other);
        let row = page
            .record_of(control)
            .filter(|_| crate::resolve::focus::is_anothers(page, control))
            .map(|at| page.regions[at].title());
        Some(Press {
            label: if control.is_pressable() { control.label.clone() } else { "Enter".into() },
            risk,
            url: desk.secrets.scrub(&page.url),
            destination: control.action.as_ref().map(|action| desk.secrets.scrub(action)),
            record: row
                .or(desk.focus.as_ref().map(|focus| focus.title.as_str()))
                .map(|title| desk.secrets.scrub(title)),
            fields: placed
                .map(|(own, field)| shown(own.locate(page), field))
                .chain(others.filter_map(|own| Some(shown(Some(own), own.entry()?))))
                .collect(),
            card: page.controls.iter().any(|other| other.goes_with(control) && other.holds_card()),
            selection,
            writes: Vec::new(),
        })
    }
}
