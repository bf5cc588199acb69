//! Hip, gable, shed and pyramid roofs.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;

use super::check_length;
use super::side::Side;
use super::verge::with_gables_moved;
use crate::angle::{ANGLE_EPSILON, unit_at};
use crate::flat::{Flat, in_plan, sheet_of};
use crate::planar::{Node, Polygon, Ring, Skeleton, clip, close_cracks, drop_collinear, extent, is_convex, ring_edges};
use crate::{Axis, Error, Face, Form, Mesh, MeshKind, Number, Result, Shape};

/// Directions and proportions that differ by less than this are tied.
const TIE_EPSILON: f64 = 1e-9;

/// How steep a roof is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Pitch {
    /// That of its slopes, between 0 and π/2.
    Angle(f64),
    /// From its eaves to its highest point.
    Height(f64),
}

impl Pitch {
    fn check(self) -> Result<()> {
        match self {
            Pitch::Angle(angle) => slope_of(angle).map(drop),
            Pitch::Height(height) if height > crate::tolerance(0.0) => Ok(()),
            Pitch::Height(height) => {
                Err(Error::new(format!("a roof's height must be above 0, but this one is {}", Number(height))))
            }
        }
    }

    /// The height at `run` from the eaves, of a roof whose highest point is at `longest_run`.
    fn rise(self, longest_run: f64, tolerance: f64) -> Result<impl Fn(f64) -> f64> {
        let (rise, per) = match self {
            Pitch::Angle(angle) => (slope_of(angle)?, 1.0),
            Pitch::Height(height) => (height, longest_run.max(f64::MIN_POSITIVE)),
        };
        check_height(longest_run / per * rise, tolerance)?;
        Ok(move |run: f64| run / per * rise)
    }
}

impl Shape {
    /// A solid whose slopes rise at `angle` from every side, once the outline is moved out by `overhang`.
    /// Fails unless this is a level sheet and the angle is between 0 and π/2.
    pub fn roof_hip(&self, angle: f64, overhang: f64) -> Result<Shape> {
        self.hip_roof(Pitch::Angle(angle), overhang)
    }

    /// As [`Shape::roof_hip`], but with upright ends.
    /// A forced `ridge` runs that way over any four-sided outline; on others, only such ridges end in gables.
    pub fn roof_gable(&self, angle: f64, overhang: f64, ridge: Option<Axis>) -> Result<Shape> {
        self.gable_roof(Pitch::Angle(angle), overhang, overhang, ridge)
    }

    /// A solid with one slope, which rises at `angle` from the front to the back. Fails as [`Shape::roof_hip`] does.
    pub fn roof_shed(&self, angle: f64) -> Result<Shape> {
        self.shed_roof(Pitch::Angle(angle))
    }

    /// [`Shape::roof_hip`] at any pitch.
    pub fn hip_roof(&self, pitch: Pitch, overhang: f64) -> Result<Shape> {
        self.roof("roofHip", pitch, [overhang; 2], Eaves::hipped)
    }

    /// [`Shape::roof_gable`] at any pitch. It overhangs by `verge` at its gables.
    pub fn gable_roof(&self, pitch: Pitch, overhang: f64, verge: f64, ridge: Option<Axis>) -> Result<Shape> {
        if ridge == Some(Axis::Y) {
            return Err(Error::new("a ridge runs along \"x\" or \"z\", not \"y\""));
        }
        if verge < overhang.min(0.0) {
            return Err(Error::new(format!("a verge cannot be negative, but this one is {}", Number(verge))));
        }
        self.roof("roofGable", pitch, [overhang, verge], |eaves| eaves.gabled(ridge))
    }

    /// [`Shape::roof_shed`] at any pitch.
    pub fn shed_roof(&self, pitch: Pitch) -> Result<Shape> {
        match self.form {
            Form::Rect { size, normal } if normal.axis == Axis::Y => {
                pitch.check()?;
                let size = size.with_y(pitch.rise(size.z, self.tolerance())?(size.z));
                let frame = self.frame.moved_to(DVec3::Y * size.y / 2.0);
                Ok(Shape { frame, form: Form::ramp(size, 0.0), tags: self.tags.clone() })
            }
            _ => self.roof("roofShed", pitch, [0.0; 2], |eaves| Ok(eaves.shed())),
        }
    }

