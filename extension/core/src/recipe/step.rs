//! One step as a few labelled texts, which a person can edit with no knowledge of its JSON.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tsify::Tsify;

use crate::{Error, refuse};

/// One text of a step.
#[derive(Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct StepText {
    /// What it is, such as "Button".
    pub label: String,
    /// As it stands.
    pub text: String,
}

type Visit<'a> = &'a mut dyn FnMut(&str, String) -> String;

fn label_of<'a>(member: &'a str, outer: &'a str) -> &'a str {
    match member {
        "press" | "download" | "hover" => "Button or link",
        "open" => "Link, tab or record",
        "in" if outer.is_empty() => "Record",
        "in" => "Section",
        "row" | "each" | "except" => "Record",
        "expect" | "wait" | "if" => "Text on the page",
        "set" | "add" | "remove" | "value" => "Value",
        "field" => "Field",
        "go" => "Address",
        "create" => "Kind of record",
        "move" => "Card",
        "to" => "Column",
        "name" => outer,
        other => other,
    }
}

fn rewritten(value: &Value, label: &str, visit: Visit) -> Value {
    match value {
        Value::String(text) => visit(label, text.clone()).into(),
        Value::Bool(_) | Value::Number(_) if label == "Value" => {
            let old = value.to_string();
            Some(visit(label, old.clone())).filter(|own| *own != old).map_or(value.clone(), Value::from)
        }
        Value::Array(items) if label == "Value" && items.iter().all(Value::is_object) => {
            items.iter().map(|own| rewritten(own, "Pair", visit)).collect()
        }
        Value::Array(items) => items.iter().map(|own| rewritten(own, label, visit)).collect(),
        Value::Object(members) => {
            let member = |(name, own): (&String, &Value)| match &**name {
                _ if label == "Value" => (visit("Field", name.clone()), rewritten(own, label, visit)),
                "role" => (name.clone(), own.clone()),
                "do" | "then" | "else" => (name.clone(), rewritten(own, "", visit)),
                _ => (name.clone(), rewritten(own, label_of(name, label), visit)),
            };
            members.iter().map(member).collect::<Map<_, _>>().into()
        }
        other => other.clone(),
    }
}

/// The texts of a step, in a fixed order.
pub fn texts_in(step: &Value) -> Vec<StepText> {
    let mut all = Vec::new();
    rewritten(step, "", &mut |label, text| {
        all.push(StepText { label: label.into(), text: text.clone() });
        text
    });
    all
}

pub fn with_texts(step: &Value, texts: Vec<String>) -> Value {
    let mut texts = texts.into_iter();
    rewritten(step, "", &mut |_, old| texts.next().unwrap_or(old))
}

/// A new step, whose texts are yet to be given.
pub fn blank(kind: &str) -> Result<Value, Error> {
    Ok(match kind {
        "set" => json!({ "set": { "Field": "Value" } }),
        "submit" => json!({ "submit": true }),
        "open" | "press" | "expect" | "download" | "create" => json!({ kind: "…" }),
        _ => refuse!("there is no step \"{kind}\""),
    })
}
