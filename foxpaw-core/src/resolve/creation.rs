//! The button or link that starts a new record of a kind.

use super::{Found, one_of};
use crate::page::{Control, Role, Snapshot};
use crate::prelude::*;
use crate::words::{ANY_RECORD, CREATE, SORT_OF, STARTS, content, fold, fold_identifier, has_kind, is_same_kind};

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
        let sends = control.submit
            && page.controls.iter().any(|field| field.is_field() && field.form_key() == control.form_key());
        rank(&control.label, &around, topic, nouns)
            .map(|rank| rank + 5 * usize::from(is_addressed))
            .filter(|_| control.is_pressable() && !control.disabled && !sends)
    };
    let top = pool.iter().filter_map(|control| own(control)).max();
    let mut all: Vec<&Control> = pool.iter().copied().filter(|control| top.is_some() && own(control) == top).collect();
    // A menu of kinds is the longer way.
    if all.iter().any(|control| control.popup != "menu") {
        all.retain(|control| control.popup != "menu");
    }
    // An empty list often repeats its button.
    let is_repeat = all.iter().all(|control| page.record_of(control).is_none()) && top >= Some(100);
    if is_repeat { Ok(all.first().copied()) } else { one_of(page, all, &nouns.join(" ")) }
}

/// Whether the page, or the form that `field` is in, speaks of the kind.
pub fn is_for(page: &Snapshot, field: &Control, nouns: &[String]) -> bool {
    let buttons =
        page.controls.iter().filter(|c| c.submit && c.form_key() == field.form_key()).map(|c| c.label.as_str());
    let texts = buttons.chain([field.section.as_str(), &field.label, &field.placeholder]);
    let words: Vec<String> = texts.flat_map(content).chain(page.topic()).collect();
    nouns.iter().any(|noun| has_kind(&words, noun))
}

/// Those of a clause's plain words that name the kind: all that the page uses, or else the last. One that a list
/// offers is a choice instead, though the last may well be the name of a role or the like too.
pub fn kind(page: &Snapshot, words: &[String]) -> Vec<String> {
    let buttons = page.controls.iter().filter(|control| control.submit).flat_map(|button| content(&button.label));
    let known: Vec<String> = buttons.chain(page.topic()).collect();
    let is_offered = |word: &String| {
        page.controls.iter().any(|own| {
            let is_it = |label: &str| matches!(&content(label)[..], [only] if is_same_kind(only, word));
            let tells_kinds = Some(word) != words.last()
                || !has_kind(&known, word)
                || SORT_OF.occur_in(&fold(&format!("{} {}", own.label, own.group)));
            tells_kinds
                && (own.options.iter().flatten().any(|option| is_it(&option.label))
                    || (own.is_toggle() && own.role != Role::Tab && is_it(&own.label)))
        })
    };
    let plain: Vec<String> = words.iter().filter(|word| !is_offered(word)).cloned().collect();
    let nouns: Vec<String> = plain.iter().filter(|word| has_kind(&known, word)).cloned().collect();
    if nouns.is_empty() {
        plain.last().filter(|last| Some(*last) == words.last()).into_iter().cloned().collect()
    } else {
        nouns
    }
}

/// Whether the page is the form for a new record of the kind.
pub fn is_open(page: &Snapshot, nouns: &[String]) -> bool {
    let dialog = page.dialog().and_then(|at| page.regions.get(at)).map(|dialog| &dialog.name);
    let names = page.headings.iter().take(3).chain(dialog).chain([&page.title]).map(String::as_str);
    let mut fields =
        page.controls.iter().filter(|field| field.is_typeable() && !field.is_search() && field.value.is_empty());
    let says_new =
        |name: &str| name.split(['|', '·', '-', '–', '‹']).any(|part| rank(part, "", &[], nouns) >= Some(100));
    let sends = |field: &Control| {
        page.controls.iter().any(|own| {
            own.submit && own.form_key() == field.form_key() && rank(&own.label, "", &[], nouns) >= Some(100)
        })
    };
    let is_named = names.into_iter().any(says_new);
    // A section that is named for the kind may open with its form.
    let opens_section = |field: &Control| {
        let before = page.controls.element_offset(field).and_then(|at| page.controls.get(at.checked_sub(1)?));
        let is_kind = |own: &Control| {
            own.expanded == Some(true) && matches!(&content(&own.label)[..], [only] if has_kind(nouns, only))
        };
        before.is_some_and(is_kind)
            && page.controls.iter().any(|own| own.submit && starts(own) && own.form_key() == field.form_key())
    };
    fields.any(|field| is_named || says_new(&field.section) || sends(field) || opens_section(field))
}
