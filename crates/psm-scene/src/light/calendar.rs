//! Dates and times as a program writes them.

use std::fmt;

use psm_geometry::{Error, Result};
use solar_positioning::time::JulianDate;

const DEFAULT_YEAR: u32 = 2025;
const YEARS: std::ops::RangeInclusive<u32> = 1600..=3000;
const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const DATE_HINT: &str = "write month and day as in \"03-21\", or with a year as in \"2028-02-29\"";

/// A day of the Gregorian calendar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Date {
    year: u32,
    month: u32,
    day: u32,
    /// Of its start in Greenwich.
    pub(super) julian: f64,
}

impl Date {
    /// `03-21`, which is in 2025, or `2028-02-29`.
    pub fn parse(text: &str) -> Result<Date> {
        let refuse = |cause: &str, hint: &str| Error::new(format!("\"{text:.40}\" is no date{cause}")).with_hint(hint);
        let (year, month, day) = match numbers(text, '-').as_deref() {
            Some(&[month, day]) => (None, month, day),
            Some(&[year, month, day]) if year > 31 => (Some(year), month, day),
            _ => return Err(refuse("", DATE_HINT)),
        };
        if year.is_some_and(|year| !YEARS.contains(&year)) {
            return Err(refuse(": the year must be from 1600 to 3000", DATE_HINT));
        }
        let Some(name) = MONTHS.get((month as usize).wrapping_sub(1)) else {
            return Err(refuse(&format!(": there is no month {month}"), DATE_HINT));
        };
        Date::new(year.unwrap_or(DEFAULT_YEAR), month, day).ok_or_else(|| {
            let year = year.unwrap_or(DEFAULT_YEAR);
            let days = (28..=31).rfind(|&day| Date::new(year, month, day).is_some()).unwrap_or_default();
            refuse(&format!(": {name} {year} has {days} days"), DATE_HINT)
        })
    }

    pub(super) fn new(year: u32, month: u32, day: u32) -> Option<Date> {
        let start = JulianDate::from_utc(year as i32, month, day, 0, 0, 0.0, 0.0).ok()?;
        Some(Date { year, month, day, julian: start.julian_date() })
    }
}

impl fmt::Display for Date {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {} {}", self.day, MONTHS[self.month as usize - 1], self.year)
    }
}

/// The minutes since midnight of `15:00` or `15:00:30`.
pub fn time_of_day(text: &str) -> Result<f64> {
    let minutes = match numbers(text, ':').as_deref() {
        Some(&[hours, minutes @ ..60]) => f64::from(hours) * 60.0 + f64::from(minutes),
        Some(&[hours, minutes @ ..60, seconds @ ..60]) => {
            f64::from(hours) * 60.0 + f64::from(minutes * 60 + seconds) / 60.0
        }
        _ => f64::INFINITY,
    };
    if minutes > 24.0 * 60.0 {
        let hint = "write hours and minutes, from \"00:00\" to \"24:00\"";
        return Err(Error::new(format!("\"{text:.40}\" is no time of day")).with_hint(hint));
    }
    Ok(minutes)
}

/// `06-21 15:00` as a date and a [`time_of_day`].
pub fn date_and_time(text: &str) -> Result<(Date, f64)> {
    let (date, time) = text.trim().split_once([' ', 'T']).ok_or_else(|| {
        Error::new(format!("\"{text:.40}\" is not a date with a time")).with_hint("write both, as in \"06-21 15:00\"")
    })?;
    Ok((Date::parse(date)?, time_of_day(time)?))
}

fn numbers(text: &str, separator: char) -> Option<Vec<u32>> {
    text.trim().splitn(4, separator).map(|part| part.parse().ok()).collect()
}
