//! Finds what a setting names: a box to tick, an option to choose, or something to press.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::TIE;
use super::polarity::is_inverted;
use crate::concept::{Meaning, is_mild};
use crate::order::Arrange;
use crate::placement::Want;
use crate::text::{fold, fold_identifier};
use crate::value::says;
use crate::vocabulary::fields::TRAP;
use crate::vocabulary::goals::VAGUE;
use crate::{Control, FLOOR, Requirement, Role, Verb};

pub struct Named<'a> {
    pub control: &'a Control,
    pub want: Want,
    pub fit: f32,
}

/// How fully `label` names `key`. The rest of the key may be found in `around`.
fn naming(key: &Meaning, label: &str, around: &str) -> f32 {
    let (label, around) = (Meaning::of(&fold(label)), Meaning::of(&fold(around)));
    let is_in = |meaning: &Meaning, word: &String| {
        meaning.words.contains(word) || (!key.rest.contains(word) && key.concepts.iter().all(|c| meaning.names(*c)))
    };
    let in_label = key.words.iter().filter(|word| is_in(&label, word)).count();
    if in_label == 0
        || !key.words.iter().all(|word| {
            is_in(&label, word) || is_in(&around, word) || (is_mild(word) && in_label > 0 && key.words.len() > 1)
        })
    {
        return 0.0;
    }
    0.45 + 0.25 * in_label as f32 / key.words.len() as f32
        + 0.25 * (in_label as f32 / label.words.len().max(1) as f32).min(1.0)
}

/// What a setting would do to `control`.
pub fn want_of(part: &Requirement, control: &Control) -> Option<Want> {
    let is_off = part.verb == Some(Verb::Off);
    if let Some(options) = &control.options {
        let topic = Meaning::of(&fold(&format!("{} {}", control.label, control.name))).words;
        let key = Meaning::of(&fold(&part.key));
        let same_concept = |label: &str| {
            (key.rest.is_empty() && !key.concepts.is_empty() && Meaning::of(&fold(label)).concepts == key.concepts)
                .then_some(1)
        };
        let option = crate::value::best(
            options.iter(),
            |o| &o.label,
            |o| says(&o.label, &part.key, &topic).or_else(|| same_concept(&o.label)),
        )?;
        return (!is_off).then(|| Want::Options(vec![option.value.clone()]));
    }
    if control.is_toggle() && control.role != Role::Tab {
        let is_on = is_off == is_inverted(&control.label, &part.key);
        return (is_on || control.role != Role::Radio).then_some(Want::On(is_on));
    }
    (control.is_pressable() && !is_off).then_some(Want::Press)
}

fn fit(part: &Requirement, key: &Meaning, control: &Control, want: &Want) -> f32 {
    let around = format!("{} {} {} {}", control.group, control.section, control.near, fold_identifier(&control.name));
    let is_exact = fold(&control.label) == fold(&part.key);
    match (want, part.verb) {
        (Want::Options(_), None) => 0.8,
        (Want::Options(_), _) => 0.0,
        (Want::Press, Some(Verb::Open)) => {
            let mut telling = key.clone();
            telling.words.retain(|word| !VAGUE.has(word));
            telling.rest.clone_from(&telling.words);
            let in_row = naming(&telling, &control.context, "")
                * if crate::risky(&control.label).is_some() { 0.0 } else { 0.55 };
            let is_link = if control.role == Role::Link { 0.01 } else { 0.0 };
            naming(key, &control.label, &around)
                .max(naming(&telling, &control.label, &control.context))
                .max(in_row.max(FLOOR * f32::from(in_row > 0.0)))
                + is_link
        }
        (Want::Press, _) if is_exact => 0.96 + if control.submit { 0.01 } else { 0.0 },
        // A link inside a box's label, such as "terms", is not the box.
        (Want::Press, None) if control.role == Role::Link => 0.0,
        (Want::Press, _) => Some(naming(key, &control.label, &format!("{around} {}", control.context)) - 0.1)
            .filter(|fit| *fit > 0.6)
            .unwrap_or(0.0),
        _ if is_exact => 1.0,
        (_, Some(Verb::Task | Verb::Open)) => 0.0,
        // "Extra large" is another choice than "large", while a box's label may well be a sentence.
        _ if control.role == Role::Radio => {
            let topic = Meaning::of(&fold(&around)).words;
            let (own, head) = (Meaning::of(&fold(&control.label)), says(&control.label, &part.key, &topic));
            let is_part = key.words.starts_with(&own.words) && !own.words.is_empty()
                || key.rest.is_empty() && !key.concepts.is_empty() && own.concepts == key.concepts;
            head.map_or(if is_part && key.words.len() <= own.words.len() + 1 { 0.7 } else { 0.0 }, |rank| {
                0.8 + 0.02 * f32::from(rank)
            })
        }
        _ => naming(key, &control.label, &around).max(naming(key, &fold_identifier(&control.name), &around) - 0.3),
    }
}

/// The one control that the setting names best.
pub fn find<'a>(part: &Requirement, controls: &[&'a Control]) -> Option<Named<'a>> {
    let key = Meaning::of(&fold(&part.key));
    let named = |control: &&'a Control| {
        let want = want_of(part, control)?;
        let fit = fit(part, &key, control, &want);
        (fit >= FLOOR && !TRAP.occur_in(&fold(&control.label))).then_some(Named { control, want, fit })
    };
    let mut found: Vec<_> = controls.iter().filter_map(named).collect();
    found.arrange_by(|a, b| b.fit.total_cmp(&a.fit));
    let is_same_link = |a: &Named, b: &Named| {
        a.control.href.is_some() && a.control.href == b.control.href && a.control.href.as_deref() != Some("#")
    };
    let is_tie =
        matches!(&found[..], [first, second, ..] if first.fit - second.fit < TIE && !is_same_link(first, second));
    found.into_iter().next().filter(|_| !is_tie)
}

/// Reads "topic Billing" as a value, where the page has a field labelled "Topic".
pub fn as_value(part: &Requirement, controls: &[&Control]) -> Option<Requirement> {
    let written: Vec<&str> = part.key.split_whitespace().collect();
    let labels: Vec<Vec<String>> =
        controls.iter().filter(|c| c.is_field()).map(|c| Meaning::of(&fold(&c.label)).words).collect();
    let is_label = |words: &[&str]| {
        labels.iter().any(|label| !label.is_empty() && *label == Meaning::of(&fold(&words.join(" "))).words)
    };
    let halves = (1..written.len().min(6)).rev().map(|at| written.split_at(at));
    // "Team plan" names a choice of a list that shows its choices only once it is open.
    let is_list =
        |words: &[&str]| controls.iter().any(|c| c.role == Role::Combobox && fold(&c.label) == fold(&words.join(" ")));
    let (key, value) = halves
        .filter(|_| part.verb.is_none())
        .find_map(|(a, b)| if is_label(a) { Some((a, b)) } else { is_list(b).then_some((b, a)) })?;
    let value =
        value.iter().skip_while(|word| matches!(**word, "is" | "of" | "to")).copied().collect::<Vec<_>>().join(" ");
    Some(Requirement {
        key: key.join(" "),
        kind: crate::Kind::Value,
        value: Some(value.clone()).filter(|_| !value.is_empty()),
        ..part.clone()
    })
    .filter(|part| part.value.is_some())
}
