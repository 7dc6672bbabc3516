//! Which control a name or a verb means.

use super::MOST_CANDIDATES;
use crate::page::{Control, RegionKind, Role, Snapshot};
use crate::plan::{Sort, Target};
use crate::prelude::*;
use crate::words::{
    IDLE_VERB, LABEL_FILLER, LABEL_WIDER, Reason, SAME_ACTION, content, fold, fold_identifier, has_kin, has_kind,
    is_number, risky, singular, words,
};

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
    if control.label.contains(char::is_alphanumeric) { content(&control.label) } else { icon_words(control) }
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
        let sends_alike =
            first.submit && other.submit && first.form_key() == other.form_key() && first.name == other.name;
        other.id == first.id
            || (first.address().is_some()
                && first.address() == other.address()
                && !(first.scripted && page.record_of(first).is_some()))
            || (sends_alike && first.label == other.label && !super::focus::is_anothers(page, first))
    };
    if all.iter().all(does_the_same) {
        return Ok(Some(first));
    }
    let describe = |control: &&Control| match page.record_of(control).and_then(|at| page.regions.get(at)) {
        Some(record) => format!("{} next to {}", control.label, record.title()),
        None if control.section.is_empty() => control.label.clone(),
        None => format!("{} in the {} section", control.label, control.section),
    };
    Err(Reason::Several(name.into(), all.iter().take(MOST_CANDIDATES).map(describe).collect()))
}

fn best<'a>(controls: impl Iterator<Item = &'a Control>, rank: impl Fn(&Control) -> Option<u8>) -> Vec<&'a Control> {
    let ranked: Vec<(u8, &Control)> = controls.filter_map(|control| Some((rank(control)?, control))).collect();
    let top = ranked.iter().map(|(rank, _)| *rank).max();
    ranked.into_iter().filter(|(rank, _)| Some(*rank) == top).map(|(_, control)| control).collect()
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
    match () {
        () if control.label.trim() == name.trim() && !name.is_empty() => Some(6),
        () if fold(&control.label) == fold(name) && !wanted.is_empty() => Some(5),
        () if has_all && extra.is_empty() => Some(4),
        () if has_all && extra.len() == 1 && extra.iter().all(is_count) && control.role != Role::Button => Some(3),
        () if !control.label.contains(char::is_alphanumeric)
            && matches!((&wanted[..], &own[..]), ([a], [b]) if is_same_action(a, b)) =>
        {
            Some(2)
        }
        () => (has_all
            && extra.len() <= 3
            && extra.iter().all(is_harmless)
            && risky(&control.label) == risky(name)
            && !fold(&control.label).contains(" and "))
        .then_some(1),
    }
}

/// The control that is called just this.
pub fn exactly<'a>(page: &Snapshot, pool: &[&'a Control], name: &str) -> Found<'a> {
    one_of(
        page,
        best(pool.iter().copied().filter(|c| !c.is_field()), |c| naming(c, name).filter(|rank| *rank >= 4)),
        name,
    )
}

/// The control of `pool` that a target names. Its row has been seen to.
pub fn named<'a>(page: &Snapshot, pool: &[&'a Control], target: &Target) -> Found<'a> {
    let is_within = |control: &Control, name: &str| {
        let is_named = |text: &str| content(name).iter().all(|word| has_kind(&content(text), word));
        if name.is_empty() {
            control.dialog
        } else {
            is_named(&control.section) || page.around(control.region).any(|(_, region)| is_named(&region.name))
        }
    };
    let suits = |control: &&Control| {
        target.sort.map_or(!control.is_field(), |sort| is_sort(control, sort))
            && target.within.as_deref().is_none_or(|name| is_within(control, name))
    };
    // A record's name is matched whole: "Oak" is not "Oak Shelf".
    let is_name = |control: &Control| control.role == Role::Link && page.record_of(control).is_some();
    let rank = |control: &Control| {
        if target.name.is_empty() {
            Some(1)
        } else {
            naming(control, &target.name).filter(|rank| *rank > 1 || !is_name(control))
        }
    };
    let mut all = best(pool.iter().copied().filter(suits), rank);
    // A link will do for a button only where no button does.
    if target.sort == Some(Sort::Button) && all.iter().any(|own| own.role == Role::Button) {
        all.retain(|own| own.role == Role::Button);
    }
    target.nth.map_or_else(|| one_of(page, all.clone(), &target.name), |nth| Ok(nth_of(&all, nth)))
}

