//! The planner that needs no model. `frame` cuts a goal into steps before there is a page, and leaves as `Words`
//! whatever only a page can settle.

mod cart;
mod chore;
pub(crate) mod clause;
mod condition;
mod cut;
mod description;
pub(crate) mod frame;
pub(crate) mod literal;
pub(crate) mod parts;
mod question;
mod say;
mod target;
mod task;
mod trial;
mod wording;

use self::literal::{Opening, Pressed};
use super::Proposal;
use crate::page::Snapshot;
use crate::plan::{Command, Part, Step, Unplanned, Verb};
use crate::prelude::*;
use crate::resolve::Scene;

pub use self::cart::Cart;
pub use self::say::Say;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Wording {
    /// `key: value`, or a value from an object. Its parts are all that it can mean.
    #[default]
    Keyed,
    /// Its parts are a first reading, and the page may suggest a better one.
    Prose,
    /// "Do not …": a box to leave off, or something not to press.
    Negation,
    /// "Do not click …": nothing to do at all.
    Prohibition,
}

#[derive(Clone, Default)]
pub struct Clause {
    pub text: String,
    pub wording: Wording,
    pub parts: Vec<Part>,
}

impl Clause {
    pub fn keyed(part: Part) -> Self {
        Self { text: part.asked.text.clone(), wording: Wording::Keyed, parts: vec![part] }
    }

    /// Whether it only names the task, as "register" or "save it" does.
    fn is_task(&self) -> bool {
        !self.parts.is_empty() && self.parts.iter().all(|part| part.asked.verb == Some(Verb::Task))
    }
}

#[derive(Clone)]
pub enum Words {
    /// Values, settings, or a verb and its record.
    Clauses(Say),
    Press(Pressed),
    Open(Opening),
    Cart(Cart),
    /// A step whose records are only described, or that leaves the form, which words send first.
    Step(Box<Step<Words>>),
    /// A check that needs no action, and its evidence.
    Note(String, String),
}

impl From<Words> for Step<Words> {
    fn from(words: Words) -> Self {
        Self::Say(words)
    }
}

/// Sends what has been filled in, before `words` lead away from it.
fn after_form(scene: Scene, words: impl FnOnce() -> Words) -> Result<(), Proposal> {
    let steps = || Proposal::Steps(vec![Step::Do(String::new(), Command::Close), words().into()]);
    if scene.draft.is_empty() { Ok(()) } else { Err(steps()) }
}

impl Words {
    /// `next` is the step after them.
    pub fn plan(&mut self, scene: Scene, next: Option<&Step<Self>>) -> Proposal {
        let (Ok(proposal) | Err(proposal)) = match self {
            Self::Clauses(say) => say.plan(scene, matches!(next, Some(Step::Say(Self::Press(_))))),
            Self::Press(press) => press.plan(scene, next.and_then(Self::clauses_of)),
            Self::Open(opening) => opening.plan(scene),
            Self::Cart(cart) => cart.plan(scene, next.and_then(Self::clauses_of)),
            Self::Note(text, evidence) => Ok(Proposal::Note(text.clone(), evidence.clone())),
            Self::Step(step) => match (**step).clone() {
                Step::If(text, test, then, other) => {
                    condition::on_page(scene, test).map(|test| Proposal::Steps(vec![Step::If(text, test, then, other)]))
                }
                own => after_form(scene, || Self::Step(step.clone())).map(|()| Proposal::Steps(vec![own])),
            },
        };
        proposal
    }

    fn clauses_of(step: &Step<Self>) -> Option<&[Clause]> {
        if let Step::Say(Self::Clauses(say)) = step { Some(&say.clauses) } else { None }
    }

    /// Whether a step, or one inside it, passes `test`.
    pub fn any(step: &Step<Self>, test: &mut dyn FnMut(&Step<Self>) -> bool) -> bool {
        step.any(&mut |own| if let Step::Say(Self::Step(inner)) = own { Self::any(inner, test) } else { test(own) })
    }

    /// The values of a step, as they are read with no page.
    pub fn values_of(step: &Step<Self>) -> Vec<Part> {
        match step {
            Step::Do(_, Command::Set(parts)) => parts.clone(),
            _ => Self::clauses_of(step).into_iter().flatten().flat_map(|clause| clause.parts.clone()).collect(),
        }
    }

    /// The first clause of a step that cannot mean anything. It is found before the first write, not after.
    pub fn doubt_in(step: &Step<Self>, page: &Snapshot) -> Option<Reason> {
        let clause = Self::clauses_of(step)?.iter().find(|clause| !wording::is_plausible(page, clause))?;
        Some(Reason::NotUnderstood(clause.text.clone()))
    }

    /// Takes the value that follows a press, as the answer to its `prompt()` box.
    pub fn take_answer(step: &mut Step<Self>) -> Option<Part> {
        let Step::Say(Self::Clauses(say)) = step else { return None };
        say.clauses.first().filter(|own| matches!(&own.parts[..], [only] if only.asked.value.is_some()))?;
        say.clauses.remove(0).parts.pop()
    }
}

impl Unplanned for Words {
    fn sentence(&self) -> String {
        let said = |clause: &Clause| match clause.wording {
            Wording::Keyed => Command::Set(clause.parts.clone()).sentence(),
            _ => clause.text.clone(),
        };
        match self {
            Self::Clauses(say) => say.clauses.iter().map(said).join(", "),
            Self::Press(press) => Command::Press(press.step.clone()).sentence(),
            Self::Open(opening) => format!("open \"{}\"", opening.name.replace('"', "")),
            Self::Cart(cart) => format!("put \"{}\" in the cart", cart.item.key),
            Self::Step(step) => step.sentence(),
            Self::Note(text, _) => text.clone(),
        }
    }

    fn parts(&self) -> Vec<String> {
        match self {
            Self::Clauses(say) => say.parts(),
            Self::Press(Pressed { text, .. }) | Self::Open(Opening { text, .. }) => vec![text.clone()],
            Self::Note(text, _) => vec![text.clone()],
            Self::Cart(cart) => (!cart.is_filled).then(|| cart.item.text.clone()).into_iter().collect(),
            Self::Step(step) => step.parts(),
        }
    }
}
