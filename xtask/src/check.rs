//! Runs the linters and the tests, and adds their results up.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Result, ensure};

use crate::build::{self, files_under};
use crate::package;
use crate::process::{command, progress, root};
use crate::toolchain::{self, Toolchain};

#[derive(Default, Debug, PartialEq)]
struct Counts {
    passed: u32,
    failed: u32,
}

/// The tests that run Cargo, which lets only one of them into `target` at a time.
const COMPILING: [&str; 2] = ["cargo.test.ts", "commands.test.ts"];
/// Those that sit out Firefox's own timeouts, and so leave the cores to the others.
const SLEEPING: [&str; 4] = ["session.test.ts", "everyday/endings.test.ts", "repeats.test.ts", "responses.test.ts"];

/// `cargo xtask test`.
pub fn everything() -> Result<ExitCode> {
    let (firefox, tools) = (toolchain::firefox()?, Toolchain::find()?);
    // Linking the wasm takes minutes, and only one core.
    let (built, counts) = together(|| build::everything(&tools), rust);
    let mut counts = built.and(counts)?;
    package::write(&tools, "dev")?;
    counts.step("Biome", tools.npm()?.args(["exec", "--", "biome", "ci", "--error-on-warnings"]))?;
    counts.step("TypeScript", tools.npm()?.args(["exec", "--", "tsc"]))?;
    Ok(counts.plus(end_to_end(&tools, &firefox, None, None)?).close())
}

/// `cargo xtask e2e`.
pub fn end_to_end_only(file: Option<&str>, name: Option<&str>) -> Result<ExitCode> {
    let (firefox, tools) = (toolchain::firefox()?, Toolchain::find()?);
    package::write(&tools, "dev")?;
    Ok(end_to_end(&tools, &firefox, file, name)?.close())
}

fn together<A: Send, B>(first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B) -> (A, B) {
    std::thread::scope(|scope| {
        let (first, second) = (scope.spawn(first), second());
        (first.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), second)
    })
}

/// The checks that need no wasm.
fn rust() -> Result<Counts> {
    let mut counts = Counts::default();
    counts.step("rustfmt", command("cargo").args(["fmt", "--all", "--check"]))?;
    let clippy = ["clippy", "--locked", "--workspace", "--all-targets", "--", "--deny", "warnings"];
    counts.step("clippy", build::cargo()?.args(clippy))?;
    let fuzz = ["--manifest-path", "xtask/fuzz/Cargo.toml"];
    counts.step("rustfmt, fuzz targets", command("cargo").args(["fmt", "--check"]).args(fuzz))?;
    let linting = ["--target-dir", "target", "--", "--deny", "warnings"];
    // The linter links nothing, so libFuzzer need not be compiled.
    let unlinked = ("CUSTOM_LIBFUZZER_PATH", root().join("target/libfuzzer.a"));
    counts.step("clippy, fuzz targets", command("cargo").envs([unlinked]).arg("clippy").args(fuzz).args(linting))?;
    let docs = ["doc", "--locked", "--workspace", "--no-deps"];
    counts.step("Rust docs", build::cargo()?.env("RUSTDOCFLAGS", "--deny warnings").args(docs))?;
    counts.step("Licences", command(toolchain::cargo_deny()?).args(["--locked", "check", "licenses"]))?;
    // That crate defines its own panic handler, which is a compile error once anything that the cores use links `std`.
    let proof = ["rustc", "--locked", "--profile", "check", "--package", "no-std-proof", "--", "--cfg", "proof"];
    counts.step("The cores build without std", command("cargo").args(proof))?;
    let tests = ["test", "--locked", "--workspace", "--no-fail-fast"];
    counts.step("Rust tests", build::cargo()?.env("INSTA_UPDATE", "no").args(tests))?;
    Ok(counts)
}

fn end_to_end(tools: &Toolchain, firefox: &Path, file: Option<&str>, name: Option<&str>) -> Result<Counts> {
    let mut files = files_under(&root().join("xtask/e2e"));
    files.retain(|path| path.to_str().is_some_and(|p| p.ends_with(".test.ts") && p.contains(file.unwrap_or(""))));
    ensure!(!files.is_empty(), "no test file matches {:?}", file.unwrap_or(""));
    let binary = build::binary("dev")?;
    let lane = |step: &str, at_once: u32, files: Vec<PathBuf>| -> Result<Counts> {
        let mut counts = Counts::default();
        if !files.is_empty() {
            let mut node = tools.node();
            node.env("FIREFOX", firefox).env("NO_COLOR", "1").env("XTASK", std::env::current_exe()?);
            node.env("FOXPAW", &binary).arg(format!("--test-concurrency={at_once}"));
            node.args(["--test", "--test-reporter=spec", "--test-timeout=2400000"]);
            counts.step(step, node.args(name.map(|name| format!("--test-name-pattern={name}"))).args(files))?;
        }
        Ok(counts)
    };
    let is_among = |names: &'static [&str]| |path: &PathBuf| names.iter().any(|own| path.ends_with(own));
    let (compiling, others): (_, Vec<_>) = files.into_iter().partition(is_among(&COMPILING));
    let (sleeping, others) = others.into_iter().partition(is_among(&SLEEPING));
    // Each file has a browser and servers of its own.
    let browsing = || together(|| lane("Tests that mostly wait", 1, sleeping), || lane("End-to-end tests", 2, others));
    let (first, (second, third)) = together(|| lane("Tests that run Cargo", 1, compiling), browsing);
    Ok(first?.plus(second?).plus(third?))
}

impl Counts {
    /// Runs one step. A test runner's own counts are added; any other step counts as one.
    fn step(&mut self, name: &str, command: &mut Command) -> Result<()> {
        progress(name);
        let mut child = command.stdout(Stdio::piped()).spawn()?;
        let mut own = Self::default();
        for line in child.stdout.take().into_iter().flat_map(|out| BufReader::new(out).lines()) {
            let line = line?;
            println!("{line}");
            own.read(&line);
        }
        if child.wait()?.success() {
            own.passed = own.passed.max(1);
        } else {
            eprintln!("FAILED: {name}");
            own.failed = own.failed.max(1);
        }
        self.passed += own.passed;
        self.failed += own.failed;
        Ok(())
    }

    fn plus(self, other: Self) -> Self {
        Self { passed: self.passed + other.passed, failed: self.failed + other.failed }
    }

    fn read(&mut self, line: &str) {
        let number = |text: &str| text.parse::<u32>().unwrap_or(0);
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["test", "result:", _, passed, "passed;", failed, "failed;", ..] => {
                self.passed += number(passed);
                self.failed += number(failed);
            }
            ["ℹ", "pass", count] => self.passed += number(count),
            ["ℹ", "fail" | "cancelled", count] => self.failed += number(count),
            _ => {}
        }
    }

    fn close(self) -> ExitCode {
        println!("{} passed, {} failed", self.passed, self.failed);
        if self.failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}

#[test]
fn adds_up_the_closing_lines_of_both_runners() {
    let mut counts = Counts::default();
    for line in ["test result: FAILED. 3 passed; 1 failed; 0 ignored", "ℹ pass 5", "ℹ fail 2", "ℹ tests 7"] {
        counts.read(line);
    }
    assert_eq!(counts, Counts { passed: 8, failed: 3 });
}
