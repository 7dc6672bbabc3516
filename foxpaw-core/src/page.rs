//! A snapshot: controls in a tree of regions, and its text for an agent.

pub(crate) mod action;
pub(crate) mod activity;
pub(crate) mod card;
pub(crate) mod clock;
pub(crate) mod control;
pub(crate) mod outline;
pub(crate) mod problem;
pub(crate) mod region;
pub(crate) mod report;
pub(crate) mod section;
pub(crate) mod snapshot;
pub(crate) mod text;
mod tree;
pub(crate) mod wall;

pub use self::{
    action::*, activity::*, clock::*, control::*, outline::*, problem::*, region::*, report::*, section::*,
    snapshot::*, text::*, wall::*,
};
