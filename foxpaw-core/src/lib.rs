//! Turns a goal in plain words into actions on a page, and proves the result. No model is needed.
//!
//! The crate does no I/O and reads no clock. [`run_task`] is a state machine that asks for [`Effect`]s.
//!
//! ```
//! use foxpaw_core::{ActResult, Date, Effect, Goal, Order, Reply, RunOptions, RunState, Snapshot, run_task};
//! use serde_json::json;
//!
//! // A stand-in for a browser: one field that keeps what is typed.
//! let mut city = String::new();
//! let browser = |effect| match effect {
//!     Effect::Read => {
//!         let field = json!({ "id": "0:1", "tag": "input", "label": "Town", "value": city });
//!         Reply::Page(serde_json::from_value::<Snapshot>(json!({ "url": "https://a.test/", "controls": [field] })).unwrap())
//!     }
//!     Effect::Perform(batch) => {
//!         city = batch.actions[0].request.value.clone().unwrap();
//!         Reply::performed(vec![ActResult::done()])
//!     }
//!     _ => Reply::Done,
//! };
//!
//! let (text, today) = ("city: Oslo, do not submit", Date::new(2027, 3, 10).unwrap());
//! let state = RunState::new(text, Goal::parse(text, today, Order::MonthFirst)?, today);
//! let result = run_task(state, RunOptions::default()).run(browser);
//! assert!(result.verified);
//! assert_eq!(result.checks[0].evidence, "Town: Oslo");
//! # Ok::<(), foxpaw_core::Error>(())
//! ```
#![no_std]

extern crate alloc;

mod action;
mod chooser;
mod concept;
mod date;
mod departure;
mod effect;
mod goal;
pub mod machine;
mod matching;
mod order;
mod outcome;
mod page;
mod page_text;
mod placement;
mod preview;
mod reading;
mod review;
mod risk;
mod run;
mod secret;
mod site;
mod state;
mod text;
mod value;
mod verify;
mod vocabulary;
mod wall;

pub use action::{ActRequest, ActResult, Op, Refusal};
pub use chooser::{Choice, FLOOR, LABEL_CAP, choose_by_rule, extract_by_rule, labels_for_model};
pub use date::{Date, Order, read_date, resolve_date};
pub use effect::{Activity, Batch, Effect, Operation, Performed, Press, Reply, Request, Targeted};
pub use goal::{Goal, Kind, MAX_GOAL_BYTES, MAX_PARTS, Requirement, Verb};
pub use page::{Control, FrameState, Role, SelectOption, Snapshot};
pub use page_text::{Change, change_text, page_text, shows_password};
pub use preview::{FormPlan, PlannedField, preview};
pub use reading::{FrameReport, problem_of};
pub use risk::{allowed_by, commits, risky};
pub use run::{Act, ActEffect, Handover, Next, Resume, RunOptions, RunResult, Status, act, decide, run_task};
pub use site::{same_site, site_of};
pub use state::{Chooser, RefusalRecord, RunState, StepRecord};
pub use text::{names_value, nearly_names};
pub use verify::{Check, Delivery, Verdict, verify};
pub use wall::wall;

/// Input that cannot be run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The goal is past [`MAX_GOAL_BYTES`] or [`MAX_PARTS`].
    #[error("the goal is too large: the limit is 65,536 bytes and 500 parts")]
    GoalTooLarge,
}
