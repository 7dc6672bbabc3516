//! What the extension decides: how a sheet is read and entered, and what an agent may do.
//!
//! Like the other cores it does no I/O. The background page reaches it through `bindings`.

pub mod activity;
pub mod agent;
mod bindings;
pub mod cookies;
pub mod effect;
pub mod export;
pub mod file;
pub mod history;
pub mod hosts;
pub mod job;

pub mod recipe;
pub mod scope;
pub mod sent;
pub mod sheet;
pub mod spreadsheet;
pub mod stop;

/// A refusal, in words for the person or agent who asked.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub String);

/// Returns an [`Error`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::Error(format!($($message)*))) };
}
pub(crate) use refuse;
