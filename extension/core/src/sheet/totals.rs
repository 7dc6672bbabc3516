//! Finds the rows that only sum others up, by their label, their formula, or the sum itself.

use super::Row;
use super::header::filled;

const WORDS: [&str; 13] = [
    "total",
    "totals",
    "subtotal",
    "subtotals",
    "sum",
    "summe",
    "zwischensumme",
    "gesamt",
    "ergebnis",
    "totale",
    "totaal",
    "average",
    "count",
];
/// What may stand beside one of them in a label that is still no name.
const BESIDE: [&str; 5] = ["grand", "sub", "sous", "general", "overall"];

#[derive(PartialEq)]
enum Label {
    /// "Total", "Grand total".
    Whole,
    /// "Red subtotal", "Total Fitness".
    Part,
    None,
}

fn label_of(text: &str) -> Label {
    let lower = text.to_lowercase();
    let words: Vec<&str> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_word = |word: Option<&&str>| word.is_some_and(|word| WORDS.contains(word));
    match is_word(words.first()) || is_word(words.last()) {
        true if words.iter().all(|word| WORDS.contains(word) || BESIDE.contains(word)) => Label::Whole,
        true if !text.contains('@') => Label::Part,
        _ => Label::None,
    }
}

/// An amount, with or without a currency's sign.
fn amount(text: &str) -> Option<f64> {
    let bare = text.trim_matches(|c: char| !c.is_alphanumeric() && c != '-').replace(',', "");
    bare.parse().ok().filter(|_| !bare.contains(char::is_alphabetic))
}

/// What a column holds over some rows.
#[derive(Clone, Copy, Default)]
struct Heap {
    sum: f64,
    amounts: usize,
    filled: usize,
}

/// Why each row is a total, if it is one.
pub(super) fn find(rows: &[Row]) -> Vec<Option<&'static str>> {
    let width = rows.first().map_or(0, |row| row.cells.len());
    // Since the last total, and since the top.
    let mut heaps = [vec![Heap::default(); width], vec![Heap::default(); width]];
    let mut above = 0;
    let judge = |row: &Row| {
        let words: Vec<&str> = filled(row).filter(|text| text.contains(char::is_alphabetic)).collect();
        let has = |label: Label| words.len() <= 2 && words.iter().any(|text| label_of(text) == label);
        let is_labelled = has(Label::Whole) || has(Label::Part);
        let is_sum = |(at, cell): (usize, &super::Cell)| {
            let equals = |heap: &Heap| {
                let is_near = |own: f64| own != 0.0 && (own - heap.sum).abs() <= 0.005 * heap.amounts as f64;
                heap.amounts >= if is_labelled { 1 } else { 2 } && amount(&cell.text).is_some_and(is_near)
            };
            cell.is_total || heaps.iter().any(|heaps| equals(&heaps[at]))
        };
        let sums = row.cells.iter().enumerate().any(is_sum);
        let is_missing =
            |(cell, heap): (&super::Cell, &Heap)| cell.text.is_empty() && above > 0 && heap.filled == above;
        let has_gap = row.cells.iter().zip(&heaps[1]).any(is_missing);
        let has_formula = row.cells.iter().any(|cell| cell.is_total);
        let verdict = match () {
            () if has(Label::Whole) && words.len() == 1 => Some("it is a total"),
            () if sums && (is_labelled || (has_gap && (words.is_empty() || (has_formula && words.len() == 1)))) => {
                Some("it is the total of the rows above it")
            }
            () if is_labelled && words.len() == 1 && has_gap => Some("it looks like a total"),
            () => None,
        };
        if verdict.is_some() {
            heaps[0].fill(Heap::default());
            return verdict;
        }
        above += 1;
        for (heap, cell) in heaps.iter_mut().flat_map(|heaps| heaps.iter_mut().zip(&row.cells)) {
            let own = amount(&cell.text);
            heap.sum += own.unwrap_or(0.0);
            heap.amounts += usize::from(own.is_some());
            heap.filled += usize::from(!cell.text.is_empty());
        }
        None
    };
    rows.iter().map(judge).collect()
}
