//! A workbook's worksheet, as the person who made it sees it: without its hidden rows, and with merged cells filled.

mod ods;
mod shown;
mod xls;
mod xlsx;
mod xml;

use std::collections::BTreeSet;
use std::io::Cursor;

use super::{Cell, Grid, MAX_COLUMNS, MAX_TEXT};
use crate::{Error, refuse};

const UNCALCULATED: &str = "is a formula with no stored value: open the file in a spreadsheet program, and save it";

type Archive<'a> = zip::ZipArchive<Cursor<&'a [u8]>>;

/// Cells that are merged. Rows count from 1, and columns from 0.
struct Merge {
    lines: (u32, u32),
    columns: (usize, usize),
}

/// One worksheet.
#[derive(Default)]
struct Worksheet {
    grid: Grid,
    hidden_rows: BTreeSet<u32>,
    merges: Vec<Merge>,
}

/// A kind of workbook.
trait Book {
    /// The visible worksheets.
    fn names(&self) -> Vec<String>;
    /// Reads one. With `peeks`, it may stop at the first row.
    fn worksheet(&mut self, name: &str, peeks: bool) -> Result<Worksheet, Error>;
}

fn unreadable<Cause: std::fmt::Display>(ending: &'static str) -> impl Fn(Cause) -> Error {
    move |cause| Error(format!("the file is not a readable .{ending} workbook ({cause})"))
}

/// Whether a formula sums up cells of its own column, in any of the three formats' spellings.
fn is_total(formula: &str, column: usize) -> bool {
    let upper = formula.to_ascii_uppercase().replace(['$', '[', ']', '.'], "");
    let is_aggregate =
        ["SUM(", "SUBTOTAL(", "AVERAGE(", "COUNT(", "COUNTA(", "AGGREGATE("].iter().any(|name| upper.contains(name));
    let own = super::header::letters(column);
    let is_own = |end: &str| end.trim_end_matches(|c: char| c.is_ascii_digit()) == own;
    let mut ranges = upper.split(['(', ')', ',', ';']).filter_map(|part| part.split_once(':'));
    is_aggregate && ranges.any(|(first, last)| is_own(first) && is_own(last))
}

impl Worksheet {
    fn seen(self) -> Result<Grid, Error> {
        let Self { mut grid, hidden_rows, merges } = self;
        for Merge { lines, columns: (column, last) } in merges.into_iter().filter(|own| own.columns.0 < MAX_COLUMNS) {
            let first = grid.rows.partition_point(|row| row.line < lines.0);
            let Some(cell) =
                grid.rows.get_mut(first).filter(|row| row.line == lines.0).and_then(|row| row.cells.get_mut(column))
            else {
                continue;
            };
            cell.spans = last > column;
            let cell = cell.clone();
            for row in grid.rows[first + 1..].iter_mut().take_while(|row| row.line <= lines.1) {
                grid.weight += cell.text.len() + super::CELL_WEIGHT;
                row.cells.resize(row.cells.len().max(column + 1), Cell::default());
                row.cells[column] = cell.clone();
                if grid.weight > MAX_TEXT {
                    return Err(super::too_much_text());
                }
            }
        }
        let all = grid.rows.len();
        grid.rows.retain(|row| !hidden_rows.contains(&row.line));
        grid.notes.extend(match all - grid.rows.len() {
            0 => None,
            1 => Some("1 row is hidden or filtered out, so it is left out.".into()),
            count => Some(format!("{count} rows are hidden or filtered out, so they are left out.")),
        });
        Ok(grid)
    }
}

fn open(bytes: &[u8]) -> Result<Box<dyn Book + '_>, Error> {
    if !bytes.starts_with(b"PK") {
        return Ok(Box::new(xls::Xls::open(bytes)?));
    }
    let archive = Archive::new(Cursor::new(bytes)).map_err(unreadable("xlsx or .ods"))?;
    if archive.decompressed_size().is_some_and(|size| size > 2 * MAX_TEXT as u128) {
        refuse!("the workbook unpacks to more than {} MB, which is the limit: split it", (2 * MAX_TEXT) >> 20);
    }
    Ok(match archive.index_for_name("content.xml") {
        Some(_) => Box::new(ods::Ods::open(archive)?),
        None => Box::new(xlsx::Xlsx::open(bytes, archive)?),
    })
}

/// The worksheets that hold anything, the one that was read, and its cells.
pub(super) fn read(bytes: &[u8], chosen: Option<&str>) -> Result<(Vec<String>, Option<String>, Grid), Error> {
    let mut book = open(bytes)?;
    let mut names = book.names();
    names.retain(|name| book.worksheet(name, true).map_or(true, |own| !own.grid.rows.is_empty()));
    let Some(name) = names.iter().find(|name| chosen.is_none_or(|chosen| chosen == *name)).cloned() else {
        match chosen {
            Some(chosen) => refuse!("there is no worksheet \"{chosen}\" with rows; there are: {}", names.join(", ")),
            None => refuse!("the workbook is empty"),
        }
    };
    let grid = book.worksheet(&name, false)?.seen()?;
    Ok((names, Some(name), grid))
}
