//! Everything that a run remembers. It is plain data, so a caller may hold it between steps.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::goal::{Goal, agenda_of};
use crate::plan::part::{Kind, Requirement, Verb};
use crate::plan::prose::Calendar;
use crate::plan::written::Plan;
use crate::plan::{Agenda, PlanStep};
use crate::run::Run;
use crate::run::action::Action;
use crate::run::desk::Desk;
use crate::run::log::{RefusalRecord, StepRecord};
use crate::words::date::{Date, Order};

const DEFAULT_STEPS: usize = 40;

/// Who matches the goal's parts to controls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Chooser {
    /// Our own rules, over the whole form at once.
    #[default]
    Rules,
    /// The caller, a part at a time, through [`crate::Effect::Choose`].
    Caller,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Progress {
    Pending,
    Done,
    Unmatched,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Popup {
    List,
    Picker,
}

/// A list or a calendar that the last action should have opened.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Awaiting {
    pub kind: Popup,
    pub index: usize,
    pub control_id: String,
}

/// A run between two steps. It holds the goal's secrets, so it has no `Debug`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct RunState {
    /// The most attempts that the run may make. The default of 40 grows with each value, page and record of the plan.
    pub max_steps: usize,
    /// Other hosts that the run may go or send to, or the exact addresses that it may send to.
    pub allow_hosts: Vec<String>,
    /// Who does the matching.
    pub chooser: Chooser,
    pub(crate) goal: String,
    pub(crate) requirements: Vec<Requirement>,
    pub(crate) submit: bool,
    pub(crate) today: Date,
    pub(crate) status: Vec<Progress>,
    pub(crate) unmatched: Vec<Requirement>,
    pub(crate) taken: BTreeMap<String, usize>,
    pub(crate) refused: BTreeSet<String>,
    pub(crate) awaiting: Option<Awaiting>,
    pub(crate) picker_turns: u32,
    pub(crate) stale: u32,
    pub(crate) filled: BTreeSet<String>,
    pub(crate) tried: BTreeSet<String>,
    pub(crate) sent_forms: BTreeSet<String>,
    pub(crate) pending_send: Option<String>,
    pub(crate) sent: bool,
    pub(crate) history: Vec<StepRecord>,
    pub(crate) refusals: Vec<RefusalRecord>,
    /// The form being filled.
    pub(crate) form: Option<String>,
    /// Parts that wait for a later page.
    pub(crate) later: Vec<usize>,
    /// The default limit grows with the plan. One that the caller has set does not.
    is_limit_fixed: bool,
    order: Order,
    secrets: Vec<(String, String)>,
    /// Steps that were given as such, until the run has begun.
    agenda: Option<Agenda>,
    run: Option<Run>,
    /// The action that was last decided on.
    pub(super) asked: Option<Action>,
    /// The run as it ended on the last page, where it may yet go on from before that.
    pub(super) ended: Option<Run>,
}

impl RunState {
    /// A run that has not looked at the page yet. `text` is the goal as it was written, which alone can ask for a
    /// risky press.
    pub fn new(text: &str, goal: Goal, today: Date) -> Self {
        let Goal { requirements, submit, secrets, order } = goal;
        let status = alloc::vec![Progress::Pending; requirements.len()];
        Self {
            max_steps: DEFAULT_STEPS,
            goal: text.into(),
            status,
            requirements,
            submit,
            today,
            secrets,
            order,
            ..Self::default()
        }
    }

    /// A run of steps. It sends a form only by a step that says so.
    pub fn of_plan(plan: Plan) -> Self {
        let Plan { agenda, calendar: Calendar { today, order }, secrets } = plan;
        let goal = agenda.steps.iter().map(PlanStep::sentence).collect::<Vec<_>>().join("; ");
        Self {
            max_steps: DEFAULT_STEPS,
            goal,
            submit: true,
            today,
            order,
            secrets,
            agenda: Some(agenda),
            ..Self::default()
        }
    }

    /// Sets [`Self::max_steps`] for good, even to the number that is its default.
    pub fn limit_steps(&mut self, most: usize) {
        (self.max_steps, self.is_limit_fixed) = (most, true);
    }

    /// Turns each setting that holds one of a chooser's extracted spans into a value.
    pub fn adopt_spans<'a>(&mut self, spans: impl IntoIterator<Item = (&'a str, &'a str)>) {
        for (label, span) in spans.into_iter().filter(|(_, span)| !span.is_empty()) {
            let holds =
                |part: &&mut Requirement| part.kind == Kind::Setting && part.verb.is_none() && part.key.contains(span);
            if let Some(part) = self.requirements.iter_mut().find(holds) {
                let rest = part.key.replacen(span, "", 1).split_whitespace().collect::<Vec<_>>().join(" ");
                (part.key, part.kind, part.value) =
                    (if rest.is_empty() { label.into() } else { rest }, Kind::Value, Some(span.into()));
            }
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.requirements.is_empty() && self.agenda.is_none() && self.run.is_none()
    }

