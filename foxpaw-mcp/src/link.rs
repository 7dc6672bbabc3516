//! A client's connection to the extension: calls, their progress, and their cancellation.
//!
//! `foxpaw_bridge` describes the lines. When the connection ends, so do its loans.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use foxpaw_bridge::{Call, File, FromClient, Greeting, Hello, Line, Numbered, PROTOCOL};
use futures::{SinkExt, StreamExt};
use serde::Serialize;
use serde_json::Value;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio_util::codec::{FramedRead, FramedWrite, LinesCodec};

use crate::model::Model;
use crate::socket::{self, MAX_LINE};

const HELLO_TIME: Duration = Duration::from_secs(15);
/// How long a cancelled call gets to say how far it came.
const PARTING_TIME: Duration = Duration::from_secs(40);

/// How far a call has come.
#[derive(Clone, Default)]
pub struct Progress {
    pub text: String,
    /// It waits for the user.
    pub waits: bool,
    /// How many of a sheet's rows have had their turn, and how many are to.
    pub rows: Option<(u64, u64)>,
}

/// Hears what a call says while it goes on.
pub trait Listener {
    fn progress(&mut self, _: Progress) {}

    /// The call waits until these journal entries are on disk.
    fn store(&mut self, _: &[Value]) -> Result<()> {
        bail!("there is no journal file")
    }

    /// Gives the name that the file was saved under, if it was.
    fn save(&mut self, _: &File) -> Option<String> {
        None
    }
}

impl Listener for () {}

/// A call ended with no word of how far it came.
#[derive(Debug)]
pub struct Lost(&'static str);

impl std::fmt::Display for Lost {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(self.0)
    }
}

impl std::error::Error for Lost {}

/// A message as it goes on the wire.
pub fn spelled(message: &impl Serialize) -> Value {
    let mut value = serde_json::to_value(message).unwrap_or_default();
    drop_nulls(&mut value);
    value
}

/// `None` once the connection has ended.
type Calls = Arc<Mutex<Option<HashMap<u64, UnboundedSender<Line>>>>>;

pub struct Link {
    pub greeting: Greeting,
    /// Answers the prompts of its calls.
    pub model: Option<Model>,
    lines: UnboundedSender<String>,
    calls: Calls,
    last_id: AtomicU64,
}

fn with_calls<T>(calls: &Calls, work: impl FnOnce(&mut HashMap<u64, UnboundedSender<Line>>) -> T) -> Option<T> {
    calls.lock().ok()?.as_mut().map(work)
}

/// The extension is there, but speaks another protocol.
#[derive(Debug)]
pub struct Mismatch;

impl std::fmt::Display for Mismatch {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let version = env!("CARGO_PKG_VERSION");
        write!(
            out,
            "foxlend in Firefox does not go with foxpaw {version}: load the one that `foxpaw install` writes out"
        )
    }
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
                    with_calls(&own, |calls| calls.get(&line.id?).map(|call| call.send(line).is_ok()));
                }
            };
            tokio::select! { () = writing => {}, () = reading => {} }
            own.lock().map(|mut calls| calls.take()).ok();
        });
        let mut link = Self { greeting: Greeting::default(), model: None, lines, calls, last_id: AtomicU64::new(0) };
        let greeting = tokio::time::timeout(HELLO_TIME, link.greet(name, false)).await;
        link.greeting = greeting.context("the extension does not answer")?.context(Mismatch)?;
        ensure!(link.greeting.protocol == Some(PROTOCOL), Mismatch);
        Ok(link)
    }

    pub async fn greet(&self, name: &str, has_borrowed: bool) -> Result<Greeting> {
        let hello = Hello { name: name.into(), has_borrowed: Some(has_borrowed), protocol: Some(PROTOCOL) };
        Ok(serde_json::from_value(self.ask(Call::Hello(hello)).await?)?)
    }

    pub fn is_open(&self) -> bool {
        with_calls(&self.calls, |_| ()).is_some()
    }

    /// On a thread of its own, so that the call can be cancelled meanwhile.
    fn answer(&self, id: u64, prompt: Value) {
        let (model, lines) = (self.model.clone(), self.lines.clone());
        std::thread::spawn(move || {
            let outcome = model.context("no model has been named").and_then(|own| own.ask(prompt));
            let (reply, error) = (outcome.as_ref().ok().map(spelled), outcome.err().map(|own| own.to_string()));
            lines.send(spelled(&FromClient::Answered { answered: id, reply, error }).to_string())
        });
    }

    /// A call that needs no watching.
    pub async fn ask(&self, call: Call) -> Result<Value> {
        self.call(call, std::future::pending(), &mut ()).await
    }

    /// Cancels the call when `cancelled` ends, and still gives its answer.
    pub async fn call(
        &self,
        call: Call,
        cancelled: impl Future<Output = ()>,
        listener: &mut impl Listener,
    ) -> Result<Value> {
        let id = self.last_id.fetch_add(1, Ordering::Relaxed);
        let request = spelled(&FromClient::Call(Numbered { id, call })).to_string();
        ensure!(request.len() < MAX_LINE, "the request is too large: the limit is 32 MB of files in one call");
        let (sender, mut replies) = unbounded_channel();
        with_calls(&self.calls, |calls| calls.insert(id, sender));
        let say = |message: FromClient| _ = self.lines.send(spelled(&message).to_string());
        _ = self.lines.send(request);
        let listening = async {
            while let Some(line) = replies.recv().await {
                match line {
                    Line { progress: Some(text), waits, rows, .. } => {
                        listener.progress(Progress { text, waits: waits == Some(true), rows })
                    }
                    Line { store: Some(entries), .. } => {
                        listener.store(&entries)?;
                        say(FromClient::Stored { stored: id, name: None });
                    }
                    Line { file: Some(file), .. } => say(FromClient::Stored { stored: id, name: listener.save(&file) }),
                    Line { prompt: Some(prompt), .. } => self.answer(id, prompt),
                    Line { error: Some(message), .. } => bail!(message),
                    Line { result, .. } => return Ok(result.unwrap_or_default()),
                }
            }
            bail!(Lost(
                "Firefox was closed before it answered. Its loans have ended; a form that was being sent may have gone"
            ))
        };
        let giving_up = async {
            cancelled.await;
            say(FromClient::Cancel { cancel: id });
            tokio::time::sleep(PARTING_TIME).await;
            Lost("the call was cancelled, and Firefox did not say how far it came").into()
        };
        let answer = tokio::select! { answer = listening => answer, error = giving_up => Err(error) };
        with_calls(&self.calls, |calls| calls.remove(&id));
        answer
    }
}

/// JavaScript's defaults apply to what is absent, not to `null`. In a plan, `null` is an empty value, and stays.
pub fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.retain(|_, member| !member.is_null());
            let others = members.iter_mut().filter(|(name, _)| !matches!(name.as_str(), "steps" | "ran" | "targets"));
            others.for_each(|(_, member)| drop_nulls(member));
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

#[test]
fn an_empty_value_in_a_plan_reaches_the_extension() {
    let steps = serde_json::json!([{ "each": { "Owner": null }, "do": [{ "set": { "Note": null } }] }]);
    let task = foxpaw_bridge::Task { steps: serde_json::from_value(steps.clone()).ok(), ..Default::default() };
    assert_eq!(spelled(&Call::RunTask(task))["params"], serde_json::json!({ "steps": steps }));
}
