//! Words, as data. Phrases are folded: lower case, with no accents, apostrophes or punctuation.

/// Each row names a list of phrases, with bars between them.
macro_rules! table {
    ($($(#[$doc:meta])* $name:ident = $phrases:literal;)*) => { $($(#[$doc])* pub const $name: Phrases = Phrases($phrases);)* };
}

mod chores;
mod controls;
mod fields;
mod goals;
mod grammar;
mod intents;
mod literal;
mod messages;
mod pages;
mod units;

pub use self::{
    chores::*, controls::*, fields::*, goals::*, grammar::*, intents::*, literal::*, messages::*, pages::*, units::*,
};
