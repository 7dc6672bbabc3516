//! Lends one site's login to a container of its own, fences that container's traffic, and takes the login back.
//!
//! The crate does no I/O and reads no clock. Each operation of a [`Lender`] asks for [`Effect`]s, and survives
//! being dropped between any two: the next [`Lender::sweep`] finishes or undoes it. A [`Wire`] holds loans to their
//! scope by what they send.
//!
//! ```
//! use foxlend_core::{Config, Effect, LendOptions, Lender, Reply, Request, Scope, Verdict};
//!
//! // A stand-in for the public suffix list, and for a browser in which everything works.
//! let suffixes = |host: &str| Some(host.trim_start_matches("www.").to_owned());
//! let browser = |effect| match effect {
//!     Effect::Now => Reply::Time(0.0),
//!     Effect::Random => Reply::Random([7; 12]),
//!     Effect::LoadRecord => Reply::Record(None),
//!     Effect::HasHostAccess | Effect::SwitchOff(_) => Reply::Yes(true),
//!     Effect::CreateContainer { .. } => Reply::Id("firefox-container-9".into()),
//!     Effect::GetContainer(_) => Reply::Containers(vec![]),
//!     Effect::GetCookies { .. } => Reply::Cookies(vec![]),
//!     Effect::AddGrant(_) => Reply::Id("grant".into()),
//!     Effect::OpenTab { .. } => Reply::Tab(1),
//!     Effect::ListTabs(_) => Reply::Tabs(vec![]),
//!     _ => Reply::Done,
//! };
//!
//! let lender = Lender::new(Config::default(), suffixes);
//! let loan = lender.lend(LendOptions::new("www.bank.test", Scope::Read, 60_000.0)).run(browser)?;
//! let judge = |url| lender.judge(&Request::new(url, "firefox-container-9"), 1.0);
//! assert_eq!(judge("https://bank.test/statements"), Verdict::Allow);
//! assert!(matches!(judge("https://evil.test/"), Verdict::Block(_)));
//!
//! assert!(lender.revoke(&loan.id).run(browser)?);
//! assert!(matches!(judge("https://bank.test/"), Verdict::Block(_)));
//! # Ok::<(), foxlend_core::Error>(())
//! ```
#![no_std]

extern crate alloc;

mod book;
mod cookie;
mod cookie_plan;
mod effect;
mod error;
mod guard;
mod lender;
mod loan;
mod options;
mod site;
mod target;
mod wire;

pub use cookie::{Cookie, CookieWrite, PartitionKey, Secret};
pub use cookie_plan::{CookiePlan, CopyOptions, SkipReason, SkippedCookie, plan_copy};
pub use effect::{Container, Effect, Event, GrantTerms, Reply, RevokeReason, Setting, StorageCopy, Tab};
pub use error::{Error, ErrorCode};
pub use foxgate_shim::machine::{Fault, Paused, Step};
pub use foxgate_shim::{Host, Scope, Suffixes};
pub use guard::{Blocked, Reason, Request, Standing, Verdict, judge};
pub use lender::{Change, Config, Lender, Operation, is_private};
pub use loan::{Loan, LoanState, Match, StorageReport};
pub use options::LendOptions;
pub use site::{domain_by_default_rule, host_of, loan_patterns, site_of};
pub use wire::{
    AgentStep, Body, Hold, MAX_BODY_BYTES, MAX_HOLD_MS, Outgoing, Passage, Receipt, Shape, Wire, WriteAnswer,
    WriteReason, WriteRule, scope_includes,
};
