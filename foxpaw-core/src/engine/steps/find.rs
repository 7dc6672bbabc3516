//! Brings the one record that a step names into focus. A name is unique only if its whole list has no second one.

use crate::engine::act::act;
use crate::engine::list::{Batch, List};
use crate::engine::search::search;
use crate::engine::{Done, End, Run, enter, return_to, typing};
use crate::page::{Control, RegionKind, Role};
use crate::plan::Row;
use crate::prelude::*;
use crate::resolve::{Focus, MOST_CANDIDATES, Many, Record, Scene, Search, is_anothers, is_page_of, record, rows};
use crate::words::Reason;

/// A list of no more pages than this is quicker gone through than searched.
const FEW_PAGES: u32 = 2;

/// Has a long list's own search box bring all the records of that name together.
async fn narrow(run: &mut Run, record: &Record, name: &str) -> Done {
    let page = run.page();
    let last = page
        .controls
        .iter()
        .filter(|own| rows::is_page_number(&page, own))
        .filter_map(|own| own.label.parse::<u32>().ok())
        .max();
    let is_its_own =
        |own: &&Control| own.is_search() && own.value.is_empty() && !page.lies_in_a(own, RegionKind::Navigation);
    let is_long = rows::onward(&page, 1).is_some() && last.is_none_or(|last| last > FEW_PAGES);
    let Some(field) = page.controls.iter().find(is_its_own).filter(|_| is_long && run.can_load() && !name.is_empty())
    else {
        return Ok(());
    };
    run.log.allow(2);
    act(run, typing(field, name)).await?;
    if record.rows(&run.page()).len() == record.rows(&page).len() {
        enter(run, &field.id).await?;
    }
    // The box may search other columns, or the whole site.
    if record.locate(&*run.browser.loaded().await?).is_none() {
        run.go(&page.url).await?;
    }
    Ok(())
}

/// The record at `at`, once no other page of its list has one that fits `row` as well. Its row is showing afterwards.
pub async fn identify(run: &mut Run, row: &Row, at: usize) -> Done<Record> {
    let (page, calendar) = (run.page(), run.terms.calendar);
    let first = Record::at(&page, at);
    // Turning a page would lose what has been typed.
    if !rows::continues(&page, &first.rows(&page)) || run.is_dry() || !run.draft.is_empty() {
        return Ok(first);
    }
    let strength = |batch: &Batch, at: usize, controls: &[&Control]| {
        record::fit(batch.page, at, controls, row, batch.page.calendars(calendar)).unwrap_or(None).map(|own| own.min(2))
    };
    let least =
        strength(&Batch { page: &page, rows: &[], overlaps: false }, at, &page.controls_in(at).collect::<Vec<_>>());
    narrow(run, &first, row.name()).await?;
    let (mut fitting, mut namesakes) = (Vec::<Record>::new(), Vec::<Record>::new());
    let mut visit = |batch: Batch| {
        let (controls, known) = (record::controls_by_record(batch.page), fitting.len());
        for (at, other) in batch.rows.iter().zip(Record::all(batch.page, batch.rows, first.column)) {
            let is_known = |own: &Record| own.is_linked_as(&other) || (batch.overlaps && own.is_identical(&other));
            match strength(&batch, *at, controls.get(at).map_or(&[], Vec::as_slice)) >= least {
                true if !fitting[..known].iter().any(is_known)
                    && !fitting.iter().any(|own| own.is_linked_as(&other)) =>
                {
                    fitting.push(other)
                }
                false if other.name == first.name => namesakes.push(other),
                _ => {}
            }
        }
        Ok(fitting.len() > 1)
    };
    let end = List { rows_of: &|page| first.rows(page), is_thorough: false }.walk(run, &mut visit).await?;
    let summary =
        |own: &Record| own.cells.iter().filter_map(|cell| cell.lines().next()).take(3).collect::<Vec<_>>().join(", ");
    let mut record = match end {
        End::Stopped => {
            return Err(Reason::Several(
                row.text(),
                fitting.iter().take(MOST_CANDIDATES).map(summary).collect::<Vec<String>>(),
            )
            .into());
        }
        End::Incomplete => return Err(Reason::Incomplete.into()),
        End::Complete => fitting.pop().unwrap_or(first.clone()),
    };
    (record.namesakes, record.is_alone) = (namesakes, record.rows(&run.page()).len() < 2);
    if return_to(run, &record).await? {
        Ok(record)
    } else {
        Err(Reason::NotFound(row.text(), Vec::new(), Vec::new()).into())
    }
}

pub fn is_here(scene: Scene, row: &Row) -> Result<bool, Reason> {
    Ok(is_page_of(scene.page, row.name()) || record::one(scene.page, row, scene.terms.calendar)?.is_some())
}

pub async fn find(run: &mut Run, row: &Row, check: usize) -> Done {
    run.focus = None;
    search(run, &Search::for_name(row.name()), &row.text(), &|scene| is_here(scene, row)).await??;
    let page = run.page();
    let is_headed = is_page_of(&page, row.name());
    // A pane beside a list may be headed by one of its records, which a namesake in that list makes doubtful too.
    let is_listed = |at: &usize| {
        page.regions[*at].title() == row.name()
            && page.controls_in(*at).any(|own| is_anothers(&page, own) && own.role == Role::Button)
    };
    let is_own_page = is_headed && !record::find(&page, row, Many::One, run.terms.calendar).iter().any(is_listed);
    let record = match if is_own_page { None } else { record::one(&page, row, run.terms.calendar)? } {
        Some(at) => identify(run, row, at).await?,
        None => Record::of_page(&page, row.name()),
    };
    run.checks.prove(check, alloc::format!("the record \"{}\"", record.caption()));
    run.focus = Some(Focus::on(&run.page(), record, &row.text()));
    Ok(())
}
