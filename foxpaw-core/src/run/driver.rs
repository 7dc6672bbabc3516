//! Carries a run out through effects: it reads, acts, and waits for what each action has started.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use super::action::{ActEffect, Action};
use super::approval::Approval;
use super::desk::{Clock, Seen};
use super::effect::{Batch, Effect, Fetch, Halt, Observed, Performed, Reply, World};
use super::report::RunResult;
use super::slate::Slate;
use super::supervision::{Supervision, file_link_of, link_of, only_reads};
use super::{Move, Run};
use crate::page::action::{ActResult, Refusal};
use crate::page::control::Control;
use crate::page::snapshot::Snapshot;
use crate::page::text::is_hidden_value;
use crate::policy::gate::Warrant;
use crate::policy::permit::{Targeted, Visit};
use crate::policy::reach::{Reach, reach};
use crate::words::reason::Reason;
use crate::words::secret::MASK;
use crate::words::site::same_site;
use crate::words::text::hash;

/// How long a request that an action started is waited for.
const BUSY_MS: f64 = 30_000.0;

pub struct Driver {
    pub run: Run,
    pub page: Snapshot,
    pub approval: Approval,
    /// Whether each attempt is reported.
    pub reports: bool,
    pub supervision: Option<Supervision>,
    /// Present if one approval may cover several of the plan's writes.
    pub slate: Option<Slate>,
    /// A choice from a list must be no command.
    pub only_picks: bool,
    /// The last action was approved, and so is a repeat of it that answers its own question.
    is_approved: bool,
    /// The guards of the fields that have been looked at for secrets.
    inspected: BTreeSet<u32>,
    world: World,
    clock: Clock,
    /// The frame that was last acted in.
    frame_id: i64,
}

fn shape(page: &Snapshot) -> (usize, u32) {
    (page.controls.len(), page.controls.iter().fold(hash(&page.url), |sum, own| sum.rotate_left(1) ^ hash(&own.guard)))
}

impl Driver {
    pub fn new(world: World, run: Run, page: Snapshot) -> Self {
        let clock = Clock { waited: 0.0, calm: 0.0, fetching: false };
        Self {
            run,
            page,
            approval: Approval::None,
            reports: true,
            supervision: None,
            slate: None,
            only_picks: false,
            is_approved: false,
            inspected: BTreeSet::new(),
            world,
            clock,
            frame_id: 0,
        }
    }

    pub async fn read(&mut self) -> Result<(), Halt> {
        self.take_page(None).await
    }

    async fn fresh_page(&self) -> Result<Snapshot, Halt> {
        match self.world.ask(Effect::Read).await {
            Reply::Page(page) => Ok(page),
            other => Err(other.into()),
        }
    }

    /// Takes the supervisor's receipts, and says whether the page must be read again.
    async fn hear(&mut self, last: bool) -> Result<bool, Halt> {
        let Some(supervision) = &mut self.supervision else { return Ok(false) };
        let hearing = match self.world.ask(Effect::Hear { last }).await {
            Reply::Heard(hearing) => hearing,
            other => return Err(other.into()),
        };
        supervision.receipts = hearing.receipts;
        if let Some(reason) = supervision.obstacle() {
            self.run.fail(reason);
        }
        Ok(hearing.changed)
    }

    pub async fn result(mut self, halt: Option<Halt>) -> RunResult {
        let late = self.hear(true).await.err();
        let receipts = self.supervision.map(|supervision| supervision.close(&mut self.run)).unwrap_or_default();
        RunResult { receipts, ..self.run.result(&self.page, halt.or(late)) }
    }

    /// Notes what the page did, and gives the rest.
    async fn observe(&mut self, effect: Effect) -> Result<Performed, Halt> {
        let Observed { mut performed, mut posts, mut questions, fetching } = match self.world.ask(effect).await {
            Reply::Observed(observed) => *observed,
            Reply::Performed(performed) => Observed { performed: *performed, ..Observed::default() },
            Reply::Done => {
                Observed { performed: Performed { ms: f64::INFINITY, ..Performed::default() }, ..Observed::default() }
            }
            other => return Err(other.into()),
        };
        let seen = &mut self.run.desk.seen;
        seen.activity.absorb(core::mem::take(&mut performed.activity));
        seen.posts.append(&mut posts);
        seen.questions.append(&mut questions);
        self.clock.fetching = fetching;
        Ok(performed)
    }

