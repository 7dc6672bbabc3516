//! Which control a name or a verb means.

use super::{MOST_CANDIDATES, is_anothers, is_label, tied};
use crate::page::{Control, RegionKind, Role, Snapshot, is_titled};
use crate::plan::{Sort, Target};
use crate::prelude::*;

pub type Found<'a> = Result<Option<&'a Control>, Reason>;

pub fn is_sort(control: &Control, sort: Sort) -> bool {
    match sort {
        Sort::Button => control.is_pressable(),
        Sort::Link => control.role == Role::Link || control.tag == "a",
        Sort::Tab => matches!(control.role, Role::Tab | Role::Link),
        Sort::Checkbox => matches!(control.role, Role::Checkbox | Role::Switch),
        Sort::Radio => control.role == Role::Radio,
        Sort::Dropdown => control.role == Role::Combobox,
        Sort::TextArea => control.is_text_area(),
        Sort::Slider => control.role == Role::Slider,
        Sort::TextField => control.is_typeable() && control.role != Role::Slider,
    }
}

pub fn nth_of<T: Copy>(all: &[T], nth: i32) -> Option<T> {
    usize::try_from(nth - 1).map_or(all.last(), |at| all.get(at)).copied()
}

fn is_same_action(a: &str, b: &str) -> bool {
    singular(a) == singular(b) || SAME_ACTION.iter().any(|verbs| verbs.has(a) && verbs.has(b))
}

/// What an icon with no name says by its classes: `fa fa-trash` is "trash".
fn icon_words(control: &Control) -> Vec<String> {
    let classes = fold_identifier(&control.hint).replace("pencil", "edit");
    let is_verb = |word: &&str| SAME_ACTION.iter().any(|verbs| verbs.has(word)) && *word != "change";
    words(&classes).find(is_verb).map(String::from).into_iter().collect()
}

fn label_words(control: &Control) -> Vec<String> {
    if is_worded(&control.label) { content(&control.label) } else { icon_words(control) }
}

/// The one control among several that fit alike: they do the same, or one lies on top.
pub fn one_of<'a>(page: &Snapshot, mut all: Vec<&'a Control>, name: &str) -> Found<'a> {
    let dialog = page.dialog();
    let preferences: [&dyn Fn(&Control) -> bool; 4] = [
        &|control| dialog.is_some_and(|dialog| page.lies_in(control, dialog)),
        &|control| page.lies_in_a(control, RegionKind::Menu),
        &|control| !control.disabled,
        // A cell is named after the button in it.
        &|control| control.role != Role::Gridcell,
    ];
    for is_preferred in preferences {
        if all.iter().any(|control| is_preferred(control)) {
            all.retain(|control| is_preferred(control));
        }
    }
    let Some(first) = all.first().copied() else { return Ok(None) };
    let does_the_same = |other: &&Control| {
        let sends_alike = first.submit && other.submit && first.is_beside(other);
        let sends_alike = sends_alike && (&first.name, &first.label) == (&other.name, &other.label);
        let leads_alike = page.lead_alike(first, other);
        let is_scripted = first.scripted && page.record_of(first).is_some();
        other.id == first.id || (leads_alike && !is_scripted) || (sends_alike && !is_anothers(page, first))
    };
    if all.iter().all(does_the_same) {
        return Ok(Some(first));
    }
    let describe = |control: &&Control| match page.row_of(control) {
        Some(record) => format!("{} next to {}", control.label, record.title()),
        None if control.section.is_empty() => control.label.clone(),
        None => format!("{} in the {} section", control.label, control.section),
    };
    Err(Reason::Several(name.into(), all.iter().take(MOST_CANDIDATES).map(describe).collect()))
}

