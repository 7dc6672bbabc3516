//! Boxes that are ticked to say no.

use crate::prelude::*;

/// Whether ticking the box of this label declines what `key` names, as "Do not send me news" does for "news".
pub fn is_inverted(label: &str, key: &str) -> bool {
    let key = fold(key);
    let (subject, label) = (Meaning::of(&key), label.replace("thanks,", "thanks"));
    let declines = |clause: &str| {
        let clause = fold(clause);

        let has_word = |part: &str| words(part).any(|word| subject.words.iter().any(|own| own == singular(word)));
        let names = |part: &str| has_word(part) || Meaning::of(part).concepts.iter().any(|own| subject.names(*own));
        REFUSING.find_in(&clause).is_some_and(|at| names(&clause[at..]) && !names(&clause[..at]))
    };
    !REFUSING.occur_in(&key) && label.split([',', '.', ';', '(']).flat_map(|part| part.split(" and ")).any(declines)
}

#[test]
fn a_refusal_turns_round_only_what_it_refuses() {
    let inverted =
        ["Do not send me the newsletter", "Tick if you don't want our newsletter", "No thanks, no newsletter"];
    let plain = ["Send me the newsletter", "Newsletter (no spam)", "I am not a robot and I want the newsletter"];
    assert_eq!(inverted.map(|label| is_inverted(label, "newsletter")), [true; 3]);
    assert_eq!(plain.map(|label| is_inverted(label, "newsletter")), [false; 3]);
    assert!(!is_inverted("Do not contact me", "do not contact"));
}
