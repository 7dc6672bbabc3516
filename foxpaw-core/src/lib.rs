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

mod api;
mod engine;
pub mod machine;
mod page;
mod plan;
mod planner;
mod policy;
mod proof;
mod recipe;
mod resolve;

mod words;

/// What `std` would have brought into every module.
mod prelude {
    pub use alloc::boxed::Box;
    pub use alloc::string::{String, ToString};
    pub use alloc::vec::Vec;
    pub use alloc::{format, vec};
}

pub use api::chooser::{LABEL_CAP, choose_by_rule, extract_by_rule, labels_for_model};
pub use api::goal::{Error, Goal, MAX_GOAL_BYTES, MAX_PARTS, without_secrets};
pub use api::hand_loop::{Act, Next, decide, verify};
pub use api::plan::Plan;
pub use api::preview::{FormPlan, preview};
pub use api::report::{RunResult, Status};
pub use api::resume::Resume;
pub use api::state::{Chooser, RunState};
pub use api::task::{RunOptions, run_task};
pub use engine::action::ActEffect;
pub use engine::effect::{
    Attempt, Batch, Choice, Effect, Fetch, Hearing, Observed, Operation, PlannedWrite, Press, Reply,
};
pub use engine::log::{RefusalRecord, StepRecord};
pub use engine::single::act;
pub use engine::steps::read::Table;
pub use page::action::{ActRequest, ActResult, Edge, Op, Refusal};
pub use page::activity::{Activity, Question, Request};
pub use page::control::{Control, Role, SelectOption};
pub use page::outline::{Narrowing, brief, outline};
pub use page::problem::problem_of;
pub use page::region::{Region, RegionKind};
pub use page::report::FrameReport;
pub use page::snapshot::{FrameState, Snapshot};
pub use page::text::{Change, PlannedField, change_text, inert, page_text, shows_password};
pub use page::wall::wall;
pub use plan::part::{Kind, Requirement, Verb};
pub use plan::written::{MAX_NESTING, MAX_PLAN_BYTES, MAX_STEPS, PlanError, plan_schema};
pub use policy::permit::{Targeted, Visit};
pub use policy::press::commits;
pub use policy::reach::{Reach, reach};
pub use proof::checks::{Check, Verdict};
pub use proof::ledger::{Delivery, Evidence, Write};
pub use proof::outcome::messages;
pub use proof::receipt::Receipt;
pub use recipe::recording::{Gesture, GestureKind, Recording, Typed};
pub use recipe::{BoundRecipe, Parameter, Recipe, RecipeError};
pub use resolve::selection::{Selection, selection};
pub use resolve::sender::goes_on;
pub use words::date::{Date, Order, read_date, resolve_date};
pub use words::reason::Handover;
pub use words::risk::{allowed_by, risky};
pub use words::site::{same_site, site_of};
pub use words::text::{names_value, nearly_names};
pub use words::weights::FLOOR;
