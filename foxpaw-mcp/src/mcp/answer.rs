//! Turns what the extension has answered into a tool's result: all of it as data, and what a model needs as text.

use anyhow::{Context, Result, bail};
use foxpaw_bridge::{Answer, Call, Downloaded, Format, Outcome};
use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::{Value, json};

use super::jobs::{Ending, Reply, Wrote};
use super::request::Request;
use super::tools::Extracted;
use crate::folders::{Folder, Savings};
use crate::link::{Progress, spelled};

/// What a plan's author knows already, or has no use for.
const TOLD_AS_DATA: [&str; 11] =
    ["goal", "plan", "ran", "steps", "refusals", "unmatched", "chooser", "totalMs", "metrics", "url", "receipts"];

/// Whether a call has written, going by the extension's answer.
pub fn wrote(call: &Call, result: &Value) -> Wrote {
    let sent: Vec<&Value> =
        result["receipts"].as_array().into_iter().flatten().filter(|own| own["sent"] == true).collect();
    match (call, result["delivery"].as_str()) {
        (Call::RunTask(_) | Call::RunRecipe(_), Some("unknown")) if result["verified"] != true => Wrote::Maybe,
        (Call::RunTask(_) | Call::RunRecipe(_), Some("sent" | "unknown")) => Wrote::Yes,
        (Call::Act(_), _) if sent.iter().any(|own| own["status"].is_null()) => Wrote::Maybe,
        (Call::Act(_), _) if !sent.is_empty() => Wrote::Yes,
        _ => Wrote::No,
    }
}

fn extracted(request: &Request, outcome: Outcome, folder: Option<&Folder>) -> Result<Value> {
    let Some(export) = outcome.export else {
        let mut facts = spelled(&outcome);
        facts["data"].take();
        bail!("the rows were not read: {}", texts(facts, true).join("\n"));
    };
    let (tab, count, columns) = (outcome.tab, export.count, export.columns);
    if let Some((name, folder)) = request.file_name.as_ref().zip(folder) {
        let kind = if crate::extract::format_of(name) == Format::Json { "application/json" } else { "text/csv" };
        let path = Some(folder.write(name, export.text.as_bytes(), kind)?.path);
        return Ok(spelled(&Extracted { tab, count, omitted: None, columns, rows: None, path }));
    }
    let omitted = Some(count.saturating_sub(export.rows.len() as u32)).filter(|omitted| *omitted > 0);
    let mut result = spelled(&Extracted { tab, count, omitted, columns, rows: Some(export.rows), path: None });
    result["page"] = export.text.into();
    Ok(result)
}

/// Saves the answer's file if it has one, and leaves in it only what its schema has.
pub fn shaped(request: &Request, raw: Value, savings: Savings) -> Result<Value> {
    let method = if request.tool == "extract" { "run_task" } else { &request.tool };
    let answer = serde_json::from_value(json!({ "method": method, "result": raw }));
    let mut result = match answer.context("the extension's answer has the wrong shape: run `foxpaw doctor`")? {
        Answer::RunTask(outcome) if request.tool == "extract" => extracted(request, *outcome, savings.folder)?,
        Answer::RunTask(outcome) | Answer::RunRecipe(outcome) => {
            let mut result = spelled(&outcome);
            // Its steps have nulls of their own, which their contract keeps.
            result["steps"] = outcome.rest.get("steps").cloned().unwrap_or(json!([]));
            result
        }
        Answer::Download(Downloaded::One(file)) => {
            spelled(&savings.folder.context("there is no downloads folder")?.save(&file, request.file_name.clone())?)
        }
        Answer::Download(Downloaded::Several { failed }) if savings.files.is_empty() => {
            bail!("no file was saved: {}", savings.fault.unwrap_or(json!(failed).to_string()))
        }
        other => spelled(&other)["result"].take(),
    };
    savings.tell(&mut result);
    Ok(result)
}

