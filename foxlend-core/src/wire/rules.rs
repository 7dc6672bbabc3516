//! The shapes that the user has allowed for good.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::{Shape, scope_includes};
use crate::{Error, ErrorCode, Scope};

/// The shapes of version 1 have no keys.
const VERSION: u32 = 2;
/// Past this, "always" lets a request through once.
const MOST_RULES: usize = 1000;

/// Lets requests of one shape through without a question.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct WriteRule {
    /// No other rule has had this number.
    pub id: u32,
    /// The site whose loans it holds for.
    pub site: String,
    /// The scope of the loan that it was made in. It does not hold for a loan with less.
    pub scope: Scope,
    /// What it lets through.
    pub shape: Shape,
    /// When it was made, in epoch milliseconds.
    pub created_at: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rules {
    version: u32,
    last_id: u32,
    rules: Vec<WriteRule>,
}

impl Default for Rules {
    fn default() -> Self {
        Self { version: VERSION, last_id: 0, rules: Vec::new() }
    }
}

impl Rules {
    pub fn open(json: &str) -> Result<Self, Error> {
        let malformed = "The stored rules are malformed or from a later version, and were left as they are";
        let rules = serde_json::from_str::<Self>(json).ok().filter(|rules| rules.version <= VERSION);
        rules.map(|rules| Self { version: VERSION, ..rules }).ok_or_else(|| ErrorCode::StorageError.because(malformed))
    }

    pub fn all(&self) -> &[WriteRule] {
        &self.rules
    }

    pub fn cover(&self, site: &str, scope: Scope, shape: &Shape) -> bool {
        self.rules.iter().any(|rule| rule.shape.covers(shape) && rule.site == site && scope_includes(scope, rule.scope))
    }

    pub fn add(&mut self, site: &str, scope: Scope, shapes: Vec<Shape>, created_at: f64) {
        for shape in shapes {
            if !self.cover(site, scope, &shape) && self.rules.len() < MOST_RULES {
                self.last_id = self.last_id.wrapping_add(1);
                self.rules.push(WriteRule { id: self.last_id, site: site.into(), scope, shape, created_at });
            }
        }
    }

    pub fn remove(&mut self, id: u32) -> bool {
        self.rules.iter().position(|rule| rule.id == id).map(|at| self.rules.remove(at)).is_some()
    }
}
