//! Brings the one record that a step names into focus. A name is unique only if its whole list has no second one.

use crate::engine::{Care, Done, End, List, Made, Run, act, enter, return_to, search, typing};
use crate::page::{Control, RegionKind, Role, Snapshot};
use crate::plan::Row;
use crate::policy::address_acts;
use crate::prelude::*;
use crate::resolve::{
    Focus, MOST_CANDIDATES, Many, Record, Scene, Search, is_anothers, is_label, is_page_of, record, row_for, rows,
};

/// A list of no more pages than this is quicker gone through than searched.
const FEW_PAGES: u32 = 2;

/// Has a long list's own search box bring all the records of that name together.
async fn narrow(run: &mut Run, record: &Record, name: &str) -> Done {
    let page = run.page();
    let numbers = page.controls.iter().filter(|own| rows::is_page_number(&page, own));
    let last = numbers.filter_map(|own| own.label.parse::<u32>().ok()).max();
    let is_its_own =
        |own: &&Control| own.is_search() && own.value.is_empty() && !page.lies_in_a(own, RegionKind::Navigation);
    let is_long = rows::onward(&page, 1).is_some() && last.is_none_or(|last| last > FEW_PAGES);
    let field = page.controls.iter().find(is_its_own).filter(|_| is_long && run.can_load() && !name.is_empty());
    let Some(field) = field else { return Ok(()) };
    run.log.allow(2);
    if let Made::Refused(_) = act(run, typing(field, name)).await? {
        return Ok(());
    }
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
    let is_placed = core::mem::take(&mut run.terms.limits.on_page) && run.log.history.is_empty();
    // Turning a page would lose what has been typed.
    if is_placed || !rows::continues(&page, &first.rows(&page)) || run.is_dry() || !run.draft.is_empty() {
        return Ok(first);
    }
    let strength = |page: &Snapshot, at: usize, controls: &[&Control]| {
        record::fit(page, at, controls, row, page.calendars(calendar)).unwrap_or(None).map(|own| own.min(2))
    };
    let least = strength(&page, at, &page.controls_in(at).collect_vec());
    narrow(run, &first, row.name()).await?;
    let (mut fitting, mut namesakes) = (Vec::<Record>::new(), Vec::<Record>::new());
    let mut visit = |page: &Snapshot, list: &[usize]| {
        let controls = record::controls_by_record(page);
        for (at, other) in list.iter().zip(Record::all(page, list, first.column)) {
            match strength(page, *at, controls.of(*at)) >= least {
                true if !fitting.iter().any(|own| own.is_linked_as(&other)) => fitting.push(other),
                false if other.name == first.name => namesakes.push(other),
                _ => {}
            }
        }
        Ok(fitting.len() > 1)
    };
    let end = List { rows_of: &|page| first.rows(page), care: Care::Quick }.walk(run, &mut visit).await?;
    let summary = |own: &Record| own.cells.iter().filter_map(|cell| cell.lines().next()).take(3).join(", ");
    let names = || fitting.iter().take(MOST_CANDIDATES).map(summary).collect();
    let mut record = match end {
        End::Stopped => {
            let columns = page.columns_of(&page.regions[at]);
            run.ties = fitting
                .iter()
                .map(|own| {
                    row_for(own, columns, &fitting.iter().filter(|it| it.cells != own.cells).cloned().collect_vec())
                })
                .collect();
            return Err(Reason::Several(row.text(), names()).into());
        }
        End::Incomplete(reason) => return Err(reason.into()),
        End::Complete => fitting.pop().unwrap_or(first.clone()),
    };
    (record.namesakes, record.is_alone) = (namesakes, record.rows(&run.page()).len() < 2);
    let lost = Reason::NotFound(row.text(), Vec::new(), Vec::new());
    if return_to(run, &record).await? { Ok(record) } else { Err(lost.into()) }
}

pub fn is_here(scene: Scene, row: &Row) -> Result<bool, Reason> {
    Ok(is_page_of(scene.page, row.name()) || record::one(scene.page, row, scene.terms.calendar)?.is_some())
}

/// The controls of the section that is called so, where it is one among others of a form, and no record is.
fn section<'a>(scene: Scene<'a>, row: &Row) -> Option<Vec<&'a Control>> {
    let (page, name) = (scene.page, Some(row.name()).filter(|name| *row == Row::named(name))?);
    let own = page.within(&|title| is_label(title, name));
    let is_other = |field: &Control| field.is_field() && !field.is_search() && own.iter().all(|it| it.id != field.id);
    let is_apart = own.iter().all(|it| it.dialog) || page.controls.iter().any(is_other) || !is_page_of(page, name);
    let is_record = !record::find(page, row, Many::One, scene.terms.calendar).is_empty();
    Some(own).filter(|own| !own.is_empty() && is_apart && !is_record)
}

/// The same for a step's `in`, which may name a section of the page too.
pub async fn find_place(run: &mut Run, row: &Row, check: usize) -> Done {
    let page = run.browser.loaded().await?;
    let Some(controls) = section(run.scene_on(&page), row) else { return find(run, row, check).await };
    let focus = Focus::on_section(&page, row.name(), &controls, run.focus.clone());
    run.checks.prove(check, format!("the section \"{}\"", row.name()));
    run.focus = Some(focus);
    Ok(())
}

/// The last record's page may have no plain way back to its list, which may well have the next one.
async fn seek(run: &mut Run, row: &Row) -> Done {
    let (sought, name, is_it) = (Search::for_name(row.name()), row.text(), |scene: Scene| is_here(scene, row));
    let Err(reason) = search(run, &sought, &name, &is_it).await? else { return Ok(()) };
    match run.last_list.take().filter(|list| *list != run.page().url && !address_acts(list)) {
        Some(list) if run.go(&list).await? => Ok(search(run, &sought, &name, &is_it).await?.map(drop)?),
        _ => Err(reason.into()),
    }
}

pub async fn find(run: &mut Run, row: &Row, check: usize) -> Done {
    run.focus = None;
    seek(run, row).await?;
    let page = run.page();
    let is_headed = is_page_of(&page, row.name());
    // A pane beside a list may be headed by one of its records, which a namesake in that list makes doubtful too.
    let has_button = |at: usize| page.controls_in(at).any(|own| own.role == Role::Button && is_anothers(&page, own));
    let is_listed = |at: &usize| page.regions[*at].title() == row.name() && has_button(*at);
    let is_own_page = is_headed && !record::find(&page, row, Many::One, run.terms.calendar).iter().any(is_listed);
    let record = match if is_own_page { None } else { record::one(&page, row, run.terms.calendar)? } {
        Some(at) => identify(run, row, at).await?,
        None => Record::of_page(&page, row.name()),
    };
    run.checks.prove(check, format!("the record \"{}\"", record.caption()));
    run.last_list = record.list.clone().or(run.last_list.take());
    run.focus = Some(Focus::on(&run.page(), record, &row.text()));
    Ok(())
}
