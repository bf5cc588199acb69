//! Hip, gable and shed roofs.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;

use super::check_length;
use super::side::Side;
use crate::angle::{ANGLE_EPSILON, unit_at};
use crate::flat::{Flat, in_plan, sheet_of};
use crate::planar::{Node, Polygon, Ring, Skeleton, close_cracks, drop_collinear, is_convex, ring_edges};
use crate::{Axis, Error, Face, Form, Mesh, MeshKind, Number, Result, Shape};

/// Directions and proportions that differ by less than this are tied.
const TIE_EPSILON: f64 = 1e-9;

impl Shape {
    /// A solid whose slopes rise at `angle` from every side, once the outline is moved out by `overhang`.
    /// Fails unless this is a level sheet and the angle is between 0 and π/2.
    pub fn roof_hip(&self, angle: f64, overhang: f64) -> Result<Shape> {
        self.roof("roofHip", angle, overhang, Eaves::hipped)
    }

    /// As [`Shape::roof_hip`], but with upright ends.
    /// A forced `ridge` runs that way over any four-sided outline; on others, only such ridges end in gables.
    pub fn roof_gable(&self, angle: f64, overhang: f64, ridge: Option<Axis>) -> Result<Shape> {
        if ridge == Some(Axis::Y) {
            return Err(Error::new("a ridge runs along \"x\" or \"z\", not \"y\""));
        }
        self.roof("roofGable", angle, overhang, |eaves| eaves.gabled(ridge))
    }

    /// A solid with one slope, which rises at `angle` from the front to the back. Fails as [`Shape::roof_hip`] does.
    pub fn roof_shed(&self, angle: f64) -> Result<Shape> {
        match self.form {
            Form::Rect { size, normal } if normal.axis == Axis::Y => {
                let size = size.with_y(size.z * slope_of(angle)?);
                check_height(size.y, self.tolerance())?;
                let frame = self.frame.moved_to(DVec3::Y * size.y / 2.0);
                Ok(Shape { frame, form: Form::ramp(size, 0.0), tags: self.tags.clone() })
            }
            _ => self.roof("roofShed", angle, 0.0, |eaves| Ok(eaves.shed())),
        }
    }

    fn roof(
        &self,
        name: &str,
        angle: f64,
        overhang: f64,
        surface: impl Fn(&Eaves) -> Result<RoofSurface>,
    ) -> Result<Shape> {
        let slope = slope_of(angle)?;
        check_length("an overhang", overhang)?;
        if self.is_empty() {
            return Ok(self.clone());
        }
        let mut flat = self.level_flat(name)?;
        let mut outline = flat.move_outline(overhang)?;
        // A change of tags must not change the roof.
        drop_collinear(&mut outline, flat.tolerance, |_| false);
        // Slopes would bridge a crack that the base still had, and neither be flat nor cover it once.
        for (edge, longer) in close_cracks(&mut outline) {
            flat.edge_tags.copy(longer, edge);
        }
        let eaves = Eaves { sides: Side::all(&outline), outline, tolerance: flat.tolerance };
        if eaves.sides.is_empty() {
            return Ok(Shape::new(self.frame, Form::Empty));
        }
        let RoofSurface { nodes, faces, tops } = surface(&eaves)?;
        check_height(nodes.iter().map(|node| node.time * slope).fold(0.0, f64::max), flat.tolerance)?;
        let points = nodes.iter().map(|node| flat.unproject(node.point, node.time * slope)).collect();
        let mut mesh = Mesh::new(MeshKind::Solid, points, tops);
        let mut base = sheet_of(&eaves.outline).faces;
        // Where the outline touches itself, the slopes start from one point for both.
        let start =
            |corner: u32| faces[corner as usize].first().copied().filter(|&start| start < corner).unwrap_or(corner);
        for face in &mut base {
            face.renumber(start);
            face.reverse();
        }
        for (side, ring) in eaves.sides.iter().zip(faces).filter(|(_, ring)| ring.len() >= 3) {
            mesh.faces.push(Face { tags: flat.edge_tags.along(side.ends), ..Face::new(ring) });
        }
        mesh.faces.extend(base);
        Ok(Shape { tags: flat.tags, ..Shape::from_mesh(self.frame, mesh.compacted()) })
    }

