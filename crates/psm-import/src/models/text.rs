//! What the readers of models in text have in common.

use glam::{DVec3, dvec3};

use super::damaged;
use crate::Result;

/// A line, from 1, and what is wrong in it.
pub type Mistake = (usize, String);

/// Only keywords and numbers count, so names may be in any encoding.
pub fn read<T>(format: &str, bytes: &[u8], reader: fn(&str) -> std::result::Result<T, Mistake>) -> Result<T> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    // Older programs end a file with Ctrl-Z, or fill it up with zeros.
    let text = text.trim_end_matches(['\0', '\u{1A}']);
    reader(text).map_err(|(line, cause)| damaged(format, format!("line {line}: {cause}")))
}

/// Lines end as on Unix, on Windows or on old Macs.
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')))
}

/// From the next three words.
pub fn point<'a>(words: &mut impl Iterator<Item = &'a str>) -> std::result::Result<DVec3, String> {
    let mut coordinate = || {
        let word = words.next().ok_or("a vertex needs three coordinates")?;
        let advice = if word.contains(',') { "; write decimals with a point, and no commas" } else { "" };
        word.parse::<f64>().map_err(|_| format!("{} is not a number{advice}", shown(word)))
    };
    Ok(dvec3(coordinate()?, coordinate()?, coordinate()?))
}

/// A word of the file, fit for a message.
pub fn shown(word: &str) -> String {
    format!("`{}`", word.chars().take(30).flat_map(char::escape_debug).collect::<String>())
}
