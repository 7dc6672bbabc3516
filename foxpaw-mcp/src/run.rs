//! `foxpaw run`, `loans` and `revoke`, and the start that `sheet` shares.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use crate::browser::{Browser, interrupted};
use crate::cli::{Listing, RunArgs, RunScope, StartArgs};
use crate::link::News;
use crate::report::{self, Exit};
use crate::{folders, plan};

/// The environment variables that the goals name as `{{NAME}}`.
fn secrets<'a>(goals: impl IntoIterator<Item = &'a String>) -> Result<BTreeMap<&'a str, String>> {
    let names =
        goals.into_iter().flat_map(|goal| goal.split("{{").skip(1)).filter_map(|rest| Some(rest.split_once("}}")?.0));
    let names =
        names.filter(|name| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_'));
    let secret = |name| {
        let value = std::env::var(name).ok().filter(|value| !value.is_empty());
        Ok((
            name,
            value
                .with_context(|| format!("the goal names {{{{{name}}}}}, but that environment variable is not set"))?,
        ))
    };
    names.map(secret).collect()
}

impl StartArgs {
    /// Calls one of the extension's shell methods with `own` and these arguments.
    pub async fn call(
        &self,
        method: &str,
        mut own: Value,
        mut store: impl FnMut(Vec<Value>) -> Result<()>,
    ) -> Result<Value> {
        let goal = own["goal"].as_str().map(String::from).or_else(|| own.get("steps").map(Value::to_string));
        let borrows = !self.signed_out && !self.browser.wants_throwaway();
        let shared = [
            ("url", json!(self.url.as_str())),
            ("secrets", json!(secrets(goal.iter().chain(&self.sign_in))?)),
            (
                "signIn",
                json!(
                    self.sign_in
                        .as_ref()
                        .map(|goal| json!({ "goal": goal, "url": self.sign_in_url.as_ref().map(url::Url::as_str) }))
                ),
            ),
            ("scope", json!(borrows.then_some(self.browser.scope.unwrap_or(RunScope::Submit)))),
            ("minutes", json!(self.minutes.unwrap_or(if method == "sheet" { 60 } else { 15 }))),
            ("allowHosts", json!(self.allow_host)),
            ("locale", json!(self.locale)),
            ("timeout", json!(self.timeout)),
        ];
        shared.into_iter().for_each(|(name, value)| own[name] = value);
        let name = format!("foxpaw {method}");
        let browser = tokio::select! {
            browser = Browser::of(&self.browser, &name) => browser?,
            () = interrupted() => bail!("stopped before Firefox was ready"),
        };
        let hear = |news| match news {
            News::Store(entries) => store(entries),
            // A run's steps are in its result.
            News::Progress(text) if text.starts_with("Step") => Ok(()),
            News::Progress(text) => {
                eprintln!("{}", report::plain(&text));
                Ok(())
            }
        };
        browser.link.call(method, own, interrupted(), hear).await
    }
}

pub async fn run(RunArgs { goal, steps, dry_run, file, start }: RunArgs) -> Result<Exit> {
    let is_empty = goal.as_ref().is_some_and(|goal| goal.trim().is_empty());
    ensure!(!is_empty, "--goal is empty: say what to do, such as \"email: ana@example.com\"");
    let steps = steps.as_deref().map(plan::read).transpose()?;
    let files = file.iter().map(|path| folders::upload(path, path)).collect::<Result<Vec<_>>>()?;
    // A method of its own, so that an extension that does not know it refuses, and never runs the goal.
    let method = if dry_run { "preview" } else { "run" };
    let result = start.call(method, json!({ "goal": goal, "steps": steps, "files": files }), |_| Ok(())).await?;
    if dry_run && result["stage"].is_null() {
        report::print(start.json, &result, report::preview_lines);
        return Ok(report::preview_exit(&result));
    }
    Ok(conclude(start.json, &result))
}

/// Prints a run's result.
pub fn conclude(as_json: bool, result: &Value) -> Exit {
    report::print(as_json, result, report::run_lines);
    let exit = report::run_exit(result);
    if let (Exit::Error, Some(message)) = (exit, result["message"].as_str()) {
        eprintln!("error: {}", report::plain(message));
    }
    exit
}

pub async fn loans(method: &str, which: Option<String>, Listing { json, profile }: Listing) -> Result<Exit> {
    let browser = Browser::find(profile.as_deref(), "foxpaw").await?;
    let result = browser.link.ask(method, json!({ "which": which })).await?;
    let is_empty = result["loans"] == json!([]);
    ensure!(which.is_none() || !is_empty, "no loan has that id or site: see `foxpaw loans`");
    if method == "revoke" && !json && !is_empty {
        println!("Taken back:");
    }
    report::print(json, &result, report::loan_lines);
    Ok(Exit::Verified)
}
