//! Calls the model, within the run's budget. A bad reply is sent back once.

use super::{ModelOptions, ModelUse};
use crate::engine::{Browser, Done, Effect, Reply};
use crate::planner::model::{ModelReply, Prompt, tokens_in};
use crate::prelude::*;

pub struct Asking {
    pub options: ModelOptions,
    pub used: ModelUse,
}

impl Asking {
    pub fn new(options: ModelOptions) -> Self {
        Self { options, used: ModelUse::default() }
    }

    async fn call(&mut self, browser: &Browser, mut prompt: Prompt) -> Done<ModelReply> {
        prompt.user = browser.secrets.scrub(&prompt.user);
        let (ModelOptions { max_calls, max_tokens, .. }, used) = (&self.options, &mut self.used);
        let length = tokens_in(&prompt.system) + tokens_in(&prompt.user) + tokens_in(&prompt.schema.to_string());
        let left =
            max_tokens.saturating_sub(used.prompt_tokens.saturating_add(used.reply_tokens).saturating_add(length));
        (used.calls < *max_calls).then_some(()).ok_or(Reason::Spent(*max_calls, "calls"))?;
        (left > 0).then_some(()).ok_or(Reason::Spent(*max_tokens, "tokens"))?;
        (used.calls, prompt.max_tokens) = (used.calls + 1, prompt.max_tokens.min(left));
        let reply = match browser.world.ask(Effect::Prompt(prompt)).await {
            Reply::Model(reply) => reply,
            other => return Err(other.into()),
        };
        used.prompt_tokens = used.prompt_tokens.saturating_add(reply.prompt_tokens.unwrap_or(length));
        used.reply_tokens = used.reply_tokens.saturating_add(reply.reply_tokens.unwrap_or(tokens_in(&reply.text)));
        Ok(reply)
    }

    pub async fn ask<T>(
        &mut self,
        browser: &Browser,
        prompt: Prompt,
        read: impl Fn(&ModelReply) -> Result<T, String>,
    ) -> Done<T> {
        let reply = self.call(browser, prompt.clone()).await?;
        match read(&reply) {
            Ok(own) => Ok(own),
            Err(fault) => {
                Ok(read(&self.call(browser, prompt.again(&reply.text, &fault)).await?).map_err(Reason::BadReply)?)
            }
        }
    }
}
