//! What "open …" means: a link, a tab or a section by its name, or a record.

use super::{Scene, exactly, named, record, tied};
use crate::page::{Control, Role, Snapshot};
use crate::plan::{Row, Target};
use crate::prelude::*;

pub enum Destination<'a> {
    Control(&'a Control),
    Record(usize),
    /// A link that is not showing.
    Address(String),
    /// The page is the one that is meant.
    Here,
}

pub fn find<'a>(page: &'a Snapshot, target: &Target, calendar: Calendar) -> Result<Option<Destination<'a>>, Reason> {
    let all: Vec<&Control> = page.controls.iter().filter(|control| control.is_pressable()).collect();
    if let Some(own) = tied(page, target) {
        return Ok(Some(Destination::Control(own)));
    } else if let Some(row) = &target.row {
        let here = record::is_page_of(page, row.name()).then_some(Destination::Here);
        return Ok(record::one(page, row, calendar)?.map(Destination::Record).or(here));
    }
    if !target.is_plain() {
        return Ok(named(page, &all, target)?.map(Destination::Control));
    }
    let bare = content(&target.name).into_iter().filter(|word| !PLACE_NOUN.has(word)).join(" ");
    // Links of one name in several places lead to one section, or to its parts: the first is the nearest.
    let is_named = |link: &Control| fold(&link.label) == fold(&target.name);
    let is_link = |link: &&Control| link.role == Role::Link && page.record_of(link).is_none() && is_named(link);
    let or_first = |several| all.iter().copied().find(is_link).map(Some).ok_or(several);
    if let Some(control) = exactly(page, &all, &target.name).or_else(or_first)? {
        return Ok(Some(Destination::Control(control)));
    } else if record::is_page_of(page, &target.name) {
        return Ok(Some(Destination::Here));
    } else if let Some(row) = record::one(page, &Row::named(&target.name), calendar)? {
        return Ok(Some(Destination::Record(row)));
    } else if !bare.is_empty()
        && let Some(control) = named(page, &all, &Target::named(&bare))?
    {
        return Ok(Some(Destination::Control(control)));
    }
    let tucked = page.tucked.iter().find(|link| [fold(&target.name), bare.clone()].contains(&fold(&link.label)));
    Ok(tucked.and_then(|link| page.resolve(0, &link.href)).map(Destination::Address))
}

/// Whether pressing it leaves the page's form where it is, as a tab or a section does.
pub fn only_unfolds(control: &Control) -> bool {
    control.address().is_none() && (control.role == Role::Tab || control.expanded.is_some())
}

pub fn stays(scene: Scene, target: &Target) -> bool {
    matches!(find(scene.page, target, scene.terms.calendar), Ok(Some(Destination::Control(own))) if only_unfolds(own))
}
