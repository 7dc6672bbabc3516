//! Keeps passwords and card numbers out of everything that a run reports.

use crate::prelude::*;

pub const MASK: &str = "•••";

/// 13 to 19 digits that pass the Luhn check.
pub fn is_card_number(text: &str) -> bool {
    let number = digits(text);
    let weigh = |(at, digit): (usize, usize)| [digit, [0, 2, 4, 6, 8, 1, 3, 5, 7, 9][digit]][at % 2];
    text.bytes().all(|b| b.is_ascii_digit() || b == b' ' || b == b'-')
        && (13..=19).contains(&number.len())
        && number.bytes().rev().map(|byte| usize::from(byte - b'0')).enumerate().map(weigh).sum::<usize>() % 10 == 0
}

/// A card keeps its last four digits, so that a person can tell which it is.
pub fn masked(value: &str) -> String {
    let number = digits(value);
    if is_card_number(value) { format!("•••• {}", &number[number.len() - 4..]) } else { MASK.into() }
}

/// Each spelling of a run's secrets, longest first.
#[derive(Clone, Default)]
pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn add(&mut self, value: &str) {
        if value.is_empty() || self.0.iter().any(|known| known == value) {
            return;
        }
        let in_query: String = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
        self.0.extend([value.into(), in_query.replace('+', "%20"), in_query]);
        if is_card_number(value) {
            let groups: Vec<String> =
                digits(value).as_bytes().chunks(4).map(|group| String::from_utf8_lossy(group).into()).collect();
            self.0.extend(["", " ", "-", "+"].map(|between| groups.join(between)));
        }
        self.0.arrange_by_key(|spelling| usize::MAX - spelling.len());
    }

    pub fn scrub(&self, text: &str) -> String {
        self.0.iter().fold(text.into(), |text: String, secret| {
            // A short secret, such as a card's code, is masked only where it stands alone.
            let is_apart = |neighbour: Option<char>| secret.len() > 5 || !neighbour.is_some_and(char::is_alphanumeric);
            let (mut clean, mut from) = (String::new(), 0);
            for (at, _) in text.match_indices(secret.as_str()) {
                if is_apart(text[..at].chars().next_back()) && is_apart(text[at + secret.len()..].chars().next()) {
                    clean.extend([&text[from..at], MASK]);
                    from = at + secret.len();
                }
            }
            clean + &text[from..]
        })
    }
}
