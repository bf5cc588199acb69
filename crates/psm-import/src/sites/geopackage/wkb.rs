//! A geometry in a GeoPackage: a short header, then "well-known binary". Arcs become straight pieces.

use std::f64::consts::TAU;

use glam::DVec2;
use psm_geometry::memory::{self, Need};

use crate::sites::cursor::{Cursor, checked};
use crate::sites::features::Feature;

const DEEPEST_NESTING: u32 = 32;

const POINT: usize = 1;
const LINE: usize = 2;
const POLYGON: usize = 3;
const ARCS: usize = 8;
const COMPOUND_CURVE: usize = 9;
const CURVED_POLYGON: usize = 10;
const TRIANGLE: usize = 17;
/// Of points, lines, polygons, anything, curves and curved polygons.
const COLLECTIONS: [usize; 6] = [4, 5, 6, 7, 11, 12];
const SURFACES: [usize; 2] = [15, 16];

/// `None` if it is damaged.
pub fn add_geometry(bytes: &[u8], segments: u32, feature: &mut Feature) -> Option<()> {
    let [b'G', b'P', _version, flags, ..] = *bytes else { return None };
    let envelope = *[0, 32, 48, 48, 64].get(usize::from(flags >> 1 & 7))?;
    Reader { cursor: Cursor::little_endian(bytes.get(8 + envelope..)?), segments }.geometry(feature, 0)
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    segments: u32,
}

#[derive(Clone, Copy)]
struct Header {
    kind: usize,
    /// In each point.
    numbers: usize,
}

impl Reader<'_> {
    fn header(&mut self) -> Option<Header> {
        self.cursor.is_big_endian = self.cursor.take(1)? == [0];
        let code = self.cursor.count()?;
        // The standard adds thousands for heights and measures, and older programs set the two highest bits.
        let (bits, code) = ((code >> 30).count_ones() as usize, code & ((1 << 30) - 1));
        Some(Header { kind: code % 1000, numbers: bits + [2, 3, 3, 4].get(code / 1000)? })
    }

    fn geometry(&mut self, feature: &mut Feature, depth: u32) -> Option<()> {
        let header = self.header()?;
        match header.kind {
            POINT => {
                let point = self.cursor.points(1, header.numbers)?;
                // That is how an empty point is written.
                if !point[0].is_nan() {
                    feature.add_point(checked(point).map(|point| point[0]));
                }
            }
            LINE | ARCS | COMPOUND_CURVE => {
                Some(self.curve(header)?)
                    .filter(|line| !line.is_empty())
                    .into_iter()
                    .for_each(|line| feature.add_line(checked(line)));
            }
            POLYGON | TRIANGLE | CURVED_POLYGON => {
                let count = self.cursor.count()?;
                let ring = |_| {
                    let own =
                        if header.kind == CURVED_POLYGON { self.header()? } else { Header { kind: LINE, ..header } };
                    self.curve(own)
                };
                let rings: Vec<_> = (0..count).map(ring).collect::<Option<_>>()?;
                feature.parts.extend((count > 0).then(|| rings.into_iter().map(checked).collect()));
            }
            kind if COLLECTIONS.contains(&kind) && depth < DEEPEST_NESTING => {
                (0..self.cursor.count()?).try_for_each(|_| self.geometry(feature, depth + 1))?;
            }
            kind if SURFACES.contains(&kind) && depth < DEEPEST_NESTING => {
                (0..self.cursor.count()?).try_for_each(|_| self.geometry(&mut Feature::default(), depth + 1))?;
                feature.others.push("PolyhedralSurface".into());
            }
            _ => return None,
        }
        Some(())
    }

    fn curve(&mut self, header: Header) -> Option<Vec<DVec2>> {
        let count = self.cursor.count()?;
        match header.kind {
            LINE => self.cursor.points(count, header.numbers),
            ARCS if count == 0 || count % 2 == 1 => {
                let given = self.cursor.points(count, header.numbers)?;
                let arcs = given.array_windows().step_by(2).flat_map(|&three| arc(three, self.segments));
                Some(arcs.chain(given.last().copied()).collect())
            }
            COMPOUND_CURVE => {
                let mut points = Vec::new();
                for _ in 0..count {
                    let piece = self.header().filter(|piece| piece.kind != COMPOUND_CURVE)?;
                    points.extend(self.curve(piece)?);
                }
                points.dedup();
                Some(points)
            }
            _ => None,
        }
    }
}

/// Through three points, without the last. If that is also the first, it is a whole circle.
fn arc([start, middle, end]: [DVec2; 3], segments: u32) -> Vec<DVec2> {
    let (first, second) = (middle - start, end - middle);
    let turn = libm::atan2(first.perp_dot(second), first.dot(second));
    // An arc turns twice as far as its two chords do.
    let angle = if start == end { TAU } else { 2.0 * turn };
    if angle.abs() < 1e-9 || !angle.is_finite() {
        return vec![start];
    }
    let steps = (angle.abs() / TAU * f64::from(segments) - 1e-9).ceil().max(1.0);
    memory::claim(steps as usize * size_of::<DVec2>(), Need::Facets);
    // Chords from the start, since the centre of a nearly straight arc is too far away to be exact.
    let (chord, spanned) = if start == end { (first, angle / 2.0) } else { (end - start, angle) };
    let point = |step: u32| {
        let part = angle * f64::from(step) / steps;
        start
            + DVec2::from_angle((part - spanned) / 2.0).rotate(chord) * libm::sin(part / 2.0) / libm::sin(spanned / 2.0)
    };
    (0..steps as u32).map(point).collect()
}
