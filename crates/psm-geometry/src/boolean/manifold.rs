//! The general boolean, by Manifold.

use glam::DVec3;
use manifold_rust::csg_tree::CsgNode;
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{Error as Status, MeshGLP, OpType};

use super::BooleanOp;
use super::stitch::{levels, stitch};
use crate::body::{Edges, Patch, Patchwork, Placed, Plane};
use crate::facets::add_triangles;
use crate::{Error, Mesh, MeshKind, Result, Tags};

type Exchange = MeshGLP<f64, u32>;

/// The first solid with the others.
pub(super) fn combine(solids: &[Placed], op: BooleanOp, tolerance: f64) -> Result<Mesh> {
    let _room = crate::memory::Work::Manifold.reserve(solids.iter().map(|solid| solid.body.mesh.facet_count()).sum());
    let points = snapped(solids.iter().flat_map(Placed::points).collect(), tolerance);
    let (mut faces, mut leaves, mut rest) = (Vec::new(), Vec::new(), &points[..]);
    for solid in solids {
        let own;
        (own, rest) = rest.split_at(solid.body.mesh.points.len());
        leaves.push(CsgNode::leaf(checked(import(solid, own, &mut faces))?.into_impl()));
    }
    let (kind, first_reversed) = match op {
        BooleanOp::Union => (OpType::Add, faces.len()),
        BooleanOp::Subtract => (OpType::Subtract, solids[0].body.normals.len()),
        BooleanOp::Intersect => (OpType::Intersect, faces.len()),
    };
    faces[first_reversed..].iter_mut().for_each(|(plane, _)| *plane = plane.reversed());
    let result = checked(Manifold::from_impl(CsgNode::op_n(kind, leaves).evaluate()))?;
    let surface = export(&result.get_mesh_glp(-1), &faces, tolerance);
    // Snapping makes faces flush only where they are square to an axis. Stitching removes the films on the others.
    let stitched = stitch(surface.clone(), MeshKind::Solid, tolerance);
    Ok(if stitched.is_closed() { stitched } else { surface.into_mesh(MeshKind::Solid) })
}

/// Coordinates within the tolerance of each other become the earliest of them. Unlike a grid, this moves no others.
fn snapped(points: Vec<DVec3>, tolerance: f64) -> Vec<DVec3> {
    let earliest = [0, 1, 2].map(|axis| levels(&points, axis, tolerance));
    let snap = |at: usize, axis: usize| {
        let (own, level) = (points[at][axis], points[earliest[axis][at] as usize][axis]);
        if (own - level).abs() <= tolerance { level } else { own }
    };
    (0..points.len()).map(|at| [0, 1, 2].map(|axis| snap(at, axis)).into()).collect()
}

/// Numbers its faces on from those in `faces`, and adds them.
fn import(solid: &Placed, points: &[DVec3], faces: &mut Vec<(Plane, Tags)>) -> Manifold {
    let mesh = &solid.body.mesh;
    let (mut triangles, mut face_id) = (Vec::new(), Vec::new());
    for (at, face) in mesh.faces.iter().enumerate() {
        add_triangles(mesh, face, &mut triangles);
        face_id.resize(triangles.len(), faces.len() as u32);
        let normal = solid.frame.axes * solid.body.normals[at];
        faces.push((Plane::through(points[face.outer[0] as usize], normal), solid.tags_of_face(at)));
    }
    if solid.frame.is_mirrored() {
        triangles.iter_mut().for_each(|corners| corners.reverse());
    }
    Manifold::from_mesh_glp(&Exchange {
        num_prop: 3,
        vert_properties: points.iter().flat_map(DVec3::to_array).collect(),
        tri_verts: triangles.into_flattened(),
        face_id,
        ..Exchange::default()
    })
}

/// Manifold takes an invalid solid for an empty one, and says so only here.
fn checked(solid: Manifold) -> Result<Manifold> {
    match solid.status() {
        Status::NoError => Ok(solid),
        _ => Err(Error::new("a shape in this boolean is not a closed solid")
            .with_hint("a loaded model must be watertight, with all its faces looking outward")),
    }
}

fn export(result: &Exchange, faces: &[(Plane, Tags)], tolerance: f64) -> Patchwork {
    let points: Vec<_> = result.vert_properties.as_chunks().0.iter().copied().map(DVec3::from_array).collect();
    let blank = |(plane, tags): &(Plane, Tags)| Patch { normal: plane.normal, tags: tags.clone(), edges: Edges::new() };
    let mut patches: Vec<_> = faces.iter().map(blank).collect();
    for (&[a, b, c], &face) in result.tri_verts.as_chunks().0.iter().zip(&result.face_id) {
        let ((plane, tags), corners) = (&faces[face as usize], [a, b, c].map(|at| points[at as usize]));
        let edges = [[a, b], [b, c], [c, a]];
        if corners.iter().all(|&corner| plane.height(corner).abs() <= 2.0 * tolerance) {
            patches[face as usize].edges.extend(edges);
        } else {
            let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or(plane.normal);
            patches.push(Patch { normal, tags: tags.clone(), edges: edges.into_iter().collect() });
        }
    }
    patches.iter_mut().for_each(Patch::cancel_edges);
    Patchwork { points, patches }
}
