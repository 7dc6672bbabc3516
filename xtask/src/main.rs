//! All of the project's automation: `cargo xtask <command>`.

#[cfg(test)]
mod api;
mod build;
mod check;
#[path = "../../foxpaw-mcp/src/firefox.rs"]
mod firefox;
mod package;
mod process;
mod signing;
mod source;
mod toolchain;
mod typescript;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{Args, Parser, Subcommand};

use crate::toolchain::Toolchain;

#[derive(Parser)]
#[command(name = "cargo xtask", about = "Builds, runs and tests foxlend and foxpaw")]
struct Cli {
    #[command(subcommand)]
    task: Task,
}

#[derive(Subcommand)]
enum Task {
    /// Lend a login to a sample bank, pay a bill with it, and take it back
    Demo {
        /// Show no window (the default where there is no display)
        #[arg(long)]
        headless: bool,
    },
    /// Run foxpaw on a page; with no arguments, open Firefox with the extension loaded
    Run(RunArgs),
    /// Build the npm packages and the extensions into target/
    Build {
        /// Use the one version of Rust that signed extensions are built with
        #[arg(long)]
        pinned: bool,
        /// Build only the extensions, as `foxpaw` needs no more
        #[arg(long, conflicts_with = "pinned")]
        add_ons: bool,
    },
    /// Write the npm tarballs, the .xpi files and the crates to dist/
    Package,
    /// Write all that Mozilla needs to sign the extensions to dist/signing, and prove that the source rebuilds them
    Signing,
    /// Format, lint, type check, and run every test
    Test,
    /// Run the tests that need Node or real Firefox
    E2e {
        /// Only files whose path holds this text
        file: Option<String>,
        /// Only tests whose name matches this pattern
        #[arg(long)]
        name: Option<String>,
    },
    /// Take the README's screenshots again, into docs/images
    Screenshots,
    /// Record the cases that test only a decision again, into foxpaw-core/tests/recordings
    Record,
    /// Measure speed, or accuracy on a corpus of forms or of chores
    Bench {
        /// The suite to run; by default foxlend, foxpaw, agents, start and packages
        #[arg(value_parser = ["foxlend", "foxpaw", "packages", "agents", "sheet", "forms", "snapshots", "apps", "reading", "scope", "peers", "recipes", "start", "model", "jobs"])]
        suite: Option<String>,
        /// The folder that holds cases.json; for apps, the one whose folders hold a file for each application; for
        /// model, a GGUF file
        #[arg(long, required_if_eq_any([("suite", "forms"), ("suite", "snapshots"), ("suite", "model")]))]
        corpus: Option<PathBuf>,
    },
}

#[derive(Args)]
struct RunArgs {
    /// The page to open
    #[arg(long, requires = "goal")]
    url: Option<String>,
    /// What to do there, in plain words
    #[arg(long, requires = "url")]
    goal: Option<String>,
    /// Print the result as JSON
    #[arg(long, requires = "url")]
    json: bool,
    /// Show no window (the default where there is no display)
    #[arg(long)]
    headless: bool,
}

fn main() -> ExitCode {
    Cli::parse().task.perform().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

impl Task {
    fn perform(self) -> Result<ExitCode> {
        match self {
            Self::Demo { headless } => script("xtask/scripts/demo.ts", flag("--headless", headless)),
            Self::Run(args) => args.run(),
            Self::Build { add_ons: true, .. } => build::add_ons(&Toolchain::find()?).map(|()| ExitCode::SUCCESS),
            Self::Build { pinned, .. } => {
                let tools = if pinned { Toolchain::pinned() } else { Toolchain::find() };
                build::everything(&tools?).map(|()| ExitCode::SUCCESS)
            }
            Self::Signing => signing::prepare().map(|()| ExitCode::SUCCESS),
            Self::Package => package::write(&Toolchain::find()?, "release").map(|()| ExitCode::SUCCESS),
            Self::Screenshots => script("xtask/scripts/screenshots.ts", Vec::new()),
            Self::Record => script("xtask/scripts/record.ts", Vec::new()),
            Self::Test => check::everything(),
            Self::E2e { file, name } => check::end_to_end_only(file.as_deref(), name.as_deref()),
            Self::Bench { suite, corpus } => {
                let mut args: Vec<String> = suite.into_iter().collect();
                if let Some(corpus) = corpus {
                    let (is_fit, fault) = match args.first().map(String::as_str) {
                        Some("model") => (corpus.is_file(), "is no file"),
                        Some("apps" | "scope" | "recipes" | "jobs") => (corpus.is_dir(), "is no folder"),
                        _ => (corpus.join("cases.json").is_file(), "is no folder that holds cases.json"),
                    };
                    ensure!(is_fit, "{} {fault}", corpus.display());
                    args.push(std::path::absolute(corpus)?.display().to_string());
                }
                script("xtask/bench/main.ts", args)
            }
        }
    }
}

impl RunArgs {
    fn run(self) -> Result<ExitCode> {
        let has_window = !self.headless
            && (!cfg!(target_os = "linux")
                || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some()));
        let Some((url, goal)) = self.url.zip(self.goal) else {
            ensure!(has_window, "there is no window to show Firefox in: pass --url and --goal");
            return script("xtask/scripts/open.ts", Vec::new());
        };
        let firefox = toolchain::firefox()?;
        build::everything(&Toolchain::find()?)?;
        let mut foxpaw = std::process::Command::new(build::binary("dev")?);
        foxpaw.env("FIREFOX", firefox).args(["run", if has_window { "--watch" } else { "--headless" }]);
        let status =
            foxpaw.args([format!("--url={url}"), format!("--goal={goal}")]).args(flag("--json", self.json)).status()?;
        // Here every run that is not verified exits 1, even one that the site rejected.
        Ok(ExitCode::from(match status.code() {
            Some(0) => 0,
            Some(1 | 3) => 1,
            _ => 2,
        }))
    }
}

fn flag(name: &str, on: bool) -> Vec<String> {
    if on { vec![name.to_owned()] } else { Vec::new() }
}

/// Builds, then runs a TypeScript program that drives Firefox, and passes its exit code on.
fn script(path: &str, args: Vec<String>) -> Result<ExitCode> {
    let firefox = toolchain::firefox()?;
    let tools = Toolchain::find()?;
    build::everything(&tools)?;
    let mut node = tools.node();
    if path.starts_with("xtask/bench") {
        node.env("FOXPAW", build::binary("release")?);
    }
    let status = node.env("FIREFOX", firefox).arg(path).args(args).status()?;
    Ok(ExitCode::from(status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(2)))
}
