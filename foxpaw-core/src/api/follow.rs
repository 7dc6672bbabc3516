//! Follows a plan: the engine takes each typed step, and the planner turns words into more of those.

use alloc::collections::VecDeque;
use serde_json::Value;

use super::ran::Ran;
use crate::engine::{Done, Engine, Stop, reveal, search};
use crate::plan::written::branching;
use crate::plan::{Command, NextWrite, Pressing, Row, Rows, Step};
use crate::planner::Proposal;
use crate::planner::rules::Words;
use crate::prelude::*;
use crate::resolve::{Record, bind};

/// No plan needs the planner this often.
const MOST_TURNS: usize = 100_000;

/// The writes for the other records of each `each` step that the run is in.
type Later = [Vec<NextWrite>];

pub struct Follower {
    pub engine: Engine,
    /// The steps that have not begun, at each depth of `if` and `each`. The first level is the plan's own, and the
    /// second what the planner has made of its current step.
    pub levels: Vec<VecDeque<Step<Words>>>,
    pub ran: Ran,
    /// How many checks and writes there were as each of the plan's own steps began, and at which the draft was begun.
    pub marks: Vec<(usize, usize)>,
    pub draft_from: usize,
    /// A step that may write has been broken off.
    pub is_midway: bool,
    /// The step that has failed.
    pub failed: Option<Command>,
    /// The plan as it was understood.
    pub sentences: Vec<String>,
    turns: usize,
}

impl Follower {
    pub fn new(engine: Engine, steps: Vec<Step<Words>>, sentences: Vec<String>) -> Self {
        let (ran, marks) = Default::default();
        Self {
            engine,
            levels: vec![steps.into()],
            ran,
            marks,
            draft_from: 0,
            is_midway: false,
            failed: None,
            sentences,
            turns: 0,
        }
    }

    pub fn ahead(&self) -> impl Iterator<Item = &Step<Words>> {
        self.levels.iter().rev().flatten()
    }

    fn level(&mut self) -> &mut VecDeque<Step<Words>> {
        self.levels.last_mut().expect("the plan's own level stays")
    }

    /// The level that has the next step.
    fn next_level(&mut self) -> Option<&mut VecDeque<Step<Words>>> {
        self.levels.iter_mut().rfind(|own| !own.is_empty())
    }

    /// Tells an approval what the steps that are left will write.
    fn forecast(&mut self, command: &Command, later: &Later) {
        let may_write = command.may_write() || matches!(command, Command::Close);
        let Some(plan) = self.engine.run.approvals.plan.as_mut().filter(|_| may_write) else { return };
        let mut next = plan.next.clone();
        next.follow(command);
        let mut of = |level: &VecDeque<Step<Words>>| level.iter().flat_map(|step| next.forecast(step)).collect_vec();
        let depth = self.levels.len().saturating_sub(later.len());
        plan.ahead.clear();
        for (at, level) in self.levels.iter().enumerate().rev() {
            plan.ahead.extend(of(level));
            plan.ahead.extend(at.checked_sub(depth).and_then(|at| later.get(at)).into_iter().flatten().cloned());
        }
    }

    async fn command(&mut self, text: String, command: Command, later: &Later) -> Done {
        let run = &self.engine.run;
        let (page, attempts, claims) = (run.page(), run.log.history.len(), run.checks.claims.len());
        let (had_values, is_sent) =
            (!run.draft.placements.is_empty(), matches!(command, Command::Close) && !run.draft.is_empty());
        let is_first_write = run.ledger.count() == 0
            && (is_sent || matches!(command, Command::Press(_) | Command::Submit | Command::Move(..)));
        let doubt = self.ahead().filter(|_| is_first_write).find_map(|step| Words::doubt_in(step, &page));
        if let Some(reason) = doubt {
            self.level().push_front(Step::Do(text, command));
            return Err(if had_values { self.engine.run.checks.withhold(reason) } else { reason }.into());
        }
        let sends =
            |step: &Step<Words>| matches!(step, Step::Do(_, Command::Press(_) | Command::Submit | Command::Close));
        let sends_later = self.ahead().any(|step| sends(step) || matches!(step, Step::Say(Words::Press(_))));
        self.engine.run.approvals.sends_later = sends_later;
        self.forecast(&command, later);
        let outcome = Box::pin(self.engine.take(&text, &command)).await;
        self.failed = outcome.is_err().then(|| command.clone());
        let run = &mut self.engine.run;
        let next = self.levels.iter_mut().rev().find_map(VecDeque::front_mut);
        if let (Err(Stop::Failed(Reason::Prompts(_))), Command::Press(press @ Pressing { answer: None, .. })) =
            (&outcome, &command)
            && let Some(mut part) = next.and_then(Words::take_answer)
        {
            part.asked.take_secrets(&run.terms.secrets);
            run.checks.claims.truncate(claims);
            self.level().push_front(Words::Note(part.asked.text, "it was given as the answer".into()).into());
            self.level()
                .push_front(Step::Do(text, Command::Press(Pressing { answer: part.asked.value, ..press.clone() })));
            return Ok(());
        }
        let has_begun =
            run.checks.claims.iter().skip(claims).any(|own| own.part == text) || run.log.history.len() > attempts;
        let is_entered = matches!(&command, Command::Set(parts) if parts.iter().all(|own| run.draft.entries.iter().any(|it| it.part.asked.text == own.asked.text)));
        if outcome.is_ok() || run.log.history.len() > attempts {
            self.ran.note(&command, &run.log.history[attempts..], had_values);
        }
        self.is_midway =
            outcome.is_err() && command.may_write() && run.in_hand.is_none() && run.log.history.len() == attempts;
        if outcome.is_err() && !has_begun && !is_entered {
            self.level().push_front(Step::Do(text, command));
        }
        outcome
    }

