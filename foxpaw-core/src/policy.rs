//! Whether an action looks, edits or writes, and whether the plan allows it. Only this module can make a permit.

pub(crate) mod gate;
pub(crate) mod permit;
pub(crate) mod press;
pub(crate) mod question;
pub(crate) mod reach;

pub use self::{gate::*, permit::*, press::*, question::*, reach::*};
