//! The days and the spans of days that a job may name, such as "today" and "last month".

use chrono::{Datelike, Days, Months, NaiveDate};

fn shifted(start: NaiveDate, months: u32, by: i32) -> Option<(NaiveDate, NaiveDate)> {
    let step = Months::new(months * by.unsigned_abs());
    let first = if by < 0 { start.checked_sub_months(step) } else { start.checked_add_months(step) }?;
    Some((first, first.checked_add_months(Months::new(months))?.pred_opt()?))
}

/// The first and the last day that some words name. A week starts on Monday, and "last 7 days" ends yesterday.
pub fn span(words: &str, today: NaiveDate) -> Option<(NaiveDate, NaiveDate)> {
    let words = words.to_lowercase();
    let day = |own: NaiveDate| (own, own);
    match words.split_whitespace().collect::<Vec<_>>()[..] {
        ["today"] => Some(day(today)),
        ["yesterday"] => today.pred_opt().map(day),
        ["tomorrow"] => today.succ_opt().map(day),
        ["start", "of", ref rest @ ..] => span(&rest.join(" "), today).map(|(first, _)| day(first)),
        ["end", "of", ref rest @ ..] => span(&rest.join(" "), today).map(|(_, last)| day(last)),
        ["last", count, "days"] => {
            today.checked_sub_days(Days::new(count.parse().ok().filter(|own| *own > 0)?)).zip(today.pred_opt())
        }
        [which, unit] => {
            let by = ["last", "this", "next"].iter().position(|own| *own == which)? as i32 - 1;
            let from_month = |month| NaiveDate::from_ymd_opt(today.year(), month, 1);
            match unit {
                "week" => {
                    let week =
                        today.checked_add_signed(chrono::TimeDelta::weeks(by.into()))?.week(chrono::Weekday::Mon);
                    week.checked_first_day().zip(week.checked_last_day())
                }
                "month" => shifted(from_month(today.month())?, 1, by),
                "quarter" => shifted(from_month(today.month0() / 3 * 3 + 1)?, 3, by),
                "year" => shifted(from_month(1)?, 12, by),
                _ => None,
            }
        }
        _ => None,
    }
}
