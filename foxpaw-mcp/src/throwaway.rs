//! A Firefox of our own, on a profile and a home folder that are removed with it.

mod prefs;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::cli::{BrowserArgs, RunScope};
use crate::link::Link;
use crate::{EXTENSION, firefox, install, keeper, sideload, socket};

/// Set for the host of a throwaway profile, which ends with its one client.
pub const MARK: &str = "FOXPAW_THROWAWAY";

const PREFIX: &str = "foxpaw-throwaway-";
const START_TIME: Duration = Duration::from_secs(90);

pub struct Throwaway {
    /// Firefox's keeper.
    firefox: Child,
    host_name: String,
    /// Held while the folder is in use.
    lock: Option<File>,
    folder: TempDir,
}

/// A socket's whole path may have about 100 bytes.
fn temporary() -> PathBuf {
    let usual = std::env::temp_dir();
    if cfg!(unix) && usual.as_os_str().len() > 55 { "/tmp".into() } else { usual }
}

/// Removes the folders of commands that were killed.
fn sweep() {
    let entries = fs::read_dir(temporary()).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX)) {
        let is_old = |lock: &File| {
            lock.metadata()
                .and_then(|data| data.modified())
                .is_ok_and(|at| at.elapsed().is_ok_and(|age| age > START_TIME))
        };
        if File::open(entry.path().join("lock")).is_ok_and(|lock| is_old(&lock) && lock.try_lock().is_ok()) {
            _ = fs::remove_dir_all(entry.path());
        }
    }
}

fn unpack_extension(folder: &Path, host_name: &str, scope: Option<RunScope>) -> Result<()> {
    zip::ZipArchive::new(std::io::Cursor::new(EXTENSION))?.extract(folder)?;
    let path = folder.join("manifest.json");
    let mut manifest: Value = serde_json::from_slice(&fs::read(&path)?)?;
    manifest["browser_specific_settings"]["throwaway"] = host_name.into();
    if let Some(scope) = scope {
        manifest["browser_specific_settings"]["scope"] = json!(scope);
    }
    Ok(fs::write(path, manifest.to_string())?)
}

impl Throwaway {
    pub async fn start(args: &BrowserArgs, name: &str) -> Result<(Self, Link)> {
        let program = firefox::find(args.firefox.as_deref())?.program;
        sweep();
        let folder = tempfile::Builder::new()
            .prefix(PREFIX)
            .tempdir_in(temporary())
            .context("could not make a temporary folder")?;
        let root = folder.path().to_owned();
        socket::make_private(&root)?;
        let lock = File::create(root.join("lock"))?;
        lock.lock()?;
        let host_name = format!("foxpaw_throwaway_{}", std::process::id());
        let (profile, extension) = (root.join("profile"), root.join("extension"));
        prefs::write_profile(&profile, &args.pref)?;
        install::register(&root, &host_name, &std::env::current_exe()?)?;

        let mut command = Command::new(std::env::current_exe()?);
        command.arg(keeper::FLAG).args([&root, &program]);
        command.args(sideload::arguments(&profile)).args(["--no-remote", "--profile"]).arg(&profile);
        command.args(args.watch.then_some("--new-instance").or(Some("--headless")));
        command.args(cfg!(windows).then_some("--wait-for-browser"));
        // Firefox looks for native hosts under the home folder, so it gets one of its own.
        if let Some(home) = std::env::home_dir().filter(|_| std::env::var_os("XAUTHORITY").is_none()) {
            command.env("XAUTHORITY", home.join(".Xauthority"));
        }
        command.envs(["HOME", "CFFIXED_USER_HOME", "FOXPAW_HOME", "TMPDIR"].map(|variable| (variable, &root)));
        command
            .envs([MARK, "MOZ_CRASHREPORTER_DISABLE", "MOZ_REMOTE_SETTINGS_DEVTOOLS"].map(|variable| (variable, "1")));
        // Ctrl+C is for us: the run is stopped in order, and Firefox is ended after it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let firefox =
            command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(File::create(root.join("log"))?).spawn();
        let firefox = firefox.with_context(|| format!("could not start {}", program.display()))?;

        let mut own = Self { firefox, host_name, lock: Some(lock), folder };
        unpack_extension(&extension, &own.host_name, args.scope)?;
        let starting = async {
            sideload::install(own.until(|| sideload::connect(&profile)).await?, &profile, &extension).await?;
            Link::open(&own.until(|| socket::all(&root).pop()).await?, name).await
        };
        let link = tokio::time::timeout(START_TIME, starting).await.context("Firefox did not start within 90 s")??;
        Ok((own, link))
    }

    async fn until<T>(&mut self, found: impl Fn() -> Option<T>) -> Result<T> {
        loop {
            let value = found();
            // A socket's file is there a moment before it listens.
            tokio::time::sleep(Duration::from_millis(4)).await;
            if let Some(value) = value {
                return Ok(value);
            }
            let last_words = || fs::read_to_string(self.folder.path().join("log")).unwrap_or_default();
            let ended = self.firefox.try_wait()?;
            ensure!(
                ended.is_none(),
                "Firefox ended as it started: {}",
                last_words().lines().last().unwrap_or("it gave no reason")
            );
        }
    }
}

impl Drop for Throwaway {
    fn drop(&mut self) {
        // The keeper removes the folder, and Windows lets no open file go.
        self.lock = None;
        // This closes its stdin.
        _ = self.firefox.wait();
        _ = install::unregister(self.folder.path(), &self.host_name);
        keeper::remove(self.folder.path());
    }
}
