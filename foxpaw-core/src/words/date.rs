//! Dates as people write them, in English, French, German and Spanish.

use chrono::{Datelike, Days, Months, NaiveDate, Weekday};
use core::ops::Range;
use once_cell::race::OnceBox;

use crate::prelude::*;

/// A day of the calendar. It is spelled `YYYY-MM-DD`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Date(pub(crate) NaiveDate);

impl Date {
    /// The day, if there is such a one.
    pub fn new(year: i32, month: u32, day: u32) -> Option<Self> {
        NaiveDate::from_ymd_opt(year, month, day).filter(|_| (1000..=9999).contains(&year)).map(Self)
    }

    /// Fills `YYYY`, `YY`, `MM` and `DD` in.
    pub fn format(self, format: &str) -> String {
        let year = format!("{:04}", self.0.year());
        let numbers =
            format.replace("MM", &format!("{:02}", self.0.month())).replace("DD", &format!("{:02}", self.0.day()));
        numbers.replace("YYYY", &year).replace("YY", year.get(2..).unwrap_or(""))
    }
}

impl From<Date> for String {
    fn from(date: Date) -> Self {
        date.format("YYYY-MM-DD")
    }
}

impl TryFrom<String> for Date {
    type Error = &'static str;
    fn try_from(text: String) -> Result<Self, Self::Error> {
        numeric(&text, Order::MonthFirst).ok_or("a date is YYYY-MM-DD")
    }
}

/// How to read `04/06/2027`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Order {
    /// April 6.
    #[default]
    MonthFirst,
    /// 4 June.
    DayFirst,
}

impl Order {
    /// The habit of a BCP 47 locale.
    pub fn of_locale(locale: &str) -> Self {
        let locale = fold(locale);
        let month_first = matches!(&*locale, "" | "en") || words(&locale).any(|part| matches!(part, "us" | "ph"));
        if month_first { Self::MonthFirst } else { Self::DayFirst }
    }

    fn of_format(format: &str) -> Self {
        let is_day_first = format.find("DD").zip(format.find("MM")).is_some_and(|(d, m)| d < m);
        if is_day_first { Self::DayFirst } else { Self::MonthFirst }
    }
}

/// The number of a folded month name.
pub(crate) fn month(word: &str) -> Option<u32> {
    static MONTHS: OnceBox<HashMap<String, u32>> = OnceBox::new();
    let table = MONTHS.get_or_init(|| {
        let lines = include_str!(concat!(env!("OUT_DIR"), "/months.txt")).lines().zip(1..);
        let names = lines.flat_map(|(line, number)| line.split('|').map(move |name| (name, number)));
        Box::new(names.chain(MORE_MONTHS).map(|(name, number)| (fold(name), number)).collect())
    });
    table.get(word).copied()
}

pub(crate) fn count(word: &str) -> Option<u32> {
    let named = || NUMBERS.iter().zip(1..).find(|(name, _)| **name == word).map(|(_, number)| number);
    if is_number(word) { word.parse().ok() } else { named() }
}

pub(crate) fn day_number(word: &str) -> Option<u32> {
    let number = ["st", "nd", "rd", "th", "er", "º"].iter().find_map(|end| word.strip_suffix(end)).unwrap_or(word);
    number.parse().ok().filter(|day| is_number(number) && number.len() <= 2 && (1..=31).contains(day))
}

pub(crate) fn year_number(word: &str) -> Option<i32> {
    word.parse().ok().filter(|_| word.len() == 4 && is_number(word))
}

/// Three numbers with `-`, `/` or `.` between them. Dots are day-first everywhere.
fn numeric(word: &str, order: Order) -> Option<Date> {
    let word = word.trim_matches(|c: char| !c.is_ascii_alphanumeric()).split('T').next()?;
    let [a, b, c] = *word.split(['-', '/', '.']).collect_vec() else { return None };
    if let Some(year) = year_number(a) {
        return Date::new(year, day_number(b)?, day_number(c)?);
    }
    let (a, b) = (day_number(a)?, day_number(b)?);
    let day_first = order == Order::DayFirst || word.contains('.') || a > 12;
    if day_first { Date::new(year_number(c)?, b, a) } else { Date::new(year_number(c)?, a, b) }
}

/// A date found among words. `date` is `None` where it is spelled out but there is no such day.
pub(crate) struct Found {
    pub date: Option<Date>,
    pub words: Range<usize>,
}

fn first_on_or_after(today: Date, month: u32, day: u32) -> Option<Date> {
    (0..9).filter_map(|ahead| Date::new(today.0.year() + ahead, month, day)).find(|date| *date >= today)
}

