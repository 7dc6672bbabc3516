//! The recipe that a command names: a file, or one that the sidebar keeps.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use foxpaw_bridge::{Call, OfRecipe, RecipeFile, Scope};
use foxpaw_core::Recipe;

use crate::browser::Browser;
use crate::cli::StartArgs;
use crate::plan;

pub async fn file_of(name: &str, start: &StartArgs) -> Result<String> {
    if Path::new(name).is_file() || name.ends_with(".json") {
        return plan::text_of(name.as_ref()).with_context(|| name.to_owned());
    }
    ensure!(!start.browser.wants_throwaway(), "{name} is no file, and a throwaway Firefox keeps no recipes");
    let browser = Browser::find(start.browser.profile.as_deref(), "foxpaw").await?;
    Ok(serde_json::from_value::<RecipeFile>(browser.link.ask(Call::Recipe(OfRecipe { name: name.into() })).await?)?
        .file)
}

/// With `--url`, the recipe starts there, as on another copy of its application.
pub fn read(file: &str, start: &StartArgs) -> Result<Recipe> {
    let mut recipe = Recipe::from_json(file)?;
    recipe.url = start.url.clone().map_or(recipe.url, String::from);
    Ok(recipe)
}

pub async fn named(name: &str, start: &StartArgs) -> Result<Recipe> {
    read(&file_of(name, start).await?, start).with_context(|| name.to_owned())
}

/// The least scope that will do. Signing in is a write.
pub fn scope_for(recipe: &Recipe, start: &StartArgs) -> Result<Scope> {
    let signs_in = start.sign_in.is_some() && recipe.scope() != "pay";
    Ok(if signs_in { Scope::Submit } else { serde_json::from_value(recipe.scope().into())? })
}

/// The values of `--set`. One that is just `{{NAME}}` is that environment variable.
pub fn values(given: Vec<(String, String)>) -> Result<Vec<(String, String)>> {
    let resolved = |(name, value): (String, String)| {
        let Some(variable) = value.strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}")) else {
            return Ok((name, value));
        };
        let missing = || format!("--set {name} names {value}, but that environment variable is not set");
        std::env::var(variable).ok().with_context(missing).map(|own| (name.clone(), own))
    };
    given.into_iter().map(resolved).collect()
}
