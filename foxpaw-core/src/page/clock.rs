//! How long a page has been waited for, and how much longer it gets.

use super::{Snapshot, is_loading};
use crate::prelude::*;

/// How long a list, a calendar or a missing field gets to appear.
pub const APPEAR_MS: f64 = 600.0;
/// How long a page that shows no sign of a write gets to show one.
pub const SILENCE_MS: f64 = 3000.0;
/// How long a page that is blank, or says that it is loading, gets to bring its content.
const LOADING_MS: f64 = 8000.0;
/// How long a spinner, or a request that the page made by itself, is waited for.
pub const SPINNER_MS: f64 = 5000.0;
/// How long a document's scripts get to load.
const SCRIPTS_MS: f64 = 3000.0;

/// Each `left_…` is the time, in milliseconds, that is still to be waited.
#[derive(Clone, Copy, Default)]
pub struct Clock {
    /// The page will not change by being waited for.
    pub is_stopped: bool,
    /// Requests that the page made by itself are under way.
    pub fetching: bool,
    /// Milliseconds since the last action's own work ended, and since the page's controls last changed.
    waited: f64,
    calm: f64,
    /// The page that has had all the time that it gets to load.
    waited_out: u32,
}

fn name(page: &Snapshot) -> u32 {
    hash(&[page.document(0), &page.url].concat())
}

impl Clock {
    pub fn restart(&mut self) {
        (self.waited, self.calm) = (0.0, 0.0);
    }

    pub fn pass(&mut self, ms: f64, page: &Snapshot, has_changed: bool) {
        self.waited += ms;
        self.calm = if has_changed { 0.0 } else { self.calm + ms };
        if (f64::MIN_POSITIVE..=self.waited).contains(&self.patience(page)) {
            self.waited_out = name(page);
        }
    }

    /// Until `ms` have passed since the last action.
    pub fn left_of(&self, ms: f64) -> f64 {
        if self.is_stopped { 0.0 } else { (ms - self.waited).max(0.0) }
    }

    fn patience(&self, page: &Snapshot) -> f64 {
        match page.frame(0).filter(|frame| frame.scripted && self.waited_out != name(page)) {
            Some(frame) if frame.spinning || self.fetching => SPINNER_MS,
            Some(frame) if frame.loading => SCRIPTS_MS,
            _ => 0.0,
        }
    }

    /// For a page whose scripts have yet to run, or that shows a spinner. A page gets that time only once.
    pub fn left_to_load(&self, page: &Snapshot) -> f64 {
        self.left_of(self.patience(page))
    }

    /// Before something is given up as absent: a page that is still building itself may yet bring it.
    pub fn left_to_calm(&self, page: &Snapshot, calm_ms: f64) -> f64 {
        let is_arriving =
            page.frame(0).is_some_and(|frame| frame.loading && !frame.scripted) && page.controls.is_empty();
        let loading = self.left_of(if is_loading(page) || is_arriving { LOADING_MS } else { 0.0 });
        let restless = if page.is_scripted() && self.left_of(SCRIPTS_MS) > 0.0 { calm_ms - self.calm } else { 0.0 };
        [self.left_to_load(page), loading, restless].into_iter().find(|ms| *ms > 0.0).unwrap_or(0.0)
    }
}
