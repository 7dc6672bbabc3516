//! The native messaging host. Firefox starts it; it carries lines between its socket's clients and the extension.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use foxpaw_bridge::{Addressed, FromHost, Introduction};
use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::mpsc;
use tokio_util::codec::{FramedRead, FramedWrite, LengthDelimitedCodec, LinesCodec, LinesCodecError};

use crate::socket::{self, Listener, MAX_LINE};

/// Firefox takes messages of at most 1 MB, and JSON may spell one byte with six.
const PART_BYTES: usize = 160 << 10;

enum Heard {
    Line(String),
    Gone,
}

fn codec() -> LengthDelimitedCodec {
    LengthDelimitedCodec::builder().native_endian().max_frame_length(u32::MAX as usize).new_codec()
}

fn parts(client: u64, mut line: &str) -> Vec<Value> {
    let mut parts = Vec::new();
    loop {
        let part;
        (part, line) = line.split_at(line.floor_char_boundary(PART_BYTES));
        parts.push(json!(FromHost::Part { client, part, last: line.is_empty() }));
        if line.is_empty() {
            return parts;
        }
    }
}

/// Serves until Firefox closes the port.
pub async fn serve() -> Result<()> {
    let mut firefox = FramedRead::new(tokio::io::stdin(), codec());
    let Some(hello) = firefox.next().await else { return Ok(()) };
    let Introduction { profile } = serde_json::from_slice(&hello?)?;
    ensure!(profile.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-'), "the profile's id is malformed");
    let folder = socket::folder(&socket::home()?);
    socket::make_private(&folder)?;
    let mut path = folder.join(&profile);
    // A copied profile has the same id as its original.
    if socket::connect(&path).await.is_ok() {
        path = folder.join(format!("{profile}-{}", std::process::id()));
    }
    _ = std::fs::remove_file(&path);
    let listener = Listener::bind(&path).with_context(|| format!("could not listen at {}", path.display()))?;
    let ending = tokio::select! {
        ending = relay(firefox, listener) => ending,
        () = crate::browser::interrupted() => Ok(()),
    };
    _ = std::fs::remove_file(path);
    ending
}

async fn relay(mut firefox: FramedRead<tokio::io::Stdin, LengthDelimitedCodec>, mut listener: Listener) -> Result<()> {
    let mut extension = FramedWrite::new(tokio::io::stdout(), codec());
    let mut tell = async |message: Value| extension.send(tokio_util::bytes::Bytes::from(message.to_string())).await;
    let (report, mut heard) = mpsc::channel(4);
    let (mut clients, mut last_id) = (HashMap::<u64, mpsc::UnboundedSender<String>>::new(), 0);
    tell(json!(FromHost::Ready { ready: true })).await?;
    loop {
        tokio::select! {
            stream = listener.accept() => {
                let (sender, replies) = mpsc::unbounded_channel();
                last_id += 1;
                clients.insert(last_id, sender);
                tokio::spawn(attend(last_id, stream?, replies, report.clone()));
            }
            Some((client, what)) = heard.recv() => match what {
                Heard::Line(line) => for part in parts(client, &line) {
                    tell(part).await?;
                },
                Heard::Gone => {
                    clients.remove(&client);
                    tell(json!(FromHost::Gone { client, gone: true })).await?;
                    if std::env::var_os(crate::throwaway::MARK).is_some() {
                        return Ok(());
                    }
                }
            },
            frame = firefox.next() => {
                let Some(frame) = frame else { return Ok(()) };
                let Addressed { client, message } = serde_json::from_slice(&frame?)?;
                clients.get(&client).map(|replies| replies.send(message.get().into()));
            }
        }
    }
}

async fn attend(
    client: u64,
    stream: impl AsyncRead + AsyncWrite,
    mut replies: mpsc::UnboundedReceiver<String>,
    report: mpsc::Sender<(u64, Heard)>,
) {
    let (from, to) = tokio::io::split(stream);
    let mut lines = FramedRead::new(from, LinesCodec::new_with_max_length(MAX_LINE));
    let mut out = FramedWrite::new(to, LinesCodec::new());
    let reading = async {
        loop {
            match lines.next().await? {
                Ok(line) => report.send((client, Heard::Line(line))).await.ok()?,
                Err(LinesCodecError::MaxLineLengthExceeded) => return Some("the message is larger than 48 MB"),
                Err(LinesCodecError::Io(_)) => return Some("the message is not UTF-8 text"),
            }
        }
    };
    let writing = async {
        loop {
            out.send(replies.recv().await?).await.ok()?;
        }
    };
    let complaint = tokio::select! { complaint = reading => complaint, complaint = writing => complaint };
    _ = report.send((client, Heard::Gone)).await;
    if let Some(error) = complaint {
        _ = out.send(json!({ "error": error }).to_string()).await;
    }
}

#[test]
fn the_parts_of_any_line_fit_a_native_message() {
    let line = "é\u{1}\u{1}\u{1}\u{1}\u{1}\u{1}\u{1}".repeat(200_000);
    let parts = parts(1, &line);
    assert!(parts.iter().all(|part| part.to_string().len() < 1 << 20));
    assert_eq!(parts.iter().filter_map(|part| part["part"].as_str()).collect::<String>(), line);
    assert_eq!(parts.iter().position(|part| part["last"] == true), Some(parts.len() - 1));
}
