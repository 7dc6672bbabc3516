//! Reads a list, across all of its pages, as rows with named columns.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::desk::{APPEAR_MS, Scene};
use super::open::{Aim, Open};
use super::pager::{Batch, Pager};
use super::phase::{Turn, Turned};
use crate::page::snapshot::Snapshot;
use crate::plan::Reading;
use crate::plan::target::Target;
use crate::resolve::condition::is_same;
use crate::resolve::rows;
use crate::words::reason::Reason;
use crate::words::stem::{content, has_kind};
use crate::words::text::{fold, hash};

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
    /// How often each row has been seen, where a page may show it again.
    #[serde(skip)]
    seen: BTreeMap<u64, usize>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Gather {
    reading: Reading,
    check: usize,
    pager: Pager,
    has_opened: bool,
    has_begun: bool,
}

fn shows(page: &Snapshot, name: &str) -> bool {
    let names = page.regions.iter().flat_map(|region| content(&region.name));
    let known: Vec<String> =
        names.chain(page.topic()).chain(page.headings.iter().flat_map(|heading| content(heading))).collect();
    content(name).iter().all(|word| has_kind(&known, word))
}

impl Gather {
    pub fn new(reading: Reading, check: usize) -> Self {
        Self { reading, check, pager: Pager::default(), has_opened: false, has_begun: false }
    }

    fn take(&self, scene: &mut Scene, list: &[usize], batch: Batch) -> Result<(), Reason> {
        let ((columns, rows), today) = (rows::data(scene.page, list), scene.desk.terms.calendar.today);
        let place = |(name, value): &(String, String)| match columns.iter().position(|own| fold(own) == fold(name)) {
            Some(at) => Ok((at, value.clone())),
            None => Err(Reason::NotFound(name.clone(), columns.clone(), Vec::new())),
        };
        let filter = self.reading.filter.iter().map(place).collect::<Result<Vec<_>, _>>()?;
        let Some(table) = scene.desk.tables.last_mut() else { return Ok(()) };
        if table.columns.len() < columns.len() {
            table.rows.iter_mut().for_each(|row| row.resize(columns.len(), String::new()));
            table.columns = columns;
        }
        let mut counts = BTreeMap::<u64, usize>::new();
        for mut row in rows {
            let text = row.join("\u{1f}");
            let key = u64::from(hash(&text)) << 32 | u64::from(hash(&text.chars().rev().collect::<String>()));
            let (count, known) = (counts.entry(key).or_default(), table.seen.entry(key).or_default());
            *count += 1;
            let is_new = batch == Batch::Fresh || *count > *known;
            *known = (*known).max(*count);
            let passes = |(at, value): &(usize, String)| {
                row.get(*at)
                    .is_some_and(|cell| cell.lines().chain([cell.as_str()]).any(|piece| is_same(value, piece, today)))
            };
            if is_new && filter.iter().all(passes) {
                row.resize(table.columns.len(), String::new());
                table.rows.push(row);
            }
        }
        Ok(())
    }

    pub fn turn(&mut self, scene: &mut Scene) -> Turned {
        let (page, name) = (scene.page, self.reading.list.clone());
        scene.await_load()?;
        let list = rows::main_list(page, page.records().map(|(at, _)| at), &name);
        if !self.has_begun {
            if (!shows(page, &name) || list.is_empty())
                && !name.is_empty()
                && !core::mem::replace(&mut self.has_opened, true)
            {
                let check = scene.desk.tally.open(&format!("open \"{name}\""));
                return Ok(Turn::push(Open::new(
                    Aim::Target(Target { said: name.clone(), name, ..Target::default() }),
                    check,
                )));
            }
            scene.await_calm(if list.is_empty() { APPEAR_MS } else { APPEAR_MS / 4.0 })?;
            let name = if self.reading.name.is_empty() { name } else { self.reading.name.clone() };
            scene.desk.tables.push(Table { name, ..Table::default() });
            self.has_begun = true;
        }
        let batch = self.pager.arrive(scene, &list)?;
        if batch != Batch::Seen {
            self.take(scene, &list, batch)?;
        }
        if scene.desk.tables.last().is_some_and(|table| table.rows.len() < MOST_ROWS) {
            self.pager.advance(scene, &list)?;
        }
        let Some(table) = scene.desk.tables.last_mut() else { return Ok(Turn::DONE) };
        (table.complete, table.seen) = (self.pager.is_complete, BTreeMap::new());
        let evidence = format!("{} rows", table.rows.len());
        match (table.complete, table.columns.is_empty()) {
            (_, true) => Err(Reason::NoControl.into()),
            (false, _) => Err(Reason::Incomplete.into()),
            _ => {
                scene.desk.tally.prove(self.check, evidence);
                Ok(Turn::DONE)
            }
        }
    }
}
