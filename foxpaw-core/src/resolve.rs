//! Which record, control or link a step means: one target, or a reason with candidates.

pub(crate) mod board;
pub(crate) mod calendar;
pub(crate) mod condition;
pub(crate) mod control;
pub(crate) mod creation;
pub(crate) mod destination;
pub(crate) mod draft;
pub(crate) mod focus;
pub(crate) mod form;
pub(crate) mod identity;
pub(crate) mod lead;
pub(crate) mod matching;
pub(crate) mod offer;
pub(crate) mod placement;
pub(crate) mod record;
pub(crate) mod rows;
pub(crate) mod scene;
pub(crate) mod selection;
pub(crate) mod sender;
pub(crate) mod suggestion;
pub(crate) mod way;

pub(crate) use self::{
    board::*, calendar::*, condition::*, control::*, destination::*, draft::*, focus::*, form::*, identity::*, lead::*,
    matching::*, placement::*, record::*, rows::*, scene::*, selection::*, sender::*, suggestion::*, way::*,
};