/// Leaves out of a plan's result what has gone as its steps said.
fn abridge(facts: &mut Value) {
    let is_verified = facts["verified"] == true;
    let Some(members) = facts.as_object_mut() else { return };
    let is_kept = |name: &str| !TOLD_AS_DATA.contains(&name) || (!is_verified && matches!(name, "url" | "receipts"));
    members.retain(|name, value| is_kept(name) && !value.is_null());
    if let Some(Value::Array(checks)) = members.get_mut("checks") {
        let failed = checks.iter().position(|check| check["ok"] == false);
        *checks = failed.map(|at| checks[at].clone()).into_iter().collect();
    }
    for write in members.get_mut("writes").and_then(Value::as_array_mut).into_iter().flatten() {
        write.as_object_mut().map(|write| write.remove("url"));
    }
    if let Some(Value::Array(files)) = members.get_mut("files") {
        files.iter_mut().for_each(|file| *file = file["path"].take());
    }
    members.retain(|_, value| *value != json!([]));
}

/// The facts as JSON, and a page's text as it is: inside JSON, each of its quotes and lines would cost an escape.
fn texts(mut facts: Value, is_plan: bool) -> Vec<String> {
    let page = facts.as_object_mut().and_then(|facts| facts.remove("page"));
    if is_plan {
        abridge(&mut facts);
    }
    [facts.to_string()].into_iter().chain(page.as_ref().and_then(Value::as_str).map(String::from)).collect()
}

pub fn failure(message: String) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(message)])
}

fn presented(request: &Request, mut result: Value) -> CallToolResult {
    let mut facts = result.clone();
    let parts = match (&*request.tool, &request.call) {
        ("screenshot", _) => {
            let picture = ContentBlock::image(result["base64"].as_str().unwrap_or_default(), "image/png");
            return CallToolResult::success(vec![picture]);
        }
        // The text holds the rows as CSV, and the data as lists.
        ("extract", _) => {
            facts.as_object_mut().into_iter().for_each(|own| own.retain(|name, _| name != "rows" && name != "columns"));
            result.as_object_mut().map(|own| own.remove("page"));
            vec![texts(facts, false).join("\n")]
        }
        // Its first part is JSON alone.
        (_, Call::RunTask(task)) => texts(facts, task.steps.is_some()),
        (_, Call::RunRecipe(_)) => texts(facts, true),
        _ => vec![texts(facts, false).join("\n")],
    };
    let mut presented = CallToolResult::structured(result);
    presented.content = parts.into_iter().map(ContentBlock::text).collect();
    presented
}

/// A task's result can say that it is not done. Any other tool's is an error, so that nobody takes it for a success.
fn not_done(request: &Request, status: &str, message: String) -> CallToolResult {
    if !matches!(&*request.tool, "run_task" | "run_recipe") {
        return failure(message);
    }
    let reason = if status == "blocked" { "blockedReason" } else { "message" };
    presented(
        request,
        json!({ "verified": false, "status": status, "delivery": "unknown", "checks": [], reason: message }),
    )
}

pub fn of_reply(request: &Request, reply: Reply) -> CallToolResult {
    match reply {
        Reply::Fresh(Ending { result: Err(message), .. }) | Reply::Repeated(Ending { result: Err(message), .. }) => {
            failure(message)
        }
        Reply::Fresh(Ending { result: Ok(result), .. }) => presented(request, result),
        Reply::Repeated(Ending { result: Ok(mut result), .. }) => {
            result["repeated"] =
                "This is the result of your earlier, equal call. Pass again: true to do it once more.".into();
            presented(request, result)
        }
        Reply::HeldBack(Ending { result, .. }) => {
            let why = result.map_or_else(|message| message, |result| crate::report::reason_of(&result).into());
            let advice = "Look whether it did, and pass again: true if you still mean to send it";
            not_done(request, "blocked", format!("held back, as an equal call may have gone through ({why}). {advice}"))
        }
        Reply::Unfinished(Progress { text, waits, .. }) => {
            let (status, last) =
                (if waits { "waiting" } else { "running" }, if text.is_empty() { "starting" } else { &text });
            let advice = "Repeat this very call to get its result: it joins the same job, and starts nothing again";
            not_done(request, status, format!("still {status} ({last}). {advice}"))
        }
    }
}