/// A date with a month's name, at the start of folded words.
fn named(words: &[&str], today: Date) -> Option<(Option<Date>, usize)> {
    let word = |at: usize| words.get(at).copied().unwrap_or("");
    let skip = |at: usize, links: &[&str]| at + usize::from(links.contains(&word(at)));
    let (month, day, end) = match day_number(word(0)) {
        Some(day) => (month(word(skip(1, &["of", "de"])))?, day, skip(1, &["of", "de"]) + 1),
        None => (month(word(0))?, day_number(word(skip(1, &["the"])))?, skip(1, &["the"]) + 1),
    };
    let at = skip(end, &["de", "del", "of"]);
    let given = year_number(word(at)).map(|year| (Date::new(year, month, day), at + 1));
    given.or(Some((first_on_or_after(today, month, day), end)))
}

fn weekday(word: &str) -> Option<Weekday> {
    Weekday::try_from(WEEKDAYS.iter().position(|names| !word.is_empty() && names.has(word))? as u8).ok()
}

/// "second Monday of next month", "last Sunday in May".
fn nth_weekday(words: &[&str], today: Date) -> Option<(Option<Date>, usize)> {
    let [nth, day, "of" | "in", rest @ ..] = words else { return None };
    let (day, nth) = (weekday(day)?, ORDINALS.iter().position(|name| name == nth).or((*nth == "last").then_some(9))?);
    let in_month = |first: NaiveDate| {
        let at = |n: usize| NaiveDate::from_weekday_of_month_opt(first.year(), first.month(), day, n as u8 + 1);
        if nth == 9 { at(4).or(at(3)) } else { at(nth) }.map(Date)
    };
    Some(match rest {
        ["this" | "the", "month", ..] => (in_month(today.0), 5),
        ["next", "month", ..] => (in_month(today.0.checked_add_months(Months::new(1))?), 5),
        [name, more @ ..] => {
            let (month, given) = (month(name)?, more.first().and_then(|word| year_number(word)));
            let in_year = |year| in_month(NaiveDate::from_ymd_opt(year, month, 1)?);
            let coming =
                || in_year(today.0.year()).filter(|date| *date >= today).or_else(|| in_year(today.0.year() + 1));
            (given.map_or_else(coming, in_year), 4 + usize::from(given.is_some()))
        }
        [] => return None,
    })
}

fn relative(words: &[&str], today: Date) -> Option<(Option<Date>, usize)> {
    let ahead = |day: &str| weekday(day).map(|day| day.days_since(today.0.weekday()));
    let after_today = |day: &str| ahead(day).map(|days| if days == 0 { 7 } else { days });
    let (days, length) = match words {
        ["day", "after", "tomorrow", ..] => (2, 3),
        ["today" | "tonight" | "aujourdhui" | "heute" | "hoy", ..] => (0, 1),
        ["tomorrow" | "demain" | "morgen" | "manana", ..] => (1, 1),
        ["in", number, unit @ ("day" | "days" | "week" | "weeks"), ..] => {
            let number = count(number).or((*number == "a").then_some(1))?;
            (number.checked_mul(if unit.starts_with('w') { 7 } else { 1 })?, 3)
        }
        ["this", day, ..] => (ahead(day)?, 2),
        ["next" | "coming", day, ..] => (after_today(day)?, 2),
        [day, ..] => (after_today(day)?, 1),
        [] => return None,
    };
    Some((today.0.checked_add_days(Days::new(days.into())).filter(|date| date.year() <= 9999).map(Date), length))
}

fn scan(folded: &[&str], read: impl Fn(&[&str]) -> Option<(Option<Date>, usize)>) -> Option<Found> {
    (0..folded.len()).find_map(|at| read(&folded[at..]).map(|(date, length)| Found { date, words: at..at + length }))
}

/// The first calendar date among words, each given as written and folded.
pub(crate) fn find_calendar(raw: &[&str], folded: &[&str], today: Date, order: Order) -> Option<Found> {
    let in_digits = |(at, word): (usize, &&str)| Some(Found { date: Some(numeric(word, order)?), words: at..at + 1 });
    raw.iter().enumerate().find_map(in_digits).or_else(|| scan(folded, |words| named(words, today)))
}

pub(crate) fn find_relative(folded: &[&str], today: Date) -> Option<Found> {
    scan(folded, |words| nth_weekday(words, today)).or_else(|| scan(folded, |words| relative(words, today)))
}

fn calendar_in(text: &str, today: Date, order: Order) -> Option<Found> {
    let folded = fold(text);
    find_calendar(&text.split_whitespace().collect_vec(), &words(&folded).collect_vec(), today, order)
}

