//! Writes the release files to `dist/`.

use std::fs::{self, File};
use std::path::Path;

use anyhow::Result;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::build::{self, files_under};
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
    for name in ["foxlend", "foxpaw"] {
        let file = format!("{name}-{}.xpi", env!("CARGO_PKG_VERSION"));
        zip_folder(&root().join("target/extension").join(name), &dist.join(&file))?;
        eprintln!("{file}");
    }
    Ok(())
}

fn zip_folder(folder: &Path, archive: &Path) -> Result<()> {
    let mut zip = ZipWriter::new(File::create(archive)?);
    for file in files_under(folder) {
        zip.start_file_from_path(file.strip_prefix(folder)?, SimpleFileOptions::default())?;
        std::io::copy(&mut File::open(file)?, &mut zip)?;
    }
    zip.finish()?;
    Ok(())
}
