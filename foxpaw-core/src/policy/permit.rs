//! What the browser is handed once the gate has let an action through. Nothing outside `policy` can make these.

use core::ops::Not;
use serde::Serialize;

use crate::page::ActRequest;
use crate::prelude::*;

/// An action, tied to the control as it was read.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Targeted {
    /// The control's node.
    pub node: u32,
    /// Its guard. If that no longer holds, the action is refused as stale.
    pub guard: String,
    /// What to do.
    pub request: ActRequest,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) agreed: Vec<String>,
    /// The form may be sent by GET, to load itself again.
    #[serde(skip_serializing_if = "<&bool>::not")]
    pub(super) reloads: bool,
}

impl Targeted {
    /// The very texts of the `confirm()` boxes to say yes to. Any other is answered with no, and reported.
    pub fn agreed(&self) -> &[String] {
        &self.agreed
    }
}

/// An address that may be loaded.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Visit(pub(super) String);

impl Visit {
    /// The whole address.
    pub fn url(&self) -> &str {
        &self.0
    }
}
