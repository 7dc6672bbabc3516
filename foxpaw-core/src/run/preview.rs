//! What a goal would do on a page, without touching it.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde::Serialize;

use super::action::Action;
use super::desk::Clock;
use super::driver::choose;
use super::effect::{Halt, World};
use super::{Move, Run};
use crate::page::snapshot::Snapshot;
use crate::page::text::PlannedField;
use crate::plan::part::Requirement;
use crate::resolve::focus::is_anothers;
use crate::words::reason::Reason;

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

/// Runs up to the first action that is more than filling a field. `parts` are the goal's, as its caller has them.
pub async fn dry_run(mut run: Run, parts: &[Requirement], page: &Snapshot, world: &World) -> Result<FormPlan, Halt> {
    (run.desk.terms.is_dry, run.desk.terms.can_go) = (true, true);
    let (first, address): (Option<Action>, _) = loop {
        match run.advance(page, Clock::STOPPED) {
            Move::Choose(part, controls) => run.desk.choice = choose(world, part, controls).await?,
            Move::Act(batch) => break (batch.into_iter().next().map(|(action, _)| action), None),
            Move::Go(visit) => break (None, Some(String::from(visit.url()))),
            Move::Wait(_) | Move::End => break (None, None),
        }
    };
    let (desk, draft, scrub) = (&run.desk, &run.desk.draft, |text: &str| run.desk.secrets.scrub(text));
    let write = first.as_ref().filter(|action| action.is_write()).map(|action| &action.intent.control);
    let sender =
        write.or_else(|| draft.sender(page, &desk.gate.goal).filter(|_| !desk.gate.limits.holds && first.is_none()));
    let unplaced = draft.reasons.values().find(|_| !desk.gate.limits.holds && draft.placements.is_empty());
    let blocked = run.failure().filter(|reason| **reason != Reason::NoControl).or(unplaced);
    let place = |entry: &usize| {
        let (asked, line) = (draft.asked(*entry)?, &draft.lines.get(draft.entries.get(*entry)?.line)?.text);
        let own = || parts.iter().position(|part| part.text == asked.text && part.key == asked.key);
        own().or_else(|| {
            parts.iter().position(|part| {
                part.text.contains(&asked.text) || asked.text.contains(&part.text) || line.contains(&part.text)
            })
        })
    };
    let row = write
        .and_then(|button| page.record_of(button).filter(|_| is_anothers(page, button)))
        .map(|at| page.regions[at].title());
    let unfound = desk.tally.claims.iter().filter(|claim| claim.is_unmatched).map(|claim| claim.part.as_str());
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
        plan: run.sentences.iter().map(|sentence| scrub(sentence)).collect(),
        record: row.or(desk.focus.as_ref().map(|focus| focus.title.as_str())).map(scrub),
        opens: first
            .as_ref()
            .filter(|_| write.is_none())
            .map(|action| action.intent.control.title())
            .or(address.as_deref())
            .map(scrub),
        advice: blocked.and_then(Reason::advice),
    })
}
