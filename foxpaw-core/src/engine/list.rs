//! Goes through all of a list: by its pages, its "load more", or by scrolling one that draws only what is in view.

use super::{Action, BUSY_MS, Done, Made, Run, act};
use crate::page::{APPEAR_MS, Op, Request, Snapshot};
use crate::policy::Warrant;
use crate::prelude::*;
use crate::resolve::{Record, Seam, Slot, Total, rows, text_of, total};

/// The most pages of one list, and the most times that it is scrolled or turned.
const MOST_PAGES: usize = 2000;
const MOST_MOVES: usize = 20_000;
/// How long the next rows get to come.
const ROWS_MS: f64 = 3000.0;
const LOW_PX: i32 = 400;

#[derive(PartialEq)]
pub enum End {
    /// The visitor has seen enough.
    Stopped,
    Complete,
    Incomplete(Reason),
}

pub struct List<'a> {
    /// Its rows on a page.
    pub rows_of: &'a dyn Fn(&Snapshot) -> Vec<usize>,
    pub care: Care,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Care {
    /// It is scrolled only if it is long, and not waited for.
    Quick,
    /// Every row is wanted, so it is scrolled and waited for even where nothing shows that more would come.
    Thorough,
    /// Besides, any count of its kind of record that the page gives must be met.
    Exact,
}

/// How far a list has been gone through.
#[derive(Default)]
pub struct Walk {
    pub seam: Seam,
    /// What each of its pages said as it came.
    pages: BTreeSet<u32>,
    moves: usize,
    total: Option<Total>,
    /// The view in hand has come by scrolling.
    is_scrolled: bool,
    has_turned: bool,
    /// A request for more has failed since rows last came.
    is_refused: bool,
    /// It draws only the rows that are in view.
    is_hollow: bool,
}

#[derive(PartialEq)]
pub enum Turned {
    Rows,
    Nothing,
    /// The page had changed, so no move was made.
    Again,
}

fn mark(page: &Snapshot, rows: &[usize]) -> u32 {
    rows.iter().fold(0, |sum: u32, at| sum.rotate_left(1) ^ text_of(&page.regions[*at]))
}

/// "Next" on the page of one record leads to another record, which has a heading of its own.
fn is_same_list(first: &Snapshot, page: &Snapshot) -> bool {
    let counts = |heading: &String| ["page", "of"].iter().any(|word| has_phrase(&fold(heading), word));
    let Some((a, b)) = first.headings.first().zip(page.headings.first()) else { return true };
    a == b || counts(b) || counts(a) || page.records().any(|(_, row)| row.title() == b)
}

impl End {
    pub fn or_fail(self) -> Result<Self, Reason> {
        if let Self::Incomplete(reason) = self { Err(reason) } else { Ok(self) }
    }
}

impl Walk {
    /// Gives each row that is showing its place in the whole list.
    pub fn take(&mut self, page: &Snapshot, rows: &[usize]) -> Vec<Slot> {
        // A list that says nothing of its total on its first page is not asked on each.
        if self.total.is_some() || self.moves == 0 {
            self.total = total(page, rows).or(self.total);
        }
        self.is_hollow |= rows::scroll_of(page, rows).is_hollow;
        self.seam.take(page, rows, self.is_scrolled)
    }

    fn note(&mut self, run: &Run, turned: &Turned) {
        let has_failed =
            |own: &Request| (own.failed || own.status >= 400) && site_of(&own.url) == site_of(&run.browser.page.url);
        self.is_refused =
            *turned != Turned::Rows && (self.is_refused || run.browser.seen.activity.requests.iter().any(has_failed));
    }

    fn shortfall(&self, care: Care) -> Option<Reason> {
        let total = self.total.filter(|own| (own.is_firm || care == Care::Exact) && self.seam.count < own.count)?;
        Some(Reason::FewerRows(self.seam.count, total.count))
    }
}

