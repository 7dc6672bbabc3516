//! Lets a model plan, inside what the user has asked for. The model is trusted no more than an agent.
//!
//! It first says what is asked for (`intent`), before it has seen a page. Its steps (`reply`) then pass `guard`, which
//! holds each write against that, and alone says what is done.

mod answer;
mod guard;
mod intent;
mod item;
mod marks;
mod prompt;
mod recipe;
mod reply;
mod subject;

pub use crate::plan::{ModelReply, Prompt};

pub use self::{answer::*, guard::*, intent::*, prompt::*, reply::*};
