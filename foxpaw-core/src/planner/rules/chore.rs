//! The ways in which a clause may speak of a record. Which of them holds is for the page to say.

use super::clause::{Word, after, find, literal, opening, skip, spelled, words_of};
use crate::prelude::*;

/// A longer clause is no chore.
pub const MOST_WORDS: usize = 80;
const MOST_READINGS: usize = 12;

/// A record, and what is left to do once it has been found.
#[derive(Clone)]
pub struct RecordReading {
    pub record: String,
    pub rest: String,
    /// The record stands after a value, so it may as well be the end of that value.
    pub trails: bool,
    /// It owns something, as in "ana's phone", so it is a name however it is written.
    pub owns: bool,
}

fn verb_length(words: &[Word]) -> usize {
    let has_particle = words.len() > 2 && words[1].is_in(Phrases("off|out|up|down|back"));
    1 + usize::from(has_particle || opening(words, TURNING_ON).is_some())
}

/// Whether the words may be a record's description, as "it" and "a product" are not.
fn is_definite(words: &[Word]) -> bool {
    let opens_well = words.first().is_some_and(|first| !first.is_in(PRONOUN) && !first.is_in(Phrases("a|an|new|my")));
    opens_well && words.iter().any(|word| word.quoted || !(word.is_in(EMPTY) || word.is_in(END) || word.is_in(START)))
}

/// The clause without "except …", and the records that this names.
pub fn exceptions(text: &str) -> (&str, Vec<String>) {
    let words = words_of(text);
    let Some((at, length)) = find(&words, EXCEPT).filter(|(at, _)| *at > 1) else { return (text, Vec::new()) };
    let names = words[at + length..].split(|word| word.is_stop() || word.is_in(Phrases("and|or")));
    let names = names.filter(|name| !name.is_empty()).map(|name| spelled(text, name).into());
    (spelled(text, &words[..at]).trim_end_matches([',', ' ']), names.collect())
}

/// The description without its "every", if it has one.
pub fn every(record: &str) -> Option<String> {
    let words = words_of(record);
    let rest = after(&words, EVERY)?;
    // In "all overdue" the last word is no noun, so it may not be taken for one.
    let has_noun = words[0].folded != "all" || rest.iter().any(|word| word.folded.ends_with('s'));
    Some(format!("{}{}", spelled(record, rest), if has_noun { "" } else { " rows" }))
}

/// Each reading of a clause, the likeliest first.
pub fn readings(text: &str) -> Vec<RecordReading> {
    let all = words_of(text);
    let words = skip(&all, COURTESY);
    if !(2..=MOST_WORDS).contains(&words.len()) || words[0].quoted {
        return Vec::new();
    }
    let (verb, said) = (verb_length(words), |words: &[Word]| spelled(text, words));
    let reading = |record: &str, before: &[Word], between: &str, after: &[Word], trails| RecordReading {
        record: record.into(),
        rest: format!("{} {between} {}", said(before), said(after)).replace("  ", " ").trim().into(),
        trails,
        owns: false,
    };
    if words[0].is_in(Phrases("on|in|for")) {
        return Vec::from_iter(is_definite(&words[1..]).then(|| reading(said(&words[1..]), &[], "", &[], false)));
    }
    let owners = (verb..words.len() - 1).filter_map(|at| {
        let owner = said(&words[verb..=at]);
        let owner = super::clause::owner(owner)?;
        Some(RecordReading { owns: true, ..reading(owner, &words[..verb], "the", &words[at + 1..], false) })
    });
    let mut after_preposition = Vec::new();
    for at in (verb..words.len() - 1).filter(|at| words[*at].is_in(Phrases("of|for|on|in|to|from"))) {
        let is_changing = words[0].is_in(CHANGE) || words[0].is_in(RECASTING);
        if words[at].is_in(Phrases("to|from")) && is_changing {
            continue;
        }
        let trails = words[verb..at].iter().any(|word| word.folded == "to") && is_changing;
        let ends = (at + 2..=words.len()).filter(|end| words.get(*end).is_none_or(|next| next.is_in(AFTER_RECORD)));
        let ends = ends.filter(|end| is_definite(&words[at + 1..*end]));
        after_preposition
            .extend(ends.map(|end| reading(said(&words[at + 1..end]), &words[..at], "", &words[end..], trails)));
    }
    let is_end = |end: &usize| {
        let is_loose = words[0].is_in(TWO_OBJECTS) && words[end - 1].is_marked();
        let is_last = !words.get(end + 1).is_some_and(|later| later.is_in(AFTER_RECORD));
        let ends = |next: &Word| next.is_in(PREPOSITION) || (next.quoted && is_last);
        is_loose || words[0].is_in(GRANTING) || words.get(*end).is_none_or(ends)
    };
    let last = (verb + 1..words.len()).find(|at| words[*at].is_in(Phrases("to|as|into"))).unwrap_or(words.len());
    // A name may hold "to" itself, but the shorter reading is the likelier.
    let longest = if words[0].is_in(CHANGE) { last } else { words.len() };
    // What follows "reply" in quotes is the reply.
    let is_text = words[0].is_in(WRITING) && words[verb].quoted;
    let ends = (verb + 1..=last).rev().chain(last + 1..=longest).filter(|end| !is_text && is_end(end));
    let ends =
        ends.filter(|end| words.get(*end).is_none_or(|next| next.folded != "of") && is_definite(&words[verb..*end]));
    let objects =
        ends.map(|end| reading(said(&words[verb..end]), &words[..verb], "it", &words[end..], false)).collect_vec();
    let object = skip(&words[verb..], DETERMINER);
    let is_value_first = words[0].is_in(CHANGE)
        || object.first().is_some_and(|first| first.is_in(TEXT) || first.is_in(PREPOSITION))
        || (words[0].is_in(POSTING) && object.iter().any(|word| word.quoted));
    let (first, second) = if is_value_first { (after_preposition, objects) } else { (objects, after_preposition) };
    owners.chain(first).chain(second).take(MOST_READINGS).collect()
}

