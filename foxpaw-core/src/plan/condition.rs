//! Something that a page may or may not show.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::target::Subject;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Test {
    Is,
    Contains,
    Above,
    Below,
    Exists,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Claim {
    /// A label or a column; empty for the page, or the record, as a whole.
    pub of: String,
    pub row: Option<Subject>,
    pub test: Test,
    pub value: String,
    pub is_negated: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Condition {
    pub text: String,
    pub claims: Vec<Claim>,
    /// One of the claims is enough.
    pub any: bool,
}
