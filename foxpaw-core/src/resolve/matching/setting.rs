//! Finds what a setting names: a box to tick, or an option to choose.

use super::polarity::is_inverted;
use crate::page::{Control, Role};
use crate::plan::{Requirement, Verb};
use crate::prelude::*;
use crate::resolve::Want;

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
    let is_said = |word: &String| is_in(&label, word) || is_in(&around, word) || (is_mild(word) && key.words.len() > 1);
    let share = |all: &[String]| choice::SHARE * (in_label as f32 / all.len().max(1) as f32).min(1.0);
    if in_label > 0 && key.words.iter().all(is_said) {
        choice::NAMED + share(&key.words) + share(&label.words)
    } else {
        0.0
    }
}

/// What a setting would do to `control`.
pub fn want_of(part: &Requirement, control: &Control) -> Option<Want> {
    let is_off = part.verb == Some(Verb::Off);
    (control.options.is_some() || control.is_toggle()).then_some(())?;
    if let Some(options) = &control.options {
        let topic = Meaning::of(&fold(&format!("{} {}", control.label, control.name))).words;
        let key = Meaning::of(&fold(&part.key));
        let is_concept = key.rest.is_empty() && !key.concepts.is_empty();
        let same_concept =
            |label: &str| (is_concept && Meaning::of(&fold(label)).concepts == key.concepts).then_some(1);
        let option =
            best(options, |o| &o.value, |o| says(&o.label, &part.key, &topic).or_else(|| same_concept(&o.label)))?;
        return (!is_off).then(|| Want::Options(vec![option.value.clone()]));
    }
    let is_on = is_off == is_inverted(&control.label, &part.key);
    (control.is_toggle() && control.role != Role::Tab && (is_on || control.role != Role::Radio))
        .then_some(Want::On(is_on))
}

fn fit(part: &Requirement, key: &Meaning, control: &Control, want: &Want) -> f32 {
    let around = format!("{} {} {} {}", control.group, control.section, control.near, fold_identifier(&control.name));
    let is_exact = fold(&control.label) == fold(&part.key);
    match (want, part.verb) {
        (Want::Options(_), None) => choice::OPTION,
        (Want::Options(_), _) => 0.0,
        _ if is_exact => 1.0,
        (_, Some(Verb::Task | Verb::Open)) => 0.0,
        // "Extra large" is another choice than "large", while a box's label may well be a sentence.
        _ if control.role == Role::Radio => {
            let topic = Meaning::of(&fold(&around)).words;
            let (own, head) = (Meaning::of(&fold(&control.label)), says(&control.label, &part.key, &topic));
            let is_part = key.words.starts_with(&own.words) && !own.words.is_empty()
                || key.rest.is_empty() && !key.concepts.is_empty() && own.concepts == key.concepts;
            let otherwise = if is_part && key.words.len() <= own.words.len() + 1 { choice::PART } else { 0.0 };
            head.map_or(otherwise, |rank| choice::OPTION + choice::RANK * f32::from(rank))
        }
        _ => naming(key, &control.label, &around)
            .max(naming(key, &fold_identifier(&control.name), &around) - choice::IDENTIFIER),
    }
}

/// The one control that the setting names best.
pub fn find<'a>(part: &Requirement, controls: &[&'a Control]) -> Option<Named<'a>> {
    let key = Meaning::of(&fold(&part.key));
    let named = |control: &&'a Control| {
        let want = want_of(part, control)?;
        let fit = fit(part, &key, control, &want);
        (fit >= FLOOR && !control.says(TRAP)).then_some((Named { control, want, fit }, fit))
    };
    winner(controls.iter().filter_map(named).collect(), fit::TIE).map(|(named, _)| named)
}
