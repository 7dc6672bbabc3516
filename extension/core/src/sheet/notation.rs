//! Dates and numbers whose spelling depends on the country. A column is read one way throughout, and only a way
//! that its own cells prove or a person picks. Dates become `YYYY-MM-DD`, and numbers `1234.5`.

use foxpaw_core::{Date, read_date};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use self::Notation::*;
use super::{Reading, Row};

const DATE_WORDS: [&str; 8] = ["date", "due", "born", "birthday", "dob", "joined", "datum", "fecha"];

/// How a column spells its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Notation {
    /// `31/12/2027`. A year of two digits lies in 1950 to 2049.
    DayFirst,
    /// `12/31/2027`.
    MonthFirst,
    /// `1,234.5`.
    DecimalPoint,
    /// `1.234,5`.
    DecimalComma,
    /// Enter each cell as it is written.
    Text,
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn without_midnight(text: &str) -> &str {
    let times = [" 00:00:00", "T00:00:00", "T00:00:00Z", " 00:00", " 0:00", " 12:00:00 AM"];
    times.iter().find_map(|time| text.strip_suffix(time)).unwrap_or(text)
}

fn three_numbers(text: &str) -> Option<[&str; 3]> {
    let text = without_midnight(text);
    let mark = text.chars().find(|c| matches!(c, '/' | '.' | '-'))?;
    let parts: [&str; 3] = text.split(mark).map(str::trim).collect::<Vec<_>>().try_into().ok()?;
    parts.iter().all(|part| is_digits(part)).then_some(parts)
}

/// A date that every country reads alike: the year comes first, or the month is named.
fn plain_date(text: &str) -> Option<Date> {
    if let Some([year, month, day]) = three_numbers(text) {
        let is_year = year.len() == 4 && matches!(&year[..2], "19" | "20") && month.len() <= 2 && day.len() <= 2;
        return Date::new(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?).filter(|_| is_year);
    }
    let words: Vec<&str> = text.split([' ', '-', ',', '.']).filter(|word| !word.is_empty()).collect();
    let [first, second, year] = words[..] else { return None };
    let year = year_of(year).filter(|_| text.len() < 24 && (year.len() == 4 || text.contains('-')))?;
    let is_named = is_digits(first) != is_digits(second);
    is_named.then(|| read_date(&format!("{first} {second} {year}"), None, Date::default()))?.filter(|date| {
        date.format("YYYY") == year.to_string()
            && [first, second].iter().any(|day| day.parse::<u8>().ok() == date.format("DD").parse().ok())
    })
}

fn year_of(text: &str) -> Option<i32> {
    match (text.len(), text.parse().ok()?) {
        (4, year @ 1800..2200) => Some(year),
        (2, year) => Some(year + if year < 50 { 2000 } else { 1900 }),
        _ => None,
    }
}

fn number(text: &str, decimal: char, group: char) -> Option<String> {
    // Accountants put a negative sum in brackets, or its sign last.
    let booked = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).or_else(|| text.strip_suffix('-'));
    let negative = text.strip_prefix(['-', '−']).or(booked.filter(|rest| rest.contains(decimal)));
    let (sign, digits) = negative.map_or(("", text), |rest| ("-", rest));
    let (digits, unit) = digits.strip_suffix('%').map_or((digits, ""), |rest| (rest.trim_end(), "%"));
    let (whole, fraction) = digits.split_once(decimal).map_or((digits, None), |(whole, rest)| (whole, Some(rest)));
    // Plain spaces alone do not make a number: 555 123 456 is as likely a telephone's.
    let is_spaced = |c: char| (fraction.is_some() && c == ' ') || matches!(c, '\u{a0}' | '\u{202f}' | '\'' | '’');
    let groups: Vec<&str> = whole.split(|c| c == group || is_spaced(c)).collect();
    let is_grouped = match groups[..] {
        [first, ref middle @ .., last] => {
            let is_even = middle.iter().all(|part| part.len() == 3 || (part.len() == 2 && group == ','));
            first.len() <= 3 && !first.starts_with('0') && last.len() == 3 && is_even
        }
        _ => true,
    };
    let point = if fraction.is_some() { "." } else { "" };
    (is_grouped && groups.iter().copied().chain(fraction).all(is_digits))
        .then(|| format!("{sign}{}{point}{}{unit}", groups.concat(), fraction.unwrap_or("")))
}

impl Notation {
    fn read(self, text: &str) -> Option<String> {
        let date = |order: fn([&str; 3]) -> [&str; 3]| {
            let [day, month, year] = order(three_numbers(text)?);
            let date = Date::new(year_of(year)?, month.parse().ok()?, day.parse().ok()?)?;
            (day.len() <= 2 && month.len() <= 2).then(|| date.into())
        };
        match self {
            DayFirst => date(|parts| parts),
            MonthFirst => date(|[month, day, year]| [day, month, year]),
            DecimalPoint => number(text, '.', ','),
            DecimalComma => number(text, ',', '.'),
            Text => None,
        }
    }
}

