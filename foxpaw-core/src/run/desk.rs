//! What the phases of a run share, and the scene in which one takes its turn.

use crate::page::region::RegionKind;
use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::action::{ActEffect, Action};
use super::effect::Choice;
use super::gather::Table;
use super::log::Log;
use super::phase::{Phase, Turn};
use super::tally::Tally;
use super::trail::Trail;
use crate::page::action::ActResult;
use crate::page::activity::{Activity, Question};
use crate::page::control::Control;
use crate::page::snapshot::Snapshot;
use crate::page::wall::is_loading;
use crate::plan::PlanStep;
use crate::plan::prose::Calendar;
use crate::policy::gate::{Gate, Warrant};
use crate::proof::ledger::Ledger;
use crate::resolve::draft::{Draft, Grounds};
use crate::resolve::focus::Focus;
use crate::resolve::rows::selector;
use crate::words::secret::Secrets;
use crate::words::site::site_of;
use crate::words::text::hash;

/// How long a list, a calendar or a missing field gets to appear.
pub const APPEAR_MS: f64 = 600.0;
/// How long a page that is blank, or says that it is loading, gets to bring its content.
const LOADING_MS: f64 = 8000.0;
/// How long a spinner, or a request that the page made by itself, is waited for.
const SPINNER_MS: f64 = 5000.0;
/// How long a document's scripts get to load.
const SCRIPTS_MS: f64 = 3000.0;

/// What a run is given besides its plan.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Terms {
    pub calendar: Calendar,
    /// What takes the place of each `{{NAME}}`.
    pub secrets: Vec<(String, String)>,
    /// The caller matches parts to controls.
    pub asks_caller: bool,
    /// Whoever carries the run out can load an address.
    pub can_go: bool,
    /// Whoever carries the run out can save a file.
    #[serde(default)]
    pub can_save: bool,
    /// Nothing will be carried out.
    pub is_dry: bool,
}

/// What the page has done since the last action.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Seen {
    pub activity: Activity,
    pub posts: Vec<String>,
    pub questions: Vec<Question>,
}

impl Seen {
    /// Whether it has sent its own site something that may write.
    pub fn has_posted(&self, page: &Snapshot) -> bool {
        self.posts.iter().any(|url| site_of(url) == site_of(&page.url))
    }
}

/// The keys of the forms that have been edited, tried and sent.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Forms {
    pub filled: BTreeSet<String>,
    pub tried: BTreeSet<String>,
    pub sent: BTreeSet<String>,
    /// A form whose send has fired no submit event yet.
    pub pending_send: Option<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Desk {
    pub terms: Terms,
    pub gate: Gate,
    pub secrets: Secrets,
    pub draft: Draft,
    pub focus: Option<Focus>,
    pub log: Log,
    pub tally: Tally,
    pub ledger: Ledger,
    pub forms: Forms,
    pub seen: Seen,
    pub tables: Vec<Table>,
    /// The chooser's last answer.
    pub choice: Option<Choice>,
    /// The answer for the next action's `prompt()` box.
    pub reply: Option<String>,
    /// Which of the things that a search was for it found.
    pub found: Option<usize>,
    /// Something has been put in a cart, so the way to the checkout may be taken.
    pub is_shopping: bool,
    /// The name of the file that the last action brought, or why it brought none.
    #[serde(skip)]
    pub file: Option<Result<String, String>>,
    /// What the page said to the last write. A toast goes again, and reading a record back loads another page.
    #[serde(skip)]
    pub answer: Vec<String>,
    #[serde(skip)]
    pub trail: Trail,
    /// The page that has had all the time that it gets to load.
    waited_out: u32,
    /// The controls that something was cleared away for, and those that cleared it.
    pub cleared: Vec<String>,
}

impl Desk {
    /// Logs an attempt, and tells the placement that it serves.
    pub fn note(&mut self, action: &Action, result: &ActResult, page: &Snapshot) {
        let placement = action.placement.and_then(|at| self.draft.placements.get_mut(at));
        let is_sensitive = placement.as_ref().is_some_and(|own| own.sensitive);
        let control = &action.intent.control;
        self.log.enter(action, result, is_sensitive || control.secret, &self.secrets);
        let is_own = |own: &&mut crate::resolve::placement::Placement| {
            result.ok && (own.control_id == control.id || action.effect == ActEffect::Done)
        };
        let Some(placement) = placement.filter(is_own) else { return };
        placement.tries = placement.tries.saturating_add(1);
        if action.intent.warrant == Warrant::Edit
            && (control.is_field() || control.form.is_some() || self.draft.form.is_none())
        {
            let form = page.form_of(control);
            self.forms.filled.insert(form.clone());
            // A hosted field lies in a frame of its own, outside the form that will be sent.
            if self.draft.form.is_none() || (control.frame_id == 0 && control.form.is_some()) {
                self.draft.form = Some(form);
            }
        }
    }

