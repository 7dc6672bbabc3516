//! Keeps a call from being done twice. Clients give up after 60 s whatever the progress, and not all of them cancel,
//! so a call runs as a job that outlives its request, and a repeat joins it or gets its result.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::Value;
use tokio::sync::watch;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::link::Progress;

/// How long a request waits for its job.
pub const PATIENCE: Duration = Duration::from_secs(40);
/// An answer that took longer may have come after its client had stopped listening.
const SLOW: Duration = Duration::from_secs(10);
/// How long a result is kept for a repeat. One that may have written is kept for good.
const KEPT: Duration = Duration::from_secs(600);

/// What makes two calls the same.
#[derive(Clone, PartialEq)]
pub struct Key {
    /// The tool, and the arguments that say what it does.
    pub task: String,
    pub url: Option<String>,
    pub tab: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wrote {
    No,
    Yes,
    Maybe,
}

/// How a job ended.
#[derive(Clone)]
pub struct Ending {
    pub result: Result<Value, String>,
    pub wrote: Wrote,
}

pub enum Reply {
    Fresh(Ending),
    /// An equal call has written, and its answer may not have arrived.
    Repeated(Ending),
    /// An equal call may have written.
    HeldBack(Ending),
    Unfinished(Progress),
}

#[derive(Default)]
pub struct State {
    pub news: Vec<Progress>,
    ending: Option<(Ending, Instant)>,
    /// A request has been given the ending.
    is_told: bool,
}

struct Job {
    key: Key,
    began: Instant,
    state: watch::Sender<State>,
    stop: CancellationToken,
}

enum Standing {
    Joins,
    Answers(Reply),
    Over,
}

impl Job {
    fn is_for(&self, key: &Key) -> bool {
        let state = self.state.borrow();
        let ended_in = state.ending.as_ref().and_then(|(own, _)| own.result.as_ref().ok()?["tab"].as_u64());
        let is_there = match key.url {
            Some(_) => self.key.url == key.url,
            None => (self.key.url.is_none() && self.key.tab == key.tab) || (key.tab.is_some() && ended_in == key.tab),
        };
        self.key.task == key.task && is_there
    }

    fn standing(&self, key: &Key, again: bool) -> Standing {
        let state = self.state.borrow();
        let Some((ending, at)) = &state.ending else { return Standing::Joins };
        let (is_kept, is_dropped) = (at.elapsed() < KEPT, self.stop.is_cancelled() && ending.wrote == Wrote::No);
        // After a person has helped, the same goal with its tab alone goes on from there.
        let goes_on = key.url.is_none() && ending.result.as_ref().is_ok_and(|result| result["needs"].is_string());
        match ending.wrote {
            _ if !state.is_told && !is_dropped && (is_kept || ending.wrote != Wrote::No) => Standing::Joins,
            _ if again || goes_on => Standing::Over,
            Wrote::Maybe => Standing::Answers(Reply::HeldBack(ending.clone())),
            Wrote::Yes if is_kept && *at - self.began > SLOW => Standing::Answers(Reply::Repeated(ending.clone())),
            _ => Standing::Over,
        }
    }
}

#[derive(Default)]
pub struct Jobs(Mutex<Vec<Arc<Job>>>);

impl Jobs {
    /// The job for `key`, which `start` begins if there is none; or the answer that an earlier one settles.
    fn find<Work>(
        &self,
        key: &Key,
        again: bool,
        start: &impl Fn(watch::Sender<State>, CancellationToken) -> Work,
    ) -> Result<Arc<Job>, Reply>
    where
        Work: Future<Output = Ending> + Send + 'static,
    {
        let mut jobs = self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let anywhere = Key { url: Some(String::new()), ..key.clone() };
        jobs.retain(|job| !matches!(job.standing(&anywhere, false), Standing::Over));
        if let Some(at) = jobs.iter().rposition(|job| job.is_for(key)) {
            match jobs[at].standing(key, again) {
                Standing::Joins => return Ok(jobs[at].clone()),
                Standing::Answers(reply) => return Err(reply),
                Standing::Over => drop(jobs.remove(at)),
            }
        }
        let (state, stop) = (watch::Sender::new(State::default()), CancellationToken::new());
        let (work, own) = (start(state.clone(), stop.clone()), state.clone());
        tokio::spawn(async move {
            let ending = work.await;
            own.send_modify(|state| state.ending = Some((ending, Instant::now())));
        });
        let job = Arc::new(Job { key: key.clone(), began: Instant::now(), state, stop });
        jobs.push(job.clone());
        Ok(job)
    }

    /// Stops the jobs that have not ended, and gives each one's tool, with its ending if that comes within [`PATIENCE`].
    pub async fn stop(&self) -> Vec<(String, Option<Ending>)> {
        let mut jobs = self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner).clone();
        jobs.retain(|job| job.state.borrow().ending.is_none());
        jobs.iter().for_each(|job| job.stop.cancel());
        let (deadline, mut endings) = (Instant::now() + PATIENCE, Vec::new());
        for job in jobs {
            _ = tokio::time::timeout_at(deadline, job.state.subscribe().wait_for(|state| state.ending.is_some())).await;
            let ending = job.state.borrow().ending.clone().map(|(ending, _)| ending);
            job.state.send_modify(|state| state.is_told = ending.is_some());
            endings.push((job.key.task.split(' ').next().unwrap_or_default().into(), ending));
        }
        endings
    }

