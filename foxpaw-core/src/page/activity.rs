//! What a page does after an action.

use super::Snapshot;
use crate::prelude::*;

/// A request that an action started.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Request {
    /// Its address, without the query.
    pub url: String,
    /// Its HTTP status; 0 is unknown.
    pub status: u16,
    /// Whether it got no answer at all.
    pub failed: bool,
    /// The start of its body, if its method may write.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) body: Option<String>,
    /// The address that it was redirected to, without the query.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) landed: Option<String>,
    /// Its answer, where that is JSON which speaks of errors.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) answer: Option<String>,
}

/// What a page did after an action. A page could forge most of it, so it may delay or fail a run, but it never
/// verifies one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Activity {
    /// Requests, timers or a navigation that the action started are still pending.
    pub busy: bool,
    /// The requests that have ended.
    pub requests: Vec<Request>,
    /// What the browser's own validation said.
    pub invalid: Vec<String>,
    /// The texts of `alert()` calls.
    pub alerts: Vec<String>,
    /// Text that appeared, even if it has gone again.
    pub added: Vec<String>,
}

impl Activity {
    pub(crate) fn absorb(&mut self, mut later: Self) {
        self.busy = later.busy;
        self.requests.append(&mut later.requests);
        self.invalid.append(&mut later.invalid);
        self.alerts.append(&mut later.alerts);
        self.added.append(&mut later.added);
    }
}

/// A `confirm()` or `prompt()` box.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Question {
    /// What it asks.
    pub text: String,
    /// Whether it asks for text.
    pub prompts: bool,
    /// Whether it was agreed to, or given its text.
    pub answered: bool,
}

/// All that a page has done since the last action.
#[derive(Clone, Default)]
pub(crate) struct Seen {
    pub activity: Activity,
    /// The addresses of its requests that may write, and the bodies of those that could be read.
    pub posts: Vec<String>,
    pub bodies: Vec<String>,
    pub questions: Vec<Question>,
}

impl Seen {
    /// What counts as the answer to a write. A page may ask whether a name is taken before it writes, and "not found" is
    /// then good news.
    pub fn answer(&self) -> Activity {
        let mut activity = self.activity.clone();
        activity.requests.retain(|own| own.status != 404 || self.posts.is_empty() || self.posts.contains(&own.url));
        activity
    }

    /// Whether it has sent its own site something that may write.
    pub fn has_posted(&self, page: &Snapshot) -> bool {
        self.posts.iter().any(|url| site_of(url) == site_of(&page.url))
    }
}
