//! Writes the release files to `dist/`.

use std::fs;

use anyhow::Result;

use crate::build::{self, EDITIONS};
use crate::process::{progress, root, run};
use crate::toolchain::Toolchain;

/// Builds, then packs each npm package and each extension.
pub fn write(tools: &Toolchain) -> Result<()> {
    build::everything(tools)?;
    progress("Packing into dist/");
    let dist = root().join("dist");
    fs::create_dir_all(dist.join("npm"))?;
    let packages = ["foxgate", "foxlend", "foxpaw"].map(|name| format!("./target/npm/{name}"));
    run(tools.npm()?.args(["pack", "--pack-destination", "dist/npm"]).args(packages))?;
    for name in EDITIONS {
        let file = format!("{name}-{}.xpi", env!("CARGO_PKG_VERSION"));
        fs::copy(build::xpi(name), dist.join(&file))?;
        eprintln!("{file}");
    }
    Ok(())
}
