//! The model's turns: it sees the page, its steps are taken, and it is told what came of them.

use alloc::rc::Rc;
use core::cell::RefCell;

use super::takeover::{Takeover, cause_of, is_mendable};
use super::{Answer, Asking};
use crate::api::follow::Follower;
use crate::api::targets::targets;
use crate::engine::{Action, Done, Effect, Reply, Run, Stop, Vetted, Vetting};
use crate::plan::{Command, Row, Step};
use crate::planner::model::{
    Grounds, Intent, IntentGuard, Kind, NextAction, Prompt, Status, Turn, answer, rows_of, view_of,
};
use crate::planner::rules::Words;
use crate::policy::Warrant;
use crate::prelude::*;
use crate::proof::Delivery;

/// Stands in the engine's way, and puts each action to the guard.
struct Within {
    guard: Rc<RefCell<IntentGuard>>,
    asks: bool,
}

impl Within {
    async fn admit(&self, run: &Run, action: &Action, is_entered: bool) -> Done {
        let placement = action.placement.and_then(|at| run.draft.placements.get(at));
        let next = NextAction { scene: run.scene(), act: &action.intent, placement, is_entered, ledger: &run.ledger };
        loop {
            let Err(misfit) = self.guard.borrow_mut().judge(&next) else { return Ok(()) };
            // What the model has only left out, it can mend by itself, and a search can do without its box.
            if !self.asks || matches!(misfit, Misfit::Lacks(_)) || action.intent.warrant == Warrant::Look {
                return Err(Reason::Beyond(misfit).into());
            }
            match run.browser.world.ask(Effect::Misfit(run.browser.secrets.scrub(&misfit.to_string()))).await {
                Reply::Approved(true) => self.guard.borrow_mut().allow(misfit),
                Reply::Approved(false) => return Err(Reason::Unapproved(action.intent.control.title().into()).into()),
                other => return Err(other.into()),
            }
        }
    }
}

impl Vetting for Within {
    fn vet<'a>(&'a self, run: &'a Run, action: &'a Action, is_entered: bool) -> Vetted<'a> {
        Box::pin(self.admit(run, action, is_entered))
    }
}

pub struct Planning<'a> {
    follower: &'a mut Follower,
    asking: &'a mut Asking,
    guard: Rc<RefCell<IntentGuard>>,
    goal: String,
    /// What the model is told of earlier turns.
    story: Vec<String>,
    visited: Vec<String>,
    /// The conditions of the last `read`.
    filter: Row,
}

impl<'a> Planning<'a> {
    pub fn new(follower: &'a mut Follower, asking: &'a mut Asking, intent: Intent, from: Takeover) -> Self {
        let mut guard = IntentGuard::new(intent, &from.goal);
        guard.is_repair = from.intent.is_some();
        if let Reason::Several(name, _) = &from.cause {
            guard.note_tie(name);
        }
        let run = &mut follower.engine.run;
        let is_told = guard.is_repair || run.ledger.count() > 0;
        let story = Vec::from_iter(is_told.then(|| format!("A first try stopped, and stored nothing: {}", from.cause)));
        let guard = Rc::new(RefCell::new(guard));
        run.vetting = Some(Box::new(Within { guard: guard.clone(), asks: asking.options.asks }));
        Self { follower, asking, guard, goal: from.goal, story, visited: Vec::new(), filter: Row::default() }
    }

