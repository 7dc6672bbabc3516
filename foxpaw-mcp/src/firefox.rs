//! Finds a Firefox that can be started on a profile of our choosing. xtask compiles this file too.
//!
//! Snap's and Flatpak's launchers start Firefox in a sandbox, with a `/tmp` of its own and no way to start a native
//! host. The program inside such a package is an ordinary build, so that is started in the launcher's place.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};

const OLDEST: u32 = 153;
const FLATPAK_ID: &str = "org.mozilla.firefox";
const NAMES: [&str; 6] = [
    "firefox",
    "firefox-esr",
    "/snap/bin/firefox",
    FLATPAK_ID,
    "/Applications/Firefox.app/Contents/MacOS/firefox",
    r"C:\Program Files\Mozilla Firefox\firefox.exe",
];
const SNAP_LAUNCHER: &str = "snap/bin/firefox";
const SCRIPT_BYTES: u64 = 16 << 10;

/// What a Firefox was installed with, where that confines it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sandbox {
    Snap,
    Flatpak,
}

/// A Firefox that is new enough.
#[derive(Debug, PartialEq)]
pub struct Firefox {
    /// What to start.
    pub program: PathBuf,
    pub version: u32,
}

/// Ubuntu's `/usr/bin/firefox` is a script that hands over to the Snap.
fn snap_launcher_in(script: &Path) -> Option<PathBuf> {
    let mut text = String::new();
    File::open(script).ok()?.take(SCRIPT_BYTES).read_to_string(&mut text).ok()?;
    let mut words = text.split(|c: char| c.is_whitespace() || c == '"');
    words.find(|word| word.starts_with('/') && word.ends_with(SNAP_LAUNCHER)).map(PathBuf::from)
}

/// The sandbox that `launcher` starts Firefox in, and the program inside it.
pub fn sandbox_of(launcher: &Path) -> Option<(Sandbox, PathBuf)> {
    if launcher.ends_with(Path::new("exports/bin").join(FLATPAK_ID)) {
        let app = launcher.ancestors().nth(3)?.join("app").join(FLATPAK_ID);
        return Some((Sandbox::Flatpak, app.join("current/active/files/lib/firefox/firefox")));
    }
    let snap = if launcher.ends_with(SNAP_LAUNCHER) { launcher.to_owned() } else { snap_launcher_in(launcher)? };
    Some((Sandbox::Snap, snap.ancestors().nth(2)?.join("firefox/current/usr/lib/firefox/firefox")))
}

/// Each Firefox that is installed under a usual name, the likeliest first.
pub fn launchers() -> Vec<PathBuf> {
    // Flatpak's folders are on the PATH of a desktop session, but seldom on that of an MCP server.
    let flatpaks = std::env::home_dir().map(|home| home.join(".local/share")).into_iter().chain(["/var/lib".into()]);
    let flatpaks = flatpaks.map(|folder| folder.join("flatpak/exports/bin").join(FLATPAK_ID));
    NAMES.map(PathBuf::from).into_iter().chain(flatpaks).filter_map(|name| which::which(name).ok()).collect()
}

/// The first number in what a program says of its version.
pub fn major_version(text: &str) -> Option<u32> {
    text.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}

/// A Firefox that lacks a library says so here, before it is started for real.
fn version_of(program: &Path) -> Result<u32> {
    let silent = || format!("{} is not a program that tells Firefox's version", program.display());
    let output = Command::new(program).arg("--version").output().with_context(silent)?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    major_version(&String::from_utf8_lossy(&output.stdout))
        .with_context(|| complaint.lines().take(3).fold(silent(), |all, line| format!("{all}: {line}")))
}

fn examine(launcher: &Path) -> Result<Firefox> {
    let (program, version) = match sandbox_of(launcher) {
        None => (launcher.to_owned(), version_of(launcher)?),
        Some((sandbox, inner)) => {
            let version = version_of(&inner).map_err(|error| {
                anyhow!(
                    "{} is a {sandbox:?}, which cannot read a temporary profile, and the Firefox inside it does not \
                     start by itself ({error}). Unpack Firefox from https://www.mozilla.org/firefox/all/ into any \
                     folder, and set FIREFOX to the `firefox` program there",
                    launcher.display()
                )
            })?;
            // `current` moves when the package is updated, which would take a running Firefox's files away.
            (fs::canonicalize(&inner).unwrap_or(inner), version)
        }
    };
    ensure!(version >= OLDEST, "{} is version {version}; {OLDEST} or newer is needed", launcher.display());
    Ok(Firefox { program, version })
}

/// The Firefox that the user has named, or else the first that will do.
pub fn find(chosen: Option<&OsStr>) -> Result<Firefox> {
    if let Some(name) = chosen.filter(|name| !name.is_empty()) {
        return examine(&which::which(name).ok().with_context(|| format!("{} is not a program", name.display()))?);
    }
    let mut problem = None;
    for launcher in launchers() {
        match examine(&launcher) {
            Ok(firefox) => return Ok(firefox),
            Err(error) => _ = problem.get_or_insert(error),
        }
    }
    Err(problem.unwrap_or_else(|| {
        anyhow!("Firefox was not found: install {OLDEST} or newer, or name it with --firefox or FIREFOX")
    }))
}

#[test]
fn reads_the_major_version_as_each_tool_prints_it() {
    assert_eq!(major_version("Mozilla Firefox 140.3.0esr"), Some(140));
    assert_eq!(major_version("v24.1.0"), Some(24));
    assert_eq!(major_version("no digits"), None);
}
