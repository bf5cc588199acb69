//! The geometry of a Shapefile. Heights and measures follow the plan in each record, and are not read.

use glam::DVec2;

use super::damaged;
use crate::sites::cursor::{Cursor, checked};
use crate::sites::features::{Feature, Rings};
use crate::sites::nesting::{largest_loop_in, nest_by_winding};

const SIGNATURE: [u8; 4] = 9994_u32.to_be_bytes();
const HEADER: usize = 100;
const BOUNDS: usize = 32;

/// The content of each record. Editors leave old records behind, which only the `index` of the .shx tells apart.
pub fn records<'a>(bytes: &'a [u8], index: Option<&[u8]>) -> Result<Vec<&'a [u8]>, String> {
    if !bytes.starts_with(&SIGNATURE) {
        return Err("it does not begin as a Shapefile does".into());
    }
    let mut all = body(bytes).ok_or_else(|| damaged("shp"))?;
    let Some(index) = index else {
        let records = std::iter::from_fn(|| (!all.rest.is_empty()).then(|| record(&mut all)));
        return records.collect::<Option<_>>().ok_or_else(|| damaged("shp"));
    };
    // Records do not overlap, so together they are no longer than the file.
    let mut budget = bytes.len();
    let indexed = |entry: &[u8]| {
        let found = record(&mut Cursor::big_endian(bytes.get(in_bytes(&mut Cursor::big_endian(entry))?..)?))?;
        budget = budget.checked_sub(found.len() + 8)?;
        Some(found)
    };
    let entries = body(index).ok_or_else(|| damaged("shx"))?.rest.chunks(8);
    entries.map(indexed).collect::<Option<_>>().ok_or_else(|| damaged("shp or .shx"))
}

fn body(bytes: &[u8]) -> Option<Cursor<'_>> {
    let length = in_bytes(&mut Cursor::big_endian(bytes.get(24..)?))?;
    bytes.get(HEADER..length).map(Cursor::big_endian)
}

fn record<'a>(cursor: &mut Cursor<'a>) -> Option<&'a [u8]> {
    let (_number, length) = (cursor.count()?, in_bytes(cursor)?);
    cursor.take(length)
}

/// Lengths and offsets count pairs of bytes.
fn in_bytes(cursor: &mut Cursor) -> Option<usize> {
    cursor.count()?.checked_mul(2)
}

pub fn feature(record: &[u8]) -> Option<Feature> {
    let (mut cursor, mut feature) = (Cursor::little_endian(record), Feature::default());
    let one = |point: DVec2| checked(vec![point]).map(|_| point);
    match cursor.count()? {
        0 => {}
        1 | 11 | 21 => feature.add_point(one(cursor.points(1, 2)?[0])),
        8 | 18 | 28 => {
            let (_, count) = (cursor.take(BOUNDS)?, cursor.count()?);
            cursor.points(count, 2)?.into_iter().for_each(|point| feature.add_point(one(point)));
        }
        3 | 13 | 23 => paths(cursor)?.into_iter().for_each(|line| feature.add_line(checked(line))),
        5 | 15 | 25 => match paths(cursor)?.into_iter().map(checked).collect() {
            Ok(rings) => {
                let largest_loop = largest_loop_in(&rings);
                feature.parts.extend(nest_by_winding(rings, largest_loop).into_iter().map(Ok));
            }
            Err(fault) => feature.parts.push(Err(fault)),
        },
        31 => feature.others.push("MultiPatch".into()),
        _ => return None,
    }
    if feature.parts.is_empty() && feature.others.is_empty() {
        feature.others.push("feature without geometry".into());
    }
    Some(feature)
}

fn paths(mut cursor: Cursor) -> Option<Rings> {
    let (_, path_count, point_count) = (cursor.take(BOUNDS)?, cursor.count()?, cursor.count()?);
    let mut starts: Vec<_> = (0..path_count).map(|_| cursor.count()).collect::<Option<_>>()?;
    starts.push(point_count);
    let lengths = starts.windows(2).map(|ends| ends[1].checked_sub(ends[0])).filter(|&length| length != Some(0));
    (starts[0] == 0).then(|| lengths.map(|length| cursor.points(length?, 2)).collect())?
}
