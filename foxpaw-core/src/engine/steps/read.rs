//! Reads a list, across all of its pages, as rows with named columns.

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::open::open;
use crate::engine::list::{Batch, List};
use crate::engine::{Done, End, Run};
use crate::page::{APPEAR_MS, Snapshot};
use crate::plan::{Reading, Target};
use crate::prelude::*;
use crate::resolve::{column_at, rows};
use crate::words::{Reason, content, has_kind};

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
    /// Whether the list's end was reached.
    pub complete: bool,
}

fn shows(page: &Snapshot, name: &str) -> bool {
    let names = page.regions.iter().flat_map(|region| content(&region.name));
    let known: Vec<String> =
        names.chain(page.topic()).chain(page.headings.iter().flat_map(|heading| content(heading))).collect();
    content(name).iter().all(|word| has_kind(&known, word))
}

pub async fn read(run: &mut Run, reading: &Reading, check: usize, tables: &mut Vec<Table>) -> Done {
    let (name, calendar, page) = (&reading.list, run.terms.calendar, run.browser.loaded().await?);
    let rows_of = |page: &Snapshot| rows::main_list(page, page.records().map(|(at, _)| at), name);
    if !name.is_empty() && (!shows(&page, name) || rows_of(&page).is_empty()) {
        let check = run.checks.open(&format!("open \"{name}\""));
        open(run, &Target::named(name), check).await?;
    }
    while run.browser.calm(if rows_of(&run.page()).is_empty() { APPEAR_MS } else { APPEAR_MS / 4.0 }).await? {}
    let mut table =
        Table { name: if reading.name.is_empty() { name } else { &reading.name }.clone(), ..Table::default() };
    // How often each row has been seen, where a page may show it again.
    let mut seen = HashMap::<Vec<String>, usize>::new();
    let mut take = |batch: Batch| {
        let ((columns, rows), calendars) = (rows::data(batch.page, batch.rows), batch.page.calendars(calendar));
        let place =
            |name: &String| column_at(&columns, name).ok_or_else(|| Reason::NoColumn(name.clone(), columns.clone()));
        let filter = reading
            .filter
            .cells
            .iter()
            .map(|(name, test)| Ok((place(name)?, test)))
            .collect::<Result<Vec<_>, Reason>>()?;
        let mut counts = HashMap::<Vec<String>, usize>::new();
        'rows: for row in rows {
            let (count, known) = (counts.entry(row.clone()).or_default(), seen.entry(row.clone()).or_default());
            *count += 1;
            let is_new = !batch.overlaps || *count > *known;
            *known = (*known).max(*count);
            for (at, test) in &filter {
                match test.passes(&row[*at], &columns[*at], calendars) {
                    Some(true) => {}
                    None if row[*at].contains(char::is_alphanumeric) => {
                        return Err(Reason::Undecided(format!("\"{}\" fits", row[*at])));
                    }
                    _ => continue 'rows,
                }
            }
            table.rows.extend(is_new.then_some(row));
        }
        if table.columns.len() < columns.len() {
            table.columns = columns;
        }
        Ok(table.rows.len() >= MOST_ROWS)
    };
    let end = List { rows_of: &rows_of, is_thorough: true }.walk(run, &mut take).await;
    let (width, count) = (table.columns.len(), table.rows.len());
    table.rows.iter_mut().for_each(|row| row.resize(width, String::new()));
    tables.push(Table { complete: matches!(end, Ok(End::Complete)), ..table });
    match end? {
        _ if width == 0 => return Err(Reason::NoControl.into()),
        End::Complete => run.checks.prove(check, format!("{count} rows")),
        _ => return Err(Reason::Incomplete.into()),
    }
    Ok(())
}
