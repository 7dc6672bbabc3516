//! A list that opens on demand, or suggestions under a text field, worked by their roles alone.

use super::{Hand, MOST_SCROLLS, Move, Moved};
use crate::engine::{ActEffect, Action};
use crate::page::{APPEAR_MS, ActRequest, Control, Op, RegionKind, Role};
use crate::prelude::*;
use crate::resolve::{Want, making, spells_out, suggestion, suggestions};

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Stage {
    #[default]
    Shut,
    Opened,
    /// Its own search box has been typed into.
    Searched,
    /// The arrow key has been tried.
    Nudged,
    Picked,
    /// The last pick has been applied, or the list closed.
    Closed,
}

#[derive(Clone, Default)]
pub struct List {
    names: Vec<String>,
    made: usize,
    stage: Stage,
    is_multiple: bool,
    /// The value as it was given, while its first item is being tried.
    whole: Option<String>,
    scrolls: u32,
    /// The choices that showed when it was last scrolled.
    shown: u32,
}

impl List {
    pub fn new(names: Vec<String>) -> Self {
        Self { names, ..Self::default() }
    }

    fn choices<'a>(hand: &Hand<'a, '_>) -> Vec<&'a Control> {
        let page = hand.page;
        let mut choices = suggestions(page, &hand.placement.control_id);
        // Suggestions with no roles are whatever has come up.
        if choices.is_empty() {
            let has_list = |field: &Control| field.twinned || field.read_only || field.expanded == Some(true);
            let is_listed = |own: &Control| hand.field.is_some_and(has_list) || page.lies_in_a(own, RegionKind::Menu);
            let named = page.controls.iter().filter(|own| own.is_pressable() && !own.submit && !own.label.is_empty());
            choices = named.filter(|own| hand.is_new(own) && is_listed(own)).collect();
        }
        choices.retain(|choice| !hand.run.log.refused.contains(&page.key_of(choice)));
        choices
    }

    /// A list tells that it takes several choices only once it is open. Until then "Paris, Texas" is one value.
    fn note_multiple(&mut self, hand: &mut Hand, choices: &[&Control]) {
        let Some(field) = hand.field.filter(|field| field.multiple) else { return };
        if let (false, [value]) = (core::mem::replace(&mut self.is_multiple, true), &self.names[..]) {
            // The pieces of a secret would be masked nowhere.
            if !hand.placement.sensitive && suggestion(choices, value, false).is_none() && items(value).len() > 1 {
                self.whole = Some(value.clone());
                self.names = items(value).into_iter().map(String::from).collect();
                self.stage = if field.is_typeable() { Stage::Shut } else { self.stage };
            }
            hand.want(Want::Picks(self.names.clone()));
        }
        // A click would take a choice off again. A list that is typed into marks the one under the cursor this way.
        let is_on =
            |name: &&String| !field.is_typeable() && suggestion(choices, name, false).is_some_and(Control::is_on);
        self.made += self.names.iter().skip(self.made).take_while(is_on).count();
    }

    fn close(&mut self, hand: &mut Hand, choices: &[&Control]) -> Moved {
        if core::mem::replace(&mut self.stage, Stage::Closed) == Stage::Closed {
            return Ok(Move::Done);
        }
        // A list that stays open after a pick takes several, and may hand them over only as it closes.
        let has_new = choices.iter().any(|own| hand.is_new(own));
        let stays_open = |field: &Control| !field.is_typeable() && field.expanded != Some(false) && has_new;
        let is_open =
            |field: &&Control| stays_open(field) || (self.is_multiple && field.expanded.unwrap_or(field.focused));
        let emptying = ActRequest::new(Op::Type, Some(String::new()));
        Ok(match (hand.apply_button(), hand.field.filter(is_open)) {
            (Some(button), _) => hand.click(button, ActEffect::Done),
            (_, Some(field)) if field.is_typeable() => hand.act(field, emptying, ActEffect::Done),
            (_, Some(field)) => hand.click(field, ActEffect::Done),
            _ => Move::Done,
        })
    }

