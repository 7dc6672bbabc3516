//! Why a run has stopped, as data, for a caller that offers a way on.

use crate::page::{Control, Snapshot};
use crate::prelude::*;

const MOST: usize = 12;

/// What a run has stopped at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Obstacle {
    /// No record, or no section, has the name.
    Record,
    /// Several have it.
    Tie,
    /// No field or button fits it.
    Control,
    /// A list has no such option.
    Option,
    /// The site has said no, in these words.
    Refusal,
}

/// Why a run has stopped, where a person might get past that.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cause {
    /// What it has stopped at.
    pub obstacle: Obstacle,
    /// The words that are at fault.
    pub name: String,
    /// What the page has in their place: records, fields or options.
    pub others: Vec<String>,
    /// The pages that were searched.
    pub looked: Vec<String>,
}

impl Cause {
    /// `part` is the first that nothing on the page has fitted.
    pub(super) fn of(reason: &Reason, part: &str, page: &Snapshot, secrets: &Secrets) -> Option<Self> {
        let fields = || page.controls.iter().filter(|own| (own.is_field() || own.is_toggle()) && !own.is_search());
        let (obstacle, name, others, looked): (_, &str, Vec<&str>, &[String]) = match reason {
            Reason::Withheld(why) | Reason::Unmet(why) | Reason::Both(_, why) => {
                return Self::of(why, part, page, secrets);
            }
            Reason::NotFound(name, near, looked) => {
                (Obstacle::Record, name, near.iter().map(|own| &**own).collect(), looked)
            }
            Reason::Several(name, all) => (Obstacle::Tie, name, all.iter().map(|own| &**own).collect(), &[]),
            Reason::NoControl | Reason::NothingFits(_) => {
                (Obstacle::Control, part, fields().map(Control::title).collect(), &[])
            }
            Reason::NoOption(list, name) => {
                let options = fields().filter(|own| own.title() == list).flat_map(Control::options);
                (Obstacle::Option, name, options.map(|own| &*own.label).collect(), &[])
            }
            _ => (Obstacle::Refusal, reason.quoted(), Vec::new(), &[]),
        };
        let others = others.into_iter().filter(|own| is_worded(own)).take(MOST).map(|own| secrets.scrub(own)).collect();
        let looked = looked.iter().map(|own| secrets.scrub(own)).collect();
        Some(Self { obstacle, name: secrets.scrub(&some(name)?), others, looked })
    }
}
