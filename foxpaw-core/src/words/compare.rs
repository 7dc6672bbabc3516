//! Compares values as what they are: text with its signs and symbols, quantities with their units, dates as dates.

use core::cmp::Ordering;

use crate::prelude::*;

/// How each side of a comparison spells its dates.
#[derive(Clone, Copy)]
pub struct Calendars {
    pub wanted: Calendar,
    pub shown: Calendar,
}

/// Whether a word or a mark says yes or no.
pub fn truth(text: &str) -> Option<bool> {
    let (text, folded) = (text.trim().trim_end_matches('\u{fe0f}'), fold_signed(text));
    let says = |words: Phrases, marks: &[char]| words.has(&folded) || (text.starts_with(marks) && folded.is_empty());
    if says(YES, &TICKS) { Some(true) } else { says(NO, &CROSSES).then_some(false) }
}

/// Whether `shown`, which stands under `label`, is the wanted value.
pub fn is_same(wanted: &str, shown: &str, label: &str, calendars: Calendars) -> bool {
    if wanted.trim().eq_ignore_ascii_case(shown.trim()) {
        return true;
    }
    let (own, day) = (fold_signed(wanted), || calendars.shown.whole_date(shown));
    if !has_digit(wanted) || !has_digit(shown) {
        let is_day = || calendars.wanted.meant_date(wanted).is_some_and(|date| day() == Some(date));
        return (!own.is_empty() && own == fold_signed(shown))
            || (shown.len() < 12 && truth(wanted).is_some_and(|side| truth(shown) == Some(side)))
            || (own == "empty" && shown.trim().is_empty())
            || (wanted.is_empty() && matches!(shown.trim(), "-" | "–" | "—"))
            || (shown.len() > 5 && has_digit(shown) && is_day());
    } else if let Some((own, other)) = calendars.wanted.whole_date(wanted).zip(day()) {
        return own == other && wanted.split_once(':').is_none_or(|(_, time)| digits(shown).contains(&digits(time)));
    }
    // A leading zero makes a code of a figure.
    let is_figure = |text: &str| !text.starts_with('0') || !text[1..].starts_with(|c: char| c.is_ascii_digit());
    let measure = |text: &str| Quantity::of(text).filter(|own| own.is_alone && own.is_measure() && is_figure(text));
    match measure(wanted).zip(measure(shown)) {
        Some((own, other)) => other.under(label).order(&own.under(label)) == Some(Ordering::Equal),
        None if is_phone(wanted) && is_phone(shown) => kept(wanted, shown),
        None => own == fold_signed(shown) || (time_of(wanted).is_some() && time_of(wanted) == time_of(shown)),
    }
}

/// Whether the wanted words stand in `shown`, whole and with their signs.
pub fn contains(shown: &str, wanted: &str) -> bool {
    match fold_signed(wanted) {
        own if own.is_empty() => !wanted.trim().is_empty() && shown.contains(wanted.trim()),
        own => has_phrase(&fold_signed(shown), &own),
    }
}

/// How `shown` stands to the wanted date or quantity. `None` if they cannot be compared.
pub fn order(shown: &str, wanted: &str, label: &str, calendars: Calendars) -> Option<Ordering> {
    let has_time = wanted.contains(':');
    match (calendars.wanted.meant_date(wanted), time_of(wanted).filter(|_| has_time || shown.contains(':'))) {
        (Some(day), _) => Some(calendars.shown.whole_date(shown)?.cmp(&day)).filter(|own| own.is_ne() || !has_time),
        (_, Some(time)) => Some(time_of(shown)?.cmp(&time)),
        _ => Quantity::of(shown)?.under(label).order(&Quantity::of(wanted)?.under(label)),
    }
}

/// Whether a text changes with the time alone, as "5 min ago" or a clock with seconds does.
pub fn ticks(text: &str) -> bool {
    text.len() < 60 && (ELAPSED.occur_in(&fold(text)) || (text.matches(':').count() == 2 && digits(text).len() > 4))
}
