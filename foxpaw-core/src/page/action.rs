//! A request to act on a control, and what came of it.

use crate::prelude::*;

/// What to do to a control.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Op {
    /// Pointer and mouse events, focus, click.
    #[default]
    Click,
    /// Replace the content with the value.
    Type,
    /// Choose the option with that value.
    Select,
    /// Switch on.
    Check,
    /// Switch off.
    Uncheck,
    /// Set an ISO date.
    Date,
    /// Press Enter.
    Enter,
    /// Scroll by that many pixels, or to the control.
    Scroll,
    /// Attach the file of that name.
    Attach,
    /// Press the key of that name, such as `Escape`.
    Key,
    /// Drag it onto the control or region whose node is the value.
    Drag,
    /// Rest the pointer on it.
    Hover,
}

/// An end of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Edge {
    /// Before it.
    Start,
    /// After it.
    End,
}

/// One action. It has no `Debug`, as its value may be a secret.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ActRequest {
    /// What to do.
    pub op: Op,
    /// What to type or choose. For a click, the answer to a `prompt()` box.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// Every value to choose in a multi-select, or every file to attach.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
    /// Whether to outline the control briefly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mark: Option<bool>,
    /// Type a key at a time, for a field that turned the whole text down.
    #[serde(skip_serializing_if = "is_false")]
    pub keys: bool,
    /// Keep the focus in the field, so that its suggestions stay open.
    #[serde(skip_serializing_if = "is_false")]
    pub stay: bool,
    /// Stop any submission that this click would cause.
    #[serde(skip_serializing_if = "is_false")]
    pub hold: bool,
    /// Add the text at that end of what the field holds, in place of replacing it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Edge>,
    /// With `at`: put the text in the place of these words, which the field must hold once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaces: Option<String>,
}

impl ActRequest {
    /// An action with nothing else set.
    pub fn new(op: Op, value: Option<String>) -> Self {
        Self { op, value, ..Self::default() }
    }
}

/// Why an action was not carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Refusal {
    /// The control, its row or a field has changed since the snapshot.
    Stale,
    /// The control has been removed.
    Gone,
    /// It is no longer visible.
    Hidden,
    /// Something lies over it.
    Covered,
    /// It is disabled.
    Disabled,
    /// It cannot be typed into.
    Readonly,
    /// It does not take that action, or did not keep the value.
    Unsupported,
    /// Its document has been replaced.
    Navigated,
    /// The action would have sent a form.
    Submit,
    /// The form's target shifted as it was being sent.
    Destination,
}

/// What came of an action.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ActResult {
    /// Whether it was done, and the page kept the value.
    pub ok: bool,
    /// Why not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Refusal>,
    /// What was in the way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// The field's content afterwards.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// Whether the control's own form was submitted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub submitted: Option<bool>,
}

impl ActResult {
    /// An action that was done.
    pub fn done() -> Self {
        Self { ok: true, ..Self::default() }
    }

    /// An action that was not.
    pub fn refused(reason: Refusal, detail: impl Into<String>) -> Self {
        Self { reason: Some(reason), detail: Some(detail.into()), ..Self::default() }
    }
}