/// How fully a control is called `name`. A label may say a little more, but nothing that does more.
pub fn naming(control: &Control, name: &str) -> Option<u8> {
    let (wanted, own) = (content(name), label_words(control));
    let is_wanted = |word: &String| wanted.iter().any(|other| singular(other) == singular(word));
    let extra: Vec<&String> = own.iter().filter(|word| !is_wanted(word)).collect();
    let has_all = !wanted.is_empty() && own.len() - extra.len() >= wanted.len();
    // A figure after a section's name counts what is in it.
    let is_count = |word: &&String| is_number(word) && !control.submit && !wanted.iter().any(|own| is_number(own));
    let is_harmless = |word: &&String| !LABEL_WIDER.has(word) && !word.contains(|c: char| c.is_ascii_digit());
    let does_no_more = || risky(&control.label) == risky(name) && !fold(&control.label).contains(" and ");
    match () {
        () if control.label.trim() == name.trim() && !name.is_empty() => Some(6),
        () if fold(&control.label) == fold(name) && !wanted.is_empty() => Some(5),
        () if has_all && extra.is_empty() => Some(4),
        () if has_all && extra.len() == 1 && extra.iter().all(is_count) && control.role != Role::Button => Some(3),
        () if !is_worded(&control.label) && matches!((&wanted[..], &own[..]), ([a], [b]) if is_same_action(a, b)) => {
            Some(2)
        }
        () => (has_all && extra.len() <= 3 && extra.iter().all(is_harmless) && does_no_more()).then_some(1),
    }
}

/// The control that is called just this.
pub fn exactly<'a>(page: &Snapshot, pool: &[&'a Control], name: &str) -> Found<'a> {
    let rank = |own: &&Control| (!own.is_field()).then(|| naming(own, name))?.filter(|rank| *rank >= 4);
    one_of(page, top(pool.iter().copied(), rank), name)
}

/// The control of `pool` that a target names. Its row has been seen to.
pub fn named<'a>(page: &'a Snapshot, pool: &[&'a Control], target: &Target) -> Found<'a> {
    if let Some(own) = tied(page, target) {
        return Ok(Some(own));
    } else if target.key.is_some() && target.nth.is_some() {
        // By now another may stand in its place.
        return Ok(None);
    }
    let place = target.within.as_deref().filter(|name| !name.is_empty()).map(|name| {
        let exact = page.within(&|title| is_label(title, name));
        let all =
            if exact.is_empty() { page.within(&|title| !title.is_empty() && is_titled(title, name)) } else { exact };
        all.into_iter().map(|own| own.id.as_str()).collect::<HashSet<_>>()
    });
    let is_within = |own: &Control| place.as_ref().map_or(own.dialog, |ids| ids.contains(own.id.as_str()));
    let has_sort = |own: &Control| target.sort.map_or(!own.is_field(), |sort| is_sort(own, sort));
    let suits = |own: &&Control| has_sort(own) && (target.within.is_none() || is_within(own));
    // A record's name is matched whole: "Oak" is not "Oak Shelf".
    let is_name = |control: &Control| control.role == Role::Link && page.record_of(control).is_some();
    let rank = |own: &&Control| naming(own, &target.name).filter(|rank| *rank > 1 || !is_name(own));
    let mut all =
        top(pool.iter().copied().filter(suits), |own| if target.name.is_empty() { Some(1) } else { rank(own) });
    // A link will do for a button only where no button does.
    if target.sort == Some(Sort::Button) && all.iter().any(|own| own.role == Role::Button) {
        all.retain(|own| own.role == Role::Button);
    }
    target.nth.map_or_else(|| one_of(page, all.clone(), &target.name), |nth| Ok(nth_of(&all, nth)))
}

/// The kind of control that it is.
fn sort_of(control: &Control) -> Option<Sort> {
    use Sort::*;
    let all = [Checkbox, Radio, Dropdown, Slider, TextArea, TextField, Link, Button];
    all.into_iter().find(|sort| is_sort(control, *sort))
}

/// The plainest target that means just this one of `pool`.
pub fn target_for(page: &Snapshot, pool: &[&Control], control: &Control) -> Target {
    let plain =
        Target::named(&if control.label.is_empty() { icon_words(control).join(" ") } else { control.label.clone() });
    let sorted = Target { sort: sort_of(control), ..plain.clone() };
    let section = page.around(control.region).map(|(_, region)| &region.name).find(|name| !name.is_empty());
    let placed = (1..=pool.len() as i32).map(|nth| Target { nth: Some(nth), ..sorted.clone() });
    let within = |name: Option<&str>| Target { within: name.map(String::from), ..sorted.clone() };
    let ways = [plain, sorted.clone(), within(section.map(String::as_str)), within(page.heading_of(control))];
    let mut ways = ways.into_iter().filter(|own| !own.name.is_empty()).chain(placed);
    // Two links to one address are as good as one.
    let is_it = |found: &Control| found.id == control.id || page.lead_alike(found, control);
    ways.find(|target| named(page, pool, target).ok().flatten().is_some_and(is_it)).unwrap_or(sorted.clone())
}

/// How well a label says all of `asked`, and nothing else but words of `spare`.
pub fn says_action(label: &[String], asked: &[String], spare: &[String]) -> Option<u8> {
    let is_said = |word: &String| label.iter().any(|own| is_same_action(own, word));
    let is_idle = |word: &String| IDLE_VERB.has(word) && asked.len() > 1;
    let is_asked = |word: &&String| asked.iter().any(|own| is_same_action(own, word));
    let extra: Vec<&String> = label.iter().filter(|word| !is_asked(word)).collect();
    let is_spare = |word: &&String| {
        !LABEL_WIDER.has(word) && (LABEL_FILLER.has(word) || (has_kind(spare, word) && label.first() != Some(word)))
    };
    let fits = asked.iter().any(is_said)
        && asked.iter().all(|word| is_said(word) || is_idle(word))
        && extra.iter().all(is_spare);
    let is_verbatim = asked.iter().all(|word| label.contains(word) || is_idle(word));
    fits.then_some(1 + u8::from(extra.is_empty()) + 2 * u8::from(is_verbatim))
}

/// The control of `pool` whose label says what `asked` says, such as "Close Issue" for "close it".
pub fn for_action<'a>(page: &Snapshot, pool: &[&'a Control], asked: &str, spare: &[String]) -> Found<'a> {
    let wanted = content(asked);
    let can_act =
        |control: &&Control| (control.is_pressable() && control.role != Role::Tab) || control.role == Role::Switch;
    let rank = |control: &&Control| says_action(&label_words(control), &wanted, spare);
    one_of(page, top(pool.iter().copied().filter(can_act), rank), asked)
}

