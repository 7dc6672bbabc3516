//! Tells Firefox where the native messaging host is, for this user alone.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, Result};
use serde_json::json;

use crate::firefox::Sandbox;
use crate::{EXTENSION, EXTENSION_ID, sandbox, socket};

pub const HOST_NAME: &str = "foxpaw";

pub fn user_home() -> Result<PathBuf> {
    env::home_dir().context("there is no home folder")
}

pub fn manifest_path(home: &Path, name: &str) -> PathBuf {
    let folder = match env::consts::OS {
        "macos" => "Library/Application Support/Mozilla/NativeMessagingHosts",
        "windows" => r"AppData\Roaming\Mozilla\NativeMessagingHosts",
        _ => ".mozilla/native-messaging-hosts",
    };
    home.join(folder).join(format!("{name}.json"))
}

/// Windows finds a manifest through the registry.
#[cfg(windows)]
fn registry_key(name: &str) -> String {
    format!(r"Software\Mozilla\NativeMessagingHosts\{name}")
}

pub fn register(home: &Path, name: &str, program: &Path) -> Result<PathBuf> {
    let manifest = json!({
        "name": name,
        "description": "Lets agents ask foxlend for a loan",
        "path": program,
        "type": "stdio",
        "allowed_extensions": [EXTENSION_ID],
    });
    let path = manifest_path(home, name);
    let written =
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, format!("{manifest:#}\n")));
    written.with_context(|| format!("could not write {}", path.display()))?;
    #[cfg(windows)]
    windows_registry::CURRENT_USER.create(registry_key(name))?.set_string("", path.to_string_lossy())?;
    Ok(path)
}

pub fn unregister(home: &Path, name: &str) -> Result<bool> {
    #[cfg(windows)]
    drop(windows_registry::CURRENT_USER.remove_tree(registry_key(name)));
    match fs::remove_file(manifest_path(home, name)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        other => Ok(other.map(|()| true)?),
    }
}

pub fn extension_path() -> Result<PathBuf> {
    Ok(socket::home()?.join("foxlend.xpi"))
}

fn copy_path() -> Result<PathBuf> {
    Ok(socket::home()?.join(format!("foxpaw{}", env::consts::EXE_SUFFIX)))
}

/// This program, where it will stay. npm may empty its cache at any time, so from there it is copied.
fn lasting_program() -> Result<PathBuf> {
    let (own, copy) = (env::current_exe()?, copy_path()?);
    if own.components().all(|part| part.as_os_str() != "node_modules") {
        return Ok(own);
    }
    // A host that is running keeps the file that it was started from.
    let draft = copy.with_added_extension("new");
    fs::copy(own, &draft)
        .and_then(|_| fs::rename(draft, &copy))
        .with_context(|| format!("could not write {}", copy.display()))?;
    Ok(copy)
}

pub fn install() -> Result<()> {
    socket::make_private(&socket::home()?)?;
    let program = lasting_program()?;
    let (manifest, extension) = (register(&user_home()?, HOST_NAME, &program)?, extension_path()?);
    fs::write(&extension, EXTENSION)?;
    eprintln!("Registered the host in {}.", manifest.display());
    eprintln!("If Firefox does not have foxlend yet, load {} at about:debugging.", extension.display());
    for sandbox in sandbox::installed() {
        let home = user_home()?;
        let copy = sandbox.extension_path(&home);
        let written = fs::create_dir_all(sandbox.folder(&home)).and_then(|()| fs::write(&copy, EXTENSION));
        written.with_context(|| format!("could not write {}", copy.display()))?;
        eprintln!("{}.", sandbox.advice(&home));
    }
    eprintln!("Open foxlend's sidebar once, and give your MCP client this configuration.");
    eprintln!("Add \"--downloads\" or \"--uploads\" and a folder to its args to let the agent save or send files.\n");
    println!("{:#}", json!({ "mcpServers": { "foxpaw": { "command": program, "args": ["mcp"] } } }));
    Ok(())
}

/// Journals stay: without them, a sheet's rows would be sent again.
pub fn uninstall() -> Result<()> {
    let home = socket::home()?;
    let was_registered = unregister(&user_home()?, HOST_NAME)?;
    _ = fs::remove_file(extension_path()?);
    _ = fs::remove_file(copy_path()?);
    for sandbox in Sandbox::ALL {
        _ = fs::remove_file(sandbox.extension_path(&user_home()?));
    }
    _ = fs::remove_dir_all(socket::folder(&home));
    println!("{}", if was_registered { "The host is no longer registered." } else { "The host was not registered." });
    if fs::remove_dir(&home).is_err() && home.exists() {
        println!("Sheet journals remain in {}.", home.display());
    }
    Ok(())
}
