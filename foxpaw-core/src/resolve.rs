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
pub(crate) mod notice;
pub(crate) mod page_size;
pub(crate) mod placement;
pub(crate) mod record;
pub(crate) mod reference;
pub(crate) mod rows;
pub(crate) mod scene;
pub(crate) mod seam;
pub(crate) mod selection;
pub(crate) mod sender;
pub(crate) mod sheet;
pub(crate) mod suggestion;
pub(crate) mod total;
pub(crate) mod way;

pub use self::{
    board::*, calendar::*, condition::*, control::*, destination::*, draft::*, focus::*, form::*, identity::*, lead::*,
    matching::*, notice::*, page_size::*, placement::*, record::*, reference::*, rows::*, scene::*, seam::*,
    selection::*, sender::*, sheet::*, suggestion::*, total::*, way::*,
};
