//! How much of a face has something solid close in front of it.

use glam::DVec3;
use psm_geometry::planar::{Polygon, overlay};
use psm_geometry::{BooleanOp, Bounds};

use super::Scene;
use crate::face::{CLEARANCE, Face, Patch, clip, clip_between};

impl Scene {
    /// The share of the face that has a solid in front of it, no farther off than `within`. Glass is solid too.
    pub fn covered(&self, face: &Face, within: f64) -> f64 {
        let area = face.patches().fold(0.0, |sum, patch| sum + self.covered_area(&patch, within.max(CLEARANCE)));
        // So that a face that is wholly covered gives just 1.
        (area / face.area() * 1e9).round().min(1e9) / 1e9
    }

    /// Along the normal from a point, count the places where a solid ends beyond the clearance, less those where one
    /// begins beyond `within`: that is how many lie between the two. Facets that end a solid face along the normal, and
    /// so wind anticlockwise, and those that begin one wind clockwise.
    fn covered_area(&self, patch: &Patch, within: f64) -> f64 {
        let Bounds { min, max } = patch.bounds;
        let ahead = |depth: f64| Bounds { min: min.with_z(CLEARANCE), max: max.with_z(depth) }.out_of(&patch.frame);
        let mut rings = Vec::new();
        for layer in &self.layers {
            let index = layer.index();
            for solid in index.overlapping(ahead(within)).filter(|one| one.is_solid && layer.shows(&one.member)) {
                let own = layer.town.terminal(solid.member).shape().bounds_in(&patch.frame);
                if own.min.z > within || own.max.z < CLEARANCE {
                    continue;
                }
                solid.triangles_in(&layer.town, index.space, ahead(own.max.z), |corners| {
                    let corners @ [a, b, c] = corners.map(|corner| patch.frame.to_local(corner));
                    let nearest = if (b - a).cross(c - a).z > 0.0 { CLEARANCE } else { within };
                    let beyond = clip(&corners, |point| point.z - nearest);
                    let ring = clip_between(&clip_between(&beyond, 0, [min.x, max.x]), 1, [min.y, max.y]);
                    rings.extend((ring.len() > 2).then(|| flattened(&ring)));
                });
            }
        }
        if rings.is_empty() {
            return 0.0;
        }
        let outline = Vec::from_iter(patch.triangles.iter().map(|triangle| flattened(triangle)));
        overlay(&outline, &rings, BooleanOp::Intersect).iter().fold(0.0, |sum, part| sum + part.area())
    }
}

fn flattened(ring: &[DVec3]) -> Polygon {
    Polygon { outer: ring.iter().map(|point| point.truncate()).collect(), holes: Vec::new() }
}
