//! Reads "the second Edit button", "the link labelled Help" and "Delete next to Brass Hook".

use super::clause::{Word, after, find, folded, literal, skip, spelled};
use crate::plan::{Row, Sort, Target};
use crate::prelude::*;

/// A position from 1, or -1 for the last.
pub fn position(word: &Word) -> Option<i32> {
    let named = ORDINALS.iter().zip(1..).find(|(name, _)| **name == word.folded).map(|(_, place)| place);
    let figured = || day_number(&word.folded).filter(|_| !is_number(&word.folded)).map(|place| place as i32);
    named.or_else(figured).or((word.folded == "last").then_some(-1))
}

/// The kind of control that `words` end with, and the words before it.
pub fn sort_at_end<'a, 'b>(words: &'a [Word<'b>]) -> Option<(Sort, &'a [Word<'b>])> {
    let ends = (words.len().saturating_sub(3)..words.len()).map(|at| words.split_at(at));
    ends.filter(|(_, kind)| !kind[0].quoted)
        .find_map(|(name, kind)| Some((Sort::named(&folded(kind).join(" "))?, name)))
}

/// A control's place, kind and name. The kind may stand before the name or after it, and a number after the kind is a place.
pub fn narrowed<'a, 'b>(words: &'a [Word<'b>]) -> (Option<i32>, Option<Sort>, &'a [Word<'b>]) {
    let (nth, own) = match words {
        [first, rest @ ..] if !rest.is_empty() && position(first).is_some() => (position(first), rest),
        _ => (None, words),
    };
    let opens = |count: usize| Some((Sort::named(&folded(own.get(..count)?).join(" "))?, &own[count..]));
    let leading = (1..=3).rev().find_map(opens);
    let leading = leading.map(|(sort, name)| (sort, after(name, LABELLED).filter(|rest| !rest.is_empty()), name));
    let numbered = |name: &[Word]| folded(name).join(" ").strip_prefix("number ")?.parse().ok().filter(|nth| *nth > 0);
    match (leading, sort_at_end(own)) {
        (Some((sort, Some(name), _)), _) | (_, Some((sort, name))) => (nth, Some(sort), name),
        (Some((sort, _, name)), _) if let Some(nth) = numbered(name) => (Some(nth), Some(sort), &[]),
        (Some((sort, _, name)), _) => (nth, Some(sort), name),
        _ => (nth, None, own),
    }
}

/// Its row holds the words that describe its record.
pub fn parse<'a>(source: &'a str, words: &[Word<'a>]) -> Target {
    let words = skip(words, ARTICLE);
    let labelled = find(words, LABELLED).map_or(1, |(at, length)| at + length + 1).min(words.len());
    let rest = &words[labelled..];
    let beside = find(rest, NEXT_TO).or_else(|| find(rest, BESIDE));
    let (own, place) = match beside.filter(|(at, length)| at + length < rest.len()) {
        Some((at, length)) => (&words[..labelled + at], &rest[at + length..]),
        None => (words, &[][..]),
    };
    let (nth, sort, name) = narrowed(own);
    let mut target = Target { name: literal(source, name).into(), sort, nth, ..Target::default() };
    let bare = |name| after(name, ARTICLE).unwrap_or(name);
    match place {
        [] => {}
        [only] | [_, only] if only.folded == "page" && place[0].is_in(THIS_PAGE) => {}
        [name @ .., kind] if kind.is_in(REGION) => target.within = Some(literal(source, bare(name)).into()),
        _ => target.row = Some(Row::named(spelled(source, place))),
    }
    target
}