/// What dates in words are read by.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Calendar {
    pub today: Date,
    pub order: Order,
}

impl Calendar {
    /// The day that a text gives, if it gives nothing else but a time of day.
    pub fn whole_date(self, text: &str) -> Option<Date> {
        let is_weekday = |word: &str| WEEKDAYS.iter().any(|names| names.has(word) || names.0.starts_with(word));
        let is_named = |word: &str| month(word).is_some() || AROUND_A_DATE.has(word) || is_weekday(word);
        let is_of_a_date = |word: &str| word.starts_with(|c: char| c.is_ascii_digit()) || is_named(word);
        let day = text.get(..10).filter(|_| text.as_bytes().get(10) == Some(&b'T')).unwrap_or(text);
        words(&fold(day)).all(is_of_a_date).then(|| calendar_in(day, self.today, self.order)?.date)?
    }

    /// The same, or the day that words such as "next Friday" mean.
    pub fn meant_date(self, text: &str) -> Option<Date> {
        let folded = fold(text);
        let all: Vec<&str> = words(&folded).collect();
        self.whole_date(text)
            .or_else(|| find_relative(&all, self.today).filter(|found| found.words == (0..all.len()))?.date)
    }
}

/// Finds a date anywhere in `text`: a calendar date, or else one relative to `today`.
pub fn resolve_date(text: &str, today: Date) -> Option<Date> {
    let relative = || find_relative(&words(&fold(text)).collect_vec(), today);
    calendar_in(text, today, Order::MonthFirst).or_else(relative)?.date
}

/// Reads a field's content, whose numbers are in the order of `format`.
pub fn read_date(text: &str, format: Option<&str>, today: Date) -> Option<Date> {
    let format = format.unwrap_or("");
    let numbers: Vec<&str> = text.split(|c: char| !c.is_ascii_digit()).filter(|part| !part.is_empty()).collect();
    let is_in_format = format.contains("DD") && !text.contains(char::is_alphabetic);
    if let Some([a, b, c]) = numbers.as_array::<3>().filter(|[a, ..]| is_in_format && year_number(a).is_none()) {
        let short = c.parse::<i32>().ok().filter(|_| c.len() == 2 && !format.contains("YYYY"));
        let year = year_number(c).or(short.map(|year| 2000 + year))?;
        let (day, month) = if Order::of_format(format) == Order::DayFirst { (a, b) } else { (b, a) };
        return Date::new(year, month.parse().ok()?, day.parse().ok()?);
    }
    calendar_in(text, today, Order::of_format(format))?.date
}

/// The format that a placeholder or label shows, such as `TT.MM.JJJJ`, in the letters of [`Date::format`].
pub(crate) fn format_in(text: &str) -> Option<String> {
    let spaceless = text.replace(" / ", "/").replace(" - ", "-");
    spaceless.split(|c: char| !c.is_ascii_alphabetic() && !"/.-".contains(c)).find_map(|word| {
        let word = word.trim_matches(['.', '-']);
        let separator = word.matches(['/', '.', '-']).next()?;
        let part = |letters: &str| match &*letters.to_ascii_uppercase() {
            "D" | "DD" | "JJ" | "TT" | "GG" => Some("DD"),
            "M" | "MM" => Some("MM"),
            "Y" | "YYYY" | "AAAA" | "JJJJ" => Some("YYYY"),
            "YY" | "AA" => Some("YY"),
            _ => None,
        };
        let parts: Vec<_> = word.split(separator).map(part).collect::<Option<_>>()?;
        (parts.len() == 3 && parts.contains(&"DD") && parts.contains(&"MM")).then(|| parts.join(separator))
    })
}

/// `7pm`, `7:30 PM` or `19.30` as `HH:MM`.
pub(crate) fn time_of(text: &str) -> Option<String> {
    let text = text.to_ascii_lowercase().replace([' ', '\u{202f}'], "").replace(".m.", "m");
    let halved = [("am", 0), ("pm", 12)].iter().find_map(|(end, add)| Some((text.strip_suffix(end)?, Some(*add))));
    let (clock, half) = halved.unwrap_or((&text, None));
    let (hour, minute) = clock.split_once([':', '.', 'h']).or(half.map(|_| (clock, "00")))?;
    let (hour, minute): (u32, u32) = (hour.parse().ok()?, minute.parse().ok().filter(|_| minute.len() == 2)?);
    let hour = half.map_or(Some(hour), |add| (1..=12).contains(&hour).then_some(hour % 12 + add))?;
    (hour < 24 && minute < 60).then(|| format!("{hour:02}:{minute:02}"))
}
