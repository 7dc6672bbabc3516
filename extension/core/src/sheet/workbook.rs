//! XLSX. A cell is read as its number format shows it, where that changes what it means.

use std::io::Cursor;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};

use super::{Cell, Grid, MAX_TEXT};
use crate::{Error, refuse};

type Book<'a> = Xlsx<Cursor<&'a [u8]>>;

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error(format!("the file is not a readable .xlsx workbook ({cause})"))
}

/// The worksheets that hold anything, the one that was read, and its cells.
pub(super) fn read(bytes: &[u8], chosen: Option<&str>) -> Result<(Vec<String>, Option<String>, Grid), Error> {
    let unpacked = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?.decompressed_size();
    if unpacked.is_some_and(|size| size > 2 * MAX_TEXT as u128) {
        refuse!("the workbook unpacks to more than {} MB, which is the limit: split it", (2 * MAX_TEXT) >> 20);
    }
    let mut book = Book::new(Cursor::new(bytes)).map_err(unreadable)?;
    let shown = book.sheets_metadata().iter();
    let shown = shown.filter(|sheet| sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet);
    let mut names: Vec<String> = shown.map(|sheet| sheet.name.clone()).collect();
    names.retain(|name| cells(&mut book, name, 1).map_or(true, |grid| !grid.rows.is_empty()));
    let Some(name) = names.iter().find(|name| chosen.is_none_or(|chosen| chosen == *name)).cloned() else {
        match chosen {
            Some(chosen) => refuse!("there is no worksheet \"{chosen}\" with rows; there are: {}", names.join(", ")),
            None => refuse!("the workbook is empty"),
        }
    };
    let grid = cells(&mut book, &name, usize::MAX)?;
    Ok((names, Some(name), grid))
}

fn cells(book: &mut Book, name: &str, most_rows: usize) -> Result<Grid, Error> {
    let (mut reader, mut grid) = (book.worksheet_cells_reader(name).map_err(unreadable)?, Grid::default());
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(unreadable)? {
        let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
        let (row, column) = cell.get_position();
        grid.put(
            row.saturating_add(1),
            column as usize,
            shown(cell.get_value(), format.map_or("", |f| &f.format_code)),
        )?;
        if grid.rows.len() >= most_rows {
            break;
        }
    }
    Ok(grid)
}

fn shown(value: &DataRef, format: &str) -> Cell {
    let typed = |text| Cell { text, is_typed: true, flaw: None };
    match value {
        DataRef::Empty => Cell::default(),
        DataRef::String(text) => Cell { text: text.clone(), ..Cell::default() },
        DataRef::SharedString(text) => Cell { text: (*text).into(), ..Cell::default() },
        DataRef::Bool(on) => typed(on.to_string()),
        DataRef::Int(whole) => number(*whole as f64, format),
        DataRef::Float(float) => number(*float, format),
        DataRef::DateTime(moment) => typed(moment_of(moment)),
        DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            typed(text.trim_end_matches('Z').trim_end_matches("T00:00:00").into())
        }
        DataRef::Error(error) => Cell { text: error.to_string(), is_typed: true, flaw: Some("is a formula's error") },
    }
}

fn number(value: f64, format: &str) -> Cell {
    let first = format.split(';').next().unwrap_or_default();
    // Quoted words and bracketed colours or locales hold no digit places.
    let mask: String = first.split(['"', '[', ']']).step_by(2).flat_map(str::chars).filter(|c| *c != '\\').collect();
    let is_percent = mask.contains('%');
    // A spreadsheet keeps 15 digits, so more are noise from binary fractions.
    let value: f64 = format!("{:.14e}", if is_percent { value * 100.0 } else { value }).parse().unwrap_or(value);
    let mut text = value.to_string();
    let (whole, fraction) = mask.split_once('.').unwrap_or((&mask, ""));
    let places = fraction.chars().take_while(|c| *c == '0').count();
    let is_code = whole.starts_with("00") && fraction.is_empty() && value >= 0.0 && value.fract() == 0.0;
    if is_code {
        // A postcode's `00000` or `00000-0000`.
        let mut digits = text.chars().rev();
        let filled = whole.chars().rev().map(|c| if matches!(c, '0' | '#') { digits.next().unwrap_or('0') } else { c });
        let mut reversed: Vec<char> = filled.collect();
        reversed.extend(digits);
        text = reversed.into_iter().rev().collect();
    } else if places > 0 && !mask.contains(['E', 'e']) {
        text = format!("{value:.places$}");
        // What the format rounds away is still the cell's value.
        text = if text.parse() == Ok(value) { text } else { value.to_string() };
    }
    text.extend(is_percent.then_some('%'));
    Cell { text, is_typed: true, flaw: (value.abs() >= 1e15).then_some("has lost digits: format it as text") }
}

fn moment_of(moment: &ExcelDateTime) -> String {
    let seconds = (moment.as_f64() * 86_400.0).round() as i64;
    let clock = |seconds: i64| match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (hour, minute, 0) => format!("{hour:02}:{minute:02}"),
        (hour, minute, second) => format!("{hour:02}:{minute:02}:{second:02}"),
    };
    let (year, month, day, ..) = moment.to_ymd_hms_milli();
    match seconds % 86_400 {
        _ if moment.is_duration() || seconds < 86_400 => clock(seconds),
        0 => format!("{year:04}-{month:02}-{day:02}"),
        time => format!("{year:04}-{month:02}-{day:02}T{}", clock(time)),
    }
}
