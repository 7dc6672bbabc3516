//! What came of a write. Only evidence settles one: the request that carried it, and the record that shows it.

pub(crate) mod change;
pub(crate) mod checks;
pub(crate) mod departure;
pub(crate) mod ledger;
mod meant;
pub(crate) mod outcome;
pub(crate) mod pressed;
pub(crate) mod receipt;
pub(crate) mod refusal;
mod request;
pub(crate) mod review;
pub(crate) mod values;

pub use self::{
    change::*, checks::*, departure::*, ledger::*, outcome::*, pressed::*, receipt::*, request::*, review::*, values::*,
};
