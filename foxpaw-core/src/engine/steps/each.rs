//! Fixes the records of an `each`, across all of the list's pages, and finds each again once the list has changed.

use super::find::find;
use crate::engine::{Care, Done, List, Run, return_to, search};
use crate::page::{APPEAR_MS, Snapshot};
use crate::plan::Rows;
use crate::prelude::*;
use crate::resolve::{
    Focus, Many, Record, Scene, Search, cell_under, column_at, main_list, naming_column, noun_of, record, siblings,
};

/// The most records that one step acts on.
const MOST_RECORDS: usize = 500;

/// The page's list that has the step's columns, if it has one. It may have no rows.
fn list_of(page: &Snapshot, rows: &Rows, calendar: Calendar) -> Result<Option<Vec<usize>>, Reason> {
    let cells = || [&rows.fit].into_iter().chain(&rows.except).flat_map(|row| &row.cells);
    let columns = || cells().map(|(name, _)| name).filter(|name| !name.is_empty());
    let controls = record::controls_by_record(page);
    let has = |at: usize, name: &str| cell_under(page, at, controls.of(at), name).is_some();
    let mut likely = record::find(page, &rows.fit, Many::All, calendar);
    if likely.is_empty() {
        likely = page.rows().filter(|at| columns().all(|name| has(*at, name))).collect();
    }
    let is_its_table = |own: &[String]| !own.is_empty() && columns().all(|name| column_at(own, name).is_some());
    let names = |at: usize| page.columns_of(&page.regions[at]).iter().filter_map(|own| some(own)).collect();
    let lacks = |at: usize, name: &str| Reason::NoColumn(name.into(), names(at));
    let any = main_list(page, page.rows(), "");
    match (main_list(page, likely.into_iter(), "").first(), any.first()) {
        (Some(first), _) => Ok(Some(siblings(page, *first))),
        _ if page.regions.iter().any(|table| is_its_table(&table.columns)) => Ok(Some(Vec::new())),
        (_, Some(at)) if let Some(own) = columns().find(|own| !has(*at, own)) => Err(lacks(*at, own)),
        _ => Ok(None),
    }
}

async fn fitting(run: &mut Run, rows: &Rows) -> Done<Vec<Record>> {
    let calendar = run.terms.calendar;
    let has_rows = |page: &Snapshot| matches!(list_of(page, rows, calendar), Ok(Some(list)) if !list.is_empty());
    while !has_rows(&run.page()) && run.browser.calm(APPEAR_MS).await? {}
    let is_here = |scene: Scene| Ok(list_of(scene.page, rows, calendar)?.is_some());
    search(run, &Search::default(), &rows.fit.text(), &is_here).await??;
    let (page, list) = (run.page(), list_of(&run.page(), rows, calendar)?.unwrap_or_default());
    let (first, column) =
        (list.first().map(|at| Record::at(&page, *at)).unwrap_or_default(), naming_column(&page, &list));
    let (mut all, mut members, mut is_seen) = (Vec::<Record>::new(), Vec::new(), vec![false; rows.except.len()]);
    let mut visit = |page: &Snapshot, list: &[usize]| {
        let (controls, calendars, known) = (record::controls_by_record(page), page.calendars(calendar), all.len());
        let excepted: Vec<Vec<usize>> =
            rows.except.iter().map(|row| record::find(page, row, Many::One, calendar)).collect();
        is_seen.iter_mut().zip(&excepted).for_each(|(is_seen, own)| *is_seen |= !own.is_empty());
        for (at, own) in list.iter().zip(Record::all(page, list, column)) {
            if all[..known].iter().any(|other| other.is_identical(&own) && other.is_linked_as(&own)) {
                continue;
            }
            let fit = record::fit(page, *at, controls.of(*at), &rows.fit, calendars);
            let fit = fit.map_err(|cell| Reason::Undecided(format!("\"{}\" fits ({cell})", own.name)))?;
            members.extend((fit.is_some() && !excepted.iter().any(|own| own.contains(at))).then_some(all.len()));
            all.push(own);
        }
        if members.len() > MOST_RECORDS { Err(Reason::TooMany(MOST_RECORDS)) } else { Ok(false) }
    };
    let end = List { rows_of: &|page| first.rows(page), care: Care::Thorough }.walk(run, &mut visit).await?;
    if let Some(reason) = end.or_fail().err().filter(|_| !run.is_dry()) {
        return Err(reason.into());
    } else if let Some((row, _)) = rows.except.iter().zip(is_seen).find(|(_, is_seen)| !is_seen) {
        let near = record::nearest(&page, row.name(), &[]);
        return Err(Reason::NotFound(row.text(), near, vec![page.caption().into()]).into());
    }
    let member = |at: usize| {
        let others = all.iter().enumerate().filter(|(other, own)| *other != at && own.name == all[at].name);
        let mut own = all[at].clone();
        (own.namesakes, own.is_alone, own.list) =
            (others.map(|(_, own)| own.clone()).collect(), all.len() == 1, all[0].list.clone());
        own
    };
    Ok(members.into_iter().map(member).collect())
}

pub async fn members(run: &mut Run, rows: &Rows, check: usize) -> Done<Vec<Record>> {
    run.focus = None;
    let mut members = if rows.named.is_empty() { fitting(run, rows).await? } else { Vec::new() };
    for row in &rows.named {
        find(run, row, usize::MAX).await?;
        members.extend(run.focus.take().and_then(|focus| focus.record));
    }
    let names: Vec<String> = members.iter().take(20).map(Record::caption).collect();
    run.checks.prove(check, format!("{} records: {}", members.len(), names.join("; ")));
    run.approvals.plan.iter_mut().for_each(|plan| plan.noun = Some(noun_of(&run.browser.page)));
    Ok(members)
}

pub async fn visit(run: &mut Run, member: &Record) -> Done {
    run.focus = None;
    if member.namesakes.iter().any(|other| other.is_identical(member)) {
        return Err(Reason::Several(member.name.clone(), Vec::new()).into());
    }
    let is_here = match (&member.list, &member.address) {
        (None, Some(address)) => *address == run.browser.page.url || run.go(address).await?,
        _ => return_to(run, member).await?,
    };
    is_here.then_some(()).ok_or_else(|| Reason::NotFound(member.name.clone(), Vec::new(), Vec::new()))?;
    run.focus = Some(Focus::on(&run.page(), member.clone(), &member.name));
    Ok(())
}
