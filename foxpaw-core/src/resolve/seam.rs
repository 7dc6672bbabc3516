//! Joins the views of a list that is scrolled or lengthened, so that each row is counted once, and equal rows each.

use crate::page::{Region, Snapshot};
use crate::prelude::*;

const LEAST_SPAN_PX: u32 = 600;

#[derive(Clone, Copy)]
struct Mark {
    text: u32,
    node: u32,
    top: i32,
    index: Option<u32>,
    slot: usize,
}

/// A row of the page in hand.
#[derive(Clone, Copy)]
pub struct Slot {
    /// Its place among the page's regions, and in the whole list.
    pub at: usize,
    pub slot: usize,
    pub is_new: bool,
}

#[derive(Default)]
pub struct Seam {
    /// The rows of the list's current page so far, and those of the last view.
    known: Vec<Mark>,
    last: Vec<Mark>,
    pub count: usize,
    /// A view has had no row in common with the one before it.
    pub has_jumped: bool,
}

/// What a row says, without the cells that change by themselves.
pub fn text_of(row: &Region) -> u32 {
    row.cells.iter().filter(|cell| !ticks(cell)).fold(0, |sum: u32, cell| sum.rotate_left(5) ^ hash(cell))
}

/// A grid that reuses its rows has them in any order in the document.
pub fn in_order(page: &Snapshot, rows: &[usize]) -> Vec<usize> {
    let (mut rows, region) = (rows.to_vec(), |at: &usize| &page.regions[*at]);
    if rows.iter().all(|at| region(at).index.is_some()) {
        rows.arrange_by_key(|at| region(at).index);
    } else if rows.iter().map(|at| region(at).top).collect::<HashSet<_>>().len() == rows.len()
        && rows.iter().any(|at| region(at).scroll.is_some_and(|own| own.is_hollow))
    {
        rows.arrange_by_key(|at| region(at).top);
    }
    rows
}

impl Seam {
    /// The next view is another page, which repeats no row.
    pub fn turn(&mut self) {
        (self.known, self.last) = Default::default();
    }

    /// By the grid's own numbers, unless those only count what is drawn.
    fn by_index(&self, view: &[Mark]) -> Option<Vec<Option<usize>>> {
        let known: HashMap<u32, usize> =
            self.known.iter().zip(0..).map(|(own, at)| Some((own.index?, at))).collect::<Option<_>>()?;
        let twins: Vec<Option<usize>> =
            view.iter().map(|own| Some(known.get(&own.index?).copied())).collect::<Option<_>>()?;
        let is_same = |(own, twin): (&Mark, &Option<usize>)| twin.is_some_and(|at| self.known[at].text == own.text);
        let goes_on = view.first()?.index == self.known.last()?.index.map(|last| last + 1);
        (goes_on || view.iter().zip(&twins).any(is_same)).then_some(twins)
    }

    /// By where the view begins among the known rows. Of several places that fit, the nearest on the page is meant.
    fn by_overlap(&self, view: &[Mark]) -> Option<Vec<Option<usize>>> {
        let fits = |from: &usize| self.known[*from..].iter().zip(view).all(|(a, b)| a.text == b.text);
        let top = view.first()?.top;
        let from = (0..self.known.len()).filter(fits).min_by_key(|from| self.known[*from].top.abs_diff(top))?;
        Some((from..from + view.len()).map(|at| Some(at).filter(|at| *at < self.known.len())).collect())
    }

    /// Where rows have changed or stay pinned, each is looked for in the last view.
    fn by_likeness(&self, view: &[Mark]) -> Vec<Option<usize>> {
        let (mut left, first) = (self.last.clone(), self.known.first().map_or(0, |own| own.slot));
        let twin = |own: &Mark| {
            let is_in_place = |old: &Mark| (old.node, old.top) == (own.node, own.top) && own.top != 0;
            let at = left.iter().position(|old| old.text == own.text).or_else(|| left.iter().position(is_in_place))?;
            Some(left.remove(at).slot - first)
        };
        view.iter().map(twin).collect()
    }

    /// Gives each row of a view its place in the whole list. `is_scrolled` says that it must touch the last view.
    pub fn take(&mut self, page: &Snapshot, rows: &[usize], is_scrolled: bool) -> Vec<Slot> {
        let rows = in_order(page, rows);
        let mark = |row: &Region| Mark { text: text_of(row), node: row.node, top: row.top, index: row.index, slot: 0 };
        let mut view: Vec<Mark> = rows.iter().map(|at| mark(&page.regions[*at])).collect();
        let numbered = self.by_index(&view);
        let twins = numbered.clone().or_else(|| self.by_overlap(&view)).unwrap_or_else(|| self.by_likeness(&view));
        // A row that is like a known one, but lies more than a view away from it, is another.
        let span =
            view.last().zip(view.first()).map_or(0, |(last, first)| last.top.abs_diff(first.top)).max(LEAST_SPAN_PX);
        let touches =
            |(own, twin): (&Mark, &Option<usize>)| twin.is_some_and(|at| self.known[at].top.abs_diff(own.top) <= span);
        self.has_jumped |=
            is_scrolled && !self.last.is_empty() && numbered.is_none() && !view.iter().zip(&twins).any(touches);
        for (own, twin) in view.iter_mut().zip(&twins) {
            own.slot = twin.map_or(self.count, |at| self.known[at].slot);
            match twin {
                Some(at) => self.known[*at] = *own,
                None => {
                    self.known.push(*own);
                    self.count += 1;
                }
            }
        }
        let slot =
            |((at, own), twin): ((usize, &Mark), Option<usize>)| Slot { at, slot: own.slot, is_new: twin.is_none() };
        let slots = rows.into_iter().zip(&view).zip(twins).map(slot).collect();
        self.last = view;
        slots
    }
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn views_that_touch_give_each_row_once_however_many_are_equal(
        texts in proptest::collection::vec(0..3_u8, 1..60),
        (size, step) in (2..12_usize, 1..12_usize),
        is_numbered: bool,
    ) {
        let (mut seam, mut read) = (Seam::default(), Vec::new());
        for from in (0..texts.len()).step_by(step.min(size - 1)) {
            let row = |at: usize| {
                let (cells, index) = (vec![texts[at].to_string()], is_numbered.then_some(at as u32 + 2));
                Region { cells, index, top: 30 * at as i32, ..Region::default() }
            };
            let page = Snapshot { regions: (from..texts.len().min(from + size)).map(row).collect(), ..Snapshot::default() };
            let slots = seam.take(&page, &(0..page.regions.len()).collect_vec(), true);
            read.extend(slots.iter().filter(|own| own.is_new).map(|own| texts[from + own.at]));
        }
        proptest::prop_assert_eq!((read, seam.has_jumped), (texts, false));
    }
}
