//! What the browser is handed once the gate has let an action through. Nothing outside `policy` can make these.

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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) leeway: Option<Leeway>,
}

/// What an action may do besides what its kind does.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Leeway {
    /// The form may be sent by GET, to load itself again.
    Reloads,
    /// The page's script may send the form in any way.
    Posts,
    /// A window that the page opens is loaded in this tab.
    Opens,
    /// A key may do what a press does.
    Presses,
    /// A form that only a script can send is held back if none has taken it.
    AwaitsScript,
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
