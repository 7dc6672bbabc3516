//! How many records a list says that it has.

use super::rows::scroll_of;
use crate::page::{RegionKind, Snapshot};
use crate::prelude::*;

const LONGEST_LINE: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Total {
    pub count: usize,
    /// It is plainly about this list as it is filtered, and not about all records of a kind.
    pub is_firm: bool,
}

/// The total in "26–50 of 113" or "Showing 20 of 113", if the other figures fit the rows that are `drawn`.
fn of_range(line: &str, drawn: Option<usize>) -> Option<usize> {
    let folded = fold(&line.replace(',', "").replace('/', " of "));
    let all: Vec<&str> = words(&folded).filter(|word| !RANGE_FILLER.has(word)).collect();
    let figure = |at: Option<usize>| all.get(at?)?.parse::<usize>().ok();
    // A table's last row may be one of sums.
    let fits = |count: usize| drawn.is_none_or(|drawn| drawn.abs_diff(count) < 2);
    all.iter().positions(|word| OUT_OF.has(word)).find_map(|at| {
        let (last, total) = (figure(at.checked_sub(1))?, figure(Some(at + 1))?);
        let is_range =
            figure(at.checked_sub(2)).is_some_and(|first| first <= last && (fits(last + 1 - first) || fits(last)));
        let is_shown = at >= 2 && SHOWING_ROWS.has(all[at - 2]) && drawn.is_some() && fits(last);
        ((is_range || is_shown) && last <= total && !SELECTED.occur_in(&folded)).then_some(total)
    })
}

/// The total in a line that says no more than "Total: 30 sales".
fn of_count(line: &str, is_its_noun: &dyn Fn(&str) -> bool) -> Option<usize> {
    let folded = fold(&line.replace(',', ""));
    let (count, noun) = words(&folded).filter(|word| !COUNTING.has(word)).collect_tuple()?;
    count.parse().ok().filter(|_| noun.ends_with('s') && is_its_noun(noun) && !line.contains(['+', '.']))
}

pub fn total(page: &Snapshot, list: &[usize]) -> Option<Total> {
    let first = page.regions.get(*list.first()?)?;
    let table = first.parent.map(|at| &page.regions[at]);
    let is_short = |line: &&str| line.len() < LONGEST_LINE && has_digit(line);
    let cells: HashSet<&str> = page.records().flat_map(|(_, row)| row.pieces()).collect();
    let lines = || page.lines().filter(is_short).filter(|line| !cells.contains(line));
    let is_alone =
        page.regions.iter().filter(|own| own.kind == RegionKind::Table && !own.columns.is_empty()).count() < 2;
    let drawn = Some(list.len()).filter(|_| !scroll_of(page, list).is_hollow);
    let mut ranges = lines().filter_map(|line| of_range(line, drawn));
    let firm = ranges.all_equal_value().ok().or(table.and_then(|own| own.total));
    let names =
        [table.map(|own| content(&own.name)).unwrap_or_default(), if is_alone { page.topic() } else { Vec::new() }]
            .concat();
    let is_its_noun = |noun: &str| has_kind(&names, noun) || (is_alone && ROWS.has(noun));
    let loose = || lines().filter_map(|line| of_count(line, &is_its_noun)).all_equal_value().ok();
    Some(Total { count: firm.or_else(loose)?, is_firm: firm.is_some() })
}

#[test]
fn a_total_is_taken_only_from_a_line_that_counts_the_list() {
    let lines =
        ["26–50 of 1,113", "Showing 1 to 25 of 1113 entries", "Showing 25 of 1113", "Rows per page: 25 1-25 / 1113"];
    assert_eq!(lines.map(|line| of_range(line, Some(25))), [Some(1113); 4]);
    let others = ["Page 1 of 25", "25 of 40 selected", "1–10 of 40", "Step 2 of 25", "Due 1/25/2027"];
    assert_eq!(others.map(|line| of_range(line, Some(25))), [None; 5]);
    let count = |line| of_count(line, &|noun| noun == "sales");
    assert_eq!(
        ["Total: 30 sales", "1,030 sales found", "30 refunds", "30+ sales", "30 sales today"].map(count),
        [Some(30), Some(1030), None, None, None]
    );
}
