//! A sheet: a file of rows, each to be entered into the same form once.

mod batch;
mod delimited;
mod export;
mod header;
mod journal;
mod mapping;
mod notation;
mod totals;
mod trust;
mod workbook;

use std::collections::{BTreeMap, BTreeSet};

use foxpaw_core::Goal;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use self::batch::{
    Batch, Doubt, Milestone, Outcome, Outlook, Recorded, RowCounts, RowGoal, RowReport, Task, Terms,
};
pub(crate) use self::journal::digest;
pub use self::journal::{Entry, Made, Moment, RowStatus};
pub use self::mapping::Mapping;
pub use self::notation::Notation;
pub use self::trust::{Stage, Trust};
use crate::{Error, refuse};

/// The largest file.
pub const MAX_BYTES: usize = 16 << 20;
/// The most rows that hold anything.
pub const MAX_ROWS: usize = 50_000;
/// The most columns.
pub const MAX_COLUMNS: usize = 200;
/// The most text that a worksheet may unpack to, counting each cell as at least [`CELL_WEIGHT`] bytes.
const MAX_TEXT: usize = 96 << 20;
const CELL_WEIGHT: usize = 32;

/// A person's answers on how to read a file.
#[derive(Clone, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", default)]
pub struct Reading {
    /// The worksheet's name.
    pub worksheet: Option<String>,
    /// The row that names the columns, from 1.
    pub header_row: Option<u32>,
    /// How a column spells its dates or numbers, by its name.
    #[tsify(type = "Record<string, Notation>")]
    pub notations: BTreeMap<String, Notation>,
    /// The same for every column that leaves it open.
    pub fallbacks: Vec<Notation>,
}

/// One column.
#[derive(Clone, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Column {
    /// Its header.
    pub name: String,
    /// Its first value, as it will be entered. A secret is masked.
    pub sample: String,
    /// It holds passwords, cards or the like.
    pub sensitive: bool,
    /// The ways in which its cells could be read; none for plain text.
    pub notations: Vec<Notation>,
    /// The way in which they are.
    pub notation: Option<Notation>,
    /// What a person must settle before that is known.
    pub question: Option<String>,
    /// The worksheet hides it, so it is left out unless it is given a field.
    pub hidden: bool,
}

/// What a person confirms before any row is entered.
#[derive(Clone, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Outline {
    /// The visible worksheets that hold anything; none for a text file.
    pub worksheets: Vec<String>,
    /// The one that was read.
    pub worksheet: Option<String>,
    /// The row that names the columns.
    pub header_row: u32,
    /// The columns.
    pub columns: Vec<Column>,
    /// How many rows follow.
    pub rows: usize,
    /// What has been left out or assumed.
    pub notes: Vec<String>,
    /// The secrets that its cells name, as `{{NAME}}`.
    pub secrets: Vec<String>,
}

/// A file, read.
pub struct Table {
    /// Its shape.
    pub outline: Outline,
    rows: Vec<Row>,
    is_worksheet_open: bool,
}

#[derive(Clone, Default, PartialEq)]
struct Cell {
    text: String,
    /// The file says that it is a number or a date, so its spelling is not in doubt.
    is_typed: bool,
    /// Why the row cannot be entered as it stands, such as `#N/A`.
    flaw: Option<&'static str>,
    /// Its formula sums up, counts or averages the cells above it.
    is_total: bool,
    /// It is merged across several columns.
    spans: bool,
}

struct Row {
    /// As a spreadsheet program numbers it.
    line: u32,
    cells: Vec<Cell>,
}

/// The rows that hold anything, within the limits.
#[derive(Default)]
struct Grid {
    rows: Vec<Row>,
    weight: usize,
    hidden_columns: Vec<usize>,
    notes: Vec<String>,
}

impl Grid {
    fn put(&mut self, line: u32, column: usize, mut cell: Cell) -> Result<(), Error> {
        let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}');
        cell.text = cell.text.trim_matches(is_padding).replace("\r\n", "\n").replace('\r', "\n");
        if cell.text.is_empty() && cell.flaw.is_none() {
            return Ok(());
        }
        if column >= MAX_COLUMNS {
            refuse!("row {line} has more than {MAX_COLUMNS} columns, which is the limit");
        }
        if self.rows.last().is_none_or(|row| row.line != line) {
            self.rows.push(Row { line, cells: Vec::new() });
        }
        if self.rows.len() > MAX_ROWS + header::SEARCHED {
            return Err(too_many_rows());
        }
        let Some(Row { cells, .. }) = self.rows.last_mut() else { return Ok(()) };
        self.weight += cell.text.len() + CELL_WEIGHT * (column + 1).saturating_sub(cells.len());
        if self.weight > MAX_TEXT {
            return Err(too_much_text());
        }
        cells.resize(cells.len().max(column + 1), Cell::default());
        cells[column] = cell;
        Ok(())
    }
}

