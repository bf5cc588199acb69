//! Barycentric interpolation of origins, for points that were not made by cutting an edge.

use glam::DVec3;

use crate::Mesh;

impl Mesh {
    /// The corner of these triangles that `place` puts at `target`, or else a new point blended from the nearest.
    pub(super) fn interpolate_point(
        &mut self,
        triangles: &[[u32; 3]],
        place: impl Fn(u32) -> DVec3,
        target: DVec3,
        tolerance: f64,
    ) -> u32 {
        if let Some(&corner) = triangles.iter().flatten().find(|&&at| place(at).distance(target) <= tolerance) {
            return corner;
        }
        let fits = triangles.iter().map(|&corners| (corners, barycentric(corners.map(&place), target)));
        let best = fits.min_by(|(_, (a, _)), (_, (b, _))| a.total_cmp(b));
        best.map_or(0, |([a, b, c], (_, [to_b, to_c]))| self.add_blend(a, &[(b, to_b), (c, to_c)]))
    }
}

/// Roughly how far a target lies from a triangle, and its clamped weights for the second and third corners.
fn barycentric([a, b, c]: [DVec3; 3], target: DVec3) -> (f64, [f64; 2]) {
    let (to_b, to_c, offset) = (b - a, c - a, target - a);
    let normal = to_b.cross(to_c);
    let fractions = [offset.cross(to_c), to_b.cross(offset)].map(|area| area.dot(normal) / normal.length_squared());
    let weights = DVec3::new(1.0 - fractions[0] - fractions[1], fractions[0], fractions[1]).max(DVec3::ZERO);
    let inside = [weights.y, weights.z].map(|weight| weight / weights.element_sum());
    let gap = offset.distance(to_b * inside[0] + to_c * inside[1]);
    if gap.is_finite() { (gap, inside) } else { (f64::INFINITY, [0.0; 2]) }
}
