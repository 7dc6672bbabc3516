//! The names, numbers, dates and quotations of a goal, each of which a model must account for.

use crate::planner::rules::clause::{owner, words_of};
use crate::prelude::*;

pub struct Mark {
    pub text: String,
    pub is_quoted: bool,
}

pub fn marks_of(goal: &str) -> Vec<Mark> {
    let opens_sentence = |at: usize| {
        let before = goal[..at].trim_end_matches([' ', '(', '-', '–', '—']);
        before.is_empty() || before.ends_with(['.', '!', '?', ':', ';', '\n'])
    };
    let mut marks = Vec::new();
    for word in words_of(goal) {
        let text = if word.quoted { word.raw } else { owner(word.raw).unwrap_or(word.raw) };
        let is_name = text.starts_with(char::is_uppercase) && !opens_sentence(word.span.start);
        let is_name = is_name && !text.split(['\'', '’']).next().is_some_and(|own| EMPTY.has(&fold(own)));
        if is_worded(text) && (word.quoted || is_name || has_digit(text) || text.contains(['@', '_'])) {
            marks.push(Mark { text: text.into(), is_quoted: word.quoted });
        }
    }
    marks
}

/// [`contains`], in which "Sam's" holds "Sam".
pub fn mentions(text: &str, wanted: &str) -> bool {
    let owners = || text.split(' ').map(|word| owner(word).unwrap_or(word)).join(" ");
    contains(text, wanted) || contains(&owners(), wanted)
}

/// Whether `value` is among the user's words, or is the day or the figure that they spell.
pub fn is_said(value: &str, said: &str, calendar: Calendar) -> bool {
    let (calendars, folded) = (Calendars { wanted: calendar, shown: calendar }, fold(said));
    let all: Vec<&str> = said.split_whitespace().map(|word| word.trim_end_matches([',', '.', ';', '!', '?'])).collect();
    let spans = (0..all.len()).flat_map(|from| (from + 1..=all.len().min(from + 5)).map(move |to| (from, to)));
    let mut spans = spans.map(|(from, to)| all[from..to].join(" "));
    let day = calendar.whole_date(value).filter(|_| !value.contains(':'));
    let is_spelled = |span: String| match day {
        Some(day) => calendar.meant_date(&span) == Some(day),
        None => is_same(value, &span, "", calendars) || amount(value).is_some_and(|own| amount(&span) == Some(own)),
    };
    let in_letters = value.parse().ok().and_then(|at: usize| FIGURE_WORDS.iter().nth(at));
    mentions(said, value)
        || in_letters.is_some_and(|word| has_phrase(&folded, word))
        || (has_digit(value) && spans.any(is_spelled))
}

#[test]
fn a_goal_is_marked_by_its_names_figures_and_quotations() {
    let marks = marks_of("Hi! I'd like Sam's fee at 4.50 from 3 May. Note \"paid up\" for ana@a.test");
    assert_eq!(marks.iter().map(|own| &own.text).join("|"), "Sam|4.50|3|May|paid up|ana@a.test");
}

#[test]
fn a_value_is_said_in_any_spelling_of_the_same_day_or_figure() {
    let calendar = Calendar { today: Date::new(2027, 3, 10).unwrap(), order: Order::MonthFirst };
    let said = |value| is_said(value, "Charge $1,200 for three rooms, due tomorrow.", calendar);
    assert_eq!(["1200", "3", "2027-03-11", "rooms"].map(said), [true; 4]);
    assert_eq!(["120", "4", "2027-03-12", "room 3"].map(said), [false; 4]);
}

#[test]
fn an_owner_is_said_with_or_without_its_ending() {
    let calendar = Calendar { today: Date::default(), order: Order::MonthFirst };
    let said = |value| is_said(value, "Change Oak Hall's phone, and McDonald’s", calendar);
    assert_eq!(["Oak Hall", "Oak Hall's", "McDonald's", "Oak Hal"].map(said), [true, true, true, false]);
}
