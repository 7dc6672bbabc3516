//! What each control of a field must come to hold.

use chrono::Datelike;

use super::field::{Field, Shape};
use super::polarity::is_inverted;
use super::slot::Slot;
use crate::page::{Control, Role, SelectOption};
use crate::prelude::*;
use crate::resolve::{Want, halves};

type Wants<'a> = Result<Vec<(&'a Control, Want)>, Reason>;

/// The choice that the whole value names, or else, where several may be chosen, one for each item.
fn choices<T>(value: &str, several: bool, find: impl Fn(&str) -> Option<T>) -> Option<Vec<T>> {
    let each = || items(value).into_iter().map(&find).collect::<Option<Vec<_>>>();
    find(value).map(|one| vec![one]).or_else(|| each().filter(|all| several && !all.is_empty()))
}

/// A list cannot be emptied, so it goes back to its prompt or its first choice.
fn emptied<'a>(field: &Field<'a>) -> Vec<(&'a Control, Want)> {
    let want = |(at, control): (usize, &&'a Control)| {
        let want = match &control.options {
            Some(_) if control.multiple => Want::Options(Vec::new()),
            Some(options) => {
                let prompt = options.iter().find(|option| option.value.is_empty());
                let is_unset = !options.iter().any(|option| option.selected);
                let first = prompt.or(options.first()).filter(|_| !is_unset);
                Want::Options(first.map(|option| option.value.clone()).into_iter().collect())
            }
            None if control.role == Role::Slider || (control.role == Role::Radio && at == 0) => return None,
            None if control.is_toggle() => Want::On(false),
            None => Want::Text(String::new()),
        };
        Some((*control, want))
    };
    field.controls.iter().enumerate().filter_map(want).collect()
}

pub fn wants<'a>(slot: &Slot, field: &Field<'a>) -> Wants<'a> {
    if slot.blank {
        return Ok(emptied(field));
    }
    let topic: Vec<String> =
        slot.key.words.iter().chain(&field.label.words).filter(|word| !is_number(word)).cloned().collect();
    let lacks = || no_option(field, &slot.value);
    let answer = fold(&slot.value);
    let first = field.first();
    let one = |want: Option<Want>| Ok(vec![(first, want.ok_or_else(lacks)?)]);
    match field.shape {
        Shape::Single => one(single(slot, field, first, &slot.value, &topic)),
        Shape::Toggle if YES.has(&answer) || NO.has(&answer) => {
            one(Some(Want::On(YES.has(&answer) != is_inverted(&first.label, &slot.folded))))
        }
        Shape::Toggle => one(says(&first.label, &slot.value, &topic).map(|_| Want::On(true))),
        Shape::Choice => {
            let sides = [YES, NO].into_iter().filter(|side| !is_number(&answer) && side.has(&answer));
            let means = |control: &Control| sides.clone().any(|side| control.opens_with(side)).then_some(1);
            let find =
                |own: &str| best(&field.controls, |c| &c.id, |c| says(&c.label, own, &topic).or(means(c))).copied();
            let chosen = choices(&slot.value, field.first().role == Role::Checkbox, find).ok_or_else(lacks)?;
            Ok(chosen.into_iter().map(|control| (control, Want::On(true))).collect())
        }
        Shape::Boxes => boxes(slot, field),
        Shape::DateParts => {
            let date = slot.date.ok_or_else(lacks)?.0;
            let part = |(control, concept): (&&'a Control, &Concept)| {
                let number = match concept {
                    Concept::Day if control.role == Role::Spinbutton => date.day().to_string(),
                    Concept::Month if control.role == Role::Spinbutton => date.month().to_string(),
                    Concept::Day => format!("{:02}", date.day()),
                    Concept::Month => format!("{:02}", date.month()),
                    _ => date.year().to_string(),
                };
                Some((*control, single(&Slot { date: None, ..slot.clone() }, field, control, &number, &[])?))
            };
            field.controls.iter().zip(&field.parts).map(part).collect::<Option<_>>().ok_or_else(lacks)
        }
    }
}

