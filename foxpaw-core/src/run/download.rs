//! Saves the file that a link or a button brings. Only the file itself proves the step.

use alloc::format;
use alloc::string::String;

use super::action::Action;
use super::desk::Scene;
use super::phase::{Turn, Turned};
use super::send::{close, objection, withhold_if};
use crate::proof::ledger::{Delivery, Weight};
use crate::words::reason::Reason;

/// Asks for the press. What has been filled in, such as an export's options, goes with it.
pub fn begin(scene: &mut Scene, action: Action) -> Turned {
    let (page, control) = (scene.page, &action.intent.control);
    withhold_if(scene, |desk| objection(page, desk, control, true))?;
    if !scene.desk.terms.is_dry && matches!(close(scene.desk), Turn::End) {
        return Ok(Turn::End);
    }
    scene.desk.file = None;
    Ok(Action { downloads: true, ..action }.into())
}

/// Judges what came of it.
pub fn conclude(scene: &mut Scene, check: usize) -> Turned {
    let name = scene.desk.file.take().unwrap_or_else(|| Err(String::from("none came"))).map_err(Reason::NoFile)?;
    if scene.desk.seen.has_posted(scene.page) {
        scene.desk.ledger.demote(true, Weight::Main);
        scene.desk.ledger.settle(Delivery::Sent, None);
    }
    scene.desk.tally.prove(check, format!("saved {name}"));
    Ok(Turn::DONE)
}
