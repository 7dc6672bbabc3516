//! `foxpaw sheet`. The extension reads the file and enters the rows, as it does for the sidebar.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::cli::SheetArgs;
use crate::journal::{self, Journal};
use crate::report::{self, Exit};
use crate::{folders, run};

const MAX_SHEET_MB: u64 = 16;

/// The words by which a question about the file is known, and the flags that answer it.
const ANSWERS: [(&str, &str); 5] = [
    ("month comes first", "--dates day-first, --dates month-first, or --text COLUMN"),
    ("decimal mark", "--decimal point, --decimal comma, or --text COLUMN"),
    ("that it is text", "--text COLUMN"),
    ("which worksheet", "--worksheet NAME"),
    ("which row", "--header-row ROW"),
];

fn with_flags(error: anyhow::Error) -> anyhow::Error {
    let message = error.to_string();
    let answer = ANSWERS.iter().find(|(words, _)| message.contains(words));
    answer.map_or(error, |(_, flags)| anyhow!("{} ({flags})", message.trim_end_matches('.')))
}

/// Made before any row is sent, so that a result sheet that cannot be written stops nothing half way.
fn draft_beside(out: &Path, input: &Path) -> Result<NamedTempFile> {
    let is_input = out.exists() && std::fs::canonicalize(out).ok() == std::fs::canonicalize(input).ok();
    ensure!(!is_input && !out.is_dir(), "--out must name a file other than the sheet itself");
    NamedTempFile::new_in(std::path::absolute(out)?.parent().unwrap_or(out))
        .with_context(|| format!("could not write {}", out.display()))
}

fn request(args: &SheetArgs, journal: Option<Value>) -> Result<Value> {
    let name = args.file.file_name().unwrap_or_default().to_string_lossy();
    let skipped = args.skip.iter().map(|column| (column.clone(), String::new()));
    let fields: BTreeMap<String, String> = args.map.iter().cloned().chain(skipped).collect();
    let notations: BTreeMap<&String, &str> = args.text.iter().map(|column| (column, "text")).collect();
    let fallbacks: Vec<Value> =
        [json!(args.dates), json!(args.decimal)].into_iter().filter(|way| !way.is_null()).collect();
    let retry: Vec<Value> = args.retry.iter().map(|status| json!(status)).chain([json!("failed")]).collect();
    Ok(json!({
        "name": name,
        "reason": format!("Enter the rows of {name}"),
        "base64": folders::encoded(&args.file, MAX_SHEET_MB)?,
        "reading": { "worksheet": args.worksheet, "headerRow": args.header_row, "notations": notations, "fallbacks": fallbacks },
        "terms": { "fields": fields, "text": args.goal },
        "journal": journal,
        "retry": retry,
        "forget": args.again,
    }))
}

pub async fn enter(args: SheetArgs) -> Result<Exit> {
    let start = &args.start;
    let draft = args.out.as_deref().map(|out| draft_beside(out, &args.file)).transpose()?;
    let usual = || start.browser.wants_throwaway().then(|| journal::usual_path(&start.url));
    let path = args.journal.clone().map(Ok).or_else(usual).transpose()?;
    let (mut journal, kept) = path.as_deref().map(Journal::open).transpose()?.unzip();
    let store = |entries: Vec<Value>| journal.as_mut().context("there is no journal file")?.write(&entries);
    let mut result = start.call("sheet", request(&args, kept)?, store).await.map_err(with_flags)?;
    let Some(Value::String(csv)) = result.as_object_mut().and_then(|members| members.remove("csv")) else {
        return Ok(run::conclude(start.json, &result));
    };
    report::print(start.json, &result, report::sheet_lines);
    if let Some((mut draft, out)) = draft.zip(args.out.as_ref()) {
        draft.write_all(csv.as_bytes())?;
        draft.persist(out)?;
    }
    Ok(report::sheet_exit(&result))
}
