//! The cards of a board, and the columns that they can be dragged to.

use super::{Found, one_of};
use crate::page::{Control, Snapshot};
use crate::prelude::*;
use crate::words::{BOARD, content};

fn is_called(text: &str, name: &str) -> bool {
    let bare = |text: &str| content(text).into_iter().filter(|word| !BOARD.has(word)).collect::<Vec<_>>();
    // A column's heading may count its cards.
    let uncounted = || bare(text.trim_end_matches(|c: char| c.is_ascii_digit() || " ()".contains(c)));
    !bare(name).is_empty() && (bare(text) == bare(name) || uncounted() == bare(name))
}

pub fn card<'a>(page: &'a Snapshot, name: &str) -> Found<'a> {
    let title = |control: &Control| {
        page.record_of(control)
            .and_then(|at| page.regions.get(at))
            .is_some_and(|own| own.node == control.node && is_called(own.title(), name))
    };
    one_of(
        page,
        page.controls.iter().filter(|own| own.draggable && (is_called(&own.label, name) || title(own))).collect(),
        name,
    )
}

pub fn column(page: &Snapshot, name: &str) -> Option<usize> {
    page.regions.iter().position(|own| is_called(&own.name, name) || is_called(own.title(), name))
}
