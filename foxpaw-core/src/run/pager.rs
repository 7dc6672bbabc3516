//! Goes through all of a list: by its pages, its "load more", or by scrolling one that draws only what is in view.

use alloc::collections::BTreeSet;
use alloc::string::String;

use serde::{Deserialize, Serialize};

use super::action::Action;
use super::desk::{APPEAR_MS, Scene};
use super::phase::Turn;
use crate::page::action::Op;
use crate::page::snapshot::Snapshot;
use crate::policy::gate::Warrant;
use crate::resolve::rows;
use crate::words::text::hash;

/// The most pages of one list.
pub const MOST_PAGES: usize = 2000;
/// How long the next rows get to come.
const ROWS_MS: f64 = 3000.0;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Last {
    #[default]
    Nothing,
    Rewound,
    Turned,
    Extended,
    Scrolled,
}

/// What a page of the list is to those before it.
#[derive(PartialEq)]
pub enum Batch {
    /// All of its rows are new.
    Fresh,
    /// It may show earlier rows again.
    Overlapping,
    /// It has been seen.
    Seen,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Pager {
    seen: BTreeSet<u32>,
    last: Last,
    /// It has come to the list's end.
    pub is_complete: bool,
    is_stuck: bool,
}

fn mark(page: &Snapshot, list: &[usize]) -> u32 {
    hash(
        &list
            .iter()
            .filter_map(|at| page.regions.get(*at))
            .flat_map(|row| &row.cells)
            .map(String::as_str)
            .collect::<String>(),
    )
}

impl Pager {
    /// Waits for the rows that the last move should bring, and says how they stand to the earlier ones.
    pub fn arrive(&mut self, scene: &mut Scene, list: &[usize]) -> Result<Batch, Turn> {
        let page = scene.page;
        scene.await_load()?;
        let rewind = rows::first_page(page)
            .filter(|_| self.last == Last::Nothing)
            .map(|first| Action::click(first, Warrant::Look));
        if let Some(rewind) = rewind.filter(|action| scene.allows(action)) {
            self.last = Last::Rewound;
            return Err(rewind.into());
        }
        let mark = mark(page, list);
        if self.seen.contains(&mark) || (list.is_empty() && self.last != Last::Nothing) {
            scene.wait(if self.last == Last::Scrolled {
                APPEAR_MS / 4.0
            } else if scene.is_scripted() {
                ROWS_MS
            } else {
                0.0
            })?;
            // A "Next" that changes nothing is the last page's; a "Load more" that does may have failed.
            let has_failed = scene.desk.seen.activity.requests.iter().any(|own| own.failed || own.status >= 400)
                || page.frame(0).and_then(|frame| frame.status) >= Some(400);
            (self.is_stuck, self.is_complete) = (
                true,
                !has_failed && !list.is_empty() && (self.last != Last::Extended || rows::onward(page, 0).is_none()),
            );
            return Ok(Batch::Seen);
        }
        self.seen.insert(mark);
        Ok(if matches!(self.last, Last::Extended | Last::Scrolled) { Batch::Overlapping } else { Batch::Fresh })
    }

    /// Gives the move to the next rows as an early turn. At the list's end, it lets the caller go on.
    pub fn advance(&mut self, scene: &mut Scene, list: &[usize]) -> Result<(), Turn> {
        let page = scene.page;
        if self.is_stuck || self.seen.len() >= MOST_PAGES {
            return Ok(());
        }
        scene.desk.log.allow(1);
        let (last, action) = match rows::onward(page, self.seen.len()) {
            Some(way) => (
                if rows::loads_more(way) { Last::Extended } else { Last::Turned },
                Some(Action::click(way, Warrant::Look)),
            ),
            None => (
                Last::Scrolled,
                rows::bottom(page, list)
                    .filter(|_| scene.is_scripted() && self.last != Last::Turned)
                    .map(|row| Action::with(&row, Op::Scroll, "page", Warrant::Look)),
            ),
        };
        self.is_complete = action.is_none() && !page.cut;
        let Some(action) = action.filter(|action| scene.allows(action) && !scene.desk.terms.is_dry) else {
            return Ok(());
        };
        self.last = last;
        Err(action.into())
    }
}
