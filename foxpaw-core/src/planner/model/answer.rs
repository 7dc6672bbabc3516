//! The answer to a question. The model gives its words, and each figure in it is worked out here, from the rows.

use super::marks::{is_said, marks_of};
use super::subject::shows;
use crate::page::Snapshot;
use crate::plan::Row;
use crate::prelude::*;
use crate::resolve::column_at;

/// The most cells that an answer lists.
const MOST_LISTED: usize = 50;

/// The rows that a step has read in full, with the conditions that they fit.
#[derive(Clone, Copy)]
pub struct Grounds<'a> {
    pub columns: &'a [String],
    pub rows: &'a [Vec<String>],
    pub filter: &'a Row,
}

fn figure(name: &str, column: &str, read: Grounds, calendars: Calendars) -> Result<String, String> {
    if name == "count" {
        return Ok(read.rows.len().to_string());
    }
    let at = column_at(read.columns, column).ok_or(format!("the rows have no column \"{column}\""))?;
    let cells = read
        .rows
        .iter()
        .filter_map(|row| row.get(at))
        .map(|cell| cell.trim())
        .filter(|cell| is_worded(cell))
        .collect_vec();
    let mixed = || format!("the cells of \"{column}\" are not all figures of one unit");
    match name {
        "list" if cells.is_empty() => Ok("none".into()),
        "list" if cells.len() > MOST_LISTED => {
            Ok(format!("{}, and {} more", cells[..MOST_LISTED].join(", "), cells.len() - MOST_LISTED))
        }
        "list" => Ok(cells.join(", ")),
        "sum" => Quantity::sum(&cells, 1).ok_or_else(mixed),
        "average" | "min" | "max" if cells.is_empty() => Err(format!("\"{column}\" has no cell to take the {name} of")),
        "average" => Quantity::sum(&cells, cells.len()).ok_or_else(mixed),
        "min" | "max" => {
            let better =
                |best: &'_ str, cell: &'_ str| Some(order(cell, best, column, calendars)?.is_gt() == (name == "max"));
            let best =
                cells.iter().try_fold(cells[0], |best, cell| Some(if better(best, cell)? { *cell } else { best }));
            best.map(String::from).ok_or_else(mixed)
        }
        _ => Err(format!("{{{}}} is nothing that can be filled in", cut(name, 20))),
    }
}

/// Fills a model's words in, or says why they are no answer. The flag says whether it rests on the rows.
pub fn answer(
    say: &str,
    goal: &str,
    read: Option<Grounds>,
    page: &Snapshot,
    calendar: Calendar,
) -> Result<(String, bool), String> {
    let (mut text, mut own, mut rest, mut has_rows) = (String::new(), String::new(), say, false);
    while let Some((before, (inside, after))) = rest.split_once('{').and_then(|(a, b)| Some((a, b.split_once('}')?))) {
        let (name, argument) = inside.split_once(':').map_or((inside, ""), |(name, argument)| (name, argument.trim()));
        let filled = match read {
            _ if name == "quote" && page.lines().any(|line| contains(line, argument)) => argument.into(),
            _ if name == "quote" => return Err(format!("\"{argument}\" does not stand on the page")),
            Some(read) => figure(name, argument, read, page.calendars(calendar))?,
            None => return Err("no list has been read to its end".into()),
        };
        text.extend([before, &filled]);
        own.extend([before, " "]);
        (rest, has_rows) = (after, has_rows || name != "quote");
    }
    let folded = fold(&(own + rest));
    let is_figure = |word: &&str| has_digit(word) || FIGURE_WORDS.has(word) || VERDICTS.has(word);
    if let Some(word) = words(&folded).filter(is_figure).find(|word| !is_said(word, goal, calendar)) {
        return Err(format!("\"{word}\" is a finding of your own: have it filled in"));
    } else if rest.len() == say.len() {
        return Err("the answer rests on nothing: it needs something to fill in".into());
    }
    // What the question names must have narrowed the rows, or be what the page is about.
    let tests = read.iter().flat_map(|own| &own.filter.cells).flat_map(|(column, test)| [column, &test.value]);
    let narrowed =
        tests.chain(read.iter().flat_map(|own| own.columns)).chain(&page.headings).chain([&page.title]).join(" ");
    let has_day =
        read.iter().flat_map(|own| &own.filter.cells).any(|(_, test)| calendar.whole_date(&test.value).is_some());
    let is_met = |mark: &str| match has_rows {
        true => {
            contains(&narrowed, mark)
                || is_said(mark, &narrowed, calendar)
                || (has_day && (has_digit(mark) || month(&fold(mark)).is_some()))
        }
        false => shows(page, mark),
    };
    match marks_of(goal).into_iter().find(|mark| !is_met(&mark.text)) {
        Some(mark) => Err(format!("the question names \"{}\", and what was read is not narrowed to that", mark.text)),
        None => Ok((text + rest, has_rows)),
    }
}
