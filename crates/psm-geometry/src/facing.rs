//! Which way a sheet faces, and what its outline is like.

use glam::DVec3;

use crate::flat::Flat;
use crate::planar::drop_collinear;
use crate::{MeshKind, Result, Shape};

impl Shape {
    /// The unit normal of a flat sheet, in the world. `asked` is named in the refusal of anything else.
    pub fn normal(&self, asked: &str) -> Result<DVec3> {
        Ok(self.frame.axes * self.flat_sheet_mesh(asked)?.1 + 0.0)
    }

    /// The angle between the level and a flat sheet, or the x of an edge.
    pub fn slope(&self) -> Result<f64> {
        let level = |direction: DVec3| libm::hypot(direction.x, direction.z);
        if self.kind() == MeshKind::Edges
            && let [from, to] = self.corners(0)[..]
        {
            return Ok(libm::atan2((to.y - from.y).abs(), level(to - from)));
        }
        let normal = self.normal("`slope`")?;
        Ok(libm::atan2(level(normal), normal.y.abs()))
    }

    /// Its vertices in the world, each once, in the order in which its faces first use them.
    pub fn corners(&self, segments: u32) -> Vec<DVec3> {
        let mesh = self.bare_mesh(segments);
        let mut is_listed = vec![false; mesh.points.len()];
        let of_faces = mesh.faces.iter().flat_map(|face| face.corners());
        let loose = (0..mesh.points.len() as u32).filter(|_| mesh.faces.is_empty());
        let firsts = of_faces.chain(loose).filter(|&at| !std::mem::replace(&mut is_listed[at as usize], true));
        firsts.map(|at| self.frame.to_world(mesh.point(at)) + 0.0).collect()
    }

    /// Whether it is a flat sheet with four square corners, whichever way its axes lie.
    pub fn is_rectangle(&self) -> bool {
        let Ok(flat) = Flat::of_sheet(self, "") else { return false };
        let mut outline = flat.outline();
        drop_collinear(&mut outline, flat.tolerance, |_| false);
        let [polygon] = &outline[..] else { return false };
        let [a, b, c, d] = polygon.outer[..] else { return false };
        // Its diagonals are equally long, and halve each other.
        let slack = 4.0 * flat.tolerance;
        polygon.holes.is_empty() && (a + c).distance(b + d) <= slack && (a.distance(c) - b.distance(d)).abs() <= slack
    }
}
