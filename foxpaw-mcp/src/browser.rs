//! The Firefox that a command works in: the user's own, or a throwaway one.

use anyhow::{Result, bail};

use crate::cli::BrowserArgs;
use crate::link::{Link, Mismatch};
use crate::socket;
use crate::throwaway::Throwaway;

/// The link goes first, so that it is closed before the profile is removed.
pub struct Browser {
    pub link: Link,
    pub throwaway: Option<Throwaway>,
}

impl BrowserArgs {
    pub fn wants_throwaway(&self) -> bool {
        self.headless || self.watch
    }
}

impl Browser {
    /// The user's running Firefox.
    pub async fn find(profile: Option<&str>, name: &str) -> Result<Self> {
        let is_wanted = |path: &std::path::PathBuf| profile.is_none_or(|id| path.ends_with(id));
        for path in socket::all(&socket::home()?).into_iter().filter(is_wanted) {
            match Link::open(&path, name).await {
                Ok(link) => return Ok(Self { link, throwaway: None }),
                Err(error) if error.is::<Mismatch>() => return Err(error),
                Err(_) => {}
            }
        }
        bail!("no Firefox with foxlend is connected: open it, or run `foxpaw doctor`. --headless starts one of its own")
    }

    pub async fn start(args: &BrowserArgs, name: &str) -> Result<Self> {
        let (throwaway, link) = Throwaway::start(args, name).await?;
        Ok(Self { link, throwaway: Some(throwaway) })
    }

    /// The one that the flags name.
    pub async fn of(args: &BrowserArgs, name: &str) -> Result<Self> {
        if args.wants_throwaway() {
            Self::start(args, name).await
        } else {
            Self::find(args.profile.as_deref(), name).await
        }
    }
}

/// Ends on Ctrl+C or SIGTERM.
pub async fn interrupted() {
    #[cfg(unix)]
    if let Ok(mut terminate) = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()) {
        return tokio::select! { _ = tokio::signal::ctrl_c() => {}, _ = terminate.recv() => {} };
    }
    _ = tokio::signal::ctrl_c().await;
}
