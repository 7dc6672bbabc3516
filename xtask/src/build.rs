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

/// Each wasm crate, and the folder whose TypeScript imports it. Those of one group turn the same features on.
const WASM_CRATES: [&[(&str, &str)]; 4] = [
    &[("foxpaw-wasm", "foxpaw-wasm"), ("foxpaw-model-wasm", "foxpaw-wasm/model")],
    &[("foxlend-wasm", "foxlend-wasm")],
    &[("foxgate-wasm", "foxlend-wasm/gate")],
    &[("extension-core", "extension")],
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
    // One group at a time, so that the features which one crate turns on do not grow another. Each module is bound while
    // the next compiles.
    std::thread::scope(|scope| {
        let mut binding = Vec::new();
        for group in WASM_CRATES {
            let packages = group.iter().flat_map(|(name, _)| ["--package", name]);
            // The extension's crate is a library for its tests, and Cargo links one of both kinds with no LTO.
            let verb: &[&str] =
                if group[0].1 == "extension" { &["rustc", "--crate-type", "cdylib"] } else { &["build"] };
            run(tools
                .wasm_cargo()
                .args(verb)
                .args(["--locked", "--profile", "wasm", "--target", WASM])
                .args(packages))?;
            binding.extend(group.iter().map(|(name, folder)| scope.spawn(|| bind(tools, name, folder))));
        }
        binding.into_iter().try_for_each(|own| own.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })?;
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
            .remove_name_section(folder == "extension")
            .remove_producers_section(true)
            .generate(root().join(folder).join("generated"))?;
        // Only the npm packages have a size to keep to.
        if folder == "extension" {
            return Ok(());
        }
        let module = format!("{folder}/generated/core_bg.wasm");
        // Functions that stay apart, in the order of their names, lie near their like and so compress better.
        let passes =
            ["-Oz", "--one-caller-inline-max-function-size=20", "--reorder-functions-by-name", "--strip-debug"];
        run(tools.node().arg("node_modules/binaryen/bin/wasm-opt").args(passes).args([&module, "-o", &module]))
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
