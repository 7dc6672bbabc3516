//! Whether a page shows what a condition says. Where it shows neither, nothing is assumed.

use super::{Focus, HALF_TICKED, Many, is_label, record, shown_by, siblings};
use crate::page::{Control, Snapshot};
use crate::plan::{Claim, Relation, Test};
use crate::prelude::*;

/// Whether it holds, and what the page shows.
pub type Finding = Option<(bool, String)>;

/// What the page shows beside a label: in a field, in a row of two cells, or in its text.
pub fn shown_for(page: &Snapshot, name: &str) -> Option<String> {
    let fields =
        page.controls.iter().filter(|c| !c.is_pressable() && !c.secret && is_label(&c.label, name)).map(shown_by);
    let pairs = page.records().filter_map(|(_, record)| match &record.cells[..] {
        [label, value] if is_label(label, name) => Some(value.clone()),
        _ => None,
    });
    let inline = page.lines().filter_map(|line| line.split_once(':')).filter(|(label, _)| is_label(label, name));
    let inline = inline.map(|(_, value)| String::from(value.trim())).filter(|value| !value.is_empty());
    let is_column = page.regions.iter().any(|table| table.columns.iter().any(|column| is_label(column, name)));
    let below = page.lines().zip(page.lines().skip(1)).filter(|(label, _)| !is_column && is_label(label, name));
    let found: [Vec<String>; 4] =
        [fields.collect(), pairs.collect(), inline.collect(), below.map(|(_, value)| value.into()).collect()];
    found.into_iter().find(|all| !all.is_empty())?.into_iter().all_equal_value().ok()
}

fn tested(test: &Test, label: &str, shown: &str, calendars: Calendars) -> Finding {
    let passes = test.passes(shown, label, calendars).filter(|_| shown != HALF_TICKED)?;
    Some((passes, format!("{label}: {}", cut(shown, 200))))
}

fn in_row(page: &Snapshot, Claim { of, test, .. }: &Claim, row: usize, calendars: Calendars) -> Finding {
    if !of.is_empty() {
        let (label, cell) = record::cell_under(page, row, &page.controls_in(row).collect::<Vec<&Control>>(), of)?;
        return tested(test, label, &cell, calendars);
    }
    let plain = Test { is_negated: false, ..test.clone() };
    let has = |at: usize| page.regions[at].cells.iter().any(|cell| plain.passes(cell, "", calendars) == Some(true));
    // That a row lacks a word says something only if other rows have it.
    let is_known = test.relation == Relation::Contains || siblings(page, row).into_iter().any(has);
    is_known.then(|| (has(row) != test.is_negated, page.regions[row].summary()))
}

fn on_page(page: &Snapshot, Claim { of, test, .. }: &Claim, calendars: Calendars) -> Finding {
    if !of.is_empty() {
        return tested(test, of, &shown_for(page, of)?, calendars);
    }
    let line = page.lines().find(|line| contains(line, &test.value));
    let is_known = test.relation == Relation::Contains || (test.relation == Relation::Is && line.is_some());
    is_known.then(|| (line.is_some() != test.is_negated, cut(line.unwrap_or("no such text"), 200).into()))
}

pub fn judge(page: &Snapshot, claim: &Claim, focus: Option<&Focus>, calendar: Calendar) -> Finding {
    let (test, calendars) = (&claim.test, page.calendars(calendar));
    let Some(row) = &claim.row else {
        let row = focus.filter(|_| !claim.of.is_empty() || test.relation == Relation::Is).and_then(|own| own.row(page));
        return row.and_then(|row| in_row(page, claim, row, calendars)).or_else(|| on_page(page, claim, calendars));
    };
    let is_here = record::is_page_of(page, row.name());
    if test.relation == Relation::Exists {
        let found = record::find(page, row, Many::One, calendar).first().map(|at| page.regions[*at].summary());
        let is_so = (found.is_some() || is_here) != test.is_negated;
        return Some((is_so, found.unwrap_or_else(|| "no such record".into())));
    }
    let in_list = || in_row(page, claim, record::one(page, row, calendar).ok()??, calendars);
    if is_here { on_page(page, claim, calendars) } else { in_list() }
}
