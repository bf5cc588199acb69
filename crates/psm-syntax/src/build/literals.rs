//! Numbers with their units, and strings with their escapes.

use unicode_normalization::UnicodeNormalization;

use super::Builder;
use crate::ast::{Number, Quantity};
use crate::grammar::Node;
use crate::units::{LENGTH_UNITS, unit_names};
use crate::{Diagnostic, nearest_name};

impl Builder<'_> {
    /// Also reads a share, as the number before its `%`.
    pub fn number(&mut self, node: &Node) -> Number {
        let written = node.as_str().replace('_', "");
        let (decimal, suffix) = written.split_at(decimal_length(&written));
        let plain: f64 = decimal.parse().unwrap_or(f64::INFINITY);
        let length_unit = LENGTH_UNITS.into_iter().find(|(name, ..)| *name == suffix);
        let (mut value, unit) = match (suffix, length_unit) {
            (_, Some((_, factor, power))) => (scale(decimal, factor, power).unwrap_or(plain), Some(Quantity::Length)),
            ("deg", _) => (plain.to_radians(), Some(Quantity::Angle)),
            ("rad", _) => (plain, Some(Quantity::Angle)),
            ("" | "%" | "f" | "F" | "d" | "D" | "l" | "L", _) => (plain, None),
            _ => {
                self.report(self.unknown_unit(node, decimal, suffix));
                (plain, None)
            }
        };
        if !value.is_finite() {
            self.error(self.span(node), "this number is too large to be finite", "the largest number is about 1.8e308");
            value = 0.0;
        }
        let is_integer = matches!(suffix, "" | "l" | "L") && decimal.bytes().all(|byte| byte.is_ascii_digit());
        Number { value, unit, is_integer }
    }

    fn unknown_unit(&self, node: &Node, decimal: &str, suffix: &str) -> Diagnostic {
        let lower = suffix.to_lowercase();
        let meant = match lower.as_str() {
            "degree" | "degrees" => Some("deg"),
            "radian" | "radians" => Some("rad"),
            "meter" | "meters" | "metre" | "metres" => Some("m"),
            "inch" | "inches" => Some("in"),
            "foot" | "feet" => Some("ft"),
            _ => nearest_name(suffix, unit_names()),
        };
        let units = format!("the units are {}", unit_names().collect::<Vec<_>>().join(", "));
        let hint = meant.map_or(units.clone(), |unit| format!("did you mean `{decimal}{unit}`? ({units})"));
        Diagnostic::error(self.span(node), format!("unknown unit `{suffix}`")).with_hint(hint)
    }

    pub fn text(&mut self, node: &Node) -> String {
        let quoted = node.as_str();
        match unescape(&quoted[1..quoted.len() - 1]) {
            // Strings name rules and attributes, so their accents must be composed as those of names are.
            Ok(text) => text.nfc().collect(),
            Err(escape) => {
                let message = format!("unknown escape `\\{escape}` in this string");
                self.error(self.span(node), message, "write `\\\\` for a backslash; in a path, `/` works everywhere");
                String::new()
            }
        }
    }
}

/// How much of a number is not its suffix.
fn decimal_length(number: &str) -> usize {
    let run =
        |from: usize| from + number[from..].bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b'.').count();
    let mantissa = run(0);
    let exponent =
        number[mantissa..].strip_prefix(['e', 'E']).map(|rest| rest.strip_prefix(['+', '-']).unwrap_or(rest));
    match exponent {
        Some(digits) if digits.starts_with(|first: char| first.is_ascii_digit()) => run(number.len() - digits.len()),
        _ => mantissa,
    }
}

/// `decimal × factor × 10^power`, worked in decimal digits and rounded once, so that `24cm` is `0.24`.
/// Gives nothing for an exponent so large that the number is zero or infinite in any unit.
fn scale(decimal: &str, factor: u128, power: i64) -> Option<f64> {
    const DIGITS_KEPT: usize = 34;
    let (mantissa, exponent) = decimal.split_once(['e', 'E']).unwrap_or((decimal, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    let digits = digits.trim_start_matches('0');
    let (kept, dropped) = digits.split_at(digits.len().min(DIGITS_KEPT));
    let power = power + i64::from(exponent.parse::<i32>().ok()?) + dropped.len() as i64 - fraction.len() as i64;
    format!("{}e{power}", kept.parse::<u128>().unwrap_or(0) * factor).parse().ok()
}

/// The error is the letter of an escape that does not exist.
fn unescape(written: &str) -> Result<String, char> {
    // Java writes a rare character as two `\u` halves.
    let mut units = Vec::new();
    let mut characters = written.chars();
    while let Some(mut character) = characters.next() {
        if character == '\\' {
            character = match characters.next().unwrap_or('\\') {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                same @ ('"' | '\'' | '\\') => same,
                'u' => {
                    let (digits, rest) = characters.as_str().split_at_checked(4).ok_or('u')?;
                    units.push(u16::from_str_radix(digits, 16).map_err(|_| 'u')?);
                    characters = rest.chars();
                    continue;
                }
                unknown => return Err(unknown),
            };
        }
        units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
    }
    String::from_utf16(&units).map_err(|_| 'u')
}