/// The ways to read a column, the one that was applied to its cells, and the question that is open if none was.
pub(super) fn settle(
    rows: &mut [Row],
    at: usize,
    name: &str,
    reading: &Reading,
) -> (Vec<Notation>, Option<Notation>, Option<String>) {
    let chosen = reading.notations.get(name).copied();
    let cells = || rows.iter().map(|row| (row.line, &row.cells[at])).filter(|(_, c)| !c.is_typed && !c.text.is_empty());
    let pair = [[DayFirst, MonthFirst], [DecimalPoint, DecimalComma]].into_iter().find(|pair| {
        let fits = cells().filter(|(_, cell)| pair.iter().any(|way| way.read(&cell.text).is_some()));
        let is_respelled = |text: &str| pair.iter().any(|way| way.read(text).is_some_and(|read| read != text));
        fits.clone().count() * 2 >= cells().count() && fits.clone().any(|(_, cell)| is_respelled(&cell.text))
    });
    let (notation, question) = match pair {
        None => match serial_date(name, cells().map(|(line, cell)| (line, cell.text.as_str()))) {
            Some(doubt) if chosen.is_none() => return (vec![Text], None, Some(doubt)),
            Some(_) => return (vec![Text], chosen, None),
            None if cells().any(|(_, cell)| super::secret_in(&cell.text).is_some()) => {
                return (vec![Text], chosen, None);
            }
            None => (chosen, None),
        },
        Some(pair) => {
            let proven = prove(pair, cells().map(|(line, cell)| (line, cell.text.as_str())));
            let fallback = reading.fallbacks.iter().copied().find(|way| pair.contains(way));
            let fallback = fallback.or(reading.fallbacks.contains(&Text).then_some(Text));
            match (chosen, proven, fallback) {
                (Some(way), ..) | (None, Ok(way), _) | (None, Err(_), Some(way)) => (Some(way), None),
                (None, Err(doubt), None) => (None, Some(format!("Column \"{name}\": {doubt}"))),
            }
        }
    };
    for cell in rows.iter_mut().map(|row| &mut row.cells[at]).filter(|cell| !cell.is_typed && notation != Some(Text)) {
        let fits_other = || pair.into_iter().flatten().any(|way| way.read(&cell.text).is_some());
        match plain_date(&cell.text).map(String::from).or_else(|| notation?.read(&cell.text)) {
            Some(read) => cell.text = read,
            None if notation.is_some() && fits_other() => {
                cell.flaw = Some("is not spelled like the rest of its column")
            }
            None if cell.text.contains('\u{a0}') => cell.text = cell.text.replace('\u{a0}', " "),
            None => {}
        }
    }
    (pair.map_or_else(Vec::new, |[one, other]| vec![one, other, Text]), notation, question)
}

/// A date column that has lost its format holds a count of days, from a first day that the file does not name.
fn serial_date<'a>(name: &str, cells: impl Iterator<Item = (u32, &'a str)>) -> Option<String> {
    let is_dated = name.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| DATE_WORDS.contains(&word));
    let is_serial = |text: &str| text.parse().is_ok_and(|days: u32| (10_000..70_000).contains(&days));
    let mut cells = cells.peekable();
    let (line, first) = *cells.peek()?;
    (is_dated && cells.all(|(_, text)| is_serial(text))).then(|| {
        format!("Column \"{name}\": {first} in row {line} may be a date without its format. Format it, or say that it is text.")
    })
}

/// The one way that fits every cell, or why there is none.
fn prove<'a>(pair: [Notation; 2], cells: impl Iterator<Item = (u32, &'a str)>) -> Result<Notation, String> {
    let is_date = pair[0] == DayFirst;
    let (mut only, mut open) = ([None, None], None);
    for (line, text) in cells {
        let reads = pair.map(|way| way.read(text));
        // 12-03-45 may as well be a sort code, and 192.168.100.200 an address.
        let may_be_code = match three_numbers(text) {
            Some([.., year]) if is_date => year.len() == 2 && !text.contains('/'),
            _ => !is_date && text.matches('.').count() > 1 && !text.contains(','),
        };
        match reads {
            [None, None] => {}
            [Some(one), Some(other)] if one == other && !may_be_code => {}
            // No country writes the month first with dots.
            [Some(_), Some(_)] if is_date && text.contains('.') && !may_be_code => {
                _ = only[0].get_or_insert((line, text))
            }
            [Some(one), Some(other)] => _ = open.get_or_insert(format!("{text} in row {line} may be {one} or {other}")),
            [Some(read), None] | [None, Some(read)] if may_be_code => {
                open.get_or_insert(format!("{text} in row {line} may be {read}, or a code to enter as it is written"));
            }
            [first, _] => _ = only[usize::from(first.is_none())].get_or_insert((line, text)),
        }
    }
    let ask = if is_date { "Say whether the day or the month comes first" } else { "Say which the decimal mark is" };
    match (only, open) {
        ([Some((line, one)), Some((other_line, other))], _) => {
            Err(format!("{one} in row {line} and {other} in row {other_line} are spelled in opposite ways. {ask}."))
        }
        ([Some(_), None], _) | ([None, None], None) => Ok(pair[0]),
        ([None, Some(_)], _) => Ok(pair[1]),
        (_, Some(doubt)) => Err(format!("{doubt}. {ask}.")),
    }
}
