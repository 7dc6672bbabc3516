//! The messages between the `foxpaw` binary and the foxlend extension. The extension's TypeScript types are made from
//! these, and so are the schemas of the MCP tools.
//!
//! This crate is a part of the binary, and promises no Rust API.
#![allow(missing_docs, reason = "a comment here is shown to agents, so a member whose name says it all has none")]

mod answers;
mod calls;
mod jobs;
mod lines;
mod shell;

pub use answers::*;
pub use calls::*;
pub use jobs::*;
pub use lines::*;
pub use shell::*;

/// Whether a container looks like one that foxlend has made. Once the extension's records are gone, that is all there
/// is to know it by, for the next foxlend and for `foxpaw doctor` alike.
pub fn is_agent_container(name: &str, icon: &str) -> bool {
    name.starts_with("Agent · ") && icon == "fingerprint"
}

/// Goes up whenever a message changes in a way that the other side would misread. Both sides must speak the same.
pub const PROTOCOL: u32 = 2;
