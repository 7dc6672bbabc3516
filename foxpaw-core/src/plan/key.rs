//! A key, with those that are held for it.

use crate::prelude::*;

/// Each key's name in a browser's events, and what else people call it.
#[rustfmt::skip]
const NAMED: [(&str, &str); 15] = [
    ("Enter", "return"), ("Escape", "esc"), ("Tab", "tab"), (" ", "space"), ("Backspace", "backspace"), ("Delete", "del"),
    ("Insert", "ins"), ("ArrowUp", "up"), ("ArrowDown", "down"), ("ArrowLeft", "left"), ("ArrowRight", "right"),
    ("Home", "home"), ("End", "end"), ("PageUp", "pgup"), ("PageDown", "pgdn"),
];
const HELD: [(&str, &str); 4] = [("Control", "ctrl"), ("Alt", "option"), ("Shift", "shift"), ("Meta", "cmd")];

fn among(names: &[(&'static str, &str)], given: &str) -> Option<&'static str> {
    names
        .iter()
        .find(|(own, other)| given.eq_ignore_ascii_case(own) || given.eq_ignore_ascii_case(other))
        .map(|own| own.0)
}

/// As a browser spells it: `Control+Enter` for "ctrl+return".
pub fn chord(given: &str) -> Option<String> {
    let (held, key) =
        given.split_at(given[..given.len() - given.chars().last()?.len_utf8()].rfind('+').map_or(0, |at| at + 1));
    let held: Vec<&str> = held.split_terminator('+').map(|name| among(&HELD, name.trim())).collect::<Option<_>>()?;
    let function = key.strip_prefix(['F', 'f']).and_then(|nth| nth.parse().ok()).filter(|nth| (1..=12).contains(nth));
    let key = match among(&NAMED, key.trim()) {
        Some(name) => name.into(),
        None if key.chars().count() == 1 && !held.is_empty() && !held.contains(&"Shift") => key.to_lowercase(),
        None if key.chars().count() == 1 => key.into(),
        None => function.map(|nth: u8| format!("F{nth}"))?,
    };
    Some(held.into_iter().chain([key.as_str()]).join("+"))
}

pub fn key_name(chord: &str) -> String {
    format!("the key {}", chord.replace(' ', "Space"))
}

/// Whether it only moves the focus or a selection. Any other key may be a page's shortcut for sending or deleting.
pub fn only_moves(chord: &str) -> bool {
    let key = chord.strip_prefix("Shift+").unwrap_or(chord);
    matches!(key, "Escape" | "Tab" | "Home" | "End" | "PageUp" | "PageDown") || key.starts_with("Arrow")
}

#[test]
fn a_key_is_read_as_people_spell_it() {
    let read = ["ctrl+return", "esc", "Cmd+S", "+", "Ctrl++", "f5", "Space", "hello", "Hyper+x", "F13"]
        .map(|own| chord(own).unwrap_or_default());
    assert_eq!(read, ["Control+Enter", "Escape", "Meta+s", "+", "Control++", "F5", " ", "", "", ""]);
}
