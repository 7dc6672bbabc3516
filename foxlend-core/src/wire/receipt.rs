//! What is kept of a request that may write.

use alloc::format;
use alloc::string::String;

use serde::Serialize;

use super::{AgentStep, Outgoing};

const PATH_CHARS: usize = 300;

/// Why a write was let through, or blocked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum WriteReason {
    /// It is the site's own: a POST that is named as a read, or under `submit` and `pay` a WebSocket.
    Site,
    /// An approved press started it.
    Approved,
    /// The user allowed it when it was held.
    Allowed,
    /// One of the user's rules covers it.
    Rule,
    /// The user said no.
    Denied,
    /// There was nobody to ask.
    Nobody,
    /// No answer came in time.
    Timeout,
    /// Its loan had ended.
    Ended,
    /// It is a beacon, a keep-alive or an image, which is blocked with no question.
    Needless,
    /// It is a form's preview or autosave, and the form's sending was not approved.
    Unapproved,
}

/// One request that may write. It holds no query and no body.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Receipt {
    /// Its loan; for a container that is only confined, that container's id.
    pub loan_id: String,
    /// Its tab; -1 for a service worker or a shared one.
    pub tab_id: i64,
    /// When the page made it, in epoch milliseconds.
    pub at: f64,
    /// Its method, or the one that it names as an override.
    pub method: String,
    /// Its address, without the query.
    pub url: String,
    /// Its `webRequest` resource type.
    #[serde(rename = "type")]
    pub kind: String,
    /// Whether it was let through.
    pub sent: bool,
    /// Why, or why not.
    pub reason: WriteReason,
    /// Nothing that the page shows comes of it, so a run can go on without it.
    #[serde(skip_serializing_if = "core::ops::Not::not")]
    pub idle: bool,
    /// The HTTP status of its answer, once one has come.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    /// The number of the step behind it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<u32>,
    /// What that step pressed or changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
}

impl Receipt {
    /// It is blocked until there is a reason to let it through.
    pub(super) fn new(request: &Outgoing, loan_id: &str, method: String, step: Option<&AgentStep>, at: f64) -> Self {
        let (scheme, host, path) = request.place();
        Self {
            loan_id: loan_id.into(),
            tab_id: request.tab_id,
            at,
            method,
            url: format!("{scheme}://{host}{}", &path[..path.floor_char_boundary(PATH_CHARS)]),
            kind: request.kind.clone(),
            sent: false,
            reason: WriteReason::Nobody,
            idle: false,
            status: None,
            step: step.map(|step| step.number),
            action: step.map(|step| step.action.clone()),
        }
    }

    pub(super) fn because(self, reason: WriteReason) -> Self {
        use WriteReason::*;
        Self { sent: matches!(reason, Site | Approved | Allowed | Rule), reason, ..self }
    }
}
