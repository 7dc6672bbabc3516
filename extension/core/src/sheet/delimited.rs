//! CSV and TSV.

use std::collections::BTreeMap;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use csv::ReaderBuilder;

use super::{Cell, Grid};
use crate::{Error, refuse};

/// On a tie the later one wins, as the earlier ones are likelier to stand inside a value.
const DELIMITERS: [u8; 4] = *b"|,;\t";

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// The delimiter that cuts the most of the first rows into the same number of cells.
fn delimiter_of(text: &str) -> u8 {
    let agreement = |delimiter: &u8| {
        let mut widths = BTreeMap::<usize, usize>::new();
        for record in reader(text, *delimiter).records().take(100).flatten().filter(|record| record.len() > 1) {
            *widths.entry(record.len()).or_default() += 1;
        }
        widths.into_iter().map(|(width, rows)| (rows, width)).max()
    };
    DELIMITERS.into_iter().max_by_key(agreement).unwrap_or(b',')
}

/// Excel reads `="007"` as the text 007, and exporters use that to keep zeros.
fn unwrapped(field: &str) -> &str {
    let quoted = field.trim().strip_prefix("=\"").or_else(|| field.strip_prefix(" \""));
    quoted.and_then(|rest| rest.strip_suffix('"')).unwrap_or(field)
}

pub(super) fn read(bytes: &[u8]) -> Result<Grid, Error> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, is_broken) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    if is_broken || text.contains('\0') {
        let line = text.split(['\u{fffd}', '\0']).next().unwrap_or_default().split('\n').count();
        refuse!("line {line} is not {} text: save the file as \"CSV UTF-8\" or as .xlsx", encoding.name());
    }
    let assumed =
        (!encoding.name().starts_with("UTF")).then(|| format!("The file is read as {} text.", encoding.name()));
    let (text, delimiter) = match text.trim_start_matches('"').as_bytes() {
        [b's', b'e', b'p', b'=', named, ..] if named.is_ascii() => {
            (text.split_once('\n').map_or("", |(_, rest)| rest), *named)
        }
        _ => (&*text, delimiter_of(&text)),
    };
    let (mut grid, mut line) = (Grid { notes: assumed.into_iter().collect(), ..Grid::default() }, 0);
    let mut records = reader(text, delimiter);
    let mut record = csv::StringRecord::new();
    loop {
        let start = records.position().byte() as usize;
        if !records.read_record(&mut record).map_err(|error| Error(format!("the file is not CSV: {error}")))? {
            return Ok(grid);
        }
        let source = text.get(start..records.position().byte() as usize).unwrap_or_default();
        // The reader passes over empty lines, which a spreadsheet counts. It leaves a CRLF's second half unread.
        let gap = &source[..source.len() - source.trim_start_matches(['\r', '\n']).len()];
        let is_half_read = text[..start].ends_with('\r') && gap.starts_with('\n');
        line += 1 + gap.matches('\n').count() as u32 - u32::from(is_half_read);
        if source.matches('"').count() % 2 == 1 && record.iter().any(|field| field.contains('\n')) {
            refuse!("row {line} opens a quotation mark that is never closed");
        }
        for (column, field) in record.iter().enumerate() {
            grid.put(line, column, Cell { text: unwrapped(field).into(), ..Cell::default() })?;
        }
    }
}
