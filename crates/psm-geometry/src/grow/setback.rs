//! Taking strips from some edges of a sheet.

use glam::{DVec2, DVec3};

use super::check_inward_distance;
use super::side::{Side, anticlockwise_edges, inside};
use crate::flat::Flat;
use crate::planar::{Arrangement, Polygon};
use crate::{Component, Frame, Mesh, MeshKind, Result, Shape};

/// A strip runs on to meet a neighbouring side that turns in by 30° or more. At a slighter bend it ends square.
const SINE_OF_SLIGHTEST_CORNER: f64 = 0.5 - 1e-9;

/// A sheet divided into strips along some edges, and the rest.
pub struct Setback {
    /// Each strip, with the index of its edge in [`Shape::setback_edges`].
    pub strips: Vec<(usize, Shape)>,
    /// The connected parts of what is left.
    pub inside: Vec<Component>,
}

impl Shape {
    /// The edges that the arms of a `setback` choose among.
    pub fn setback_edges(&self) -> Result<Vec<Component>> {
        if self.is_empty() {
            return Ok(Vec::new());
        }
        let flat = Flat::of_sheet(self, "setback")?;
        let edge = |side: &Side| {
            let origin = self.frame.to_world(flat.unproject(side.ends[0], 0.0));
            let frame = Frame { origin, axes: self.frame.axes * flat.axes_along(side.ends) };
            let points = vec![DVec3::ZERO, DVec3::X * side.length()];
            let line = Mesh { kind: MeshKind::Edges, points, lines: vec![[0, 1]], ..Mesh::default() };
            let tags = flat.tags.union(&flat.edge_tags.along(side.ends));
            Component { shape: Shape { tags, ..Shape::from_mesh(frame, line) }, selectors: flat.selectors_along(side) }
        };
        Ok(Side::all(&flat.sides()).iter().map(edge).collect())
    }

    /// `chosen` has an entry for each of [`Shape::setback_edges`]. Strips have the axes of an inset's border.
    pub fn setback(&self, distance: f64, chosen: &[bool]) -> Result<Setback> {
        check_inward_distance("a setback", distance)?;
        self.setback_each(&Vec::from_iter(chosen.iter().map(|&is_chosen| if is_chosen { distance } else { 0.0 })))
    }

    /// As [`Shape::setback`], with a distance for each edge. One of zero gives no strip.
    pub fn setback_each(&self, distances: &[f64]) -> Result<Setback> {
        distances.iter().try_for_each(|&distance| check_inward_distance("a setback", distance))?;
        let mut setback = Setback { strips: Vec::new(), inside: Vec::new() };
        if self.is_empty() {
            return Ok(setback);
        }
        let flat = Flat::of_sheet(self, "setback")?;
        let outline = flat.sides();
        let sides = Side::all(&outline);
        // A strip deeper than the sheet is long covers no more of it.
        let deepest = 2.0 * self.size().length();
        let depth =
            |at: usize| distances.get(at).filter(|&&own| own > flat.tolerance).map_or(0.0, |own| own.min(deepest));
        let strips = Strips { sides: &sides, depths: (0..sides.len()).map(depth).collect() };
        for (owner, mut polygons) in strips.divide(&outline, flat.tolerance) {
            flat.drop_collinear(&mut polygons);
            if let Some(side) = sides.get(owner as usize) {
                let (axes, tags) = (flat.axes_along(side.ends), flat.edge_tags.along(side.ends));
                let strip = flat.piece(&polygons, axes, &tags, |edge| flat.edge_tags.along(edge));
                setback.strips.push((owner as usize, strip));
            } else {
                setback.inside.extend(polygons.chunks(1).map(|part| inside(flat.part(part))));
            }
        }
        Ok(setback)
    }
}

struct Strips<'a> {
    sides: &'a [Side],
    /// Zero for a side that has no strip.
    depths: Vec<f64>,
}

