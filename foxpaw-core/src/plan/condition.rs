//! Something that a page may or may not show.

use super::Row;
use crate::prelude::*;
use crate::words::compare::order;
use crate::words::{Calendars, contains, is_same};

#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    Is,
    Contains,
    Above,
    Below,
    Exists,
}

/// What a value must be.
#[derive(Clone, PartialEq)]
pub struct Test {
    pub relation: Relation,
    pub value: String,
    pub is_negated: bool,
}

impl Test {
    pub fn is(value: &str) -> Self {
        Self { relation: Relation::Is, value: value.into(), is_negated: false }
    }

    /// Whether `shown`, which stands under `label`, passes. `None` if the two cannot be compared.
    pub fn passes(&self, shown: &str, label: &str, calendars: Calendars) -> Option<bool> {
        let holds = match self.relation {
            Relation::Is => shown.lines().chain([shown]).any(|piece| is_same(&self.value, piece, label, calendars)),
            Relation::Contains | Relation::Exists => contains(shown, &self.value),
            Relation::Above => order(shown, &self.value, label, calendars)?.is_gt(),
            Relation::Below => order(shown, &self.value, label, calendars)?.is_lt(),
        };
        Some(holds != self.is_negated)
    }
}

#[derive(Clone)]
pub struct Claim {
    /// A label or a column; empty for the page, or the record, as a whole.
    pub of: String,
    pub row: Option<Row>,
    pub test: Test,
}

#[derive(Clone, Default)]
pub struct Condition {
    pub text: String,
    pub claims: Vec<Claim>,
    /// One of the claims is enough.
    pub any: bool,
}
