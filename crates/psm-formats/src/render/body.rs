//! Where a ray meets one placed mesh.

use glam::{Mat3A, Quat, Vec2, Vec3A};

use super::hierarchy::{Entry, Extent, Hierarchy, Ray};
use crate::scene::{Instance, SharedMesh};

/// A mesh that rays can be traced against.
pub enum Body {
    Cube,
    Facets(Box<Facets>),
}

pub struct Facets {
    mesh: SharedMesh,
    extent: Extent,
    triangles: Hierarchy,
}

#[derive(Clone, Copy)]
pub struct Crossing {
    pub distance: f32,
    /// Whether the ray leaves the solid here, or meets the back of a sheet.
    pub is_exit: bool,
    /// A triangle, or the axis of a cube's side.
    face: usize,
    /// Of the triangle's corners; in a cube, the ray's direction.
    weights: Vec3A,
}

/// The lie of a surface at a point.
#[derive(Clone, Copy)]
pub struct Lie {
    /// Of the smooth surface that the facet stands for.
    pub normal: Vec3A,
    pub facet: Vec3A,
    /// Roughly the narrower side of the face.
    pub breadth: f32,
    pub is_curved: bool,
}

impl Lie {
    pub fn flat(normal: Vec3A, breadth: f32) -> Lie {
        Lie { normal, facet: normal, breadth, is_curved: false }
    }
}

impl Body {
    pub fn new(mesh: SharedMesh) -> Body {
        if mesh.is_cube {
            return Body::Cube;
        }
        let extent = Extent::of(mesh.positions.iter().map(|&point| point.into()));
        let slack = extent.size().max_element() * 1e-4;
        let entry = |(number, corners): (usize, &[u32])| {
            let tight = Extent::of(corners.iter().map(|&at| mesh.positions[at as usize].into()));
            Entry::new(Extent { min: tight.min - slack, max: tight.max + slack }, number)
        };
        let triangles = Hierarchy::new(mesh.indices.chunks_exact(3).enumerate().map(entry).collect());
        Body::Facets(Box::new(Facets { mesh, extent, triangles }))
    }

    fn own_extent(&self) -> Extent {
        match self {
            Body::Cube => Extent::around(Vec3A::ZERO, Vec3A::splat(0.5)),
            Body::Facets(facets) => facets.extent,
        }
    }

    pub fn extent(&self, instance: &Instance) -> Extent {
        let (own, transform) = (self.own_extent(), instance.transform());
        Extent::around(transform.transform_point3a(own.centre()), transform.matrix3.abs() * own.size() / 2.0)
    }

    /// The first crossing from `start` on. A cube is grown by `slack`, so that no ray slips between two bricks.
    #[inline]
    pub fn cross(&self, instance: &Instance, ray: &Ray, [start, reach]: [f32; 2], slack: f32) -> Option<Crossing> {
        let mut ray = Ray { origin: ray.origin - Vec3A::from(instance.translation), ..*ray };
        if instance.rotation != Quat::IDENTITY.to_array() {
            let back = Mat3A::from_quat(Quat::from_array(instance.rotation).conjugate());
            ray = Ray { origin: back * ray.origin, direction: back * ray.direction };
        }
        let scale = Vec3A::from(instance.scale);
        match self {
            Body::Cube => cross_box(scale / 2.0 + slack, &ray, start).filter(|crossing| crossing.distance <= reach),
            Body::Facets(facets) => {
                facets.cross(&Ray { origin: ray.origin / scale, direction: ray.direction / scale }, start, reach)
            }
        }
    }

    /// Facing the ray.
    pub fn lie(&self, instance: &Instance, crossing: &Crossing) -> Lie {
        let (rotation, scale) = (Quat::from_array(instance.rotation), Vec3A::from(instance.scale));
        let Body::Facets(facets) = self else {
            let axis = crossing.face;
            let normal = Vec3A::AXES[axis] * -crossing.weights[axis].signum();
            return Lie::flat(rotation * normal, scale[(axis + 1) % 3].min(scale[(axis + 2) % 3]));
        };
        let corners = facets.corners(crossing.face);
        let [a, b, c] = corners.map(|at| Vec3A::from(facets.mesh.positions[at]) * scale);
        let normals = corners.map(|at| Vec3A::from(facets.mesh.normals[at]));
        let smooth = Mat3A::from_cols(normals[0], normals[1], normals[2]) * crossing.weights;
        let smooth = (smooth * (scale.max_element() / scale)).normalize_or(Vec3A::Y);
        let facet = (b - a).cross(c - a).normalize_or(smooth);
        let side = if crossing.is_exit { -1.0 } else { 1.0 };
        let (size, axis) = (facets.extent.size() * scale, facet.abs().max_position());
        Lie {
            normal: rotation * smooth * side,
            facet: rotation * facet * side,
            breadth: size[(axis + 1) % 3].min(size[(axis + 2) % 3]),
            is_curved: normals[0].distance_squared(normals[1]) + normals[0].distance_squared(normals[2]) > 1e-10,
        }
    }

    /// The middle one of its three sizes.
    pub fn breadth(&self, instance: &Instance) -> f32 {
        let size = self.own_extent().size() * Vec3A::from(instance.scale);
        size.element_sum() - size.min_element() - size.max_element()
    }
}

#[inline]
fn cross_box(half: Vec3A, ray: &Ray, start: f32) -> Option<Crossing> {
    let slowness = ray.slowness();
    let (one, other) = ((-half - ray.origin) * slowness, (half - ray.origin) * slowness);
    let (entries, exits) = (one.min(other), one.max(other));
    let (enter, leave) = (entries.max_element(), exits.min_element());
    (enter <= leave && start <= leave).then(|| Crossing {
        distance: if enter < start { leave } else { enter },
        is_exit: enter < start,
        face: entries.cmpeq(Vec3A::splat(enter)).bitmask().trailing_zeros().min(2) as usize,
        weights: ray.direction,
    })
}

impl Facets {
    fn corners(&self, triangle: usize) -> [usize; 3] {
        [0, 1, 2].map(|at| self.mesh.indices[3 * triangle + at] as usize)
    }

    /// Each corner is projected along the ray in the same way for all its triangles, so no ray slips between two.
    fn cross(&self, ray: &Ray, start: f32, reach: f32) -> Option<Crossing> {
        let along = ray.direction.abs().max_position();
        let (across, up) = ((along + 1) % 3, (along + 2) % 3);
        let step = ray.direction[along].recip();
        let mut first = None;
        self.triangles.along(ray, start, reach, |face, reach| {
            let corners = self.corners(face).map(|at| Vec3A::from(self.mesh.positions[at]) - ray.origin);
            let distances = corners.map(|corner| corner[along] * step);
            let [a, b, c] = [0, 1, 2].map(|at| {
                let aside = corners[at] - ray.direction * distances[at];
                Vec2::new(aside[across], aside[up])
            });
            let areas = Vec3A::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            if areas.min_element() >= 0.0 || areas.max_element() <= 0.0 {
                let weights = areas / areas.element_sum();
                let distance = weights.dot(distances.into());
                if (start..=*reach).contains(&distance) {
                    *reach = distance;
                    first = Some(Crossing { distance, is_exit: areas.element_sum() * step > 0.0, face, weights });
                }
            }
        });
        first
    }
}
