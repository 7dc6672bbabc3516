//! What came of a write: the page's answer, the record as it reads back, and the list of all that a run has written.

pub(crate) mod departure;
pub(crate) mod ledger;
pub(crate) mod outcome;
pub(crate) mod readback;
pub(crate) mod receipt;
pub(crate) mod review;
