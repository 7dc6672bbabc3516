//! Builds the wasm, the npm packages and the extensions. A step whose inputs are unchanged is skipped.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use walkdir::WalkDir;

use crate::process::{progress, root, run};
use crate::toolchain::{Toolchain, WASM};

const WASM_CRATES: [&str; 2] = ["foxlend-wasm", "foxpaw-wasm"];
const BUNDLE_INPUTS: [&str; 6] = ["foxlend-wasm", "foxpaw-wasm", "extension", "xtask/bundle", "Cargo.toml", "LICENSE"];

/// Brings `target/npm` and `target/extension` up to date.
pub fn everything(tools: &Toolchain) -> Result<()> {
    when_changed(&["package-lock.json"], "node_modules/.installed", || {
        progress("Installing npm dependencies");
        run(tools.npm()?.arg("ci"))
    })?;
    progress("Compiling to wasm");
    let packages = WASM_CRATES.iter().flat_map(|name| ["--package", name]);
    run(tools.wasm_cargo().args(["build", "--locked", "--profile", "wasm", "--target", WASM]).args(packages))?;
    WASM_CRATES.into_iter().try_for_each(bind)?;
    when_changed(&BUNDLE_INPUTS, "target/npm/.bundled", || {
        progress("Bundling the packages and the extensions");
        run(tools.node().arg("xtask/bundle/main.ts").arg(env!("CARGO_PKG_VERSION")))
    })
}

/// Writes a crate's JavaScript bindings to its `generated` folder.
fn bind(name: &str) -> Result<()> {
    let wasm = format!("target/wasm/{WASM}/wasm/{}.wasm", name.replace('-', "_"));
    when_changed(&[&wasm], &format!("{name}/generated/.bound"), || {
        progress(&format!("Generating bindings for {name}"));
        wasm_bindgen_cli_support::Bindgen::new()
            .input_path(root().join(&wasm))
            .out_name("core")
            .web(true)?
            .typescript(true)
            .omit_default_module_path(true)
            .remove_name_section(true)
            .remove_producers_section(true)
            .generate(root().join(name).join("generated"))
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
