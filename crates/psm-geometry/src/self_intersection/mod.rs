//! Whether a closed surface passes through itself.
//!
//! A valid solid winds once round every point inside it, and not at all round any other. That winding number changes
//! along a face only where another face meets it. So exact predicates first find the triangles that meet others, and
//! the number is then taken once for each patch of the remaining ones, and once for each cell that the others cut
//! from a triangle that they meet. Crossings, flush overlaps and shells within shells all show in the same way.

mod cells;
mod contacts;
mod obb_tree;
mod predicates;
mod surface;

use glam::DVec3;
use rayon::prelude::*;

use crate::Mesh;
use crate::plane::PlaneBasis;
use contacts::Contacts;
use surface::Surface;

/// How many tolerances in front of a face and behind it the winding number is taken.
const CLEARANCE: f64 = 2.0;

/// A point where the winding number of a surface is above one, or below zero.
#[derive(Clone, Copy)]
pub(crate) struct SelfIntersection {
    pub place: DVec3,
    pub is_inside_out: bool,
}

impl Mesh {
    /// For a closed mesh. Parts that go no deeper into each other than the tolerance only touch.
    pub(crate) fn self_intersection(&self, tolerance: f64) -> Option<SelfIntersection> {
        let surface = Surface::new(self, tolerance);
        let contacts = Contacts::new(&surface);
        let mut is_sound = vec![false; contacts.patches.len()];
        let mut doubtful = Vec::new();
        for (triangle, &patch) in (0..).zip(&contacts.patches) {
            let is_sound = &mut is_sound[patch as usize];
            if !*is_sound {
                // Where a face lies against another, the numbers on its two sides say nothing of its patch.
                *is_sound =
                    !contacts.meets_another[triangle as usize] && surface.separates_inside_from_outside(triangle);
                doubtful.extend((!*is_sound).then_some(triangle));
            }
        }
        doubtful
            .par_iter()
            .with_min_len(256)
            .find_map_first(|&triangle| surface.intersection_beside(triangle, &contacts))
    }
}

impl Surface<'_> {
    fn separates_inside_from_outside(&self, triangle: u32) -> bool {
        let middle = self.corners(triangle).into_iter().sum::<DVec3>() / 3.0;
        self.normal(triangle).is_some_and(|normal| {
            let step = normal * CLEARANCE * self.tolerance;
            self.winding_number(middle + step) == 0 && self.winding_number(middle - step) == 1
        })
    }

    fn intersection_beside(&self, triangle: u32, contacts: &Contacts) -> Option<SelfIntersection> {
        let (corners, normal) = (self.corners(triangle), self.normal(triangle)?);
        [CLEARANCE, -CLEARANCE].into_iter().find_map(|side| {
            let start = corners[0] + normal * side * self.tolerance;
            let basis = PlaneBasis::new(start, normal);
            let cuts = contacts.cutters_of(triangle).filter_map(|other| section(self.corners(other), start, normal));
            let cuts = cuts.map(|ends| ends.map(|end| basis.project(end))).collect();
            cells::centres(corners.map(|corner| basis.project(corner)), cuts, self.tolerance)
                .find_map(|middle| self.intersection_at(basis.unproject(middle)))
        })
    }

    fn intersection_at(&self, place: DVec3) -> Option<SelfIntersection> {
        let fault = |place: DVec3| Some(self.winding_number(place)).filter(|number| !(0..=1).contains(number));
        let is_inside_out = fault(place)? < 0;
        // One of these steps leads out of any sliver that is no thicker than the tolerance.
        let mut steps = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        steps
            .all(|step| fault(place + step * self.tolerance).is_some())
            .then_some(SelfIntersection { place, is_inside_out })
    }
}

/// Where a triangle passes through a plane.
fn section([a, b, c]: [DVec3; 3], start: DVec3, normal: DVec3) -> Option<[DVec3; 2]> {
    let mut ends = [[a, b], [b, c], [c, a]].into_iter().filter_map(|[from, to]| {
        let [first, second] = [from, to].map(|end| (end - start).dot(normal));
        ((first > 0.0) != (second > 0.0)).then(|| from.lerp(to, first / (first - second)))
    });
    Some([ends.next()?, ends.next()?])
}
