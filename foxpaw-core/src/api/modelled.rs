//! A run in which a model takes over where the rules give up.

mod asking;
mod takeover;
mod turn;

use self::asking::Asking;
use self::takeover::{Takeover, takeover};
use self::turn::Planning;
use super::follow::Follower;
use super::task::{RunOptions, begin_run, end_run};
use super::{RunResult, RunState};
use crate::engine::{Done, Effect, Operation, Reply, Stop, Table};
use crate::machine;
use crate::planner::model::{Intent, Prompt};
use crate::prelude::*;

/// What a model may use of one run, and who can be asked about it.
#[derive(Clone, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct ModelOptions {
    /// The most calls. By default 8.
    pub max_calls: u32,
    /// The most tokens, those of prompts and replies together. By default 60,000.
    pub max_tokens: u32,
    /// Ask through [`crate::Effect::Misfit`] about what goes beyond the intent. Without it, that is refused.
    pub asks: bool,
    /// For a recipe's steps: the values of its parameters.
    pub given: Vec<String>,
}

impl Default for ModelOptions {
    fn default() -> Self {
        Self { max_calls: 8, max_tokens: 60_000, asks: false, given: Vec::new() }
    }
}

/// What a model has done in a run.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ModelUse {
    /// What was asked for, a sentence for each change.
    pub intent: Vec<String>,
    /// How often it was called.
    pub calls: u32,
    /// Its prompts' tokens, estimated where the endpoint does not count them.
    pub prompt_tokens: u32,
    /// Likewise, its replies'.
    pub reply_tokens: u32,
}

/// The answer to a question.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// In the model's words, with figures that have been worked out from the rows.
    pub text: String,
    /// The rows that it rests on, unless it only quotes the page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<Table>,
}

async fn plan(follower: &mut Follower, asking: &mut Asking, from: Takeover, answer: &mut Option<Answer>) -> Done {
    let (run, calendar) = (&follower.engine.run, follower.engine.run.terms.calendar);
    let intent = match from.intent.clone() {
        Some(intent) => intent,
        None => {
            let read = |reply: &_| Intent::read(reply, &from.goal, calendar, from.is_question);
            asking.ask(&run.browser, Prompt::for_intent(&from.goal, calendar.today), read).await?
        }
    };
    some(intent.refusal.trim()).map_or(Ok(()), |why| Err(Reason::Declined(cut(&why, 300).into())))?;
    asking.used.intent = intent.sentences().iter().map(|own| run.browser.secrets.scrub(own)).collect();
    follower.sentences.clone_from(&asking.used.intent);
    match run.browser.world.ask(Effect::Intent(asking.used.intent.clone())).await {
        Reply::Done | Reply::Approved(true) => {}
        Reply::Approved(false) => return Err(Stop::Aborted),
        other => return Err(other.into()),
    }
    Planning::new(follower, asking, intent, from).pursue(answer).await
}

/// [`crate::run_task`], but where the rules give up before they have written, a model plans, through
/// [`crate::Effect::Prompt`]. Steps that no longer fit their page it may repair, inside what they do.
pub fn run_with_model(state: RunState, options: RunOptions, model: ModelOptions) -> Operation<RunResult> {
    machine::Step::start(|world| async move {
        let (mut follower, mut stop) = begin_run(&state, world, options).await;
        let (from, mut answer) = (takeover(&mut follower, &state, stop.as_ref(), &model.given), None);
        let mut asking = Asking::new(model);
        let has_taken_over = from.is_some();
        if let Some(from) = from {
            stop = Box::pin(plan(&mut follower, &mut asking, from, &mut answer)).await.err();
        }
        let result = end_run(follower, &state, stop).await;
        let answer = answer.filter(|_| result.verified);
        RunResult { model: has_taken_over.then_some(asking.used), answer, ..result }
    })
}
