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

/// A wasm crate, and the folder whose TypeScript imports it.
type Module = (&'static str, &'static str);

const MODEL: Module = ("foxpaw-model-wasm", "foxpaw-wasm/model");
const LENDER: Module = ("foxlend-wasm", "foxlend-wasm");
const GATE: Module = ("foxgate-wasm", "foxlend-wasm/gate");
const EXTENSION: Module = ("extension-core", "extension");
/// Those of one group turn the same features on.
const WASM_CRATES: [&[Module]; 4] = [&[("foxpaw-wasm", "foxpaw-wasm"), MODEL], &[LENDER], &[GATE], &[EXTENSION]];
/// The two extensions.
pub const EDITIONS: [&str; 2] = ["foxlend", "foxpaw"];
const INSTALLED: &str = "node_modules/.installed";
const EMBEDDED: &str = "target/embedded.xpi";
const VERSION: &str = env!("CARGO_PKG_VERSION");
const BUNDLE_INPUTS: [&str; 6] = ["foxlend-wasm", "foxpaw-wasm", "extension", "xtask/bundle", "Cargo.toml", "LICENSE"];

/// Brings `target/npm` and `target/extension` up to date.
pub fn everything(tools: &Toolchain) -> Result<()> {
    when_changed(&["package-lock.json"], INSTALLED, || install(tools, &[]))?;
    compile(tools, &WASM_CRATES, true)?;
    when_changed(&BUNDLE_INPUTS, "target/npm/.bundled", || {
        progress("Bundling the packages");
        _ = fs::remove_dir_all(root().join("target/types"));
        run(tools.npm()?.args(["exec", "--", "tsc", "--project", "xtask/bundle/tsconfig.types.json"]))?;
        run(tools.node().args(["xtask/bundle/packages.ts", VERSION]))?;
        bundle_add_ons(tools)
    })
}

/// Writes `target/extension` alone, and spends no time on its size. That is all that `foxpaw` needs.
pub fn add_ons(tools: &Toolchain) -> Result<()> {
    // The tests' own dependencies take longer to install than all the rest.
    if !root().join(INSTALLED).exists() {
        install(tools, &["--omit=dev"])?;
    }
    compile(tools, &[&[MODEL, LENDER, GATE], &[EXTENSION]], false)?;
    bundle_add_ons(tools)
}

fn install(tools: &Toolchain, flags: &[&str]) -> Result<()> {
    progress("Installing npm dependencies");
    run(tools.npm()?.arg("ci").args(flags))
}

fn compile(tools: &Toolchain, groups: &[&[Module]], for_npm: bool) -> Result<()> {
    progress("Compiling to wasm");
    // One group at a time, so that the features which one crate turns on do not grow another. Each module is bound while
    // the next compiles.
    std::thread::scope(|scope| {
        let mut binding = Vec::new();
        for &group in groups {
            // The extension's crate is a library for its tests, and Cargo links one of both kinds with no LTO.
            let verb: &[&str] = if group == [EXTENSION] { &["rustc", "--crate-type", "cdylib"] } else { &["build"] };
            run(tools
                .wasm_cargo()
                .args(verb)
                .args(["--locked", "--profile", "wasm", "--target", WASM])
                .args(group.iter().flat_map(|(name, _)| ["--package", name])))?;
            binding.extend(group.iter().map(|(name, folder)| scope.spawn(move || bind(tools, name, folder, for_npm))));
        }
        binding.into_iter().try_for_each(|own| own.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })?;
    crate::typescript::write()
}

fn bundle_add_ons(tools: &Toolchain) -> Result<()> {
    progress("Bundling the extensions");
    run(tools.node().args(["xtask/bundle/add-ons.ts", VERSION]))?;
    EDITIONS.into_iter().try_for_each(|name| zip_folder(&root().join("target/extension").join(name), &xpi(name)))
}

/// The built extension of that name.
pub fn xpi(name: &str) -> PathBuf {
    root().join(format!("target/extension/{name}.xpi"))
}

/// Cargo, told which extension `foxpaw` embeds: that of the last [`binary`], and before any, an empty file.
pub fn cargo() -> Result<Command> {
    let (mut cargo, embedded) = (command("cargo"), root().join(EMBEDDED));
    fs::create_dir_all(root().join("target"))?;
    File::options().create(true).append(true).open(&embedded)?;
    cargo.env("FOXPAW_EXTENSION", embedded);
    Ok(cargo)
}

/// Builds the `foxpaw` binary, and gives its path. Call [`everything`] first.
pub fn binary(profile: &str) -> Result<PathBuf> {
    progress("Compiling foxpaw");
    let (target, extension) = (root().join("target"), fs::read(xpi("foxlend"))?);
    if fs::read(root().join(EMBEDDED)).ok().as_ref() != Some(&extension) {
        fs::write(root().join(EMBEDDED), extension)?;
    }
    run(cargo()?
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
fn bind(tools: &Toolchain, name: &str, folder: &str, for_npm: bool) -> Result<()> {
    let wasm = format!("target/wasm/{WASM}/wasm/{}.wasm", name.replace('-', "_"));
    let (stamp, is_shrunk) = (format!("{folder}/generated/.bound"), for_npm && folder != "extension");
    when_changed(&[&wasm], &stamp, || {
        progress(&format!("Generating bindings for {name}"));
        wasm_bindgen_cli_support::Bindgen::new()
            .input_path(root().join(&wasm))
            .out_name("core")
            .web(true)?
            .typescript(true)
            .omit_default_module_path(true)
            .remove_name_section(!is_shrunk)
            .remove_producers_section(true)
            .generate(root().join(folder).join("generated"))?;
        if is_shrunk { shrink(tools, &format!("{folder}/generated/core_bg.wasm")) } else { Ok(()) }
    })?;
    // A module that has not been shrunk must not pass for done in a later build of the packages.
    if !for_npm {
        fs::remove_file(root().join(stamp))?;
    }
    Ok(())
}

fn shrink(tools: &Toolchain, module: &str) -> Result<()> {
    // Functions that stay apart, in the order of their names, lie near their like and so compress better.
    let passes = ["-Oz", "--one-caller-inline-max-function-size=20", "--reorder-functions-by-name", "--strip-debug"];
    let memory = ["--low-memory-unused", "--zero-filled-memory"];
    run(tools.node().arg("node_modules/binaryen/bin/wasm-opt").args(passes).args(memory).args([module, "-o", module]))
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
