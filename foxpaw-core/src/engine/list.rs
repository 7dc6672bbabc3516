//! Goes through all of a list: by its pages, its "load more", or by scrolling one that draws only what is in view.

use alloc::collections::BTreeSet;

use super::act::act;
use super::{Action, Done, Made, Run};
use crate::page::{APPEAR_MS, Op, Snapshot};
use crate::policy::Warrant;
use crate::prelude::*;
use crate::resolve::{Record, rows};
use crate::words::{Reason, fold, has_phrase, hash, ticks};

/// The most pages of one list.
const MOST_PAGES: usize = 2000;
/// How long the next rows get to come.
const ROWS_MS: f64 = 3000.0;

#[derive(PartialEq)]
pub enum End {
    /// The visitor has seen enough.
    Stopped,
    Complete,
    Incomplete,
}

/// A page of a list.
pub struct Batch<'a> {
    pub page: &'a Snapshot,
    pub rows: &'a [usize],
    /// It may show rows of earlier batches again.
    pub overlaps: bool,
}

pub struct List<'a> {
    /// Its rows on a page.
    pub rows_of: &'a dyn Fn(&Snapshot) -> Vec<usize>,
    /// Every row is wanted, so it is scrolled even where nothing shows that more would come.
    pub is_thorough: bool,
}

fn mark(page: &Snapshot, rows: &[usize]) -> u32 {
    hash(
        &rows
            .iter()
            .flat_map(|at| &page.regions[*at].cells)
            .map(String::as_str)
            .filter(|cell| !ticks(cell))
            .collect::<String>(),
    )
}

/// "Next" on the page of one record leads to another record, which has a heading of its own.
fn is_same_list(first: &Snapshot, page: &Snapshot) -> bool {
    let counts = |heading: &String| ["page", "of"].iter().any(|word| has_phrase(&fold(heading), word));
    first
        .headings
        .first()
        .zip(page.headings.first())
        .is_none_or(|(a, b)| a == b || counts(b) || counts(a) || page.records().any(|(_, row)| row.title() == b))
}

impl List<'_> {
    /// Makes a move, and waits up to `ms` for other rows. Says whether they came.
    async fn turn(&self, run: &mut Run, action: Action, ms: f64) -> Done<bool> {
        let before = run.page();
        let was = mark(&before, &(self.rows_of)(&before));
        run.log.allow(1);
        if act(run, action).await? == Made::Again {
            return Ok(true);
        }
        loop {
            let page = run.browser.loaded().await?;
            if !is_same_list(&before, &page) && page.url != before.url {
                return run.go(&before.url).await.map(|_| false);
            }
            let rows = (self.rows_of)(&page);
            let has_come = !rows.is_empty() && mark(&page, &rows) != was;
            if has_come || !run.browser.wait(if page.is_scripted() { ms } else { 0.0 }).await? {
                return Ok(has_come);
            }
        }
    }

    async fn rewind(&self, run: &mut Run) -> Done {
        let mut seen = BTreeSet::new();
        loop {
            let page = run.browser.loaded().await?;
            let back = rows::backward(&page)
                .map(|way| Action::click(way, Warrant::Look))
                .filter(|own| run.allows(own) && !run.is_dry());
            let Some(back) =
                back.filter(|_| seen.len() < MOST_PAGES && seen.insert(mark(&page, &(self.rows_of)(&page))))
            else {
                return Ok(());
            };
            self.turn(run, back, APPEAR_MS).await?;
        }
    }

    /// Shows each page to `visit`, from the first, until that says that it has seen enough.
    pub async fn walk(&self, run: &mut Run, visit: &mut dyn FnMut(Batch) -> Result<bool, Reason>) -> Done<End> {
        self.rewind(run).await?;
        let (mut seen, mut overlaps, mut has_turned) = (BTreeSet::new(), false, false);
        while seen.len() < MOST_PAGES {
            let page = run.page();
            let rows = (self.rows_of)(&page);
            if seen.insert(mark(&page, &rows)) && visit(Batch { page: &page, rows: &rows, overlaps })? {
                return Ok(End::Stopped);
            }
            let way = rows::onward(&page, seen.len());
            let may_scroll = !has_turned && ((self.is_thorough && page.is_scripted()) || rows::scrolls(&page, &rows));
            let scroll = || {
                rows::bottom(&page, &rows)
                    .filter(|_| may_scroll)
                    .map(|row| Action::with(&row, Op::Scroll, "page", Warrant::Look))
            };
            let Some(action) = way.map(|way| Action::click(way, Warrant::Look)).or_else(scroll) else {
                return Ok(if page.cut { End::Incomplete } else { End::Complete });
            };
            if !run.allows(&action) || run.is_dry() {
                return Ok(End::Incomplete);
            }
            overlaps = way.is_none_or(rows::loads_more);
            has_turned |= !overlaps;
            let patience = if way.is_some() { ROWS_MS } else { f64::from(self.is_thorough) * APPEAR_MS / 4.0 };
            let (has_come, stale) = (self.turn(run, action, patience).await?, run.log.stale > 0);
            let now = run.page();
            if !has_come || (!stale && seen.contains(&mark(&now, &(self.rows_of)(&now)))) {
                // A "Next" that changes nothing is the last page's; a "Load more" that does may have failed.
                let has_failed = run.browser.seen.activity.requests.iter().any(|own| own.failed || own.status >= 400)
                    || now.frame(0).and_then(|frame| frame.status) >= Some(400)
                    || (self.rows_of)(&now).is_empty()
                    || (way.is_some() && overlaps && rows::onward(&now, 0).is_some());
                return Ok(if has_failed { End::Incomplete } else { End::Complete });
            }
        }
        Ok(End::Incomplete)
    }
}

/// Brings a record's row up, on whichever page of its list it now is. It is absent if the end is `Complete`.
pub async fn seek(run: &mut Run, record: &Record, is_here: &dyn Fn(&Snapshot) -> bool) -> Done<End> {
    let page = run.browser.loaded().await?;
    let rows = record.rows(&page);
    if is_here(&page) {
        return Ok(End::Stopped);
    }
    if !rows::continues(&page, &rows) {
        return Ok(End::Complete);
    }
    if let Some(row) = rows::bottom(&page, &rows).filter(|_| rows::scrolls(&page, &rows)) {
        run.log.allow(1);
        act(run, Action::with(&row, Op::Scroll, "top", Warrant::Look)).await?;
    }
    List { rows_of: &|page| record.rows(page), is_thorough: false }
        .walk(run, &mut |batch| Ok(is_here(batch.page)))
        .await
}

/// The same, from any page. Says whether it is showing.
pub async fn return_to(run: &mut Run, record: &Record) -> Done<bool> {
    let is_here = |page: &Snapshot| record.locate(page).is_some();
    let page = run.browser.loaded().await?;
    if let Some(list) =
        record.list.as_ref().filter(|list| !is_here(&page) && (**list != page.url || record.rows(&page).is_empty()))
    {
        run.go(list).await?;
        while record.rows(&run.page()).is_empty() && run.browser.calm(APPEAR_MS).await? {}
    }
    Ok(seek(run, record, &is_here).await? == End::Stopped)
}
