//! The written form of a plan. One table gives both its JSON Schema and the checks that a plan must pass.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde_json::Value;

use super::target::SORTS;

/// The most steps that a plan may have, counting those inside others.
pub const MAX_STEPS: usize = 500;
/// How deep `if` and `each` steps may lie inside each other.
pub const MAX_NESTING: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Text,
    Yes,
    Position,
    Role,
    Target,
    Row,
    Rows,
    Cells,
    Values,
    Condition,
    List,
    Steps,
}

/// A member's name, its shape, and what it means.
pub type Member = (&'static str, Shape, &'static str);

const IN: Member = ("in", Shape::Row, "The record to keep to.");
/// Each kind of step, the members that it needs besides, and those that it may have.
pub const STEPS: [(Member, &[Member], &[Member]); 15] = [
    (("go", Shape::Text, "Load an address of the same site."), &[], &[]),
    (("open", Shape::Target, "Find a section, a tab or a record, and open it. This only looks."), &[], &[]),
    (("create", Shape::Text, "Bring up the form for a new record of this kind."), &[], &[]),
    (("set", Shape::Values, "Give fields their values. A press or a submit sends them."), &[], &[IN]),
    (("add", Shape::Values, "Add to what fields hold: a line to a text, or a choice to a list."), &[], &[IN]),
    (("remove", Shape::Values, "Take choices out of lists."), &[], &[IN]),
    (
        ("press", Shape::Target, "Press a control once, and agree to a question that asks for no more."),
        &[],
        &[
            ("confirm", Shape::Text, "Words of a question to agree to, whatever else it asks."),
            ("answer", Shape::Text, "The answer to a prompt."),
        ],
    ),
    (("submit", Shape::Yes, "Send the form that has been filled in, by its own button."), &[], &[]),
    (("move", Shape::Text, "Drag this."), &[("to", Shape::Text, "Where to drop it.")], &[]),
    (
        ("read", Shape::List, "Return the rows of this list, or with true of the page's own, from all its pages."),
        &[],
        &[("where", Shape::Cells, "Only rows with these cells."), ("as", Shape::Text, "The name of the result.")],
    ),
    (
        ("download", Shape::Target, "Save the file that this link or button brings."),
        &[],
        &[("confirm", Shape::Text, "Words of a question to agree to, whatever else it asks.")],
    ),
    (("expect", Shape::Condition, "Stop unless the page shows this."), &[], &[IN]),
    (
        ("if", Shape::Condition, "Choose by what the page shows."),
        &[("then", Shape::Steps, "The steps if it does.")],
        &[("else", Shape::Steps, "The steps if it does not."), IN],
    ),
    (
        ("each", Shape::Row, "Fix the set of rows that fit, on all pages, and then work on each."),
        &[("do", Shape::Steps, "The steps for one row.")],
        &[("except", Shape::Rows, "Rows to leave out. Each must exist.")],
    ),
    (("say", Shape::Text, "A chore in plain words."), &[], &[]),
];

pub const TARGET: [Member; 5] = [
    ("name", Shape::Text, "Its label."),
    ("role", Shape::Role, "Its kind."),
    ("nth", Shape::Position, "Its place among those that fit, from 1; -1 is the last."),
    ("row", Shape::Row, "The record that it belongs to."),
    ("in", Shape::Text, "The dialog, section or menu that it is in."),
];

pub const COMPARISONS: [&str; 4] = ["not", "above", "below", "contains"];

pub fn roles() -> impl Iterator<Item = &'static str> {
    SORTS.iter().filter_map(|(_, names)| names.iter().next())
}

