//! XLS, as Excel 97 to 2003 saved it. calamine gives the values, but neither their formats nor what is hidden, so
//! those are taken from the workbook's records here.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use calamine::{Reader, SheetType, SheetVisible};

use super::{Book, Merge, Worksheet, is_total, shown, unreadable};
use crate::sheet::MAX_COLUMNS;
use crate::{Error, refuse};

// The kinds of record, as [MS-XLS] numbers them.
const FORMULA: u16 = 0x0006;
const END: u16 = 0x000a;
const COLUMNS: u16 = 0x007d;
const SHEET: u16 = 0x0085;
const SHORT_NUMBERS: u16 = 0x00bd;
const STYLE: u16 = 0x00e0;
const NUMBER: u16 = 0x0203;
const ROW: u16 = 0x0208;
const SHORT_NUMBER: u16 = 0x027e;
const FORMAT: u16 = 0x041e;

pub struct Xls<'a> {
    book: calamine::Xls<Cursor<&'a [u8]>>,
    stream: Vec<u8>,
    /// Where each worksheet's records start.
    starts: Vec<usize>,
    /// Each style's number format.
    formats: Vec<String>,
}

fn word(data: &[u8], at: usize) -> u16 {
    data.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |bytes| u16::from_le_bytes(*bytes))
}

/// The kind and the data of each record, up to the end of the part that `rest` starts with.
fn records(mut rest: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let (kind, data);
        (kind, (data, rest)) = (word(rest, 0), rest.get(4..)?.split_at_checked(word(rest, 2).into())?);
        (kind != END).then_some((kind, data))
    })
}

/// A text after its length and a flag that says whether each character has one byte or two.
fn text(data: &[u8]) -> String {
    let width = 1 + usize::from(data.get(2).is_some_and(|flags| flags & 1 == 1));
    let units = data.get(3..).unwrap_or_default().chunks_exact(width).take(word(data, 0).into());
    String::from_utf16_lossy(
        &units.map(|unit| if width == 2 { word(unit, 0) } else { unit[0].into() }).collect::<Vec<_>>(),
    )
}

impl<'a> Xls<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        let (mut file, mut stream) =
            (cfb::CompoundFile::open(Cursor::new(bytes)).map_err(unreadable("xls"))?, Vec::new());
        if file.exists("EncryptedPackage") {
            refuse!("the workbook has a password: save a copy without one");
        }
        if !file.exists("Workbook") {
            refuse!("the file is no workbook of Excel 97 or later: save it as .xlsx");
        }
        file.open_stream("Workbook").and_then(|mut own| own.read_to_end(&mut stream)).map_err(unreadable("xls"))?;
        let of_kind = |wanted| records(&stream).filter(move |(kind, _)| *kind == wanted).map(|(_, data)| data);
        let own: HashMap<u16, String> =
            of_kind(FORMAT).map(|data| (word(data, 0), text(data.get(2..).unwrap_or_default()))).collect();
        let format =
            |id: u16| own.get(&id).map(String::as_str).or(ssfmt::format_code_from_id(id.into())).unwrap_or("").into();
        let formats = of_kind(STYLE).map(|data| format(word(data, 2))).collect();
        let starts = of_kind(SHEET).map(|data| usize::from(word(data, 0)) | usize::from(word(data, 2)) << 16).collect();
        Ok(Self { book: calamine::Xls::new(Cursor::new(bytes)).map_err(unreadable("xls"))?, stream, starts, formats })
    }
}

impl Book for Xls<'_> {
    fn names(&self) -> Vec<String> {
        let all = self.book.sheets_metadata().iter();
        let shown = all.filter(|sheet| sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet);
        shown.map(|sheet| sheet.name.clone()).collect()
    }

    fn worksheet(&mut self, name: &str, _: bool) -> Result<Worksheet, Error> {
        let (mut sheet, mut styles) = (Worksheet::default(), HashMap::<(u32, usize), usize>::new());
        let place = self.book.sheets_metadata().iter().position(|sheet| sheet.name == name);
        let start = place.and_then(|at| self.starts.get(at)).and_then(|start| self.stream.get(*start..));
        for (kind, data) in records(start.unwrap_or_default()) {
            let (line, column) = (u32::from(word(data, 0)) + 1, usize::from(word(data, 2)));
            match kind {
                ROW if word(data, 12) & 0x20 != 0 => _ = sheet.hidden_rows.insert(line),
                COLUMNS if word(data, 8) & 1 != 0 => {
                    sheet.grid.hidden_columns.extend(word(data, 0).into()..=column.min(MAX_COLUMNS))
                }
                NUMBER | SHORT_NUMBER | FORMULA => _ = styles.insert((line, column), word(data, 4).into()),
                SHORT_NUMBERS => {
                    let each = data.get(4..).unwrap_or_default().chunks_exact(6).zip(column..);
                    styles.extend(each.map(|(own, column)| ((line, column), word(own, 0).into())));
                }
                _ => {}
            }
        }
        let merges = self.book.merge_cells_by_sheet_name(name).map_err(unreadable("xls"))?.into_iter();
        let merge = |own: calamine::Dimensions| Merge {
            lines: (own.start.0 + 1, own.end.0 + 1),
            columns: (own.start.1 as usize, own.end.1 as usize),
        };
        sheet.merges = merges.map(merge).collect();
        let values = self.book.worksheet_range(name).map_err(unreadable("xls"))?;
        let (formulas, (top, left)) =
            (self.book.worksheet_formula(name).unwrap_or_default(), values.start().unwrap_or_default());
        for (row, column, value) in values.used_cells() {
            let (line, column) = (top + row as u32 + 1, left as usize + column);
            let format = styles.get(&(line, column)).and_then(|style| self.formats.get(*style));
            let mut cell = shown::cell(value.clone(), format.map_or("", String::as_str));
            cell.is_total = formulas.get_value((line - 1, column as u32)).is_some_and(|own| is_total(own, column));
            sheet.grid.put(line, column, cell)?;
        }
        Ok(sheet)
    }
}
