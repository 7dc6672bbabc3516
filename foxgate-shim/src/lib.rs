//! Rules on an agent's actions: grants say what it may do, a person approves the risky ones, and each approval
//! is a token that is good once. Enforcing a decision is the caller's job.
//!
//! The crate does no I/O and reads no clock. Each operation is a [`machine::Step`] that asks for [`Effect`]s.
//! Run the operations of one gate one at a time.
//!
//! ```
//! use foxgate_shim::{Decision, Effect, Gate, Reply, Scope, SigningKey, Tool};
//! use serde_json::json;
//!
//! let gate = Gate::builder([("send_form", Tool::new(Scope::Submit))]).build()?;
//! let (key, mut stored, mut counter) = (SigningKey::new([7; 32]), std::collections::HashMap::new(), 0);
//! let mut world = |effect| match effect {
//!     Effect::Load(shelf) => Reply::Loaded(stored.get(&shelf).cloned()),
//!     Effect::Save(shelf, json) => { stored.insert(shelf, json); Reply::Done }
//!     Effect::Now => Reply::Time(1_000.0),
//!     Effect::Random => { counter += 1; Reply::Random([counter; 16]) } // Use the system's generator.
//!     other => key.answer(&other),
//! };
//!
//! gate.add_grant(json!({ "scope": "submit", "domains": ["shop.test"] })).run(&mut world)?;
//! let action = json!({ "tool": "send_form", "args": { "qty": 2 }, "domain": "shop.test", "scope": "submit" });
//! let Decision::Ask { request_id, .. } = gate.check(action.clone()).run(&mut world) else { panic!() };
//! let token = gate.approve(&request_id).run(&mut world)?;
//! assert!(matches!(gate.redeem(&token, action.clone()).run(&mut world), Decision::Allow { .. }));
//! assert!(matches!(gate.redeem(&token, action).run(&mut world), Decision::Deny { .. }));
//! # Ok::<(), foxgate_shim::Error>(())
//! ```
#![no_std]

extern crate alloc;

mod action;
mod canonical;
mod decision;
mod effect;
mod error;
mod gate;
mod grant;
mod host;
mod input;
mod ledger;
pub mod machine;
mod rule;
mod token;
mod visible;

pub use action::{Action, Money, Scope, Tool};
pub use canonical::Canonical;
pub use decision::{Decision, DecisionEvent, DenyReason, EventKind};
pub use effect::{Effect, Reply, Shelf};
pub use error::{Error, ErrorCode};
pub use gate::{Gate, GateBuilder, Operation};
pub use grant::{Approval, Grant};
pub use host::{Host, Pattern, Suffixes, is_under, parse_site};
pub use input::Input;
pub use ledger::{ApprovalRequest, RequestStatus};
pub use rule::{Rule, RuleEffect};
pub use token::SigningKey;
pub use visible::{VisibleAction, visible_action, visible_value};
