//! Something that a page may or may not show.

use super::Row;
use crate::prelude::*;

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
    /// Values that will do as well.
    pub others: Vec<String>,
    pub is_negated: bool,
}

impl Test {
    pub fn is(value: &str) -> Self {
        Self { relation: Relation::Is, value: value.into(), others: Vec::new(), is_negated: false }
    }

    /// Whether `shown`, which stands under `label`, passes. `None` if the two cannot be compared.
    pub fn passes(&self, shown: &str, label: &str, calendars: Calendars) -> Option<bool> {
        let holds = match self.relation {
            Relation::Is => {
                let is =
                    |value: &String| shown.lines().chain([shown]).any(|piece| is_same(value, piece, label, calendars));
                is(&self.value) || self.others.iter().any(is)
            }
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
    pub wait: Option<Wait>,
}

/// How a condition is waited for.
#[derive(Clone, Copy)]
pub struct Wait {
    pub seconds: u32,
    /// The page is loaded again now and then, though it has scripts that could bring the change.
    pub reloads: bool,
}
