//! What a job's references stand for while it runs. A value is copied, or its date or its number is formatted.

use std::collections::HashMap;
use std::rc::Rc;

use chrono::NaiveDate;
use foxpaw_core::{Order, Table, day_in, figure_in};

use super::reference::Reference;
use super::{Dates, Decimal, File, dates};
use crate::{Error, refuse};

const ORDERS: [Order; 2] = [Order::DayFirst, Order::MonthFirst];

#[derive(Clone)]
pub enum Held {
    /// A parameter, or the name of a file.
    Text(String),
    /// What a page has shown beside a label.
    Field(String),
    Rows(Rc<Table>),
    Row(Rc<Table>, usize),
    /// The name of a record that has been made, and the page that its run ended on.
    Record {
        name: String,
        url: String,
    },
}

#[derive(Clone)]
pub struct Values {
    pub held: HashMap<String, Held>,
    pub today: NaiveDate,
    dates: Option<Dates>,
    decimal: Option<Decimal>,
}

/// A reference's value.
pub struct Copied {
    pub text: String,
    /// How to read it, if it is a date that could be read in two ways.
    pub order: Option<Order>,
}

pub fn column_in(table: &Table, name: &str) -> Result<usize, Error> {
    let plain = |text: &str| text.trim().trim_end_matches(':').to_lowercase();
    match (0..table.columns.len()).filter(|at| plain(&table.columns[*at]) == plain(name)).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        [] => refuse!("the rows have no column \"{name}\", but: {}", table.columns.join(", ")),
        _ => refuse!("the rows have several columns \"{name}\""),
    }
}

fn is_date_format(format: &str) -> bool {
    format.contains(char::is_alphabetic) && format.chars().all(|c| "dmyDMY ./-,".contains(c))
}

/// Refuses what is no format of a date or of a number, as a spreadsheet spells those.
pub fn check_format(format: &str) -> Result<(), Error> {
    let is_number = format.contains('0') && format.chars().all(|c| "0#.,".contains(c));
    match is_date_format(format) || is_number || format == "number" {
        true => Ok(()),
        false => refuse!("\"{format}\" is no format: write one such as dd/mm/yyyy, mmmm yyyy, 0.00, 0,00 or number"),
    }
}

fn formatted(value: f64, format: &str) -> Result<String, Error> {
    ssfmt::format_default(value, format).map_err(|_| Error(format!("\"{format}\" is no format")))
}

fn spelled_day(day: NaiveDate, format: &str) -> Result<String, Error> {
    let epoch = NaiveDate::from_ymd_opt(1899, 12, 30).unwrap_or_default();
    // A point would be read as the start of a fraction, and a comma as a group's mark.
    formatted((day - epoch).num_days() as f64, &format.to_lowercase().replace('.', "\\.").replace(',', "\\,"))
}

fn spelled_figure(figure: f64, format: &str) -> Result<String, Error> {
    let swapped = |text: &str| text.replace(',', "_").replace('.', ",").replace('_', ".");
    // A spreadsheet rounds the decimal 1.005 up, though its binary fraction lies just below the half.
    let nudged = figure * (1.0 + 2.0 * f64::EPSILON);
    match format.rsplit_once(',') {
        _ if format == "number" => Ok(figure.to_string()),
        Some((_, last)) if last.chars().all(|c| c == '0') => {
            formatted(nudged, &swapped(format)).map(|own| swapped(&own))
        }
        _ => formatted(nudged, format),
    }
}

/// The mark that a figure's decimals follow, and whether that could as well part its thousands.
fn last_mark(text: &str) -> Option<(char, bool)> {
    let bare: String = text.chars().filter(|c| c.is_ascii_digit() || ".,".contains(*c)).collect();
    let (whole, part) = bare.trim_matches(['.', ',']).rsplit_once(['.', ','])?;
    let mark = bare.trim_matches(['.', ',']).chars().nth(whole.len())?;
    let is_open =
        part.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0') && !whole.contains(['.', ',']);
    (!whole.contains(mark)).then_some((mark, is_open))
}

impl Values {
    pub fn new(file: &File, today: NaiveDate) -> Self {
        Self { held: HashMap::new(), today, dates: file.dates, decimal: file.decimal }
    }

    /// The order that the job has stated.
    pub fn order(&self) -> Option<Order> {
        self.dates.map(|own| if own == Dates::DayFirst { Order::DayFirst } else { Order::MonthFirst })
    }