fn too_much_text() -> Error {
    Error(format!("the sheet unpacks to more than {} MB, which is the limit: split it", MAX_TEXT >> 20))
}

fn too_many_rows() -> Error {
    Error(format!("the sheet has more than {MAX_ROWS} rows, which is the limit: split it"))
}

pub(crate) fn is_sensitive(name: &str, value: &str) -> bool {
    Goal::of_values([(name.into(), value.into())], true)
        .is_ok_and(|goal| goal.requirements.iter().any(foxpaw_core::Requirement::is_sensitive))
}

/// The name in a cell that is just `{{NAME}}`. Other text in braces, such as a mail template's, stays text.
fn secret_in(text: &str) -> Option<&str> {
    let name = text.strip_prefix("{{")?.strip_suffix("}}")?;
    let is_name = name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
    (is_name && !name.is_empty()).then_some(name)
}

impl Table {
    /// Reads a CSV, TSV, XLSX, XLS or ODS file.
    pub fn read(bytes: &[u8], reading: &Reading) -> Result<Self, Error> {
        if bytes.len() > MAX_BYTES {
            refuse!("the file is larger than {} MB, which is the limit: split it", MAX_BYTES >> 20);
        }
        let (worksheets, worksheet, grid) = match bytes {
            [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
                workbook::read(bytes, reading.worksheet.as_deref())?
            }
            _ => (Vec::new(), None, delimited::read(bytes)?),
        };
        let (header_row, names, mut rows) = header::split(grid.rows, reading.header_row)?;
        if rows.len() > MAX_ROWS {
            return Err(too_many_rows());
        }
        let column = |(at, (place, name)): (usize, (usize, String))| {
            let (notations, notation, question) = notation::settle(&mut rows, at, &name, reading);
            let mut values = rows.iter().map(|row| row.cells[at].text.as_str()).filter(|text| !text.is_empty());
            let first = values.next().unwrap_or_default();
            let may_be_card =
                |text: &&str| text.len() >= 13 && text.bytes().all(|b| b.is_ascii_digit() || b" -".contains(&b));
            let is_named =
                rows.iter().all(|row| row.cells[at].text.is_empty() || secret_in(&row.cells[at].text).is_some());
            let sensitive = (is_sensitive(&name, first) && (!is_named || first.is_empty()))
                || values.filter(may_be_card).any(|text| is_sensitive("", text));
            let sample = if sensitive { export::MASK } else { first }.into();
            Column {
                name,
                sample,
                sensitive,
                notations,
                notation,
                question,
                hidden: grid.hidden_columns.contains(&place),
            }
        };
        let columns: Vec<Column> = names.into_iter().enumerate().map(column).collect();
        let is_worksheet_open = worksheets.len() > 1 && reading.worksheet.is_none();
        let hidden = columns.iter().filter(|column| column.hidden);
        let notes = hidden.map(|column| {
            format!("Column \"{}\" is hidden, so it is left out unless you give it a field.", column.name)
        });
        let notes = grid.notes.into_iter().chain(notes).collect();
        let named = rows.iter().flat_map(|row| row.cells.iter().zip(&columns));
        let named = named
            .filter(|(_, column)| column.notation != Some(Notation::Text))
            .filter_map(|(cell, _)| secret_in(&cell.text));
        let secrets = named.map(String::from).collect::<BTreeSet<_>>().into_iter().collect();
        let outline = Outline { worksheets, worksheet, header_row, columns, rows: rows.len(), notes, secrets };
        Ok(Self { outline, rows, is_worksheet_open })
    }

    /// Each row's values, in the columns' order.
    pub fn values(&self) -> impl Iterator<Item = Vec<&str>> {
        self.rows.iter().map(|row| row.cells.iter().map(|cell| cell.text.as_str()).collect())
    }
}