    async fn take_page(&mut self, page: Option<Snapshot>) -> Result<(), Halt> {
        self.page = if let Some(page) = page { page } else { self.fresh_page().await? };
        if self.hear(false).await? {
            self.page = self.fresh_page().await?;
        }
        // What a snapshot would mask must not come out by way of a check, a table or a message either.
        let filled =
            self.page.controls.iter().filter(|own| own.is_typeable() && own.value.len() > 2 && own.value != MASK);
        for field in filled.filter(|own| self.inspected.insert(hash(&own.guard)) && is_hidden_value(own)) {
            self.run.desk.secrets.add(&field.value);
        }
        Ok(())
    }

    /// Gives the time that it took.
    async fn watch(&mut self, ms: f64) -> Result<f64, Halt> {
        let frame_id = if self.page.frame(self.frame_id).is_some() { self.frame_id } else { 0 };
        let performed = self.observe(Effect::Watch { frame_id, ms: (ms as u32).max(1) }).await?;
        self.take_page(performed.page).await.map(|()| performed.ms.max(5.0))
    }

    /// Waits for the work that an action has started.
    async fn await_work(&mut self, page: Option<Snapshot>) -> Result<(), Halt> {
        self.take_page(page).await?;
        let mut total = 0.0;
        while self.run.desk.seen.activity.busy && total < BUSY_MS && self.run.failure().is_none() {
            total += self.watch(BUSY_MS - total).await?;
        }
        (self.clock.waited, self.clock.calm) = (0.0, 0.0);
        Ok(())
    }

    /// Does the actions of one round trip, or loads `link` in their place, and gives their results.
    pub async fn perform(
        &mut self,
        batch: Vec<(Action, Targeted)>,
        link: Option<Visit>,
    ) -> Result<(Vec<ActResult>, Option<Snapshot>), Halt> {
        let (actions, permits): (Vec<Action>, Vec<Targeted>) = batch.into_iter().unzip();
        let Some(first) = actions.first() else { return Ok((Vec::new(), None)) };
        self.frame_id = first.intent.control.frame_id;
        let key = self.page.frame(self.frame_id).map(|frame| frame.key.clone()).unwrap_or_default();
        self.run.begin(first, &self.page);
        let click = Effect::Perform(Batch { frame_id: self.frame_id, key, actions: permits });
        let mut performed = self.observe(link.map_or(click, Effect::Go)).await?;
        if performed.results.is_empty() {
            // A press that got no answer may well have landed, so it is never repeated: the page will tell.
            let is_press =
                first.intent.is_press() && first.placement.is_none() && first.intent.warrant != Warrant::Caller;
            performed.results.push(if is_press {
                ActResult::done()
            } else {
                ActResult::refused(Refusal::Navigated, "the page was replaced")
            });
        }
        let before = self.run.desk.log.history.len();
        actions.iter().zip(&performed.results).for_each(|(action, result)| self.run.record(action, result, &self.page));
        let steps = self.run.desk.log.history[before..].to_vec();
        if self.reports
            && let reply @ (Reply::Aborted | Reply::Failed(_)) = self.world.ask(Effect::Steps(steps)).await
        {
            return Err(reply.into());
        }
        Ok((performed.results, performed.page))
    }

    /// Has a press approved, if it needs that. `Some` is the label of one that may not be made.
    async fn unapproved(&mut self, action: &Action) -> Result<Option<String>, Halt> {
        let (page, intent) = (&self.page, &action.intent);
        if self.only_picks && action.effect == ActEffect::Option {
            let is_command = reach(page, &intent.control, &intent.request) == Reach::Commits;
            return Ok(is_command.then(|| intent.control.label.clone()));
        }
        // A press that is made again, to answer its own question, has been approved.
        if !self.run.desk.gate.agreed.is_empty() {
            return Ok(None);
        }
        let was_approved = core::mem::take(&mut self.is_approved);
        let press = self.approval.press_for(&self.run, page, action);
        // Under a supervisor, a search needs no approval.
        let reads =
            || self.supervision.is_some() && intent.warrant != Warrant::Edit && only_reads(&self.run, page, action);
        let Some(mut press) = press.filter(|press| press.risk.is_some() || press.card || !reads()) else {
            return Ok(None);
        };
        let label = press.label.clone();
        if let Some(slate) = &mut self.slate {
            self.is_approved = slate.spend(&self.run, page, action, &press, was_approved);
            if self.is_approved {
                return Ok(None);
            }
            press.writes = slate.renew(&self.run, page, action, &press);
        }
        match self.world.ask(Effect::Approve(press)).await {
            Reply::Approved(is_approved) => self.is_approved = is_approved,
            other => return Err(other.into()),
        }
        Ok((!self.is_approved).then_some(label))
    }

