//! A client's connection to the extension: calls, their progress, and their cancellation.
//!
//! Each line is JSON. A call is `{id, method, params}`; it is answered by any number of `{id, progress}` and
//! `{id, store}`, then by `{id, result}` or `{id, error}`. When the connection ends, so do its loans.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use futures::{SinkExt, StreamExt};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio_util::codec::{FramedRead, FramedWrite, LinesCodec};

use crate::socket::{self, MAX_LINE};

const HELLO_TIME: Duration = Duration::from_secs(15);
/// How long a cancelled call gets to say how far it came.
const PARTING_TIME: Duration = Duration::from_secs(40);

/// What a call says while it goes on.
pub enum News {
    Progress(String),
    /// Journal entries. The call waits until they are on disk.
    Store(Vec<Value>),
}

#[derive(Deserialize)]
struct Line {
    id: u64,
    result: Option<Value>,
    error: Option<String>,
    progress: Option<String>,
    store: Option<Vec<Value>>,
}

/// What the extension says of itself.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Greeting {
    pub version: String,
    pub host_access: bool,
}

/// `None` once the connection has ended.
type Calls = Arc<Mutex<Option<HashMap<u64, UnboundedSender<Line>>>>>;

pub struct Link {
    pub greeting: Greeting,
    lines: UnboundedSender<String>,
    calls: Calls,
    last_id: AtomicU64,
}

fn with_calls<T>(calls: &Calls, work: impl FnOnce(&mut HashMap<u64, UnboundedSender<Line>>) -> T) -> Option<T> {
    calls.lock().ok()?.as_mut().map(work)
}

impl Link {
    /// `name` is what the user is shown.
    pub async fn open(path: &Path, name: &str) -> Result<Self> {
        let (from, to) = tokio::io::split(socket::connect(path).await?);
        let (lines, mut queue) = unbounded_channel::<String>();
        let calls: Calls = Arc::new(Mutex::new(Some(HashMap::new())));
        let own = calls.clone();
        tokio::spawn(async move {
            let (mut from, mut to) =
                (FramedRead::new(from, LinesCodec::new()), FramedWrite::new(to, LinesCodec::new()));
            let writing = async {
                while let Some(line) = queue.recv().await
                    && to.send(line).await.is_ok()
                {}
            };
            let reading = async {
                while let Some(Ok(text)) = from.next().await
                    && let Ok(line) = serde_json::from_str::<Line>(&text)
                {
                    with_calls(&own, |calls| calls.get(&line.id).map(|call| call.send(line).is_ok()));
                }
            };
            tokio::select! { () = writing => {}, () = reading => {} }
            own.lock().map(|mut calls| calls.take()).ok();
        });
        let mut link = Self { greeting: Greeting::default(), lines, calls, last_id: AtomicU64::new(0) };
        let hello = tokio::time::timeout(HELLO_TIME, link.ask("hello", json!({ "name": name }))).await;
        link.greeting = serde_json::from_value(hello.context("the extension does not answer")??)?;
        Ok(link)
    }

    pub fn is_open(&self) -> bool {
        with_calls(&self.calls, |_| ()).is_some()
    }

    /// A call that needs no watching.
    pub async fn ask(&self, method: &str, params: Value) -> Result<Value> {
        self.call(method, params, std::future::pending(), |_| Ok(())).await
    }

    /// Cancels the call when `cancelled` ends, and still gives its answer.
    pub async fn call(
        &self,
        method: &str,
        mut params: Value,
        cancelled: impl Future<Output = ()>,
        mut hear: impl FnMut(News) -> Result<()>,
    ) -> Result<Value> {
        drop_nulls(&mut params);
        let id = self.last_id.fetch_add(1, Ordering::Relaxed);
        let request = json!({ "id": id, "method": method, "params": params }).to_string();
        ensure!(request.len() < MAX_LINE, "the request is too large: the limit is 32 MB of files in one call");
        let (sender, mut replies) = unbounded_channel();
        with_calls(&self.calls, |calls| calls.insert(id, sender));
        let say = |line: String| _ = self.lines.send(line);
        say(request);
        let listening = async {
            while let Some(line) = replies.recv().await {
                match line {
                    Line { progress: Some(text), .. } => hear(News::Progress(text))?,
                    Line { store: Some(entries), .. } => {
                        hear(News::Store(entries))?;
                        say(json!({ "stored": id }).to_string());
                    }
                    Line { error: Some(message), .. } => bail!(message),
                    Line { result, .. } => return Ok(result.unwrap_or_default()),
                }
            }
            bail!(
                "Firefox was closed before it answered. Its loans have ended; a form that was being sent may have gone"
            )
        };
        let giving_up = async {
            cancelled.await;
            say(json!({ "cancel": id }).to_string());
            tokio::time::sleep(PARTING_TIME).await;
            anyhow!("the call was cancelled, and Firefox did not say how far it came")
        };
        let answer = tokio::select! { answer = listening => answer, error = giving_up => Err(error) };
        with_calls(&self.calls, |calls| calls.remove(&id));
        answer
    }
}

/// JavaScript's defaults apply to what is absent, not to `null`.
pub fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.retain(|_, member| !member.is_null());
            members.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