    /// The run itself, with the options as they now stand.
    pub(super) fn take_run(&mut self) -> Run {
        let mut run = self.run.take().unwrap_or_else(|| {
            let (calendar, mut desk) = (Calendar { today: self.today, order: self.order }, Desk::default());
            let mut agenda = self.agenda.take().unwrap_or_else(|| agenda_of(&self.goal, &self.requirements, calendar));
            agenda.limits.holds |= !self.submit;
            (desk.terms.calendar, desk.terms.secrets, desk.gate.goal) =
                (calendar, self.secrets.clone(), self.goal.clone());
            desk.tally.is_only_blanks =
                !self.requirements.is_empty() && self.requirements.iter().all(|part| part.verb == Some(Verb::Blank));
            crate::plan::prose::passwords_in(&self.goal).into_iter().for_each(|value| desk.secrets.add(value));
            self.requirements
                .iter()
                .filter(|part| part.is_sensitive())
                .flat_map(|part| &part.value)
                .for_each(|value| desk.secrets.add(value));
            desk.log.limit = DEFAULT_STEPS;
            Run::new(agenda, desk)
        });
        let desk = &mut run.desk;
        desk.log.is_elastic = self.max_steps == DEFAULT_STEPS && !self.is_limit_fixed;
        desk.log.limit = if desk.log.is_elastic { desk.log.limit } else { self.max_steps };
        (desk.gate.allow_hosts, desk.terms.asks_caller) = (self.allow_hosts.clone(), self.chooser == Chooser::Caller);
        run
    }

    /// Keeps what callers read as it is, but goes on from `run` if it is asked again.
    pub(super) fn rewind(&mut self, run: Run) {
        self.run = Some(run);
    }

    /// The place among the goal's parts of the one with this text.
    pub(super) fn index_of(&self, text: &str) -> Option<usize> {
        let own = |part: &Requirement| part.text.contains(text) || text.contains(&part.text);
        self.requirements.iter().position(|part| part.text == text).or_else(|| self.requirements.iter().position(own))
    }

    /// Takes the run back, and brings the fields that callers read into line with it.
    pub(super) fn put_run(&mut self, run: Run) {
        let (desk, draft) = (&run.desk, &run.desk.draft);
        let index = |entry: &usize| self.index_of(&draft.asked(*entry)?.text);
        let mut status = alloc::vec![Progress::Pending; self.requirements.len()];
        let is_going_on = run.ending.is_none() && !desk.forms.tried.is_empty() || run.is_about_to_send();
        let later: Vec<usize> = draft.missing().iter().filter(|_| is_going_on).filter_map(index).collect();
        let claims = desk.tally.claims.iter().filter(|claim| claim.proof.is_some() || claim.is_unmatched);
        let closed = claims.filter_map(|claim| {
            Some((self.index_of(&claim.part)?, if claim.is_unmatched { Progress::Unmatched } else { Progress::Done }))
        });
        let is_open = |at: usize| run.widget().is_some_and(|(_, own, _)| own == at);
        let placed = draft
            .placements
            .iter()
            .enumerate()
            .filter(|(at, own)| own.proof.is_some() || (own.tries > 0 && !is_open(*at)));
        let placed = placed.flat_map(|(_, own)| &own.parts).filter_map(index).map(|at| (at, Progress::Done));
        let missing = draft
            .missing()
            .iter()
            .filter_map(index)
            .filter(|at| !later.contains(at))
            .map(|at| (at, Progress::Unmatched))
            .collect::<Vec<_>>();
        closed.chain(placed).chain(missing).for_each(|(at, progress)| status[at] = progress);
        let taken: Vec<_> =
            draft.placements.iter().filter_map(|own| Some((own.key(), index(own.parts.first()?)?))).collect();
        let awaiting = run.widget().and_then(|(is_calendar, at, _)| {
            let (own, kind) = (draft.placements.get(at)?, if is_calendar { Popup::Picker } else { Popup::List });
            Some(Awaiting { kind, index: own.parts.first().and_then(index)?, control_id: own.control_id.clone() })
        });
        self.taken.extend(taken);
        self.unmatched = self
            .requirements
            .iter()
            .zip(&status)
            .filter(|(_, own)| **own == Progress::Unmatched)
            .map(|(part, _)| part.clone())
            .collect();
        (self.status, self.later, self.awaiting) = (status, later, awaiting);
        self.picker_turns = run.widget().map_or(self.picker_turns, |(.., turns)| turns);
        (self.refused, self.stale) = (desk.log.refused.clone(), desk.log.stale);
        (self.filled, self.tried, self.sent_forms) =
            (desk.forms.filled.clone(), desk.forms.tried.clone(), desk.forms.sent.clone());
        (self.pending_send, self.sent) = (desk.forms.pending_send.clone(), !desk.forms.sent.is_empty());
        (self.history, self.refusals) = (desk.log.history.clone(), desk.log.refusals.clone());
        self.form = draft.form.clone().or(self.form.take());
        self.run = Some(run);
    }
}
