//! Lets the same goal go on after a handover, without repeating a write.

use super::follow::Follower;
use crate::engine::steps::sent::Sent;
use crate::engine::{Done, Effect, InHand, Milestone, Reply, Stop};
use crate::plan::{Command, Step};
use crate::planner::rules::Words;
use crate::policy::address_acts;
use crate::prelude::*;
use crate::proof::{Change, Delivery, Departure, Ledger};
use crate::resolve::Focus;

/// Lets the same goal go on after a handover, without repeating a send. It holds no secret.
#[derive(Clone, Default, Serialize, Deserialize)]

pub struct Resume {
    goal: u32,
    /// The step to begin at, and the one after the last that had begun.
    steps: (usize, usize),
    /// The checks that are proven, and the parts of the open form that are behind it.
    proven: Vec<(String, String)>,
    settled: Vec<(String, String)>,
    ledger: Ledger,
    /// The writes that have yet to be read back.
    unread: Vec<Change>,
    /// The page that a form was sent from, if its fate is still unknown.
    departure: Option<Departure>,
}

impl Follower {
    fn goal_hash(&self) -> u32 {
        hash(&self.sentences.iter().map(|sentence| self.engine.run.browser.secrets.scrub(sentence)).collect::<String>())
    }

    /// `None` where going on could repeat a write: halfway through a list, or through a clause's chores.
    pub fn resume_point(&self) -> Option<Resume> {
        let (run, scrub) = (&self.engine.run, |text: &str| self.engine.run.browser.secrets.scrub(text));
        let departure = if let Some(InHand::Sent(from)) = &run.in_hand { Some(from.clone().resumed()) } else { None };
        // A step that was only about to begin found the one before it waiting.
        let (draft, waited) = (&run.draft, run.checks.claims.iter().position(|own| !matches!(own.proof, Some(Ok(_)))));
        let open = waited.and_then(|check| self.marks.iter().rposition(|(claims, _)| *claims <= check));
        let from = if draft.is_empty() { open.unwrap_or(self.marks.len().saturating_sub(1)) } else { self.draft_from };
        let (claims, writes) = self.marks.get(from).copied().unwrap_or_default();
        let is_in_list = self.levels.len() > 2 && run.ledger.count() > writes;
        (run.ledger.count() <= writes + usize::from(departure.is_some()) && !is_in_list).then_some(())?;
        let is_behind = |at: &usize| draft.placements.iter().filter(|own| own.parts.contains(at)).all(|own| own.sealed);
        let settle = |at: usize| Some((scrub(&draft.asked(at)?.text), scrub(&draft.proof(at)?.ok()?)));
        let proven =
            run.checks.claims.iter().take(claims).map(|own| Some((scrub(&own.part), scrub(&own.proof.clone()?.ok()?))));
        let mut ledger = run.ledger.clone();
        ledger.each_text(scrub);
        let is_clean = |own: &&Change| serde_json::to_string(own).is_ok_and(|text| scrub(&text) == text);
        Some(Resume {
            goal: self.goal_hash(),
            steps: (from, self.marks.len()),
            proven: proven.collect::<Option<_>>()?,
            settled: (0..draft.entries.len()).filter(is_behind).filter_map(settle).collect(),
            unread: run.unread.iter().filter(is_clean).cloned().collect(),
            ledger,
            departure,
        })
    }

    /// Tells the caller that the steps before `next` are behind the run.
    pub async fn tell_milestone(&self, next: &Step<Words>) -> Done {
        let (run, mut ledger) = (&self.engine.run, self.engine.run.ledger.clone());
        let mut writes = |own: &Step<Words>| !matches!(own, Step::Do(_, command) if !command.may_write());
        if !self.ahead().chain([next]).any(|step| step.any(&mut writes)) {
            return Ok(());
        }
        let url = self.engine.left.away.as_ref().unwrap_or(&run.browser.page.url);
        let moves_on =
            matches!(next, Step::Each(..) | Step::Do(_, Command::Go(_) | Command::Find(_) | Command::Create(_)))
                || matches!(next, Step::Do(_, Command::Press(own)) if own.target.row.is_some());
        let is_its_page = |focus: &Focus| {
            !focus.is_strict || focus.record.as_ref().is_none_or(|own| own.address.as_ref() == Some(url))
        };
        let is_enough = (moves_on || run.focus.as_ref().is_none_or(is_its_page)) && !address_acts(url);
        let resume = Resume { goal: self.goal_hash(), steps: (self.draft_from, self.draft_from), ..Resume::default() };
        ledger.each_text(|text| run.browser.secrets.scrub(text));
        let milestone = Milestone {
            writes: ledger.writes().filter(|own| own.delivery != Delivery::Unsent).cloned().collect(),
            resume: serde_json::to_value(resume)
                .ok()
                .filter(|_| is_enough && run.checks.claims.iter().all(|own| matches!(own.proof, Some(Ok(_))))),
            url: run.browser.secrets.scrub(url),
            is_read_back: run.unread.is_empty(),
        };
        match run.browser.world.ask(Effect::Milestone(milestone)).await {
            reply @ (Reply::Aborted | Reply::Failed(_)) => Err(reply.into()),
            _ => Ok(()),
        }
    }

    /// Takes up where an earlier run of the goal handed over.
    pub async fn resume(&mut self, resume: Resume) -> Done {
        if resume.goal != self.goal_hash() {
            return Err(Stop::Broken("resume comes from a run of another goal".into()));
        }
        let ((from, until), run, steps) = (resume.steps, &mut self.engine.run, &mut self.levels[0]);
        steps.drain(..from.min(steps.len()));
        let mut prove = |part: &str, proof: &str| {
            let check = run.checks.open(part);
            run.checks.prove(check, proof);
        };
        resume.proven.iter().for_each(|(part, proof)| prove(part, proof));
        let count = resume.departure.as_ref().map_or(0, |_| until.saturating_sub(from).min(steps.len()));
        let sent: Vec<Step<Words>> = steps.drain(..count).collect();
        let button = resume.departure.as_ref().map_or("", |own| &own.button);
        let presses = sent.iter().filter(|step| Words::values_of(step).is_empty());
        presses.flat_map(Step::parts).for_each(|part| prove(&part, button));
        (run.terms.has_settled, self.marks, self.draft_from) =
            (!resume.settled.is_empty(), vec![(0, 0); from + count], from);
        (run.checks.settled, run.ledger, run.unread) = (resume.settled, resume.ledger, resume.unread);
        let Some(departure) = resume.departure else { return Ok(()) };
        run.enter(&sent.iter().flat_map(Words::values_of).collect_vec());
        self.engine.left = Sent::resumed(run, departure).answer(run, false).await?;
        // What the form's later pages have been filled with is sent as the rest was.
        steps.extend((!run.draft.is_empty() && steps.is_empty()).then(|| Step::Do(String::new(), Command::Close)));
        Ok(())
    }
}
