//! XLSX. calamine gives the values and their formats, but not what is hidden, or which formulas were calculated.

use std::collections::HashMap;
use std::io::Cursor;

use calamine::{Reader, SheetType, SheetVisible};

use super::xml::{Part, walk};
use super::{Archive, Book, Merge, UNCALCULATED, Worksheet, is_total, shown, unreadable};
use crate::Error;
use crate::sheet::{Cell, MAX_COLUMNS};

pub struct Xlsx<'a> {
    book: calamine::Xlsx<Cursor<&'a [u8]>>,
    archive: Archive<'a>,
    /// Each worksheet's part, by its name.
    parts: HashMap<String, String>,
    /// The program that wrote it has asked for every formula to be calculated anew.
    is_stale: bool,
}

#[derive(Default)]
struct Formula {
    text: String,
    value: String,
    is_text: bool,
}

type Formulas = HashMap<(u32, usize), Formula>;

/// `C7` as its row from 1 and its column from 0.
fn position(reference: &str) -> Option<(u32, usize)> {
    let (letters, digits) = reference.split_at(reference.find(|c: char| c.is_ascii_digit())?);
    let place = |sum: usize, letter: u8| sum.checked_mul(26)?.checked_add(usize::from(letter.checked_sub(b'@')?));
    Some((digits.parse().ok()?, letters.bytes().try_fold(0, place)?.checked_sub(1)?))
}

impl<'a> Xlsx<'a> {
    pub fn open(bytes: &'a [u8], mut archive: Archive<'a>) -> Result<Self, Error> {
        let book = calamine::Xlsx::new(Cursor::new(bytes)).map_err(unreadable("xlsx"))?;
        let (mut targets, mut parts, mut is_stale) = (HashMap::new(), HashMap::new(), false);
        walk(&mut archive, "xl/_rels/workbook.xml.rels", |part| {
            if let Part::Open("Relationship", own) = part {
                targets.extend(own.get("Id").zip(own.get("Target")));
            }
            Ok(())
        })?;
        walk(&mut archive, "xl/workbook.xml", |part| {
            let whole = |target: &String| target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), String::from);
            match part {
                Part::Open("sheet", own) => {
                    parts.extend(own.get("name").zip(own.get("id").and_then(|id| targets.get(&id)).map(whole)))
                }
                Part::Open("calcPr", own) => is_stale = own.is_on("fullCalcOnLoad"),
                _ => {}
            }
            Ok(())
        })?;
        Ok(Self { book, archive, parts, is_stale })
    }

    fn layout(&mut self, name: &str) -> Result<(Worksheet, Formulas), Error> {
        let (mut sheet, mut formulas) = (Worksheet::default(), Formulas::new());
        let (mut line, mut next, mut is_text, mut within) = (0_u32, 0_usize, false, ' ');
        walk(&mut self.archive, self.parts.get(name).map_or("", String::as_str), |part| {
            let at = (line, next.max(1) - 1);
            match part {
                Part::Open("row", own) => {
                    (line, next) = (own.number("r").unwrap_or(line.saturating_add(1)), 0);
                    sheet.hidden_rows.extend(own.is_on("hidden").then_some(line));
                }
                Part::Open("col", own) if own.is_on("hidden") => {
                    let [first, last] =
                        ["min", "max"].map(|name| (own.number(name).unwrap_or(1) as usize).clamp(1, MAX_COLUMNS + 1));
                    sheet.grid.hidden_columns.extend(first - 1..last);
                    sheet.grid.hidden_columns.truncate(MAX_COLUMNS);
                }
                Part::Open("c", own) => {
                    next = own.get("r").and_then(|own| position(&own)).map_or(next, |(_, column)| column) + 1;
                    is_text = matches!(own.get("t").as_deref(), Some("str" | "inlineStr"));
                }
                Part::Open("f", _) if next > 0 => {
                    formulas.insert(at, Formula { is_text, ..Formula::default() });
                    within = 'f';
                }
                Part::Open("v", _) => within = 'v',
                Part::Open("mergeCell", own) => {
                    let ends = own
                        .get("ref")
                        .and_then(|own| own.split_once(':').and_then(|(a, b)| position(a).zip(position(b))));
                    sheet.merges.extend(ends.map(|(a, b)| Merge { lines: (a.0, b.0), columns: (a.1, b.1) }));
                }
                Part::Text(text) if let Some(formula) = formulas.get_mut(&at) => match within {
                    'f' => formula.text += text,
                    'v' => formula.value += text,
                    _ => {}
                },
                Part::Close(tag) => (within, next) = (' ', if tag == "row" { 0 } else { next }),
                _ => {}
            }
            Ok(())
        })?;
        Ok((sheet, formulas))
    }
}

impl Book for Xlsx<'_> {
    fn names(&self) -> Vec<String> {
        let all = self.book.sheets_metadata().iter();
        let shown = all.filter(|sheet| sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet);
        shown.map(|sheet| sheet.name.clone()).collect()
    }

    fn worksheet(&mut self, name: &str, peeks: bool) -> Result<Worksheet, Error> {
        let (mut sheet, formulas) = if peeks { Default::default() } else { self.layout(name)? };
        // A program that cannot calculate stores nothing, or 0, for every formula.
        let is_void = self.is_stale && formulas.values().all(|own| matches!(&*own.value, "" | "0"));
        let mut reader = self.book.worksheet_cells_reader(name).map_err(unreadable("xlsx"))?;
        while let Some((given, style)) = reader.next_cell_with_style_id().map_err(unreadable("xlsx"))? {
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            let (line, column) = (given.get_position().0.saturating_add(1), given.get_position().1 as usize);
            let mut cell = shown::cell(given.get_value().clone().into(), format.map_or("", |own| &own.format_code));
            if let Some(formula) = formulas.get(&(line, column)) {
                if is_void || (formula.value.is_empty() && !formula.is_text) {
                    cell = Cell { flaw: Some(UNCALCULATED), ..Cell::default() };
                }
                cell.is_total = is_total(&formula.text, column);
            }
            sheet.grid.put(line, column, cell)?;
            if peeks && !sheet.grid.rows.is_empty() {
                break;
            }
        }
        Ok(sheet)
    }
}
