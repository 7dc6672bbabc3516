//! `{{name}}`, `{{name.Column}}` and `{{name | format}}`, and the places in a step where one may stand.

use serde_json::Value;

use crate::Error;

#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    /// As it is written, with its braces.
    pub written: String,
    pub name: String,
    pub column: Option<String>,
    pub format: Option<String>,
}

/// What a text of a step is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Seat {
    /// It is typed or chosen.
    Value,
    /// It names a record, or is looked for.
    Sought,
    /// It is compared with the cells of a column.
    Test,
    /// It says what to do: a control, an address, or words.
    Order,
}

/// The references in a text. `{{{{name}}}}` stands for its own braces, as in a recipe.
pub fn references(text: &str) -> Vec<Reference> {
    let found = |(end, _): (usize, &str)| {
        let start = text[..end].rfind("{{")?;
        let inner = Some(&text[start + 2..end]).filter(|own| !own.contains(['{', '}']))?;
        let is_literal = text[..start].ends_with("{{") && text[end + 2..].starts_with("}}");
        let (path, format) = inner.split_once('|').map_or((inner, None), |(path, own)| (path, Some(own.trim().into())));
        let (name, column) = path.split_once('.').map_or((path, None), |(name, own)| (name, Some(own.trim().into())));
        (!is_literal).then(|| Reference {
            written: text[start..end + 2].into(),
            name: name.trim().into(),
            column,
            format,
        })
    };
    text.match_indices("}}").filter_map(found).collect()
}

/// The one reference that a text is.
pub fn whole(text: &str) -> Option<Reference> {
    references(text).pop().filter(|own| own.written == text.trim())
}

type Visit<'a> = &'a mut dyn FnMut(&mut Value, Seat) -> Result<(), Error>;

fn within(value: &mut Value, seat: Seat, visit: Visit) -> Result<(), Error> {
    match value {
        Value::String(_) => visit(value, seat),
        Value::Array(items) => items.iter_mut().try_for_each(|item| within(item, seat, visit)),
        Value::Object(members) => {
            let is_pair = seat == Seat::Value && members.contains_key("field") && members.contains_key("value");
            members.iter_mut().try_for_each(|(name, own)| {
                visit(&mut name.as_str().into(), Seat::Order)?;
                let seat = match (seat, &**name) {
                    (Seat::Value, "field") if is_pair => Seat::Order,
                    (Seat::Order, "row")
                    | (Seat::Test, "not" | "above" | "below" | "atLeast" | "atMost" | "contains") => Seat::Sought,
                    (Seat::Sought, _) => Seat::Test,
                    _ => seat,
                };
                within(own, seat, visit)
            })
        }
        _ => Ok(()),
    }
}

/// Calls `visit` with each text of a step. What it does to a member's name is not kept.
pub fn each_text(step: &mut Value, visit: Visit) -> Result<(), Error> {
    step.as_object_mut().into_iter().flatten().try_for_each(|(member, own)| match &**member {
        "do" | "then" | "else" => {
            own.as_array_mut().into_iter().flatten().try_for_each(|inner| each_text(inner, visit))
        }
        "set" | "add" | "remove" => within(own, Seat::Value, visit),
        "in" | "where" | "each" | "except" | "expect" | "if" | "wait" | "move" => within(own, Seat::Sought, visit),
        // An `open` only ever looks.
        "open" if own.is_string() => visit(own, Seat::Sought),
        _ => within(own, Seat::Order, visit),
    })
}

/// Each text of some steps, with what it is for.
pub fn texts_in(steps: &[Value]) -> Vec<(String, Seat)> {
    let mut all = Vec::new();
    for mut step in steps.iter().cloned() {
        _ = each_text(&mut step, &mut |text, seat| {
            all.extend(text.as_str().map(|own| (own.to_owned(), seat)));
            Ok(())
        });
    }
    all
}

/// Each reference of some steps, with what its text is for.
pub fn references_in(steps: &[Value]) -> Vec<(Reference, Seat)> {
    texts_in(steps).iter().flat_map(|(text, seat)| references(text).into_iter().map(|own| (own, *seat))).collect()
}
