//! A small process between a command and its Firefox. A command that is killed can end nothing itself, but its end
//! closes this one's stdin, and then Firefox is ended and its folder removed.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

/// The first argument of a keeper. The folder, Firefox and its own arguments follow.
pub const FLAG: &str = "--keep-firefox";

/// Firefox's other processes may write for a moment after it has ended.
pub fn remove(folder: &Path) {
    let start = Instant::now();
    while std::fs::remove_dir_all(folder).is_err() && folder.exists() && start.elapsed() < Duration::from_secs(1) {
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub async fn keep(mut args: impl Iterator<Item = OsString>) -> Result<()> {
    let (folder, program) = args.next().zip(args.next()).context("a keeper needs a folder and a program")?;
    let mut command = Command::new(&program);
    command.args(args).stdin(Stdio::null());
    let mut firefox = tokio::process::Command::from(command)
        .spawn()
        .with_context(|| format!("could not start {}", program.display()))?;
    let (mut stdin, mut nowhere) = (tokio::io::stdin(), tokio::io::sink());
    tokio::select! {
        // Its command reads its last words, and removes the folder.
        _ = firefox.wait() => return Ok(()),
        _ = tokio::io::copy(&mut stdin, &mut nowhere) => {}
    }
    #[cfg(windows)]
    // Windows ends no children with a process, and this one is only Firefox's launcher.
    drop(Command::new("taskkill").args(["/T", "/F", "/PID", &firefox.id().unwrap_or_default().to_string()]).output());
    _ = firefox.kill().await;
    remove(folder.as_ref());
    Ok(())
}