    /// Facing up, in its own axes or else in the world's.
    fn level_flat(&self, operation: &str) -> Result<Flat> {
        let (mesh, normal) = self.flat_sheet_mesh(operation)?;
        let up = [DVec3::Y, self.frame.axes.row(1)].into_iter().find(|up| up.cross(normal).length() <= TIE_EPSILON);
        let up = up.ok_or_else(|| {
            Error::new(format!("{operation} needs a level sheet, but this one slopes or stands upright"))
                .with_hint("put it on the top face of a mass, with comp(\"f\") { top: … }")
        })?;
        Ok(Flat::new(self, mesh, normal * up.dot(normal).signum(), 0.0))
    }
}

fn slope_of(angle: f64) -> Result<f64> {
    if (ANGLE_EPSILON..FRAC_PI_2 - ANGLE_EPSILON).contains(&angle) {
        let direction = unit_at(angle);
        // 45° is a little less than that as a number, which would show in every height.
        return Ok(if (direction.y - direction.x).abs() < 1e-15 { 1.0 } else { direction.y / direction.x });
    }
    let degrees = Number(angle.to_degrees());
    let error = Error::new(format!("a roof's angle must be above 0deg and below 90deg, but this one is {degrees}deg"));
    Err(if (2.0..90.0).contains(&angle) {
        error.with_hint(format!("angles are radians; for degrees write {}deg", Number(angle)))
    } else {
        error
    })
}

fn check_height(height: f64, tolerance: f64) -> Result<()> {
    if height <= tolerance {
        return Err(Error::new("this roof is so flat that it has no height").with_hint("give it a steeper angle"));
    }
    check_length("the height of this roof", height)
}

/// The outline that a roof stands on.
struct Eaves {
    outline: Vec<Polygon>,
    sides: Vec<Side>,
    tolerance: f64,
}

/// A roof at 45°, without its base: a node's time is its height. The points of the outline come first.
struct RoofSurface {
    nodes: Vec<Node>,
    /// What rises from each side.
    faces: Vec<Ring>,
    /// Any other faces.
    tops: Vec<Face>,
}

impl Eaves {
    fn hipped(&self) -> Result<RoofSurface> {
        let Skeleton { nodes, faces, .. } = Skeleton::inward(&self.outline, f64::INFINITY, self.tolerance)?;
        Ok(RoofSurface { nodes, faces, tops: Vec::new() })
    }

    fn gabled(&self, ridge: Option<Axis>) -> Result<RoofSurface> {
        let direction = ridge.map(|axis| in_plan(axis.unit()));
        if let Some(surface) = self.saddle(direction) {
            return Ok(surface);
        }
        let mut surface = self.hipped()?;
        let mut joined = vec![0; surface.nodes.len()];
        surface.faces.iter().flatten().for_each(|&node| joined[node as usize] += 1);
        // Where the outline touches itself, the slopes beside a side need not rise from the next ones in its ring.
        let slope_left_of: FxHashMap<[u32; 2], usize> = (surface.faces.iter().enumerate())
            .flat_map(|(side, face)| ring_edges(face).map(move |[from, to]| ([from, to], side)))
            .collect();
        // The ends of a triangle share their apex: it goes to the shortest, or to the one that faces most along x.
        let mut ends: Vec<usize> = (0..self.sides.len()).filter(|&side| surface.faces[side].len() == 3).collect();
        ends.sort_by_key(|&at| {
            let side = &self.sides[at];
            [side.length() * 1e6, side.along.x.abs() / TIE_EPSILON, side.along.y / TIE_EPSILON]
                .map(|part| part.round() as i64)
        });
        for side in ends {
            let ([from, to, apex], inward) = ([0, 1, 2].map(|at| surface.faces[side][at]), self.sides[side].inward());
            let [Some(&before), Some(&after)] = [[from, apex], [apex, to]].map(|hip| slope_left_of.get(&hip)) else {
                continue;
            };
            let apex = apex as usize;
            let is_wanted = direction
                .is_none_or(|direction| inward.dot(direction).abs() + TIE_EPSILON >= inward.perp_dot(direction).abs());
            if let Some(peak) = self.peak([before, side, after]).filter(|_| is_wanted && joined[apex] == 3) {
                (surface.nodes[apex], joined[apex]) = (peak, 0);
            }
        }
        Ok(surface)
    }

