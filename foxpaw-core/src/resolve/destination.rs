//! What "open …" means: a link, a tab or a section by its name, or a record.

use alloc::string::String;
use alloc::vec::Vec;

use super::control::{exactly, named, one_of};
use super::record;
use crate::page::control::{Control, Role};
use crate::page::snapshot::Snapshot;
use crate::plan::target::{Subject, Target};
use crate::words::reason::Reason;
use crate::words::stem::{content, has_kin};
use crate::words::text::fold;
use crate::words::vocabulary::chores::PLACE_NOUN;
use crate::words::vocabulary::goals::VAGUE;

pub enum Destination<'a> {
    Control(&'a Control),
    Record(usize),
    /// A link that is not showing.
    Address(String),
    /// The page is the one that is meant.
    Here,
}

pub fn subject_of(target: &Target) -> Subject {
    let is_quoted = target.name.starts_with(['"', '“']) && target.name.ends_with(['"', '”']);
    match &target.row {
        Some(row) => row.clone(),
        None if target.name == target.said && !target.name.contains(' ') => Subject::named(&target.name),
        None if is_quoted => Subject::named(&target.said),
        None => Subject::described(&target.name),
    }
}

/// "the message from Ana about lunch" is the link whose row has those words.
fn by_description<'a>(page: &'a Snapshot, said: &str) -> Result<Option<&'a Control>, Reason> {
    let (vague, wanted): (Vec<String>, Vec<String>) = content(said).into_iter().partition(|word| VAGUE.has(word));
    let fits = |link: &&Control| {
        let (own, around) = (content(&link.label), content(&link.context));
        wanted.iter().any(|word| has_kin(&own, word))
            && wanted.iter().all(|word| has_kin(&own, word) || has_kin(&around, word))
    };
    let is_described = vague.iter().any(|word| !PLACE_NOUN.has(word));
    one_of(
        page,
        page.controls.iter().filter(|link| is_described && link.is_pressable() && !link.submit).filter(fits).collect(),
        said,
    )
}

pub fn find<'a>(page: &'a Snapshot, target: &Target) -> Result<Option<Destination<'a>>, Reason> {
    let all: Vec<&Control> = page.controls.iter().filter(|control| control.is_pressable()).collect();
    let subject = subject_of(target);
    if target.row.is_some() {
        return Ok(record::one(page, &subject)?.map(Destination::Record));
    }
    if target.said.is_empty() {
        return Ok(named(page, &all, target)?.map(Destination::Control));
    }
    let bare = content(&target.said).into_iter().filter(|word| !PLACE_NOUN.has(word)).collect::<Vec<_>>().join(" ");
    // Links of one name in several places lead to one section, or to its parts: the first is the nearest.
    let is_link = |link: &&Control| {
        link.role == Role::Link && page.record_of(link).is_none() && fold(&link.label) == fold(&target.said)
    };
    let or_first = |several| all.iter().copied().find(is_link).map(Some).ok_or(several);
    if let Some(control) = exactly(page, &all, &target.said).or_else(or_first)? {
        return Ok(Some(Destination::Control(control)));
    }
    if record::is_page_of(page, &subject) {
        return Ok(Some(Destination::Here));
    }
    if let Some(row) = record::one(page, &subject)? {
        return Ok(Some(Destination::Record(row)));
    }
    let loosely = Target { name: bare.clone(), ..Target::default() };
    let by_words = || if bare.is_empty() { Ok(None) } else { named(page, &all, &loosely) };
    if let Some(control) = by_words()?.map_or_else(|| by_description(page, &target.said), |found| Ok(Some(found)))? {
        return Ok(Some(Destination::Control(control)));
    }
    let tucked = page.tucked.iter().find(|link| [fold(&target.said), bare.clone()].contains(&fold(&link.label)));
    Ok(tucked.and_then(|link| page.resolve(0, &link.href)).map(Destination::Address))
}
