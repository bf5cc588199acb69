//! Reading the values of options.

use std::path::PathBuf;
use std::str::FromStr;

use psm_lang::model::DVec3;
use psm_lang::{Axis, Cut, Merge, Perspective, SiteUnits, View};
use psm_model::Query;
use psm_syntax::FileId;
use psm_syntax::ast::{ExpressionKind, Number};

const LONGEST_SIDE: u32 = 16_384;

pub fn query(text: &str) -> Result<String, String> {
    Query::parse(text).map(|_| text.into())
}

pub fn define(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write the param's name, `=` and its value, such as height=12")?;
    Ok((name.trim().into(), value.trim().into()))
}

/// A number as psm writes it, with its sign and unit.
pub fn number(text: &str) -> Option<Number> {
    let digits = text.trim().strip_prefix('-');
    let sign = if digits.is_some() { -1.0 } else { 1.0 };
    match psm_syntax::parse_expression(FileId::default(), digits.unwrap_or(text)).ok()?.kind {
        ExpressionKind::Number(number) => Some(Number { value: sign * number.value, ..number }),
        _ => None,
    }
}

pub fn site_units(text: &str) -> Result<SiteUnits, &'static str> {
    match text.to_lowercase().as_str() {
        "m" => Ok(SiteUnits::Metres),
        "mm" => Ok(SiteUnits::Millimetres),
        "ft" => Ok(SiteUnits::Feet),
        _ => Err("give m, mm or ft"),
    }
}

pub fn switch(text: &str) -> Result<bool, &'static str> {
    match text.to_lowercase().as_str() {
        "on" => Ok(true),
        "off" => Ok(false),
        _ => Err("give on or off"),
    }
}

pub fn merge(text: &str) -> Result<Merge, &'static str> {
    match text.to_lowercase().as_str() {
        "element" => Ok(Merge::Element),
        "look" => Ok(Merge::Look),
        _ => Err("give element or look"),
    }
}

pub fn view(text: &str) -> Result<View, &'static str> {
    let degrees =
        |text: &str| text.trim().trim_end_matches("deg").parse::<f64>().ok().filter(|angle| angle.is_finite());
    let angles = |text: &str| {
        let (azimuth, elevation) = text.split_once(',')?;
        let elevation = degrees(elevation).filter(|elevation| elevation.abs() <= 90.0)?;
        Some(View::Angles { azimuth: degrees(azimuth)?, elevation })
    };
    match text.to_lowercase().as_str() {
        "iso" => Ok(View::Iso),
        "top" => Ok(View::Top),
        "front" => Ok(View::Front),
        "right" => Ok(View::Right),
        text => {
            angles(text).ok_or("give iso, top, front, right, or two angles such as 30,20 (the second from -90 to 90)")
        }
    }
}

/// The remainder and the divisor that pick a share of the runs. Shares may be counted from 1 or from 0.
pub fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let read = || {
        let (share, shares) = text.split_once('/')?;
        let (share, shares): (usize, usize) = (share.trim().parse().ok()?, shares.trim().parse().ok()?);
        (shares > 0 && share <= shares).then(|| (share.checked_sub(1).unwrap_or(shares - 1), shares))
    };
    read().ok_or("give a share and the number of shares, such as 2/8")
}

pub fn page(text: &str) -> Result<PathBuf, &'static str> {
    let name = text.to_lowercase();
    if name.ends_with(".html") || name.ends_with(".htm") { Ok(text.into()) } else { Err("a page's name ends in .html") }
}

/// An argument as this system's shells need it.
pub fn shell_word(text: &str) -> String {
    let (marks, quoted) = match cfg!(windows) {
        // Both cmd and PowerShell take double quotes, and neither takes a backslash for an escape.
        true => ("=.,-_/\\:", format!("\"{}\"", text.replace('"', "\"\""))),
        false => ("=.,-_/", shlex::try_quote(text).unwrap_or_default().into()),
    };
    let is_plain = !text.is_empty() && text.chars().all(|letter| letter.is_alphanumeric() || marks.contains(letter));
    if is_plain { text.into() } else { quoted }
}

pub fn size(text: &str) -> Result<(u32, u32), String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.ok_or_else(|| format!("give a width and a height from 1 to {LONGEST_SIDE}, such as 1600x1200"))
}

pub fn cut(text: &str) -> Result<Cut, &'static str> {
    let read = || {
        let (axis, position) = text.split_once('=')?;
        let axis = match axis.trim() {
            "x" | "X" => Axis::X,
            "y" | "Y" => Axis::Y,
            "z" | "Z" => Axis::Z,
            _ => return None,
        };
        Some(Cut { axis, position: number(position)?.value })
    };
    read().ok_or("give x, y or z and a position, such as y=1.2")
}

pub fn point(text: &str) -> Result<DVec3, &'static str> {
    let parts = text.trim().trim_start_matches('{').trim_end_matches('}').split(',');
    match parts.map(|part| Some(number(part)?.value)).collect::<Option<Vec<_>>>().as_deref() {
        Some(&[x, y, z]) => Ok(DVec3::new(x, y, z)),
        _ => Err("give x, y and z, such as 30,1.6,25; y is the height"),
    }
}

pub fn lens(text: &str) -> Result<f64, String> {
    let length = number(text).ok_or("give a focal length, such as 28mm")?.value;
    Perspective::new(DVec3::ZERO, DVec3::X, length).map(|camera| camera.lens()).map_err(explained)
}

pub fn parsed<T: FromStr<Err = psm_geometry::Error>>(text: &str) -> Result<T, String> {
    text.parse().map_err(explained)
}

pub fn explained(error: psm_geometry::Error) -> String {
    error.hint.map_or(error.message.clone(), |hint| format!("{}; {hint}", error.message))
}

/// As [`site_units`] reads it.
pub fn unit_name(units: SiteUnits) -> &'static str {
    match units {
        SiteUnits::Metres => "m",
        SiteUnits::Millimetres => "mm",
        SiteUnits::Feet => "ft",
    }
}
