//! Telling a cavity from a solid that is inside out.

use std::cell::OnceCell;

use glam::{DVec3, Vec3Swizzles};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::shells::Shell;
use crate::Bounds;
use crate::mesh::Mesh;
use crate::planar::orient2d;

/// A closed shell of triangles, as the file wound it.
struct Enclosure<'a> {
    mesh: &'a Mesh,
    shell: &'a Shell,
    volume: f64,
    bounds: Bounds,
    /// Its faces by their boxes in x and y.
    index: OnceCell<RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>>,
}

impl Mesh {
    /// A shell is a cavity if it lies wholly in a solid one and is wound the other way, or in no clear way.
    /// Every other shell is a solid. The faces must be triangles.
    pub(super) fn orient_outward(&mut self, shells: &[Shell]) {
        let mut enclosures: Vec<_> = shells.iter().map(|shell| Enclosure::new(self, shell)).collect();
        if enclosures.iter().all(|one| one.volume >= 0.0 && !one.shell.is_ambiguous) {
            return;
        }
        enclosures.sort_by(|a, b| b.volume.abs().total_cmp(&a.volume.abs()));
        let boxes = enclosures.iter().enumerate().map(|(at, Enclosure { bounds, .. })| {
            GeomWithData::new(Rectangle::from_corners(bounds.min.to_array(), bounds.max.to_array()), at)
        });
        let boxes = RTree::bulk_load(boxes.collect());
        let (mut is_cavity, mut wrong) = (Vec::<bool>::new(), Vec::<usize>::new());
        for (at, inner) in enclosures.iter().enumerate() {
            let around = boxes.locate_in_envelope_intersecting(AABB::from_point(inner.bounds.centre().to_array()));
            let mut larger: Vec<_> = around.map(|entry| entry.data).filter(|&other| other < at).collect();
            larger.sort_unstable();
            let nearest = larger.into_iter().rfind(|&other| enclosures[other].encloses(inner));
            let solid_around = nearest.filter(|&outer| !is_cavity[outer]).map(|outer| &enclosures[outer]);
            is_cavity.push(solid_around.is_some_and(|outer| {
                outer.shell.is_ambiguous || inner.shell.is_ambiguous || (outer.volume < 0.0) != (inner.volume < 0.0)
            }));
            if is_cavity[at] != (inner.volume < 0.0) {
                wrong.extend(&inner.shell.faces);
            }
        }
        wrong.into_iter().for_each(|at| self.faces[at].reverse());
    }

    fn triangle(&self, face: usize) -> [DVec3; 3] {
        [0, 1, 2].map(|corner| self.point(self.faces[face].outer[corner]))
    }
}

impl<'a> Enclosure<'a> {
    fn new(mesh: &'a Mesh, shell: &'a Shell) -> Self {
        let triangles = || shell.faces.iter().map(|&at| mesh.triangle(at));
        let bounds = Bounds::of_points(triangles().flatten());
        let cone = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).dot(a - bounds.min) / 6.0;
        Enclosure { mesh, shell, volume: triangles().map(cone).sum(), bounds, index: OnceCell::new() }
    }

    /// The other may touch it, so it is tried just inside each corner of each face.
    fn encloses(&self, other: &Enclosure) -> bool {
        let depth = 1e-6 * other.bounds.size().min_element();
        other.shell.faces.iter().all(|&at| {
            let [a, b, c] = other.mesh.triangle(at);
            let inward = (c - a).cross(b - a).normalize_or_zero() * other.volume.signum();
            [a, b, c].into_iter().all(|corner| self.contains(corner.lerp((a + b + c) / 3.0, 0.01) + inward * depth))
        })
    }

    /// By the faces that a ray along z leaves and enters.
    fn contains(&self, point: DVec3) -> bool {
        let index = self.index.get_or_init(|| {
            let entry = |&at: &usize| {
                let Bounds { min, max } = Bounds::of_points(self.mesh.triangle(at));
                GeomWithData::new(Rectangle::from_corners(min.xy().to_array(), max.xy().to_array()), at)
            };
            RTree::bulk_load(self.shell.faces.iter().map(entry).collect())
        });
        let near = index.locate_in_envelope_intersecting(AABB::from_point(point.xy().to_array()));
        near.map(|entry| crossing(self.mesh.triangle(entry.data), point)).sum::<i32>() != 0
    }
}

/// 1 if a ray along z leaves through a triangle, -1 if it enters, else 0. A ray through an edge meets one of its faces.
fn crossing([a, b, c]: [DVec3; 3], start: DVec3) -> i32 {
    let winding = |[from, to]: [DVec3; 2]| {
        let side = orient2d([from.xy(), to.xy()], start.xy());
        match (from.y > start.y, to.y > start.y) {
            (false, true) => i32::from(side > 0.0),
            (true, false) => -i32::from(side < 0.0),
            _ => 0,
        }
    };
    let turns: i32 = [[a, b], [b, c], [c, a]].into_iter().map(winding).sum();
    if (b - a).cross(c - a).dot(a - start) * f64::from(turns) > 0.0 { turns } else { 0 }
}
