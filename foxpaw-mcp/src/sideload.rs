//! Installs an unsigned extension in a Firefox that is starting. A release build takes one only from its developer
//! tools' server or from Marionette. Either is out of reach again before any page is opened.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};

/// In both protocols a packet is its length, a colon, and JSON, and Firefox sends the first.
struct Packets<Stream>(BufReader<Stream>);

impl<Stream: AsyncRead + AsyncWrite + Unpin> Packets<Stream> {
    async fn greeted(stream: Stream) -> Result<Self> {
        let mut own = Self(BufReader::new(stream));
        own.receive().await?;
        Ok(own)
    }

    async fn receive(&mut self) -> Result<Value> {
        let mut length = Vec::new();
        ensure!(self.0.read_until(b':', &mut length).await? > 0, "Firefox ended as it started");
        let mut body = vec![0; str::from_utf8(&length)?.trim_end_matches(':').parse()?];
        self.0.read_exact(&mut body).await?;
        Ok(serde_json::from_slice(&body)?)
    }

    async fn ask(&mut self, packet: Value) -> Result<Value> {
        let text = packet.to_string();
        self.0.write_all(format!("{}:{text}", text.len()).as_bytes()).await?;
        self.receive().await
    }
}

/// The developer tools' server answers a second sooner, as Marionette waits until Firefox is idle. It cannot be told to
/// stop listening, so it is used only where its socket is a file that can be removed.
#[cfg(unix)]
mod way {
    use super::*;

    pub const PREFS: &[(&str, &str)] = &[
        ("devtools.chrome.enabled", "true"),
        ("devtools.debugger.prompt-connection", "false"),
        ("devtools.debugger.remote-enabled", "true"),
    ];

    fn socket(profile: &Path) -> PathBuf {
        profile.join("tools")
    }

    pub fn arguments(profile: &Path) -> Vec<OsString> {
        vec!["--start-debugger-server".into(), socket(profile).into()]
    }

    pub fn connect(profile: &Path) -> Option<std::os::unix::net::UnixStream> {
        std::os::unix::net::UnixStream::connect(socket(profile)).ok()
    }

    pub async fn install(stream: std::os::unix::net::UnixStream, profile: &Path, extension: &Path) -> Result<()> {
        std::fs::remove_file(socket(profile))?;
        stream.set_nonblocking(true)?;
        let mut firefox = Packets::greeted(tokio::net::UnixStream::from_std(stream)?).await?;
        let root = firefox.ask(json!({ "to": "root", "type": "getRoot" })).await?;
        let packet = json!({ "to": root["addonsActor"], "type": "installTemporaryAddon", "addonPath": extension });
        let reply = firefox.ask(packet).await?;
        ensure!(reply["addon"].is_object(), "Firefox refused the extension: {}", reply["message"]);
        Ok(())
    }
}

#[cfg(not(unix))]
mod way {
    use super::*;

    pub const PREFS: &[(&str, &str)] = &[("marionette.port", "0")];

    fn port_file(profile: &Path) -> PathBuf {
        profile.join("MarionetteActivePort")
    }

    pub fn arguments(_: &Path) -> Vec<OsString> {
        vec!["--marionette".into()]
    }

    pub fn connect(profile: &Path) -> Option<std::net::TcpStream> {
        let port: u16 = std::fs::read_to_string(port_file(profile)).ok()?.trim().parse().ok()?;
        std::net::TcpStream::connect(("127.0.0.1", port)).ok()
    }

    pub async fn install(stream: std::net::TcpStream, _: &Path, extension: &Path) -> Result<()> {
        stream.set_nonblocking(true)?;
        let mut firefox = Packets::greeted(tokio::net::TcpStream::from_std(stream)?).await?;
        let commands = [
            ("WebDriver:NewSession", json!({})),
            ("Marionette:AcceptConnections", json!({ "value": false })),
            ("Addon:Install", json!({ "path": extension, "temporary": true })),
            ("WebDriver:DeleteSession", json!({})),
        ];
        for (id, (name, params)) in commands.into_iter().enumerate() {
            let reply = firefox.ask(json!([0, id, name, params])).await?;
            ensure!(reply[2].is_null(), "Firefox refused {name}: {}", reply[2]["message"]);
        }
        Ok(())
    }
}

pub use self::way::{PREFS, arguments, connect, install};
