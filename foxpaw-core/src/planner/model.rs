//! Lets a model plan, inside what the user has asked for. The model is trusted no more than an agent.
//!
//! It first says what is asked for (`intent`), before it has seen a page. Its steps (`reply`) then pass `tally`, which
//! holds each write against that, and alone says what is done.

mod answer;
mod intent;
mod item;
mod marks;
mod prompt;
mod recipe;
mod reply;
mod subject;
mod tally;

pub use crate::plan::{ModelReply, Prompt};

pub use self::{answer::*, intent::*, prompt::*, reply::*, tally::*};
