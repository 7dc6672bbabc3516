//! Keeps the cookies of an agent's containers out of what the agent is told, as a page may repeat one.

use std::collections::VecDeque;

use foxpaw_core::{Snapshot, shows_password};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::{Error, refuse};

/// A shorter cookie is a setting, such as `en-GB`, that a page may well show.
const SHORTEST_SECRET: usize = 12;
const MOST_KEPT: usize = 4096;

/// The values that have been seen, the latest last. One stays after its cookie has been replaced or its loan has
/// ended, because a page that was read earlier may still quote it.
#[derive(Default)]
pub struct Cookies(VecDeque<String>);

fn is_secret(value: &str) -> bool {
    value.len() >= SHORTEST_SECRET && value.contains(|c: char| c.is_ascii_digit())
}

/// Labels, values and quotes have a greatest length, so a text may break off in the middle of a secret. The start of a
/// cookie that holds an address is left alone, as the site's other addresses start in the same way.
fn sightings<'a>(secret: &str, text: &'a str) -> impl Iterator<Item = &'a str> {
    let is_address = secret.starts_with('/') || secret.starts_with("http");
    let start = &secret[..secret.ceil_char_boundary(SHORTEST_SECRET)];
    let cut_off = text.match_indices(start).filter_map(move |(at, _)| {
        let shared = text[at..].chars().zip(secret.chars()).take_while(|(own, other)| own == other);
        let (seen, rest) = text[at..].split_at(shared.map(|(own, _)| own.len_utf8()).sum());
        (is_secret(seen) && !is_address && !rest.starts_with(char::is_alphanumeric)).then_some(seen)
    });
    text.matches(secret).take(1).chain(cut_off)
}

impl Cookies {
    /// Takes note of a cookie's value, as it is stored and as a server would read it.
    pub fn note(&mut self, value: &str) {
        let stored = value.trim_matches('"');
        for spelling in [stored, &percent_decode_str(stored).decode_utf8_lossy()] {
            if is_secret(spelling) {
                self.0.retain(|known| known != spelling);
                self.0.push_back(spelling.into());
            }
        }
        self.0.drain(..self.0.len().saturating_sub(MOST_KEPT));
    }

    /// The longest spelling, or cut-off start of one, that the text shows.
    fn longest_in<'a>(&self, text: &'a str) -> Option<&'a str> {
        self.0.iter().flat_map(|secret| sightings(secret, text)).max_by_key(|seen| seen.len())
    }

    /// Masks them in every string.
    pub fn mask(&self, value: &mut Value) {
        match value {
            Value::String(text) => {
                // Masking a value that is part of a longer one first would leave the rest of that one showing.
                while let Some(seen) = self.longest_in(text) {
                    *text = text.replace(seen, "•••");
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.mask(item)),
            Value::Object(members) => members.values_mut().for_each(|member| self.mask(member)),
            _ => {}
        }
    }

    /// Refuses a picture that would show one, or a password.
    pub fn may_picture(&self, page: &Snapshot) -> Result<(), Error> {
        let frames = page.frames.iter().map(|frame| &frame.text);
        let mut texts = frames.chain([&page.text]).chain(page.controls.iter().map(|control| &control.value));
        if shows_password(page) || texts.any(|text| self.longest_in(text).is_some()) {
            refuse!("the page shows a password or a cookie, so no picture is taken: use snapshot or read_page");
        }
        Ok(())
    }
}

#[test]
fn each_spelling_of_a_secret_is_masked_whole_and_a_setting_is_not() {
    let mut cookies = Cookies::default();
    for value in ["token-0123456789", "token-0123456789-and-more", "\"s%3Aabc.0123456789\"", "en-GB"] {
        cookies.note(value);
    }
    let mut told = serde_json::json!({ "lines": ["token-0123456789-and-more", "s:abc.0123456789 in en-GB"] });
    cookies.mask(&mut told);
    assert_eq!(told["lines"], serde_json::json!(["•••", "••• in en-GB"]));
}

#[test]
fn a_secret_that_is_cut_short_is_masked_and_an_address_with_the_same_start_is_not() {
    let mut cookies = Cookies::default();
    for value in ["token-0123456789-and-more", "https://bank.test:8443/orders/7", "2030-01-02T10:15:00Z"] {
        cookies.note(value);
    }
    let kept = ["https://bank.test:8443/", "2030-01-02T10:30:00Z"];
    let mut told = serde_json::json!([["near=\"token-0123456789-a\" (required)", "Key token-012345"], kept]);
    cookies.mask(&mut told);
    assert_eq!(told, serde_json::json!([["near=\"•••\" (required)", "Key •••"], kept]));
}