/// The kind of control that it is.
fn sort_of(control: &Control) -> Option<Sort> {
    use Sort::*;
    [Checkbox, Radio, Dropdown, Slider, TextArea, TextField, Link, Button]
        .into_iter()
        .find(|sort| is_sort(control, *sort))
}

/// The plainest target that means just this one of `pool`.
pub fn target_for(page: &Snapshot, pool: &[&Control], control: &Control) -> Target {
    let plain =
        Target::named(&if control.label.is_empty() { icon_words(control).join(" ") } else { control.label.clone() });
    let sorted = Target { sort: sort_of(control), ..plain.clone() };
    let section = page.around(control.region).map(|(_, region)| &region.name).find(|name| !name.is_empty());
    let placed = (1..=pool.len() as i32).map(|nth| Target { nth: Some(nth), ..sorted.clone() });
    let named_ways = [plain, sorted.clone(), Target { within: section.cloned(), ..sorted.clone() }]
        .into_iter()
        .filter(|own| !own.name.is_empty());
    // Two links to one address are as good as one.
    let is_it = |found: &Control| found.id == control.id || (found.address().is_some() && found.href == control.href);
    named_ways
        .chain(placed)
        .find(|target| named(page, pool, target).ok().flatten().is_some_and(is_it))
        .unwrap_or(sorted.clone())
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
    fits.then(|| {
        1 + u8::from(extra.is_empty()) + 2 * u8::from(asked.iter().all(|word| label.contains(word) || is_idle(word)))
    })
}

/// The control of `pool` whose label says what `asked` says, such as "Close Issue" for "close it".
pub fn for_action<'a>(page: &Snapshot, pool: &[&'a Control], asked: &str, spare: &[String]) -> Found<'a> {
    let wanted = content(asked);
    let can_act =
        |control: &&Control| (control.is_pressable() && control.role != Role::Tab) || control.role == Role::Switch;
    one_of(
        page,
        best(pool.iter().copied().filter(can_act), |control| says_action(&label_words(control), &wanted, spare)),
        asked,
    )
}

/// The labels of what can be pressed, to offer in place of a verb that fits nothing.
pub fn offers(pool: &[&Control]) -> Vec<String> {
    let mut labels: Vec<String> = Vec::new();
    for control in pool.iter().filter(|c| matches!(c.role, Role::Button | Role::Menuitem) && !c.label.is_empty()) {
        if labels.len() < MOST_CANDIDATES && !labels.contains(&control.label) {
            labels.push(control.label.clone());
        }
    }
    labels
}

/// The labels that might have been meant by words that fit none: those that share a word, then fields and buttons.
pub fn nearest_controls(page: &Snapshot, words: &str) -> Vec<String> {
    const MOST: usize = 12;
    let wanted = content(words);
    let shares = |own: &&Control| content(&own.label).iter().any(|word| has_kin(&wanted, word));
    let named = || page.controls.iter().filter(|own| !own.label.is_empty() && !own.disabled);
    let own = named().filter(|own| own.role != Role::Link && !(own.is_toggle() && page.record_of(own).is_some()));
    let mut labels: Vec<String> = Vec::new();
    for control in named().filter(shares).take(MOST / 2).chain(own) {
        if labels.len() < MOST && !labels.contains(&control.label) {
            labels.push(control.label.clone());
        }
    }
    labels
}
