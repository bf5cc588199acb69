//! EnergyPlus weather files, of which only the place and the sun's radiation are read.

use std::path::Path;

use psm_model::Files;

use crate::data_file::read_data_file;
use crate::{Error, Result, parse_number};

/// The fields of a row, counted from 0, with their names.
const RADIATION: [(usize, &str); 2] = [(14, "direct radiation"), (15, "diffuse radiation")];
/// In Wh/m². No hour has more, and 9999 stands for a missing value.
const MOST_RADIATION: f64 = 2000.0;
const DAYS_OF_MONTHS: [u32; 12] = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const WAY_OUT: &str = "download the file again, or take another for this place";

/// A year of weather at one station.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WeatherFile {
    /// Of the station.
    pub name: String,
    /// In degrees north.
    pub latitude: f64,
    /// In degrees east.
    pub longitude: f64,
    /// The hours by which its clock is ahead of UTC.
    pub utc_offset: f64,
    /// The direct normal and the diffuse horizontal radiation, in Wh/m², of each of the year's 8760 or 8784 hours.
    pub hours: Vec<[f64; 2]>,
}

impl WeatherFile {
    /// Reads an `.epw` file.
    pub fn read(files: &dyn Files, path: &Path) -> Result<WeatherFile> {
        WeatherFile::parse(&encoding_rs::UTF_8.decode(&read_data_file(files, path)?).0).map_err(Error::Content)
    }

    fn parse(text: &str) -> std::result::Result<WeatherFile, String> {
        let separator = text.chars().find(|letter| matches!(letter, ',' | ';' | '\t')).unwrap_or(',');
        let lines = text.split_inclusive('\n').flat_map(|line| line.trim_end_matches(['\r', '\n']).split('\r'));
        let mut rows = (1..).zip(lines).filter_map(|(number, line): (u64, &str)| {
            let fields: Vec<_> = line.split(separator).take(16).map(|field| field.trim().trim_matches('"')).collect();
            fields.iter().any(|field| !field.is_empty()).then_some((number, fields))
        });
        let header = rows.next().filter(|(_, fields)| fields[0].eq_ignore_ascii_case("LOCATION"));
        let Some((line, header)) = header else {
            return Err("it is no EPW weather file, whose first line starts with LOCATION; unpack a .zip first".into());
        };
        let [latitude, longitude, utc_offset] =
            [(6, "latitude", -90.0..=90.0), (7, "longitude", -180.0..=180.0), (8, "time zone", -12.0..=14.0)]
                .map(|(field, name, range)| number(&header, (field, name), range, line));
        let name = header.get(1).map_or(String::new(), |&name| name.into());
        let mut file = WeatherFile {
            name,
            latitude: latitude?,
            longitude: longitude?,
            utc_offset: utc_offset?,
            hours: Vec::new(),
        };

        let mut calendar = hours_of_a_leap_year().peekable();
        for (line, fields) in rows.skip_while(|(_, fields)| parse_number(fields[0]).is_none()) {
            let time = [1, 2, 3].map(|field| fields.get(field).and_then(|text| parse_number(text)));
            if calendar.peek() == Some(&[2, 29, 1]) && time[1] != Some(29.0) {
                calendar.nth(23);
            }
            let Some(due @ [month, day, hour]) = calendar.next() else {
                return Err(format!("line {line} comes after the last hour of the year; it must hold just one year"));
            };
            if time != due.map(|part| Some(f64::from(part))) {
                return Err(format!(
                    "line {line} is not the row for month {month}, day {day}, hour {hour}, and each hour of the year \
                     needs one, in order; {WAY_OUT}"
                ));
            }
            let [direct, diffuse] = RADIATION.map(|field| number(&fields, field, 0.0..=MOST_RADIATION, line));
            file.hours.push([direct?, diffuse?]);
        }
        if calendar.next().is_some() {
            return Err(format!("it ends after {} of the year's 8760 hours; {WAY_OUT}", file.hours.len()));
        }
        Ok(file)
    }
}

/// Month, day and hour, each from 1.
fn hours_of_a_leap_year() -> impl Iterator<Item = [u32; 3]> {
    let days = (1..).zip(DAYS_OF_MONTHS).flat_map(|(month, count)| (1..=count).map(move |day| (month, day)));
    days.flat_map(|(month, day)| (1..=24).map(move |hour| [month, day, hour]))
}

fn number(
    fields: &[&str],
    (field, name): (usize, &str),
    range: std::ops::RangeInclusive<f64>,
    line: u64,
) -> std::result::Result<f64, String> {
    let text = fields.get(field).ok_or_else(|| format!("line {line} ends before its {name}; {WAY_OUT}"))?;
    parse_number(text).filter(|number| range.contains(number)).ok_or_else(|| {
        let (least, most) = range.into_inner();
        format!("line {line} has `{text:.20}` as its {name}, which must be from {least} to {most}; {WAY_OUT}")
    })
}
