//! Whether a page shows what a condition says. Where it shows neither, nothing is assumed.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::placement::shown_by;
use super::record::{self, Many};
use crate::page::region::Region;
use crate::page::snapshot::Snapshot;
use crate::plan::condition::{Claim, Condition, Test};
use crate::plan::target::Subject;
use crate::words::date::{Date, read_date, resolve_date};
use crate::words::stem::content;
use crate::words::text::{cut, fold, names_value, singular};
use crate::words::value::{amount, kept};
use crate::words::vocabulary::goals::{NO, YES};

/// Whether it holds, and what the page shows.
pub type Finding = Option<(bool, String)>;

fn is_label(label: &str, name: &str) -> bool {
    let words = |text: &str| content(text).iter().map(|word| String::from(singular(word))).collect::<Vec<_>>();
    !words(name).is_empty() && words(label) == words(name)
}

pub fn cell_under<'a>(page: &Snapshot, record: &'a Region, column: &str) -> Option<&'a String> {
    record.cells.get(page.columns_of(record).iter().position(|own| is_label(own, column))?)
}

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
    let mut all = found.into_iter().find(|all| !all.is_empty())?;
    all.dedup();
    all.pop().filter(|_| all.is_empty())
}

fn figure(text: &str) -> Option<f64> {
    let mut figures = text.split_whitespace().filter(|word| word.contains(|c: char| c.is_ascii_digit()));
    let only = figures.next().filter(|_| figures.next().is_none())?;
    let (whole, part) = amount(only.trim_end_matches(|c: char| !c.is_ascii_digit()))
        .and_then(|own| own.split_once('.').map(|(a, b)| (String::from(a), String::from(b))))?;
    let digits = |text: &str| {
        text.bytes().filter(u8::is_ascii_digit).fold(0.0, |sum, digit| sum * 10.0 + f64::from(digit - b'0'))
    };
    let size = digits(&whole) + digits(&part) / part.bytes().fold(1.0, |scale, _| scale * 10.0);
    Some(if whole.starts_with('-') { -size } else { size })
}

pub fn is_same(wanted: &str, shown: &str, today: Date) -> bool {
    let (own, other) = (fold(wanted), fold(shown));
    let has_date = || read_date(wanted, None, today).is_some_and(|date| read_date(shown, None, today) == Some(date));
    let is_worded_alike = own == other && !own.contains(|c: char| c.is_ascii_digit());
    kept(wanted, shown)
        || is_worded_alike
        || [YES, NO].iter().any(|side| side.has(&own) && side.has(&other))
        || has_date()
        || (own == "empty" && shown.is_empty())
}

fn test(claim: &Claim, shown: &str, today: Date) -> Option<bool> {
    let by_date = || Some(read_date(shown, None, today)?.cmp(&resolve_date(&claim.value, today)?));
    let order = || by_date().or_else(|| figure(shown)?.partial_cmp(&figure(&claim.value)?));
    Some(match claim.test {
        Test::Is => shown.lines().chain([shown]).any(|piece| is_same(&claim.value, piece, today)),
        Test::Contains | Test::Exists => names_value(shown, &claim.value),
        Test::Above => order()?.is_gt(),
        Test::Below => order()?.is_lt(),
    })
}

/// "the toner of PR-22" and "PR-22's toner".
fn split(of: &str) -> Option<(&str, Subject)> {
    let by_owner = ["'s ", "’s "].iter().find_map(|mark| of.split_once(mark)).map(|(record, name)| (name, record));
    let (name, record) =
        by_owner.or_else(|| [" of ", " for ", " in ", " on "].iter().find_map(|link| of.split_once(link)))?;
    Some((name, Subject::described(record)))
}

fn in_record(page: &Snapshot, claim: &Claim, name: &str, subject: &Subject, today: Date) -> Finding {
    let Some(record) = record::one(page, subject)
        .ok()?
        .and_then(|at| page.regions.get(at))
        .filter(|_| !record::is_page_of(page, subject))
    else {
        let own = Claim { of: name.into(), row: None, ..claim.clone() };
        return record::is_page_of(page, subject).then(|| on_page(page, &own, today))?;
    };
    if !name.is_empty() {
        let cell = cell_under(page, record, name)?;
        return Some((test(claim, cell, today)?, format!("{name}: {cell}")));
    }
    let has = |record: &Region| record.cells.iter().any(|cell| test(claim, cell, today) == Some(true));
    // That a row lacks a word says something only if other rows have it.
    let is_known =
        claim.test == Test::Contains || page.records().any(|(_, other)| other.parent == record.parent && has(other));
    is_known.then(|| (has(record), record.summary()))
}

fn on_page(page: &Snapshot, claim: &Claim, today: Date) -> Finding {
    if claim.of.is_empty() {
        let line = page.lines().find(|line| names_value(line, &claim.value));
        return (claim.test == Test::Contains || line.is_some())
            .then(|| (line.is_some(), cut(line.unwrap_or("no such text"), 200).into()));
    }
    let shown = shown_for(page, &claim.of)?;
    Some((test(claim, &shown, today)?, format!("{}: {}", claim.of, cut(&shown, 200))))
}

fn judge(page: &Snapshot, claim: &Claim, focus: Option<&Subject>, today: Date) -> Finding {
    let (holds, shown) = match (&claim.row, claim.test) {
        (Some(subject), Test::Exists) => {
            let found = record::find(page, subject, Many::One).first().and_then(|at| page.regions.get(*at));
            (
                found.is_some() || record::is_page_of(page, subject),
                found.map_or("no such record".into(), Region::summary),
            )
        }
        (Some(subject), _) => in_record(page, claim, &claim.of, subject, today)?,
        (None, _) => {
            let in_focus = focus
                .filter(|_| !claim.of.is_empty() || claim.test == Test::Is)
                .and_then(|subject| in_record(page, claim, &claim.of, subject, today));
            let of_record =
                || split(&claim.of).and_then(|(name, subject)| in_record(page, claim, name, &subject, today));
            let as_record =
                || in_record(page, claim, "", &Subject::described(&claim.of), today).filter(|_| !claim.of.is_empty());
            in_focus.or_else(|| on_page(page, claim, today)).or_else(of_record).or_else(as_record)?
        }
    };
    Some((holds != claim.is_negated, shown))
}

pub fn holds(page: &Snapshot, condition: &Condition, focus: Option<&Subject>, today: Date) -> Finding {
    let all = condition.claims.iter().map(|claim| judge(page, claim, focus, today)).collect::<Option<Vec<_>>>()?;
    let holds = if condition.any { all.iter().any(|(holds, _)| *holds) } else { all.iter().all(|(holds, _)| *holds) };
    Some((holds, all.into_iter().map(|(_, shown)| shown).collect::<Vec<_>>().join("; ")))
}