impl Strips<'_> {
    /// The area of each strip by the index of its side, then the rest.
    fn divide(&self, outline: &[Polygon], tolerance: f64) -> impl Iterator<Item = (u32, Vec<Polygon>)> + use<> {
        // Operands below `count` are the strips, the next is the sheet, and then come the mitres of each strip.
        let count = self.sides.len() as u32;
        let mut edges: Vec<_> = outline.iter().flat_map(Polygon::edges).map(|edge| (count, edge)).collect();
        for (at, side) in (0..).zip(self.sides).filter(|&(at, _)| self.depths[at as usize] > 0.0) {
            let ([from, to], across) = (side.ends, side.inward() * self.depths[at as usize]);
            edges.extend(anticlockwise_edges([from, to, to + across, from + across]).map(|edge| (at, edge)));
            for is_start in [true, false] {
                let (ring, is_given_up) = self.end(at as usize, is_start);
                let operand = if is_given_up { count + 1 + at } else { at };
                edges.extend(anticlockwise_edges(ring).map(|edge| (operand, edge)));
            }
        }
        let areas = Arrangement::new(edges, tolerance).areas(|winding| {
            // Where no mitre settles it, the longer side has the area, or else the one nearer the front.
            let claim = |strip: u32| {
                let side = &self.sides[strip as usize];
                let facing = (side.along * 1e9).round().to_array().map(|part| part as i64);
                (winding.of(count + 1 + strip) <= 0, (side.length() * 1e6).round() as i64, facing)
            };
            let strips = winding.covering().filter(|&operand| operand < count);
            (winding.of(count) > 0).then(|| strips.max_by_key(|&strip| claim(strip)).unwrap_or(count))
        });
        areas.into_iter()
    }

    /// What a strip adds beyond its square end, or (with `true`) what it gives up there to the next strip.
    fn end(&self, at: usize, is_start: bool) -> ([DVec2; 4], bool) {
        let (side, distance) = (&self.sides[at], self.depths[at]);
        let (corner, onward, neighbour) =
            if is_start { (side.ends[0], -side.along, side.previous) } else { (side.ends[1], side.along, side.next) };
        let beyond = self.sides[neighbour].along * if is_start { -1.0 } else { 1.0 };
        let (sine, cosine) = (beyond.dot(side.inward()), beyond.dot(onward));
        let ring = |reach: f64, depth: f64| {
            let at = |reach: f64, depth: f64| corner + (onward * reach + side.inward() * depth) * distance;
            [corner, at(0.0, 1.0), at(reach, 1.0), at(reach, depth)]
        };
        // From here on, lengths are in depths of this strip.
        let other = self.depths[neighbour] / distance;
        // How far past the corner the inner edges of the two strips meet.
        let mitre = if other == 1.0 {
            let half_tangent = (beyond - onward).length() / (beyond + onward).length();
            if sine > 0.0 { -half_tangent } else { half_tangent }
        } else {
            (cosine - other) / sine.abs().max(1e-12) * if sine > 0.0 { 1.0 } else { -1.0 }
        };
        let cut_off = |reach: f64| ring(reach, if reach == 0.0 { 1.0 } else { reach / mitre });
        if other == 0.0 || (sine > 0.0) == (mitre > 0.0) && mitre != 0.0 {
            // This strip is the deeper by so much that the other ends against it.
            let meets = sine >= SINE_OF_SLIGHTEST_CORNER && mitre > 0.0;
            (ring(if meets { mitre } else { 0.0 }, 1.0), false)
        } else if sine > 0.0 {
            (cut_off(mitre.max(-side.length() / distance)), true)
        } else if other * cosine > 1.0 {
            // It runs on to the square end of a deeper strip.
            (ring(-sine / cosine, 1.0), false)
        } else {
            // The mitre at a sharp notch is cut off, or it would take an area far from any edge.
            (cut_off(mitre.min(other.max(1.0))), false)
        }
    }
}