    /// Where the planes that rise from two sides meet above the one between them, if they do.
    fn peak(&self, [previous, side, next]: [usize; 3]) -> Option<Node> {
        let [from, to] = self.sides[side].ends;
        let (falling, rising) = (self.sides[next].distance_to(from), self.sides[previous].distance_to(to));
        let fraction = falling / (falling + rising);
        (falling.min(rising) > 4.0 * self.tolerance)
            .then(|| Node { point: from.lerp(to, fraction), time: rising * fraction })
    }

    /// Two planes and two gables: over a rectangle, or over any convex four-sided outline if the ridge has a
    /// `direction`.
    fn saddle(&self, direction: Option<DVec2>) -> Option<RoofSurface> {
        let [a, b, c, d] = self.sides[..] else { return None };
        let is_square =
            |side: &Side| side.along.dot(self.sides[side.next].along).abs() * side.length() <= self.tolerance;
        if !is_convex(&self.outline[0].outer) || direction.is_none() && !self.sides.iter().all(is_square) {
            return None;
        }
        let is_first_an_end = if direction.is_none() && (a.length() - b.length()).abs() > self.tolerance {
            a.length() < b.length()
        } else {
            // Seen from slightly anticlockwise, so that a tie at 45° does not depend on the first corner.
            let direction = direction.unwrap_or(DVec2::X);
            let reach = |run: DVec2| run.normalize().dot(direction + direction.perp() * TIE_EPSILON).abs();
            reach(a.along - c.along) < reach(b.along - d.along)
        };
        let first = usize::from(!is_first_an_end);
        let mut nodes = self.corner_nodes();
        let peak = |side: usize| self.peak([self.sides[side].previous, side, self.sides[side].next]);
        nodes.extend([peak(first)?, peak(first + 2)?]);
        let [p, q, r, s] = [0, 1, 2, 3].map(|step| (first as u32 + step) % 4);
        let rings: [&[u32]; 4] = [&[p, q, 4], &[q, r, 5, 4], &[r, s, 5], &[s, p, 4, 5]];
        let mut faces = rings.map(Ring::from_slice).to_vec();
        faces.rotate_right(first);
        Some(RoofSurface { nodes, faces, tops: Vec::new() })
    }

    fn shed(&self) -> RoofSurface {
        let mut nodes = self.corner_nodes();
        let front = nodes.iter().map(|node| node.point.y).fold(f64::INFINITY, f64::min);
        let mut above: Vec<u32> = (0..nodes.len() as u32).collect();
        for (at, side) in self.sides.iter().enumerate().filter(|(_, side)| side.ends[0].y - front > self.tolerance) {
            above[at] = nodes.len() as u32;
            nodes.push(Node { point: side.ends[0], time: side.ends[0].y - front });
        }
        let wall = |(at, side): (usize, &Side)| {
            let mut ring = Ring::from_slice(&[above[at], at as u32, side.next as u32, above[side.next]]);
            ring.dedup();
            ring
        };
        let mut tops = sheet_of(&self.outline).faces;
        tops.iter_mut().for_each(|face| face.renumber(|point| above[point as usize]));
        RoofSurface { nodes, faces: self.sides.iter().enumerate().map(wall).collect(), tops }
    }

    fn corner_nodes(&self) -> Vec<Node> {
        self.sides.iter().map(|side| Node { point: side.ends[0], time: 0.0 }).collect()
    }
}
