//! Whether the request that a press started carried a step's values. A page could forge it, so it can fail a run, but
//! it proves only a field that no record shows.

use serde_json::Value;

use super::{Expected, Shape};
use crate::prelude::*;

/// How deep a body is read.
const DEEPEST: usize = 12;

/// Each name and value in the bodies, folded.
pub struct Carried(Vec<(String, String)>);

impl Carried {
    pub fn by(bodies: &[String]) -> Self {
        let mut all = Self(Vec::new());
        for body in bodies {
            match serde_json::from_str(body) {
                Ok(json) => all.add("", &json, 0),
                Err(_) if body.contains(char::is_whitespace) || !body.contains('=') => {
                    all.0.push((String::new(), fold(body)))
                }
                Err(_) => url::form_urlencoded::parse(body.as_bytes())
                    .for_each(|(name, text)| all.add(&name, &Value::from(text), 0)),
            }
        }
        all
    }

    fn add(&mut self, name: &str, value: &Value, depth: usize) {
        let inner =
            value.as_str().filter(|text| text.starts_with(['{', '['])).and_then(|text| serde_json::from_str(text).ok());
        match inner.as_ref().unwrap_or(value) {
            _ if depth > DEEPEST => {}
            Value::Object(members) => members.iter().for_each(|(name, own)| self.add(name, own, depth + 1)),
            Value::Array(items) if !items.is_empty() => items.iter().for_each(|own| self.add(name, own, depth + 1)),
            Value::Array(_) | Value::Null => self.0.push((fold_identifier(name), String::new())),
            Value::String(text) => self.0.push((fold_identifier(name), fold(text))),
            own => self.0.push((fold_identifier(name), fold(&own.to_string()))),
        }
    }

    /// Whether the words are there in their order, outside of `others`. An editor may put markup between them.
    fn has(&self, text: &str, others: &[String]) -> bool {
        let text = fold(text);
        let mut all =
            self.0.iter().filter(|(_, own)| *own == text || !others.contains(own)).flat_map(|(_, own)| words(own));
        !text.is_empty() && words(&text).all(|word| all.any(|own| own == word))
    }

    /// What was sent under the field's own name.
    fn under(&self, value: &Expected) -> Vec<&str> {
        let names = [fold_identifier(&value.name), fold(&value.label)];
        let bare = |name: &str| String::from(singular(name.trim_end_matches(" id").trim_end_matches(" ids")));
        let is_own = |name: &str| names.iter().any(|own| !own.is_empty() && bare(name) == singular(own));
        self.0.iter().filter(|(name, _)| is_own(name)).map(|(_, text)| text.as_str()).collect()
    }

    fn finding(&self, value: &Expected, texts: &[String]) -> Option<bool> {
        let (own, figure) = (self.under(value), digits(value.text()));
        let is_unchanged = !own.is_empty() && own.iter().all(|text| text.is_empty() || *text == fold(&value.was));
        // A price may go in cents, and a phone number without its spaces or its leading zero.
        let has_figure =
            || self.0.iter().any(|(_, own)| has_digit(own) && digits(own).contains(figure.trim_matches('0')));
        let is_run_in = || self.0.iter().any(|(_, own)| own.replace(' ', "").contains(&squash(value.text())));
        match (value.shape, truth(value.text())) {
            (Shape::Choice, Some(is_on)) => own.last().and_then(|text| truth(text)).map(|sent| sent == is_on),
            _ if value.shape == Shape::Without || fold(value.text()).is_empty() => None,
            _ if value.texts.iter().all(|text| self.has(text, texts)) => Some(true),
            _ if is_unchanged && fold(value.text()) != fold(&value.was) => Some(false),
            (Shape::Text, _) if !figure.is_empty() && !value.is_written() => {
                Some(has_figure()).filter(|has| *has || own.is_empty() && self.has(&value.was, texts))
            }
            // A choice may go by its id.
            (Shape::Text, _) => (!is_run_in()).then_some(false),
            _ => None,
        }
    }

    /// Notes which of the values went. Nothing is known of a request that is not the form's, which it is if it has one
    /// of the form's `texts` or a field's name.
    pub fn judge(&self, values: &mut [Expected], texts: &[String]) {
        let texts: Vec<String> = texts.iter().map(|text| fold(text)).filter(|text| text.len() > 1).collect();
        let has_text = texts.iter().any(|text| self.0.iter().any(|(_, own)| own == text));
        if has_text || values.iter().any(|own| !self.under(own).is_empty()) {
            values.iter_mut().for_each(|value| value.is_carried = self.finding(value, &texts));
        }
    }
}
