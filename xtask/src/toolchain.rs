//! Finds or fetches the wasm32 target, Node, Firefox and cargo-deny.
//!
//! What is installed wins; then rustup; then conda-forge, into the ignored `.tools` folder.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::process::{answer, command, progress, root, run};

/// The target that the packages are built for.
pub const WASM: &str = "wasm32-unknown-unknown";
const OLDEST_NODE: u32 = 24;
const OLDEST_FIREFOX: u32 = 153;
const FIREFOX_NAMES: [&str; 4] = [
    "firefox",
    "firefox-esr",
    "/Applications/Firefox.app/Contents/MacOS/firefox",
    r"C:\Program Files\Mozilla Firefox\firefox.exe",
];
/// Starts the fetched Firefox with the libraries that lie beside this script.
const FIREFOX_LAUNCHER: &str = r#"#!/bin/sh
export LD_LIBRARY_PATH="${0%/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
exec "${0%/*}/../firefox/bin/FirefoxApp/firefox" "$@"
"#;

/// The tools that a build needs.
pub struct Toolchain {
    rustc: PathBuf,
    node: PathBuf,
    /// `PATH` with Node's folder first, for npm and the programs that it installs.
    path: OsString,
}

impl Toolchain {
    /// Finds each tool, fetching the missing ones.
    pub fn find() -> Result<Self> {
        let node = node()?;
        let inherited = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths(node.parent().map(Path::to_owned).into_iter().chain(env::split_paths(&inherited)))?;
        Ok(Self { rustc: wasm_rustc()?, node, path })
    }

    /// Cargo, with a compiler that has the wasm32 target and a build folder of its own.
    pub fn wasm_cargo(&self) -> Command {
        let mut cargo = command("cargo");
        cargo.env("RUSTC", &self.rustc).env("CARGO_TARGET_DIR", root().join("target/wasm"));
        // `opt-level = "s"` still inlines much that is marked `#[inline]`; "z" would halve the speed of matching.
        let mut flags = OsString::from("-Cllvm-args=--inlinehint-threshold=30");
        // A panic's message names its source file, which would ship the builder's home folder.
        if let Some(home) = env::var_os("CARGO_HOME") {
            flags.extend(["\x1f--remap-path-prefix=".into(), home, "=cargo".into()]);
        }
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags);
        cargo
    }

    /// Node, new enough to run TypeScript.
    pub fn node(&self) -> Command {
        let mut node = command(&self.node);
        node.env("PATH", &self.path);
        node
    }

    /// The npm that belongs to [`Self::node`].
    pub fn npm(&self) -> Result<Command> {
        let mut npm = command(which::which_in("npm", Some(&self.path), root()).context("install npm")?);
        npm.env("PATH", &self.path).arg("--loglevel=error");
        Ok(npm)
    }
}

/// Firefox 153 or newer. `FIREFOX` picks the binary.
pub fn firefox() -> Result<PathBuf> {
    if let Some(chosen) = env::var_os("FIREFOX").filter(|value| !value.is_empty()) {
        let shown = chosen.display();
        let path = which::which(&chosen).ok().with_context(|| format!("FIREFOX={shown} is not a program"))?;
        let version = version_of(&path).with_context(|| format!("FIREFOX={shown} does not tell its version"))?;
        ensure!(version >= OLDEST_FIREFOX, "FIREFOX={shown} is version {version}; {OLDEST_FIREFOX} or newer is needed");
        return Ok(path);
    }
    installed(&FIREFOX_NAMES, OLDEST_FIREFOX).map_or_else(fetch_firefox, Ok)
}

/// conda-forge's Firefox counts on the system's desktop libraries, even with no window. A server may have none.
fn fetch_firefox() -> Result<PathBuf> {
    let firefox = fetch("Firefox 153 or newer", "firefox", &["firefox=157.0"], "bin/FirefoxApp/firefox")?;
    if !cfg!(target_os = "linux") || version_of(&firefox).is_some() {
        return Ok(firefox);
    }
    let launcher = fetch("GTK 3 and ALSA, which Firefox needs", "desktop", &["gtk3=3", "alsa-lib", "dbus"], "firefox")?;
    std::fs::write(&launcher, FIREFOX_LAUNCHER)?;
    #[cfg(unix)]
    std::fs::set_permissions(&launcher, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    ensure!(version_of(&launcher).is_some(), "{} does not start: install Firefox 153 or newer", launcher.display());
    Ok(launcher)
}

/// The licence checker.
pub fn cargo_deny() -> Result<PathBuf> {
    which::which("cargo-deny").or_else(|_| fetch("cargo-deny", "deny", &["cargo-deny=0.19"], "bin/cargo-deny"))
}

fn node() -> Result<PathBuf> {
    installed(&["node"], OLDEST_NODE).map_or_else(|| fetch("Node 24 or newer", "node", &["nodejs=24"], "bin/node"), Ok)
}

fn wasm_rustc() -> Result<PathBuf> {
    let has_target = || {
        answer(command("rustc").args(["--print", "target-libdir", "--target", WASM]))
            .is_some_and(|folder| Path::new(&folder).is_dir())
    };
    let add_target = || {
        progress("Asking rustup for the wasm32 target");
        answer(command("rustup").args(["target", "add", WASM])).is_some()
    };
    if has_target() || (!root().join(".tools/rust").is_dir() && add_target() && has_target()) {
        return Ok("rustc".into());
    }
    let packages = ["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0"];
    fetch("Rust's wasm32-unknown-unknown target", "rust", &packages, "bin/rustc")
}

fn installed(names: &[&str], oldest: u32) -> Option<PathBuf> {
    let found = names.iter().filter_map(|name| which::which(name).ok());
    found.into_iter().find(|path| version_of(path).is_some_and(|version| version >= oldest))
}

fn version_of(program: &Path) -> Option<u32> {
    major_version(&answer(command(program).arg("--version"))?)
}

fn major_version(text: &str) -> Option<u32> {
    text.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}

/// Installs `packages` from conda-forge into `.tools/<folder>`, once, and gives the path of `program` there.
fn fetch(what: &str, folder: &str, packages: &[&str], program: &str) -> Result<PathBuf> {
    let prefix = root().join(".tools").join(folder);
    // Written last, so that an interrupted fetch starts over.
    let receipt = prefix.join("packages.txt");
    if std::fs::read_to_string(&receipt).ok() != Some(packages.join(" ")) {
        let conda = ["micromamba", "mamba", "conda"].iter().find_map(|name| which::which(name).ok());
        let conda = conda.with_context(|| format!("install {what}, or put micromamba on PATH to have it fetched"))?;
        progress(&format!("Fetching {what} from conda-forge"));
        if prefix.exists() {
            std::fs::remove_dir_all(&prefix)?;
        }
        let options = ["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"];
        run(command(conda).args(options).arg(&prefix).args(packages))
            .with_context(|| format!("could not fetch {what}; install it and try again"))?;
        std::fs::write(receipt, packages.join(" "))?;
    }
    Ok(prefix.join(program))
}

#[test]
fn reads_the_major_version_as_each_tool_prints_it() {
    assert_eq!(major_version("Mozilla Firefox 140.3.0esr"), Some(140));
    assert_eq!(major_version("v24.1.0"), Some(24));
    assert_eq!(major_version("no digits"), None);
}
