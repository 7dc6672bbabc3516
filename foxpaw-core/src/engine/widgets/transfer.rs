//! A two-list chooser, in which an option counts only once it has been moved across.

use super::{Hand, Move, Moved};
use crate::engine::ActEffect;
use crate::page::{ActRequest, Control, Op};
use crate::prelude::*;
use crate::resolve::{Want, chosen_list};

const ACROSS: (Phrases, [&str; 5]) = (MOVE_IN, [">", "›", "→", "▶", "❯"]);
const BACK: (Phrases, [&str; 5]) = (MOVE_OUT, ["<", "‹", "←", "◀", "❮"]);

/// `actions` counts the turns so far.
pub(super) fn turn(actions: &mut u8, hand: &mut Hand) -> Moved {
    let (page, Want::Moved(names, is_in)) = (hand.page, hand.placement.want.clone()) else { return Ok(Move::Done) };
    let chosen = hand.field.and_then(|list| chosen_list(list, page.controls.iter()));
    let Some((list, chosen)) = hand.field.zip(chosen) else { return Ok(Move::Done) };
    let (from, (verbs, arrows)) = if is_in { (list, ACROSS) } else { (chosen, BACK) };
    let options = from.options().iter().filter(|option| names.contains(&option.label));
    let values: Vec<String> = options.map(|option| option.value.clone()).collect();
    *actions += 1;
    if *actions == 1 && !values.is_empty() {
        let request = ActRequest { values: values.clone(), ..ActRequest::new(Op::Select, values.first().cloned()) };
        return Ok(hand.act(from, request, ActEffect::List));
    } else if *actions > 2 || values.is_empty() {
        return Ok(Move::Done);
    }
    let moves = |button: &&Control| {
        let label = fold(&button.label);
        let says_so = verbs.opens(&label) || arrows.contains(&button.label.trim());
        button.is_pressable() && !button.disabled && !has_phrase(&label, "all") && says_so
    };
    // The buttons stand between the lists, or each above its own.
    let place = |control: &Control| page.controls.element_offset(control).unwrap_or(0);
    let (first, last) = (place(list), place(chosen));
    match page.controls[first..last].iter().chain(page.controls[..first].iter().rev().take(3)).find(moves) {
        Some(button) => Ok(hand.click(&Control { submit: false, ..button.clone() }, ActEffect::Option)),
        None => hand.lose(Reason::NoOption(list.title().into(), names.join(", "))),
    }
}
