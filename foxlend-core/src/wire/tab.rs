//! Who is behind a request: a page by itself, or a step of the agent's.

use alloc::string::String;

use hashbrown::HashMap;
use serde::Deserialize;

use super::Outgoing;

/// How long an untouched page counts as loading.
const LOAD_MS: f64 = 10_000.0;
/// How long the last step stays behind requests, once the agent has stopped.
const AFTERMATH_MS: f64 = 2000.0;

/// Something that an agent does to a page.
#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct AgentStep {
    /// Its number in its run.
    pub number: u32,
    /// What it presses or changes.
    pub action: String,
    /// The user has approved it. That lets its writes through, if the scope is `submit` or `pay`.
    pub approved: bool,
    /// It fills a form whose sending has yet to be approved. The form's previews and autosaves wait for that approval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fills: Option<bool>,
}

impl AgentStep {
    /// A step, as its fields describe it.
    pub fn new(number: u32, action: &str, approved: bool) -> Self {
        Self { number, action: action.into(), approved, fills: None }
    }
}

#[derive(Default)]
struct Tab {
    /// When its page came, if no step has been made on that.
    arrived_at: Option<f64>,
    /// The last step, and until when it stands.
    step: Option<(AgentStep, f64)>,
    has_socket: bool,
}

#[derive(Default)]
pub struct Tabs {
    all: HashMap<i64, Tab>,
    /// The last one to load or be acted in. A worker that has no tab is taken to work for it.
    latest: i64,
}

impl Tabs {
    fn own(&mut self, tab: i64) -> &mut Tab {
        self.latest = tab;
        self.all.entry(tab).or_default()
    }

    fn behind(&self, tab: i64) -> Option<&Tab> {
        self.all.get(if tab < 0 { &self.latest } else { &tab })
    }

    pub fn arrive(&mut self, tab: i64, now: f64) {
        if tab >= 0 {
            let own = self.own(tab);
            (own.arrived_at, own.has_socket) = (Some(now), false);
        }
    }

    pub fn begin(&mut self, tab: i64, step: AgentStep) {
        let own = self.own(tab);
        (own.arrived_at, own.step) = (None, Some((step, f64::INFINITY)));
    }

    pub fn end(&mut self, tab: i64, now: f64) {
        if let Some((step, until)) = self.all.get_mut(&tab).and_then(|own| own.step.as_mut()) {
            (*until, step.fills) = (until.min(now + AFTERMATH_MS), None);
        }
    }

    /// The step that stands in a tab, whatever page it shows.
    pub fn step(&self, tab: i64, now: f64) -> Option<&AgentStep> {
        self.behind(tab)?.step.as_ref().filter(|(_, until)| now < *until).map(|(step, _)| step)
    }

    /// The step that has prompted a request. What the next page sends is its own doing, unless it hands the tab on, as
    /// the pages of a sign-on or a payment do.
    pub fn step_behind(&self, request: &Outgoing, now: f64) -> Option<&AgentStep> {
        let is_same_page = self.behind(request.tab_id)?.arrived_at.is_none();
        self.step(request.tab_id, now).filter(|_| is_same_page || request.kind == "main_frame")
    }

    pub fn is_loading(&self, tab: i64, now: f64) -> bool {
        self.behind(tab).and_then(|own| own.arrived_at).is_some_and(|at| now < at + LOAD_MS)
    }

    pub fn note_socket(&mut self, tab: i64) {
        self.all.entry(tab).or_default().has_socket = true;
    }

    /// No event tells of a socket's end, so it counts until its page has gone. That of a worker with no tab stays.
    pub fn has_socket(&self, tab: i64) -> bool {
        [tab, -1].iter().any(|tab| self.all.get(tab).is_some_and(|own| own.has_socket))
    }
}
