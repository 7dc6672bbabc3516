//! Lets the same goal go on after a handover, without repeating a write.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::Run;
use super::answer::Answer;
use super::phase::Phase;
use crate::plan::StepKind;
use crate::proof::departure::Departure;
use crate::proof::ledger::Ledger;
use crate::words::text::hash;

/// Lets the same goal go on after a handover, without repeating a send. It holds no secret.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Resume {
    goal: u32,
    /// The step to begin at, and the one after the last that had begun.
    steps: (usize, usize),
    /// The checks that are proven, and the parts of the open form that are behind it.
    proven: Vec<(String, String)>,
    settled: Vec<(String, String)>,
    ledger: Ledger,
    /// The page that a form was sent from, if its fate is still unknown.
    departure: Option<Departure>,
}

impl Run {
    fn goal_hash(&self) -> u32 {
        hash(&self.sentences.iter().map(|sentence| self.desk.secrets.scrub(sentence)).collect::<String>())
    }

    /// `None` where going on could repeat a write: halfway through a list, or through a clause's chores.
    pub fn resume_point(&self) -> Option<Resume> {
        let (desk, scrub) = (&self.desk, |text: &str| self.desk.secrets.scrub(text));
        let departure = self.answer().and_then(Answer::sent_from).cloned().map(Departure::resumed);
        let has_draft = !desk.draft.lines.is_empty();
        let from = if has_draft { desk.tally.draft_from } else { desk.tally.begun.saturating_sub(1) };
        let (claims, writes) = desk.tally.marks.get(from).copied().unwrap_or_default();
        let is_repeat = desk.ledger.count() > writes + usize::from(departure.is_some());
        (!is_repeat
            && !self.stack.iter().any(|phase| matches!(phase, Phase::Every(_)) && desk.ledger.count() > writes))
        .then_some(())?;
        let is_behind =
            |at: &usize| desk.draft.placements.iter().filter(|own| own.parts.contains(at)).all(|own| own.sealed);
        let settle = |at: usize| Some((scrub(&desk.draft.asked(at)?.text), scrub(&desk.draft.proof(at)?.ok()?)));
        let proven = desk
            .tally
            .claims
            .iter()
            .take(claims)
            .filter_map(|claim| Some((scrub(&claim.part), scrub(&claim.proof.clone()?.ok()?))));
        let mut ledger = desk.ledger.clone();
        ledger.each_text(scrub);
        Some(Resume {
            goal: self.goal_hash(),
            steps: (from, desk.tally.begun),
            proven: proven.collect(),
            settled: (0..desk.draft.entries.len()).filter(is_behind).filter_map(settle).collect(),
            ledger,
            departure,
        })
    }

    /// False if `resume` comes from a run of another goal.
    pub fn resume(&mut self, resume: Resume) -> bool {
        if resume.goal != self.goal_hash() {
            return false;
        }
        let ((from, until), desk) = (resume.steps, &mut self.desk);
        self.stack.truncate(self.stack.len().saturating_sub(from));
        for (part, proof) in resume.proven {
            let check = desk.tally.open(&part);
            desk.tally.prove(check, proof);
        }
        (desk.tally.settled, desk.ledger, desk.tally.begun, desk.tally.draft_from) =
            (resume.settled, resume.ledger, from, from);
        let Some(departure) = resume.departure else { return true };
        for _ in from..until {
            let Some(Phase::Step(own)) = self.stack.pop() else { break };
            match own.step.kind {
                StepKind::Say(clauses) => clauses
                    .into_iter()
                    .for_each(|clause| desk.draft.take(clause, desk.tally.next_order(), &desk.terms.secrets)),
                StepKind::Close => {}
                _ => {
                    let check = desk.tally.open(&own.step.text);
                    desk.tally.prove(check, departure.button.clone());
                }
            }
        }
        desk.tally.begun = until;
        desk.draft.settle_from(&desk.tally.settled, &desk.secrets);
        self.stack.push(Answer::resumed(departure).into());
        true
    }
}
