//! Everything that a run remembers. It is plain data, so a caller may hold it between steps.

use super::follow::Follower;
use super::goal::Goal;
use super::hand_loop::Turn;
use super::plan::Plan;
use super::{goal, plan};
use crate::engine::{Browser, Engine, RefusalRecord, Run, StepRecord, World};
use crate::page::Snapshot;
use crate::plan::{Command, Kind, Requirement, Step, Verb};
use crate::planner::rules::Words;
use crate::planner::rules::frame::passwords_in;
use crate::prelude::*;
use crate::resolve::{Hands, Terms};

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
#[serde(rename_all = "camelCase")]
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
    /// The steps, as JSON, where they were given as such.
    pub(super) plan: Option<String>,
    /// What a caller's own loop has shown and done. Each decision replays it.
    pub(super) turns: Vec<Turn>,
}

impl RunState {
    /// A run that has not looked at the page yet. `text` is the goal as it was written, which alone can ask for a
    /// risky press.
    pub fn new(text: &str, goal: Goal, today: Date) -> Self {
        let Goal { requirements, submit, secrets, order } = goal;
        let status = vec![Progress::Pending; requirements.len()];
        let (max_steps, goal) = (DEFAULT_STEPS, text.into());
        Self { max_steps, goal, status, requirements, submit, today, secrets, order, ..Self::default() }
    }

    /// A run of steps. It sends a form only by a step that says so.
    pub fn of_plan(plan: Plan) -> Self {
        let Plan { json, calendar, secrets } = plan;
        let steps = plan::agenda_of(&json, calendar).unwrap_or_default().steps;
        let (goal, Calendar { today, order }) = (steps.iter().map(Step::sentence).join("; "), calendar);
        let (max_steps, plan) = (DEFAULT_STEPS, Some(json));
        Self { max_steps, goal, submit: true, today, order, secrets, plan, ..Self::default() }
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
                let rest = part.key.replacen(span, "", 1).split_whitespace().join(" ");
                (part.key, part.kind, part.value) =
                    (if rest.is_empty() { label.into() } else { rest }, Kind::Value, Some(span.into()));
            }
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.requirements.is_empty() && self.plan.is_none()
    }

    /// A goal that only asks for fields to be empty is fulfilled by any page.
    pub(super) fn is_only_blanks(&self) -> bool {
        !self.requirements.is_empty() && self.requirements.iter().all(|part| part.verb == Some(Verb::Blank))
    }

    /// The run at its start, and why it may not begin.
    pub(super) fn begin(&self, world: World, page: Snapshot, hands: Hands) -> (Follower, Option<Reason>) {
        let calendar = Calendar { today: self.today, order: self.order };
        let written = self.plan.as_ref().map(|json| plan::agenda_of(json, calendar).unwrap_or_default());
        let mut agenda = written.unwrap_or_else(|| goal::agenda_of(&self.goal, &self.requirements, calendar));
        agenda.limits.holds |= !self.submit;
        let sentences = agenda.steps.iter().map(Step::sentence).chain(agenda.limits.sentences()).collect();
        // Words send the form that they fill.
        agenda.steps.extend(self.plan.is_none().then(|| Step::Do(String::new(), Command::Close)));
        let (secrets, allow_hosts, asks_caller) =
            (self.secrets.clone(), self.allow_hosts.clone(), self.chooser == Chooser::Caller);
        let terms =
            Terms { calendar, secrets, allow_hosts, limits: agenda.limits, asks_caller, has_settled: false, hands };
        let mut run = Run::new(Browser::new(world, page), terms);
        (run.log.limit, run.log.is_elastic) = (self.max_steps, self.max_steps == DEFAULT_STEPS && !self.is_limit_fixed);
        let mut parts = self.requirements.clone();
        let mut said = Vec::from_iter(self.plan.is_none().then(|| self.goal.clone()));
        let mut take = |own: &Step<Words>| {
            said.extend((self.plan.is_some() && matches!(own, Step::Say(_))).then(|| own.sentence()));
            parts.extend(Words::values_of(own).into_iter().map(|part| part.asked));
            false
        };
        agenda.steps.iter().for_each(|step| _ = Words::any(step, &mut take));
        let typed = parts.iter().filter(|part| !part.secret).flat_map(|part| &part.value).chain(&said);
        let unknown = typed.flat_map(|text| names_in(text)).find(|name| self.secrets.iter().all(|own| own.0 != *name));
        let fault = unknown.map(|name| Reason::NoSecret(name.into())).or(agenda.fault);
        parts.iter_mut().for_each(|part| part.take_secrets(&self.secrets));
        let values = parts.iter().filter(|part| part.is_sensitive()).filter_map(|part| part.value.as_deref());
        values.chain(passwords_in(&self.goal)).for_each(|value| run.browser.secrets.add(value));
        let engine = Engine { run, left: Default::default(), tables: Vec::new(), trail: Vec::new() };
        (Follower::new(engine, agenda.steps, sentences), fault)
    }

    /// The place among the goal's parts of the one with this text.
    pub(super) fn index_of(&self, text: &str) -> Option<usize> {
        let own = |part: &Requirement| part.text.contains(text) || text.contains(&part.text);
        self.requirements.iter().position(|part| part.text == text).or_else(|| self.requirements.iter().position(own))
    }
}
