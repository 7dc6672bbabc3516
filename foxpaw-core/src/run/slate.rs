//! One approval for a plan's writes: which of them it shows, and which later presses it therefore covers.
//!
//! A press is covered only if it is what was shown. Any other is asked about, with the writes that are left.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::Run;
use super::action::Action;
use super::effect::Press;
use super::phase::Phase;
use super::trail::{Deed, Place, Trail};
use crate::page::control::Control;
use crate::page::snapshot::Snapshot;
use crate::page::text::PlannedField;
use crate::plan::{PlanStep, StepKind};
use crate::policy::press::SELECTING;
use crate::resolve::focus::is_anothers;
use crate::words::risk::risky;
use crate::words::text::{fold, has_phrase, hash};
use crate::words::vocabulary::pages::{DISMISS, EDIT, SEND};

/// No price can be read off a plan, so each payment is asked about by itself.
const PAYING: &str = "spend money";

/// One of the writes that an approval covers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlannedWrite {
    /// What is pressed.
    pub action: String,
    /// The record that it is for, as the plan names it.
    pub record: Option<String>,
    /// What the list calls such records.
    pub noun: String,
    /// What it risks besides sending.
    pub risk: Option<String>,
    /// The values that the plan sets for it.
    pub fields: Vec<PlannedField>,
    /// It lies in an `if` step, so it may not be made.
    pub conditional: bool,
}

/// The writes that are still to come, and whether each lies in an `if`.
#[derive(Default)]
pub struct Forecast {
    trails: Vec<(Trail, bool)>,
    pub noun: Option<String>,
}

impl Forecast {
    pub fn note(&mut self, trail: &Trail, is_conditional: bool) {
        let only_opens = |name: &str| EDIT.has(name) || DISMISS.has(name) || SELECTING.opening(name).is_some();
        match trail.foreseen() {
            Some(Deed::Press { name, .. }) if only_opens(&fold(name)) || risky(name) == Some(PAYING) => {}
            Some(_) => self.trails.push((trail.clone(), is_conditional)),
            None => {}
        }
    }

    pub fn walk(&mut self, steps: &[PlanStep], trail: &mut Trail, is_conditional: bool) {
        for PlanStep { kind, .. } in steps {
            trail.follow(kind);
            self.note(trail, is_conditional);
            if let StepKind::If(_, then, otherwise) = kind {
                self.walk(otherwise, &mut trail.clone(), true);
                self.walk(then, trail, true);
            }
        }
    }

    fn of(run: &Run) -> Self {
        let (mut forecast, mut trail) = (Self::default(), run.desk.trail.clone());
        for phase in run.stack.iter().rev() {
            match phase {
                Phase::Step(own) if run.desk.gate.limits.is_literal => {
                    forecast.walk(core::slice::from_ref(&own.step), &mut trail, false)
                }
                Phase::Every(each) => {
                    each.forecast(&mut forecast);
                    trail = Trail::default();
                }
                _ => {}
            }
        }
        forecast
    }
}

pub struct Slate {
    /// The writes that have been approved, and not yet made.
    left: Vec<Trail>,
    /// What the approved presses came to on the page: their deed, label and placed values.
    shown: Vec<(Deed, String, Vec<PlannedField>)>,
    /// The last approved press's risk, and all that it showed of its form.
    last: (Option<&'static str>, Vec<PlannedField>),
    /// The values that the page held before the run, which its author may have typed.
    given: BTreeSet<u32>,
}

fn mark(page: &Snapshot, control: &Control) -> Option<u32> {
    Some(hash(&format!("{} {}", page.key_of(control), control.entry()?.value)))
}

/// Whether the press is for the record that the plan names.
fn is_about(trail: &Trail, run: &Run, page: &Snapshot, control: &Control) -> bool {
    let row = page.record_of(control).filter(|_| is_anothers(page, control)).and_then(|at| page.regions.get(at));
    let whole = || [run.desk.record_text(page), page.title.clone(), page.lines().collect::<Vec<_>>().join(" ")];
    let text = fold(&row.map_or_else(|| whole().join(" "), |row| row.cells.join(" ")));
    let shows = |name: &String| has_phrase(&text, &fold(name));
    let is_here = |place: Place| match place {
        Place::Address(address) => row.is_none() && page.resolve(0, &address).as_ref() == Some(&page.url),
        Place::New(_) => row.is_none(),
        Place::Named(name) => shows(&name),
        Place::Record(subject) => subject.cells.iter().all(|(_, cell)| shows(cell)) && !subject.cells.is_empty(),
    };
    trail.places().last().map_or(row.is_none(), is_here)
}

impl Slate {
    pub fn new(page: &Snapshot) -> Self {
        let given = page.controls.iter().filter_map(|control| mark(page, control)).collect();
        Self { left: Vec::new(), shown: Vec::new(), last: Default::default(), given }
    }

