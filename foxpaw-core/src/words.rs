//! Text, vocabulary, dates, numbers and secrets. Nothing here knows a page or a plan.

pub(crate) mod braces;
pub(crate) mod compare;
pub(crate) mod concept;
pub(crate) mod date;
pub(crate) mod misfit;
pub(crate) mod order;
pub(crate) mod quantity;
pub(crate) mod reason;
pub(crate) mod risk;
pub(crate) mod secret;
pub(crate) mod site;
pub(crate) mod stem;
pub(crate) mod text;
pub(crate) mod value;
pub(crate) mod vocabulary;
pub(crate) mod weights;

pub use self::{
    braces::*, compare::*, concept::*, date::*, misfit::*, order::*, quantity::*, reason::*, risk::*, secret::*,
    site::*, stem::*, text::*, value::*, vocabulary::*, weights::*,
};
