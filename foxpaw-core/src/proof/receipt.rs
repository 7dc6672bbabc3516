//! What a supervisor saw on the wire. A page cannot forge it, so it has the last word on what was sent.

use super::Delivery;
use super::refusal::is_sign_in;
use crate::prelude::*;

/// One request that may write, as foxlend tells of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Receipt {
    /// When the page made it, in epoch milliseconds.
    pub at: f64,
    /// Its HTTP method.
    pub method: String,
    /// Its address, without the query.
    pub url: String,
    /// Its `webRequest` resource type.
    #[serde(rename = "type")]
    pub kind: String,
    /// Whether it was let through.
    pub sent: bool,
    /// Why, or why not, in one word, such as `approved`, `denied` or `nobody`.
    pub reason: String,
    /// Nothing that the page shows comes of it, so a run can go on without it.
    #[serde(skip_serializing_if = "is_false")]
    pub idle: bool,
    /// The address that its answer redirects to, without the query.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    /// The HTTP status of its answer, if one came.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    /// The number of the step behind it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<usize>,
}

impl Receipt {
    /// Whether the page sent it with no way to hear the answer, as it does a statistic.
    pub(crate) fn is_unheard(&self) -> bool {
        self.idle || matches!(&*self.kind, "beacon" | "ping" | "csp_report")
    }

    pub(super) fn is_walled(&self) -> bool {
        self.location.as_deref().is_some_and(is_sign_in) && !is_sign_in(&self.url)
    }

    pub(crate) fn is_sites_own(&self) -> bool {
        self.reason == "site"
    }
}

/// What the receipts of one action say of it. They say nothing where the site may have been told in another way.
pub fn delivery_by(receipts: &[&Receipt]) -> Option<Delivery> {
    let heard = || receipts.iter().enumerate().filter(|(_, own)| !own.is_sites_own() && !own.is_unheard());
    if !receipts.is_empty() && receipts.iter().all(|own| !own.sent) {
        return Some(Delivery::Unsent);
    }
    // A request that is repeated, as after a token refresh, is judged by its last answer.
    let last = heard().filter(|(at, own)| own.sent && !receipts[at + 1..].iter().any(|later| later.url == own.url));
    let mut answers = last.map(|(_, own)| match own.status? {
        ..400 => Some(Delivery::Sent),
        400..500 => Some(Delivery::Rejected),
        _ => Some(Delivery::Unknown),
    });
    let first = answers.next()??;
    answers.try_fold(first, |all, own| Some(if own? == all { all } else { Delivery::Unknown }))
}
