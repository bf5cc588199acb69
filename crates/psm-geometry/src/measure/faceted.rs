//! Measures of prisms and meshes.

use glam::DVec3;

use crate::{Mesh, MeshKind, Prism};

pub(super) fn prism_volume(prism: &Prism) -> f64 {
    prism.base.faces.iter().map(|face| prism.base.area_vector(face).dot(prism.extrusion)).sum()
}

pub(super) fn prism_area(prism: &Prism) -> f64 {
    let base = &prism.base;
    let sides = prism.rim().map(|(_, [from, to])| (base.point(to) - base.point(from)).cross(prism.extrusion).length());
    2.0 * base.area() + sides.sum::<f64>()
}

/// Weighted by volume, area or length, whichever the mesh has.
pub(super) fn centroid(mesh: &Mesh) -> DVec3 {
    let (mut moment, mut total) = (DVec3::ZERO, 0.0);
    let mut add = |centre: DVec3, weight: f64| {
        moment += centre * weight;
        total += weight;
    };
    for face in &mesh.faces {
        let (start, normal) = (mesh.point(face.outer[0]), mesh.normal(face));
        for [from, to] in face.edges().map(|edge| edge.map(|index| mesh.point(index))) {
            let (sum, across) = (start + from + to, (from - start).cross(to - start));
            match mesh.kind {
                MeshKind::Solid => add(sum / 4.0, across.dot(start)),
                _ => add(sum / 3.0, across.dot(normal)),
            }
        }
    }
    for [from, to] in mesh.lines.iter().map(|line| line.map(|index| mesh.point(index))) {
        add(from.midpoint(to), from.distance(to));
    }
    if total > 0.0 { moment / total } else { mesh.points.iter().sum::<DVec3>() / mesh.points.len().max(1) as f64 }
}
