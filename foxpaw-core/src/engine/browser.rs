//! The tab, through effects: it reads the page, carries a permit out, and waits for what that has started.

use alloc::rc::Rc;

use super::{Done, Effect, Observed, Reply, Supervision, World};
use crate::page::{Clock, Seen, Snapshot, is_hidden_value};
use crate::policy::Visit;
use crate::prelude::*;

/// How long a request that an action started is waited for.
pub const BUSY_MS: f64 = 30_000.0;

pub struct Browser {
    pub world: World,
    pub page: Rc<Snapshot>,
    pub clock: Clock,
    pub seen: Seen,
    /// The frame that was last acted in.
    pub frame_id: i64,
    pub supervision: Option<Supervision>,
    /// What no report may show, with what the page's own fields hold of that kind.
    pub secrets: Secrets,
    /// The guards of the fields that have been looked at for those.
    inspected: BTreeSet<u32>,
    /// The address of the first page, whose site the run keeps to.
    pub start: String,
    /// How long the run has taken, in milliseconds.
    pub now: f64,
}

fn shape(page: &Snapshot) -> (usize, u32) {
    (page.controls.len(), page.controls.iter().fold(hash(&page.url), |sum, own| sum.rotate_left(1) ^ hash(&own.guard)))
}

impl Browser {
    pub fn new(world: World, page: Snapshot) -> Self {
        let (start, (clock, seen, supervision, secrets, inspected)) = (page.url.clone(), Default::default());
        Self { world, start, page: page.into(), clock, seen, frame_id: 0, supervision, secrets, inspected, now: 0.0 }
    }

    async fn fresh_page(&self) -> Done<Snapshot> {
        match self.world.ask(Effect::Read).await {
            Reply::Page(page) => Ok(page),
            other => Err(other.into()),
        }
    }

    /// Takes the supervisor's receipts, and says whether the page must be read again.
    pub async fn hear(&mut self, last: bool) -> Done<bool> {
        let Some(supervision) = &mut self.supervision else { return Ok(false) };
        let hearing = match self.world.ask(Effect::Hear { last }).await {
            Reply::Heard(hearing) => hearing,
            other => return Err(other.into()),
        };
        (supervision.receipts, supervision.has_socket) = (hearing.receipts, supervision.has_socket || hearing.socket);
        self.seen.activity.busy &= !hearing.drafts;
        supervision.obstacle().map_or(Ok(hearing.changed), |reason| Err(reason.into()))
    }

    /// Takes a reading that has come along, or else reads the page.
    pub async fn read(&mut self, page: Option<Snapshot>) -> Done {
        self.page = if let Some(page) = page { page } else { self.fresh_page().await? }.into();
        let has_changed = self.hear(false).await;
        if matches!(has_changed, Ok(true)) {
            self.page = self.fresh_page().await?.into();
        }
        // What a snapshot would mask must not come out by way of a check, a table or a message either.
        let filled =
            self.page.controls.iter().filter(|own| own.is_typeable() && own.value.len() > 2 && own.value != MASK);
        for field in filled.filter(|own| self.inspected.insert(hash(&own.guard)) && is_hidden_value(own)) {
            self.secrets.add(&field.value);
        }
        has_changed.map(drop)
    }

    /// Notes what the page did, and gives the rest.
    pub async fn observe(&mut self, effect: Effect) -> Done<Observed> {
        let mut observed = match self.world.ask(effect).await {
            Reply::Observed(observed) => *observed,
            Reply::Done => Observed { ms: f64::INFINITY, ..Observed::default() },
            other => return Err(other.into()),
        };
        self.seen.activity.absorb(core::mem::take(&mut observed.activity));
        self.seen.posts.append(&mut observed.posts);
        self.seen.bodies.append(&mut observed.bodies);
        self.seen.questions.append(&mut observed.questions);
        self.clock.fetching = observed.fetching;
        self.now = observed.now.max(self.now + observed.ms.clamp(1.0, BUSY_MS));
        Ok(observed)
    }

    /// Gives the time that it took.
    async fn watch(&mut self, ms: f64) -> Done<f64> {
        let frame_id = if self.page.frame(self.frame_id).is_some() { self.frame_id } else { 0 };
        let observed = self.observe(Effect::Watch { frame_id, ms: (ms as u32).max(1) }).await?;
        self.read(observed.page).await.map(|()| observed.ms.max(5.0))
    }

    /// Waits for the work that an action has started.
    pub async fn await_work(&mut self, page: Option<Snapshot>) -> Done {
        // A page that is being left is not worth reading, and each watch brings a reading of its own.
        if page.is_none() && self.seen.activity.busy {
            self.hear(false).await?;
        }
        if page.is_some() || !self.seen.activity.busy {
            self.read(page).await?;
        }
        let mut total = 0.0;
        while self.seen.activity.busy && total < BUSY_MS {
            total += self.watch(BUSY_MS - total).await?;
        }
        self.clock.restart();
        Ok(())
    }

    /// Waits up to `ms` for the page to change, and says whether it did wait. The page must then be looked at again.
    pub async fn pause(&mut self, ms: f64) -> Done<bool> {
        if ms > 0.0 {
            let before = shape(&self.page);
            let took = Box::pin(self.watch(ms)).await?;
            self.clock.pass(took, &self.page, shape(&self.page) != before);
        }
        Ok(ms > 0.0)
    }

    /// The same, until `ms` have passed since the last action.
    pub async fn wait(&mut self, ms: f64) -> Done<bool> {
        self.pause(self.clock.left_of(ms)).await
    }

    /// The same, until the page has stood still for `ms`.
    pub async fn calm(&mut self, ms: f64) -> Done<bool> {
        self.pause(self.clock.left_to_calm(&self.page, ms)).await
    }

    /// The page, once it has loaded.
    pub async fn loaded(&mut self) -> Done<Rc<Snapshot>> {
        while self.pause(self.clock.left_to_load(&self.page)).await? {}
        Ok(self.page.clone())
    }

    pub async fn go(&mut self, visit: Visit) -> Done {
        if let Some(attempt) =
            self.supervision.as_mut().map(|own| own.visit(&self.page, &self.secrets.scrub(visit.url())))
        {
            let refusal = Reason::Unapproved(attempt.action.clone());
            match self.world.ask(Effect::Attempt(attempt)).await {
                Reply::Approved(false) => return Err(refusal.into()),
                reply @ (Reply::Aborted | Reply::Failed(_)) => return Err(reply.into()),
                _ => {}
            }
        }
        (self.seen, self.frame_id) = (Seen::default(), 0);

        let observed = self.observe(Effect::Go(visit)).await?;
        self.await_work(observed.page).await
    }
}