fn single(slot: &Slot, field: &Field, control: &Control, value: &str, topic: &[String]) -> Option<Want> {
    if let Some(options) = &control.options {
        let is_day = |text: &str| slot.date.is_some_and(|day| read_date(text, None, day) == Some(day));
        let dated = || options.iter().find(|own| is_day(&own.label) || is_day(&own.value));
        let chosen = choices(value, control.multiple, |item| option_for(options, item, topic).or_else(dated))?;
        return Some(Want::Options(chosen.into_iter().map(|option| option.value.clone()).collect()));
    }
    let is_dated = || control.is_date() || control.read_only || names_date(slot, field);
    let is_chosen = control.read_only && CHOOSING.opens(&fold(&control.placeholder));
    let suggests =
        is_chosen || control.autocomplete || control.role == Role::Combobox || (control.twinned && !slot.sensitive);
    let several = || items(value).into_iter().map(String::from).collect();
    Some(match (slot.date, &*control.kind) {
        (_, "file") => Want::Files(several()),
        (_, "time") => Want::Text(time_of(value)?),
        (Some(date), "month") => Want::Text(date.format("YYYY-MM")),
        (Some(date), "datetime-local") => Want::Text(date.format("YYYY-MM-DDT00:00")),
        (Some(date), _) if let Some(text) = like_held(date, control).filter(|_| !value.contains(':')) => {
            Want::Text(text)
        }
        // "reference: 1/2/2027" only looks like a date, so it stays as it is written.
        (Some(date), _) if is_dated() || value.contains(char::is_alphabetic) => Want::Date(date),
        _ if let Some(range) = date_range(control, value) => range,
        _ if suggests => Want::Pick(value.into()),
        _ if takes_chips(control) && !slot.sensitive => Want::Chips(several()),

        _ => Want::Text(in_fields_format(slot, field, control, value)),
    })
}

/// The format that a date such as `26/02/2027` is in, if it shows which figure is the day.
fn format_of(sample: &str) -> Option<String> {
    let mark = sample.chars().find(|own| "/.-".contains(*own))?;
    let figures: Vec<u32> = sample.split(mark).map(|own| own.parse().ok()).collect::<Option<_>>()?;
    let order = match (&figures[..], mark) {
        ([1..=12, 13..=31, 1000..=9999], _) => "MM DD YYYY",
        ([13..=31, 1..=12, 1000..=9999], _) | ([1..=12, 1..=12, 1000..=9999], '.') => "DD MM YYYY",
        _ => return None,
    };
    Some(order.replace(' ', mark.encode_utf8(&mut [0; 4])))
}

/// A date as a field that states no format spells the one that it holds. The time of day stays.
fn like_held(date: Date, control: &Control) -> Option<String> {
    let (held, time) = control.value.split_at(control.value.find(' ').unwrap_or(control.value.len()));
    let is_date = read_date(held, None, date).is_some() && (time.is_empty() || time_of(time).is_some());
    (is_date && control.is_typeable() && !control.is_date()).then_some(())?;
    let format = format_of(held).or_else(|| format_of(control.placeholder.split(' ').next()?))?;
    Some(date.format(&format) + time)
}

/// A box whose text counts only once Enter has made a chip of it.
fn takes_chips(control: &Control) -> bool {
    let says_enter =
        |text: &String| ["then enter", "press enter", "hit enter"].iter().any(|how| has_phrase(&fold(text), how));
    (control.tag == "input" || !control.wrapper.is_empty())
        && !control.is_search()
        && (CHIPS.occur_in(&fold_identifier(&control.wrapper)) || says_enter(&control.placeholder))
}

/// Two dates, spelled as the field spells the two that it holds. Where that is not known, they are picked.
fn date_range(control: &Control, value: &str) -> Option<Want> {
    // Both dates must have their years.
    let whole = |text: &str| read_date(text, None, Date::default()).filter(|date| text.contains(&date.format("YYYY")));
    let (first, _, last) = halves(value).filter(|_| control.tag == "input")?;
    let dates = [whole(first)?, whole(last)?];
    let typed = halves(&control.value).filter(|_| !control.read_only).and_then(|(sample, joint, _)| {
        let is_iso = Date::try_from(String::from(sample)).is_ok_and(|date| String::from(date) == sample);
        let format = control.date_format.as_deref().or(is_iso.then_some("YYYY-MM-DD"))?;
        Some(Want::Text(dates.map(|date| date.format(format)).join(joint)))
    });
    typed.or(Some(Want::Range(dates, value.into())))
}

