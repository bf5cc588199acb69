//! Carrying a sheet along a path.

use glam::DVec3;

use super::check_length;
use super::tube::Tube;
use crate::{Error, Number, Prism, Result, Shape};

const MOST_POINTS: usize = 10_000_000;

impl Shape {
    /// The sheet's centre follows the path, which is given in its own axes, and the sheet is turned square to it.
    /// A path that ends where it starts makes a ring, if the sheet comes back without a twist.
    /// Where the sweep runs into itself, it is united.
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
            Tube::new(&path, profile).solid(self.frame)?
        };
        Ok(Shape { tags: solid.tags.union(&self.tags), ..solid })
    }
}

/// For a vector square to `from`: the least turn that takes the unit vector `from` to `to`.
pub(super) fn turned(vector: DVec3, from: DVec3, to: DVec3) -> DVec3 {
    let middle = from + to;
    vector - middle * (2.0 * vector.dot(to) / middle.length_squared())
}

pub(super) struct Path {
    /// Its ends and its bends.
    pub points: Vec<DVec3>,
    pub headings: Vec<DVec3>,
    pub tolerance: f64,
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
}

pub(super) fn is_reversal(arriving: DVec3, leaving: DVec3) -> bool {
    (arriving + leaving).length() < 1e-6
}

pub(super) fn place(point: DVec3) -> String {
    format!("({}, {}, {})", Number(point.x), Number(point.y), Number(point.z))
}
