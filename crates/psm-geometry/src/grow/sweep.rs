//! Carrying a sheet along a path.

use glam::DVec3;

use super::path::{Path, parallel_transport};
use super::tube::Tube;
use crate::{Error, Prism, Result, Shape};

const MAX_POINTS: usize = 10_000_000;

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
        if count > MAX_POINTS {
            return Err(Error::new(format!("this sweep would have {count} vertices, and the limit is {MAX_POINTS}"))
                .with_hint("use fewer points in the sheet or in the path"));
        }
        let heading = path.headings[0];
        let facing = if normal.dot(heading) < -1e-12 { -normal } else { normal };
        profile.origins = Default::default();
        profile.turn_faces_towards(facing);
        let level = normal * normal.dot(profile.points[0]);
        profile.points.iter_mut().for_each(|point| *point = parallel_transport(*point - level, facing, heading));
        let solid = if let [from, to] = path.points[..] {
            profile.points.iter_mut().for_each(|point| *point += from);
            Shape::from_prism(self.frame, Prism { base: profile, extrusion: to - from }).simplest()
        } else {
            Tube::new(&path, profile).solid(self.frame)?
        };
        Ok(Shape { tags: solid.tags.union(&self.tags), ..solid })
    }
}
