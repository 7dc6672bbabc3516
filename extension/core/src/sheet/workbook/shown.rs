//! A cell as its number format shows it. An amount loses its grouping and its unit, as a form takes `1234.5`; a code
//! such as a telephone number keeps every character.

use calamine::{Data, ExcelDateTime};

use crate::sheet::Cell;

pub fn typed(text: String) -> Cell {
    Cell { text, is_typed: true, ..Cell::default() }
}

pub fn error(text: String) -> Cell {
    Cell { flaw: Some("is a formula's error"), ..typed(text) }
}

/// A format's section for positive numbers, with each character of its literal text as `L`, a space or `¤`.
fn mask_of(format: &str) -> String {
    let (mut mask, mut chars) = (String::new(), format.chars());
    let literal = |c: char| {
        if c == ' ' {
            c
        } else if c.is_alphanumeric() || "+-()/.".contains(c) {
            'L'
        } else {
            '¤'
        }
    };
    while let Some(c) = chars.next() {
        match c {
            ';' => break,
            '"' => mask.extend(chars.by_ref().take_while(|own| *own != '"').map(literal)),
            '[' => _ = chars.by_ref().find(|own| *own == ']'),
            '\\' => mask.extend(chars.next().map(literal)),
            '_' | '*' => _ = chars.next(),
            _ => mask.push(c.to_ascii_lowercase()),
        }
    }
    mask
}

/// Whether a format spells a code: it pads with zeros, parts its digits, or puts text right before them.
fn is_code(mask: &str) -> bool {
    let is_digit = |c: char| matches!(c, '0' | '#');
    let (Some(first), Some(last)) = (mask.find(is_digit), mask.rfind(is_digit)) else { return false };
    let digits = &mask[first..=last];
    // Some countries group an amount's digits with spaces.
    let is_grouped = digits.ends_with("# ##0");
    let is_parted = digits.contains(|c| !is_digit(c)) && !is_grouped;
    !mask.contains(['.', ',', '%', '?', 'e'])
        && (digits.starts_with("00") || is_parted || mask[..first].ends_with(['L', '+']))
}

pub fn number(value: f64, format: &str) -> Cell {
    let mask = mask_of(format);
    let is_percent = mask.contains('%');
    // A spreadsheet keeps 15 digits, so more are noise from binary fractions.
    let value: f64 = format!("{:.14e}", if is_percent { value * 100.0 } else { value }).parse().unwrap_or(value);
    let places: String =
        mask.split_once('.').map_or("", |(_, rest)| rest).chars().take_while(|c| "0#".contains(*c)).collect();
    let is_scaled = mask.trim_end_matches(|c| !"0#,".contains(c)).ends_with(',') || mask.contains(",.");
    let is_exact = !mask.contains(['0', '#']) || mask.contains(['e', '?']) || is_scaled;
    let rounding = if places.is_empty() { "0".into() } else { format!("0.{places}") };
    let text = match () {
        () if is_code(&mask) && value >= 0.0 => ssfmt::format_default(value, format).ok(),
        () if is_exact || value.abs() >= 1e15 => None,
        // A spreadsheet rounds the decimal 1.005 up, though its binary fraction lies just below the half.
        () => ssfmt::format_default(value * (1.0 + 2.0 * f64::EPSILON), &rounding)
            .ok()
            .map(|text| text.trim_end_matches('.').into()),
    };
    let text = text.unwrap_or_else(|| value.to_string()) + if is_percent { "%" } else { "" };
    Cell { flaw: (value.abs() >= 1e15).then_some("has lost digits: format it as text"), ..typed(text) }
}

pub fn clock(seconds: i64, shows_seconds: bool) -> String {
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (hour, minute, second) if second == 0 || !shows_seconds => format!("{hour:02}:{minute:02}"),
        (hour, minute, second) => format!("{hour:02}:{minute:02}:{second:02}"),
    }
}

fn moment(moment: &ExcelDateTime, format: &str) -> String {
    let (mask, seconds) = (mask_of(format), (moment.as_f64() * 86_400.0).round() as i64);
    let is_known = mask.contains(['d', 'y', 'h', 's']);
    let shows = |letters: [char; 2]| !is_known || mask.contains(letters);
    let (year, month, day, ..) = moment.to_ymd_hms_milli();
    let (date, time) = (format!("{year:04}-{month:02}-{day:02}"), clock(seconds % 86_400, shows(['s', 's'])));
    match () {
        () if moment.is_duration() || seconds < 86_400 => clock(seconds, shows(['s', 's'])),
        () if !shows(['d', 'y']) => time,
        () if seconds % 86_400 == 0 || !shows(['h', 's']) => date,
        () => format!("{date}T{time}"),
    }
}

pub fn cell(value: Data, format: &str) -> Cell {
    match value {
        Data::Empty => Cell::default(),
        Data::String(text) => Cell { text, ..Cell::default() },
        Data::Bool(on) => typed(on.to_string()),
        Data::Int(whole) => number(whole as f64, format),
        Data::Float(float) => number(float, format),
        Data::DateTime(own) => typed(moment(&own, format)),
        Data::DateTimeIso(text) | Data::DurationIso(text) => {
            typed(text.trim_end_matches('Z').trim_end_matches("T00:00:00").into())
        }
        Data::Error(cause) => error(cause.to_string()),
    }
}

#[test]
fn a_code_keeps_its_format_and_an_amount_only_its_places() {
    let cases = [
        (639_981_234.0, "0# ## ## ## ##", "06 39 98 12 34"),
        (199_005_678.0, "0#\" \"##\" \"##\" \"##\" \"##", "01 99 00 56 78"),
        (1_632_960_123.0, r#""0"0"#, "01632960123"),
        (2_025_550_143.0, r"[<=9999999]###\-####;\(###\)\ ###\-####", "(202) 555-0143"),
        (12_345_678.0, "00000-0000", "01234-5678"),
        (17.0, r#""INV-"0000"#, "INV-0017"),
        (10.0 / 3.0, r#"#,##0.00 "€""#, "3.33"),
        (-1234.5, "\"$\"#,##0.00_);(\"$\"#,##0.00)", "-1234.50"),
        (1.005, "0.00", "1.01"),
        (0.075, "0.0%", "7.5%"),
        (12.0, r#"0 "kg""#, "12"),
        (12.0, r#""EUR "0"#, "12"),
        (1234.0, r"#\ ##0", "1234"),
        (12.5, "0.##", "12.5"),
        (12.345, "General", "12.345"),
    ];
    for (value, format, shown) in cases {
        assert_eq!(number(value, format).text, shown, "{format}");
    }
}
