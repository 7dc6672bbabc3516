//! Whether a page's "Are you sure?" asks for more than the step did.

use crate::plan::{Consent, Limits};
use crate::prelude::*;

/// What a step has asked for.
pub struct Asked<'a> {
    /// The label of what was pressed.
    pub button: &'a str,
    /// The step's own words, and its values.
    pub words: &'a str,
    /// The text of its record, if it has one.
    pub record: &'a str,
    pub limits: &'a Limits,
    pub consent: &'a Consent,
}

/// Whether it counts more than one of something, in a figure that the step does not have.
fn counts_others(line: &str, known: &str) -> bool {
    let folded = fold(&line.replace(',', ""));
    let all: Vec<&str> = words(&folded).collect();
    let is_things = |word: &&str| word.len() > 3 && word.ends_with('s') && !UNIT.has(word);
    all.iter().enumerate().any(|(at, figure)| {
        let after = || all.iter().skip(at + 1).take(2).take_while(|word| !UNIT.has(word)).any(is_things);
        let before = || at + 1 == all.len() && line.contains(':') && at > 0 && is_things(&all[at - 1]);
        is_number(figure) && !matches!(*figure, "0" | "1") && !has_phrase(known, figure) && (after() || before())
    })
}

fn names_another(question: &str, known: &str) -> bool {
    let (known, mut names) = (content(known), question.split(['"', '“', '”']).skip(1).step_by(2).peekable());
    names.peek().is_some() && !names.any(|name| content(name).iter().any(|word| has_kin(&known, word)))
}

/// Whether `phrases` take anything in but the record's own parts.
fn takes_in_others(phrases: Phrases, folded: &str) -> bool {
    let all = words(folded).collect_vec();
    let mut tails = (0..all.len()).map(|at| &all[at..]).cartesian_product(phrases.iter().collect_vec());
    tails.any(|(tail, phrase)| {
        let first =
            |rest: &[&str]| rest.iter().find(|word| !BEFORE_THINGS.has(word)).is_some_and(|own| OWN_PARTS.has(own));
        tail.strip_prefix(&words(phrase).collect_vec()[..]).is_some_and(|rest| !first(rest))
    })
}

pub fn asks_more(question: &str, asked: &Asked) -> bool {
    if let Consent::Quoted(agreed) = asked.consent {
        return !has_phrase(&fold(question), &fold(agreed));
    }
    let said = [asked.button, asked.words].join(" ");
    let known = fold(&[&said, asked.record].join(" ").replace(',', ""));
    let is_new_risk = |sentence: &str| {
        // The record's own name may hold any word.
        let own = content(asked.record);
        let is_said = |word: &String| !own.contains(word) || has_phrase(&fold(&said), word);
        let rest = as_verbs(&content(sentence).into_iter().filter(is_said).collect_vec());
        let is_new = risky(&rest).is_some() && risky(&rest) != risky(asked.button);
        is_new && !asked.limits.allows(&rest) && !allowed_by(&rest, asked.words)
    };
    let is_wider = |sentence: &str| {
        let folded = fold(sentence);
        let is_all = takes_in_others(EVERYTHING, &folded) && !EVERYTHING.occur_in(&fold(asked.button));
        sentence.trim_end().ends_with('?') && is_all && !has_phrase(&folded, "from all")
    };
    let mut sentences = question.split_inclusive(['?', '!', '\n']).flat_map(|part| part.split_inclusive(". "));
    let is_besides = |text: &str| takes_in_others(BESIDES, text);
    sentences.any(|own| is_new_risk(own) || is_wider(own) || is_besides(&fold(own)) || counts_others(own, &known))
        || (!asked.record.is_empty() && names_another(question, &known))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(button: &str, record: &str, is_more: bool, questions: &[&str]) {
        for question in questions {
            let asked =
                Asked { button, words: "limit: 30", record, limits: &Limits::default(), consent: &Consent::Boxes };
            assert_eq!(asks_more(question, &asked), is_more, "{question}");
        }
    }

    #[test]
    fn a_question_that_repeats_the_step_asks_no_more() {
        check("Save", "", false, &["Save these changes?", "Set the limit to 30 days?", "Are you sure?"]);
        check("Delete", "Lot 12", false, &["Delete “Lot 12”? This cannot be undone.", "Delete it and all its notes?"]);
        check("Close", "Lot 12", false, &["Close “Lot 12” as well as all subtasks?", "Close it along with its notes?"]);
        check("Clear all", "", false, &["Clear all filters?"]);
    }

    #[test]
    fn another_risk_another_record_or_a_count_asks_more() {
        check("Save", "", true, &["This erases older entries. Go on?", "You will be signed out and pay a fee."]);
        check("Archive", "Lot 12", true, &["Archive “Shed”?", "Archive all lots?", "Archive 1,204 lots?"]);
        check("Delete", "Lot 12", true, &["Its owner will also be told.", "Are you sure?\nInvoices: 14"]);
        check("Close", "Lot 12", true, &["Close it and all subscriptions?", "Close it, its notes and all other lots?"]);
    }
}
