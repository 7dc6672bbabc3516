//! What callers hold. It joins the planner to the engine.

pub(crate) mod chooser;
mod follow;
pub(crate) mod goal;
pub(crate) mod hand_loop;
pub(crate) mod plan;
pub(crate) mod preview;
mod ran;
pub(crate) mod report;
pub(crate) mod resume;
pub(crate) mod state;
pub(crate) mod task;
