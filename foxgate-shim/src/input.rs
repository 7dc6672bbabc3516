//! A caller's value, copied before anyone can change it, and not yet validated.

use alloc::string::String;
use alloc::vec::Vec;

use serde_json::Value;

/// Anything that a caller may pass, JSON or not. Text is UTF-16, so that a lone surrogate keeps its digest.
#[derive(Clone, PartialEq)]
pub enum Input {
    /// JavaScript's `undefined`.
    Missing,
    /// `null`.
    Null,
    /// A boolean.
    Bool(bool),
    /// A number, finite or not.
    Number(f64),
    /// A string.
    Text(Vec<u16>),
    /// An array.
    List(Vec<Input>),
    /// A plain object, in its own key order.
    Object(Vec<(Vec<u16>, Input)>),
    /// A function, a class instance, a cycle, or anything else with no JSON form.
    Foreign,
    /// A value that was too large to copy.
    Oversized,
}

impl Input {
    /// An object's member. An absent one is [`Input::Missing`].
    pub fn get(&self, key: &str) -> &Self {
        let Self::Object(members) = self else { return &Self::Missing };
        let found = members.iter().find(|(name, _)| name.iter().copied().eq(key.encode_utf16()));
        found.map_or(&Self::Missing, |(_, value)| value)
    }

    /// The string, if it is one and is well formed.
    pub fn text(&self) -> Option<String> {
        if let Self::Text(units) = self { String::from_utf16(units).ok() } else { None }
    }

    pub(crate) fn is_object_of(&self, keys: &[&str]) -> bool {
        let known = |name: &[u16]| keys.iter().any(|key| key.encode_utf16().eq(name.iter().copied()));
        matches!(self, Self::Object(members) if members.iter().all(|(name, _)| known(name)))
    }

    pub(crate) fn finite(&self) -> Option<f64> {
        if let Self::Number(number) = *self { number.is_finite().then_some(number) } else { None }
    }

    /// A safe integer that is not negative.
    pub(crate) fn count(&self) -> Option<u64> {
        self.finite()
            .filter(|n| (0.0..=9_007_199_254_740_991.0).contains(n) && *n as u64 as f64 == *n)
            .map(|n| n as u64)
    }

    pub(crate) fn texts(&self) -> Option<Vec<String>> {
        if let Self::List(items) = self { items.iter().map(Self::text).collect() } else { None }
    }

    /// A string that names a variant of `T`.
    pub(crate) fn word<T: serde::de::DeserializeOwned>(&self) -> Option<T> {
        T::deserialize(serde::de::value::StringDeserializer::<serde::de::value::Error>::new(self.text()?)).ok()
    }

    /// `Some(None)` if absent, `None` if present and refused by `read`.
    pub(crate) fn optional<T>(&self, read: impl FnOnce(&Self) -> Option<T>) -> Option<Option<T>> {
        if *self == Self::Missing { Some(None) } else { read(self).map(Some) }
    }
}

impl From<Value> for Input {
    fn from(value: Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(flag),
            Value::Number(number) => number.as_f64().map_or(Self::Foreign, Self::Number),
            Value::String(text) => Self::Text(text.encode_utf16().collect()),
            Value::Array(items) => Self::List(items.into_iter().map(Self::from).collect()),
            Value::Object(map) => {
                Self::Object(map.into_iter().map(|(key, value)| (key.encode_utf16().collect(), value.into())).collect())
            }
        }
    }
}
