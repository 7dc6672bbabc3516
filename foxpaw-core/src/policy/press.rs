//! What an action on a control may do, as far as the page shows that beforehand.

use crate::page::{ActRequest, Control, Op, RegionKind, Role, Snapshot};
use crate::prelude::*;
use crate::words::{
    ACTING_ADDRESS, ACTION, ACTS, ALSO_NOUN, DISMISS, EARLIER_PAGE, EDIT, LEAVE, MENU, MORE_ROWS, NEXT_PAGE, SEARCH,
    SELECTING, SEND, TOKEN, fold, fold_identifier, has_phrase, is_number, risky, words,
};

/// Whether a click on this control may change something on the site. Any button may, unless it plainly only opens
/// or closes something; a link may if it leads nowhere or its words say so.
pub fn commits(control: &Control) -> bool {
    let label = fold(&control.label);
    let leads_on = control.href.as_deref().is_some_and(|href| {
        !matches!(href.trim(), "" | "#") && !href.trim().to_ascii_lowercase().starts_with("javascript:")
    });
    let only_shows = (leads_on && ACTS.opening(&label).is_none() && !control.scripted)
        || control.expanded.is_some()
        || !matches!(&*control.popup, "" | "false")
        || matches!(control.role, Role::Tab | Role::Option | Role::Gridcell)
        || EDIT.has(&label)
        || SELECTING.opening(&label).is_some()
        || DISMISS.has(&label);
    control.is_pressable() && (control.submit || risky(&control.label).is_some() || !only_shows)
}

/// Whether loading an address may act, going by its own words.
pub(crate) fn address_acts(address: &str) -> bool {
    let own = address.split_once("://").map_or(address, |(_, rest)| rest.split_once('/').map_or("", |(_, path)| path));
    let acts = |part: &str| [ACTING_ADDRESS, LEAVE, ACTS, ACTION].iter().any(|verbs| verbs.has(part));
    let is_noun = |part: &str| ALSO_NOUN.has(part);
    own.split(['/', '?', '&', '=', '#', '.', '[', ']']).map(fold).any(|part| acts(&part) && !is_noun(&part))
}

fn carries_token(address: &str) -> bool {
    let names = address.split(['?', '&']).skip(1).filter_map(|pair| pair.split_once('='));
    names.into_iter().any(|(name, _)| TOKEN.occur_in(&fold_identifier(name)))
}

/// A record's name is no verb, whatever it says.
fn is_name(page: &Snapshot, control: &Control) -> bool {
    let record = page.record_of(control).and_then(|at| page.regions.get(at));
    let is_title = record.is_some_and(|record| has_phrase(&fold(record.title()), &fold(&control.label)));
    is_title && control.role == Role::Link && (words(&fold(&control.label)).count() > 1 || !says_act(&control.label))
}

pub(crate) fn says_act(label: &str) -> bool {
    let label = fold(label);
    let is_section = !label.contains(' ') && label.ends_with('s');
    ACTS.opening(&label).or(ACTION.opening(&label)).is_some() || (risky(&label).is_some() && !is_section)
}

/// Whether a link only leads to a page.
pub(crate) fn is_plain_link(page: &Snapshot, control: &Control) -> bool {
    control.address().is_some_and(|address| !address_acts(address) && !carries_token(address))
        && !control.scripted
        && (is_name(page, control) || !says_act(&control.label))
}

/// Whether a link that is not showing only leads to a page.
pub(crate) fn is_plain_address(label: &str, address: &str) -> bool {
    !says_act(label) && !address_acts(address) && !carries_token(address)
}

fn shows_more(page: &Snapshot, control: &Control) -> bool {
    let label = fold(&control.label);
    let is_pager = NEXT_PAGE.has(&label)
        || MORE_ROWS.opening(&label).is_some()
        || is_number(&label)
        || EARLIER_PAGE.has(&label)
        || ["›", ">", "→", "❯", "‹", "<", "←", "❮", "«"].contains(&control.label.trim());
    let is_menu = MENU.occur_in(&fold_identifier(&format!("{} {}", control.label, control.hint)))
        || ["…", "...", "⋮", "⋯", "•••"].contains(&control.label.trim());
    let is_navigation = page.lies_in_a(control, RegionKind::Navigation) && SEND.opening(&label).is_none();
    let opens = control.expanded.is_some() || control.unfolds() || control.role == Role::Tab;
    if control.submit {
        is_pager && !control.posts
    } else {
        is_pager || is_menu || is_navigation || opens || page.is_account_menu(control)
    }
}

/// Whether an action only looks: it follows a plain link, opens a tab, a menu or a section, searches, pages or scrolls.
pub(crate) fn only_looks(page: &Snapshot, control: &Control, request: &ActRequest) -> bool {
    match request.op {
        Op::Scroll => true,
        Op::Key => request.value.as_deref() == Some("Escape"),
        Op::Type => control.is_search(),
        Op::Enter => {
            let button = page.pressed_by(control, Op::Enter);
            let searches = |button: &Control| SEARCH.occur_in(&fold(&button.label)) || fold(&button.label) == "go";
            control.is_search() && (!control.posts || button.is_some_and(searches))
        }
        Op::Click if control.address().is_some() => is_plain_link(page, control),
        Op::Click => {
            control.is_pressable()
                && !control.scripted
                && (is_name(page, control) || (!says_act(&control.label) && shows_more(page, control)))
        }
        _ => false,
    }
}

/// Whether a press that is meant to bring up a form may be made without being asked for.
pub(crate) fn only_opens(page: &Snapshot, control: &Control) -> bool {
    let has_fields = || page.controls.iter().any(|own| own.is_field() && own.form_key() == control.form_key());
    (risky(&control.label).is_none() || is_name(page, control))
        && !control.address().is_some_and(address_acts)
        && !(control.submit && has_fields())
}
