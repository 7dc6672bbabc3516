//! `foxpaw extract`, and the plan that it shares with the MCP tool of that name.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use foxpaw_bridge::{Call, Errand, Format, Scope};
use serde_json::{Map, Value, json};

use crate::cli::ExtractArgs;
use crate::folders::Savings;
use crate::report::{self, Exit};
use crate::{plan, sheet};

/// The `read` step for a list, or for the page's own.
pub fn reading(list: Option<String>, only: Map<String, Value>) -> Map<String, Value> {
    let members = [("read", list.map_or(json!(true), Value::from)), ("where", only.into()), ("as", "extracted".into())];
    members.into_iter().map(|(name, value)| (name.into(), value)).collect()
}

/// A column and its test, from `Status=Paid` or `Total>=100`. An equals sign parts them wherever there is one.
pub fn condition(text: &str) -> Result<(String, Value), &'static str> {
    let at = text.find('=').or(text.find(['>', '<', '~'])).ok_or("it needs one of =, !=, >, >=, <, <= and ~")?;
    let (column, value) = (&text[..at], &text[at + 1..]);
    let signs = [("!", "not"), (">", "atLeast"), ("<", "atMost")];
    let joined = signs.into_iter().find_map(|(sign, name)| Some((column.strip_suffix(sign)?, name)));
    let (column, name) = match &text[at..=at] {
        "=" if let Some(own) = joined => own,
        "=" => return Ok((column.into(), value.into())),
        ">" => (column, "above"),
        "<" => (column, "below"),
        _ => (column, "contains"),
    };
    Ok((column.into(), json!({ name: value })))
}

/// Two comparisons for one column must both hold, and of two values either will do.
fn filter(conditions: Vec<(String, Value)>) -> Result<Map<String, Value>> {
    let mut all = Map::new();
    for (column, test) in conditions {
        match (all.get_mut(&column), test) {
            (None, test) => _ = all.insert(column, test),
            (Some(Value::Object(own)), Value::Object(more)) if more.keys().all(|key| !own.contains_key(key)) => {
                own.extend(more)
            }
            (Some(own @ Value::String(_)), more @ Value::String(_)) => *own = json!([own, more]),
            (Some(Value::Array(own)), more @ Value::String(_)) => own.push(more),
            _ => bail!("--where has conditions for \"{column}\" that cannot be joined"),
        }
    }
    Ok(all)
}

/// Why the rows of a run that was not verified are not all.
pub fn shortfall(result: &Value) -> String {
    let failed = result["checks"].as_array().into_iter().flatten().find(|check| check["ok"] == false);
    result["message"]
        .as_str()
        .or(failed.and_then(|check| check["evidence"].as_str()))
        .unwrap_or("it was stopped")
        .into()
}

/// Where rows that are not all go. They never take the place of an earlier file.
fn place_of_part(out: PathBuf) -> PathBuf {
    let ending = out.extension().map(|own| format!(".{}", own.to_string_lossy())).unwrap_or_default();
    if out.exists() { out.with_extension(format!("incomplete{ending}")) } else { out }
}

pub fn format_of(file_name: &str) -> Format {
    if file_name.to_lowercase().ends_with(".json") { Format::Json } else { Format::Csv }
}

pub async fn extract(ExtractArgs { list, only, steps: file, out, start }: ExtractArgs) -> Result<Exit> {
    let draft = out.as_deref().map(|out| sheet::draft_beside(out, file.as_deref())).transpose()?;
    let mut plan = file.as_deref().map(plan::read).transpose()?.unwrap_or(json!([]));
    let steps = if plan.is_array() { &mut plan } else { &mut plan["steps"] };
    let last = reading(list, filter(only)?);
    steps.as_array_mut().context("the plan has no steps")?.push(last.into());
    plan::check(&plan.to_string())?;
    let format = if start.json { Format::Json } else { format_of(&out.clone().unwrap_or_default().to_string_lossy()) };
    // Signing in is a write.
    let terms = start.terms(
        None,
        &plan.to_string(),
        (if start.sign_in.is_some() { Scope::Submit } else { Scope::Read }, 15),
    )?;
    let errand = Errand {
        start: terms,
        goal: None,
        steps: Some(plan),
        files: None,
        saves: None,
        export: Some(format),
        keep: None,
        model: None,
    };
    let mut result = start.call("extract", Call::Run(errand.into()), None, &mut Savings::in_folder(None)).await?;
    let is_whole = result["verified"] == true;
    let Some(text) = result["export"]["text"].as_str().filter(|_| is_whole || result["export"]["count"] != 0) else {
        result["data"].take();
        report::run_lines(&result).iter().for_each(|line| report::tell(line));
        return Ok(report::run_exit(&result));
    };
    match draft.zip(if is_whole { out } else { out.map(place_of_part) }) {
        Some((mut draft, out)) => {
            draft.write_all(text.as_bytes())?;
            draft.persist(&out)?;
            eprintln!("Saved {} rows in {}.", result["export"]["count"], out.display());
        }
        None if std::io::stdout().is_terminal() => text.lines().for_each(|line| println!("{}", report::plain(line))),
        None => std::io::stdout().write_all(text.as_bytes()).context("could not write the rows")?,
    }
    if !is_whole {
        report::tell(&format!(
            "Incomplete: only {} rows were read, as {}.",
            result["export"]["count"],
            shortfall(&result)
        ));
    }
    Ok(report::run_exit(&result))
}

#[test]
fn conditions_on_the_command_line_become_a_where() {
    let given = ["Status=Paid", "Status=Due", "Total>=100", "Total<500", "Note~a=b", "Name!=Oak", "Tag~red"];
    let wanted = json!({
        "Status": ["Paid", "Due"], "Total": { "atLeast": "100", "below": "500" },
        "Note~a": "b", "Name": { "not": "Oak" }, "Tag": { "contains": "red" },
    });
    assert_eq!(Value::from(filter(given.map(|own| condition(own).unwrap()).into()).unwrap()), wanted);
    assert!(filter(["A=1", "A>2"].map(|own| condition(own).unwrap()).into()).is_err());
}
