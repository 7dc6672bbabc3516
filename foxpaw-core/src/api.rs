//! What callers hold. It joins the planner to the engine.

mod cause;
mod chooser;
mod endpoint;
mod follow;
mod goal;
mod hand_loop;
mod modelled;
mod plan;
mod preview;
mod ran;
mod report;
mod resume;
mod state;
mod targets;
mod task;

pub use self::{
    cause::*, chooser::*, endpoint::*, goal::*, hand_loop::*, modelled::*, plan::*, preview::*, report::*, resume::*,
    state::*, task::*,
};
