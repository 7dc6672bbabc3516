//! The cards of a board, and the columns that they can be dragged to.

use super::{Many, best, one_of, only};
use crate::page::{Control, Role, Snapshot};
use crate::prelude::*;

fn is_called(text: &str, name: &str) -> bool {
    let bare = |text: &str| content(text).into_iter().filter(|word| !BOARD.has(word)).collect_vec();
    // A column's heading may count its cards.
    let uncounted = || bare(text.trim_end_matches(|c: char| c.is_ascii_digit() || " ()".contains(c)));
    !bare(name).is_empty() && (bare(text) == bare(name) || uncounted() == bare(name))
}

/// What can be seen to drag, or else any card or button of that name: many boards do not mark theirs.
pub fn card(page: &Snapshot, name: &str) -> Result<Option<Control>, Reason> {
    let is_titled = |own: &Control| page.row_of(own).is_some_and(|it| is_called(it.title(), name));
    let is_named = |own: &&Control| is_called(&own.label, name) && own.role == Role::Button && own.tag != "button";
    let marked = page.controls.iter().filter(|own| own.draggable && (is_called(&own.label, name) || is_titled(own)));
    if let Some(own) = one_of(page, marked.collect(), name)?
        .map_or_else(|| one_of(page, page.controls.iter().filter(is_named).collect(), name), |own| Ok(Some(own)))?
    {
        return Ok(Some(own.clone()));
    }
    let hits = page.records().filter(|(_, own)| is_called(own.title(), name)).map(|(at, _)| (at, 1)).collect();
    let row = only(page, &best(page, hits, Many::One), name)?;
    Ok(row.map(|at| Control {
        label: page.regions[at].title().into(),
        draggable: true,
        region: Some(at),
        ..page.regions[at].as_link()
    }))
}

pub fn column(page: &Snapshot, name: &str) -> Option<usize> {
    page.regions.iter().position(|own| is_called(&own.name, name) || is_called(own.title(), name))
}