    /// The text of the record in focus.
    pub fn record_text(&self, page: &Snapshot) -> String {
        let text = |focus: &Focus| {
            let row = focus.row(page).and_then(|at| page.regions.get(at));
            [focus.title.clone(), focus.subject.text(), row.map(|row| row.cells.join(" ")).unwrap_or_default()]
                .join(" ")
        };
        self.focus.as_ref().map(text).unwrap_or_default()
    }
}

/// How long the page has been waited for.
#[derive(Clone, Copy)]
pub struct Clock {
    /// Milliseconds since the last action's own work ended.
    pub waited: f64,
    /// Milliseconds since the page's controls last changed.
    pub calm: f64,
    /// Requests that the page made by itself are under way.
    pub fetching: bool,
}

impl Clock {
    /// For a page that will not be read again.
    pub const STOPPED: Self = Self { waited: f64::INFINITY, calm: f64::INFINITY, fetching: false };
}

pub struct Scene<'a> {
    pub page: &'a Snapshot,
    pub clock: Clock,
    pub desk: &'a mut Desk,
    /// The phases that follow, the next one last.
    pub ahead: &'a mut Vec<Phase>,
}

impl<'a> Scene<'a> {
    /// Waits until `ms` have passed since the last action.
    pub fn wait(&self, ms: f64) -> Result<(), Turn> {
        if self.clock.waited < ms { Err(Turn::Wait(ms - self.clock.waited)) } else { Ok(()) }
    }

    pub fn is_scripted(&self) -> bool {
        self.page.frames.iter().any(|frame| frame.scripted)
    }

    /// Waits for a page whose scripts have yet to run, or that shows a spinner. A page gets that time only once.
    pub fn await_load(&mut self) -> Result<(), Turn> {
        let (page, top) = (self.page, self.page.frame(0));
        let name = hash(&[page.document(0), &page.url].concat());
        let patience = match top {
            _ if self.desk.waited_out == name => 0.0,
            Some(frame) if frame.scripted && (frame.spinning || self.clock.fetching) => SPINNER_MS,
            Some(frame) if frame.loading && frame.scripted => SCRIPTS_MS,
            _ => 0.0,
        };
        self.wait(patience)?;
        if patience > 0.0 {
            self.desk.waited_out = name;
        }
        Ok(())
    }

    /// Waits before something is given up as absent: a page that is still building itself may yet bring it.
    pub fn await_calm(&mut self, calm_ms: f64) -> Result<(), Turn> {
        self.await_load()?;
        if is_loading(self.page)
            || self.page.frame(0).is_some_and(|frame| frame.loading && !frame.scripted && self.page.controls.is_empty())
        {
            self.wait(LOADING_MS)?;
        }
        let is_restless = self.is_scripted() && self.clock.calm < calm_ms && self.clock.waited < SCRIPTS_MS;
        if is_restless { Err(Turn::Wait(calm_ms - self.clock.calm)) } else { Ok(()) }
    }

    pub fn allows(&self, action: &Action) -> bool {
        self.desk.gate.objection(self.page, &action.intent).is_none()
    }

    /// The step that comes after the one in hand.
    pub fn next_step(&self) -> Option<&PlanStep> {
        self.ahead.iter().rev().find_map(|phase| if let Phase::Step(own) = phase { Some(&own.step) } else { None })
    }

    /// The controls that a step may use: those of the record in focus, while its row is showing.
    pub fn pool(&self) -> Vec<&'a Control> {
        let page = self.page;
        match &self.desk.focus {
            Some(focus) if focus.is_strict => focus.controls(page),
            _ => page.controls.iter().collect(),
        }
    }

    /// Works on `draft`, with the grounds that it is placed on.
    pub fn placing<T>(&self, draft: &mut Draft, work: impl FnOnce(&mut Draft, &Grounds) -> T) -> T {
        let Desk { terms, gate, focus, .. } = &*self.desk;
        let mut pool = self.pool();
        // The box that selects a record's row is none of its fields.
        let row = focus.as_ref().filter(|focus| focus.is_strict).and_then(|focus| focus.row(self.page));
        let selector = row.and_then(|row| selector(self.page, row));
        pool.retain(|control| selector.is_none_or(|own| own.id != control.id));
        // Nor is the box that narrows an open list: what it holds is stored nowhere.
        pool.retain(|control| !(control.is_search() && self.page.lies_in_a(control, RegionKind::Menu)));
        let grounds = Grounds {
            page: self.page,
            pool,
            calendar: terms.calendar,
            secrets: &terms.secrets,
            allow_hosts: &gate.allow_hosts,
            nouns: focus.as_ref().map(Focus::nouns).unwrap_or_default(),
            one_form: !gate.limits.holds,
        };
        work(draft, &grounds)
    }

    /// The same, on the run's own draft.
    pub fn drafting<T>(&mut self, work: impl FnOnce(&mut Draft, &Grounds) -> T) -> T {
        let mut draft = core::mem::take(&mut self.desk.draft);
        let outcome = self.placing(&mut draft, work);
        draft.secrets().for_each(|secret| self.desk.secrets.add(secret));
        self.desk.draft = draft;
        outcome
    }
}
