//! Who is behind a request: a page that is loading, or a step of the agent's.

use alloc::collections::VecDeque;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashMap;
use serde::Deserialize;

use super::Outgoing;

/// How long an untouched page counts as loading.
const LOAD_MS: f64 = 10_000.0;
/// How long the last step stays behind requests, once the agent has stopped.
const AFTERMATH_MS: f64 = 2000.0;
const DOCUMENTS_KEPT: usize = 256;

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
}

impl AgentStep {
    /// A step, as its fields describe it.
    pub fn new(number: u32, action: &str, approved: bool) -> Self {
        Self { number, action: action.into(), approved }
    }
}

struct Load {
    url: String,
    has_arrived: bool,
    until: f64,
}

#[derive(Default)]
struct Tab {
    load: Option<Load>,
    /// The last step, and until when it stands.
    step: Option<(AgentStep, f64)>,
}

#[derive(Default)]
pub struct Tabs {
    all: HashMap<i64, Tab>,
    /// The last one to load or be acted in. A worker that has no tab is taken to work for it.
    latest: i64,
    /// The documents that the agent has acted on. One may still send while its tab loads the next.
    touched: VecDeque<String>,
}

fn without_fragment(url: &str) -> &str {
    url.split('#').next().unwrap_or_default()
}

impl Tabs {
    fn own(&mut self, tab: i64) -> &mut Tab {
        self.latest = tab;
        self.all.entry(tab).or_default()
    }

    fn behind(&self, tab: i64) -> Option<&Tab> {
        self.all.get(if tab < 0 { &self.latest } else { &tab })
    }

    pub fn visit(&mut self, tab: i64, url: &str, has_arrived: bool, now: f64) {
        if tab >= 0 {
            self.own(tab).load = Some(Load { url: without_fragment(url).into(), has_arrived, until: now + LOAD_MS });
        }
    }

    pub fn begin(&mut self, tab: i64, step: AgentStep, mut documents: Vec<String>) {
        *self.own(tab) = Tab { load: None, step: Some((step, f64::INFINITY)) };
        documents.retain(|document| !self.touched.contains(document));
        self.touched.extend(documents);
        self.touched.drain(..self.touched.len().saturating_sub(DOCUMENTS_KEPT));
    }

    pub fn end(&mut self, tab: i64, now: f64) {
        if let Some((_, until)) = self.all.get_mut(&tab).and_then(|own| own.step.as_mut()) {
            *until = until.min(now + AFTERMATH_MS);
        }
    }

    pub fn step(&self, tab: i64, now: f64) -> Option<&AgentStep> {
        self.behind(tab)?.step.as_ref().filter(|(_, until)| now < *until).map(|(step, _)| step)
    }

    fn load(&self, tab: i64, now: f64) -> Option<&Load> {
        self.behind(tab)?.load.as_ref().filter(|load| now < load.until)
    }

    pub fn is_loading(&self, tab: i64, now: f64) -> bool {
        self.load(tab, now).is_some()
    }

    /// Whether a request comes from a page that is loading, and not from the one that it replaces.
    pub fn sends_by_itself(&self, request: &Outgoing, now: f64) -> bool {
        let Some(load) = self.load(request.tab_id, now) else { return false };
        let is_untouched = !request.documents.iter().any(|document| self.touched.contains(document));
        match &*request.kind {
            "main_frame" => load.has_arrived && without_fragment(&request.origin_url) == load.url,
            // A worker's request names no document, and a caller may have named none.
            _ if request.documents.is_empty() || self.touched.is_empty() => load.has_arrived,
            _ => is_untouched,
        }
    }
}
