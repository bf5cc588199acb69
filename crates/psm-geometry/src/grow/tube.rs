//! The solid that a sheet sweeps along a path with bends.

use glam::{DMat3, DVec3, dvec2};

use super::path::{Path, format_point, is_reversal, parallel_transport};
use super::{combined, united};
use crate::planar::Polygon;
use crate::{BooleanOp, Error, Face, Frame, Mesh, MeshKind, Prism, Result, Shape};

/// In a bend tighter than the profile every segment overlaps every other, and uniting them takes cubic time.
const MAX_FOLDS: usize = 64;

pub(super) struct Tube<'a> {
    path: &'a Path,
    is_ring: bool,
    /// The profile's points at each point of the path in turn, in the plane that halves the bend there.
    points: Vec<DVec3>,
    /// The number of those at each.
    width: usize,
    /// How far from the path the profile reaches.
    radius: f64,
    /// The faces of a segment, over its points at the start and then those at the end.
    sides: Vec<Face>,
    caps: Vec<Face>,
}

impl Tube<'_> {
    /// `profile` lies square to the first heading, about the origin.
    pub fn new(path: &Path, profile: Mesh) -> Tube<'_> {
        let Path { headings, tolerance, .. } = path;
        let (first, last) = (headings[0], headings[headings.len() - 1]);
        let carried =
            |point: DVec3| headings.windows(2).fold(point, |point, bend| parallel_transport(point, bend[0], bend[1]));
        let is_ring = path.points[0].distance(path.points[headings.len()]) <= *tolerance
            && !is_reversal(last, first)
            && profile
                .points
                .iter()
                .all(|&point| parallel_transport(carried(point), last, first).distance(point) <= *tolerance);

        let (mut section, ends) = (profile.points.clone(), profile.faces.len());
        let radius = section.iter().map(|point| point.length()).fold(0.0, f64::max);
        let mut sides = Prism { base: profile, extrusion: first }.mesh().faces;
        let caps = sides.split_off(sides.len() - 2 * ends);
        let points = Vec::with_capacity(section.len() * path.points.len());
        let mut tube = Tube { path, is_ring, points, width: section.len(), radius, sides, caps };
        for (at, &centre) in path.points[..tube.stations()].iter().enumerate() {
            let [arriving, leaving] = tube.bend(at);
            if at > 0 {
                section.iter_mut().for_each(|point| *point = parallel_transport(*point, arriving, leaving));
            }
            let mitre = arriving + leaving;
            let mitred = section.iter().map(|&point| centre + point - leaving * point.dot(mitre) / leaving.dot(mitre));
            tube.points.extend(mitred);
        }
        tube
    }

    /// `frame` is the one that the path is given in.
    pub fn solid(&self, frame: Frame) -> Result<Shape> {
        let segments = 0..self.path.headings.len();
        let mut is_tight = vec![false; self.stations()];
        let mut folded = Vec::new();
        for segment in segments.clone() {
            let shortest = self.shortest_run(segment);
            folded.extend((shortest < -self.path.tolerance).then_some(segment));
            if shortest <= self.path.tolerance {
                self.ends(segment).into_iter().for_each(|station| is_tight[station] = true);
            }
        }
        self.check_crowding(&folded)?;
        if let Some(mesh) = folded.is_empty().then(|| self.mesh())
            && mesh.self_intersection(self.path.tolerance).is_none()
        {
            return Ok(Shape::from_mesh(frame, mesh));
        }
        united(frame, segments.map(|segment| self.piece(segment, &is_tight)).collect::<Result<_>>()?)
    }

    /// `folded` are the segments whose mitres cross.
    fn check_crowding(&self, folded: &[usize]) -> Result<()> {
        let points = &self.path.points;
        let is_crowded = |run: &&[usize]| run.iter().all(|&at| points[at].distance(points[run[0]]) < 2.0 * self.radius);
        let Some(run) = folded.windows(MAX_FOLDS + 1).find(is_crowded) else { return Ok(()) };
        let bend = format_point(points[run[0]]);
        Err(Error::new(format!("the bend at {bend} is too tight for this sweep, and has more than {MAX_FOLDS} points"))
            .with_hint("make the sheet smaller or the bend wider, or give the bend fewer points"))
    }

    /// The number of cross sections: one at each bend, and at each end unless it is a ring.
    fn stations(&self) -> usize {
        self.path.headings.len() + usize::from(!self.is_ring)
    }

    fn ends(&self, segment: usize) -> [usize; 2] {
        [segment, (segment + 1) % self.stations()]
    }

    fn section(&self, station: usize) -> &[DVec3] {
        &self.points[station * self.width..][..self.width]
    }

    /// The headings on which the path arrives and leaves.
    fn bend(&self, station: usize) -> [DVec3; 2] {
        let (headings, last) = (&self.path.headings, self.path.headings.len() - 1);
        [headings[station.checked_sub(1).unwrap_or(if self.is_ring { last } else { 0 })], headings[station.min(last)]]
    }

    /// Negative if the mitres at the two ends of the segment cross within the profile.
    fn shortest_run(&self, segment: usize) -> f64 {
        let [from, to] = self.ends(segment).map(|station| self.section(station));
        let runs = from.iter().zip(to).map(|(&from, &to)| (to - from).dot(self.path.headings[segment]));
        runs.fold(f64::INFINITY, f64::min)
    }

    /// One surface from end to end.
    fn mesh(&self) -> Mesh {
        let (width, segments) = (self.width, self.path.headings.len());
        let mut faces = Vec::with_capacity(self.sides.len() * segments + self.caps.len());
        let mut add = |pattern: &[Face], stations: [usize; 2]| {
            for mut face in pattern.iter().cloned() {
                face.renumber(|point| (stations[point as usize / width] * width + point as usize % width) as u32);
                faces.push(face);
            }
        };
        (0..segments).for_each(|segment| add(&self.sides, self.ends(segment)));
        if !self.is_ring {
            add(&self.caps, [0, segments]);
        }
        Mesh::new(MeshKind::Solid, self.points.clone(), faces)
    }

    /// One segment as a solid. At a tight bend it is mitred only on the outside, and ends square on the inside:
    /// the next segment may be too short to cover what a mitre would give up there.
    fn piece(&self, segment: usize, is_tight: &[bool]) -> Result<Shape> {
        let (mut points, mut cutters) = (Vec::with_capacity(2 * self.width), Vec::new());
        for (station, sign) in self.ends(segment).into_iter().zip([-1.0, 1.0]) {
            let ([arriving, leaving], centre) = (self.bend(station), self.path.points[station]);
            let onward = self.path.headings[segment] * sign;
            let slope = (leaving - arriving).length() / (leaving + arriving).length();
            if !is_tight[station] || slope * self.radius <= self.path.tolerance {
                points.extend(self.section(station));
                continue;
            }
            let excess = self.radius * (1.0 + slope);
            let extended = |&point: &DVec3| point + onward * (excess - (point - centre).dot(onward));
            points.extend(self.section(station).iter().map(extended));
            // In the cutter's plan, north is onward and east is the inside of the bend.
            let inward = (leaving - arriving).reject_from_normalized(onward).normalize();
            let (axes, reach) = (DMat3::from_cols(inward, inward.cross(onward), -onward), 2.0 * self.radius);
            let outline = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0 + slope), (-1.0, 1.0 + slope), (-1.0, slope)];
            let outline = Polygon::of_ring(outline.map(|(east, north)| dvec2(east, north) * reach));
            let base = Frame { origin: centre - axes.y_axis * reach, axes };
            cutters.push(Shape::polygon(base, &outline).extrude(2.0 * reach)?);
        }
        let mesh = Mesh::new(MeshKind::Solid, points, [&self.sides[..], &self.caps].concat());
        combined(Shape::from_mesh(Frame::WORLD, mesh), cutters, BooleanOp::Subtract)
    }
}