    async fn ask(&mut self, sought: Option<&str>, has_read: bool) -> Done<Turn> {
        let (engine, goal) = (&mut self.follower.engine, &self.goal);
        engine.come_back().await?;
        while engine.run.browser.calm(crate::page::APPEAR_MS / 2.0).await? {}
        let (run, page) = (&engine.run, engine.run.page());
        self.guard.borrow_mut().meet(run.scene());
        self.visited.push(page.url.clone());
        let rows = engine.tables.last().filter(|_| has_read).map(|own| rows_of(&own.columns, &own.rows));
        let view = rows.unwrap_or_default() + &view_of(&page, sought);
        let prompt = Prompt::for_steps(goal, run.terms.calendar.today, &self.guard.borrow().intent, &self.story, &view);
        let is_known = |address: &str| page.resolve(0, address).is_some_and(|url| self.visited.contains(&url));
        let may_go = |address: &str| {
            is_known(address)
                || (address.contains('/')
                    && goal.split_whitespace().any(|word| word.trim_matches(['"', '.', ',']) == address))
        };
        self.asking.ask(&run.browser, prompt, |reply| Turn::read(reply, &may_go)).await
    }

    async fn take(&mut self, step: Step<Words>) -> Done {
        let is_each = matches!(step, Step::Each(..));
        match &step {
            Step::Each(_, rows, _) => self.guard.borrow_mut().begin_each(rows),
            Step::Do(_, Command::Go(_) | Command::Back) => self.guard.borrow_mut().leave(),
            Step::Do(_, Command::Move(_, lane)) => self.guard.borrow_mut().lane.clone_from(lane),
            Step::Do(_, Command::Read(reading)) => self.filter = reading.filter.clone(),
            _ => {}
        }
        let (sentence, listed) = (step.sentence(), self.follower.ran.steps.len());
        let outcome = Box::pin(self.follower.steps(vec![step], &[])).await;
        let is_done = outcome.is_ok() && !(is_each && cause_of(&self.follower.engine.run, None).is_some());
        self.guard.borrow_mut().end_each(is_done);
        self.follower.ran.steps.truncate(if outcome.is_ok() { usize::MAX } else { listed });
        self.story.push(format!("{sentence}: {}", if is_done { "taken" } else { "failed" }));
        outcome
    }

    async fn take_all(&mut self, steps: Vec<Step<Words>>, is_last: bool) -> Done {
        self.follower.levels = vec![steps.into()];
        self.follower.bind()?;
        while let Some(step) = self.follower.levels[0].pop_front() {
            self.take(step).await?;
        }
        let is_done = self.follower.engine.left.waiting.is_none() && self.unmet().is_empty();
        if is_last || is_done { Box::pin(self.follower.engine.finish()).await } else { Ok(()) }
    }

    /// The sentences of what has yet to be done. A question is met by its answer.
    fn unmet(&self) -> Vec<String> {
        let (run, mut guard) = (&self.follower.engine.run, self.guard.borrow_mut());
        let open = (0..guard.intent.wishes.len())
            .filter(|at| guard.proof(*at, run.scene(), &run.ledger).is_err())
            .collect_vec();
        open.into_iter().map(|at| guard.intent.wishes[at].sentence()).collect()
    }

    fn answer(&self, say: &str) -> Result<Answer, String> {
        let (run, table) = (&self.follower.engine.run, self.follower.engine.tables.last().filter(|own| own.complete));
        let read = table.map(|own| Grounds { columns: &own.columns, rows: &own.rows, filter: &self.filter });
        let (text, has_rows) = answer(say, &self.goal, read, &run.browser.page, run.terms.calendar)?;
        let mut table = table.filter(|_| has_rows).cloned();
        table
            .iter_mut()
            .flat_map(|own| &mut own.rows)
            .flatten()
            .for_each(|cell| *cell = run.browser.secrets.scrub(cell));
        Ok(Answer { text: run.browser.secrets.scrub(&text), table })
    }

