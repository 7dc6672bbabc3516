//! The page, and what has happened on it so far. This is all that a planner sees.

use super::{Draft, Focus, Grounds, selector};
use crate::page::{Clock, Control, RegionKind, Snapshot};
use crate::plan::Limits;
use crate::prelude::*;

/// Who carries a run's actions out.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Hands {
    #[default]
    Browser,
    /// A caller's own loop, which neither waits nor loads an address.
    Caller,
    /// Nobody: it is a preview.
    Nobody,
}

/// What a run is given besides its steps.
#[derive(Clone, Default)]
pub struct Terms {
    pub calendar: Calendar,
    /// What takes the place of each `{{NAME}}`.
    pub secrets: Vec<(String, String)>,
    pub allow_hosts: Vec<String>,
    pub limits: Limits,
    /// The caller matches values to controls.
    pub asks_caller: bool,
    /// An earlier run of the goal has filled a part of its form.
    pub has_settled: bool,
    pub hands: Hands,
}

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub page: &'a Snapshot,
    pub clock: Clock,
    pub terms: &'a Terms,
    pub focus: Option<&'a Focus>,
    pub draft: &'a Draft,
}

/// The controls that a step may use: those of the record in focus.
fn pool<'a>(page: &'a Snapshot, focus: Option<&Focus>) -> Vec<&'a Control> {
    focus.filter(|focus| focus.is_strict).map_or_else(|| page.controls.iter().collect(), |focus| focus.controls(page))
}

impl<'a> Grounds<'a> {
    pub fn new(page: &'a Snapshot, terms: &'a Terms, focus: Option<&Focus>) -> Self {
        let mut pool = pool(page, focus);
        // The box that selects a record's row is none of its fields, and nor is one that narrows an open list.
        let selector = focus.filter(|focus| focus.is_strict).and_then(|focus| selector(page, focus.row(page)?));
        let is_narrowing = |own: &Control| own.is_search() && page.lies_in_a(own, RegionKind::Menu);
        pool.retain(|own| selector.is_none_or(|other| other.id != own.id) && !is_narrowing(own));
        Self { page, pool, calendar: terms.calendar, allow_hosts: &terms.allow_hosts, one_form: !terms.limits.holds }
    }
}

impl<'a> Scene<'a> {
    pub fn pool(&self) -> Vec<&'a Control> {
        pool(self.page, self.focus)
    }

    pub fn grounds(&self) -> Grounds<'a> {
        Grounds::new(self.page, self.terms, self.focus)
    }

    pub fn sender(&self) -> Option<&'a Control> {
        self.draft.sender(self.page, &self.terms.limits)
    }
}