    async fn act(&mut self, batch: Vec<(Action, Targeted)>) -> Result<(), Halt> {
        let actions: Vec<&Action> = batch.iter().map(|(action, _)| action).collect();
        let Some(first) = actions.first() else { return Ok(()) };
        let (mut refused, mut link) = (self.unapproved(first).await?, None);
        let supervision = self.supervision.as_mut().filter(|_| refused.is_none());
        if let Some(attempt) =
            supervision.and_then(|own| own.attempt(&self.run, &self.page, &actions, self.is_approved))
        {
            match self.world.ask(Effect::Attempt(attempt)).await {
                Reply::Approved(is_allowed) => refused = (!is_allowed).then(|| first.intent.control.title().into()),
                Reply::Follow => link = link_of(&self.run, &self.page, first),
                other => return Err(other.into()),
            }
        }
        if let Some(label) = refused {
            let actions: Vec<Action> = batch.into_iter().map(|(action, _)| action).collect();
            self.run.withhold(&actions, Reason::Unapproved(label));
            return Ok(());
        }
        if first.downloads {
            return self.download(batch).await;
        }
        let (_, page) = self.perform(batch, link).await?;
        self.await_work(page).await
    }

    async fn save(&mut self, fetch: Fetch) -> Result<(), Halt> {
        self.run.desk.file = match self.world.ask(Effect::Download(fetch)).await {
            Reply::Done => None,
            Reply::Saved(name) => Some(Ok(name)),
            Reply::Failed(why) => Some(Err(why)),
            other => return Err(other.into()),
        };
        Ok(())
    }

    /// A link's file is fetched by its address, and the page stays as it is. Anything else is pressed.
    async fn download(&mut self, batch: Vec<(Action, Targeted)>) -> Result<(), Halt> {
        let Some((action, _)) = batch.first() else { return Ok(()) };
        if let Some(link) = file_link_of(&self.run, &self.page, action) {
            self.run.begin(action, &self.page);
            self.run.record(action, &ActResult::done(), &self.page);
            return self.save(Fetch::Link(link)).await;
        }
        self.save(Fetch::Expect).await?;
        let (results, _) = self.perform(batch, None).await?;
        if results.iter().all(|own| own.ok) && self.run.desk.seen.questions.iter().all(|own| own.answered) {
            self.save(Fetch::Collect).await?;
        }
        self.run.desk.seen.activity.busy = false;
        self.await_work(None).await
    }

    /// Runs until the run has ended.
    pub async fn pursue(&mut self) -> Result<(), Halt> {
        let start = self.page.url.clone();
        loop {
            // A write may well end on another site, and its answer is read there. Nothing more is done.
            let is_away = !same_site(&start, &self.page.url, &self.run.desk.gate.allow_hosts);
            if is_away && self.run.ending.is_none() && !self.run.is_in_flight() {
                self.run.fail(Reason::OtherSite);
            }
            match self.run.advance(&self.page, self.clock) {
                Move::Act(_) | Move::Go(_) | Move::End if is_away => {
                    self.run.leave();
                    return Ok(());
                }
                Move::End => return Ok(()),
                Move::Act(batch) => self.act(batch).await?,
                Move::Go(visit) => {
                    (self.run.desk.seen, self.frame_id) = (Seen::default(), 0);
                    let performed = self.observe(Effect::Go(visit)).await?;
                    self.await_work(performed.page).await?;
                }
                Move::Wait(ms) => {
                    let before = shape(&self.page);
                    let took = self.watch(ms).await?;
                    self.clock.waited += took;
                    self.clock.calm = if shape(&self.page) == before { self.clock.calm + took } else { 0.0 };
                }
                Move::Choose(requirement, controls) => {
                    self.run.desk.choice = choose(&self.world, requirement, controls).await?
                }
            }
        }
    }
}

pub async fn choose(
    world: &World,
    requirement: crate::plan::part::Requirement,
    controls: Vec<Control>,
) -> Result<Option<super::effect::Choice>, Halt> {
    match world.ask(Effect::Choose { requirement, controls }).await {
        Reply::Choice(choice) => Ok(choice),
        other => Err(other.into()),
    }
}
