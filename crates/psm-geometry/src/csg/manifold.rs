//! The general boolean, by Manifold.

use glam::DVec3;
use manifold_rust::csg_tree::CsgNode;
use manifold_rust::edge_op::{cleanup_topology, collapse_short_edges};
use manifold_rust::face_op::calculate_vert_normals;
use manifold_rust::impl_mesh::ManifoldImpl;
use manifold_rust::linalg::{IVec3, Vec3};
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{BooleanEngine, Error as Status, MeshGLP, OpType};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::stitch::{cluster_coordinates, stitch};
use crate::body::{Edges, Patch, PatchSet, PlacedBody};
use crate::memory::Algorithm;
use crate::plane::Plane;
use crate::{BooleanOp, Error, Mesh, MeshKind, Result, Tags};

type Exchange = MeshGLP<f64, u32>;

/// A face of an operand. All that a boolean leaves of it lies in its plane.
struct Source {
    plane: Plane,
    /// How far its corners are from that plane.
    warp: f64,
    tags: Tags,
}

/// The first solid with the others.
pub(super) fn combine(solids: &[PlacedBody], op: BooleanOp, tolerance: f64) -> Result<Mesh> {
    let mut sources = Vec::new();
    let _room = Algorithm::Manifold.reserve(solids.iter().map(|solid| solid.body.mesh.facet_count()).sum());
    let points = snapped(solids.iter().flat_map(PlacedBody::points).collect(), tolerance);
    let (mut operands, mut rest) = (Vec::new(), &points[..]);
    for solid in solids {
        let own;
        (own, rest) = rest.split_at(solid.body.mesh.points.len());
        operands.push(import(solid, own, &mut sources)?);
    }
    let (kind, first_reversed) = match op {
        BooleanOp::Union => (OpType::Add, sources.len()),
        BooleanOp::Subtract => (OpType::Subtract, solids[0].body.normals.len()),
        BooleanOp::Intersect => (OpType::Intersect, sources.len()),
    };
    sources[first_reversed..].iter_mut().for_each(|source| source.plane = source.plane.reversed());

    let leaves = operands.iter().map(|operand| CsgNode::leaf(operand.as_impl().clone())).collect();
    let result = Manifold::from_impl(CsgNode::op_n(kind, leaves).evaluate());
    let surface = match export(&result, &sources, tolerance) {
        Some(surface) => surface,
        None => export(&in_exact_arithmetic(&operands, kind), &sources, tolerance).ok_or_else(nearly_coplanar_error)?,
    };
    // Snapping makes faces flush only where they are square to an axis. Stitching removes the slivers on the others.
    let stitched = stitch(surface.clone(), MeshKind::Solid, tolerance);
    Ok(if stitched.is_closed() { stitched } else { surface.into_mesh(MeshKind::Solid) })
}

/// Many times slower, but it does not mind faces that cross by a hair.
fn in_exact_arithmetic(operands: &[Manifold], kind: OpType) -> Manifold {
    let (first, others) = match operands {
        [only] => return only.clone(),
        _ if kind == OpType::Add => operands.split_at(operands.len() / 2),
        _ => operands.split_at(1),
    };
    let [first, others] = [first, others].map(|part| in_exact_arithmetic(part, OpType::Add));
    first.boolean_with_engine(&others, kind, BooleanEngine::Robust)
}

#[cold]
fn nearly_coplanar_error() -> Error {
    Error::new("the faces of these shapes are so nearly flush that they cannot be told apart")
        .with_hint("make them exactly flush, or let one pass the other by a millimetre")
}

/// Coordinates within the tolerance of each other become the earliest of them. Unlike a grid, this moves no others.
fn snapped(points: Vec<DVec3>, tolerance: f64) -> Vec<DVec3> {
    let earliest = [0, 1, 2].map(|axis| cluster_coordinates(&points, axis, tolerance));
    let snap = |at: usize, axis: usize| {
        let (own, level) = (points[at][axis], points[earliest[axis][at] as usize][axis]);
        if (own - level).abs() <= tolerance { level } else { own }
    };
    (0..points.len()).map(|at| [0, 1, 2].map(|axis| snap(at, axis)).into()).collect()
}

