//! The result sheet: each row as it was read, with its status and reason. It can be corrected and read again.

use super::{RowStatus, Table};

pub(super) const STATUS: &str = "foxpaw status";
pub(super) const REASON: &str = "foxpaw reason";
pub(super) const MASK: &str = "•••";

/// A spreadsheet would run such a cell as a formula.
fn is_live(text: &str) -> bool {
    text.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

fn guarded(text: &str) -> String {
    if is_live(text) { format!("'{text}") } else { text.into() }
}

pub(super) fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| is_live(rest)).unwrap_or(text)
}

/// CSV with a byte order mark, by which Excel knows UTF-8. Every cell is quoted, so that a program which splits at
/// semicolons starts no cell in the middle of a value.
pub(super) fn write<'a>(table: &Table, marks: impl Iterator<Item = (RowStatus, &'a str)>) -> String {
    let mut builder = csv::WriterBuilder::new();
    builder.quote_style(csv::QuoteStyle::Always).terminator(csv::Terminator::CRLF);
    let mut csv = builder.from_writer(Vec::from("\u{feff}"));
    let columns = &table.outline.columns;
    // Writing to memory cannot fail.
    _ = csv.write_record(columns.iter().map(|column| column.name.as_str()).chain([STATUS, REASON]).map(guarded));
    for (values, (status, reason)) in table.values().zip(marks) {
        let shown = values
            .iter()
            .zip(columns)
            .map(|(text, column)| if column.sensitive && !text.is_empty() { MASK } else { text });
        _ = csv.write_record(shown.chain([status.word(), reason]).map(guarded));
    }
    String::from_utf8(csv.into_inner().unwrap_or_default()).unwrap_or_default()
}
