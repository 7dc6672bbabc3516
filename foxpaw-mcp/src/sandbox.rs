//! What a Snap or Flatpak Firefox needs before it can load foxlend and start the native host.

use std::path::{Path, PathBuf};

use crate::firefox::{self, Sandbox};

/// The sandboxes that a Firefox is installed in. `FIREFOX` names the only one that counts.
pub fn installed() -> Vec<Sandbox> {
    let chosen = std::env::var_os("FIREFOX").and_then(|name| which::which(name).ok());
    let launchers = chosen.map_or_else(firefox::launchers, |one| vec![one]);
    let found: Vec<_> = launchers.iter().filter_map(|launcher| Some(firefox::sandbox_of(launcher)?.0)).collect();
    Sandbox::ALL.into_iter().filter(|sandbox| found.contains(sandbox)).collect()
}

impl Sandbox {
    pub const ALL: [Self; 2] = [Self::Snap, Self::Flatpak];

    /// The part of the home folder that this Firefox can read. `~/.foxpaw` is outside it.
    pub fn folder(self, home: &Path) -> PathBuf {
        home.join(match self {
            Self::Snap => "snap/firefox/common",
            Self::Flatpak => ".var/app/org.mozilla.firefox/data",
        })
    }

    pub fn extension_path(self, home: &Path) -> PathBuf {
        self.folder(home).join("foxlend.xpi")
    }

    /// A confined Firefox starts no program itself. A service outside does, from the usual manifest.
    pub fn advice(self, home: &Path) -> String {
        let host = match self {
            Self::Snap => {
                "When it asks whether foxlend may start foxpaw, allow that. If it does not ask, set \
                 widget.use-xdg-desktop-portal.native-messaging to 1 in about:config, run `flatpak permission-set \
                 webextensions foxpaw snap.firefox yes` (from the flatpak package), and restart Firefox"
            }
            Self::Flatpak => {
                "To let it start foxpaw, install xdg-native-messaging-proxy, run `flatpak override --user \
                 --talk-name=org.freedesktop.NativeMessagingProxy org.mozilla.firefox`, set \
                 widget.use-xdg-desktop-portal.native-messaging-proxy to 1 in about:config, and restart Firefox. If it \
                 has no such setting, agents need the Firefox from https://www.mozilla.org/firefox/all/"
            }
        };
        format!("A {self:?} Firefox must load foxlend from {}. {host}", self.extension_path(home).display())
    }
}