/// Numbers its faces on from those in `sources`, and adds them.
///
/// Manifold's own import works out the normals again, and gives both sides of a knife edge the same one. It then takes
/// the triangles of one side for degenerate, and swaps them away with part of the volume.
fn import(solid: &PlacedBody, points: &[DVec3], sources: &mut Vec<Source>) -> Result<Manifold> {
    let (mesh, mut built) = (&solid.body.mesh, ManifoldImpl::new());
    let vector = |vector: DVec3| Vec3::new(vector.x, vector.y, vector.z);
    let (mut triangles, mut faces) = (Vec::new(), Vec::new());
    for (at, face) in mesh.faces.iter().enumerate() {
        let plane = Plane::through(points[face.outer[0] as usize], solid.frame.axes * solid.body.normals[at]);
        let warp =
            face.corners().map(|corner| plane.signed_distance(points[corner as usize]).abs()).fold(0.0, f64::max);
        mesh.add_triangles(face, &mut triangles);
        faces.resize(triangles.len(), sources.len());
        sources.push(Source { plane, warp, tags: solid.tags_of_face(at) });
    }
    if solid.frame.is_mirrored() {
        triangles.iter_mut().for_each(|corners| corners.reverse());
    }
    let kept = without_opposite_pairs(&triangles);
    built.vert_pos = points.iter().copied().map(vector).collect();
    built.face_normal = kept.iter().map(|&at| vector(sources[faces[at]].plane.normal.normalize_or(DVec3::Y))).collect();
    let corners = kept.iter().map(|&at| triangles[at].map(|corner| corner as i32)).map(|[a, b, c]| IVec3::new(a, b, c));
    built.create_halfedges(&corners.collect::<Vec<_>>(), &[]);
    if !built.is_manifold() {
        return Err(Error::new("a shape in this boolean is not a closed solid")
            .with_hint("a loaded model must be watertight, with all its faces looking outward"));
    }
    built.initialize_original();
    for (source, at) in built.mesh_relation.tri_ref.iter_mut().zip(kept) {
        (source.face_id, source.coplanar_id) = (faces[at] as i32, faces[at] as i32);
    }
    built.calculate_bbox();
    built.set_epsilon(0.0, false);
    cleanup_topology(&mut built);
    collapse_short_edges(&mut built, 0);
    calculate_vert_normals(&mut built);
    built.remove_unreferenced_verts();
    built.sort_geometry();
    Ok(Manifold::from_impl(built))
}

/// The indices of the triangles that have three corners, and do not lie back to back with another. Manifold drops such
/// pairs too, but fails where there are several.
fn without_opposite_pairs(triangles: &[[u32; 3]]) -> Vec<usize> {
    let (mut waiting, mut is_kept) =
        (FxHashMap::<[u32; 3], SmallVec<[usize; 1]>>::default(), vec![false; triangles.len()]);
    for (at, &[a, b, c]) in triangles.iter().enumerate().filter(|(_, [a, b, c])| a != b && b != c && c != a) {
        let [a, b, c] = [a, b, c].min([b, c, a]).min([c, a, b]);
        match waiting.get_mut(&[a, c, b]).and_then(SmallVec::pop) {
            Some(opposite) => is_kept[opposite] = false,
            None => {
                waiting.entry([a, b, c]).or_default().push(at);
                is_kept[at] = true;
            }
        }
    }
    (0..triangles.len()).filter(|&at| is_kept[at]).collect()
}

/// `None` if triangles have left the planes of their faces by enough to change the volume. Where faces of an operand
/// cross by a hair, Manifold can take a large triangle for a degenerate one, and swap its edge round a corner.
fn export(result: &Manifold, sources: &[Source], tolerance: f64) -> Option<PatchSet> {
    (result.status() == Status::NoError).then_some(())?;
    let result: Exchange = result.get_mesh_glp(-1);
    let points: Vec<_> = result.vert_properties.as_chunks().0.iter().copied().map(DVec3::from_array).collect();
    let blank = |source: &Source| Patch { normal: source.plane.normal, tags: source.tags.clone(), edges: Edges::new() };
    let mut patches: Vec<_> = sources.iter().map(blank).collect();
    let (mut area, mut stray_volume) = (0.0, 0.0);
    for (&[a, b, c], &face) in result.tri_verts.as_chunks().0.iter().zip(&result.face_id) {
        let (Source { plane, warp, tags }, corners) =
            (&sources[face as usize], [a, b, c].map(|at| points[at as usize]));
        let (edges, facing) = ([[a, b], [b, c], [c, a]], (corners[1] - corners[0]).cross(corners[2] - corners[0]));
        let height = corners.iter().map(|&corner| plane.signed_distance(corner).abs()).fold(0.0, f64::max);
        area += facing.length() / 2.0;
        if height <= 2.0 * tolerance {
            patches[face as usize].edges.extend(edges);
        } else {
            stray_volume += facing.length() / 2.0 * (height - warp).max(0.0);
            let normal = facing.normalize_or(plane.normal);
            patches.push(Patch { normal, tags: tags.clone(), edges: edges.into_iter().collect() });
        }
    }
    patches.iter_mut().for_each(Patch::cancel_edges);
    (stray_volume <= tolerance * area).then_some(PatchSet { points, patches })
}
