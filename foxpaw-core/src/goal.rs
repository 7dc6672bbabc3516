//! A goal: the parts that a run must fulfil, each of which gets a check.

mod clause;
mod prose;

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::concept::{Concept, Meaning};
use crate::date::Order;
use crate::text::{digits, fold, fold_identifier};
use crate::{Date, Error};

/// The longest goal, in bytes.
pub const MAX_GOAL_BYTES: usize = 65_536;
/// The most parts that a goal may have.
pub const MAX_PARTS: usize = 500;

/// What a requirement holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Text for a field, or the name of a choice.
    Value,
    /// A day.
    Date,
    /// Something to switch, choose or press.
    #[default]
    Setting,
}

/// What a setting asks for, where it is not "switch this on".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verb {
    /// Switch it off.
    Off,
    /// Press the control with this name.
    Press,
    /// Open the thing that these words describe.
    Open,
    /// The task itself, such as "register", which sending the form fulfils.
    Task,
    /// Put this many of the item in the cart.
    Add(u32),
    /// Empty the field, if the form has one.
    Blank,
}

/// One part of a goal. It has no `Debug`, as its value may be a secret.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Requirement {
    /// The goal's own words.
    pub text: String,
    /// The words that name the field.
    pub key: String,
    /// What it holds.
    pub kind: Kind,
    /// The value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// The day.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date: Option<Date>,
    /// What to do with a setting.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verb: Option<Verb>,
    /// A date as the goal spells it, for a field that takes plain text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub written: Option<String>,
    /// The value came from [`Goal::with_secrets`].
    #[serde(skip_serializing_if = "core::ops::Not::not")]
    pub secret: bool,
}

impl Requirement {
    /// Whether its value is a password, a card, a bank account or a national id, or was given as a secret.
    pub fn is_sensitive(&self) -> bool {
        let is_named = || Meaning::of(&fold(&self.key)).concepts.iter().any(|concept| concept.is_sensitive());
        self.value.as_ref().is_some_and(|value| self.secret || is_card_number(value) || is_named())
    }
}

/// 13 to 19 digits that pass the Luhn check.
pub(crate) fn is_card_number(text: &str) -> bool {
    let number = digits(text);
    let weigh = |(at, byte): (usize, u8)| {
        [u32::from(byte - b'0'), [0, 2, 4, 6, 8, 1, 3, 5, 7, 9][usize::from(byte - b'0')]][at % 2]
    };
    text.bytes().all(|b| b.is_ascii_digit() || b == b' ' || b == b'-')
        && (13..=19).contains(&number.len())
        && number.bytes().rev().enumerate().map(weigh).sum::<u32>() % 10 == 0
}

/// A parsed goal.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Goal {
    /// Its parts, in order.
    pub requirements: Vec<Requirement>,
    /// False if it forbids sending the form.
    pub submit: bool,
}

impl Goal {
    /// Reads a list of `key: value` parts, or prose. Words that fit no pattern become a setting, so that they get
    /// a check like any other part.
    pub fn parse(text: &str, today: Date, order: Order) -> Result<Self, Error> {
        if text.len() > MAX_GOAL_BYTES {
            return Err(Error::GoalTooLarge);
        }
        let mut reader =
            prose::Reader { goal: Self { requirements: Vec::new(), submit: true }, source: text, today, order };
        for clause in clause::split(text, today) {
            reader.clause(&clause);
        }
        reader.goal.finished()
    }

    /// Takes values as they are, so that one can hold anything.
    pub fn of_values(values: impl IntoIterator<Item = (String, String)>, submit: bool) -> Result<Self, Error> {
        let requirement = |(key, value): (String, String)| {
            let (text, key) = (alloc::format!("{key}: {value}"), fold_identifier(&key));
            match Date::try_from(value.clone()).ok().filter(|date| String::from(*date) == value) {
                Some(date) => Requirement {
                    text,
                    key,
                    kind: Kind::Date,
                    date: Some(date),
                    written: Some(value),
                    ..Default::default()
                },
                None => Requirement { text, key, kind: Kind::Value, value: Some(value), ..Default::default() },
            }
        };
        Self { requirements: values.into_iter().map(requirement).collect(), submit }.finished()
    }

    /// Adds fields that must be empty. One that the form does not have fails nothing.
    pub fn with_blanks<'a>(mut self, keys: impl IntoIterator<Item = &'a str>) -> Result<Self, Error> {
        self.requirements.extend(keys.into_iter().map(|key| Requirement {
            text: alloc::format!("{key}: (blank)"),
            key: fold_identifier(key),
            kind: Kind::Value,
            verb: Some(Verb::Blank),
            ..Default::default()
        }));
        self.finished()
    }

    /// Puts each secret in place of its `{{NAME}}` in the values. A secret is never parsed, and never reported.
    pub fn with_secrets(mut self, secrets: &[(String, String)]) -> Result<Self, Error> {
        for part in &mut self.requirements {
            let Some(value) = &mut part.value else { continue };
            let mut pieces = value.split("{{");
            let mut whole = String::from(pieces.next().unwrap_or_default());
            for piece in pieces {
                let known = |(name, rest)| Some((&secrets.iter().find(|(own, _)| own == name)?.1, rest));
                let secret = piece.split_once("}}").and_then(known);
                part.secret |= secret.is_some();
                whole.extend(secret.map_or(["{{", piece], |(secret, rest)| [secret, rest]));
            }
            *value = whole;
        }
        self.finished()
    }

    fn finished(mut self) -> Result<Self, Error> {
        // A password that looks like a date is still a password.
        let is_password =
            |key: &str| [Concept::Password, Concept::Pin].iter().any(|own| Meaning::of(&fold(key)).names(*own));
        for part in self.requirements.iter_mut().filter(|part| part.date.is_some() && is_password(&part.key)) {
            (part.kind, part.value) = (Kind::Value, part.written.take().or(part.date.map(String::from)));
            part.date = None;
        }
        let bytes: usize = self.requirements.iter().filter_map(|part| part.value.as_ref()).map(String::len).sum();
        if self.requirements.len() > MAX_PARTS || bytes > MAX_GOAL_BYTES { Err(Error::GoalTooLarge) } else { Ok(self) }
    }
}
