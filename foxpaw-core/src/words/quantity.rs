//! A figure with its sign and its unit.

use core::cmp::Ordering;

use crate::prelude::*;

pub struct Quantity {
    pub size: f64,
    /// Empty for a bare figure.
    unit: String,
    /// Its text says nothing besides.
    pub is_alone: bool,
}

/// The text before the first figure, and then each figure with the text after it.
fn terms(text: &str) -> (&str, Vec<(&str, &str)>) {
    let start = |text: &str| text.find(|c: char| c.is_ascii_digit()).unwrap_or(text.len());
    let ((lead, mut rest), mut terms) = (text.split_at(start(text)), Vec::new());
    while !rest.is_empty() {
        let goes_on = |at: usize, c: char| {
            let group = rest[at + c.len_utf8()..].bytes().take_while(u8::is_ascii_digit).count();
            c.is_ascii_digit() || (".,'".contains(c) && group > 0) || (c.is_whitespace() && group == 3)
        };
        let (figure, tail) =
            rest.split_at(rest.char_indices().find(|(at, c)| !goes_on(*at, *c)).map_or(rest.len(), |(at, _)| at));
        let (after, next) = tail.split_at(start(tail));
        terms.push((figure, after));
        rest = next;
    }
    (lead, terms)
}

fn size_of(figure: &str) -> Option<f64> {
    let spelled = amount(figure)?;
    let decimals = spelled.split_once('.')?.1;
    let whole = digits(&spelled).bytes().fold(0.0, |sum, digit| sum * 10.0 + f64::from(digit - b'0'));
    Some(whole / decimals.bytes().fold(1.0, |scale, _| scale * 10.0))
}

fn symbol(word: &str) -> Option<&'static str> {
    SYMBOLS.iter().find(|names| names.has(word))?.iter().next()
}

fn scale(family: &Family, unit: &str) -> Option<f64> {
    family.units.iter().find(|(names, _)| names.has(unit)).map(|(_, size)| *size)
}

fn is_unit(word: &str) -> bool {
    FAMILIES.iter().any(|own| scale(own, word).is_some())
}

/// How many of `to` one `from` is.
fn ratio(from: &str, to: &str) -> Option<f64> {
    let scaled = || FAMILIES.iter().find_map(|own| Some(scale(own, from)? / scale(own, to)?));
    if singular(from) == singular(to) { Some(1.0) } else { scaled() }
}

impl Quantity {
    /// The one quantity that a text gives. "B-7" and "3 of 10" give none.
    pub fn of(text: &str) -> Option<Self> {
        let text = text.trim().to_lowercase().replace(['−', '–'], "-");
        // Accountants put a debt in brackets.
        let bracketed = text.strip_prefix('(').and_then(|own| own.strip_suffix(')'));
        let (lead, terms) = terms(bracketed.unwrap_or(&text));
        let ((figure, after), smaller) = terms.split_first()?;
        let mut before: Vec<&str> = lead.split_whitespace().collect();
        let marks =
            before.pop_if(|last| !lead.ends_with(' ') || symbol(last.trim_start_matches('-')).is_some()).unwrap_or("");
        let currency = Some(marks.trim_matches(['-', '+'])).filter(|own| !own.is_empty());
        let mut size = size_of(figure)?;
        let mut words = after.split_whitespace().map(|word| word.trim_end_matches(['.', ','])).peekable();
        if let Some((_, times)) = MULTIPLES.iter().find(|(names, _)| words.peek().is_some_and(|word| names.has(word))) {
            size *= times;
            words.next();
        }
        let unit = match currency {
            Some(_) if words.peek().is_some() && after.starts_with(char::is_alphabetic) => return None,
            Some(currency) => symbol(currency)?,
            None => words.next().map_or("", |word| symbol(word).unwrap_or(word)),
        };
        let is_alone = before.is_empty() && words.next().is_none();
        // "1 h 30 min"
        for (figure, after) in smaller {
            size += size_of(figure)? * ratio(after.trim(), unit).filter(|part| *part < 1.0 && is_alone)?;
        }
        size *= if marks.contains('-') || bracketed.is_some() { -1.0 } else { 1.0 };
        (!matches!(unit, "+" | "-")).then(|| Self { size, unit: unit.into(), is_alone })
    }

    /// The sum of figures of one unit, divided by `parts`, and spelled with as many decimals as they have.
    pub fn sum(texts: &[&str], parts: usize) -> Option<String> {
        let all: Vec<Self> =
            texts.iter().map(|text| Self::of(text).filter(|own| own.is_alone)).collect::<Option<_>>()?;
        let unit = all.first().map_or("", |own| &own.unit);
        let sizes = all.iter().map(|own| Some(own.size * ratio(&own.unit, unit)?)).sum::<Option<f64>>()?;
        let size = sizes / parts as f64 + 0.0;
        let has_cents = texts
            .iter()
            .flat_map(|text| terms(text).1)
            .any(|(figure, _)| figure.rfind(['.', ',']).is_some_and(|at| figure.len() - at == 3));
        let whole = format!("{size:.6}");
        let figure =
            if has_cents { format!("{size:.2}") } else { whole.trim_end_matches('0').trim_end_matches('.').into() };
        let mark = texts
            .first()
            .and_then(|text| terms(text.trim()).0.trim_matches(['-', '+', '(', ' ']).split(' ').next())
            .and_then(some);
        let after =
            texts.first().and_then(|text| terms(text.trim()).1.first().map(|(_, after)| after.trim_end_matches(')')));
        Some(mark.map_or_else(
            || format!("{figure}{}", after.unwrap_or_default().trim_end()),
            |mark| format!("{mark}{figure}"),
        ))
    }

    /// A bare figure is in the unit that its label ends with, as in "Weight (kg)".
    pub fn under(mut self, label: &str) -> Self {
        let label = label.to_lowercase();
        let last = label.rsplit([' ', '(', '[']).next().unwrap_or_default().trim_end_matches([')', ']', ':']);
        let known = symbol(last).or_else(|| is_unit(last).then_some(last));
        if let Some(unit) = known.filter(|_| self.unit.is_empty()) {
            self.unit = unit.into();
        }
        self
    }

    /// Whether it is a bare figure, or its unit is one that we know. "12a" is more likely a name.
    pub fn is_measure(&self) -> bool {
        self.unit.is_empty() || symbol(&self.unit).is_some() || is_unit(&self.unit)
    }

    /// How it stands to what is wanted. `None` where their units do not say.
    pub fn order(&self, wanted: &Self) -> Option<Ordering> {
        let families = |unit: &'_ str| FAMILIES.iter().filter(|own| scale(own, unit).is_some()).collect_vec();
        let size = match (&*self.unit, &*wanted.unit) {
            (own, "") => families(own).iter().all(|family| !family.varies).then_some(self.size)?,
            ("", other) => families(other).is_empty().then_some(self.size)?,
            (own, other) => self.size * ratio(own, other)?,
        };
        let is_equal = (size - wanted.size).abs() <= wanted.size.abs() * 4.0 * f64::EPSILON;
        if is_equal { Some(Ordering::Equal) } else { size.partial_cmp(&wanted.size) }
    }
}
