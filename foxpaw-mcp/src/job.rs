//! `foxpaw run` of a job's file, and `foxpaw write-job`. The extension checks a job and carries it out.

use std::io::Write;

use anyhow::{Context, Result, ensure};
use foxpaw_bridge::{Call, File, JobErrand, JobWish, RecipeFile};
use serde_json::Value;

use crate::browser::call_in;
use crate::cli::{RunArgs, WriteJobArgs};
use crate::folders::{Folder, Savings};
use crate::journal::{self, Journal};
use crate::link::{Listener, Progress};
use crate::report::{self, Exit};
use crate::{recipe, sheet};

/// The name of the job that a file holds, if it holds one.
pub fn name_in(file: &str) -> Option<String> {
    let file: Value = serde_json::from_str(file).ok()?;
    file.get("job").map(|_| file["name"].as_str().unwrap_or_default().trim().to_owned())
}

struct Keeper<'a> {
    journal: Option<Journal>,
    savings: Savings<'a>,
}

impl Listener for Keeper<'_> {
    fn progress(&mut self, Progress { text, .. }: Progress) {
        report::tell(&text);
    }

    fn store(&mut self, entries: &[Value]) -> Result<()> {
        self.journal.as_mut().context("there is no journal file")?.write(entries)
    }

    fn save(&mut self, file: &File) -> Option<String> {
        self.savings.save(file)
    }
}

pub async fn run(args: RunArgs, name: &str, file: String) -> Result<Exit> {
    let start = &args.start;
    let strays = [
        ("--url", start.url.is_some()),
        ("--sign-in", start.sign_in.is_some()),
        ("--signed-out", start.signed_out),
        ("--locale", start.locale.is_some()),
        ("--allow-host", !start.allow_host.is_empty()),
        ("--file", !args.file.is_empty()),
        ("--dry-run", args.dry_run),
        ("--save-recipe", args.save_recipe.is_some()),
        ("--scope", start.browser.scope.is_some() && !start.browser.wants_throwaway()),
    ];
    let stray = strays.into_iter().find(|(_, is_given)| *is_given).map(|(flag, _)| flag);
    ensure!(
        stray.is_none(),
        "{} does not go with a job, whose own steps say where it goes and what it does",
        stray.unwrap_or_default()
    );
    let folder = args.downloads.as_deref().map(Folder::named).transpose()?;
    let usual = || start.browser.wants_throwaway().then(|| journal::path_for(&format!("job-{name}")));
    let path = args.journal.clone().map(Ok).or_else(usual).transpose()?;
    let (journal, kept) = path.as_deref().map(Journal::open).transpose()?.unzip();
    let errand = JobErrand {
        file,
        values: recipe::values(args.set.clone())?.into_iter().map(|(name, value)| (name, value.into())).collect(),
        settle: args.settle.map(Into::into),
        saves: Some(folder.is_some()),
        timeout: start.timeout,
        journal: kept.map(serde_json::from_value).transpose()?,
    };
    let mut keeper = Keeper { journal, savings: Savings::in_folder(folder.as_ref()) };
    let mut result = start.call("run", Call::Job(errand.into()), None, &mut keeper).await?;
    keeper.savings.tell(&mut result);
    report::print(start.json, &result, report::job_lines);
    Ok(report::run_exit(&result))
}

pub async fn write(WriteJobArgs { goal, url, out, browser, model }: WriteJobArgs) -> Result<Exit> {
    let mut draft = sheet::draft_beside(&out, None)?;
    let (name, urls) = (
        out.file_stem().unwrap_or_default().to_string_lossy().into(),
        url.into_iter().map(String::from).collect::<Vec<_>>(),
    );
    let model = model
        .model(&urls.iter().map(String::as_str).collect::<Vec<_>>())?
        .context("name the model that is to write it, with --model-url and --model")?;
    let result =
        call_in(&browser, "write-job", Call::WriteJob(JobWish { name, goal, urls }), Some(model), &mut ()).await?;
    let RecipeFile { file } = serde_json::from_value(result)?;
    draft.write_all(file.as_bytes())?;
    draft.persist(&out)?;
    report::print(false, &Value::Null, |_| file.lines().map(String::from).collect());
    report::tell(&format!("Nothing was written to any site. Read the job, and then: foxpaw run {}", out.display()));
    Ok(Exit::Verified)
}
