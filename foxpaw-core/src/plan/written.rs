//! A plan as JSON: serde reads and writes it, and schemars describes it from the comments here.
//!
//! A fault names its step, and quotes no value, as one may be a secret.

mod listing;
mod reading;
mod unique;

use schemars::JsonSchema;
use serde_json::Number;

use super::Sort;
use crate::prelude::*;

pub use self::listing::{branching, target as listed_target};
pub use self::reading::{PlanError, parsed, read, read_steps};
pub use self::unique::json_of;

/// The longest plan, in bytes of JSON.
pub const MAX_PLAN_BYTES: usize = 262_144;
/// The most steps that a plan may have, counting those inside others.
pub const MAX_STEPS: usize = 500;
/// How deep `if` and `each` steps may lie inside each other.
pub const MAX_NESTING: usize = 4;

/// The longest `wait`.
const MAX_SECONDS: u32 = 3600;

/// Declares values that have one of several shapes, each with what to tell someone who wrote something else.
macro_rules! shapes {
    ($($(#[$doc:meta])* $name:ident, $wanted:literal { $($variant:tt)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Serialize, Deserialize, JsonSchema)]
        #[serde(untagged, deny_unknown_fields, expecting = $wanted)]
        pub enum $name { $($variant)* }
    )*};
}

/// Declares objects that take no other members, and leave out those that have no value.
macro_rules! objects {
    ($($(#[$doc:meta])* $name:ident { $($(#[$says:meta])* $needed:ident: $kind:ty),* ; $($(#[$tells:meta])* $optional:ident: $shape:ty),* })*) => {$(
        #[derive(Clone, Serialize, Deserialize, JsonSchema)]
        $(#[$doc])*
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($(#[$says])* pub $needed: $kind,)*
            $($(#[$tells])* #[serde(skip_serializing_if = "Option::is_none")] pub $optional: Option<$shape>,)*
        }
    )*};
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", expecting = "text that is not empty")]
#[schemars(inline, !try_from, extend("pattern" = "\\S"))]
pub struct Text(pub String);

impl TryFrom<String> for Text {
    type Error = &'static str;
    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.trim().is_empty() { Err("text that is not empty") } else { Ok(Self(text)) }
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "bool")]
#[schemars(inline, !try_from, extend("const" = true))]
pub struct True(bool);

impl TryFrom<bool> for True {
    type Error = &'static str;
    fn try_from(is_true: bool) -> Result<Self, Self::Error> {
        if is_true { Ok(Self(true)) } else { Err("true") }
    }
}

shapes! {
    Plain, "text, a number, true or false" { Text(String), Number(Number), Truth(bool) }
    TextOrTrue, "text, or true" { Text(Text), True(True) }
    /// A value as it is; a list, of which any will do; null, for an empty one; or comparisons, which must all hold.
    Test, "a value, a list of values, null, or an object with any of not, above, below, atLeast, atMost and contains" {
        Is(Plain), Any(#[schemars(length(min = 1))] Vec<Plain>), Empty(()), Compared(Box<Comparisons>)
    }

    /// A record: the whole text of one of its cells, or its cells under their columns.
    Row, "the text of a cell, or an object of columns and their cells" { Name(Text), Cells(BTreeMap<String, Test>) }
    /// A control: its label, narrowed if need be.
    Target, "a name, an object with a ref, or one with any of name, role, nth, row and in" { Name(Text), Ref(Reference), Narrowed(Box<Narrowed>) }
    /// A list picks several choices, and null empties the field if the form has it.
    Given, "a value, a list of values, or null" { One(Plain), Several(Vec<Plain>), Nothing(()) }
    Values, "an object of fields and their values, or a list of objects with field and value" {
        ByLabel(#[schemars(extend("minProperties" = 1))] BTreeMap<String, Given>),
        Listed(#[schemars(length(min = 1))] Vec<Assignment>)
    }
    /// Text that the page shows; labels with their values; or, with `in`, whether that record is there.
    Condition, "text, true, false, or an object of labels and their values or comparisons" {
        Text(Text), Exists(bool), Labels(#[schemars(extend("minProperties" = 1))] BTreeMap<String, Test>)
    }
}

objects! {
    #[schemars(extend("anyOf" = [{ "required": ["name"] }, { "required": ["role"] }, { "required": ["row"] }]))]
    Narrowed { ;
        /// Its label.
        name: Text,
        /// Its kind.
        role: Sort,
        /// Its place among those that fit, from 1; -1 is the last.
        #[schemars(range(min = -1), extend("not" = { "const": 0 }))]
        nth: i32,
        /// The record that it belongs to.
        row: Row,
        /// The dialog, section or menu that it is in.
        r#in: Text
    }
    /// A control of a snapshot of the page that the run starts on.
    Reference { r#ref: Text; }

    #[schemars(extend("minProperties" = 1))]
    Comparisons { ;
        not: Test, above: Plain, below: Plain, contains: Plain,
        #[serde(rename = "atLeast")] at_least: Plain,
        #[serde(rename = "atMost")] at_most: Plain
    }

    Assignment { field: Target, value: Given;
        /// What the field must hold beforehand.
        was: String,
        /// In an `add`: put the text before what the field holds.
        first: True,
        /// In an `add`: put the text in the place of these words, which the field must hold once.
        replaces: Text
    }
    /// Load an address of the same site.
    Go { go: Text; }
    /// Find a section, a tab or a record, and open it. This only looks.
    Open { open: Target; }
    /// Bring up the form for a new record of this kind.
    Create { create: Text; }
    /// Give fields their values. A press or a submit sends them.
    Set { set: Values; r#in: Row,
        /// Words of the form's button or heading, where the page has several forms.
        form: Text
    }
    /// Add to what fields hold: a line to a text, or a choice to a list.
    Add { add: Values; r#in: Row }
    /// Take choices out of lists.
    Remove { remove: Values; r#in: Row }
    /// Press a control once.
    Press { press: Target; r#in: Row,
        /// Words of a question to agree to, whatever else it asks; or true for one that asks for no more.
        confirm: TextOrTrue,
        /// The answer to a prompt.
        answer: Text
    }
    /// Send the form that has been filled in, by its own button.
    Submit { submit: True; }
    /// Press a key, such as Escape or Control+Enter, where the focus is or on a control.
    Key { key: Text; on: Target }
    /// Rest the pointer on a control or a record.
    Hover { hover: Target; }
    /// Go to the page before this one.
    Back { back: True; }
    /// Wait until the page shows this.
    Wait { wait: Condition; r#in: Row,
        /// 30 by default.
        #[schemars(range(min = 1, max = MAX_SECONDS))] seconds: u32,
        /// Load the page again now and then. One with no scripts always is.
        reload: True
    }
    /// Drag and drop.
    Move { r#move: Text, to: Text; }
    /// Return the rows of this list, or with true of the page's own, from all its pages.
    Read { read: TextOrTrue; r#where: BTreeMap<String, Test>, r#as: Text,
        /// Also return the address of each row's page.
        pages: True
    }
    /// Save the file that this link or button brings.
    Download { download: Target; r#in: Row, confirm: TextOrTrue }
    /// Stop unless the page shows this.
    Expect { expect: Condition; r#in: Row }
    /// Choose by what the page shows.
    If { r#if: Condition, #[schemars(with = "Vec<Step>")] then: Vec<serde_json::Value>;
        #[schemars(with = "Option<Vec<Step>>")] r#else: Vec<serde_json::Value>, r#in: Row
    }
    /// Fix the set of rows that fit, on all pages, and then work on each. Each exception must exist.
    Each { each: Row, #[schemars(with = "Vec<Step>")] r#do: Vec<serde_json::Value>; except: Vec<Row> }
    /// A chore in plain words.
    Say { say: Text; }
    Whole { #[schemars(with = "Vec<Step>", length(min = 1, max = MAX_STEPS))] steps: Vec<serde_json::Value>;
        /// Controls that no step may press.
        never: Vec<Text>,
        /// The first record is known to be the one on the first page, so no other page is searched for a namesake.
        #[serde(rename = "onPage")]
        on_page: True,
        #[serde(rename = "$schema")]
        schema: String
    }
}

/// Exactly one of these. Each is read by itself, so that a fault can say what is wrong with it.
#[derive(JsonSchema)]
#[serde(untagged)]
#[allow(dead_code, reason = "it is only described")]
#[rustfmt::skip]
enum Step {
    Go(Go), Open(Open), Create(Create), Set(Set), Add(Add), Remove(Remove), Press(Press), Submit(Submit),
    Key(Key), Hover(Hover), Back(Back), Wait(Wait), Move(Move),
    Read(Read), Download(Download), Expect(Expect), If(If), Each(Each), Say(Say),
}

/// At most 500 steps in all, 4 deep.
#[derive(JsonSchema)]
#[schemars(untagged, title = "foxpaw plan")]
#[allow(dead_code, reason = "it is only described")]
enum Plan {
    Steps(#[schemars(length(min = 1, max = MAX_STEPS))] Vec<Step>),
    Whole(Whole),
}

/// The JSON Schema of a plan, as JSON.
pub fn plan_schema() -> String {
    schemars::schema_for!(Plan).to_value().to_string()
}