impl Shape {
    /// What to tell someone who wrote something else.
    pub fn wanted(self) -> &'static str {
        match self {
            Self::Text => "text that is not empty",
            Self::Yes => "true",
            Self::Position => "a whole number from 1, or -1",
            Self::Role => "one of button, link, tab, checkbox, radio, dropdown, textarea and field",
            Self::Target => "a name, or an object with any of name, role, nth, row and in",
            Self::Row => "the text of a cell, or an object of columns and their cells",
            Self::Rows => "a list of rows",
            Self::Cells => "an object of columns and their cells",
            Self::Values => "an object of fields and their values",
            Self::Condition => "text, true, false, or an object of labels and their values or comparisons",
            Self::List => "a name, or true",
            Self::Steps => "a list of steps",
        }
    }

    fn schema(self) -> String {
        let named = |name: &str| format!(r##""$ref":"#/$defs/{name}""##);
        match self {
            Self::Text => r#""type":"string","pattern":"\\S""#.into(),
            Self::Yes => r#""const":true"#.into(),
            Self::Position => r#""type":"integer","minimum":-1,"not":{"const":0}"#.into(),
            Self::Role => format!(r#""enum":{}"#, Value::from_iter(roles())),
            Self::Target => named("target"),
            Self::Row => format!(r#""anyOf":[{{{}}},{{{}}}]"#, Self::Text.schema(), Self::Cells.schema()),
            Self::Rows => format!(r#""type":"array","items":{{{}}}"#, Self::Row.schema()),
            Self::Cells => format!(r#""type":"object","additionalProperties":{{{}}}"#, named("plain")),
            Self::Values => named("values"),
            Self::Condition => named("condition"),
            Self::List => format!(r#""anyOf":[{{{}}},{{{}}}]"#, Self::Text.schema(), Self::Yes.schema()),
            Self::Steps => named("steps"),
        }
    }
}

fn object(required: &[Member], optional: &[Member]) -> String {
    let member = |(name, shape, says): &Member| format!(r#""{name}":{{"description":"{says}",{}}}"#, shape.schema());
    format!(
        r#"{{"type":"object","properties":{{{}}},"required":{},"additionalProperties":false}}"#,
        required.iter().chain(optional).map(member).collect::<Vec<_>>().join(","),
        Value::from_iter(required.iter().map(|(name, ..)| *name)),
    )
}

/// The JSON Schema of a plan, as JSON.
pub fn plan_schema() -> String {
    let step = |(own, needs, may): &(Member, &[Member], &[Member])| object(&[&[*own], *needs].concat(), may);
    let (steps, target) = (STEPS.iter().map(step).collect::<Vec<_>>().join(","), object(&[], &TARGET));
    let (text, tests) = (Shape::Text.schema(), Value::from_iter(COMPARISONS));
    format!(
        r##"{{"$schema":"https://json-schema.org/draft/2020-12/schema","title":"foxpaw plan",
        "description":"At most {MAX_STEPS} steps in all, {MAX_NESTING} deep.",
        "anyOf":[{{"$ref":"#/$defs/steps","minItems":1}},{{"type":"object","required":["steps"],"additionalProperties":false,
        "properties":{{"$schema":{{"type":"string"}},"steps":{{"$ref":"#/$defs/steps","minItems":1}},
        "never":{{"description":"Controls that no step may press.","type":"array","items":{{{text}}}}}}}}}],
        "$defs":{{"steps":{{"type":"array","maxItems":{MAX_STEPS},"items":{{"oneOf":[{steps}]}}}},
        "target":{{"anyOf":[{{{text}}},{{"allOf":[{target}],"anyOf":[{{"required":["name"]}},{{"required":["role"]}},{{"required":["row"]}}]}}]}},
        "plain":{{"type":["string","number","boolean"]}},
        "values":{{"type":"object","minProperties":1,"additionalProperties":{{"anyOf":[{{"$ref":"#/$defs/plain"}},
        {{"type":"array","items":{{"$ref":"#/$defs/plain"}}}}]}}}},
        "condition":{{"anyOf":[{{{text}}},{{"type":"boolean"}},{{"type":"object","minProperties":1,"additionalProperties":{{"anyOf":[
        {{"$ref":"#/$defs/plain"}},{{"type":"object","minProperties":1,"maxProperties":1,"propertyNames":{{"enum":{tests}}},
        "additionalProperties":{{"$ref":"#/$defs/plain"}}}}]}}}}]}}}}}}"##
    )
}
