//! Giving a bent sheet thickness.

use glam::{DMat3, DVec3};

use super::united;
use crate::{Error, Face, Frame, Mesh, MeshKind, Number, Prism, Result, Shape};

/// `frame` is the one that the sheet is given in.
pub(super) fn thickened(frame: Frame, sheet: Mesh, height: f64, tolerance: f64) -> Result<Shape> {
    if sheet.faces.iter().all(|face| sheet.is_sliver(face, tolerance)) {
        return Err(Error::new("this sheet has no area, so it cannot be extruded"));
    }
    let steps = mitred_steps(&sheet);
    let moved = |by: f64| sheet.points.iter().zip(&steps).map(move |(&point, &step)| point + step * by);
    let far = Mesh::new(MeshKind::Sheet, moved(height).collect(), Vec::new());
    let is_flipped = |face: &Face| {
        let runs = |mesh: &Mesh, [from, to]: [u32; 2]| mesh.point(to) - mesh.point(from);
        face.edges().any(|edge| runs(&sheet, edge).dot(runs(&far, edge)) < -tolerance)
    };
    if sheet.faces.iter().any(is_flipped) {
        return Err(inside_out(height));
    }
    let points = moved(height.min(0.0)).chain(moved(height.max(0.0))).collect();
    let prism = Prism { base: sheet, extrusion: DVec3::ZERO };
    let mut solid = Mesh { points, ..prism.mesh() };
    solid.faces = flat_faces(&solid, solid.faces.iter().cloned(), tolerance);
    if solid.self_intersection(tolerance).is_none() {
        return Ok(Shape::from_mesh(frame, solid));
    }
    let slab = |face: &Face| {
        let faces = flat_faces(&solid, slab_faces(&prism.base, face), tolerance);
        let slab = solid.part_with_faces(MeshKind::Solid, faces);
        if slab.self_intersection(tolerance).is_some() {
            Err(inside_out(height))
        } else {
            Ok(Shape::from_mesh(Frame::WORLD, slab))
        }
    };
    let faces = prism.base.faces.iter().filter(|face| !prism.base.is_sliver(face, tolerance));
    united(frame, faces.map(slab).collect::<Result<_>>()?)
}

fn inside_out(height: f64) -> Error {
    Error::new(format!("extruding this bent sheet by {} turns it inside out at a fold", Number(height))).with_hint(
        "extrude it less, in one direction with along: {0, 1, 0}, or face by face with comp(\"f\") { all: … }",
    )
}

/// The surface of what grows from one face, over the points of the whole solid.
fn slab_faces(sheet: &Mesh, face: &Face) -> impl Iterator<Item = Face> {
    let count = sheet.points.len() as u32;
    let (mut near, mut far) = (face.clone(), face.clone());
    near.reverse();
    far.renumber(|point| point + count);
    let side = move |[from, to]: [u32; 2]| {
        // A bent side is divided from its first corner, which must be the same for the slabs on both sides of it.
        let ring = if from < to { [from, to, to + count, from + count] } else { [to, to + count, from + count, from] };
        Face { tags: face.tags.union(&sheet.tags_of_edge([from, to])), ..Face::new(ring) }
    };
    face.edges().map(side).chain([far, near])
}

/// Bent faces become triangles.
fn flat_faces(solid: &Mesh, faces: impl Iterator<Item = Face>, tolerance: f64) -> Vec<Face> {
    let mut flat = Vec::new();
    for face in faces {
        let normal = solid.normal(&face);
        if face.corners().all(|at| (solid.point(at) - solid.point(face.outer[0])).dot(normal).abs() <= tolerance) {
            flat.push(face);
        } else {
            let triangles = solid.triangulate(&face).into_iter().map(Face::new);
            flat.extend(triangles.map(|triangle| Face { tags: face.tags.clone(), ..triangle }));
        }
    }
    flat
}

/// For each point, the step that comes nearest to moving every face at it by one along its normal.
fn mitred_steps(sheet: &Mesh) -> Vec<DVec3> {
    // Holds the step near the mean normal in the directions about which the faces say little.
    const STIFFNESS: f64 = 1e-3;
    let mut sums = vec![(DMat3::ZERO, DVec3::ZERO); sheet.points.len()];
    for face in &sheet.faces {
        let normal = sheet.normal(face);
        for corner in face.corners() {
            let (spread, total) = &mut sums[corner as usize];
            *spread += DMat3::from_cols(normal * normal.x, normal * normal.y, normal * normal.z);
            *total += normal;
        }
    }
    let step = |(spread, total): (DMat3, DVec3)| {
        let damped = (spread + DMat3::IDENTITY * STIFFNESS).inverse();
        (0..8).fold(total.normalize_or_zero(), |step, _| step + damped * (total - spread * step))
    };
    sums.into_iter().map(step).collect()
}
