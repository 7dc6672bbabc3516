//! What gets a banner, a tour or a notice out of the way.

use super::is_anothers;
use crate::page::{Control, Snapshot};
use crate::prelude::*;

/// The controls of the dialog on top, if it only tells something: it takes no value, and offers nothing weighty.
pub fn notice(page: &Snapshot) -> Vec<&Control> {
    let controls = page.dialog().map(|at| page.controls_in(at).collect_vec()).unwrap_or_default();
    let asks = |own: &&Control| {
        own.is_field() || own.submit && own.posts || risky(&own.label).is_some() || own.opens_with(CONFIRMING)
    };
    if controls.iter().any(asks) { Vec::new() } else { controls }
}

fn closes(way: &Control) -> bool {
    let is_banner = content(&way.label).iter().skip(1).all(|word| BANNER.has(word));
    let is_icon = way.dialog && !is_worded(&way.label) && way.hints_at(DISMISS);
    // "Close issue" closes no banner.
    way.shows(CROSSES_OUT)
        || way.is_called(DISMISS)
        || way.is_called(PUTTING_OFF)
        || (way.opens_with(DISMISS) && is_banner)
        || is_icon
}

/// What declines a banner where that is offered, else closes it. Only a cookie notice is ever accepted.
pub fn dismissal(page: &Snapshot, is_untried: impl Fn(&Control) -> bool, in_dialog: bool) -> Option<&Control> {
    let stays = |way: &&Control| way.address().is_none() && !way.submit && (way.dialog || !in_dialog);
    let is_harmless = |way: &&Control| risky(&way.label).is_none() && words(&fold(&way.label)).count() <= 6;
    // Outside a dialog, a bare cross may as well empty a field.
    let ways = page
        .usable()
        .filter(stays)
        .filter(is_harmless)
        .filter(|way| !way.guessed || way.dialog && !page.controls.iter().any(Control::is_field));
    let mut ways = ways.filter(|way| is_untried(way) && !is_anothers(page, way)).collect_vec();
    ways.arrange_by_key(|way| !way.dialog);
    let is_consent = CONSENT.occur_in(&fold(&page.lines().join(" ")));
    let named = |names: Phrases| ways.iter().copied().find(|way| names.occur_in(&fold(&way.label)));
    let answer = |names| is_consent.then(|| named(names))?;
    // A notice that leaves no choice has been read.
    let lone = || {
        let only =
            notice(page).into_iter().filter(|own| own.is_pressable() && own.address().is_none()).exactly_one().ok()?;
        let asks = page.dialog().is_some_and(|at| page.regions[at].cells.iter().any(|line| line.contains('?')));
        ways.iter().copied().find(|way| way.id == only.id && way.is_called(NOTED) && !asks)
    };
    answer(DECLINE).or_else(|| ways.iter().copied().find(|way| closes(way))).or_else(|| answer(ACCEPT)).or_else(lone)
}
