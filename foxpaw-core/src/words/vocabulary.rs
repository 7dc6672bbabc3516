//! Words, as data. Phrases are folded: lower case, with no accents, apostrophes or punctuation.

pub mod chores;
pub mod fields;
pub mod goals;
pub mod literal;
pub mod messages;
pub mod pages;
pub mod units;
