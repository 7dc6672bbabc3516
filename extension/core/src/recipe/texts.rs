//! The texts of a recipe's steps.

use foxpaw_core::Recipe;
use serde_json::Value;

/// Calls `visit` with each text in some steps, the member of the step that holds it, and its own key.
fn each_text(value: &mut Value, member: &str, key: &str, visit: &mut dyn FnMut(&mut String, &str, &str)) {
    match value {
        Value::String(text) => visit(text, member, key),
        Value::Array(items) => items.iter_mut().for_each(|item| each_text(item, member, key, visit)),
        // In a list of values, each names its field beside it.
        Value::Object(members)
            if matches!(member, "set" | "add" | "remove")
                && members.contains_key("field")
                && members.contains_key("value") =>
        {
            let field = members["field"].as_str().or(members["field"]["name"].as_str()).unwrap_or("value").to_owned();
            each_text(&mut members["value"], member, &field, visit);
        }
        Value::Object(members) => members.iter_mut().for_each(|(name, own)| {
            each_text(own, if matches!(member, "" | "do" | "then" | "else") { name } else { member }, name, visit)
        }),
        _ => {}
    }
}

pub fn has_words(steps: &[Value]) -> bool {
    let inner = |step: &Value| {
        ["do", "then", "else"].iter().any(|own| step[own].as_array().is_some_and(|steps| has_words(steps)))
    };
    steps.iter().any(|step| step.get("say").is_some() || inner(step))
}

pub fn texts_of(recipe: &mut Recipe, mut visit: impl FnMut(&mut String, &str, &str)) {
    recipe.steps.iter_mut().for_each(|step| each_text(step, "", "", &mut visit));
}

/// `text` with `new` wherever `old` stands in it as a whole. `joins` are the other characters that make a word go on.
pub fn replaced(text: &str, old: &str, new: &str, joins: &str) -> String {
    let goes_on = |next: Option<char>| next.is_some_and(|own| own.is_alphanumeric() || joins.contains(own));
    let (mut whole, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices(old) {
        if !goes_on(text[..at].chars().next_back()) && !goes_on(text[at + old.len()..].chars().next()) {
            whole.extend([&text[done..at], new]);
            done = at + old.len();
        }
    }
    whole + &text[done..]
}
