//! The envelopes: lines of JSON on the socket, and native messages between the host and the extension.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::{Call, File};

/// A line from a client.
#[derive(Serialize)]
#[serde(untagged)]
pub enum FromClient {
    Call(Numbered),
    Cancel {
        cancel: u64,
    },
    /// What the model has said to the last prompt of that call, or why it has not.
    Answered {
        answered: u64,
        reply: Option<Value>,
        error: Option<String>,
    },
    /// The entries or the file of the last line of that call are on disk.
    Stored {
        stored: u64,
        /// The name that a file got.
        name: Option<String>,
    },
}

#[derive(Serialize)]
pub struct Numbered {
    pub id: u64,
    #[serde(flatten)]
    pub call: Call,
}

/// A line to a client. A call gets any number with `progress`, `store`, `file` or `prompt`, and then a `result` or an `error`.
#[derive(Deserialize)]
pub struct Line {
    /// Absent where the line that it answers could not be read.
    pub id: Option<u64>,
    pub result: Option<Value>,
    pub error: Option<String>,
    pub progress: Option<String>,
    /// With `progress`: the call waits for the user.
    pub waits: Option<bool>,
    /// With `progress`: how many of a sheet's rows have had their turn, and how many are to.
    pub rows: Option<(u64, u64)>,
    /// Journal entries. The call waits until they are on disk.
    pub store: Option<Vec<Value>>,
    /// A file to save. The call waits for that too.
    pub file: Option<File>,
    /// A prompt for the client's model. The call waits for its reply.
    pub prompt: Option<Value>,
}

/// A native message to the extension. A client's line comes in parts, as Firefox takes at most 1 MB in one.
#[derive(Serialize)]
#[serde(untagged)]
pub enum FromHost<'a> {
    Ready { ready: bool },
    Part { client: u64, part: &'a str, last: bool },
    Gone { client: u64, gone: bool },
}

/// The extension's first native message.
#[derive(Deserialize)]
pub struct Introduction {
    /// Tells this profile's socket from another's.
    pub profile: String,
}

/// Each later one.
#[derive(Deserialize)]
pub struct Addressed {
    pub client: u64,
    /// A [`Line`], which the host passes on unread.
    pub message: Box<RawValue>,
}
