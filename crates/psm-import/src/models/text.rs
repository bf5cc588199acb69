//! What the readers of models in text have in common.

use std::borrow::Cow;

use glam::{DVec3, dvec3};

use super::damaged;
use crate::Result;

/// A line, from 1, and what is wrong in it.
pub type Mistake = (usize, String);

/// The mistake of a reader names the format.
pub fn read<T>(format: &str, bytes: &[u8], reader: fn(&str) -> std::result::Result<T, Mistake>) -> Result<T> {
    reader(&decode(bytes)).map_err(|(line, cause)| damaged(format, format!("line {line}: {cause}")))
}

/// Keywords and numbers are the same in any encoding. Only the name of another file must be Unicode.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // Older programs end a file with Ctrl-Z, or fill it up with zeros.
    let padding = ['\0', '\u{1A}'];
    match encoding_rs::UTF_8.decode(bytes).0 {
        Cow::Borrowed(text) => text.trim_end_matches(padding).into(),
        Cow::Owned(text) => text.trim_end_matches(padding).to_owned().into(),
    }
}

/// The first word of a statement, and all after it.
pub fn keyword_and_rest(statement: &str) -> (&str, &str) {
    let statement = statement.trim();
    statement.split_once(char::is_whitespace).map_or((statement, ""), |(keyword, rest)| (keyword, rest.trim_start()))
}

/// Lines end as on Unix, on Windows or on old Macs.
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')))
}

/// From the next three words.
pub fn point<'a>(words: &mut impl Iterator<Item = &'a str>) -> std::result::Result<DVec3, String> {
    let mut coordinate = || {
        let word = words.next().ok_or("a vertex needs three coordinates")?;
        word.parse::<f64>().map_err(|_| no_number(word))
    };
    Ok(dvec3(coordinate()?, coordinate()?, coordinate()?))
}

/// From the first words.
pub fn numbers<const N: usize>(text: &str) -> std::result::Result<[f32; N], String> {
    let (mut words, mut numbers) = (text.split_whitespace(), [0.0; N]);
    for number in &mut numbers {
        let word = words.next().ok_or("a number is missing")?;
        *number = word.parse().ok().filter(|number: &f32| number.is_finite()).ok_or_else(|| no_number(word))?;
    }
    Ok(numbers)
}

fn no_number(word: &str) -> String {
    let advice = if word.contains(',') { "; write decimals with a point, and no commas" } else { "" };
    format!("{} is not a number{advice}", shown(word))
}

/// A word of the file, fit for a message.
pub fn shown(word: &str) -> String {
    format!("`{}`", word.chars().take(30).flat_map(char::escape_debug).collect::<String>())
}
