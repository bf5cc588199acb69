//! Carrying a sheet along a path.

use glam::DVec3;

use super::check_length;
use crate::{Error, Face, Mesh, MeshKind, Number, Prism, Result, Shape};

const MOST_POINTS: usize = 10_000_000;

impl Shape {
    /// The sheet's centre follows the path, which is given in its own axes, and the sheet is turned square to it.
    /// A path that ends where it starts makes a ring, if the sheet comes back without a twist.
    pub fn sweep(&self, path: &[DVec3]) -> Result<Shape> {
        if self.is_empty() {
            return Ok(self.clone());
        }
        let (mut profile, normal) = self.flat_sheet_mesh("sweep")?;
        let path = Path::new(path, self.tolerance())?;
        let count = profile.points.len().saturating_mul(path.points.len());
        if count > MOST_POINTS {
            return Err(Error::new(format!("this sweep would have {count} vertices, and the limit is {MOST_POINTS}"))
                .with_hint("use fewer points in the sheet or in the path"));
        }
        let heading = path.headings[0];
        let facing = if normal.dot(heading) < -1e-12 { -normal } else { normal };
        profile.origins = Default::default();
        profile.turn_faces_towards(facing);
        let level = normal * normal.dot(profile.points[0]);
        profile.points.iter_mut().for_each(|point| *point = turned(*point - level, facing, heading));
        let solid = if let [from, to] = path.points[..] {
            profile.points.iter_mut().for_each(|point| *point += from);
            Shape::from_prism(self.frame, Prism { base: profile, extrusion: to - from }).simplest()
        } else {
            Shape::from_mesh(self.frame, path.tube(profile)?)
        };
        Ok(Shape { tags: solid.tags.union(&self.tags), ..solid })
    }
}

/// For a vector square to `from`: the least turn that takes the unit vector `from` to `to`.
fn turned(vector: DVec3, from: DVec3, to: DVec3) -> DVec3 {
    let middle = from + to;
    vector - middle * (2.0 * vector.dot(to) / middle.length_squared())
}

struct Path {
    /// Its ends and its bends.
    points: Vec<DVec3>,
    headings: Vec<DVec3>,
    tolerance: f64,
}

impl Path {
    fn new(given: &[DVec3], tolerance: f64) -> Result<Path> {
        let mut path = Path { points: Vec::new(), headings: Vec::new(), tolerance };
        for &point in given {
            point.to_array().into_iter().try_for_each(|part| check_length("a coordinate of the path", part))?;
            match path.points.last().map(|&last| point - last) {
                Some(step) if step.length() <= tolerance => {}
                Some(step) => path.add(point, step.normalize())?,
                None => path.points.push(point),
            }
        }
        if path.headings.is_empty() {
            return Err(Error::new("a sweep needs a path of at least two different points")
                .with_hint("give them as {x, y, z}, as in sweep({{0, 0, 0}, {0, 1, 0}, {3, 1, 0}})"));
        }
        Ok(path)
    }

    fn add(&mut self, point: DVec3, heading: DVec3) -> Result<()> {
        let last = self.points.len() - 1;
        match self.headings.last() {
            Some(&before) if is_reversal(before, heading) => {
                let bend = place(self.points[last]);
                return Err(Error::new(format!("the path of this sweep turns straight back at {bend}")));
            }
            Some(&before) if before.distance(heading) <= 1e-13 => self.points[last] = point,
            _ => {
                self.points.push(point);
                self.headings.push(heading);
            }
        }
        Ok(())
    }

    /// `profile` lies square to the first heading, about the origin.
    fn tube(&self, profile: Mesh) -> Result<Mesh> {
        let (width, stretches) = (profile.points.len(), self.headings.len());
        let (first, last) = (self.headings[0], self.headings[stretches - 1]);
        let carried =
            |point: DVec3| self.headings.windows(2).fold(point, |point, bend| turned(point, bend[0], bend[1]));
        let is_ring = self.points[0].distance(self.points[stretches]) <= self.tolerance
            && !is_reversal(last, first)
            && profile
                .points
                .iter()
                .all(|&point| turned(carried(point), last, first).distance(point) <= self.tolerance);

        let stations = stretches + usize::from(!is_ring);
        let mut points = Vec::with_capacity(width * stations);
        let mut section = profile.points.clone();
        for (at, &centre) in self.points[..stations].iter().enumerate() {
            let arriving = if at > 0 {
                self.headings[at - 1]
            } else if is_ring {
                last
            } else {
                first
            };
            let leaving = self.headings[at.min(stretches - 1)];
            if at > 0 {
                section.iter_mut().for_each(|point| *point = turned(*point, arriving, leaving));
            }
            let mitre = arriving + leaving;
            points
                .extend(section.iter().map(|&point| centre + point - leaving * point.dot(mitre) / leaving.dot(mitre)));
        }

        let ends = profile.faces.len();
        let mut sides = Prism { base: profile, extrusion: first }.mesh().faces;
        let mut caps = sides.split_off(sides.len() - 2 * ends);
        let mut faces = Vec::with_capacity(sides.len() * stretches + caps.len());
        let from_to = |face: &mut Face, [from, to]: [usize; 2]| {
            face.renumber(|point| {
                (if (point as usize) < width { from } else { to } * width + point as usize % width) as u32
            });
        };
        for (at, &heading) in self.headings.iter().enumerate() {
            let next = (at + 1) % stations;
            let run = |point: usize| (points[next * width + point] - points[at * width + point]).dot(heading);
            if (0..width).any(|point| run(point) < -self.tolerance) {
                return Err(too_short(self.points[at], self.points[at + 1]));
            }
            faces.extend_from_slice(&sides);
            faces[at * sides.len()..].iter_mut().for_each(|face| from_to(face, [at, next]));
        }
        if !is_ring {
            caps.iter_mut().for_each(|face| from_to(face, [0, stretches]));
            faces.extend(caps);
        }
        Ok(Mesh::new(MeshKind::Solid, points, faces))
    }
}

fn is_reversal(arriving: DVec3, leaving: DVec3) -> bool {
    (arriving + leaving).length() < 1e-6
}

fn too_short(from: DVec3, to: DVec3) -> Error {
    let (from, to) = (place(from), place(to));
    Error::new(format!("the path from {from} to {to} is too short for its bends, and turns the sweep inside out"))
        .with_hint("make the sheet smaller, or the bends wider")
}

fn place(point: DVec3) -> String {
    format!("({}, {}, {})", Number(point.x), Number(point.y), Number(point.z))
}
