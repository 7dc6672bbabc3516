//! Reads a list, across all of its pages, as rows with named columns.

use super::open::open;
use crate::engine::{Action, Care, Done, List, Run, act};
use crate::page::{APPEAR_MS, Op, Snapshot};
use crate::plan::{Reading, Row, Target, Test};
use crate::policy::Warrant;
use crate::prelude::*;
use crate::resolve::{Sheet, Slot, column_at, in_order, largest, page_size, rows, suggestions};

/// The most rows that one step reads.
const MOST_ROWS: usize = 100_000;

/// What a `read` step has read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Table {
    /// The step's `as`, or else the list's name.
    pub name: String,
    /// The names of its columns.
    pub columns: Vec<String>,
    /// Each row once, with a text for each column.
    pub rows: Vec<Vec<String>>,
    /// Whether it has every row, and all of each.
    pub complete: bool,
    /// The address of each row's page, if the step has asked for that.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pages: Vec<String>,
}

fn shows(page: &Snapshot, name: &str) -> bool {
    let titles = page.regions.iter().map(|own| &own.name).chain(page.sections.iter().map(|own| &own.name));
    let known: Vec<String> =
        titles.chain(&page.headings).flat_map(|title| content(title)).chain(page.topic()).collect();
    content(name).iter().all(|word| has_kind(&known, word))
}

/// Has a list of several pages show as many rows on each as it can.
async fn enlarge(run: &mut Run, list: &List<'_>) -> Done {
    let (page, rows) = (run.page(), (list.rows_of)(&run.page()));
    let size = rows::onward(&page, 1).and_then(|_| page_size(&page, &rows)).filter(|_| !run.is_dry());
    let action = match size {
        None => return Ok(()),
        Some(link) if link.is_pressable() => Some(Action::click(link, Warrant::Look)),
        Some(size) if size.options.is_some() => {
            let option = largest(&page, &rows, size.options().iter(), |own| &own.label);
            option.map(|own| Action::with(size, Op::Select, &own.value, Warrant::Look))
        }
        Some(size) => {
            run.log.allow(1);
            act(run, Action::held(size, Warrant::Look)).await?;
            while suggestions(&run.page(), &size.id).is_empty() && run.browser.wait(APPEAR_MS).await? {}
            let open = run.page();
            let options = suggestions(&open, &size.id);
            let chosen = largest(&page, &rows, options.iter().copied(), |own| &own.label);
            chosen.map(|own| Action::held(own, Warrant::Look)).or(options.first().map(|own| Action::escape(own)))
        }
    };
    match action.filter(|own| run.allows(own)) {
        Some(action) => list.turn(run, action, APPEAR_MS).await.map(drop),
        None => Ok(()),
    }
}

/// How far the list is scrolled sideways, if it draws only the columns that are in view.
fn offset(page: &Snapshot, list: &List) -> Option<u32> {
    page.regions[page.regions[*(list.rows_of)(page).first()?].parent?].pan
}

/// Scrolls it sideways, and says whether it moved.
async fn shift(run: &mut Run, list: &List<'_>, way: &str) -> Done<bool> {
    let (page, before) = (run.page(), offset(&run.page(), list));
    let row = rows::bottom(&page, &(list.rows_of)(&page)).filter(|_| before.is_some() && !run.is_dry());
    let Some(row) = row.filter(|_| way == "right" || before > Some(0)) else { return Ok(false) };
    run.log.allow(1);
    act(run, Action::with(&row, Op::Scroll, way, Warrant::Look)).await?;
    Ok(offset(&*run.browser.loaded().await?, list) != before)
}

/// Takes the rows that are showing, with the cells that lie out of view beside them.
async fn take(run: &mut Run, list: &List<'_>, slots: &[Slot], sheet: &mut Sheet) -> Done {
    let start = run.page();
    sheet.take(&start, slots);
    while shift(run, list, "right").await? {
        let (page, place) = (run.page(), |page: &Snapshot, at: usize| (page.regions[at].index, page.regions[at].top));
        let rows = in_order(&page, &(list.rows_of)(&page));
        let twin = |(nth, own): (usize, &Slot)| {
            let moved = || rows.iter().find(|at| place(&page, **at) == place(&start, own.at));
            Some(Slot { at: *rows.get(nth).filter(|_| rows.len() == slots.len()).or_else(moved)?, ..*own })
        };
        sheet.take(&page, &slots.iter().enumerate().filter_map(twin).collect_vec());
    }
    shift(run, list, "left").await.map(drop)
}

