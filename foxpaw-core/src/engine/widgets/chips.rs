//! A box whose text counts only once Enter has made a chip of it.

use super::{Hand, Move, Moved};
use crate::page::Op;
use crate::prelude::*;
use crate::words::names_value;

#[derive(Clone)]
pub struct Chips {
    /// Those still to be made, the next one last.
    names: Vec<String>,
    is_typed: bool,
}

impl Chips {
    pub fn new(mut names: Vec<String>) -> Self {
        names.reverse();
        Self { names, is_typed: false }
    }

    pub(super) fn turn(&mut self, hand: &mut Hand) -> Moved {
        let Some(field) = hand.field else { return Ok(Move::Done) };
        if core::mem::take(&mut self.is_typed) {
            return Ok(hand.stay(field, Op::Key, "Enter"));
        }
        self.names.retain(|name| !names_value(&field.shown, name));
        // Text that has stayed in the box was not taken, and more would only be added to it.
        let Some(name) = self.names.pop().filter(|_| field.value.is_empty() || hand.placement.tries == 0) else {
            return Ok(Move::Done);
        };
        self.is_typed = true;
        hand.run.log.allow(2);
        Ok(hand.stay(field, Op::Type, &name))
    }
}
