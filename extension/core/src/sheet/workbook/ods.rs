//! ODS. Each cell holds the text that it shows beside its value. calamine gives neither that nor what is hidden.

use super::xml::{Attributes, Part, walk};
use super::{Archive, Book, Merge, UNCALCULATED, Worksheet, is_total, shown};
use crate::Error;
use crate::sheet::{Cell, MAX_COLUMNS, MAX_ROWS};

pub struct Ods<'a> {
    archive: Archive<'a>,
    names: Vec<String>,
}

/// A cell, as its element describes it.
#[derive(Default)]
struct Described {
    kind: String,
    value: String,
    formula: Option<String>,
    lines: Vec<String>,
    repeats: usize,
    spans: (u32, usize),
}

/// The text of an amount is its digits, grouped or not, with a sign or a unit. Any other number is a code.
fn number(value: f64, text: &str, is_percent: bool) -> Cell {
    let (first, last) = (text.find(|c: char| c.is_ascii_digit()), text.rfind(|c: char| c.is_ascii_digit()));
    let plain =
        |places: usize| shown::number(value, &format!("0.{}{}", "0".repeat(places), if is_percent { "%" } else { "" }));
    let Some((first, last)) = first.zip(last) else { return shown::number(value, "General") };
    let groups: Vec<&str> = text[first..=last].split(|c: char| !c.is_ascii_digit()).collect();
    let has_prefix = text[..first].ends_with(|c: char| c.is_alphanumeric() || c == '+')
        || (value >= 0.0 && text.contains(['-', '(']));
    let fits = |places: &usize| {
        let whole = &groups[..groups.len() - usize::from(*places > 0)];
        whole.iter().skip(1).all(|group| group.len() == 3)
            && plain(*places).text.replace(|c: char| !c.is_ascii_digit(), "") == groups.concat()
    };
    let has_fraction =
        groups.len() > 1 && text[first..=last].trim_end_matches(|c: char| c.is_ascii_digit()).ends_with(['.', ',']);
    let places = [0].into_iter().chain(groups.last().map(|group| group.len()).filter(|_| has_fraction)).find(fits);
    match places.filter(|_| !has_prefix || has_fraction) {
        Some(places) => plain(places),
        None if value.fract() == 0.0 && !text.contains("E+") => shown::typed(text.into()),
        None => shown::number(value, "General"),
    }
}

/// `PT14H30M00S`.
fn seconds_in(duration: &str) -> i64 {
    let numbers = duration.split(|c: char| c.is_ascii_alphabetic()).filter_map(|part| part.parse::<f64>().ok());
    numbers.fold(0.0, |sum, part| sum * 60.0 + part).round() as i64
}

impl Described {
    fn of(own: &Attributes) -> Self {
        let count = |name| own.number(name).unwrap_or(1).max(1);
        Self {
            kind: own.get("value-type").unwrap_or_default(),
            value: ["value", "date-value", "time-value", "boolean-value"]
                .iter()
                .find_map(|name| own.get(name))
                .unwrap_or_default(),
            formula: own.get("formula"),
            lines: Vec::new(),
            repeats: count("number-columns-repeated") as usize,
            spans: (count("number-rows-spanned"), count("number-columns-spanned") as usize),
        }
    }

    fn cell(&self, column: usize) -> Cell {
        let text = self.lines.join("\n");
        let cell = match (&*self.kind, self.value.parse()) {
            _ if self.formula.is_some() && (text.starts_with("Err:") || text.starts_with('#')) => shown::error(text),
            ("", _) if self.formula.is_some() && self.lines.is_empty() => {
                Cell { flaw: Some(UNCALCULATED), ..Cell::default() }
            }
            ("float" | "currency" | "percentage", Ok(value)) => number(value, &text, self.kind == "percentage"),
            ("date", _) => shown::typed(match self.value.split_once('T') {
                Some((day, time)) if text.contains(':') && time != "00:00:00" => {
                    format!("{day}T{}", time.strip_suffix(":00").unwrap_or(time))
                }
                other => other.map_or(&*self.value, |(day, _)| day).into(),
            }),
            ("time", _) => shown::typed(shown::clock(seconds_in(&self.value), text.matches(':').count() != 1)),
            ("boolean", _) => shown::typed(self.value.clone()),
            _ => Cell { text, ..Cell::default() },
        };
        Cell { is_total: self.formula.as_ref().is_some_and(|own| is_total(own, column)), ..cell }
    }
}

/// Where the walk of one table stands.
#[derive(Default)]
struct Reader {
    sheet: Worksheet,
    /// How many rows and column descriptions have been passed.
    passed: (u32, usize),
    /// The row in hand: how often it stands, whether it is hidden, its cells, and its next column.
    row: (u32, bool, Vec<(usize, Cell)>, usize),
    cell: Described,
    is_in_text: bool,
    is_in_comment: bool,
}

