//! Writes the release files to `dist/`.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::build::{self, EDITIONS};
use crate::process::{command, progress, root, run};
use crate::toolchain::Toolchain;

const CRATES: [&str; 5] = ["foxgate-shim", "foxlend-core", "foxpaw-bridge", "foxpaw-core", "foxpaw-mcp"];

/// Builds, then packs each npm package, each extension and each crate.
pub fn write(tools: &Toolchain) -> Result<()> {
    build::everything(tools)?;
    progress("Packing into dist/");
    let dist = root().join("dist");
    // The files of another version would be taken for this one's.
    for folder in ["npm", "crates"] {
        _ = fs::remove_dir_all(dist.join(folder));
    }
    fs::create_dir_all(dist.join("npm"))?;
    let packages = ["foxgate", "foxlend", "foxpaw"].map(|name| format!("./target/npm/{name}"));
    run(tools.npm()?.args(["pack", "--pack-destination", "dist/npm"]).args(packages))?;
    for name in EDITIONS {
        let file = format!("{name}-{}.xpi", env!("CARGO_PKG_VERSION"));
        fs::copy(build::xpi(name), dist.join(&file))?;
        eprintln!("{file}");
    }
    crates(&dist.join("crates"))
}

/// Packs each published crate. The adoption tests build each from its package.
fn crates(folder: &Path) -> Result<()> {
    // The packaged binary carries the built extension, so that it installs with Rust alone.
    let carried = root().join("foxpaw-mcp/foxlend.xpi");
    fs::copy(build::xpi("foxlend"), &carried)?;
    let mut cargo = command("cargo");
    cargo.args(["package", "--locked", "--allow-dirty", "--no-verify", "--target-dir", "target"]);
    let packed = run(cargo.args(CRATES.iter().flat_map(|name| ["--package", name])));
    fs::remove_file(carried)?;
    packed?;
    fs::create_dir_all(folder)?;
    for file in CRATES.map(|name| format!("{name}-{}.crate", env!("CARGO_PKG_VERSION"))) {
        fs::copy(root().join("target/package").join(&file), folder.join(file))?;
    }
    Ok(())
}
