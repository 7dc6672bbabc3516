//! Finds a payment card in a form, also where its number is spread over several boxes.

use super::Control;
use crate::prelude::*;

fn names(control: &Control, words: Phrases) -> bool {
    words.occur_in(&fold_identifier(&format!("{} {} {}", control.label, control.name, control.group)))
}

/// Marks each run of short boxes whose digits make a card's number.
pub fn mark_pieces(controls: &mut [Control]) {
    let is_piece = |own: &Control| own.is_field() && (3..=8).contains(&own.value.len()) && is_number(&own.value);
    for run in controls.chunk_by_mut(|a, b| is_piece(a) && is_piece(b)).filter(|run| run.len() > 1) {
        let length = run.len();
        for (from, to) in (0..length).flat_map(|from| (from + 2..=length.min(from + 5)).map(move |to| (from, to))) {
            let pieces = &mut run[from..to];
            // One in ten runs of any figures passes the check, so the boxes must also look like a card's.
            let is_full = |own: &Control| own.max_length == Some(own.value.len());
            let is_unnamed = pieces[1..].iter().all(|own| own.guessed || own.label.is_empty());
            let is_alike = is_unnamed || pieces.iter().all(is_full) || pieces.iter().any(|own| names(own, CARD));
            if is_alike && is_card_number(&pieces.iter().map(|own| &own.value).join("")) {
                pieces.iter_mut().for_each(|own| own.piece = true);
            }
        }
    }
}

impl Control {
    /// Whether it holds a payment card's number, a piece of one, or its code.
    pub fn holds_card(&self) -> bool {
        let is_marked =
            matches!(Concept::of_autocomplete(&self.autofill), Some(Concept::CardNumber | Concept::CardCode));
        let is_card = || self.piece || is_marked || is_card_number(&self.value) || names(self, CARD_CODE);
        self.is_field() && !self.value.is_empty() && is_card()
    }
}