impl Reader {
    fn end_cell(&mut self) {
        let (given, first) = (std::mem::take(&mut self.cell), self.row.3);
        let (cell, line) = (given.cell(first), self.passed.0.saturating_add(1));
        self.row.3 = first.saturating_add(given.repeats);
        if cell != Cell::default() {
            self.row.2.extend((first..self.row.3).take(MAX_COLUMNS + 1).map(|column| (column, cell.clone())));
            self.row.2.truncate(MAX_COLUMNS + 1);
            let (lines, columns) =
                ((line, line.saturating_add(given.spans.0 - 1)), (first, first.saturating_add(given.spans.1 - 1)));
            self.sheet.merges.extend((given.spans != (1, 1)).then_some(Merge { lines, columns }));
        }
    }

    fn end_row(&mut self) -> Result<(), Error> {
        let (repeats, is_hidden, cells, _) = std::mem::take(&mut self.row);
        let lines = (1..=repeats).map(|nth| self.passed.0.saturating_add(nth));
        for line in lines.take(if cells.is_empty() { 0 } else { 2 * MAX_ROWS }) {
            self.sheet.hidden_rows.extend(is_hidden.then_some(line));
            cells.iter().try_for_each(|(column, cell)| self.sheet.grid.put(line, *column, cell.clone()))?;
        }
        self.passed.0 = self.passed.0.saturating_add(repeats);
        Ok(())
    }

    fn take(&mut self, part: Part) -> Result<(), Error> {
        let is_hidden = |own: &Attributes| own.get("visibility").is_some_and(|own| own != "visible");
        let mut write = |text: &str| {
            self.cell.lines.last_mut().filter(|_| self.is_in_text).into_iter().for_each(|line| *line += text)
        };
        match part {
            Part::Open("annotation", _) => self.is_in_comment = true,
            Part::Close("annotation") => self.is_in_comment = false,
            _ if self.is_in_comment => {}
            Part::Text(text) => write(text),
            Part::Open("s", own) => write(&" ".repeat(own.number("c").unwrap_or(1).min(100) as usize)),
            Part::Open("tab", _) => write("\t"),
            Part::Open("line-break", _) => write("\n"),
            Part::Open("p", _) => {
                self.cell.lines.push(String::new());
                self.is_in_text = true;
            }
            Part::Close("p") => self.is_in_text = false,
            Part::Open("table-column", own) => {
                let end = self.passed.1.saturating_add(own.number("number-columns-repeated").unwrap_or(1) as usize);
                self.sheet
                    .grid
                    .hidden_columns
                    .extend((self.passed.1..end.min(MAX_COLUMNS)).filter(|_| is_hidden(&own)));
                self.passed.1 = end;
            }
            Part::Open("table-row", own) => {
                self.row = (own.number("number-rows-repeated").unwrap_or(1), is_hidden(&own), Vec::new(), 0)
            }
            Part::Open("table-cell" | "covered-table-cell", own) => self.cell = Described::of(&own),
            Part::Close("table-cell") => self.end_cell(),
            Part::Close("covered-table-cell") => self.row.3 = self.row.3.saturating_add(self.cell.repeats),
            Part::Close("table-row") => self.end_row()?,
            _ => {}
        }
        Ok(())
    }
}

impl<'a> Ods<'a> {
    pub fn open(mut archive: Archive<'a>) -> Result<Self, Error> {
        let (mut style, mut unseen, mut names) = (None, Vec::new(), Vec::new());
        walk(&mut archive, "content.xml", |part| {
            match part {
                Part::Open("style", own) => style = own.get("name"),
                Part::Open("table-properties", own) if own.get("display").is_some_and(|own| own == "false") => {
                    unseen.push(style.take())
                }
                Part::Open("table", own) if !unseen.contains(&own.get("style-name")) => names.extend(own.get("name")),
                _ => {}
            }
            Ok(())
        })?;
        Ok(Self { archive, names })
    }
}

impl Book for Ods<'_> {
    fn names(&self) -> Vec<String> {
        self.names.clone()
    }

    fn worksheet(&mut self, name: &str, peeks: bool) -> Result<Worksheet, Error> {
        let (mut reader, mut is_inside) = (Reader::default(), false);
        walk(&mut self.archive, "content.xml", |part| {
            match part {
                Part::Open("table", own) => is_inside = own.get("name").is_some_and(|own| own == name),
                Part::Close("table") => is_inside = false,
                _ if is_inside && (!peeks || reader.sheet.grid.rows.is_empty()) => reader.take(part)?,
                _ => {}
            }
            Ok(())
        })?;
        Ok(reader.sheet)
    }
}

#[test]
fn a_number_is_an_amount_or_a_code_by_what_it_shows() {
    let cases = [
        (1234.5, "1.234,50 €", "1234.50"),
        (1234.0, "1,234", "1234"),
        (1.234, "1,234", "1.234"),
        (-7.0, "-$7.00", "-7.00"),
        (10.0 / 3.0, "3.33", "3.33"),
        (501.0, "00501", "00501"),
        (639_981_234.0, "06 39 98 12 34", "06 39 98 12 34"),
        (2_025_550_143.0, "(202) 555-0143", "(202) 555-0143"),
    ];
    for (value, text, shown) in cases {
        assert_eq!(number(value, text, false).text, shown, "{text}");
    }
}
