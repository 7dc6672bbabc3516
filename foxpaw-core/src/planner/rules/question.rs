//! Goals that ask to be told something, and so may change nothing.

use super::clause::{Word, opening, skip};
use crate::prelude::*;

fn is_keyed(clause: &[Word]) -> bool {
    clause.iter().any(Word::is_colon)
}

pub fn is_asked(source: &str, sentences: &[&[Vec<Word>]]) -> bool {
    let is_question = |(at, sentence): (usize, &&[Vec<Word>])| {
        let (Some(first), Some(last)) = (sentence.first(), sentence.last()) else { return false };
        let tail = last.last().and_then(|word| source.get(word.span.end..)).unwrap_or("");
        let is_marked = tail.trim_start().starts_with('?') && !sentence.iter().any(|clause| is_keyed(clause));
        // "Is active" and "is staff" name boxes, where they do not open the goal.
        let asks = |(place, clause): (usize, &Vec<Word>)| {
            let words = skip(clause, COURTESY);
            let is_weak = opening(words, WEAK_ASKING).is_some();
            !is_keyed(clause) && opening(words, ASKING).is_some() && (!is_weak || (place == 0 && words.len() > 2))
        };
        let tells = at == 0 && !is_keyed(first) && opening(skip(first, COURTESY), TELLING).is_some();
        let is_request = sentence.iter().any(|clause| opening(clause, POLITELY).is_some());
        (is_marked && !is_request) || sentence.iter().enumerate().any(asks) || tells
    };
    sentences.iter().enumerate().any(is_question)
}

/// Whether the goal opens with "find", and has no other verb that asks for a write.
pub fn only_searches(clauses: &[Vec<Word>]) -> bool {
    let looks = |clause: &Vec<Word>| !is_keyed(clause) && opening(skip(clause, COURTESY), LOOKING).is_some();
    let acts = |clause: &Vec<Word>| {
        let verbs = [ACTION, CHANGE, CREATE, TASK, PRESS, ENTER];
        !looks(clause) && verbs.iter().any(|verbs| opening(skip(clause, COURTESY), *verbs).is_some())
    };
    clauses.first().is_some_and(looks) && !clauses.iter().any(acts)
}
