//! A goal: the parts that a run must fulfil, each of which gets a check.

use crate::plan::{Requirement, Step, Verb};
use crate::planner::rules::frame::Agenda;
use crate::planner::rules::literal::{Opening, Pressed};
use crate::planner::rules::parts::Reader;
use crate::planner::rules::{Cart, Clause, Say, Words, clause, frame};
use crate::prelude::*;

/// Input that cannot be run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The goal is past [`MAX_GOAL_BYTES`] or [`MAX_PARTS`].
    #[error("the goal is too large: the limit is 65,536 bytes and 500 parts")]
    GoalTooLarge,
}

/// The longest goal, in bytes.
pub const MAX_GOAL_BYTES: usize = 65_536;
/// The most parts that a goal may have.
pub const MAX_PARTS: usize = 500;

/// A parsed goal.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Goal {
    /// Its parts, in order.
    pub requirements: Vec<Requirement>,
    /// False if it forbids sending the form.
    pub submit: bool,
    #[serde(skip)]
    pub(super) secrets: Vec<(String, String)>,
    #[serde(skip)]
    pub(super) order: Order,
}

impl Goal {
    /// Reads a list of `key: value` parts, or prose. Words that fit no pattern become a setting, so that they get
    /// a check like any other part.
    pub fn parse(text: &str, today: Date, order: Order) -> Result<Self, Error> {
        if text.len() > MAX_GOAL_BYTES {
            return Err(Error::GoalTooLarge);
        }
        let mut reader = Reader::new(text, today, order);
        clause::split(text, today).iter().for_each(|clause| reader.clause(clause));
        Self { requirements: reader.parts, submit: !reader.holds, secrets: Vec::new(), order }.finished()
    }

    /// Takes values as they are, so that one can hold anything.
    pub fn of_values(values: impl IntoIterator<Item = (String, String)>, submit: bool) -> Result<Self, Error> {
        let requirements = values.into_iter().map(|(key, value)| Requirement::given(&key, value)).collect();
        Self { requirements, submit, secrets: Vec::new(), order: Order::default() }.finished()
    }

    /// Adds fields that must be empty. One that the form does not have fails nothing.
    pub fn with_blanks<'a>(mut self, keys: impl IntoIterator<Item = &'a str>) -> Result<Self, Error> {
        self.requirements.extend(keys.into_iter().map(Requirement::blank));
        self.finished()
    }

    /// Puts each secret in place of its `{{NAME}}` in the values. A secret is never parsed, and never reported.
    pub fn with_secrets(mut self, secrets: &[(String, String)]) -> Result<Self, Error> {
        let is_given = |name: &&str| secrets.iter().any(|(own, _)| own == name);
        let names_them = |value: &str| !names_in(value).is_empty() && names_in(value).iter().all(is_given);
        let named = self.requirements.iter_mut().filter(|part| part.value.as_deref().is_some_and(names_them));
        named.for_each(|part| part.take_secrets(secrets));
        self.secrets.extend_from_slice(secrets);
        self.finished()
    }

    fn finished(self) -> Result<Self, Error> {
        let bytes: usize = self.requirements.iter().filter_map(|part| part.value.as_ref()).map(String::len).sum();
        if self.requirements.len() > MAX_PARTS || bytes > MAX_GOAL_BYTES { Err(Error::GoalTooLarge) } else { Ok(self) }
    }
}

/// A goal's words, with each password and card in them as `•••`.
pub fn without_secrets(text: &str) -> String {
    let mut secrets = Secrets::default();
    let parts = Goal::parse(text, Date::default(), Order::default()).map(|goal| goal.requirements).unwrap_or_default();
    parts.iter().filter(|part| part.is_sensitive()).flat_map(|part| &part.value).for_each(|value| secrets.add(value));
    frame::passwords_in(text).into_iter().for_each(|value| secrets.add(value));
    secrets.scrub(text)
}

/// Steps for parts that come with no words to frame them.
fn steps_of(parts: &[Requirement]) -> Vec<Step<Words>> {
    let words = |part: &Requirement| match part.verb {
        Some(Verb::Press) => Words::Press(Pressed::named(&part.text, &part.key)),
        Some(Verb::Open) => Words::Open(Opening::named(&part.text, &part.key)),
        Some(Verb::Add(_)) => Words::Cart(Cart::new(part.clone())),
        _ => Words::Clauses(Say::new([Clause::keyed(part.clone().into())].into(), false)),
    };
    parts.iter().map(|part| words(part).into()).collect()
}

/// The plan for `parts`. Where they hold what `text` says, that keeps its frame, and the others are taken as they are.
pub(super) fn agenda_of(text: &str, parts: &[Requirement], calendar: Calendar) -> Agenda {
    let own = Goal::parse(text, calendar.today, calendar.order).map(|goal| goal.requirements).unwrap_or_default();
    let is_alike =
        |a: &Requirement, b: &Requirement| (&a.text, &a.key, a.kind, a.date) == (&b.text, &b.key, b.kind, b.date);
    let is_same = |(a, b): (&Requirement, &Requirement)| is_alike(a, b) && (a.value == b.value || b.secret);
    let start = (0..(parts.len() + 1).saturating_sub(own.len())).rfind(|at| own.iter().zip(&parts[*at..]).all(is_same));
    let mut agenda = frame::parse(text, calendar);
    let (blanks, after): (Vec<_>, Vec<_>) =
        parts[start.map_or(0, |at| at + own.len())..].iter().cloned().partition(|part| part.verb == Some(Verb::Blank));
    let framed = core::mem::take(&mut agenda.steps).into_iter().filter(|_| start.is_some());
    let mut all: Vec<Step<Words>> =
        steps_of(&parts[..start.unwrap_or(0)]).into_iter().chain(framed).chain(steps_of(&after)).collect();
    // Blanks, and values that are given beside the words, belong to the form that those words fill or send.
    let is_form = |step: &Step<Words>| matches!(step, Step::Say(Words::Clauses(_) | Words::Press(_)));
    let given = start.filter(|_| !own.is_empty()).unwrap_or(0).min(all.len());
    let goes = |step: &Step<Words>| matches!(step, Step::Say(Words::Step(own)) if matches!(**own, Step::Do(..)));
    let opens = all[given..].iter().rposition(|step| matches!(step, Step::Say(Words::Open(_))) || goes(step));
    let opens = opens.filter(|at| !all[given..given + at].iter().any(is_form));
    if let Some(last) = opens.filter(|_| given > 0) {
        all[..=given + last].rotate_left(given);
    }
    let place = all.iter().rposition(|step| matches!(step, Step::Say(Words::Clauses(_)))).map_or(0, |at| at + 1);
    all.splice(place..place, steps_of(&blanks));
    for step in all {
        match (agenda.steps.last_mut(), step) {
            (Some(Step::Say(Words::Clauses(say))), Step::Say(Words::Clauses(mut more))) => {
                say.clauses.append(&mut more.clauses)
            }
            (_, step) => agenda.steps.push(step),
        }
    }
    agenda
}