    /// `None` unless the text is a date that could be read in two ways. `column` may settle that.
    fn order_of(&self, text: &str, column: &[&str]) -> Result<Option<Order>, Error> {
        let [first, second] = ORDERS.map(|order| day_in(text, order));
        if first.is_none() || second.is_none() || first == second {
            return Ok(None);
        }
        let figures = |cell: &&str| {
            let mut all =
                cell.split(['/', '.', '-']).map(|own| own.trim().parse::<u32>().ok().filter(|_| own.len() <= 2));
            all.next()?.zip(all.next()?)
        };
        let shown: Vec<Order> = ORDERS
            .into_iter()
            .filter(|order| {
                column
                    .iter()
                    .filter_map(figures)
                    .any(|(first, second)| 12 < if *order == Order::DayFirst { first } else { second })
            })
            .collect();
        match (self.order(), &shown[..]) {
            (Some(order), _) | (None, &[order]) => Ok(Some(order)),
            _ => refuse!(
                "it is not known whether the day or the month comes first in \"{text}\": give the job \"dates\": \"day-first\" or \"month-first\""
            ),
        }
    }

    fn figure_of(&self, text: &str, column: &[&str]) -> Result<f64, Error> {
        let settled =
            column.iter().filter_map(|cell| last_mark(cell)).find(|(_, is_open)| !is_open).map(|(mark, _)| mark);
        let stated = self.decimal.map(|own| if own == Decimal::Comma { ',' } else { '.' });
        let plain = match (last_mark(text), stated.or(settled)) {
            (Some((mark, true)), Some(decimal)) => text.replace(mark, if mark == decimal { "." } else { "" }),
            (Some((_, true)), None) => refuse!(
                "it is not known what the mark in \"{text}\" means: give the job \"decimal\": \"point\" or \"comma\""
            ),
            _ => text.into(),
        };
        figure_in(&plain).filter(|own| own.abs() < 1e15).ok_or_else(|| Error(format!("\"{text}\" is no number")))
    }

    /// A reference's text as the page had it, and the cells of its column.
    pub fn raw(&self, Reference { name, column, written, .. }: &Reference) -> Result<(&str, Vec<&str>), Error> {
        let (table, row) = match (self.held.get(name), column) {
            (Some(Held::Record { url, .. }), Some(_)) => return Ok((url, Vec::new())),
            (Some(Held::Record { name: own, .. }), _) if own.is_empty() => {
                refuse!("it is not known which value names {written}: write that value in its place")
            }
            (Some(Held::Text(text) | Held::Field(text) | Held::Record { name: text, .. }), _) => {
                return Ok((text, Vec::new()));
            }
            (Some(Held::Row(table, row)), _) => (table, *row),
            (Some(Held::Rows(table)), _) if table.rows.len() == 1 => (table, 0),
            (Some(Held::Rows(table)), _) => refuse!("{written} needs just one row, and {} were read", table.rows.len()),
            (None, _) => refuse!("give a value for {name}"),
        };
        let at = column_in(table, column.as_deref().unwrap_or_default())?;
        Ok((&table.rows[row][at], table.rows.iter().map(|own| &*own[at]).collect()))
    }

    pub fn copy(&self, reference: &Reference) -> Result<Copied, Error> {
        let format = reference.format.as_deref();
        if let Some((day, _)) =
            dates::span(&reference.name, self.today).filter(|_| !self.held.contains_key(&reference.name))
        {
            return Ok(Copied { text: spelled_day(day, format.unwrap_or("yyyy-mm-dd"))?, order: None });
        }
        let (text, column) = self.raw(reference)?;
        let text = match format.filter(|_| !text.trim().is_empty()) {
            None if matches!(self.held.get(&reference.name), Some(Held::Text(_))) => text.into(),
            None => return Ok(Copied { text: text.into(), order: self.order_of(text, &column)? }),
            Some(format) if is_date_format(format) => {
                let order = self.order_of(text, &column)?;
                let day = order.into_iter().chain(ORDERS).find_map(|own| day_in(text, own));
                let day = day.and_then(|own| String::from(own).parse().ok());
                spelled_day(day.ok_or_else(|| Error(format!("\"{text}\" is no date with a year")))?, format)?
            }
            Some(format) => spelled_figure(self.figure_of(text, &column)?, format)?,
        };
        Ok(Copied { text, order: None })
    }
}
