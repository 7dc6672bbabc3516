//! What an action on a control may do, as far as the page shows that beforehand.

use crate::page::{ActRequest, Control, Op, RegionKind, Role, Snapshot};
use crate::prelude::*;

/// Whether a click on this control may change something on the site. Any button may, unless it plainly only opens
/// or closes something; a link may if it leads nowhere or its words say so.
pub fn commits(control: &Control) -> bool {
    let label = fold(&control.label);
    let href = control.href.as_deref().unwrap_or_default().trim().to_ascii_lowercase();
    let leads_on = !matches!(&*href, "" | "#") && !href.starts_with("javascript:");
    let unfolds = control.expanded.is_some() || control.unfolds();
    let only_picks = matches!(control.role, Role::Tab | Role::Option | Role::Gridcell) || SELECTING.opens(&label);
    let is_link = leads_on && !ACTS.opens(&label) && !control.scripted;
    let only_shows = is_link || unfolds || only_picks || EDIT.has(&label) || DISMISS.has(&label);
    control.is_pressable() && (control.submit || risky(&control.label).is_some() || !only_shows)
}

/// Whether loading an address may act, going by its own words.
pub(crate) fn address_acts(address: &str) -> bool {
    let own = address.split_once("://").map_or(address, |(_, rest)| rest.split_once('/').map_or("", |(_, path)| path));
    let acts = |part: &str| [ACTING_ADDRESS, LEAVE, ACTS, ACTION].iter().any(|verbs| verbs.has(part));
    let is_noun = |part: &str| ALSO_NOUN.has(part);
    own.split(['/', '?', '&', '=', '#', '.', '[', ']']).map(fold).any(|part| acts(&part) && !is_noun(&part))
}

/// The verb by which an address plainly writes, as `/items/3/delete` does. [`address_acts`] is far more wary.
pub(crate) fn verb_of(address: &str) -> Option<String> {
    let own = address.split_once("://").map_or(address, |(_, rest)| rest.split_once('/').map_or("", |(_, path)| path));
    let (path, query) = own.split('#').next()?.split_once('?').unwrap_or((own.split('#').next()?, ""));
    let pairs = query.split('&').map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    let named =
        pairs.flat_map(|(name, value)| [name].into_iter().chain(NAMES_ACTION.has(&fold(name)).then_some(value)));
    let parts = [""].into_iter().chain(path.split(['/', '.'])).chain(named).map(fold_identifier);
    let writes = |(before, part): &(String, String)| {
        let is_placed = has_digit(before) || NAMES_ACTION.has(before);
        let opens = WRITING_ADDRESS.opens(part) || LEAVE.opens(part) || (is_placed && WRITING_BESIDE.opens(part));
        opens && words(part).count() <= 2
    };
    parts.tuple_windows().find(writes).map(|(_, verb)| verb)
}

fn carries_token(address: &str) -> bool {
    let names = address.split(['?', '&']).skip(1).filter_map(|pair| pair.split_once('='));
    names.into_iter().any(|(name, _)| TOKEN.occur_in(&fold_identifier(name)))
}

/// A record's name is no verb, whatever it says.
fn is_name(page: &Snapshot, control: &Control) -> bool {
    let record = page.row_of(control);
    let is_title = record.is_some_and(|record| has_phrase(&fold(record.title()), &fold(&control.label)));
    let is_long = words(&fold(&control.label)).count() > 1;
    // The same link of another record then shows that this is where the list has its names.
    let kind = |own: &Control| own.address().map(|address| address.replace(|c: char| c.is_ascii_digit(), ""));
    let its_kind = kind(control);
    let is_peer = |own: &Control| {
        let is_beside = page.row_of(own).zip(record).is_some_and(|(a, b)| a.parent == b.parent && a.node != b.node);
        is_beside && kind(own) == its_kind && content(&own.label).len() > 1 && !says_act(&own.label)
    };
    let has_peer = || is_long && its_kind.is_some() && says_act(&control.label) && page.controls.iter().any(is_peer);
    control.role == Role::Link && ((is_title && (is_long || !says_act(&control.label))) || has_peer())
}

pub(crate) fn says_act(label: &str) -> bool {
    let label = fold(label);
    let is_section = !label.contains(' ') && label.ends_with('s');
    ACTS.opening(&label).or(ACTION.opening(&label)).is_some() || (risky(&label).is_some() && !is_section)
}

/// Whether a link only leads to a page.
pub(crate) fn is_plain_link(page: &Snapshot, control: &Control) -> bool {
    let is_plain = control.address().is_some_and(|address| !address_acts(address) && !carries_token(address));
    is_plain && !control.scripted && (is_name(page, control) || !says_act(&control.label))
}

/// Whether a link that is not showing only leads to a page.
pub(crate) fn is_plain_address(label: &str, address: &str) -> bool {
    !says_act(label) && !address_acts(address) && !carries_token(address)
}

fn shows_more(page: &Snapshot, control: &Control) -> bool {
    let label = fold(&control.label);
    let is_named = NEXT_PAGE.has(&label) || MORE_ROWS.opens(&label) || EARLIER_PAGE.has(&label);
    let is_pager = is_named || is_number(&label) || control.shows(ARROWS_ON) || control.shows(ARROWS_BACK);
    let is_menu = control.hints_at(MENU) || control.shows(DOTS) || page.is_account_menu(control);
    let is_navigation = page.lies_in_a(control, RegionKind::Navigation) && !SEND.opens(&label);
    let opens = control.expanded.is_some() || control.unfolds() || control.role == Role::Tab;
    if control.submit { is_pager && !control.posts } else { is_pager || is_menu || is_navigation || opens }
}

/// Whether an option is one of the sizes that a list's pages may have.
fn is_size_of(page: &Snapshot, option: &Control) -> bool {
    let is_its = |own: &Control| option.popup_for.as_ref().map_or(own.expanded == Some(true), |id| *id == own.id);
    // An open list may hide the page behind it from the snapshot.
    let is_alone = || {
        option.popup_for.is_none()
            && page
                .controls
                .iter()
                .all(|own| own.role == Role::Option && has_digit(&own.label) || own.is_called(ALL_ROWS))
    };
    page.controls.iter().any(|own| own.is_page_size() && is_its(own)) || (is_number(&option.label) && is_alone())
}

/// Whether an action only looks: it follows a plain link, opens a tab, a menu or a section, searches, pages or scrolls.
pub(crate) fn only_looks(page: &Snapshot, control: &Control, request: &ActRequest) -> bool {
    match request.op {
        Op::Scroll | Op::Hover => true,
        Op::Select | Op::Click if control.is_page_size() => true,
        Op::Click if control.role == Role::Option && is_size_of(page, control) => true,
        Op::Key => request.value.as_deref() == Some("Escape"),
        Op::Type => control.is_search(),
        Op::Enter => {
            let button = page.pressed_by(control, Op::Enter);
            let searches = |button: &Control| button.says(SEARCH) || fold(&button.label) == "go";
            control.is_search() && (!control.posts || button.is_some_and(searches))
        }
        Op::Click if control.address().is_some() => is_plain_link(page, control),
        Op::Click if !control.is_pressable() || control.scripted => false,
        Op::Click => is_name(page, control) || (!says_act(&control.label) && shows_more(page, control)),
        _ => false,
    }
}

/// Whether a press that is meant to bring up a form may be made without being asked for.
pub(crate) fn only_opens(page: &Snapshot, control: &Control) -> bool {
    let sends = control.submit && page.form(control).any(Control::is_field);
    let acts = sends || control.address().is_some_and(address_acts);
    (risky(&control.label).is_none() || is_name(page, control)) && !acts
}
