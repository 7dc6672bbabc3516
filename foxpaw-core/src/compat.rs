//! The shapes that callers hold, over the engine: a goal as a list of parts, and a run as a state to step by hand.

pub(crate) mod chooser;
pub(crate) mod goal;
pub(crate) mod hand_loop;
pub(crate) mod state;
pub(crate) mod task;
