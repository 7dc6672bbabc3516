//! Writes the release files to `dist/`.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::build::{self, EDITIONS};
use crate::process::{command, progress, root, run};
use crate::toolchain::Toolchain;

const CRATES: [&str; 5] = ["foxgate-shim", "foxlend-core", "foxpaw-bridge", "foxpaw-core", "foxpaw-mcp"];

/// Builds, then packs each npm package, each extension, the program and each crate. The program is built with `profile`.
pub fn write(tools: &Toolchain, profile: &str) -> Result<()> {
    build::everything(tools)?;
    progress("Packing into dist/");
    let dist = root().join("dist");
    // The files of another version would be taken for this one's.
    for folder in ["npm", "crates", "program"] {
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
    program(tools, &build::binary(profile)?, &dist.join("program"))?;
    crates(&dist.join("crates"))
}

/// Packs the prebuilt `foxpaw`, which holds the extension, for npm and as an MCPB bundle.
fn program(tools: &Toolchain, binary: &Path, folder: &Path) -> Result<()> {
    let (version, made) = (env!("CARGO_PKG_VERSION"), root().join("target/program"));
    fs::create_dir_all(folder)?;
    run(tools.node().args(["xtask/bundle/program.ts", version]).arg(binary))?;
    run(tools
        .npm()?
        .args(["pack", "--loglevel=error", "--pack-destination"])
        .arg(folder)
        .args(["launcher", "platform"].map(|own| made.join(own))))?;
    let bundle = folder.join(format!("foxpaw-{version}-{OS}-{ARCH}.mcpb"));
    run(tools.npm()?.args(["exec", "--", "mcpb", "pack"]).arg(made.join("mcpb")).arg(bundle))?;
    fs::copy(made.join("server.json"), folder.join("server.json"))?;
    Ok(())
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
