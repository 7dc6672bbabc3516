//! The Firefox that a command works in: the user's own, or a throwaway one.

use anyhow::{Result, bail};
use foxpaw_bridge::Call;
use serde_json::Value;

use crate::cli::BrowserArgs;
use crate::link::{Link, Listener, Mismatch};
use crate::model::Model;
use crate::socket;
use crate::throwaway::Throwaway;

/// The link goes first, so that it is closed before the profile is removed.
pub struct Browser {
    pub link: Link,
    _throwaway: Option<Throwaway>,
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
                Ok(link) => return Ok(Self { link, _throwaway: None }),
                Err(error) if error.is::<Mismatch>() => return Err(error),
                Err(_) => {}
            }
        }
        bail!(
            "no Firefox with foxlend is connected, so nothing was done: start Firefox, or run `foxpaw doctor` to see why it does \
 not answer. With --headless, foxpaw starts a throwaway one, which asks for no approvals"
        )
    }

    pub async fn start(args: &BrowserArgs, name: &str) -> Result<Self> {
        let (throwaway, link) = Throwaway::start(args, name).await?;
        Ok(Self { link, _throwaway: Some(throwaway) })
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

/// Makes a call in the Firefox that the flags name. `name` is the command's.
pub async fn call_in(
    args: &BrowserArgs,
    name: &str,
    call: Call,
    model: Option<Model>,
    listener: &mut impl Listener,
) -> Result<Value> {
    let name = format!("foxpaw {name}");
    let mut browser = tokio::select! {
        browser = Browser::of(args, &name) => browser?,
        () = interrupted() => bail!("stopped before Firefox was ready"),
    };
    browser.link.model = model;
    browser.link.call(call, interrupted(), listener).await
}

/// Ends on Ctrl+C, SIGTERM, or a terminal that is closed.
pub async fn interrupted() {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        if let (Ok(mut terminate), Ok(mut hangup)) = (signal(SignalKind::terminate()), signal(SignalKind::hangup())) {
            return tokio::select! { _ = tokio::signal::ctrl_c() => {}, _ = terminate.recv() => {}, _ = hangup.recv() => {} };
        }
    }
    _ = tokio::signal::ctrl_c().await;
}
