//! Finds the row that names the columns, and squares the rows below it.

use super::export::{self, MASK};
use super::{Cell, Row};
use crate::spreadsheet::unguarded;
use crate::{Error, refuse};

/// How far down a header is looked for.
pub(super) const SEARCHED: usize = 30;

pub(super) fn filled(row: &Row) -> impl Iterator<Item = &str> {
    row.cells.iter().map(|cell| cell.text.as_str()).filter(|text| !text.is_empty())
}

/// As a spreadsheet names it: A, B, … AA.
pub(super) fn letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.into() } else { format!("{}{last}", letters(column / 26 - 1)) }
}

fn is_value(text: &str) -> bool {
    !text.contains(char::is_alphabetic) && text.contains(|c: char| c.is_ascii_digit())
        || (text.contains('@') && text.contains('.'))
}

/// A title or a note above the header is narrower than the rows, or holds values and not names.
fn find(rows: &[Row]) -> Option<usize> {
    let top = &rows[..rows.len().min(SEARCHED)];
    let mut widths: Vec<usize> = top.iter().map(|row| filled(row).count()).collect();
    let widest = widths.iter().copied().max()?;
    widths.retain(|width| *width > 1);
    widths.sort_unstable();
    let usual = widths.get(widths.len() / 2).copied().unwrap_or(widest);
    let names = |row: &Row| filled(row).filter(|text| !is_value(text) && !text.ends_with(':')).count();
    let spans = |row: &Row| names(row) >= usual || (names(row) == filled(row).count() && names(row) * 4 >= usual * 3);
    let is_data = |row: &Row| filled(row).count() >= usual && names(row) * 2 <= filled(row).count() && usual > 2;
    top.iter().take_while(|row| !is_data(row)).position(spans)
}

/// A column's place in the file, and its name.
type Name = (usize, String);

/// The header's row number, the columns' names, and the rows with one cell for each.
pub(super) fn split(mut rows: Vec<Row>, given: Option<u32>) -> Result<(u32, Vec<Name>, Vec<Row>), Error> {
    let found = given.map_or_else(|| find(&rows), |line| rows.iter().position(|row| row.line == line));
    let Some(at) = found else {
        match given {
            _ if rows.is_empty() => refuse!("the file is empty"),
            Some(line) => refuse!("row {line} is empty, so it cannot be the header"),
            None => refuse!("no row names every column: add a header, or say which row it is"),
        }
    };
    let mut body = rows.split_off(at);
    let header = body.remove(0);
    body.retain(|row| row.cells != header.cells);
    if body.is_empty() {
        refuse!("there are no rows below the header in row {}", header.line);
    }
    if let Some(long) = body.iter().find(|row| row.cells.len() > header.cells.len()) {
        let (line, column) = (long.line, letters(long.cells.len() - 1));
        refuse!("row {line} has a value in column {column}, which has no header: name the column, or quote the value");
    }

    let is_used = |at: &usize| match header.cells[*at].text.as_str() {
        export::STATUS | export::REASON => false,
        "" => body.iter().any(|row| row.cells.get(*at).is_some_and(|cell| !cell.text.is_empty())),
        _ => true,
    };
    let kept: Vec<usize> = (0..header.cells.len()).filter(is_used).collect();
    let mut names: Vec<String> = Vec::new();
    for at in kept.iter().copied() {
        let name = header.cells[at].text.split_whitespace().collect::<Vec<_>>().join(" ");
        let name = String::from(unguarded(&name));
        names.push(match name.as_str() {
            "" => format!("Column {}", letters(at)),
            _ if names.contains(&name) => refuse!("two columns are named \"{name}\": rename column {}", letters(at)),
            _ => name,
        });
    }
    for row in &mut body {
        row.cells = kept.iter().map(|at| row.cells.get_mut(*at).map(std::mem::take).unwrap_or_default()).collect();
        row.cells.iter_mut().for_each(inspect);
    }
    Ok((header.line, kept.into_iter().zip(names).collect(), body))
}

fn inspect(cell: &mut Cell) {
    // Exporters, this one among them, put an apostrophe before what a spreadsheet would run.
    cell.text = unguarded(&cell.text).into();
    let is_rounded = cell.text.split_once("E+").is_some_and(|(digits, power)| {
        digits.replace(',', ".").parse::<f64>().is_ok() && power.parse::<u8>().is_ok_and(|power| power > 10)
    });
    let errors = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"];
    cell.flaw = match cell.text.as_str() {
        MASK => Some("is masked: take the value from the original file"),
        text if errors.contains(&text) => Some("is a formula's error"),
        _ if is_rounded => Some("has lost digits: format it as text"),
        _ => cell.flaw,
    };
}

/// Whether a row is a heading, or a note about the others.
pub(super) fn is_aside(rows: &[Row], at: usize) -> bool {
    let row = &rows[at];
    let first = filled(row).next().unwrap_or_default();
    let is_heading = filled(row).count() == 1 && row.cells.iter().any(|cell| cell.spans);
    let is_lone = |row: &Row| row.cells.len() > 1 && filled(row).count() == 1 && !row.cells[0].text.is_empty();
    let is_note =
        is_lone(row) && (first.starts_with('#') || first.split(' ').count() > 4) && rows[at..].iter().all(is_lone);
    // A rule, or the units under a header.
    let is_unit = |text: &str| {
        !text.contains(char::is_alphanumeric)
            || (at == 0 && text.starts_with(['(', '[']) && text.ends_with([')', ']']) && !is_value(text))
    };
    is_heading || is_note || (!first.is_empty() && filled(row).all(is_unit))
}
