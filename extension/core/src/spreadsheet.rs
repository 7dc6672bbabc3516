//! Writes CSV in which each cell stays text when a spreadsheet opens it.

/// A spreadsheet would run such a cell as a formula.
fn is_live(text: &str) -> bool {
    text.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

fn guarded(text: &str) -> String {
    if is_live(text) { format!("'{text}") } else { text.into() }
}

/// A cell as it was before [`csv_of`] wrote it.
pub(crate) fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| is_live(rest)).unwrap_or(text)
}

/// CSV with a byte order mark, by which Excel knows UTF-8. Every cell is quoted, so that a program which splits at
/// semicolons starts no cell in the middle of a value.
pub fn csv_of<Row: IntoIterator<Item: AsRef<str>>>(rows: impl IntoIterator<Item = Row>) -> String {
    let mut builder = csv::WriterBuilder::new();
    builder.quote_style(csv::QuoteStyle::Always).terminator(csv::Terminator::CRLF).flexible(true);
    let mut csv = builder.from_writer(Vec::from("\u{feff}"));
    for row in rows {
        // Writing to memory cannot fail.
        _ = csv.write_record(row.into_iter().map(|cell| guarded(cell.as_ref())));
    }
    String::from_utf8(csv.into_inner().unwrap_or_default()).unwrap_or_default()
}
