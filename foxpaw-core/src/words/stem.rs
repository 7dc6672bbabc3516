//! English words without their endings, so that "assign" meets "Assignees" and "priced" meets "Price".

use crate::prelude::*;

const ENDINGS: [&str; 10] = ["ation", "ment", "ing", "ion", "ied", "ie", "ed", "ee", "e", "y"];

pub fn stem(word: &str) -> &str {
    let word = singular(word);
    let bare = ENDINGS.iter().find_map(|end| word.strip_suffix(end).filter(|rest| rest.len() >= 3)).unwrap_or(word);
    match bare.as_bytes() {
        [.., a, b] if a == b && a.is_ascii_alphabetic() => &bare[..bare.len() - 1],
        [_, _, _, .., b'i', b's' | b'z'] => &bare[..bare.len() - 1],
        _ => bare,
    }
}

pub fn is_kin(a: &str, b: &str) -> bool {
    stem(a) == stem(b)
}

/// Whether two words name one kind of thing. One may be short for the other, as "repo" is.
pub fn is_same_kind(a: &str, b: &str) -> bool {
    let (a, b) = (stem(a), stem(b));
    a == b || (a.len().min(b.len()) >= 4 && (a.starts_with(b) || b.starts_with(a)))
}

/// The words of a text that carry its meaning, folded.
pub fn content(text: &str) -> Vec<String> {
    words(&fold(text)).filter(|word| !EMPTY.has(word)).map(String::from).collect()
}

pub fn has_kin(all: &[String], word: &str) -> bool {
    all.iter().any(|own| is_kin(own, word))
}

pub fn has_kind(all: &[String], word: &str) -> bool {
    all.iter().any(|own| is_same_kind(own, word))
}

#[test]
fn endings_do_not_count_and_prefixes_do() {
    let kin = "assign assignees,category categories,priced price,delete deletion,stop stopped,initialise initialize";
    for (a, b) in kin.split(',').filter_map(|pair| pair.split_once(' ')) {
        assert!(is_kin(a, b), "{a} {b}");
    }
    assert!(!is_kin("publish", "unpublish") && !is_kin("104", "1041") && !is_kin("100", "10"));
}