    /// A solid with a triangle from every side to one apex. An angle is that of the steepest.
    /// Fails as [`Shape::roof_hip`] does.
    pub fn pyramid_roof(&self, pitch: Pitch, overhang: f64) -> Result<Shape> {
        self.roof("roofPyramid", pitch, [overhang; 2], |eaves| Ok(eaves.pyramid()))
    }

    fn roof(
        &self,
        name: &str,
        pitch: Pitch,
        [overhang, verge]: [f64; 2],
        surface: impl Fn(&Eaves) -> Result<RoofSurface>,
    ) -> Result<Shape> {
        pitch.check()?;
        check_length("an overhang", overhang)?;
        check_length("an overhang", verge)?;
        if self.is_empty() {
            return Ok(self.clone());
        }
        let mut flat = self.level_flat(name)?;
        let eaves = Eaves::new(&mut flat, overhang)?;
        if eaves.sides.is_empty() {
            return Ok(Shape::new(self.frame, Form::Empty));
        }
        let surface = surface(&eaves)?;
        let runs = surface.faces.iter().flatten().map(|&node| surface.nodes[node as usize].time);
        let rise = pitch.rise(runs.fold(0.0, f64::max), flat.tolerance)?;
        let mesh = eaves.solid(&flat, surface, |node| flat.unproject(node.point, rise(node.time))).0.compacted();
        let roof = if (verge - overhang).abs() > flat.tolerance {
            with_gables_moved(self.frame, mesh, flat.normal(), verge - overhang, flat.tolerance)?
        } else {
            Shape::from_mesh(self.frame, mesh)
        };
        Ok(Shape { tags: flat.tags, ..roof })
    }

    /// Facing up, in its own axes or else in the world's.
    pub(super) fn level_flat(&self, operation: &str) -> Result<Flat> {
        let (mesh, normal) = self.flat_sheet_mesh(operation)?;
        let up = [DVec3::Y, self.frame.axes.row(1)].into_iter().find(|up| up.cross(normal).length() <= TIE_EPSILON);
        let up = up.ok_or_else(|| {
            Error::new(format!("{operation} needs a level sheet, but this one slopes or stands upright"))
                .with_hint("put it on the top face of a mass, with comp(\"f\") { top: … }")
        })?;
        Ok(Flat::new(self, mesh, normal * up.dot(normal).signum(), 0.0))
    }
}

pub(super) fn slope_of(angle: f64) -> Result<f64> {
    if (ANGLE_EPSILON..FRAC_PI_2 - ANGLE_EPSILON).contains(&angle) {
        let direction = unit_at(angle);
        // 45° is a little less than that as a number, which would show in every height.
        return Ok(if (direction.y - direction.x).abs() < 1e-15 { 1.0 } else { direction.y / direction.x });
    }
    let degrees = Number(angle.to_degrees());
    let error = Error::new(format!("a roof's angle must be above 0deg and below 90deg, but this one is {degrees}deg"));
    Err(with_degrees_hint(error, angle))
}

pub(super) fn with_degrees_hint(error: Error, angle: f64) -> Error {
    if (2.0..=90.0).contains(&angle) {
        error.with_hint(format!("angles are radians; for degrees write {}deg", Number(angle)))
    } else {
        error
    }
}

fn check_height(height: f64, tolerance: f64) -> Result<()> {
    if height <= tolerance {
        return Err(Error::new("this roof is so flat that it has no height").with_hint("give it a steeper angle"));
    }
    check_length("the height of this roof", height)
}

/// The outline that a roof stands on.
pub(super) struct Eaves {
    outline: Vec<Polygon>,
    sides: Vec<Side>,
    tolerance: f64,
}

