//! `foxpaw sheet`. The extension reads the file and enters the rows, as it does for the sidebar.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use foxpaw_bridge::{Call, KeptJournal, Retry, Scope, SheetErrand, Start};
use foxpaw_core::Recipe;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::cli::{self, SheetArgs};
use crate::journal::{self, Journal, Mappings};
use crate::link::{Listener, Progress};
use crate::report::{self, Exit};
use crate::{folders, recipe, run};

const MAX_SHEET_MB: u64 = 16;

/// The words by which a question about the file is known, and the flags that answer it.
const ANSWERS: [(&str, &str); 7] = [
    ("has no field for the column", "--map COLUMN=FIELD, or --skip COLUMN"),
    ("names the secret", "--secret NAME, or --text COLUMN"),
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

/// Made before anything is done, so that a result that cannot be written stops nothing half way.
pub fn draft_beside(out: &Path, input: Option<&Path>) -> Result<NamedTempFile> {
    let is_input =
        out.exists() && std::fs::canonicalize(out).ok() == input.and_then(|input| std::fs::canonicalize(input).ok());
    ensure!(!is_input && !out.is_dir(), "--out must name a file other than the one that is read");
    NamedTempFile::new_in(std::path::absolute(out)?.parent().unwrap_or(out))
        .with_context(|| format!("could not write {}", out.display()))
}

fn request(args: &SheetArgs, terms: Start, recipe: Option<&Recipe>, journal: Option<KeptJournal>) -> Result<Call> {
    let name = args.file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let skipped = args.skip.iter().map(|column| (column.clone(), String::new()));
    let fields: BTreeMap<String, String> = args.map.iter().cloned().chain(skipped).collect();
    let notations: BTreeMap<&String, &str> = args.text.iter().map(|column| (column, "text")).collect();
    let fallbacks: Vec<Value> =
        [json!(args.dates), json!(args.decimal)].into_iter().filter(|way| !way.is_null()).collect();
    let retried =
        |status: &cli::Retry| if matches!(status, cli::Retry::Doubt) { Retry::Doubt } else { Retry::Rejected };
    let call = if args.dry_run { Call::PreviewSheet } else { Call::Sheet };
    Ok(call(Box::new(SheetErrand {
        start: Start { reason: Some(format!("Enter the rows of {name}")), ..terms },
        name,
        base64: folders::encoded(&args.file, MAX_SHEET_MB)?,
        reading: json!({ "worksheet": args.worksheet, "headerRow": args.header_row, "notations": notations, "fallbacks": fallbacks }),
        terms: json!({ "fields": fields, "text": args.goal, "secrets": args.secret, "recipe": recipe.map(Recipe::to_json) }),
        journal,
        retry: args.retry.iter().map(retried).chain([Retry::Failed]).collect(),
        forget: args.again,
        model: args.model.terms(None),
    })))
}

struct Keeper {
    journal: Option<Journal>,
    /// Hidden where stderr is no terminal.
    bar: ProgressBar,
}

impl Listener for Keeper {
    fn progress(&mut self, Progress { text, rows, .. }: Progress) {
        if let Some((done, total)) = rows {
            self.bar.set_length(total);
            self.bar.set_position(done);
        }
        match rows.is_some() && !self.bar.is_hidden() {
            true => self.bar.set_message(report::plain(&text)),
            false => self.bar.suspend(|| report::tell(&text)),
        }
    }

    fn store(&mut self, entries: &[Value]) -> Result<()> {
        self.journal.as_mut().context("there is no journal file")?.write(entries)
    }
}

pub async fn enter(args: SheetArgs) -> Result<Exit> {
    let start = &args.start;
    let draft = args.out.as_deref().map(|out| draft_beside(out, Some(&args.file))).transpose()?;
    let recipe = if let Some(name) = &args.recipe { Some(recipe::named(name, start).await?) } else { None };
    let scope = recipe.as_ref().map_or(Ok(Scope::Submit), |own| recipe::scope_for(own, start))?;
    let words: String =
        args.goal.iter().cloned().chain(args.secret.iter().map(|name| format!("{{{{{name}}}}}"))).collect();
    let terms = start.terms(recipe.as_ref().map(|own| &*own.url), &words, (scope, 60))?;
    let usual = || start.browser.wants_throwaway().then(|| journal::usual_path(&terms.url.parse()?));
    let path = args.journal.clone().map(Ok).or_else(usual).transpose()?;
    let (journal, kept) = path.as_deref().map(Journal::open).transpose()?.unzip();
    let mut kept: Option<KeptJournal> = kept.map(serde_json::from_value).transpose()?;
    let mappings = path.as_deref().map(Mappings::beside).transpose()?;
    kept.iter_mut().for_each(|kept| kept.mappings = mappings.as_ref().map(|own| own.all.clone()));
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} rows, {eta} left  {msg}")?;
    let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
    let mut result = start
        .call(
            "sheet",
            request(&args, terms.clone(), recipe.as_ref(), kept)?,
            args.model.model(&[&terms.url])?,
            &mut Keeper { journal, bar },
        )
        .await
        .map_err(with_flags)?;
    if args.dry_run {
        report::print(start.json, &result, report::outlook_lines);
        return Ok(Exit::Verified);
    }
    if let Some((mappings, new)) = mappings.zip(result.as_object_mut().and_then(|members| members.remove("mapping"))) {
        mappings.add(serde_json::from_value(new)?).unwrap_or_else(|error| report::tell(&format!("warning: {error:#}")));
    }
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
