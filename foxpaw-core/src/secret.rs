//! Keeps passwords and card numbers out of everything that a run reports.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::RunState;
use crate::goal::is_card_number;
use crate::order::Arrange;
use crate::text::digits;

pub const MASK: &str = "•••";

/// A card keeps its last four digits, so that a person can tell which it is.
pub fn masked(value: &str) -> String {
    let number = digits(value);
    if is_card_number(value) { format!("•••• {}", &number[number.len() - 4..]) } else { MASK.into() }
}

/// Each spelling of a run's secrets, longest first.
pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn of(state: &RunState) -> Self {
        let is_secret = |at: usize| {
            state.requirements[at].is_sensitive()
                || state.placements.iter().any(|p| p.sensitive && p.parts.contains(&at))
        };
        let values = (0..state.requirements.len())
            .filter(|at| is_secret(*at))
            .filter_map(|at| state.requirements[at].value.as_deref());
        let mut spellings = Vec::new();
        for value in values {
            let in_query: String = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
            spellings.extend([value.into(), in_query.replace('+', "%20"), in_query]);
            if is_card_number(value) {
                let groups: Vec<String> =
                    digits(value).as_bytes().chunks(4).map(|group| String::from_utf8_lossy(group).into()).collect();
                spellings.extend(["", " ", "-", "+"].map(|between| groups.join(between)));
            }
        }
        spellings.retain(|spelling| !spelling.is_empty());
        spellings.arrange_by_key(|spelling| usize::MAX - spelling.len());
        Self(spellings)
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
