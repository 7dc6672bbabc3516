//! Runs the linters and the tests, and adds their results up.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Result, ensure};

use crate::build::{self, files_under};
use crate::package;
use crate::process::{command, progress, root};
use crate::toolchain::{self, Toolchain, WASM};

#[derive(Default, Debug, PartialEq)]
struct Counts {
    passed: u32,
    failed: u32,
}

/// `cargo xtask test`.
pub fn everything() -> Result<ExitCode> {
    let (firefox, tools) = (toolchain::firefox()?, Toolchain::find()?);
    package::write(&tools, "dev")?;
    let mut counts = Counts::default();
    counts.step("rustfmt", command("cargo").args(["fmt", "--all", "--check"]))?;
    let clippy = ["clippy", "--locked", "--workspace", "--all-targets", "--", "--deny", "warnings"];
    counts.step("clippy", build::cargo().args(clippy))?;
    let fuzz = ["--manifest-path", "xtask/fuzz/Cargo.toml"];
    counts.step("rustfmt, fuzz targets", command("cargo").args(["fmt", "--check"]).args(fuzz))?;
    let linting = ["--target-dir", "target", "--", "--deny", "warnings"];
    counts.step("clippy, fuzz targets", command("cargo").arg("clippy").args(fuzz).args(linting))?;
    counts.step("Biome", tools.npm()?.args(["exec", "--", "biome", "ci", "--error-on-warnings"]))?;
    counts.step("TypeScript", tools.npm()?.args(["exec", "--", "tsc"]))?;
    let docs = ["doc", "--locked", "--workspace", "--no-deps"];
    counts.step("Rust docs", build::cargo().env("RUSTDOCFLAGS", "--deny warnings").args(docs))?;
    counts.step("Licences", command(toolchain::cargo_deny()?).args(["--locked", "check", "licenses"]))?;
    counts.step("The cores build without std", &mut without_std(&tools))?;
    let tests = ["test", "--locked", "--workspace", "--no-fail-fast"];
    counts.step("Rust tests", build::cargo().env("INSTA_UPDATE", "no").args(tests))?;
    end_to_end(&mut counts, &tools, &firefox, None, None)?;
    Ok(counts.close())
}

/// `cargo xtask e2e`.
pub fn end_to_end_only(file: Option<&str>, name: Option<&str>) -> Result<ExitCode> {
    let (firefox, tools) = (toolchain::firefox()?, Toolchain::find()?);
    package::write(&tools, "dev")?;
    let mut counts = Counts::default();
    end_to_end(&mut counts, &tools, &firefox, file, name)?;
    Ok(counts.close())
}

/// `xtask/no-std` links the cores and defines its own panic handler, which is a compile error once anything that
/// they depend on links `std`.
fn without_std(tools: &Toolchain) -> Command {
    let mut cargo = tools.wasm_cargo();
    cargo.args(["rustc", "--locked", "--profile", "wasm", "--target", WASM, "--package", "no-std-proof"]);
    cargo.args(["--", "--cfg", "proof"]);
    cargo
}

fn end_to_end(
    counts: &mut Counts,
    tools: &Toolchain,
    firefox: &Path,
    file: Option<&str>,
    name: Option<&str>,
) -> Result<()> {
    let mut files = files_under(&root().join("xtask/e2e"));
    files.retain(|path| path.to_str().is_some_and(|p| p.ends_with(".test.ts") && p.contains(file.unwrap_or(""))));
    ensure!(!files.is_empty(), "no test file matches {:?}", file.unwrap_or(""));
    let binary = build::binary("dev")?;
    // A compiler takes every core, and would starve a browser beside it.
    let (compiling, others): (Vec<_>, Vec<_>) = files.into_iter().partition(|path| path.ends_with("cargo.test.ts"));
    for (step, files) in [("End-to-end tests", others), ("Installing the crates", compiling)] {
        if files.is_empty() {
            continue;
        }
        let mut node = tools.node();
        node.env("FIREFOX", firefox).env("NO_COLOR", "1").env("XTASK", std::env::current_exe()?).env("FOXPAW", &binary);
        // Each file has a browser and servers of its own, and spends much of its time waiting for them.
        node.args(["--test", "--test-concurrency=2", "--test-reporter=spec", "--test-timeout=2400000"]);
        counts.step(step, node.args(name.map(|name| format!("--test-name-pattern={name}"))).args(files))?;
    }
    Ok(())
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
