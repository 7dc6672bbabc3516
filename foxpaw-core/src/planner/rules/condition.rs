//! Reads "the water level is above 50%".

use super::chore::name_and_kind;
use super::clause::{Word, after, find, literal, opening, skip, spelled, words_of};
use super::description;
use crate::plan::{Claim, Condition, Relation, Row, Test};
use crate::planner::Proposal;
use crate::prelude::*;
use crate::resolve::{Many, Scene};

/// Each comparison's words, its test, and whether that is turned round.
const COMPARISONS: [(Phrases, Relation, bool); 4] = [
    (ABOVE, Relation::Above, false),
    (BELOW, Relation::Below, false),
    (AT_LEAST, Relation::Below, true),
    (AT_MOST, Relation::Above, true),
];

pub fn parse(source: &str, words: &[Word]) -> Option<Condition> {
    let words = &words[..words.iter().rposition(|word| !word.is_stop()).map_or(0, |last| last + 1)];
    let joins = |joint: &str| words.iter().any(|word| word.folded == joint);
    let any = joins("or");
    let claims = words.split(|word| word.is_in(Phrases("and|or"))).map(|words| claim(source, words));
    let claims = claims.collect::<Option<Vec<_>>>().filter(|_| !(any && joins("and")))?;
    Some(Condition { text: spelled(source, words).into(), claims, any, wait: None })
}

fn claim<'a>(source: &'a str, words: &[Word<'a>]) -> Option<Claim> {
    let exists = |record: &[Word], is_negated| {
        let test = Test { relation: Relation::Exists, is_negated, ..Test::is("") };
        Some(Claim { of: String::new(), row: Some(Row::named(spelled(source, record))), test })
    };
    if let Some(rest) = after(words, THERE_IS) {
        let denied = after(rest, Phrases("no|not"));
        return exists(denied.unwrap_or(rest), denied.is_some());
    }
    if let Some((at, length)) = find(words, EXISTING) {
        return exists(&words[..at], length == 3 || words[at].folded == "doesnt");
    }
    let is_verb = |word: &Word| word.is_in(BEING) || word.is_in(SHOWING) || word.is_in(Phrases("does|doesnt"));
    let (of, rest) = words.split_at(words.iter().position(is_verb).filter(|at| *at > 0)?);
    let verbs = rest.iter().take_while(|word| is_verb(word) || word.is_in(ADVERB));
    let (verbs, rest) = rest.split_at(verbs.count());
    let is_denied = verbs.iter().any(|word| word.is_in(Phrases("not|isnt|arent|doesnt")));
    let compared = COMPARISONS.iter().find_map(|(names, test, turns)| Some((after(rest, *names)?, *test, *turns)));
    let plain = if verbs.iter().any(|word| word.is_in(SHOWING)) { Relation::Contains } else { Relation::Is };
    let (value, test, turns) = compared.unwrap_or((skip(rest, SET_TO), plain, false));
    let of = if opening(of, WHOLE_PAGE) == Some(of.len()) { "" } else { spelled(source, of) };
    let test = Test { relation: test, is_negated: is_denied != turns, ..Test::is(&some(literal(source, value))?) };
    Some(Claim { of: of.into(), row: None, test })
}

/// With the cells that each description of a record comes to.
pub fn on_page(scene: Scene, mut condition: Condition) -> Result<Condition, Proposal> {
    for row in condition.claims.iter_mut().filter_map(|claim| claim.row.as_mut()) {
        let (page, text) = (scene.page, String::from(row.name()));
        let listed =
            [Many::One, Many::All].into_iter().find_map(|many| description::find(page, &text, many).first().copied());
        let (name, mut words) = (name_and_kind(&text).0, content(&text));
        words.pop();
        *row = match description::page_name(page, &text).or(listed.map(|at| page.regions[at].title().into())) {
            Some(name) => Row::named(&name),
            None if words_of(&text).iter().any(Word::is_marked) => Row::named(&name),
            None if words.is_empty() => return Err(Reason::Undecided(condition.text).into()),
            // "An overdue invoice" may be on another page.
            None => Row { cells: words.iter().map(|word| (String::new(), Test::is(word))).collect() },
        };
    }
    Ok(condition)
}
