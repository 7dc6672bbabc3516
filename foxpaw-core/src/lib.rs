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

/// What every part may use: `words`, and the crates that stand in for `std`.
mod prelude {
    pub use alloc::boxed::Box;
    pub use alloc::collections::{BTreeMap, BTreeSet};
    pub use alloc::string::{String, ToString};
    pub use alloc::vec::Vec;
    pub use alloc::{format, vec};
    pub use hashbrown::{HashMap, HashSet};
    pub use itertools::Itertools;
    pub use serde::{Deserialize, Serialize};

    pub(crate) use crate::words::*;

    pub fn is_false(flag: &bool) -> bool {
        !flag
    }
}

pub use api::{
    Act, Answer, Cause, Chooser, Endpoint, Error, FormPlan, Goal, Heard, LABEL_CAP, MAX_GOAL_BYTES, MAX_PARTS,
    ModelOptions, ModelUse, Next, Obstacle, Plan, Post, Resume, RunOptions, RunResult, RunState, Status,
    choose_by_rule, decide, extract_by_rule, labels_for_model, preview, run_task, run_with_model, verify,
    without_secrets,
};
pub use engine::single::act;
pub use engine::{
    ActEffect, Attempt, Batch, Choice, Effect, Fetch, Hearing, Milestone, Observed, Operation, PlannedWrite, Press,
    RefusalRecord, Reply, StepRecord, Table,
};
pub use page::{
    ActRequest, ActResult, Activity, Change, Control, Edge, FrameReport, FrameState, Narrowing, Op, PlannedField,
    Question, Refusal, Region, RegionKind, Request, Role, SelectOption, Snapshot, brief, change_text, inert, outline,
    page_text, problem_of, shows_password, wall,
};
pub use plan::{
    Kind, MAX_NESTING, MAX_PLAN_BYTES, MAX_STEPS, ModelReply, PlanError, Prompt, Requirement, Verb, plan_schema,
};

pub use policy::{Reach, Targeted, Visit, commits, reach};
pub use proof::{ChangedField, Check, Delivery, Edit, Evidence, Receipt, Verdict, Write, messages};
pub use recipe::{
    BoundRecipe, Gesture, GestureKind, Parameter, Recipe, RecipeError, Recording, Source, Typed, day_in, figure_in,
    value_beside,
};
pub use resolve::{Selection, goes_on, selection};
pub use words::{
    Date, FLOOR, Handover, Order, allowed_by, literal, names_in, names_value, nearly_names, read_date, resolve_date,
    risky, same_site, site_of,
};

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
