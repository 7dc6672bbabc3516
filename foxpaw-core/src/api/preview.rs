//! What a goal would do on a page, without touching it.

use super::state::RunState;
use crate::engine::{InHand, Operation, Stop};
use crate::machine::Step;
use crate::page::{PlannedField, Snapshot};
use crate::prelude::*;
use crate::resolve::{Hands, listed_row};

/// The answer of [`crate::preview`].
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FormPlan {
    /// Whether the form would be sent.
    pub sends: bool,
    /// Where to.
    pub destination: Option<String>,
    /// By which button.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub button: Option<String>,
    /// What would go where, in the goal's order.
    pub fields: Vec<PlannedField>,
    /// The control behind each of `fields`.
    pub control_ids: Vec<String>,
    /// The parts of the goal that each of `fields` serves, by their place in it.
    pub parts: Vec<Vec<usize>>,
    /// The parts that no control of this page fits.
    pub unmatched: Vec<String>,
    /// Why it would not be sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked: Option<String>,
    /// The plan as it is understood, a sentence for each step.
    pub plan: Vec<String>,
    /// The record that its first write would be for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<String>,
    /// What it would open first. What lies behind that cannot be told from this page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opens: Option<String>,
    /// What to say instead, where the words are at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<&'static str>,
}

/// Plans a fresh run on `page`, up to its first action that is more than filling a field. It touches nothing, and
/// fails only if the caller's chooser does.
pub fn preview(state: RunState, page: Snapshot) -> Operation<Result<FormPlan, String>> {
    Step::start(|world| async move {
        let (mut follower, fault) = state.begin(world, page, Hands::Nobody);
        let stop = if let Some(reason) = fault { Some(reason.into()) } else { follower.follow().await.err() };
        stop.as_ref().and_then(Stop::breakage).map_or(Ok(()), Err)?;
        let (run, parts) = (&follower.engine.run, &state.requirements);
        let (page, draft, holds, scrub) =
            (&*run.browser.page, &run.draft, run.terms.limits.holds, |text: &str| run.browser.secrets.scrub(text));
        let first = if let Some(InHand::Asked(action)) = &run.in_hand { Some(&**action) } else { None };
        let write = first.filter(|action| action.is_write()).map(|action| &action.intent.control);
        let sender = write.or_else(|| run.scene().sender().filter(|_| !holds && first.is_none()));
        let unplaced = draft.reasons.values().find(|_| !holds && draft.placements.is_empty());
        let blocked = stop.as_ref().and_then(Stop::reason).filter(|reason| **reason != Reason::NoControl).or(unplaced);
        let place = |entry: &usize| {
            let asked = draft.asked(*entry)?;
            let own = parts.iter().position(|part| part.text == asked.text && part.key == asked.key);
            own.or_else(|| state.index_of(&asked.text))
        };
        let row = write.and_then(|button| listed_row(page, button)).map(|row| row.title());
        let unfound = run.checks.claims.iter().filter(|claim| claim.is_unmatched).map(|claim| claim.part.as_str());
        let missing = draft.missing().into_iter().filter_map(|at| draft.asked(at)).map(|part| part.text.as_str());
        Ok(FormPlan {
            sends: write.is_some(),
            destination: write.and_then(|sender| sender.action.as_deref()).map(scrub),
            button: sender.filter(|sender| sender.is_pressable()).map(|sender| sender.label.clone()),
            fields: draft.fields(page),
            control_ids: draft.placements.iter().map(|own| own.control_id.clone()).collect(),
            parts: draft.placements.iter().map(|own| own.parts.iter().filter_map(place).collect()).collect(),
            unmatched: missing.chain(unfound).map(scrub).collect(),
            blocked: blocked.map(|reason| scrub(&reason.to_string())),
            plan: follower.sentences.iter().map(|sentence| scrub(sentence)).collect(),
            record: row.or(run.focus.as_ref().map(|focus| focus.title.as_str())).map(scrub),
            opens: first.filter(|_| write.is_none()).map(|action| scrub(action.intent.control.title())),
            advice: blocked.and_then(Reason::advice),
        })
    })
}