fn names_date(slot: &Slot, field: &Field) -> bool {
    let key = &slot.key;
    !key.concepts.is_empty() || key.words.is_empty() || key.words.iter().chain(&field.words).any(|word| WHEN.has(word))
}

/// Shortens a year, or drops a number's grouping, where the field shows or needs that.
fn in_fields_format(slot: &Slot, field: &Field, control: &Control, value: &str) -> String {
    let is_too_long = control.max_length.is_some_and(|most| value.chars().count() > most);
    let hints = format!("{} {}", control.placeholder, control.label).to_ascii_uppercase();
    let wants_short_year = is_too_long || ["YY", "AA", "JJ"].iter().any(|mark| hints.matches(mark).count() == 1);
    let is_year = field.shape == Shape::DateParts || slot.concept() == Some(Concept::ExpiryYear);
    let takes_digits = (is_too_long || control.kind == "number") && !value.contains(char::is_alphabetic);
    let expiry = value.rsplit_once('/').filter(|_| slot.concept() == Some(Concept::Expiry));
    match expiry.map(|(month, year)| (month, year, year.len())) {
        Some((month, year, 4)) if wants_short_year => format!("{month}/{}", year.get(2..).unwrap_or(year)),
        Some((month, year, 2)) if hints.contains("YYYY") => format!("{month}/20{year}"),
        _ if is_number(value) && value.len() == 4 && wants_short_year && is_year => value[2..].into(),
        _ if takes_digits && matches!(slot.concept(), Some(Concept::Phone | Concept::CardNumber)) => digits(value),
        _ => value.into(),
    }
}

fn boxes<'a>(slot: &Slot, field: &Field<'a>) -> Wants<'a> {
    let all: Vec<char> = slot.value.chars().filter(|c| c.is_alphanumeric()).collect();
    let (mut rest, mut wants) = (&all[..], Vec::new());
    for control in &field.controls {
        let (own, later) = rest.split_at(control.max_length.unwrap_or(1).min(rest.len()));
        wants.extend((!own.is_empty()).then(|| (*control, Want::Text(own.iter().collect()))));
        rest = later;
    }
    if rest.is_empty() && !wants.is_empty() { Ok(wants) } else { Err(Reason::Boxes(field.title().into())) }
}

/// The option that stands for `value`, by its label or else by its value attribute.
pub fn option_for<'a>(options: &'a [SelectOption], value: &str, topic: &[String]) -> Option<&'a SelectOption> {
    let is_exact = |option: &SelectOption| option.label.eq_ignore_ascii_case(value);
    let has_exact = options.iter().any(is_exact);
    // A numeric value attribute is often just a row's id, so it counts only beside a label with no figure of its own.
    let by_code = |option: &SelectOption| {
        let is_code = option.value.eq_ignore_ascii_case(value) || equivalent(value, &option.value);
        let is_month = matches!(options.len(), 12 | 13) && !has_digit(&option.label);
        (is_code && (!is_number(&option.value) || is_month)).then_some(1)
    };
    let in_group = |option: &SelectOption| {
        let (group, label, said) = (fold(&option.group), fold_signed(&option.label), fold_signed(value));
        let rest = said.strip_prefix(&group).or(said.strip_suffix(&group)).filter(|_| !group.is_empty())?;
        (rest.trim().trim_end_matches(" in") == label).then_some(7)
    };
    let rank = |option: &SelectOption| match is_exact(option) {
        true => Some(8),
        false if has_exact => None,
        false => in_group(option).or_else(|| says(&option.label, value, topic)).or_else(|| by_code(option)),
    };
    best(options, |option| &option.value, rank)
}

/// Why a list has no one option for a value: it has none, or it has equal ones.
fn no_option(field: &Field, value: &str) -> Reason {
    let options = field.first().options().iter().map(|own| (&own.label, &own.group));
    let all = options.chain(field.controls.iter().filter(|own| own.is_toggle()).map(|own| (&own.label, &own.section)));
    let equal = all.filter(|(label, _)| fold_signed(label) == fold_signed(value));
    let equal = equal.map(|(label, group)| format!("{label} ({group})").replace(" ()", "")).collect_vec();
    if equal.len() > 1 {
        Reason::Several(value.into(), equal)
    } else {
        Reason::NoOption(field.title().into(), value.into())
    }
}
