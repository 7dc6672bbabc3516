//! Reads "the second Edit button" and "Delete next to Brass Hook".

use super::clause::{Word, find, folded, literal, skip, spelled};
use crate::plan::target::{Sort, Subject, Target};
use crate::words::date::day_number;
use crate::words::text::{Phrases, is_number};
use crate::words::vocabulary::chores::BESIDE;
use crate::words::vocabulary::goals::{ARTICLE, ORDINALS};

const REGION: Phrases = Phrases("section|dialog|panel|form|menu|toolbar|popup|modal|sidebar|window");

/// A position from 1, or -1 for the last.
pub fn position(word: &Word) -> Option<i32> {
    let named = ORDINALS.iter().zip(1..).find(|(name, _)| **name == word.folded).map(|(_, place)| place);
    let figured = || day_number(&word.folded).filter(|_| !is_number(&word.folded)).map(|place| place as i32);
    named.or_else(figured).or((word.folded == "last").then_some(-1))
}

/// The kind of control that `words` end with, and the words before it.
pub fn sort_at_end<'a, 'b>(words: &'a [Word<'b>]) -> Option<(Sort, &'a [Word<'b>])> {
    let ends = (words.len().saturating_sub(2)..words.len()).map(|at| words.split_at(at));
    ends.into_iter().find_map(|(name, kind)| Some((Sort::named(&folded(kind).join(" "))?, name)))
}

/// Something to open, whose words may describe a record.
pub fn whole<'a>(source: &'a str, words: &[Word<'a>]) -> Target {
    let said = literal(source, skip(words, ARTICLE)).into();
    Target { said, name: spelled(source, words).into(), ..Target::default() }
}

pub fn parse<'a>(source: &'a str, words: &[Word<'a>]) -> Target {
    let (words, mut target) = (skip(words, ARTICLE), Target::default());
    target.said = literal(source, words).into();
    let rest = words.get(1..).unwrap_or_default();
    let beside = find(rest, Phrases("next to|beside")).or_else(|| find(rest, BESIDE));
    let (mut own, place) = match beside.filter(|(at, length)| at + length < rest.len()) {
        Some((at, length)) => (&words[..=at], &rest[at + length..]),
        None => (words, &[][..]),
    };
    match place {
        [] => {}
        [name @ .., kind] if kind.is_in(REGION) => {
            let name = &name[usize::from(name.first().is_some_and(|first| first.is_in(ARTICLE)))..];
            target.within = Some(literal(source, name).into());
        }
        _ => target.row = Some(Subject::described(spelled(source, place))),
    }
    if let [first, rest @ ..] = own
        && !rest.is_empty()
        && let Some(nth) = position(first)
    {
        (target.nth, own) = (Some(nth), rest);
    }
    if let Some((sort, name)) = sort_at_end(own) {
        (target.sort, own) = (Some(sort), name);
    }
    target.name = literal(source, own).into();
    target
}
