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

impl Cookies {
    /// Takes note of a cookie's value, as it is stored and as a server would read it.
    pub fn note(&mut self, value: &str) {
        let stored = value.trim_matches('"');
        for spelling in [stored, &percent_decode_str(stored).decode_utf8_lossy()] {
            if spelling.len() >= SHORTEST_SECRET && spelling.contains(|c: char| c.is_ascii_digit()) {
                self.0.retain(|known| known != spelling);
                self.0.push_back(spelling.into());
            }
        }
        self.0.drain(..self.0.len().saturating_sub(MOST_KEPT));
    }

    fn within<'a>(&'a self, text: &str) -> impl Iterator<Item = &'a String> {
        self.0.iter().filter(move |secret| text.contains(*secret))
    }

    /// Masks them in every string.
    pub fn mask(&self, value: &mut Value) {
        match value {
            Value::String(text) => {
                // Masking a value that is part of a longer one first would leave the rest of that one showing.
                let mut found: Vec<&String> = self.within(text).collect();
                found.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
                found.into_iter().for_each(|secret| *text = text.replace(secret, "•••"));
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
        if shows_password(page) || texts.any(|text| self.within(text).next().is_some()) {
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