fn tests<'a>(filter: &'a Row, columns: &[String]) -> Result<Vec<(usize, &'a Test)>, Reason> {
    let place = |name: &String| column_at(columns, name).ok_or_else(|| Reason::NoColumn(name.clone(), columns.into()));
    filter.cells.iter().map(|(name, test)| Ok((place(name)?, test))).collect()
}

async fn gather(run: &mut Run, list: &List<'_>, filter: &Row, sheet: &mut Sheet) -> Done {
    enlarge(run, list).await?;
    shift(run, list, "left").await?;
    let mut walk = list.begin(run).await?;
    loop {
        let slots = walk.take(&run.page(), &(list.rows_of)(&run.page()));
        take(run, list, &slots, sheet).await?;
        tests(filter, &sheet.columns())?;
        if let Some(end) = list.advance(run, &mut walk).await? {
            return Ok(end.or_fail().map(drop)?);
        } else if walk.seam.count >= MOST_ROWS {
            return Err(Reason::TooMany(MOST_ROWS).into());
        }
    }
}

/// Adds the rows that fit to a table, up to the first of which that cannot be told.
fn keep_fitting(table: &mut Table, mut sheet: Sheet, reading: &Reading, calendars: Calendars) -> Result<(), Reason> {
    let (tests, pages) = (tests(&reading.filter, &table.columns)?, core::mem::take(&mut sheet.pages));
    'rows: for (nth, row) in sheet.into_rows().enumerate() {
        for (at, test) in &tests {
            match test.passes(&row[*at], &table.columns[*at], calendars) {
                Some(true) => {}
                None if is_worded(&row[*at]) => {
                    return Err(Reason::Undecided(format!("\"{}\" fits", cut(&row[*at], 100))));
                }
                _ => continue 'rows,
            }
        }
        table.pages.extend(pages.iter().rfind(|(first, _)| reading.pages && *first <= nth).map(|(_, url)| url.clone()));
        table.rows.push(row);
    }
    Ok(())
}

pub async fn read(run: &mut Run, reading: &Reading, check: usize, tables: &mut Vec<Table>) -> Done {
    let (name, page) = (&reading.list, run.browser.loaded().await?);
    let rows_of = |page: &Snapshot| rows::called(page, name);
    let has_list = |page: &Snapshot| !rows_of(page).is_empty() || rows::empty_table(page, name).is_some();
    if !name.is_empty() && (!shows(&page, name) || !has_list(&page)) {
        let check = run.checks.open(&format!("open \"{name}\""));
        open(run, &Target::named(name), check).await?;
    }
    while run.browser.calm(if rows_of(&run.page()).is_empty() { APPEAR_MS } else { APPEAR_MS / 4.0 }).await? {}
    let (page, rows, mut sheet) = (run.page(), rows_of(&run.page()), Sheet::default());
    let end = match rows::empty_table(&page, name).filter(|_| rows.is_empty()) {
        Some(table) => {
            sheet.take_columns(table);
            if rows::is_fetching(&page) { Err(Reason::Incomplete.into()) } else { Ok(()) }
        }
        None if rows::is_one_record(&page, &rows) => {
            sheet = Sheet::of_record(&page, &rows);
            Ok(())
        }
        None => gather(run, &List { rows_of: &rows_of, care: Care::Exact }, &reading.filter, &mut sheet).await,
    };
    let (name, flaw) = (if reading.name.is_empty() { name } else { &reading.name }.clone(), sheet.flaw());
    let mut table = Table { name, columns: sheet.columns(), ..Table::default() };
    let kept = keep_fitting(&mut table, sheet, reading, page.calendars(run.terms.calendar));
    let flaw = table.columns.is_empty().then_some(Reason::NoControl).or(kept.err()).or(flaw);
    let (outcome, count) = (end.and(flaw.map_or(Ok(()), |own| Err(own.into()))), table.rows.len());
    tables.push(Table { complete: outcome.is_ok(), ..table });
    outcome.map(|()| run.checks.prove(check, format!("{count} rows")))
}
