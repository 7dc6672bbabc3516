//! One local socket for each running Firefox profile, in a folder that only this user can enter.
//!
//! On Windows the file only names a pipe, which other users cannot write to and other machines cannot reach.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, Result};

pub use self::platform::{Listener, connect};

/// The longest line in either direction: a file of 32 MB in base64, and a little more.
pub const MAX_LINE: usize = 48 << 20;

/// Where sockets and journals are kept. MCP clients pass few variables on, so it hangs on the home folder alone.
pub fn home() -> Result<PathBuf> {
    let usual = || Some(env::home_dir()?.join(".foxpaw"));
    env::var_os("FOXPAW_HOME").map(PathBuf::from).or_else(usual).context("there is no home folder: set FOXPAW_HOME")
}

pub fn make_private(folder: &Path) -> Result<()> {
    let made = fs::create_dir_all(folder);
    #[cfg(unix)]
    let made = made.and_then(|()| fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700)));
    made.with_context(|| format!("could not make the private folder {}", folder.display()))
}

pub fn folder(home: &Path) -> PathBuf {
    home.join("sockets")
}

/// Each profile's socket, the newest first. One may be left over from a host that was killed.
pub fn all(home: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder(home)).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.sort_by_key(|path| std::cmp::Reverse(path.metadata().and_then(|data| data.modified()).ok()));
    paths
}

#[cfg(unix)]
mod platform {
    use std::os::unix::fs::PermissionsExt;

    use tokio::net::{UnixListener, UnixStream};

    use super::{Path, fs, io};

    pub struct Listener(UnixListener);

    impl Listener {
        pub fn bind(path: &Path) -> io::Result<Self> {
            let listener = UnixListener::bind(path)?;
            fs::set_permissions(path, fs::Permissions::from_mode(0o600)).map(|()| Self(listener))
        }

        pub async fn accept(&mut self) -> io::Result<UnixStream> {
            self.0.accept().await.map(|(stream, _)| stream)
        }
    }

    pub async fn connect(path: &Path) -> io::Result<UnixStream> {
        UnixStream::connect(path).await
    }
}

#[cfg(windows)]
mod platform {
    use tokio::net::windows::named_pipe::{ClientOptions, NamedPipeClient, NamedPipeServer, ServerOptions};

    use super::{Path, fs, io};

    pub struct Listener(String, NamedPipeServer);

    impl Listener {
        pub fn bind(path: &Path) -> io::Result<Self> {
            let name = format!(r"\\.\pipe\foxpaw-{}", uuid::Uuid::new_v4());
            let first = ServerOptions::new().first_pipe_instance(true).create(&name)?;
            fs::write(path, &name).map(|()| Self(name, first))
        }

        pub async fn accept(&mut self) -> io::Result<NamedPipeServer> {
            self.1.connect().await?;
            Ok(std::mem::replace(&mut self.1, ServerOptions::new().create(&self.0)?))
        }
    }

    pub async fn connect(path: &Path) -> io::Result<NamedPipeClient> {
        ClientOptions::new().open(fs::read_to_string(path)?)
    }
}
