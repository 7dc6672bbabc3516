//! A list that opens on demand, and takes several choices.

use alloc::string::String;
use alloc::vec;

use super::decide::{Act, ActEffect};
use super::widget::{suggestion, suggestions};
use crate::placement::Want;
use crate::value::items;
use crate::{ActRequest, Control, Op, RunState, Snapshot};

impl RunState {
    /// A list tells that it takes several choices only once it is open. Until then "Paris, Texas" is one value.
    pub(super) fn note_multiple(&mut self, page: &Snapshot, field: &Control) {
        let Some(placement) = self.placements.iter_mut().rfind(|own| own.control_id == field.id) else { return };
        let choices = suggestions(page, &field.id);
        if let (true, Want::Pick(value)) = (field.multiple, &placement.want) {
            // The pieces of a secret would be masked nowhere.
            let is_one = placement.sensitive || suggestion(&choices, value, false).is_some();
            let names = if is_one { vec![value.as_str()] } else { items(value) };
            placement.want = Want::Picks { names: names.into_iter().map(String::from).collect(), made: 0 };
        }
        // A click would take a choice off again. A list that is typed into marks the one under the cursor this way.
        if let (false, Want::Picks { names, made }) = (field.is_typeable(), &mut placement.want) {
            let is_on = |name: &&String| suggestion(&choices, name, false).is_some_and(|c| c.checked == Some(true));
            *made += names.iter().skip(*made).take_while(is_on).count();
        }
    }

    /// Picks `name`, or brings it up. With no name left, it closes the list.
    pub(super) fn in_multiple(
        &self,
        page: &Snapshot,
        field: &Control,
        index: usize,
        name: Option<&str>,
    ) -> Option<Act> {
        let index = Some(index);
        let Some(name) = name else {
            let close = if field.is_typeable() {
                self.act(page, field, ActRequest::new(Op::Type, Some(String::new())), index, ActEffect::Done)
            } else {
                self.click(page, field, index, ActEffect::Done)
            };
            return field.expanded.unwrap_or(field.focused).then_some(close);
        };
        if let Some(choice) = suggestion(&suggestions(page, &field.id), name, false) {
            return Some(self.click(page, choice, index, ActEffect::Option));
        }
        let last = self.history.last()?;
        if field.is_typeable() {
            let request = ActRequest { stay: true, ..ActRequest::new(Op::Type, Some(name.into())) };
            (last.text.as_deref() != Some(name)).then(|| self.act(page, field, request, index, ActEffect::List))
        } else {
            let is_shut = field.expanded == Some(false) && last.control_id != field.id;
            is_shut.then(|| self.click(page, field, index, ActEffect::List))
        }
    }
}
