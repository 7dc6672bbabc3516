//! When a job runs by itself. Times are those on the user's clock, so they follow its time zone and its summer time.

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Timelike};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::{Error, refuse};

const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const SPELLING: &str = "%Y-%m-%dT%H:%M";
/// No two times of a schedule lie further apart.
const LONGEST_GAP_HOURS: i64 = 32 * 24;

/// How often.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "their names say it")]
pub enum Every {
    Hour,
    Day,
    Weekday,
    Week,
    Month,
}

/// The times of a schedule.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct When {
    /// How often.
    pub every: Every,
    /// Of the week, from Monday as 1; or of the month, where a shorter month takes its last.
    pub day: u32,
    /// `HH:MM`. Each hour, only its minutes count.
    pub time: String,
}

fn moment(text: &str) -> Result<NaiveDateTime, Error> {
    NaiveDateTime::parse_from_str(text, SPELLING).map_err(|_| Error("a time is YYYY-MM-DDTHH:MM".into()))
}

impl When {
    fn time(&self) -> Result<NaiveTime, Error> {
        let Ok(time) = NaiveTime::parse_from_str(&self.time, "%H:%M") else {
            refuse!("give a time of day, such as 09:00")
        };
        match self.every {
            Every::Week if !(1..=7).contains(&self.day) => refuse!("choose a day of the week"),
            Every::Month if !(1..=31).contains(&self.day) => refuse!("choose a day of the month, from 1 to 31"),
            _ => Ok(time),
        }
    }

    fn falls_on(&self, day: NaiveDate) -> bool {
        match self.every {
            Every::Hour | Every::Day => true,
            Every::Weekday => day.weekday().number_from_monday() <= 5,
            Every::Week => day.weekday().number_from_monday() == self.day,
            Every::Month => day.day() == self.day.min(day.num_days_in_month().into()),
        }
    }

    /// Its first time after `last`, which is when it was made or last began to run. If that has passed, it is due, and
    /// runs once however many times it has missed.
    pub fn after(&self, last: &str) -> Result<String, Error> {
        let (time, last) = (self.time()?, moment(last)?);
        let start = last.with_minute(time.minute()).unwrap_or(last);
        let mut times = (0..=LONGEST_GAP_HOURS).filter_map(|hours| start.checked_add_signed(TimeDelta::hours(hours)));
        let fits = |own: &NaiveDateTime| {
            *own > last && self.falls_on(own.date()) && (self.every == Every::Hour || own.time() == time)
        };
        times.find(fits).map(|own| own.format(SPELLING).to_string()).ok_or(Error("it has no next time".into()))
    }

    /// Such as "on day 1 of each month at 09:00".
    pub fn sentence(&self) -> Result<String, Error> {
        let (minute, time, day) = (self.time()?.minute(), &self.time, self.day);
        Ok(match self.every {
            Every::Hour => format!("each hour, {minute} minutes past"),
            Every::Day => format!("each day at {time}"),
            Every::Weekday => format!("Monday to Friday at {time}"),
            Every::Week => format!("each {} at {time}", WEEKDAYS[day as usize - 1]),
            Every::Month => format!("on day {day} of each month at {time}"),
        })
    }
}
