//! The polyline that a sweep follows.

use glam::DVec3;

use super::check_length;
use crate::{Error, Number, Result};

pub(super) struct Path {
    /// Its ends and its bends.
    pub points: Vec<DVec3>,
    pub headings: Vec<DVec3>,
    pub tolerance: f64,
}

impl Path {
    pub fn new(given: &[DVec3], tolerance: f64) -> Result<Path> {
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
                let bend = format_point(self.points[last]);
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

/// For a vector square to `from`: the least turn that takes the unit vector `from` to `to`.
pub(super) fn parallel_transport(vector: DVec3, from: DVec3, to: DVec3) -> DVec3 {
    let middle = from + to;
    vector - middle * (2.0 * vector.dot(to) / middle.length_squared())
}

pub(super) fn is_reversal(arriving: DVec3, leaving: DVec3) -> bool {
    (arriving + leaving).length() < 1e-6
}

pub(super) fn format_point(point: DVec3) -> String {
    format!("({}, {}, {})", Number(point.x), Number(point.y), Number(point.z))
}
