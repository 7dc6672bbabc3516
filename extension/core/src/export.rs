//! The rows of a `read` step, for a file or for a model.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

use crate::spreadsheet::csv_of;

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
    /// Not at all: the client spells them for its model.
    Text,
}

/// A table, spelled out.
#[derive(Serialize, Tsify)]
pub struct Export {
    /// Its columns' names, each different.
    pub columns: Vec<String>,
    /// Its rows, unless they are in `text`.
    pub rows: Vec<Vec<String>>,
    /// How many rows there are in all.
    pub count: usize,
    /// The spelling.
    pub text: String,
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
        Spelling::Text => String::new(),
    };
    Export { columns, rows, count, text }
}
