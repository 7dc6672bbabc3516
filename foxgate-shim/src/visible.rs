//! An action as a person should see it: nothing in it can hide, reorder or break the line that it is on.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::Serialize;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use crate::Input;
use crate::canonical::{Order, write};

/// The parts of an approval prompt.
#[derive(Serialize)]
#[non_exhaustive]
pub struct VisibleAction {
    /// Where it happens.
    pub site: String,
    /// What happens, as a sentence.
    pub what: String,
    /// Each field or argument, with its value.
    pub rows: Vec<(String, String)>,
    /// The scope, and the amount if there is one.
    pub scope: String,
}

/// A value as text, with each control or format character spelled `⟨U+XXXX⟩`.
pub fn visible_value(value: &Input) -> String {
    match value {
        Input::Text(units) if units.is_empty() => "\"\"".into(),
        Input::Text(units) => escape(&String::from_utf16_lossy(units)),
        _ => {
            let mut json = String::new();
            write(value, 0, Order::AsGiven, &mut json).map_or_else(|_| "(not JSON)".into(), |()| escape(&json))
        }
    }
}

/// Lays an action out for a prompt.
pub fn visible_action(action: &Input) -> VisibleAction {
    let (args, tool) = (action.get("args"), visible_value(action.get("tool")).replace('_', " "));
    let mut letters = tool.chars();
    let tool: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    let present = |value: &Input| (*value != Input::Missing).then(|| visible_value(value));
    let mut rows = match args.get("fields") {
        fields @ Input::Object(_) => rows_of(fields),
        other => present(other).map(|value| ("fields".into(), value)).into_iter().collect(),
    };
    rows.extend(rows_of(args).into_iter().filter(|(key, _)| key != "form" && key != "fields"));
    let form = present(args.get("form")).map(|form| format!(" {form}")).unwrap_or_default();
    let amount = present(action.get("amount")).map(|amount| format!(" Amount: {amount}.")).unwrap_or_default();
    VisibleAction {
        site: visible_value(action.get("domain")),
        what: format!("{tool}{form}."),
        rows,
        scope: format!("Scope: {}.{amount}", visible_value(action.get("scope"))),
    }
}

fn rows_of(object: &Input) -> Vec<(String, String)> {
    let Input::Object(members) = object else { return Vec::new() };
    members.iter().map(|(key, value)| (visible_value(&Input::Text(key.clone())), visible_value(value))).collect()
}

fn escape(text: &str) -> String {
    use GeneralCategory::{Control, Format, LineSeparator, ParagraphSeparator};
    let spell = |c: char| match c.general_category() {
        Control | Format | LineSeparator | ParagraphSeparator => format!("⟨U+{:04X}⟩", u32::from(c)),
        _ => c.into(),
    };
    text.chars().map(spell).collect()
}