    /// Tells the model of a failure, unless nobody may go on from it. A write that may have gone is never got round.
    fn mend(&mut self, outcome: Done, cause: Reason, writes: usize) -> Done {
        let run = &self.follower.engine.run;
        let is_clear = |at: usize| run.ledger.main(at).is_none_or(|own| own.delivery != Delivery::Unknown);
        let is_broken = outcome.as_ref().err().and_then(Stop::breakage).is_some();
        let is_last = self.asking.used.calls >= self.asking.options.max_calls;
        if is_broken || is_last || !is_mendable(&cause) || !(writes..run.ledger.writes().count()).all(is_clear) {
            return outcome.and(Err(Stop::Ended));
        } else if let Reason::Several(name, _) = &cause {
            self.guard.borrow_mut().note_tie(name);
        }
        let near = targets(run, self.follower.failed.as_ref(), Some(&cause), &cause.candidates());
        let near = some(&near.iter().join(" ")).map(|own| format!(" Perhaps: {own}"));
        self.story.push(format!("Stopped there: {cause}.{}", near.unwrap_or_default()));
        self.follower.recover();
        Ok(())
    }

    async fn turns(&mut self, answered: &mut Option<Answer>) -> Done {
        let run = &mut self.follower.engine.run;
        let start = run.browser.start.clone();
        // What the rules have typed must not go along with the model's values.
        if !run.log.history.is_empty() || run.browser.page.url != start {
            run.go(&start).await?;
        }
        run.focus = None;
        let questions = self.guard.borrow().intent.wishes.iter().filter(|wish| wish.kind == Kind::Ask).count();
        let (mut sought, mut tables) = (None::<String>, 0);
        loop {
            let has_read = core::mem::replace(&mut tables, self.follower.engine.tables.len()) < tables;
            let turn = self.ask(sought.as_deref(), has_read).await?;
            (turn.status != Status::Impossible)
                .then_some(())
                .ok_or_else(|| Reason::Declined(cut(&turn.say, 300).into()))?;
            let (is_last, writes) = (turn.status == Status::Done, self.follower.engine.run.ledger.writes().count());
            let outcome = self.take_all(turn.steps, is_last).await;
            let (run, unmet) = (&self.follower.engine.run, self.unmet());
            let unsent = (is_last && !run.draft.is_empty()).then_some(Reason::NotSent);
            sought = turn.sought;
            if let Some(cause) = cause_of(run, outcome.as_ref().err()).or(unsent.filter(|_| !unmet.is_empty())) {
                self.mend(outcome, cause, writes)?;
            } else if unmet.is_empty() && (is_last || self.follower.engine.left.waiting.is_none()) {
                return Ok(());
            } else if is_last && unmet.len() == questions {
                match self.answer(&turn.say) {
                    Ok(own) => {
                        *answered = Some(own);
                        return Ok(());
                    }
                    Err(fault) => self.story.push(format!("Your answer was refused: {fault}.")),
                }
            } else if is_last {
                let has_stalled = self.story.last().is_some_and(|own| own.starts_with("Not yet"));
                (!has_stalled).then_some(()).ok_or(Stop::Ended)?;
                self.story.push(format!("Not yet done and proven: {}.", unmet.join("; ")));
            }
        }
    }

    /// Each wish gets a check, which no word of the model's can pass.
    pub async fn pursue(mut self, answered: &mut Option<Answer>) -> Done {
        let outcome = self.turns(answered).await;
        let (run, mut guard) = (&mut self.follower.engine.run, self.guard.borrow_mut());
        for at in 0..guard.intent.wishes.len() {
            let answer =
                answered.as_ref().filter(|_| guard.intent.wishes[at].kind == Kind::Ask).map(|own| own.text.clone());
            let proof = answer.map_or_else(|| guard.proof(at, run.scene(), &run.ledger), Ok);
            let check = run.checks.open(&guard.intent.wishes[at].sentence());
            self.follower.is_midway |= proof.is_err() && guard.intent.wishes[at].writes();
            match (proof, outcome.as_ref().err().and_then(Stop::reason)) {
                (Ok(evidence), _) => run.checks.prove(check, evidence),
                (Err(reason), cause) => run.checks.fail(check, cause.cloned().unwrap_or(reason)),
            }
        }
        outcome
    }
}
