//! Puts the built foxlend extension where the binary embeds it from.
//!
//! The packaged crate carries it. In a checkout xtask names it; failing that, as in a git install, xtask builds it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const SOURCES: [&str; 8] = [
    "extension",
    "foxgate-shim",
    "foxlend-core",
    "foxlend-wasm",
    "foxpaw-core",
    "foxpaw-wasm",
    "xtask",
    "package-lock.json",
];

/// A debug build of the program gets a debug build of its wasm.
const UNOPTIMISED: [(&str, &str); 3] = [
    ("CARGO_PROFILE_WASM_OPT_LEVEL", "0"),
    ("CARGO_PROFILE_WASM_LTO", "off"),
    ("CARGO_PROFILE_WASM_CODEGEN_UNITS", "16"),
];

fn main() -> io::Result<()> {
    let path = |name| env::var_os(name).map(PathBuf::from);
    let (own, out) = (path("CARGO_MANIFEST_DIR").unwrap_or_default(), path("OUT_DIR").unwrap_or_default());
    println!("cargo::rerun-if-env-changed=FOXPAW_EXTENSION");
    let given = path("FOXPAW_EXTENSION").or(Some(own.join("foxlend.xpi")).filter(|packaged| packaged.is_file()));
    let extension = match given {
        Some(file) => {
            println!("cargo::rerun-if-changed={}", file.display());
            file
        }
        None => build(own.parent().unwrap_or(&own), &out)?,
    };
    fs::copy(extension, out.join("foxlend.xpi")).map(drop)
}

fn build(checkout: &Path, out: &Path) -> io::Result<PathBuf> {
    SOURCES.iter().for_each(|source| println!("cargo::rerun-if-changed={}", checkout.join(source).display()));
    // Cargo's own checkouts are not ours to write in.
    let is_copy = checkout.join(".cargo-ok").exists();
    let root = if is_copy { copy(checkout, &out.join("source"))? } else { checkout.into() };
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    // The outer build holds its own target folder, and its flags and wrappers are not meant for the wasm.
    for name in ["CARGO_ENCODED_RUSTFLAGS", "CARGO_TARGET_DIR", "RUSTC", "RUSTC_WORKSPACE_WRAPPER"] {
        cargo.env_remove(name);
    }
    cargo.env("CARGO_BUILD_BUILD_DIR", root.join("target/bootstrap"));
    cargo.args(["run", "--quiet", "--locked", "--package", "xtask", "--target-dir", "target/bootstrap", "--", "build"]);
    cargo.args(is_copy.then_some("--add-ons"));
    if is_copy && env::var_os("PROFILE").is_some_and(|profile| profile == "debug") {
        cargo.envs(UNOPTIMISED);
    }
    if !cargo.current_dir(&root).stdout(io::stderr()).status()?.success() {
        return Err(io::Error::other("xtask could not build the extension; its own message is above"));
    }
    Ok(root.join("target/extension/foxlend.xpi"))
}

fn copy(from: &Path, to: &Path) -> io::Result<PathBuf> {
    for entry in walkdir::WalkDir::new(from).into_iter().filter_entry(|entry| entry.file_name() != ".git") {
        let entry = entry?;
        let target = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(target)?
        } else {
            fs::copy(entry.path(), target).map(drop)?
        }
    }
    Ok(to.into())
}
