//! Cuts a goal into words, and the words into clauses. Quoted text and dates are never cut.

use core::ops::Range;

use crate::prelude::*;

#[derive(Clone)]
pub struct Word<'a> {
    /// As written, without any quotes.
    pub raw: &'a str,
    /// Empty for quoted text, which is never read for meaning.
    pub folded: String,
    pub span: Range<usize>,
    pub quoted: bool,
}

impl Word<'_> {
    /// The `:` or `=` between a key and its value.
    pub fn is_colon(&self) -> bool {
        !self.quoted && matches!(self.raw, ":" | "=")
    }

    pub fn is_in(&self, phrases: Phrases) -> bool {
        !self.folded.is_empty() && phrases.has(&self.folded)
    }

    /// Whether it is written as a name is: in quotes, with a capital, or with a figure or a mark inside.
    pub fn is_marked(&self) -> bool {
        self.quoted || self.raw.contains(|c: char| c.is_uppercase() || c.is_ascii_digit() || "_@/#".contains(c))
    }

    pub fn is_stop(&self) -> bool {
        !self.quoted && matches!(self.raw, "," | ";" | "." | "!" | "?" | "\n" | "|")
    }
}

/// The "Sam" of "Sam's".
pub fn owner(word: &str) -> Option<&str> {
    word.strip_suffix("'s").or(word.strip_suffix("’s"))
}

pub fn folded<'a>(words: &'a [Word]) -> Vec<&'a str> {
    words.iter().map(|word| word.folded.as_str()).collect()
}

/// How many of `words` the longest of `phrases` that opens them takes.
pub fn opening(words: &[Word], phrases: Phrases) -> Option<usize> {
    let is_phrase = |count: &usize| {
        words[..*count].iter().all(|w| !w.folded.is_empty()) && phrases.has(&folded(&words[..*count]).join(" "))
    };
    (1..=words.len().min(4)).rev().find(is_phrase)
}

pub fn after<'a, 'b>(words: &'a [Word<'b>], phrases: Phrases) -> Option<&'a [Word<'b>]> {
    words.get(opening(words, phrases)?..)
}

/// `words` without any of `phrases` at their start, unless that is all that they are.
pub fn skip<'a, 'b>(mut words: &'a [Word<'b>], phrases: Phrases) -> &'a [Word<'b>] {
    while let Some(rest) = after(words, phrases).filter(|rest| !rest.is_empty()) {
        words = rest;
    }
    words
}

/// Where the first of `phrases` starts, and how many words it takes.
pub fn find(words: &[Word], phrases: Phrases) -> Option<(usize, usize)> {
    (0..words.len()).find_map(|at| Some((at, opening(&words[at..], phrases)?)))
}

/// The words as they stand in `source`, quotes and all.
pub fn spelled<'a>(source: &'a str, words: &[Word]) -> &'a str {
    words.first().zip(words.last()).and_then(|(first, last)| source.get(first.span.start..last.span.end)).unwrap_or("")
}

/// The same, but for the quotes around a whole.
pub fn literal<'a>(source: &'a str, words: &[Word<'a>]) -> &'a str {
    if let [only] = words { only.raw } else { spelled(source, words) }
}

fn quote_at(rest: &str) -> Option<(&str, usize)> {
    let open = rest.chars().next()?;
    let inner = &rest[open.len_utf8()..];
    let ends_word = |at: usize, c: char| !inner[at + c.len_utf8()..].starts_with(char::is_alphanumeric);
    let closes = |(at, c): &(usize, char)| match open {
        '"' | '“' | '„' => matches!(c, '"' | '”' | '“'),
        '«' => *c == '»',
        _ => matches!(c, '\'' | '’') && ends_word(*at, *c),
    };
    let (end, close) = "\"“„«'‘".contains(open).then(|| inner.char_indices().find(closes))??;
    Some((&inner[..end], open.len_utf8() + end + close.len_utf8()))
}

/// The length of the word or mark that `rest` starts with. Only a clause's first colon is a mark.
fn word_length(rest: &str, keyed: bool) -> usize {
    let mut previous = ' ';
    for (at, c) in rest.char_indices() {
        let tail = &rest[at + c.len_utf8()..];
        let at_edge = tail.chars().next().is_none_or(char::is_whitespace);
        let in_number = previous.is_ascii_digit() && tail.starts_with(|next: char| next.is_ascii_digit());
        let is_key = |key: &str| key.chars().all(|c| c.is_alphabetic() || c == ' ');
        let opens_key = || tail.split_once([':', '=']).is_some_and(|(key, _)| is_key(key));
        let is_mark = match c {
            ',' | ';' | '|' => at_edge || (!in_number && opens_key()),
            '.' => at_edge,
            // A password may well end so.
            '!' | '?' => at_edge && !keyed,
            ':' | '=' => !keyed && !in_number && !tail.starts_with("//") && !rest[..at].contains("://"),
            _ => c == '\n',
        };
        if is_mark || c.is_whitespace() {
            return if at == 0 { c.len_utf8() } else { at };
        }
        previous = c;
    }
    rest.len()
}

pub fn words_of(text: &str) -> Vec<Word<'_>> {
    let (mut words, mut at, mut keyed) = (Vec::<Word>::new(), 0, false);
    let starts = |c: char| c == '\n' || !(c.is_whitespace() || c == '\u{feff}');
    while let Some(start) = text[at..].find(starts).map(|skip| at + skip) {
        let (rest, quote) = (&text[start..], quote_at(&text[start..]));
        let after_password = words.last().is_some_and(|word| word.folded == "password");
        let (raw, length) = quote.unwrap_or_else(|| {
            let length = word_length(rest, keyed || (after_password && !rest.starts_with([':', '='])));
            (&rest[..length], length)
        });
        at = start + length;
        let folded = if quote.is_some() { String::new() } else { fold(raw) };
        let word = Word { raw, folded, span: start..at, quoted: quote.is_some() };
        keyed = (keyed || word.is_colon()) && !word.is_stop() && !matches!(&*word.folded, "and" | "then");
        words.push(word);
    }
    words
}