impl List<'_> {
    /// Waits up to `ms` for other rows than those of `before`, and for longer while the page says that it gets them.
    async fn await_rows(&self, run: &mut Run, before: &Snapshot, ms: f64) -> Done<Turned> {
        let view = |page: &Snapshot| {
            let rows = (self.rows_of)(page);
            Some((mark(page, &rows), rows.len(), page.regions[*rows.last()?].index, page.regions[rows[0]].top / 20))
        };
        let was = view(before);
        loop {
            let page = run.browser.loaded().await?;
            if !is_same_list(before, &page) && page.url != before.url {
                return run.go(&before.url).await.map(|_| Turned::Nothing);
            }
            let (now, is_loading) = (view(&page), page.is_scripted() && rows::is_fetching(&page));
            let is_other = |(a, b): ((u32, usize, Option<u32>, i32), _)| {
                if self.is_hollow(before) { a != b } else { (a.0, a.1) != (b.0, b.1) }
            };
            if now.is_some() && now.zip(was).is_none_or(is_other) {
                return Ok(Turned::Rows);
            }
            let ms = if is_loading && self.care != Care::Quick {
                BUSY_MS
            } else if is_loading {
                ROWS_MS
            } else {
                ms
            };
            if !run.browser.wait(if page.is_scripted() { ms } else { 0.0 }).await? {
                return Ok(Turned::Nothing);
            }
        }
    }

    fn is_hollow(&self, page: &Snapshot) -> bool {
        rows::scroll_of(page, &(self.rows_of)(page)).is_hollow
    }

    pub async fn turn(&self, run: &mut Run, action: Action, ms: f64) -> Done<Turned> {
        let before = run.page();
        run.log.allow(1);
        match act(run, action).await? {
            Made::Again => Ok(Turned::Again),
            _ => self.await_rows(run, &before, ms).await,
        }
    }

    async fn scroll(&self, run: &mut Run, how: &str, ms: f64) -> Done<Turned> {
        let Some(row) = rows::bottom(&run.page(), &(self.rows_of)(&run.page())) else { return Ok(Turned::Nothing) };
        self.turn(run, Action::with(&row, Op::Scroll, how, Warrant::Look), ms).await
    }

    async fn go_to_top(&self, run: &mut Run) -> Done {
        let (page, rows) = (run.page(), (self.rows_of)(&run.page()));
        // Rows that begin far down may have others above them, which take a moment to be drawn.
        let is_low = rows.iter().all(|at| page.regions[*at].top > LOW_PX);
        if !run.is_dry() && !rows::scroll_of(&page, &rows).is_at_top {
            self.scroll(run, "top", if is_low { APPEAR_MS / 2.0 } else { 0.0 }).await?;
        }
        Ok(())
    }

    /// Goes to the top of its first page.
    pub async fn begin(&self, run: &mut Run) -> Done<Walk> {
        let mut seen = BTreeSet::new();
        loop {
            let page = run.browser.loaded().await?;
            let back = rows::backward(&page).map(|way| Action::click(way, Warrant::Look));
            let is_due = !run.is_dry() && seen.len() < MOST_PAGES && seen.insert(mark(&page, &(self.rows_of)(&page)));
            let Some(back) = back.filter(|own| is_due && run.allows(own)) else { break };
            self.turn(run, back, APPEAR_MS).await?;
        }
        self.go_to_top(run).await?;
        Ok(Walk { pages: [mark(&run.page(), &(self.rows_of)(&run.page()))].into(), ..Walk::default() })
    }

    /// Scrolls past the rows that are drawn, and then to the very end, where a feed may first ask for more.
    async fn scroll_on(&self, run: &mut Run, walk: &mut Walk, is_last: bool) -> Done<Turned> {
        let is_short = is_last && walk.shortfall(self.care).is_some();
        let (ms, mut has_stayed) = (if self.care == Care::Quick { 0.0 } else { APPEAR_MS / 4.0 }, false);
        for how in ["page", "stay", "end", "stay"] {
            let page = run.page();
            // A background tab hears only at its next frame of what has come into view.
            let is_late = self.care != Care::Quick && page.frame(0).is_some_and(|frame| frame.hidden);
            let is_due = if how == "stay" {
                is_late && !core::mem::replace(&mut has_stayed, true)
            } else {
                !rows::scroll_of(&page, &(self.rows_of)(&page)).is_at_end
            };
            if !is_due {
                continue;
            }
            has_stayed = how == "stay";
            let was_hollow = self.is_hollow(&run.page());
            let turned = self.scroll(run, how, if was_hollow { APPEAR_MS } else { ms }).await?;
            walk.note(run, &turned);
            if turned != Turned::Nothing {
                return Ok(turned);
            }
        }
        self.await_rows(run, &run.page(), if is_short { ROWS_MS } else { 0.0 }).await
    }

    /// Why a list that gives no more rows may still have some.
    fn end(&self, run: &Run, walk: &Walk, has_failed: bool) -> End {
        let page = run.page();
        let is_refused = walk.is_refused && walk.total.is_none_or(|own| !own.is_firm);
        let is_stuck = self.care != Care::Quick && page.is_scripted() && rows::is_fetching(&page);
        let is_lost = has_failed || is_refused || is_stuck || page.cut || walk.seam.has_jumped;
        walk.shortfall(self.care).or(is_lost.then_some(Reason::Incomplete)).map_or(End::Complete, End::Incomplete)
    }

    /// Brings other rows up, or else says how the list has ended.
    pub async fn advance(&self, run: &mut Run, walk: &mut Walk) -> Done<Option<End>> {
        while walk.pages.len() < MOST_PAGES && walk.moves < MOST_MOVES {
            let page = run.page();
            let (rows, is_last) = ((self.rows_of)(&page), rows::onward(&page, walk.pages.len()).is_none());
            let is_feed = is_last
                && !walk.has_turned
                && page.is_scripted()
                && (self.care != Care::Quick || rows::scrolls(&page, &rows));
            let scrolls = is_feed || self.is_hollow(&page);
            if run.is_dry() && (scrolls || !is_last) {
                break;
            }
            walk.is_scrolled = scrolls && self.scroll_on(run, walk, is_last).await? != Turned::Nothing;
            walk.moves += usize::from(scrolls || !is_last);
            let page = run.page();
            let way = match rows::onward(&page, walk.pages.len()) {
                _ if walk.is_scrolled => return Ok(None),
                None => return Ok(Some(self.end(run, walk, false))),
                Some(way) => way,
            };
            let (action, lengthens) = (Action::click(way, Warrant::Look), rows::loads_more(way));
            if !run.allows(&action) {
                break;
            }
            let turned = self.turn(run, action, ROWS_MS).await?;
            walk.note(run, &turned);
            if turned == Turned::Again {
                continue;
            } else if turned == Turned::Rows && !lengthens && walk.is_hollow {
                self.go_to_top(run).await?;
            }
            let (now, rows) = (run.page(), (self.rows_of)(&run.page()));
            if turned == Turned::Rows && walk.pages.insert(mark(&now, &rows)) {
                (!lengthens).then(|| walk.seam.turn());
                walk.has_turned |= !lengthens;
                return Ok(None);
            }
            // A "Next" that changes nothing is the last page's; a "Load more" that does may have failed.
            let has_failed = now.status() >= 400 || rows.is_empty() || (lengthens && rows::onward(&now, 0).is_some());
            return Ok(Some(self.end(run, walk, has_failed)));
        }
        Ok(Some(End::Incomplete(Reason::Incomplete)))
    }

    /// Shows each row to `visit` once, from the first, until that says that it has seen enough.
    pub async fn walk(&self, run: &mut Run, visit: Visit<'_>) -> Done<End> {
        let mut walk = self.begin(run).await?;
        loop {
            let page = run.page();
            let slots = walk.take(&page, &(self.rows_of)(&page));
            if visit(&page, &slots.iter().filter(|own| own.is_new).map(|own| own.at).collect_vec())? {
                return Ok(End::Stopped);
            } else if let Some(end) = self.advance(run, &mut walk).await? {
                return Ok(end);
            }
        }
    }
}