/// The labels of what can be pressed, to offer in place of a verb that fits nothing.
pub fn offers(pool: &[&Control]) -> Vec<String> {
    let buttons = pool.iter().filter(|own| matches!(own.role, Role::Button | Role::Menuitem) && !own.label.is_empty());
    labels(buttons.copied(), MOST_CANDIDATES)
}

fn labels<'a>(controls: impl Iterator<Item = &'a Control>, most: usize) -> Vec<String> {
    let mut seen = HashSet::new();
    controls.filter(|own| seen.insert(own.label.as_str())).take(most).map(|own| own.label.clone()).collect()
}

/// The labels that might have been meant by words that fit none: those that share a word, then fields and buttons.
pub fn nearest_controls(page: &Snapshot, words: &str) -> Vec<String> {
    const MOST: usize = 12;
    let wanted = content(words);
    let shares = |own: &&Control| content(&own.label).iter().any(|word| has_kin(&wanted, word));
    let is_reached = |own: &Control| page.modal().is_none_or(|at| page.lies_in(own, at));
    let named = || page.controls.iter().filter(|own| !own.label.is_empty() && !own.disabled && is_reached(own));
    let is_aside = |own: &Control| own.role == Role::Link || page.lies_in_a(own, RegionKind::Navigation);
    let own = named().filter(|own| !(is_aside(own) || own.is_toggle() && page.record_of(own).is_some()));
    let is_own = |own: &&Control| own.role != Role::Link || !page.lies_in_a(own, RegionKind::Navigation);
    labels(named().filter(shares).filter(is_own).take(MOST / 2).chain(own), MOST)
}
