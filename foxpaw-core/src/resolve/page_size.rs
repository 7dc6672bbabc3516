//! The control by which a list shows more rows on each page.

use super::{is_anothers, total};
use crate::page::{Control, Role, Snapshot};
use crate::prelude::*;

/// A page of more rows than this may have more controls than a snapshot holds.
const MOST_ROWS: usize = 2000;

/// How many rows a choice stands for, if that is more than are showing and not too many.
fn rows_by(page: &Snapshot, list: &[usize], label: &str) -> Option<usize> {
    let folded = fold(&label.replace(',', ""));
    let all = || total(page, list).map(|own| own.count).filter(|_| ALL_ROWS.has(&folded));
    words(&folded)
        .find_map(|word| word.parse().ok())
        .or_else(all)
        .filter(|rows| (list.len() + 1..=MOST_ROWS).contains(rows))
}

/// The largest of some choices.
pub fn largest<T>(
    page: &Snapshot,
    list: &[usize],
    choices: impl Iterator<Item = T>,
    label: fn(&T) -> &str,
) -> Option<T> {
    top(choices, |own| rows_by(page, list, label(own))).pop()
}

/// A list of sizes, or else the link to the largest.
pub fn page_size<'a>(page: &'a Snapshot, list: &[usize]) -> Option<&'a Control> {
    let usable = || page.controls.iter().filter(|own| !own.disabled);
    let sets_size = |link: &&Control| {
        let pairs =
            link.address().unwrap_or_default().split(['?', '&']).skip(1).filter_map(|pair| pair.split_once('='));
        let is_size = |(name, value): (&str, &str)| {
            let name = fold_identifier(name);
            (value == link.label && PAGE_SIZE.occur_in(&name)) || (ALL_ROWS.has(&name) && link.is_called(ALL_ROWS))
        };
        link.role == Role::Link && pairs.into_iter().any(is_size)
    };
    let links = || largest(page, list, usable().filter(sets_size), |own| &own.label);
    usable().find(|own| own.is_page_size() && !is_anothers(page, own)).or_else(links)
}
