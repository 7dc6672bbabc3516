//! Which presses are put to the caller first, and what it is shown.

use super::decide::{Act, ActEffect};
use crate::preview::planned_fields;
use crate::secret::Secrets;
use crate::{Control, PlannedField, Press, RunState, Snapshot, commits, risky};

impl RunState {
    /// With `all`, the goal's author is not trusted: any press that may commit counts, and the form's other values
    /// are shown too, as they may have been typed beforehand.
    pub(super) fn press_to_approve(&self, act: &Act, page: &Snapshot, all: bool) -> Option<Press> {
        let risk = page.pressed_by(&act.control, act.request.op).and_then(|button| risky(&button.label));
        let sends = act.effect == ActEffect::Send || (act.control.submit && !act.request.hold);
        let may_commit = all && act.effect == ActEffect::Done && act.index.is_some() && commits(&act.control);
        if !(sends || risk.is_some() || may_commit) {
            return None;
        }
        let (secrets, mut fields) = (Secrets::of(self), planned_fields(self, page));
        let others = self.free(page).into_iter().filter(|other| all && other.goes_with(&act.control));
        let scrubbed = |field: PlannedField| PlannedField { value: secrets.scrub(&field.value), ..field };
        fields.extend(others.filter_map(Control::entry).map(scrubbed));
        Some(Press {
            label: if act.control.is_pressable() { act.control.label.clone() } else { "Enter".into() },
            risk,
            url: secrets.scrub(&page.url),
            destination: act.control.action.as_ref().map(|action| secrets.scrub(action)),
            fields,
        })
    }
}
