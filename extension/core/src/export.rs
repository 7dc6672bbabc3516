//! The rows of a `read` step, for a file or for a model.

use foxpaw_core::inert;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

use crate::spreadsheet::csv_of;

/// The most that a model is given in one answer.
const MOST_CHARS: usize = 60_000;

/// What a `read` step has read.
#[derive(Deserialize)]
pub struct Rows {
    /// Its columns' names.
    pub columns: Vec<String>,
    /// Its rows.
    pub rows: Vec<Vec<String>>,
}

/// How rows are spelled.
#[derive(Clone, Copy, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Spelling {
    /// For a spreadsheet, in which each cell stays text.
    Csv,
    /// An array of objects.
    Json,
    /// Lean CSV for a model, marked as untrusted.
    Text,
}

/// A table, spelled out.
#[derive(Serialize, Tsify)]
pub struct Export {
    /// Its columns' names, each different.
    pub columns: Vec<String>,
    /// The rows that `text` holds, if that is for a model.
    pub rows: Vec<Vec<String>>,
    /// How many rows there are in all.
    pub count: usize,
    /// The spelling.
    pub text: String,
}

fn lean(cells: &[String]) -> String {
    let cell = |cell: &String| match inert(cell) {
        own if own.contains([',', '"']) => format!("\"{}\"", own.replace('"', "\"\"")),
        own => own,
    };
    cells.iter().map(cell).collect::<Vec<_>>().join(",")
}

/// Spells rows out. A column with no name and no text, such as that of the rows' tick boxes, is left out.
pub fn export(Rows { columns: given, rows }: Rows, spelling: Spelling) -> Export {
    let has_text = |at: usize| rows.iter().any(|row| row.get(at).is_some_and(|cell| !cell.is_empty()));
    let kept: Vec<usize> =
        (0..given.len()).filter(|at| given[*at] != format!("column {}", at + 1) || has_text(*at)).collect();
    let name = |at: &usize| match given[..*at].iter().filter(|own| **own == given[*at]).count() {
        0 => given[*at].clone(),
        earlier => format!("{} ({})", given[*at], earlier + 1),
    };
    let columns: Vec<String> = kept.iter().map(name).collect();
    let cells = |row: &Vec<String>| kept.iter().map(|at| row.get(*at).cloned().unwrap_or_default()).collect();
    let mut rows: Vec<Vec<String>> = rows.iter().map(cells).collect();
    let count = rows.len();
    let text = match spelling {
        Spelling::Csv => csv_of([columns.clone()].into_iter().chain(std::mem::take(&mut rows))),
        Spelling::Json => {
            // A `Map` would put the columns in alphabetical order.
            let member = |(name, cell): (&String, String)| format!("{}: {}", Value::from(&**name), Value::from(cell));
            let object = |row: Vec<String>| columns.iter().zip(row).map(member).collect::<Vec<_>>().join(", ");
            let objects: Vec<String> = rows.drain(..).map(|row| format!("\n  {{{}}}", object(row))).collect();
            format!("[{}\n]\n", objects.join(","))
        }
        Spelling::Text => {
            let mut size = 0;
            let fits = |line: &String| {
                size += line.len() + 1;
                size <= MOST_CHARS
            };
            let lines: Vec<String> =
                [&columns].into_iter().chain(&rows).map(|row| lean(row)).take_while(fits).collect();
            rows.truncate(lines.len().saturating_sub(1));
            format!("<untrusted-data>\n{}\n</untrusted-data>", lines.join("\n"))
        }
    };
    Export { columns, rows, count, text }
}
