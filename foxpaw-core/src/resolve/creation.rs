//! The button or link that starts a new record of a kind.

use super::{Found, one_of};
use crate::page::{Control, Role, Snapshot};
use crate::prelude::*;

/// Whether a control's label opens with "New", "Add" or the like.
pub fn starts(control: &Control) -> bool {
    content(&control.label).first().is_some_and(|verb| STARTS.has(verb))
}

/// How well a label, with the words around it, says "new" and the kind. More of the kind's words are better.
pub fn rank(label: &str, around: &str, topic: &[String], nouns: &[String]) -> Option<usize> {
    let mut own = content(label);
    own.extend(label.contains('+').then(|| "plus".into()));
    let named = own.iter().filter(|word| has_kind(nouns, word)).count();
    let is_fitting =
        |word: &String| STARTS.has(word) || CREATE.has(word) || has_kind(nouns, word) || ANY_RECORD.has(word);
    let is_near = |words: &[String]| nouns.iter().filter(|noun| has_kind(words, noun)).count();
    let rank = [100 * named, 10 * is_near(&content(&fold_identifier(around))), is_near(topic)].into_iter().sum();
    (own.iter().any(|word| STARTS.has(word)) && own.iter().all(is_fitting) && rank > 0).then_some(rank)
}

pub fn opener<'a>(page: &'a Snapshot, pool: &[&'a Control], nouns: &[String]) -> Found<'a> {
    let topic = page.topic();
    let own = |control: &Control| {
        let address = control.href.as_deref().unwrap_or("");
        let around = format!("{address} {}", control.context);
        // Its own address says more than the text around it, which a whole menu may share.
        let is_addressed = content(&fold_identifier(address)).iter().any(|word| has_kind(nouns, word));

        // In a record, a bare "Add" is about that record and not the page.
        let topic = if page.record_of(control).is_some() { &[][..] } else { &topic };
        let sends = control.submit && page.form(control).any(Control::is_field);
        let rank = rank(&control.label, &around, topic, nouns).map(|rank| rank + 5 * usize::from(is_addressed));
        rank.filter(|_| control.is_pressable() && !control.disabled && !sends)
    };
    let mut all = top(pool.iter().copied(), |control| own(control));
    // A menu of kinds is the longer way.
    if all.iter().any(|control| control.popup != "menu") {
        all.retain(|control| control.popup != "menu");
    }
    // An empty list often repeats its button.
    let is_repeat = all.iter().all(|control| page.record_of(control).is_none())
        && all.first().and_then(|first| own(first)) >= Some(100);
    if is_repeat { Ok(all.first().copied()) } else { one_of(page, all, &nouns.join(" ")) }
}

/// Whether the page, or the form that `field` is in, speaks of the kind.
pub fn is_for(page: &Snapshot, field: &Control, nouns: &[String]) -> bool {
    let buttons = page.form(field).filter(|own| own.submit).map(|own| own.label.as_str());
    let texts = buttons.chain([field.section.as_str(), &field.label, &field.placeholder]);
    let words: Vec<String> = texts.flat_map(content).chain(page.topic()).collect();
    nouns.iter().any(|noun| has_kind(&words, noun))
}

/// Those of a clause's plain words that name the kind: all that the page uses, or else the last. One that a list
/// offers is a choice instead, though the last may well be the name of a role or the like too.
pub fn kind(page: &Snapshot, words: &[String]) -> Vec<String> {
    let buttons = page.controls.iter().filter(|control| control.submit).flat_map(|button| content(&button.label));
    let known: Vec<String> = buttons.chain(page.topic()).collect();
    let offers = |own: &Control, word: &String| {
        let is_it = |label: &str| matches!(&content(label)[..], [only] if is_same_kind(only, word));
        let tells_kinds = || SORT_OF.occur_in(&fold(&format!("{} {}", own.label, own.group)));
        let is_choice = own.is_toggle() && own.role != Role::Tab && is_it(&own.label);
        (is_choice || own.options().iter().any(|option| is_it(&option.label)))
            && (Some(word) != words.last() || !has_kind(&known, word) || tells_kinds())
    };
    let is_offered = |word: &String| page.controls.iter().any(|own| offers(own, word));
    let plain: Vec<String> = words.iter().filter(|word| !is_offered(word)).cloned().collect();
    let nouns: Vec<String> = plain.iter().filter(|word| has_kind(&known, word)).cloned().collect();
    let last = plain.last().filter(|last| Some(*last) == words.last());
    if nouns.is_empty() { last.into_iter().cloned().collect() } else { nouns }
}

/// Whether the page is the form for a new record of the kind.
pub fn is_open(page: &Snapshot, nouns: &[String]) -> bool {
    let dialog = page.dialog().and_then(|at| page.regions.get(at)).map(|dialog| &dialog.name);
    let names = page.headings.iter().take(3).chain(dialog).chain([&page.title]).map(String::as_str);
    let mut fields =
        page.controls.iter().filter(|field| field.is_typeable() && !field.is_search() && field.value.is_empty());
    let is_new = |text: &str| rank(text, "", &[], nouns) >= Some(100);
    let says_new = |name: &str| name.split(['|', '·', '-', '–', '‹']).any(is_new);
    let sends = |field: &Control| page.form(field).any(|own| own.submit && is_new(&own.label));
    let is_named = names.into_iter().any(says_new);
    // A section that is named for the kind may open with its form.
    let opens_section = |field: &Control| {
        let before = page.controls.element_offset(field).and_then(|at| page.controls.get(at.checked_sub(1)?));
        let is_kind = |own: &Control| matches!(&content(&own.label)[..], [only] if has_kind(nouns, only));
        let is_under = before.is_some_and(|own| own.expanded == Some(true) && is_kind(own));
        is_under && page.form(field).any(|own| own.submit && starts(own))
    };
    fields.any(|field| is_named || says_new(&field.section) || sends(field) || opens_section(field))
}
