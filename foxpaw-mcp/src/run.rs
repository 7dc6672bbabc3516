//! `foxpaw run`, `loans` and `revoke`, and the start that `sheet` shares.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use foxpaw_bridge::{Call, Errand, File, Keep, Nothing, Revoke, Scope, SignIn, Start};
use foxpaw_core::{Date, Order, Recipe};
use serde_json::{Value, json};

use crate::browser::{Browser, call_in};
use crate::cli::{Listing, RunArgs, StartArgs};
use crate::folders::{self, Folder, Savings};
use crate::link::{Listener, Progress};
use crate::model::Model;
use crate::report::{self, Exit};
use crate::{job, plan, recipe};

/// The environment variables that the goals name as `{{NAME}}`.
fn secrets<'a>(goals: impl IntoIterator<Item = &'a str>) -> Result<BTreeMap<String, String>> {
    let names = goals.into_iter().flat_map(foxpaw_core::names_in);
    let secret = |name: &str| {
        let value = std::env::var(name).ok().filter(|value| !value.is_empty());
        Ok((
            name.into(),
            value.with_context(|| {
                let (braced, doubled) = (["{{", name, "}}"].concat(), ["{{{{", name, "}}}}"].concat());
format!("the command names {braced}, but that environment variable is not set: to type the braces themselves, write {doubled}")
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
    pub async fn call(
        &self,
        name: &str,
        call: Call,
        model: Option<Model>,
        listener: &mut impl Listener,
    ) -> Result<Value> {
        call_in(&self.browser, name, call, model, listener).await
    }
}

impl Listener for Savings<'_> {
    /// A run's steps are in its result.
    fn progress(&mut self, Progress { text, .. }: Progress) {
        if !text.starts_with("Step") {
            report::tell(&text);
        }
    }

    fn save(&mut self, file: &File) -> Option<String> {
        Savings::save(self, file)
    }
}

pub async fn run(args: RunArgs) -> Result<Exit> {
    let text = if let Some(name) = &args.recipe { Some(recipe::file_of(name, &args.start).await?) } else { None };
    if let Some((name, file)) = text.as_deref().and_then(job::name_in).zip(text.clone()) {
        return job::run(args, &name, file).await;
    }
    let RunArgs {
        goal,
        recipe: name,
        set,
        steps,
        dry_run,
        file,
        downloads,
        save_recipe,
        settle,
        journal,
        start,
        model,
    } = args;
    ensure!(settle.is_none() && journal.is_none(), "--settle and --journal are for a job, and this is a recipe");
    let draft = save_recipe.as_deref().map(|path| crate::sheet::draft_beside(path, None)).transpose()?;
    let is_empty = goal.as_ref().is_some_and(|goal| goal.trim().is_empty());
    ensure!(!is_empty, "--goal is empty: say what to do, such as \"email: ana@example.com\"");
    let steps = steps.as_deref().map(plan::read).transpose()?;
    let files = Some(file.iter().map(|path| folders::upload(path, path)).collect::<Result<Vec<_>>>()?);
    let folder = downloads.as_deref().map(Folder::named).transpose()?;
    let words = goal.clone().or_else(|| steps.as_ref().map(Value::to_string)).unwrap_or_default();
    let (mut values, mut kept) = (recipe::values(set)?, None);
    let (terms, steps) = match name.zip(text) {
        Some((name, text)) => {
            let recipe = recipe::read(&text, &start).context(name)?;
            let today = Date::try_from(chrono::Local::now().date_naive().to_string()).map_err(anyhow::Error::msg)?;
            recipe.understand(&mut values, today, Order::of_locale(start.locale.as_deref().unwrap_or_default()))?;
            let bound = recipe.bind(&values)?;
            let mut terms = start.terms(Some(&bound.url), "", (recipe::scope_for(&recipe, &start)?, 15))?;
            terms.secrets.get_or_insert_default().extend(bound.secrets);
            terms.reason = Some(format!("To run the recipe “{}”", recipe.name));
            kept = Some(recipe);
            (terms, Some(serde_json::from_str(&bound.steps)?))
        }
        None => (start.terms(None, &words, (Scope::Submit, 15))?, steps),
    };
    // Steps that were written by hand are taken as they stand.
    let is_secret =
        |name: &String| kept.iter().flat_map(|own| &own.parameters).any(|own| own.secret && own.name == *name);
    let given: Vec<_> = values.iter().filter(|(name, _)| !is_secret(name)).cloned().collect();
    let planning = model
        .terms(Some(given.iter().map(|(_, value)| value.clone()).collect()))
        .filter(|_| goal.is_some() || kept.is_some());
    let (planner, lacks_model) = (model.model(&[&terms.url])?, goal.is_some() && planning.is_none());
    let name = save_recipe.as_deref().and_then(Path::file_stem).map(|own| own.to_string_lossy().into_owned());
    let keep =
        name.map(|name| Keep { name, recipe: kept.as_ref().map(Recipe::to_json), values: given.into_iter().collect() });
    let errand = Box::new(Errand {
        start: terms,
        goal,
        steps,
        files,
        saves: Some(folder.is_some()),
        export: None,
        model: planning,
        keep,
    });
    // A method of its own, so that an extension that does not know it refuses, and never runs the goal.
    let (name, call) = if dry_run { ("preview", Call::Preview(errand)) } else { ("run", Call::Run(errand)) };
    let mut savings = Savings::in_folder(folder.as_ref());
    let mut result = start.call(name, call, planner, &mut savings).await?;
    savings.tell(&mut result);
    if dry_run && result["stage"].is_null() {
        report::print(start.json, &result, report::preview_lines);
        return Ok(report::preview_exit(&result));
    }
    let (exit, is_kept) = (conclude(start.json, &result), draft.is_some());
    if let Some(((mut draft, path), file)) = draft.zip(save_recipe).zip(result["recipe"].as_str()) {
        draft.write_all(file.as_bytes())?;
        draft.persist(&path)?;
        report::tell(&format!("Saved the recipe as {}", path.display()));
    } else if is_kept && result["verified"] == true {
        report::tell("No recipe was saved: its values cannot be told apart in the steps that ran.");
    } else if kept.is_some() && result["verified"] == true && result["model"].is_object() {
        let steps = result["ran"].as_array().into_iter().flatten().map(Value::to_string).collect::<Vec<_>>();
        report::tell(&format!("The recipe no longer fits, and the model took these steps: {}", steps.join(" ")));
        report::tell("To keep such a repair, give --save-recipe.");
    } else if lacks_model && result["advice"].is_string() {
        report::tell("Or add a model, with --model-url, and word it as you like.");
    }
    Ok(exit)
}

/// Prints a run's result.
pub fn conclude(as_json: bool, result: &Value) -> Exit {
    report::print(as_json, result, report::run_lines);
    let exit = report::run_exit(result);
    if let (Exit::Error, Some(message)) = (exit, result["message"].as_str()) {
        report::tell(&format!("error: {message}"));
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
