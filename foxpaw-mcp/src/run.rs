//! `foxpaw run`, `loans` and `revoke`, and the start that `sheet` shares.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use foxpaw_bridge::{Call, Errand, File, Nothing, Revoke, Scope, SignIn, Start};
use serde_json::{Value, json};

use crate::browser::{Browser, interrupted};
use crate::cli::{Listing, RunArgs, StartArgs};
use crate::folders::{self, Folder, Savings};
use crate::link::{Listener, Progress};
use crate::report::{self, Exit};
use crate::{plan, recipe};

/// The environment variables that the goals name as `{{NAME}}`.
fn secrets<'a>(goals: impl IntoIterator<Item = &'a str>) -> Result<BTreeMap<String, String>> {
    let names =
        goals.into_iter().flat_map(|goal| goal.split("{{").skip(1)).filter_map(|rest| Some(rest.split_once("}}")?.0));
    let names =
        names.filter(|name| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_'));
    let secret = |name: &str| {
        let value = std::env::var(name).ok().filter(|value| !value.is_empty());
        Ok((
            name.into(),
            value.with_context(|| {
                format!("the command names {{{{{name}}}}}, but that environment variable is not set")
            })?,
        ))
    };
    names.map(secret).collect()
}

impl StartArgs {
    /// The terms of a command. `url` is a recipe's, `words` may name secrets, and `usual` is its scope and its minutes.
    pub fn terms(&self, url: Option<&str>, words: &str, usual: (Scope, u32)) -> Result<Start> {
        let borrows = !self.signed_out && !self.browser.wants_throwaway();
        let sign_in = |goal: &String| SignIn { goal: goal.clone(), url: self.sign_in_url.clone().map(String::from) };
        Ok(Start {
            url: url.or(self.url.as_ref().map(url::Url::as_str)).context("give the page to open, with --url")?.into(),
            scope: borrows.then(|| self.browser.scope.map_or(usual.0, Scope::from)),
            minutes: Some(self.minutes.unwrap_or(usual.1)),
            reason: None,
            sign_in: self.sign_in.as_ref().map(sign_in),
            secrets: Some(secrets([words].into_iter().chain(self.sign_in.as_deref()))?),
            allow_hosts: Some(self.allow_host.clone()),
            locale: self.locale.clone(),
            timeout: self.timeout,
        })
    }

    /// Makes a call in the Firefox that the flags name. `name` is the command's.
    pub async fn call(&self, name: &str, call: Call, listener: &mut impl Listener) -> Result<Value> {
        let name = format!("foxpaw {name}");
        let browser = tokio::select! {
            browser = Browser::of(&self.browser, &name) => browser?,
            () = interrupted() => bail!("stopped before Firefox was ready"),
        };
        browser.link.call(call, interrupted(), listener).await
    }
}

impl Listener for Savings<'_> {
    /// A run's steps are in its result.
    fn progress(&mut self, Progress { text, .. }: Progress) {
        if !text.starts_with("Step") {
            eprintln!("{}", report::plain(&text));
        }
    }

    fn save(&mut self, file: &File) -> Option<String> {
        Savings::save(self, file)
    }
}

pub async fn run(RunArgs { goal, recipe: name, set, steps, dry_run, file, downloads, start }: RunArgs) -> Result<Exit> {
    let is_empty = goal.as_ref().is_some_and(|goal| goal.trim().is_empty());
    ensure!(!is_empty, "--goal is empty: say what to do, such as \"email: ana@example.com\"");
    let steps = steps.as_deref().map(plan::read).transpose()?;
    let files = Some(file.iter().map(|path| folders::upload(path, path)).collect::<Result<Vec<_>>>()?);
    let folder = downloads.as_deref().map(Folder::named).transpose()?;
    let words = goal.clone().or_else(|| steps.as_ref().map(Value::to_string)).unwrap_or_default();
    let (terms, steps) = match name {
        Some(name) => {
            let recipe = recipe::named(&name, &start).await?;
            let bound = recipe.bind(&recipe::values(set)?)?;
            let mut terms = start.terms(Some(&bound.url), "", (recipe::scope_for(&recipe, &start)?, 15))?;
            terms.secrets.get_or_insert_default().extend(bound.secrets);
            terms.reason = Some(format!("To run the recipe “{}”", recipe.name));
            (terms, Some(serde_json::from_str(&bound.steps)?))
        }
        None => (start.terms(None, &words, (Scope::Submit, 15))?, steps),
    };
    let errand = Box::new(Errand { start: terms, goal, steps, files, saves: Some(folder.is_some()), export: None });
    // A method of its own, so that an extension that does not know it refuses, and never runs the goal.
    let (name, call) = if dry_run { ("preview", Call::Preview(errand)) } else { ("run", Call::Run(errand)) };
    let mut savings = Savings::in_folder(folder.as_ref());
    let mut result = start.call(name, call, &mut savings).await?;
    savings.tell(&mut result);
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

pub async fn loans(Listing { json, profile }: Listing) -> Result<Exit> {
    let result = Browser::find(profile.as_deref(), "foxpaw").await?.link.ask(Call::Loans(Nothing {})).await?;
    report::print(json, &result, report::loan_lines);
    Ok(Exit::Verified)
}

pub async fn revoke(which: Option<String>, Listing { json, profile }: Listing) -> Result<Exit> {
    let (browser, is_all) = (Browser::find(profile.as_deref(), "foxpaw").await?, which.is_none());
    let result = browser.link.ask(Call::Revoke(Revoke { which })).await?;
    let is_empty = result["loans"] == json!([]);
    ensure!(is_all || !is_empty, "no loan has that id or site: see `foxpaw loans`");
    if !json && !is_empty {
        println!("Taken back:");
    }
    report::print(json, &result, report::loan_lines);
    Ok(Exit::Verified)
}
