//! A box whose text counts only once Enter has made a chip of it.

use super::{Hand, Move, Moved};
use crate::page::Op;
use crate::prelude::*;

/// `names` are those still to be made, and `is_typed` says that one stands in the box.
pub(super) fn turn((names, is_typed): &mut (Vec<String>, bool), hand: &mut Hand) -> Moved {
    let Some(field) = hand.field else { return Ok(Move::Done) };
    if core::mem::take(is_typed) {
        return Ok(hand.stay(field, Op::Key, "Enter"));
    }
    names.retain(|name| !names_value(&field.shown, name));
    // Text that has stayed in the box was not taken, and more would only be added to it.
    if names.is_empty() || !(field.value.is_empty() || hand.placement.tries == 0) {
        return Ok(Move::Done);
    }
    *is_typed = true;
    hand.run.log.allow(2);
    Ok(hand.stay(field, Op::Type, &names.remove(0)))
}