    /// Asks the planner, and looks further for it, until it has steps or gives up.
    async fn plan(&mut self, words: &mut Words) -> Done {
        if matches!(words, Words::Press(_) | Words::Note(..)) {
            self.engine.come_back().await?
        } else {
            self.engine.move_on(false).await?
        }
        loop {
            self.turns += 1;
            (self.turns < MOST_TURNS).then_some(()).ok_or(Reason::StepLimit)?;
            self.engine.run.browser.loaded().await?;
            let proposal = words.plan(self.engine.run.scene(), self.ahead().next());
            if matches!(proposal, Proposal::Search(..) | Proposal::Reveal(..)) {
                self.engine.move_on(true).await?;
            }
            let run = &mut self.engine.run;
            match proposal {
                Proposal::Steps(steps) => {
                    steps.into_iter().rev().for_each(|step| self.level().push_front(step));
                    return Ok(());
                }
                Proposal::Note(text, evidence) => {
                    let check = run.checks.open(&text);
                    run.checks.prove(check, evidence);
                    return Ok(());
                }
                Proposal::Yield => {
                    let next = self.next_level().and_then(VecDeque::pop_front);
                    [words.clone().into()].into_iter().chain(next).for_each(|step| self.level().push_front(step));
                    return Ok(());
                }
                Proposal::Wait(ms) => _ = run.browser.pause(ms).await?,
                Proposal::Search(sought, name, until) => {
                    run.focus = None;
                    let path = search(run, &sought, name.as_deref().unwrap_or_default(), &*until).await?;
                    let path = if name.is_some() { path? } else { path.unwrap_or_default() };
                    path.iter().for_each(|command| self.ran.note(command, &[], false));
                }
                Proposal::Reveal(missing, part, until) => _ = reveal(run, &missing, &part, &*until).await?,
                Proposal::GiveUp(reason) if run.draft.unsent(&run.browser.page).is_empty() => return Err(reason.into()),
                Proposal::GiveUp(reason) => return Err(run.checks.withhold(reason).into()),
            }
        }
    }

    /// Takes steps that lie inside another, and gives them as they ran.
    async fn inner(&mut self, steps: Vec<Step<Words>>, later: &Later) -> (Done, Vec<Value>) {
        let outer = core::mem::take(&mut self.ran);
        (Box::pin(self.steps(steps, later)).await, core::mem::replace(&mut self.ran, outer).steps)
    }

    /// Does an `each` step's chore for one record. One that it cannot be begun for is named, and the others go on.
    async fn member(&mut self, member: &Record, body: &[Step<Words>], later: &Later) -> Done<Option<Vec<Value>>> {
        let (run, depth) = (&self.engine.run, self.levels.len());
        let (claims, writes) = (run.checks.claims.len(), run.ledger.count());
        let (outcome, ran) = match self.engine.visit(member).await {
            Ok(()) => self.inner(body.into(), later).await,
            Err(stop) => (Err(stop), Vec::new()),
        };
        let outcome = if outcome.is_ok() { self.engine.settle().await } else { outcome };
        let run = &mut self.engine.run;
        let is_untouched = run.ledger.count() == writes && run.draft.is_empty();
        match outcome {
            Err(Stop::Failed(reason)) if reason.is_about_one_record() && is_untouched => {
                let open = (claims..run.checks.claims.len()).find(|at| run.checks.claims[*at].proof.is_none());
                let check = open.unwrap_or_else(|| run.checks.open(&member.caption()));
                run.checks.fail(check, Reason::NotDoneFor(member.caption(), reason.into()));
                self.levels.truncate(depth);
                Ok(None)
            }
            outcome => outcome.map(|()| Some(ran)),
        }
    }

