//! Turns words into typed steps, page by page, or gives up. A planner touches nothing.

pub(crate) mod model;
pub(crate) mod rules;

use self::rules::Words;
use crate::plan::Step;
use crate::prelude::*;
use crate::resolve::{Missing, Scene, Search};

/// Whether a page has what a planner is looking for.
pub type Until = Box<dyn Fn(Scene) -> Result<bool, Reason>>;

/// What a planner makes of some words on a page. After a wait or a look it is asked again.
pub enum Proposal {
    /// These take their place.
    Steps(Vec<Step<Words>>),
    /// They ask for nothing to be done, which their check is to say.
    Note(String, String),
    /// The step after them goes first.
    Yield,
    Wait(f64),
    /// Search the site. With a name, not finding it ends the run.
    Search(Search, Option<String>, Until),
    /// Open what this page keeps folded away, for that part of the goal.
    Reveal(Missing, String, Until),
    GiveUp(Reason),
}

/// A proposal, which `?` may give early.
pub type Proposed = Result<Proposal, Proposal>;

impl From<Reason> for Proposal {
    fn from(reason: Reason) -> Self {
        Self::GiveUp(reason)
    }
}

/// Waits until the page has stood still for `ms`.
fn calm(scene: Scene, ms: f64) -> Result<(), Proposal> {
    let left = scene.clock.left_to_calm(scene.page, ms);
    if left > 0.0 { Err(Proposal::Wait(left)) } else { Ok(()) }
}
