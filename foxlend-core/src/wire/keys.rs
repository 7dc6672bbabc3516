//! The names in a request's body, by which a filter is told from a write to the same address.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde_json::Value;

use super::Body;
use super::address::is_id;

const KEY_CHARS: usize = 60;
/// A body with more is data all through.
const MOST_KEYS: usize = 300;

/// A map may be keyed by ids, or by what somebody typed, and no shape holds either.
fn plain(key: &str) -> String {
    let is_name = key.len() <= KEY_CHARS && key.chars().all(|c| c.is_ascii_alphanumeric() || "_-.:$[]".contains(c));
    let is_figure = |c: char| c.is_ascii_digit();
    match is_name && !is_id(key) {
        true if key.contains(is_figure) => {
            key.split(is_figure).filter(|run| !run.is_empty()).collect::<Vec<_>>().join("*")
        }
        true => key.into(),
        false => "*".into(),
    }
}

/// The members of an object, or of each object in a list.
fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    let all = value.as_array().map_or(core::slice::from_ref(value), Vec::as_slice);
    all.iter().filter_map(Value::as_object).flatten()
}

/// The names of the outer two levels, in order. `None` if there are too many.
pub fn of(body: &Body) -> Option<Vec<String>> {
    let mut keys = BTreeSet::new();
    match body {
        Body::Form(pairs) => keys.extend(pairs.iter().map(|(name, _)| plain(name))),
        Body::Text(text) => {
            for (name, member) in members(&serde_json::from_str(text).unwrap_or_default()) {
                let name = plain(name);
                keys.extend(members(member).map(|(inner, _)| format!("{name}.{}", plain(inner))));
                keys.insert(name);
            }
        }
        Body::None | Body::Unread => {}
    }
    (keys.len() <= MOST_KEYS).then(|| keys.into_iter().collect())
}