/// What to search for, and the words for its kind: "Brass Hook" and "product".
pub fn name_and_kind(text: &str) -> (String, Vec<String>) {
    let all = words_of(text);
    let words = skip(&all, DETERMINER);
    let kind = |words: &[Word]| content(spelled(text, words));
    if let Some(at) = words.iter().position(|word| word.is_in(ABOUT)) {
        let longest = content(spelled(text, &words[at + 1..])).into_iter().max_by_key(String::len);
        return (longest.unwrap_or_default(), kind(&words[..at]));
    }
    let named = words.iter().position(|word| word.is_in(NAMING)).map(|at| at + 1);
    let marked = words.iter().position(|word| word.quoted).or(named).or(words.iter().position(Word::is_marked));
    let head = words.iter().position(|word| word.is_in(PREPOSITION)).unwrap_or(words.len());
    let start = marked.unwrap_or(head.saturating_sub(1)).min(words.len());
    let length = match &words[start..] {
        [first, ..] if first.quoted => 1,
        rest => {
            let name = rest.iter().take_while(|word| !word.is_in(PREPOSITION) && !word.is_in(PLACE_NOUN)).count();
            // In "the Oak Shelf product" the kind comes last.
            let is_plain = start == 0 && name > 1 && !rest[name - 1].is_marked() && words.len() < all.len();
            let is_kind_last = is_plain && rest[..name - 1].iter().all(Word::is_marked);
            name - usize::from(is_kind_last)
        }
    };
    let before = &words[..start.min(head)];
    let after = &words[start + length..head.max(start + length)];
    (literal(text, &words[start..start + length]).into(), kind(if before.is_empty() { after } else { before }))
}

/// A clause that may ask for a new record.
#[derive(Clone, Default)]
pub struct Creation {
    /// The plain words after its verb. Its kind is among them, and perhaps a setting or its name.
    pub nouns: Vec<String>,
    /// The clause without its verb.
    pub rest: String,
    /// It says "a" or "called", so it is not about a record that exists.
    pub is_plain: bool,
}

pub fn creation(text: &str) -> Option<Creation> {
    let all = words_of(text);
    let words = skip(&all, COURTESY);
    let known = after(words, CREATE).filter(|_| words.len() <= MOST_WORDS);
    let rest = known.or(words.get(1..))?;
    let is_indefinite = opening(rest, Phrases("a|an|another|new|the new")).is_some() || words[0].folded == "new";
    let bare = skip(rest, Phrases("a|an|another|new|the"));
    let ends = |word: &Word| word.is_in(PREPOSITION) || word.is_stop() || word.is_in(PRONOUN) || word.folded == "and";
    let may_lead = is_indefinite && bare.first().is_some_and(|first| !first.quoted);
    let is_noun = |(at, own): &(usize, &Word)| !ends(own) && (!own.is_marked() || (*at == 0 && may_lead));
    let count = bare.iter().enumerate().take_while(is_noun).count();
    let is_named = bare.get(count).is_some_and(|word| word.is_in(NAMING));
    let is_making = words[0].is_in(MAKING);
    let is_creation = if known.is_some() { is_indefinite || is_named || is_making } else { is_indefinite && is_named };
    let nouns = content(spelled(text, &bare[..count]));
    let is_plain =
        is_named || (is_indefinite && !nouns.iter().any(|noun| TEXT.has(noun))) || words[0].folded == "create";
    let rest = spelled(text, bare).into();
    (is_creation && !nouns.is_empty() && !words[0].is_in(REMOVAL)).then_some(Creation { nouns, rest, is_plain })
}

/// Whether a clause is plainly a chore of its own, with a verb that everyone knows and a record that it names.
pub fn stands_alone(text: &str) -> bool {
    let all = words_of(text);
    let Some(verb) = skip(&all, COURTESY).first() else { return false };
    let names_record = |reading: &RecordReading| {
        let (name, kind) = name_and_kind(&reading.record);
        let is_named = words_of(&reading.record).iter().any(Word::is_marked) || every(&reading.record).is_some();
        !reading.trails && !name.is_empty() && (is_named || (!kind.is_empty() && verb.is_in(ACTION)))
    };
    creation(text).is_some_and(|creation| creation.is_plain)
        || ((verb.is_in(ACTION) || verb.is_in(CHANGE)) && readings(text).iter().any(names_record))
}

/// The clause's verb, folded.
pub fn verb_of(text: &str) -> String {
    skip(&words_of(text), COURTESY).first().map(|verb| verb.folded.clone()).unwrap_or_default()
}

/// What "move … to …" moves, and where to.
pub fn dragged(text: &str) -> Option<(String, String)> {
    let all = words_of(text);
    let (_, words) = skip(&all, COURTESY).split_first().filter(|(verb, _)| verb.is_in(DRAG))?;
    let to = words.iter().rposition(|word| word.is_in(Phrases("to|onto|into")))?;
    let from = words[..to].iter().position(|word| word.folded == "from").unwrap_or(to);
    Some((literal(text, &words[..from]).into(), literal(text, &words[to + 1..]).into()))
}
