//! Presses that cannot be taken back, and whether a goal asks for them.

use crate::prelude::*;

/// "Place your order" and "log me out" are read as "place order" and "log out".
fn without_determiners(text: &str) -> String {
    let kept = |word: &&str| !UNSAID.has(word);
    words(&fold(text)).filter(kept).join(" ")
}

fn risk_of(label: &str) -> Option<&'static (&'static str, Phrases, Phrases)> {
    let label = without_determiners(label);
    RISKS.iter().find(|(_, labels, _)| labels.occur_in(&label) || (label == "check out" && labels.has("checkout")))
}

/// What pressing a control with this label would risk.
pub fn risky(label: &str) -> Option<&'static str> {
    risk_of(label).map(|(name, ..)| *name)
}

/// The words of a sentence as a button would have them: "erases" and "deleted" are "erase" and "delete".
pub fn as_verbs(sentence: &[String]) -> String {
    let verbs = || RISKS.iter().flat_map(|(.., verbs)| verbs.iter()).filter(|verb| !verb.contains(' '));
    let plain = |word: &'_ String| verbs().find(|verb| is_kin(verb, word)).map_or(word.clone(), String::from);
    sentence.iter().map(plain).join(" ")
}

/// Whether the label is harmless, or the goal has a verb that asks for its risk.
pub fn allowed_by(label: &str, goal: &str) -> bool {
    risk_of(label).is_none_or(|(.., verbs)| asks_for(*verbs, goal))
}

/// The risks that a goal's own verbs ask for.
pub fn asked_risks(goal: &str) -> Vec<&'static str> {
    RISKS.iter().filter(|(.., verbs)| asks_for(*verbs, goal)).map(|(name, ..)| *name).collect()
}

/// Quoted text, addresses, and the keys and values of `key: value` parts ask for nothing.
fn asks_for(verbs: Phrases, goal: &str) -> bool {
    let unquoted: Vec<&str> = goal.split(['"', '“', '”']).step_by(2).collect();
    let is_prose = |word: &&str| !word.contains('@') && !word.contains("://") && !word.starts_with("www.");
    let prose = unquoted.join(" ").replace('\n', " ; ").split(' ').filter(is_prose).join(" ");
    prose.replace(" then ", ";").replace(" but ", ";").split([',', ';', '.', '!', '?']).any(|clause| {
        // "order number: 7" names a field, where "pay the bill: …" gives an order.
        let is_field = |key: &str| key.contains(' ') && !Phrases("the|my|a|an|and").occur_in(key);
        let key = clause.split_once([':', '=']).map(|(key, _)| if is_field(&fold(key)) { "" } else { key });
        verbs.occur_in(&words(&without_determiners(key.unwrap_or(clause))).take_while(|own| !NOT.has(own)).join(" "))
    })
}