    fn is_as_shown(&self, deed: &Deed, trail: &Trail, placed: &[PlannedField], press: &Press) -> bool {
        let mut known = self.shown.iter().filter(|(own, label, _)| own == deed && *label == press.label);
        let is_named = |field: &PlannedField| {
            let is_known = known.clone().any(|(.., fields)| fields.iter().any(|own| own.label == field.label));
            let names = |own: &PlannedField| fold(&field.label) == fold(&own.label);
            is_known || trail.values.iter().any(names)
        };
        let has_values = placed.iter().all(is_named);
        match deed {
            Deed::Words(_) => known.any(|(.., fields)| fields == placed),
            _ if known.next().is_some() => has_values,
            Deed::Press { name, .. } => has_values && fold(name) == fold(&press.label),
            Deed::Submit => has_values && press.risk.is_none() && SEND.has(&fold(&press.label)),
        }
    }

    /// Whether an earlier approval covers this press. If so, it covers it no more.
    pub fn spend(&mut self, run: &Run, page: &Snapshot, action: &Action, press: &Press, was_approved: bool) -> bool {
        let (trail, control) = (&run.desk.trail, &action.intent.control);
        if press.card || press.risk == Some(PAYING) {
            return false;
        }
        if action.agrees && was_approved {
            return press.risk.is_none() || press.risk == self.last.0;
        }
        let Some((deed, at)) = trail.foreseen().zip(self.left.iter().position(|own| own == trail)) else {
            return false;
        };
        let is_unshown = |own: &Control| {
            let is_given = mark(page, own).is_some_and(|mark| self.given.contains(&mark));
            let entry = own.entry().filter(|entry| press.fields.contains(entry));
            is_given && entry.is_some_and(|entry| !self.last.1.contains(&entry))
        };
        let is_covered = self.is_as_shown(deed, trail, &run.desk.draft.fields(page), press)
            && press.selection.as_ref().is_none_or(|own| own.count == 1 && !own.or_more && trail.places().count() > 0)
            && is_about(trail, run, page, control)
            && !page.controls.iter().any(is_unshown);
        if is_covered {
            self.left.remove(at);
            self.last.0 = press.risk;
        }
        is_covered
    }

    /// Forecasts the writes from this press on, and gives them as they are to be shown. A no ends the run.
    pub fn renew(&mut self, run: &Run, page: &Snapshot, action: &Action, press: &Press) -> Vec<PlannedWrite> {
        let (desk, Forecast { mut trails, noun }) = (&run.desk, Forecast::of(run));
        let (placed, own_deed) = (desk.draft.fields(page), desk.trail.foreseen());
        // A secret is masked, so a write that holds one could not be checked from the list.
        let is_open =
            |field: &PlannedField| desk.secrets.scrub(&field.value) == field.value && !field.value.contains("{{");
        trails.retain(|(trail, _)| match trail.foreseen() {
            Some(Deed::Words(_)) => trail.foreseen() == own_deed && press.risk != Some(PAYING) && !press.card,
            _ => trail.values.iter().all(is_open),
        });
        self.shown.extend(own_deed.map(|deed| (deed.clone(), press.label.clone(), placed.clone())));
        self.last = (press.risk, press.fields.clone());
        self.left = trails.iter().map(|(trail, _)| trail.clone()).collect();

        let noun = noun.unwrap_or_else(|| "records".into());
        // "Yes" says nothing of what it does.
        let label = if action.agrees { action.intent.words.clone() } else { press.label.clone() };
        let first = PlannedWrite {
            action: desk.secrets.scrub(&label),
            record: press.record.clone().or(desk.trail.record()).map(|text| desk.secrets.scrub(&text)),
            noun,
            risk: press.risk.map(String::from),
            fields: press.fields.iter().take(placed.len()).cloned().collect(),
            conditional: false,
        };
        let later = |(trail, conditional): &(Trail, bool)| {
            let (action, risk) = match trail.foreseen() {
                deed if deed == own_deed => (first.action.clone(), first.risk.clone()),
                Some(Deed::Press { name, text }) => (desk.secrets.scrub(text), risky(name).map(String::from)),
                _ => ("Send the form".into(), None),
            };
            let is_words = matches!(trail.foreseen(), Some(Deed::Words(_)));
            let as_on_page = |own: &PlannedField| {
                let known = first.fields.iter().find(|field| fold(&field.label) == fold(&own.label));
                PlannedField { label: known.unwrap_or(own).label.clone(), value: own.value.clone() }
            };
            let fields = if is_words { first.fields.clone() } else { trail.values.iter().map(as_on_page).collect() };
            let record = trail.record().map(|text| desk.secrets.scrub(&text));
            PlannedWrite { action, record, noun: first.noun.clone(), risk, fields, conditional: *conditional }
        };
        let later: Vec<PlannedWrite> = trails.iter().map(later).collect();
        if later.is_empty() { later } else { [first].into_iter().chain(later).collect() }
    }
}
