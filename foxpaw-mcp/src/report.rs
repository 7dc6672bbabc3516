//! Results for a terminal, and the exit code that each earns.

use std::io::Write;

use serde_json::Value;

#[derive(Clone, Copy)]
pub enum Exit {
    /// Also the code of any other command that worked.
    Verified = 0,
    NotCompleted = 1,
    Error = 2,
    Rejected = 3,
}

/// Text from a page must not reach the terminal as control codes.
pub fn plain(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// A line on stderr. A terminal that has been closed is no reason to stop, as `eprintln!` would.
pub fn tell(text: &str) {
    _ = writeln!(std::io::stderr(), "{}", plain(text));
}

/// A closed pipe is no reason to lose the exit code.
pub fn print(as_json: bool, result: &Value, lines: impl FnOnce(&Value) -> Vec<String>) {
    let text = if as_json {
        format!("{result:#}")
    } else {
        lines(result).iter().map(|line| plain(line)).collect::<Vec<_>>().join("\n")
    };
    _ = writeln!(std::io::stdout(), "{text}");
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// Why a run was not verified.
pub fn reason_of(result: &Value) -> &str {
    let usual = match text(&result["status"]) {
        "done" => "a check failed",
        "" => "its request got no answer",
        status => status,
    };
    ["message", "blockedReason", "problem"].iter().find_map(|key| result[key].as_str()).unwrap_or(usual)
}

pub fn run_lines(result: &Value) -> Vec<String> {
    let steps = items(&result["steps"]).map(|step| {
        let typed = step["text"].as_str().map(|typed| format!(" ← {typed}")).unwrap_or_default();
        let refused = step["reason"].as_str().map(|reason| format!(" (refused: {reason})")).unwrap_or_default();
        format!("{}. {} \"{}\"{typed}{refused}", step["step"], text(&step["operation"]), text(&step["action"]))
    });
    let checks = items(&result["checks"]).map(check_line);
    let reason = reason_of(result);
    let verdict = match result["verified"] == true {
        true => format!("Verified in {} ms.", result["totalMs"]),
        false if result["stage"] == "sign-in" => format!("The sign-in was not verified ({reason})."),
        false => format!("Not verified ({reason})."),
    };
    let caution = (result["delivery"] == "unknown")
        .then(|| "The form may have gone through: check before you run it again.".into());
    let is_unverified = result["verified"] != true;
    let writes = items(&result["writes"]).filter(|write| is_unverified || !write["record"].is_null()).map(write_line);
    let plan = plan_lines(result).filter(|_| !result["advice"].is_null() && result["model"].is_null());
    let answer = result["answer"]["text"].as_str().map(|text| format!("Answer: {text}"));
    let used = result["model"].as_object().map(|own| {
        format!(
            "The model used {} calls, {} prompt tokens and {} reply tokens.",
            own["calls"], own["promptTokens"], own["replyTokens"]
        )
    });
    let tables = items(&result["data"]).flat_map(table_lines);
    let advice = result["advice"].as_str().map(String::from);
    let targets = items(&result["targets"]).map(|target| format!("Perhaps: {target}"));
    let receipts = items(&result["receipts"]).map(receipt_line);
    plan.chain(steps)
        .chain(tables)
        .chain(checks)
        .chain(writes)
        .chain(receipts)
        .chain(used)
        .chain(answer)
        .chain([verdict])
        .chain(advice)
        .chain(targets)
        .chain(caution)
        .collect()
}

pub fn job_lines(result: &Value) -> Vec<String> {
    let verdict = format!(
        "{}. {}",
        if result["verified"] == true { "Verified" } else { "Not verified" },
        text(&result["summary"])
    );
    items(&result["data"])
        .flat_map(table_lines)
        .chain(items(&result["checks"]).map(check_line))
        .chain([verdict])
        .collect()
}

fn check_line(check: &Value) -> String {
    format!("{} {} — {}", if check["ok"] == true { '✓' } else { '✗' }, text(&check["part"]), text(&check["evidence"]))
}

fn plan_lines(result: &Value) -> impl Iterator<Item = String> {
    items(&result["plan"]).map(|sentence| format!("Understood: {}", text(sentence)))
}

fn write_line(write: &Value) -> String {
    let record = write["record"].as_str().map(|record| format!(" for \"{record}\"")).unwrap_or_default();
    let proof = match text(&write["proof"]) {
        "record" => ", and read back",
        "message" => ", by the site's word",
        _ => "",
    };
    format!("Write: \"{}\"{record} — {}{proof}", text(&write["action"]), text(&write["delivery"]))
}

fn receipt_line(receipt: &Value) -> String {
    let fate = match (receipt["sent"] == true, &receipt["status"]) {
        (true, Value::Null) => "sent, with no answer".into(),
        (true, status) => format!("sent, HTTP {status}"),
        (false, _) => "blocked".into(),
    };
    format!("Request: {} {} — {fate}", text(&receipt["method"]), text(&receipt["url"]))
}

fn table_lines(table: &Value) -> impl Iterator<Item = String> {
    [&table["columns"]]
        .into_iter()
        .chain(items(&table["rows"]))
        .map(|row| items(row).map(text).collect::<Vec<_>>().join(" | "))
}

pub fn preview_lines(plan: &Value) -> Vec<String> {
    let fields = items(&plan["fields"])
        .map(|field| format!("Would set \"{}\" ← {}", text(&field["label"]), text(&field["value"])));
    let unmatched = items(&plan["unmatched"]).map(|part| format!("Nothing on this page fits: {}", text(part)));
    let record = plan["record"].as_str().map(|record| format!(" for \"{record}\"")).unwrap_or_default();
    let ending = [
        (plan["sends"] == true)
            .then(|| format!("Would press \"{}\"{record}", plan["button"].as_str().unwrap_or("Enter"))),
        plan["opens"].as_str().map(|way| format!("Would first open \"{way}\"{record}, and go on from there")),
        plan["blocked"].as_str().map(|reason| format!("Would stop: {reason}")),
        plan["advice"].as_str().map(String::from),
        Some("Nothing was touched.".into()),
    ];
    plan_lines(plan).chain(fields).chain(unmatched).chain(ending.into_iter().flatten()).collect()
}

pub fn preview_exit(plan: &Value) -> Exit {
    let is_stuck = items(&plan["unmatched"]).next().is_some() && plan["sends"] != true && plan["opens"].is_null();
    if is_stuck || !plan["blocked"].is_null() { Exit::NotCompleted } else { Exit::Verified }
}

pub fn run_exit(result: &Value) -> Exit {
    match (result["verified"] == true, text(&result["delivery"]), text(&result["status"])) {
        (true, ..) => Exit::Verified,
        (_, "rejected", _) => Exit::Rejected,
        (.., "error") => Exit::Error,
        _ => Exit::NotCompleted,
    }
}

pub fn sheet_lines(result: &Value) -> Vec<String> {
    let word = |status: &str| match status {
        "doubt" => "in doubt".into(),
        "earlier" => "sent before".into(),
        _ => status.to_owned(),
    };
    let rows = items(&result["rows"]).map(|row| {
        let status = if row["status"] == "earlier" { String::new() } else { word(text(&row["status"])) + ", " };
        format!("Row {} ({}): {status}{}", row["line"], text(&row["title"]), text(&row["reason"]))
    });
    let statuses = ["sent", "pending", "doubt", "rejected", "failed", "skipped", "unchanged", "earlier"].into_iter();
    let counts = statuses.filter(|status| *status == "sent" || result["tally"][status] != 0);
    let counts: Vec<String> = counts.map(|status| format!("{} {}", result["tally"][status], word(status))).collect();

    rows.chain([counts.join(", ") + "."]).chain(result["paused"].as_str().map(String::from)).collect()
}

pub fn outlook_lines(outlook: &Value) -> Vec<String> {
    let row = |own: &Value| {
        let fields: Vec<String> = items(&own[1]).map(|field| format!("{} ← {}", text(&field[0]), field[1])).collect();
        format!("Row {}: {}", own[0], fields.join(", "))
    };
    let counts = format!(
        "{} new, {} changed, {} the same. Nothing was sent.",
        outlook["new"], outlook["changed"], outlook["same"]
    );
    items(&outlook["first"]).map(row).chain([counts]).collect()
}

pub fn sheet_exit(result: &Value) -> Exit {
    let has = |status: &str| result["tally"][status] != 0;
    match (["pending", "doubt", "failed"].into_iter().any(has), has("rejected")) {
        (true, _) => Exit::NotCompleted,
        (false, true) => Exit::Rejected,
        (false, false) => Exit::Verified,
    }
}

pub fn loan_lines(result: &Value) -> Vec<String> {
    let line = |loan: &Value| {
        let holder = loan["holder"].as_str().map(|name| format!(", held by {name}")).unwrap_or_default();
        let minutes = loan["secondsLeft"].as_u64().unwrap_or(0).div_ceil(60);
        format!(
            "{}  {}  {}, {minutes} min left{holder}",
            text(&loan["loan"]),
            text(&loan["site"]),
            text(&loan["scope"])
        )
    };
    let lines: Vec<String> = items(&result["loans"]).map(line).collect();
    if lines.is_empty() { vec!["Nothing is lent.".into()] } else { lines }
}