    async fn each(&mut self, text: &str, rows: &Rows, body: &[Step<Words>], later: &Later) -> Done {
        let (members, mut ran) = (self.engine.members(text, rows).await?, None);
        let first = |member: &Record| NextWrite::default().for_member(&Row::named(&member.name));
        let writes = |member: &Record| {
            let mut next = first(member);
            let own: Vec<NextWrite> = body.iter().flat_map(|step| next.forecast(step)).collect();
            if body.iter().any(|step| matches!(step, Step::Say(_))) { vec![first(member)] } else { own }
        };
        for (at, member) in members.iter().enumerate() {
            let (plan, others) = (self.engine.run.approvals.plan.as_mut(), &members[at + 1..]);
            let rest = plan.map(|plan| plan.next = first(member)).map(|()| others.iter().flat_map(writes).collect());
            match self.member(member, body, &[later, &[rest.unwrap_or_default()]].concat()).await {
                Ok(own) => ran = ran.filter(|own: &Vec<Value>| !own.is_empty()).or(own),
                Err(stop) => {
                    self.levels.insert(1, others.iter().map(|own| Step::Do(own.caption(), Command::Submit)).collect());
                    self.is_midway |= at > 0;
                    return Err(stop);
                }
            }
        }
        self.ran.steps.extend(rows.listed(ran.unwrap_or_else(|| Step::listed(body))));
        self.engine.run.focus = None;
        self.engine.run.approvals.plan.iter_mut().for_each(|plan| plan.next = NextWrite::default());
        Ok(())
    }

    pub(super) async fn steps(&mut self, steps: Vec<Step<Words>>, later: &Later) -> Done {
        self.levels.push(steps.into());
        while let Some(step) = self.level().pop_front() {
            match step {
                Step::Do(text, command) => self.command(text, command, later).await?,
                Step::Say(mut own) => self.plan(&mut own).await.inspect_err(|_| self.level().push_front(own.into()))?,
                Step::Each(text, rows, body) => self.each(&text, &rows, &body, later).await?,
                Step::If(text, condition, then, otherwise) => {
                    let is_so = self.engine.choose(&text, &condition).await.inspect_err(|_| self.is_midway = true)?;
                    let mut both = [Step::listed(&then), Step::listed(&otherwise)];
                    let (outcome, ran) =
                        self.inner(if is_so { then } else { otherwise }, &[later, &[Vec::new()]].concat()).await;
                    both[usize::from(!is_so)] = ran;
                    self.ran.steps.push(branching(&text, &condition, both));
                    outcome?;
                }
            }
        }
        self.levels.pop();
        Ok(())
    }

    /// Ties each ref to its control before anything is touched, and has its step say what that is.
    pub(super) fn bind(&mut self) -> Result<(), Reason> {
        let page = self.engine.run.page();
        for step in &mut self.levels[0] {
            if step.targets().iter().any(|own| own.reference.is_some()) {
                let before = step.sentence();
                step.targets().into_iter().try_for_each(|own| bind(&page, own))?;
                *step = step.clone().retitled();
                self.sentences.iter_mut().filter(|own| **own == before).take(1).for_each(|own| *own = step.sentence());
            }
        }
        Ok(())
    }

    /// Takes the plan's steps to its end.
    pub async fn follow(&mut self) -> Done {
        self.bind()?;
        let count = self.marks.len() + self.levels[0].len();
        let mut told = self.engine.run.ledger.count();
        while let Some(step) = self.levels[0].pop_front() {
            let run = &self.engine.run;
            self.marks.resize(count - self.levels[0].len(), (run.checks.claims.len(), run.ledger.count()));
            if run.draft.is_empty() && self.engine.left.waiting.is_none() {
                self.draft_from = self.marks.len() - 1;
                if core::mem::replace(&mut told, run.ledger.count()) < told && run.approvals.reports_milestones {
                    self.tell_milestone(&step).await.inspect_err(|_| self.levels[0].push_front(step.clone()))?;
                }
            }
            self.steps(vec![step], &[]).await?;
        }
        self.engine.finish().await
    }
}
