//! Builds the wasm, the npm packages and the extensions. A step whose inputs are unchanged is skipped.

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::Result;
use walkdir::WalkDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::process::{command, progress, root, run};
use crate::toolchain::{Toolchain, WASM};

/// Each wasm crate, and the folder whose TypeScript imports it.
const WASM_CRATES: [(&str, &str); 4] = [
    ("foxgate-wasm", "foxlend-wasm/gate"),
    ("foxlend-wasm", "foxlend-wasm"),
    ("foxpaw-wasm", "foxpaw-wasm"),
    ("extension-core", "extension"),
];
/// The two extensions.
pub const EDITIONS: [&str; 2] = ["foxlend", "foxpaw"];
const BUNDLE_INPUTS: [&str; 6] = ["foxlend-wasm", "foxpaw-wasm", "extension", "xtask/bundle", "Cargo.toml", "LICENSE"];

/// Brings `target/npm` and `target/extension` up to date.
pub fn everything(tools: &Toolchain) -> Result<()> {
    when_changed(&["package-lock.json"], "node_modules/.installed", || {
        progress("Installing npm dependencies");
        run(tools.npm()?.arg("ci"))
    })?;
    progress("Compiling to wasm");
    // One at a time, so that the features which one crate turns on do not grow another.
    for (name, folder) in WASM_CRATES {
        run(tools.wasm_cargo().args(["build", "--locked", "--profile", "wasm", "--target", WASM, "--package", name]))?;
        bind(tools, name, folder)?;
    }
    crate::typescript::write()?;
    when_changed(&BUNDLE_INPUTS, "target/npm/.bundled", || {
        progress("Bundling the packages and the extensions");
        _ = fs::remove_dir_all(root().join("target/types"));
        run(tools.npm()?.args(["exec", "--", "tsc", "--project", "xtask/bundle/tsconfig.types.json"]))?;
        run(tools.node().arg("xtask/bundle/main.ts").arg(env!("CARGO_PKG_VERSION")))?;
        EDITIONS.into_iter().try_for_each(|name| zip_folder(&root().join("target/extension").join(name), &xpi(name)))
    })
}

/// The built extension of that name.
pub fn xpi(name: &str) -> PathBuf {
    root().join(format!("target/extension/{name}.xpi"))
}

/// Cargo, told where the extension that `foxpaw` embeds is. Call [`everything`] first.
pub fn cargo() -> Command {
    let mut cargo = command("cargo");
    cargo.env("FOXPAW_EXTENSION", xpi("foxlend"));
    cargo
}

/// Builds the `foxpaw` binary, and gives its path. Call [`everything`] first.
pub fn binary(profile: &str) -> Result<PathBuf> {
    progress("Compiling foxpaw");
    let target = root().join("target");
    run(cargo()
        .args(["build", "--locked", "--package", "foxpaw-mcp", "--profile", profile, "--target-dir"])
        .arg(&target))?;
    Ok(target.join(if profile == "dev" { "debug" } else { profile }).join(format!("foxpaw{EXE_SUFFIX}")))
}

fn zip_folder(folder: &Path, archive: &Path) -> Result<()> {
    zip_files(folder, &files_under(folder), archive)
}

/// Names each file by its path below `folder`. The same files give the same bytes, whenever they were written.
pub fn zip_files(folder: &Path, files: &[PathBuf], archive: &Path) -> Result<()> {
    let mut zip = ZipWriter::new(File::create(archive)?);
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default()).unix_permissions(0o644);
    for file in files {
        zip.start_file_from_path(file.strip_prefix(folder)?, options)?;
        std::io::copy(&mut File::open(file)?, &mut zip)?;
    }
    zip.finish()?;
    Ok(())
}

/// Writes a crate's JavaScript bindings to its `generated` folder.
fn bind(tools: &Toolchain, name: &str, folder: &str) -> Result<()> {
    let wasm = format!("target/wasm/{WASM}/wasm/{}.wasm", name.replace('-', "_"));
    when_changed(&[&wasm], &format!("{folder}/generated/.bound"), || {
        progress(&format!("Generating bindings for {name}"));
        wasm_bindgen_cli_support::Bindgen::new()
            .input_path(root().join(&wasm))
            .out_name("core")
            .web(true)?
            .typescript(true)
            .omit_default_module_path(true)
            .remove_name_section(true)
            .remove_producers_section(true)
            .generate(root().join(folder).join("generated"))?;
        // Only the npm packages have a size to keep to.
        if folder == "extension" {
            return Ok(());
        }
        let module = format!("{folder}/generated/core_bg.wasm");
        run(tools.node().args(["node_modules/binaryen/bin/wasm-opt", "-Oz", "--strip-debug", &module, "-o", &module]))
    })
}

fn when_changed(inputs: &[&str], stamp: &str, step: impl FnOnce() -> Result<()>) -> Result<()> {
    let stamp = root().join(stamp);
    let newest = inputs.iter().flat_map(|input| files_under(&root().join(input))).filter_map(|f| modified(&f)).max();
    if modified(&stamp) < newest {
        step()?;
        fs::write(stamp, "done")?;
    }
    Ok(())
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|data| data.modified()).ok()
}

/// Every file at or below `path`, sorted.
pub fn files_under(path: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().filter_map(Result::ok);
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
}