/// Brings a record's row up, on whichever page of its list it now is. It is absent if the end is `Complete`.
pub async fn seek(run: &mut Run, record: &Record, is_here: &dyn Fn(&Snapshot) -> bool) -> Done<End> {
    let page = run.browser.loaded().await?;
    if is_here(&page) {
        return Ok(End::Stopped);
    } else if !rows::continues(&page, &record.rows(&page)) {
        return Ok(End::Complete);
    }
    List { rows_of: &|page| record.rows(page), care: Care::Quick }.walk(run, &mut |page, _| Ok(is_here(page))).await
}

/// The same, from any page. Says whether it is showing.
pub async fn return_to(run: &mut Run, record: &Record) -> Done<bool> {
    let is_here = |page: &Snapshot| record.locate(page).is_some();
    let page = run.browser.loaded().await?;
    let is_away = |list: &&String| !is_here(&page) && (**list != page.url || record.rows(&page).is_empty());
    if let Some(list) = record.list.as_ref().filter(is_away) {
        run.go(list).await?;
        while record.rows(&run.page()).is_empty() && run.browser.calm(APPEAR_MS).await? {}
    }
    Ok(seek(run, record, &is_here).await? == End::Stopped)
}

/// Is shown each page of a list with its rows, and says whether to stop there.
type Visit<'a> = &'a mut dyn FnMut(&Snapshot, &[usize]) -> Result<bool, Reason>;