    /// Answers one request, within [`PATIENCE`]. Cancelling the last request that waits for a job stops that job.
    pub async fn attend<Work>(
        &self,
        (key, again): (&Key, bool),
        cancelled: &CancellationToken,
        mut hear: impl FnMut(&Progress),
        start: impl Fn(watch::Sender<State>, CancellationToken) -> Work,
    ) -> Reply
    where
        Work: Future<Output = Ending> + Send + 'static,
    {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let job = match self.find(key, again, &start) {
                Ok(job) => job,
                Err(reply) => return reply,
            };
            let (mut state, was_stopped) = (job.state.subscribe(), job.stop.is_cancelled());
            let mut heard = state.borrow().news.len().saturating_sub(1);
            let has_ended = |state: &State| {
                state.news[std::mem::replace(&mut heard, state.news.len())..].iter().for_each(&mut hear);
                state.ending.is_some()
            };
            let ending = tokio::select! {
                biased;
                () = cancelled.cancelled() => None,
                ended = state.wait_for(has_ended) => ended.ok().and_then(|state| Some(state.ending.clone()?.0)),
                () = tokio::time::sleep_until(deadline) => None,
            };
            match ending {
                // It was cancelled before it wrote, so this request starts afresh.
                Some(ending) if was_stopped && ending.wrote == Wrote::No => {}
                Some(ending) => {
                    job.state.send_modify(|state| state.is_told = true);
                    return Reply::Fresh(ending);
                }
                None => {
                    if cancelled.is_cancelled() && job.state.receiver_count() == 1 {
                        job.stop.cancel();
                    }
                    return Reply::Unfinished(job.state.borrow().news.last().cloned().unwrap_or_default());
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering};

    use super::*;

    /// A site whose form takes `seconds`, and a client that calls it.
    #[derive(Default)]
    struct World {
        jobs: Jobs,
        begun: Arc<AtomicU32>,
    }

    impl World {
        async fn call(&self, seconds: u64, wrote: Wrote, again: bool, cancels_after: u64) -> (&'static str, u32) {
            let key = Key { task: "send".into(), url: Some("https://a.test/".into()), tab: None };
            let start = |_, stop: CancellationToken| {
                self.begun.fetch_add(1, Ordering::Relaxed);
                async move {
                    let work = stop.run_until_cancelled(tokio::time::sleep(Duration::from_secs(seconds))).await;
                    let wrote = if work.is_none() && wrote == Wrote::Yes { Wrote::Maybe } else { wrote };
                    Ending { result: Ok(Value::Null), wrote }
                }
            };
            let (cancelled, asked) = (CancellationToken::new(), Instant::now());
            let timer = cancelled.clone();
            tokio::spawn(async move {
                tokio::time::sleep(Duration::from_secs(cancels_after)).await;
                timer.cancel();
            });
            let word = match self.jobs.attend((&key, again), &cancelled, |_| {}, start).await {
                Reply::Fresh(_) => "fresh",
                Reply::Repeated(_) => "repeated",
                Reply::HeldBack(_) => "held back",
                Reply::Unfinished(_) => "unfinished",
            };
            assert!(asked.elapsed() < Duration::from_secs(45));
            (word, self.begun.load(Ordering::Relaxed))
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_slow_write_is_joined_and_then_only_repeated_on_purpose() {
        let world = World::default();
        for told in [("unfinished", 1), ("unfinished", 1), ("fresh", 1), ("repeated", 1)] {
            assert_eq!(world.call(114, Wrote::Yes, false, 60).await, told);
        }
        assert_eq!(world.call(70, Wrote::Yes, true, 60).await, ("unfinished", 2));
        assert_eq!(world.call(70, Wrote::Yes, true, 60).await, ("fresh", 2));
    }

    #[tokio::test(start_paused = true)]
    async fn a_quick_call_that_was_answered_may_be_made_again() {
        let world = World::default();
        assert_eq!(world.call(1, Wrote::Yes, false, 60).await, ("fresh", 1));
        assert_eq!(world.call(30, Wrote::No, false, 60).await, ("fresh", 2));
        assert_eq!(world.call(1, Wrote::No, false, 60).await, ("fresh", 3));
    }

    #[tokio::test(start_paused = true)]
    async fn a_write_that_was_cancelled_half_way_is_held_back_for_good() {
        let world = World::default();
        assert_eq!(world.call(30, Wrote::Yes, false, 5).await, ("unfinished", 1));
        assert_eq!(world.call(30, Wrote::Yes, false, 60).await, ("fresh", 1));
        tokio::time::sleep(KEPT * 3).await;
        assert_eq!(world.call(30, Wrote::Yes, false, 60).await, ("held back", 1));
        assert_eq!(world.call(1, Wrote::Yes, true, 60).await, ("fresh", 2));
    }

    #[tokio::test(start_paused = true)]
    async fn a_job_that_is_stopped_tells_what_it_may_have_written() {
        let world = World::default();
        assert_eq!(world.call(300, Wrote::Yes, false, 60).await, ("unfinished", 1));
        let stopped = world.jobs.stop().await;
        assert!(matches!(&stopped[..], [(tool, Some(Ending { wrote: Wrote::Maybe, .. }))] if tool == "send"));
        assert!(world.jobs.stop().await.is_empty());
        assert_eq!(world.call(1, Wrote::Yes, false, 60).await, ("held back", 1));
    }

    #[tokio::test(start_paused = true)]
    async fn a_call_that_was_cancelled_before_it_wrote_starts_afresh() {
        let world = World::default();
        assert_eq!(world.call(30, Wrote::No, false, 5).await, ("unfinished", 1));
        assert_eq!(world.call(1, Wrote::Yes, false, 60).await, ("fresh", 2));
    }
}
