//! The parts of a goal that name a value or a setting, each of which gets a check.

use super::Target;
use crate::prelude::*;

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
    /// The value came from [`crate::Goal::with_secrets`].
    #[serde(skip_serializing_if = "is_false")]
    pub secret: bool,
}

impl Requirement {
    /// Whether its value is a password, a card, a bank account or a national id, or was given as a secret.
    pub fn is_sensitive(&self) -> bool {
        let is_named = || Meaning::of(&fold(&self.key)).concepts.iter().any(|concept| concept.is_sensitive());
        self.value.as_ref().is_some_and(|value| self.secret || is_card_number(value) || is_named())
    }

    /// A value that is taken as it is, so that it can hold anything.
    pub(crate) fn given(key: &str, value: String) -> Self {
        let (text, key) = (format!("{key}: {value}"), fold_identifier(key));
        let mut part = Self { text, key, ..Self::default() };
        match Date::try_from(value.clone()).ok().filter(|date| String::from(*date) == value) {
            Some(date) => (part.kind, part.date, part.written) = (Kind::Date, Some(date), Some(value)),
            None => (part.kind, part.value) = (Kind::Value, Some(value)),
        }
        part.settle_password();
        part
    }

    /// A field that must be empty, if the form has it.
    pub(crate) fn blank(key: &str) -> Self {
        let (text, key) = (format!("{key}: (blank)"), fold_identifier(key));
        Self { text, key, kind: Kind::Value, verb: Some(Verb::Blank), ..Self::default() }
    }

    /// Something to switch or to choose.
    pub(crate) fn setting(text: &str, key: &str, verb: Option<Verb>) -> Self {
        Self { text: text.into(), key: key.into(), verb, ..Self::default() }
    }

    /// Its value or its day.
    pub(crate) fn spelled(&self) -> Option<String> {
        self.value.clone().or(self.date.map(String::from))
    }

    /// A password that looks like a date is still a password.
    pub(crate) fn settle_password(&mut self) {
        let names = |own: &Concept| Meaning::of(&fold(&self.key)).names(*own);
        if self.date.is_some() && [Concept::Password, Concept::Pin].iter().any(names) {
            (self.kind, self.value) = (Kind::Value, self.written.take().or(self.date.map(String::from)));
            self.date = None;
        }
    }

    /// Puts each secret in place of its `{{NAME}}` in the value, which is then as it is to be typed.
    pub(crate) fn take_secrets(&mut self, secrets: &[(String, String)]) {
        let Some(value) = self.value.as_mut().filter(|_| !self.secret) else { return };
        let typed = |piece| match piece {
            Piece::Text(text) | Piece::Literal(text) => String::from(text),
            Piece::Name(name) => {
                let secret = secrets.iter().find(|(own, _)| own == name).inspect(|_| self.secret = true);
                secret.map_or_else(|| ["{{", name, "}}"].concat(), |(_, secret)| secret.clone())
            }
        };
        *value = pieces(value).into_iter().map(typed).collect();
    }
}

/// What becomes of what a field holds already.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mode {
    #[default]
    Replace,
    /// It stays, and the value joins it: after a text, or among several choices.
    Add,
    Prepend,
    /// The value is taken out of it.
    Remove,
}

/// One value of a `set`. A part whose verb is `Task` holds no value, but names the form.
#[derive(Clone, Default)]
pub struct Part {
    pub asked: Requirement,
    pub mode: Mode,
    /// What the field is said to hold now.
    pub was: Option<String>,
    /// The words of its field's text whose place it takes.
    pub replaces: Option<String>,
    /// Its field, where that is not left to matching.
    pub field: Option<Target>,
    /// It has been given in one object with the part before it, so the page decides their order.
    pub is_unordered: bool,
    /// Its key is meant as a label, so of two fields with that label neither is guessed at.
    pub is_strict: bool,
}

impl Part {
    /// Takes the name that its field's ref has turned out to stand for.
    pub fn take_name(&mut self) {
        let Some(field) = self.field.as_ref().filter(|own| own.key.is_some() && !own.name.is_empty()) else { return };
        let value = self.asked.text.split_once(": ").map_or("", |(_, value)| value);
        (self.asked.text, self.asked.key) = (format!("{}: {value}", field.name), fold_identifier(&field.name));
        self.asked.settle_password();
    }
}

impl From<Requirement> for Part {
    fn from(asked: Requirement) -> Self {
        Self { asked, ..Self::default() }
    }
}
