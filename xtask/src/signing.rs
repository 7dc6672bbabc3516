//! Prepares what Mozilla needs to sign the extensions: each `.xpi`, the source, and how to rebuild the one from the other.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::build::{self, EDITIONS};
use crate::process::{answer, command, progress, root, run};
use crate::toolchain::{PINNED_RUST, Toolchain};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const REBUILD: [&str; 3] = ["xtask", "build", "--pinned"];

/// Every file that git has, or would take, as it stands now.
fn sources() -> Result<Vec<PathBuf>> {
    let listing = answer(command("git").args(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]));
    let listing = listing.context("the source archive can only be made in a git checkout")?;
    let mut files: Vec<_> = listing.split('\0').map(|name| root().join(name)).filter(|path| path.is_file()).collect();
    files.sort();
    Ok(files)
}

/// Does what a reviewer will do, in another folder and with nothing built before.
fn prove(archive: &Path) -> Result<()> {
    progress("Building again from the source archive");
    let folder = tempfile::tempdir()?;
    zip::ZipArchive::new(File::open(archive)?)?.extract(&folder)?;
    run(command("cargo").current_dir(&folder).env_remove("CARGO_TARGET_DIR").args(REBUILD))?;
    for name in EDITIONS {
        let rebuilt = folder.path().join(build::xpi(name).strip_prefix(root())?);
        if fs::read(&rebuilt)? != fs::read(build::xpi(name))? {
            anyhow::bail!("the source archive builds another {name}.xpi, which is kept in {}", folder.keep().display());
        }
    }
    Ok(())
}

/// In the form that `web-ext sign --amo-metadata` takes.
fn notes() -> serde_json::Value {
    let notes = format!(
        "To rebuild: on {} {}, install rustup, Node 24 and a C linker, unpack the source, and run `cargo {}`. That \
         fetches Rust {PINNED_RUST} and the locked dependencies, and writes the same bytes to target/extension/*.xpi.\n\
         core.wasm is extension/core; foxgate.wasm, foxlend.wasm and foxpaw.wasm are foxlend-wasm/gate, foxlend-wasm and \
         foxpaw-wasm/model. No code is fetched at run time.\n\
         Data: foxlend hands the content and addresses of an agent's own tabs to the native application `foxpaw` \
         (foxpaw-mcp), if the user has installed it. Either sends pages to a model, with its key, only if the user \
         sets one up and grants the optional permission. Neither has a server.",
        std::env::consts::ARCH,
        std::env::consts::OS,
        REBUILD.join(" ")
    );
    serde_json::json!({ "version": { "license": "MIT", "approval_notes": notes } })
}

/// `cargo xtask signing`.
pub fn prepare() -> Result<()> {
    let (files, tools) = (sources()?, Toolchain::pinned()?);
    ensure!(!files.is_empty(), "git lists no file of this checkout");
    build::everything(&tools)?;
    let draft = root().join("target/source.zip");
    build::zip_files(&root(), &files, &draft)?;
    for name in EDITIONS {
        progress(&format!("Checking {name} with Mozilla's linter"));
        run(tools
            .npm()?
            .args(["exec", "--", "web-ext", "lint", "--source-dir"])
            .arg(format!("target/extension/{name}")))?;
    }
    prove(&draft)?;

    let folder = root().join("dist/signing");
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder)?;
    fs::copy(draft, folder.join(format!("source-{VERSION}.zip")))?;
    fs::write(folder.join("metadata.json"), format!("{:#}\n", notes()))?;
    println!("dist/signing holds the extensions, and a source archive that rebuilds their very bytes. To sign them:");
    for name in EDITIONS {
        fs::copy(build::xpi(name), folder.join(format!("{name}-{VERSION}.xpi")))?;
        println!(
            "npx web-ext sign --channel unlisted --source-dir target/extension/{name} --amo-metadata \
             dist/signing/metadata.json --upload-source-code dist/signing/source-{VERSION}.zip"
        );
    }
    Ok(())
}