    /// Other ways to bring a choice up: the list's own search box, the arrow key, and scrolling.
    fn bring_up(&mut self, hand: &mut Hand, choices: &[&Control], name: &str) -> Result<(), Move> {
        let is_its = |own: &Control| hand.is_new(own) || own.value.is_empty() && own.is_search();
        let is_search =
            |own: &&Control| own.focused && own.is_typeable() && own.id != hand.placement.control_id && is_its(own);
        if let Some(search) = hand.page.controls.iter().find(is_search).filter(|_| self.stage < Stage::Searched) {
            self.stage = Stage::Searched;
            return Err(hand.stay(search, Op::Type, name));
        }
        let shown = hash(&choices.iter().map(|choice| choice.label.as_str()).collect::<String>());
        let is_typed = hand.field.is_some_and(Control::is_typeable) || self.stage == Stage::Searched;
        let may_scroll = !is_typed && choices.len() > 3 && shown != self.shown && self.scrolls < MOST_SCROLLS;
        if let Some(last) = choices.last().filter(|_| may_scroll) {
            (self.shown, self.scrolls) = (shown, self.scrolls + 1);
            hand.run.log.allow(1);
            return Err(Action::scroll(last).serving(&hand.widget.part).into());
        }
        hand.wait(APPEAR_MS)?;
        let is_shut =
            |field: &&Control| field.expanded == Some(false) && choices.is_empty() && self.stage < Stage::Nudged;
        let Some(field) = hand.field.filter(is_shut) else { return Ok(()) };
        self.stage = Stage::Nudged;
        Err(hand.stay(field, Op::Key, "ArrowDown"))
    }

    pub(super) fn turn(&mut self, hand: &mut Hand) -> Moved {
        let choices = Self::choices(hand);
        // A click would close a list that is open already.
        let is_open = |field: &Control| !field.is_typeable() && field.expanded == Some(true) && !choices.is_empty();
        if self.stage == Stage::Shut && hand.field.is_some_and(is_open) {
            self.stage = Stage::Opened;
        }
        if self.stage > Stage::Shut {
            self.note_multiple(hand, &choices);
        }
        let Some(name) = self.names.get(self.made).cloned() else { return self.close(hand, &choices) };
        let is_typed = hand.field.is_some_and(Control::is_typeable);
        let is_offered = self.stage == Stage::Picked && suggestion(&choices, &name, false).is_some();
        if matches!(self.stage, Stage::Shut | Stage::Picked) && !is_offered {
            let is_open = core::mem::replace(&mut self.stage, Stage::Opened) == Stage::Picked;
            match hand.field {
                // A list that makes tags offers whatever is typed, so it is first asked what it has of its own.
                Some(field) if is_typed && field.multiple && !self.is_multiple && items(&name).len() > 1 => {
                    return Ok(hand.click(field, ActEffect::List));
                }
                Some(field) if is_typed => return Ok(hand.stay(field, Op::Type, &name)),
                Some(field) if !is_open || !field.expanded.unwrap_or(!choices.is_empty()) => {
                    return Ok(hand.click(field, ActEffect::List));
                }
                _ => {}
            }
        }
        // A box whose own text is what the form sends takes any, so a suggestion that is only like it is not meant.
        let is_free = hand.field.is_some_and(|field| !field.name.is_empty() && field.twin.is_none());
        let is_exact = |own: &Control| matches!(says(&own.label, &name, &[]), Some(3 | 5..));
        let is_meant = |own: &&Control| !is_free || is_exact(own) || spells_out(&own.label, &name);
        let made = || making(&choices, &name).filter(|_| !choices.iter().any(|own| is_exact(own)));
        if let Some(choice) =
            made().or_else(|| suggestion(&choices, &name, is_typed && !self.is_multiple).filter(is_meant))
        {
            (self.made, self.stage) = (self.made + 1, Stage::Picked);
            hand.run.log.allow(2);
            hand.change(|own| own.is_picked = true);
            return Ok(hand.click(choice, ActEffect::Option));
        }
        let equal = choices.iter().filter(|own| own.label.eq_ignore_ascii_case(&name));
        let equal = equal.map(|own| format!("{} ({})", own.label, own.section)).collect_vec();
        if equal.len() > 1 {
            return hand.lose(Reason::Several(name, equal));
        }
        let has_options = choices.iter().any(|own| own.role == Role::Option);
        if let Some(button) = hand.apply_button().filter(|_| is_typed && !has_options) {
            (self.made, self.stage) = (self.names.len(), Stage::Closed);
            return Ok(hand.click(button, ActEffect::Done));
        }
        self.bring_up(hand, &choices, &name)?;
        if let Some(whole) = self.whole.take().filter(|_| self.made == 0 && is_typed) {
            (self.names, self.stage) = ([whole].into(), Stage::Shut);
            hand.want(Want::Picks(self.names.clone()));
            return self.turn(hand);
        }
        // Typed text stands only if it is still there once the focus has left: many lists wipe it then.
        // Where a hidden input takes the choice, it does not stand beside suggestions that were passed over.
        match hand.field.filter(|field| is_typed && !self.is_multiple && (!field.twinned || choices.is_empty())) {
            Some(field) => {
                (self.made, self.stage) = (self.names.len(), Stage::Closed);
                Ok(hand.act(field, ActRequest::new(Op::Type, Some(name)), ActEffect::Done))
            }
            None => hand.lose(Reason::NoOption(hand.placement.label.clone(), name)),
        }
    }
}
