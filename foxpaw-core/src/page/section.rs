//! The part of a page that lies under a heading.

use core::ops::Range;

use super::{Control, Snapshot};
use crate::prelude::*;

/// A heading of the top frame, with the first control and the first region that follow it.
#[derive(Clone, Default, Deserialize)]
pub struct Section {
    pub name: String,
    level: u8,
    control: usize,
    region: usize,
}

/// Whether a title has all of a name's words.
pub fn is_titled(title: &str, name: &str) -> bool {
    let (own, wanted) = (content(title), content(name));
    !wanted.is_empty() && wanted.iter().all(|word| has_kind(&own, word))
}

impl Snapshot {
    /// The controls and the regions under each heading that `is_meant`, up to the next of its rank.
    pub(crate) fn under(&self, is_meant: &dyn Fn(&str) -> bool) -> Vec<(Range<usize>, Range<usize>)> {
        let whole = (self.controls.iter().take_while(|own| own.frame_id == 0).count(), self.regions.len());
        let reach = |(at, own): (usize, &Section)| {
            let next = self.sections[at + 1..].iter().find(|later| later.level <= own.level);
            let (control, region) = next.map_or(whole, |next| (next.control, next.region));
            (own.control..control, own.region..region)
        };
        self.sections.iter().enumerate().filter(|(_, own)| is_meant(&own.name)).map(reach).collect()
    }

    /// The controls of each section, group or dialog whose name `is_meant`.
    pub(crate) fn within(&self, is_meant: &dyn Fn(&str) -> bool) -> Vec<&Control> {
        let (headed, named) = (self.under(is_meant), self.regions.iter().map(|own| is_meant(&own.name)).collect_vec());
        let is_in = |(at, own): &(usize, &Control)| {
            headed.iter().any(|(controls, _)| controls.contains(at))
                || self.around(own.region).any(|(region, _)| named[region])
                || [&own.section, &own.group].into_iter().any(|name| !name.is_empty() && is_meant(name))
        };
        self.controls.iter().enumerate().filter(is_in).map(|(_, own)| own).collect()
    }

    /// The nearest heading before a control.
    pub(crate) fn heading_of(&self, control: &Control) -> Option<&str> {
        let at = self.controls.element_offset(control).filter(|_| control.frame_id == 0)?;
        self.sections.iter().rfind(|own| own.control <= at).map(|own| own.name.as_str())
    }
}
