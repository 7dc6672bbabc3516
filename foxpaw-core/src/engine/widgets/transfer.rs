//! A two-list chooser, in which an option counts only once it has been moved across.

use super::{Hand, Move, Moved};
use crate::engine::ActEffect;
use crate::page::{ActRequest, Control, Op};
use crate::prelude::*;
use crate::resolve::matching::field::chosen_list;
use crate::words::{MOVE_IN, MOVE_OUT, Phrases, Reason, fold, has_phrase};

const ACROSS: (Phrases, [&str; 5]) = (MOVE_IN, [">", "›", "→", "▶", "❯"]);
const BACK: (Phrases, [&str; 5]) = (MOVE_OUT, ["<", "‹", "←", "◀", "❮"]);

#[derive(Clone)]
pub struct Transfer {
    names: Vec<String>,
    is_in: bool,
    actions: u8,
}

impl Transfer {
    pub fn new(names: Vec<String>, is_in: bool) -> Self {
        Self { names, is_in, actions: 0 }
    }

    pub(super) fn turn(&mut self, hand: &mut Hand) -> Moved {
        let page = hand.page;
        let Some((list, chosen)) = hand.field.and_then(|list| Some((list, chosen_list(list, page.controls.iter())?)))
        else {
            return Ok(Move::Done);
        };
        let (from, (verbs, arrows)) = if self.is_in { (list, ACROSS) } else { (chosen, BACK) };
        let options = from.options.iter().flatten().filter(|option| self.names.contains(&option.label));
        let values: Vec<String> = options.map(|option| option.value.clone()).collect();
        self.actions += 1;
        if self.actions == 1 && !values.is_empty() {
            let request = ActRequest { values: values.clone(), ..ActRequest::new(Op::Select, values.first().cloned()) };
            return Ok(hand.act(from, request, ActEffect::List));
        }
        if self.actions > 2 || values.is_empty() {
            return Ok(Move::Done);
        }
        let moves = |button: &&Control| {
            let label = fold(&button.label);
            button.is_pressable()
                && !button.disabled
                && !has_phrase(&label, "all")
                && (verbs.opening(&label).is_some() || arrows.contains(&button.label.trim()))
        };
        // The buttons stand between the lists, or each above its own.
        let place = |control: &Control| page.controls.element_offset(control).unwrap_or(0);
        let (first, last) = (place(list), place(chosen));
        match page.controls[first..last].iter().chain(page.controls[..first].iter().rev().take(3)).find(moves) {
            Some(button) => Ok(hand.click(&Control { submit: false, ..button.clone() }, ActEffect::Option)),
            None => hand.lose(Reason::NoOption(list.title().into(), self.names.join(", "))),
        }
    }
}
