//! Just enough of Firefox's Marionette protocol to install an unsigned extension, which a release build takes in
//! no other way. Its port is closed again before any page is opened.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

/// A packet is its length, a colon, and JSON.
async fn receive(stream: &mut BufReader<TcpStream>) -> Result<Value> {
    let mut length = Vec::new();
    stream.read_until(b':', &mut length).await?;
    let mut body = vec![0; str::from_utf8(&length)?.trim_end_matches(':').parse()?];
    stream.read_exact(&mut body).await?;
    Ok(serde_json::from_slice(&body)?)
}

pub async fn install(port: u16, extension: &Path) -> Result<()> {
    let mut stream = BufReader::new(TcpStream::connect(("127.0.0.1", port)).await?);
    receive(&mut stream).await?;
    let commands = [
        ("WebDriver:NewSession", json!({})),
        ("Marionette:AcceptConnections", json!({ "value": false })),
        ("Addon:Install", json!({ "path": extension, "temporary": true })),
        ("WebDriver:DeleteSession", json!({})),
    ];
    for (id, (name, params)) in commands.into_iter().enumerate() {
        let packet = json!([0, id, name, params]).to_string();
        stream.write_all(format!("{}:{packet}", packet.len()).as_bytes()).await?;
        let reply = receive(&mut stream).await?;
        ensure!(reply[2].is_null(), "Firefox refused {name}: {}", reply[2]["message"]);
    }
    Ok(())
}
