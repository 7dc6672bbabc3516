//! Calls the user's model for a run in Firefox. Its key stays in this process.

use std::sync::{Arc, Mutex, Once};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, anyhow, bail};
use foxpaw_bridge::ModelTerms;
use foxpaw_core::{Endpoint, Heard, ModelReply, Prompt};
use serde_json::Value;
use ureq::Agent;

use crate::cli::ModelArgs;
use crate::report;

const KEY: &str = "FOXPAW_MODEL_KEY";

#[derive(Clone)]
pub struct Model {
    endpoint: Arc<Mutex<Endpoint>>,
    agent: Agent,
    /// What is said before the first prompt leaves this computer.
    notice: Option<String>,
}

impl ModelArgs {
    pub fn terms(&self, given: Option<Vec<String>>) -> Option<ModelTerms> {
        let is_named = self.model_url.as_ref().is_some_and(|own| !own.is_empty());
        is_named.then_some(ModelTerms { max_calls: self.model_calls, max_tokens: self.model_tokens, given })
    }

    /// `None` if no model has been named. `urls` are the pages that the command starts on.
    pub fn model(&self, urls: &[&str]) -> Result<Option<Model>> {
        let Some(address) = self.model_url.as_deref().filter(|own| !own.is_empty()) else {
            anyhow::ensure!(
                self.model.as_deref().is_none_or(str::is_empty),
                "--model needs --model-url, or FOXPAW_MODEL_URL"
            );
            return Ok(None);
        };
        let (name, key) = (self.model.as_deref().unwrap_or_default(), std::env::var(KEY).unwrap_or_default());
        let endpoint =
            Endpoint::new(address, name, &key).map_err(|why| anyhow!("{why} (--model-url, --model, {KEY})"))?;
        let config =
            Agent::config_builder().http_status_as_error(false).max_redirects(0).max_redirects_will_error(false);
        let config = config.timeout_global(Some(Duration::from_secs(Endpoint::TIMEOUT.into())));
        let agent = if endpoint.is_loopback() { config.proxy(None) } else { config }.build().into();
        let site = urls.iter().filter_map(|url| foxpaw_core::site_of(url)).collect::<Vec<_>>().join(" and ");
        let notice = (!endpoint.is_loopback()).then(|| {
            format!("The goal, and the text of the pages that the run opens on {site}, go to {}.", endpoint.host())
        });
        Ok(Some(Model { endpoint: Arc::new(Mutex::new(endpoint)), agent, notice }))
    }
}

impl Model {
    fn send(&self, endpoint: &mut Endpoint, prompt: &Prompt) -> Result<Heard> {
        let post = endpoint.post(prompt);
        let request =
            post.headers.iter().fold(self.agent.post(&post.url), |own, (name, value)| own.header(*name, value));
        let failed = |error: ureq::Error| match error {
            ureq::Error::Timeout(_) => anyhow!("{} did not answer in {} s", endpoint.host(), Endpoint::TIMEOUT),
            error => anyhow!("{} could not be reached: {error}", endpoint.host()),
        };
        let mut response = request.send(&post.body).map_err(failed)?;
        let body = response.body_mut().read_to_string().map_err(failed)?;
        let wait = response.headers().get("retry-after").and_then(|own| own.to_str().ok()).unwrap_or_default();
        let now = SystemTime::now().duration_since(UNIX_EPOCH)?.as_secs().try_into()?;
        Ok(endpoint.hear(prompt, response.status().as_u16(), wait, &body, now))
    }

    /// Blocks until the model has answered.
    pub fn ask(&self, prompt: Value) -> Result<ModelReply> {
        static TOLD: Once = Once::new();
        TOLD.call_once(|| self.notice.iter().for_each(|notice| report::tell(notice)));
        let prompt: Prompt = serde_json::from_value(prompt)?;
        let mut endpoint = self.endpoint.lock().ok().context("an earlier call broke off")?;
        loop {
            match self.send(&mut endpoint, &prompt)? {
                Heard::Reply(reply) => return Ok(reply),
                Heard::Again(ms) => std::thread::sleep(Duration::from_millis(ms.into())),
                Heard::Failed(why) => bail!(why),
            }
        }
    }
}
