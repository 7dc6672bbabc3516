//! Carries a run out through effects: it reads, acts, and waits for what each action has started.

use alloc::string::String;
use alloc::vec::Vec;

use super::action::Action;
use super::desk::{Clock, Seen};
use super::effect::{Batch, Effect, Halt, Observed, Performed, Press, Reply, World};
use super::{Move, Run};
use crate::page::action::{ActResult, Refusal};
use crate::page::control::Control;
use crate::page::snapshot::Snapshot;
use crate::page::text::PlannedField;
use crate::policy::gate::Warrant;
use crate::policy::permit::Targeted;
use crate::policy::press::commits;
use crate::words::reason::Reason;
use crate::words::risk::risky;
use crate::words::site::same_site;
use crate::words::text::hash;

/// How long a request that an action started is waited for.
const BUSY_MS: f64 = 30_000.0;

/// Which presses are put to the caller first.
#[derive(Clone, Copy, PartialEq)]
pub enum Approval {
    None,
    /// Those that pay, send or delete.
    Weighty,
    /// Any that may commit. The goal's author is not trusted, so the form's other values are shown too.
    All,
}

pub struct Driver {
    pub run: Run,
    pub page: Snapshot,
    pub approval: Approval,
    /// Whether each attempt is reported.
    pub reports: bool,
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
        Self { run, page, approval: Approval::None, reports: true, world, clock, frame_id: 0 }
    }

    pub async fn read(&mut self) -> Result<(), Halt> {
        match self.world.ask(Effect::Read).await {
            Reply::Page(page) => self.page = page,
            other => return Err(other.into()),
        }
        Ok(())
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
        match page {
            Some(page) => self.page = page,
            None => self.read().await?,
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
        while self.run.desk.seen.activity.busy && total < BUSY_MS {
            total += self.watch(BUSY_MS - total).await?;
        }
        (self.clock.waited, self.clock.calm) = (0.0, 0.0);
        Ok(())
    }

    fn press_to_approve(&self, action: &Action) -> Option<Press> {
        let (page, desk, intent) = (&self.page, &self.run.desk, &action.intent);
        let (control, is_all) = (&intent.control, self.approval == Approval::All);
        let pressed =
            page.pressed_by(control, intent.request.op).filter(|_| intent.is_press() || control.is_pressable());
        let risk = pressed.and_then(|button| risky(&button.label)).filter(|_| {
            !matches!(intent.warrant, Warrant::Look) && (intent.warrant != Warrant::Edit || !intent.is_press())
        });
        let sends = action.is_send() || (control.submit && !intent.request.hold && intent.warrant != Warrant::Look);
        let may_commit = is_all
            && matches!(intent.warrant, Warrant::Asked | Warrant::Onward | Warrant::Opener)
            && (commits(control) || control.draggable || control.is_toggle());
        // A press that is made again, to answer its own question, has been approved.
        (self.approval != Approval::None && desk.gate.agreed.is_empty() && (sends || risk.is_some() || may_commit))
            .then_some(())?;
        let mut fields = desk.draft.fields(page);
        let is_placed = |other: &Control| desk.draft.placements.iter().any(|own| own.key() == page.key_of(other));
        let others = page.controls.iter().filter(|other| is_all && other.goes_with(control) && !is_placed(other));
        fields.extend(
            others
                .filter_map(Control::entry)
                .map(|field| PlannedField { value: desk.secrets.scrub(&field.value), ..field }),
        );
        let row = page
            .record_of(control)
            .filter(|_| crate::resolve::focus::is_anothers(page, control))
            .map(|at| page.regions[at].title());
        Some(Press {
            label: if control.is_pressable() { control.label.clone() } else { "Enter".into() },
            risk,
            url: desk.secrets.scrub(&page.url),
            destination: control.action.as_ref().map(|action| desk.secrets.scrub(action)),
            record: row
                .or(desk.focus.as_ref().map(|focus| focus.title.as_str()))
                .map(|title| desk.secrets.scrub(title)),
            fields,
        })
    }

    /// Does the actions of one round trip, and gives their results.
    pub async fn perform(
        &mut self,
        batch: Vec<(Action, Targeted)>,
    ) -> Result<(Vec<ActResult>, Option<Snapshot>), Halt> {
        let (actions, permits): (Vec<Action>, Vec<Targeted>) = batch.into_iter().unzip();
        let Some(first) = actions.first() else { return Ok((Vec::new(), None)) };
        self.frame_id = first.intent.control.frame_id;
        let key = self.page.frame(self.frame_id).map(|frame| frame.key.clone()).unwrap_or_default();
        self.run.begin(first, &self.page);
        let mut performed =
            self.observe(Effect::Perform(Batch { frame_id: self.frame_id, key, actions: permits })).await?;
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

    async fn act(&mut self, batch: Vec<(Action, Targeted)>) -> Result<(), Halt> {
        if let Some(press) = batch.first().and_then(|(action, _)| self.press_to_approve(action)) {
            let label: String = press.label.clone();
            match self.world.ask(Effect::Approve(press)).await {
                Reply::Approved(true) => {}
                Reply::Approved(false) => {
                    let actions: Vec<Action> = batch.into_iter().map(|(action, _)| action).collect();
                    self.run.withhold(&actions, Reason::Unapproved(label));
                    return Ok(());
                }
                other => return Err(other.into()),
            }
        }
        let (_, page) = self.perform(batch).await?;
        self.await_work(page).await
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