/// Whether a comma or full stop stands inside a date or a short form: "May 9, 2027", "14. März", "St. Anne".
fn is_inner_mark(before: &[Word], mark: &str, next: &Word) -> bool {
    let Some((last, earlier)) = before.split_last() else { return false };
    let is_month = |word: &Word| month(&word.folded).is_some();
    let after_month_day = day_number(&last.folded).is_some() && earlier.last().is_some_and(is_month);
    match mark {
        "," => {
            let weekday = WEEKDAYS.iter().any(|names| !last.folded.is_empty() && names.has(&last.folded));
            ((after_month_day || is_month(last)) && year_number(&next.folded).is_some())
                || (weekday && (is_month(next) || day_number(&next.folded).is_some()))
        }
        "." => {
            let is_short =
                last.raw.starts_with(char::is_uppercase) && (last.raw.len() == 1 || ABBREVIATION.has(&last.folded));
            (day_number(&last.folded).is_some() && is_month(next) && !after_month_day)
                || (is_month(last) && next.raw.starts_with(|c: char| c.is_ascii_digit()))
                || (is_short && !is_instruction(core::slice::from_ref(next)))
        }
        _ => false,
    }
}

/// Whether the words stand by themselves, rather than going on with the value before them.
pub fn is_instruction(words: &[Word]) -> bool {
    let verbs = [NOT, SET, ENTER, TURN_ON, TURN_OFF, PRESS, OPEN, TASK, POLITE, OTHER_VERB];
    let names_field =
        words.len() > 1 && opening_concept(&folded(words)).is_some_and(|(concept, _)| concept != Concept::Street2);
    words.iter().any(Word::is_colon) || verbs.iter().any(|verbs| opening(words, *verbs).is_some()) || names_field
}

/// Whether the clause's value may hold commas: an address or a message.
fn takes_commas(clause: &[Word]) -> bool {
    let words = skip(clause, POLITE);
    let key = &words[..words.iter().position(Word::is_colon).unwrap_or(words.len().min(2))];
    let key = Meaning::of(&folded(key).join(" "));
    let is_open = !clause.last().is_some_and(|word| word.quoted);
    is_open && (opening(words, SHIP).is_some() || key.names(Concept::Street) || key.names(Concept::Message))
}

pub fn split(text: &str, today: Date) -> Vec<Vec<Word<'_>>> {
    let words = words_of(text);
    let lists_by_line = words.iter().any(|word| !word.quoted && matches!(word.raw, ";" | "\n" | "|"));
    let (mut clauses, mut clause) = (Vec::new(), Vec::<Word>::new());
    for (at, word) in words.iter().enumerate() {
        let rest = &words[at + 1..];
        let next = &rest[..rest.iter().take(40).position(Word::is_stop).unwrap_or(rest.len().min(40))];
        let keyed = clause.iter().take(12).any(Word::is_colon);
        if word.is_stop() && next.first().is_some_and(|next| is_inner_mark(&clause, word.raw, next)) {
            continue;
        }
        let raw = || next.iter().map(|word| word.raw).collect_vec();
        let is_dated = || find_calendar(&raw(), &folded(next), today, Order::MonthFirst).is_some();
        let goes_on = || !next.is_empty() && !is_instruction(next) && !is_dated();
        let is_open = || takes_commas(&clause) || (keyed && lists_by_line);
        let ends = match &*word.folded {
            "then" => !keyed || is_instruction(next),
            "but" => opening(next, FORBIDDING).is_some(),
            "and" if keyed => next.iter().any(Word::is_colon) || (next.len() > 1 && is_instruction(next)),
            "and" if clause.last().is_some_and(|last| last.folded == "terms") => false,
            "and" => next.len() > 1 || opening(next, TASK).is_some(),
            _ if word.raw == "," && !word.quoted && is_open() && goes_on() => continue,
            _ => word.is_stop(),
        };
        // "first and last name: …" is one key.
        let has_colon = next.iter().take(4).any(Word::is_colon);
        let in_key = word.folded == "and" && !keyed && clause.len() == 1 && has_colon && !is_instruction(&clause);
        if ends && !in_key {
            clauses.push(core::mem::take(&mut clause));
        } else if !(clause.is_empty() && !word.quoted && matches!(word.raw, "-" | "*" | "•")) {
            clause.push(word.clone());
        }
    }
    clauses.push(clause);
    clauses.retain(|clause| !clause.is_empty());
    clauses
}