/// A roof at 45°, without its base: a node's time is its height. The points of the outline come first.
pub(super) struct RoofSurface {
    nodes: Vec<Node>,
    /// What rises from each side.
    faces: Vec<Ring>,
    /// Any other faces.
    tops: Vec<Face>,
}

impl Eaves {
    /// The outline of `flat` moved out by `overhang`. The tags of its edges move with it.
    pub fn new(flat: &mut Flat, overhang: f64) -> Result<Eaves> {
        let mut outline = flat.move_outline(overhang)?;
        // A change of tags must not change the roof.
        drop_collinear(&mut outline, flat.tolerance, |_| false);
        // Slopes would bridge a crack that the base still had, and neither be flat nor cover it once.
        for (edge, longer) in close_cracks(&mut outline) {
            flat.edge_tags.copy(longer, edge);
        }
        Ok(Eaves { sides: Side::all(&outline), outline, tolerance: flat.tolerance })
    }

    /// The surface closed by its base, and the position of the base's first face. Those faces come last.
    pub fn solid(&self, flat: &Flat, surface: RoofSurface, place: impl Fn(&Node) -> DVec3) -> (Mesh, usize) {
        let RoofSurface { nodes, faces, tops } = surface;
        let mut mesh = Mesh::new(MeshKind::Solid, nodes.iter().map(place).collect(), tops);
        let mut base = sheet_of(&self.outline).faces;
        // Where the outline touches itself, the slopes start from one point for both.
        let start =
            |corner: u32| faces[corner as usize].first().copied().filter(|&start| start < corner).unwrap_or(corner);
        for face in &mut base {
            face.renumber(start);
            face.reverse();
        }
        for (side, ring) in self.sides.iter().zip(faces).filter(|(_, ring)| ring.len() >= 3) {
            mesh.faces.push(Face { tags: flat.edge_tags.along(side.ends), ..Face::new(ring) });
        }
        let first = mesh.faces.len();
        mesh.faces.extend(base);
        (mesh, first)
    }

    pub fn hipped(&self) -> Result<RoofSurface> {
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

    /// One for each part of the outline.
    fn pyramid(&self) -> RoofSurface {
        let (mut nodes, mut faces) = (self.corner_nodes(), Vec::new());
        for part in &self.outline {
            for at in faces.len()..faces.len() + part.edges().count() {
                faces.push(Ring::from_slice(&[at, self.sides[at].next, nodes.len()].map(|node| node as u32)));
            }
            nodes.push(apex(part, self.tolerance));
        }
        RoofSurface { nodes, faces, tops: Vec::new() }
    }

    fn corner_nodes(&self) -> Vec<Node> {
        self.sides.iter().map(|side| Node { point: side.ends[0], time: 0.0 }).collect()
    }
}

/// Over the centroid, or else over the middle of the kernel: the area from which every side can be seen.
/// With no kernel some slopes are undercut wherever it stands, and its height goes by the mean width.
fn apex(part: &Polygon, tolerance: f64) -> Node {
    let depth = |[from, to]: [DVec2; 2], point: DVec2| (to - from).normalize_or_zero().perp_dot(point - from);
    let over = |point: DVec2| {
        let time = part.edges().map(|edge| depth(edge, point)).fold(f64::INFINITY, f64::min);
        (time.is_finite() && time > tolerance).then_some(Node { point, time })
    };
    let kernel = || {
        let (low, high) = extent(&part.outer);
        let all = vec![low, low.with_x(high.x), high, low.with_y(high.y)];
        Polygon::of_ring(part.edges().fold(all, |left, edge| clip(&left, tolerance, |point| depth(edge, point))))
    };
    let point = part.centroid();
    // A centroid that barely sees a side would make that slope a wall, and the others nearly level.
    let mean_width = 2.0 * part.area() / part.perimeter();
    let clear = over(point).filter(|apex| is_convex(&part.outer) || apex.time > mean_width / 2.0);
    clear.or_else(|| over(kernel().centroid())).unwrap_or(Node { point, time: mean_width })
}
