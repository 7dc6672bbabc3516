//! Finds or fetches the wasm32 target, Node, Firefox and cargo-deny.
//!
//! What is installed wins; then rustup; then conda-forge, into the ignored `.tools` folder.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::firefox::{self, major_version};
use crate::process::{answer, command, progress, root, run};

/// The target that the packages are built for.
pub const WASM: &str = "wasm32-unknown-unknown";
const OLDEST_NODE: u32 = 24;
/// The compiler of the extensions that are sent for signing, and the one that is fetched where there is none.
pub const PINNED_RUST: &str = "1.96.0";
/// Starts the fetched Firefox with the libraries that lie beside this script.
const FIREFOX_LAUNCHER: &str = r#"#!/bin/sh
export LD_LIBRARY_PATH="${0%/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
exec "${0%/*}/../firefox/bin/FirefoxApp/firefox" "$@"
"#;

/// The tools that a build needs.
pub struct Toolchain {
    /// The cargo and the compiler that make the wasm.
    cargo: PathBuf,
    rustc: PathBuf,
    node: PathBuf,
    /// `PATH` with Node's folder first, for npm and the programs that it installs.
    path: OsString,
}

impl Toolchain {
    /// Finds each tool, fetching the missing ones.
    pub fn find() -> Result<Self> {
        Self::with("cargo".into(), wasm_rustc()?)
    }

    /// The same, with exactly [`PINNED_RUST`].
    pub fn pinned() -> Result<Self> {
        let rustup = |args: &[&str]| answer(command("rustup").args(args));
        let install =
            ["toolchain", "install", PINNED_RUST, "--profile", "minimal", "--no-self-update", "--target", WASM];
        progress(&format!("Asking rustup for Rust {PINNED_RUST}"));
        let own = rustup(&install).and_then(|_| rustup(&["which", "--toolchain", PINNED_RUST, "rustc"]));
        let rustc = own.map_or_else(fetch_rust, |path| Ok(path.into()))?;
        Self::with(rustc.with_file_name(format!("cargo{}", env::consts::EXE_SUFFIX)), rustc)
    }

    fn with(cargo: PathBuf, rustc: PathBuf) -> Result<Self> {
        let node = node()?;
        let inherited = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths(node.parent().map(Path::to_owned).into_iter().chain(env::split_paths(&inherited)))?;
        Ok(Self { cargo, rustc, node, path })
    }

    /// Cargo, with a compiler that has the wasm32 target and a build folder of its own.
    pub fn wasm_cargo(&self) -> Command {
        let mut cargo = command(&self.cargo);
        cargo.env("RUSTC", &self.rustc);
        cargo.envs(["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"].map(|name| (name, root().join("target/wasm"))));
        // `opt-level = "s"` still inlines much that is marked `#[inline]`; "z" would halve the speed of matching.
        // And one `memory.copy` is shorter than the loads and stores that LLVM would spell a copy in.
        let mut flags = OsString::from("-Cllvm-args=--inlinehint-threshold=30 --max-store-memcpy=1");
        for (folder, name) in self.source_folders() {
            flags.extend(["\x1f--remap-path-prefix=".into(), folder.into_os_string(), format!("={name}").into()]);
        }
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags);
        cargo
    }

    /// A panic's message names its source file. These folders differ from one builder to the next, and hold their
    /// home folder's name, so each goes by a fixed one.
    fn source_folders(&self) -> Vec<(PathBuf, String)> {
        let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
        // One for each registry or mirror. xtask's own dependencies have made them by now.
        let registries = home.into_iter().flat_map(|home| home.join("registry/src").read_dir()).flatten().flatten();
        let mut folders: Vec<_> = registries.map(|entry| (entry.path(), "cargo".into())).collect();
        folders.sort();
        // With the rust-src component, the standard library's files go by their place on this disk.
        let ask = |args: &[&str]| answer(command(&self.rustc).args(args)).unwrap_or_default();
        if let Some(commit) = ask(&["-vV"]).lines().find_map(|line| line.strip_prefix("commit-hash: ")) {
            folders.push((
                Path::new(&ask(&["--print", "sysroot"])).join("lib/rustlib/src/rust"),
                format!("/rustc/{commit}"),
            ));
        }
        folders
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
    match env::var_os("FIREFOX").filter(|value| !value.is_empty()) {
        Some(chosen) => Ok(firefox::find(Some(&chosen)).context("FIREFOX")?.program),
        None => firefox::find(None)
            .map(|found| found.program)
            .or_else(|problem| fetch_firefox().with_context(|| problem.to_string())),
    }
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
    fetch_rust()
}

fn fetch_rust() -> Result<PathBuf> {
    let packages = [format!("rust={PINNED_RUST}"), format!("rust-std-{WASM}={PINNED_RUST}")];
    fetch(&format!("Rust {PINNED_RUST} with the {WASM} target"), "rust", &[&packages[0], &packages[1]], "bin/rustc")
}

fn installed(names: &[&str], oldest: u32) -> Option<PathBuf> {
    let found = names.iter().filter_map(|name| which::which(name).ok());
    found.into_iter().find(|path| version_of(path).is_some_and(|version| version >= oldest))
}

fn version_of(program: &Path) -> Option<u32> {
    major_version(&answer(command(program).arg("--version"))?)
}

/// Installs `packages` from conda-forge into `.tools/<folder>`, once, and gives the path of `program` there.
fn fetch(what: &str, folder: &str, packages: &[&str], program: &str) -> Result<PathBuf> {
    // conda-forge lays its programs out differently there.
    ensure!(!cfg!(windows), "install {what}");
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
