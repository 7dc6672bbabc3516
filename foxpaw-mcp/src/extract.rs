//! `foxpaw extract`, and the plan that it shares with the MCP tool of that name.

use std::io::{IsTerminal, Write};

use anyhow::{Context, Result};
use foxpaw_bridge::{Call, Errand, Format, Scope};
use serde_json::{Map, Value, json};

use crate::cli::ExtractArgs;
use crate::folders::Savings;
use crate::report::{self, Exit};
use crate::{plan, sheet};

/// The `read` step for a list, or for the page's own.
pub fn reading(list: Option<String>, only: Map<String, Value>) -> Map<String, Value> {
    Map::from_iter([("read".into(), list.map_or(json!(true), Value::from)), ("where".into(), only.into())])
}

pub fn format_of(file_name: &str) -> Format {
    if file_name.to_lowercase().ends_with(".json") { Format::Json } else { Format::Csv }
}

pub async fn extract(ExtractArgs { list, only, steps: file, out, start }: ExtractArgs) -> Result<Exit> {
    let draft = out.as_deref().map(|out| sheet::draft_beside(out, file.as_deref())).transpose()?;
    let mut plan = file.as_deref().map(plan::read).transpose()?.unwrap_or(json!([]));
    let steps = if plan.is_array() { &mut plan } else { &mut plan["steps"] };
    let last = reading(list, only.into_iter().map(|(column, text)| (column, text.into())).collect());
    steps.as_array_mut().context("the plan has no steps")?.push(last.into());
    plan::check(&plan.to_string())?;
    let format = if start.json { Format::Json } else { format_of(&out.clone().unwrap_or_default().to_string_lossy()) };
    // Signing in is a write.
    let terms = start.terms(
        None,
        &plan.to_string(),
        (if start.sign_in.is_some() { Scope::Submit } else { Scope::Read }, 15),
    )?;
    let errand = Errand { start: terms, goal: None, steps: Some(plan), files: None, saves: None, export: Some(format) };
    let mut result = start.call("extract", Call::Run(errand.into()), &mut Savings::in_folder(None)).await?;
    let Some(text) = result["export"]["text"].as_str() else {
        // Half a list on stdout would pass for the whole.
        result["data"].take();
        report::run_lines(&result).iter().for_each(|line| eprintln!("{}", report::plain(line)));
        return Ok(report::run_exit(&result));
    };
    match draft.zip(out) {
        Some((mut draft, out)) => {
            draft.write_all(text.as_bytes())?;
            draft.persist(&out)?;
            eprintln!("Saved {} rows in {}.", result["export"]["count"], out.display());
        }
        None if std::io::stdout().is_terminal() => text.lines().for_each(|line| println!("{}", report::plain(line))),
        None => std::io::stdout().write_all(text.as_bytes()).context("could not write the rows")?,
    }
    Ok(Exit::Verified)
}
