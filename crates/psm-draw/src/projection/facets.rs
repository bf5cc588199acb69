//! One shape, cut and flattened.

use glam::{DVec2, DVec3};
use psm_geometry::planar::ring_edges;
use psm_geometry::{Axis, Division, DivisionAxis, Face, Frame, Mesh, MeshKind, Shape, Size};
use psm_import::Result;

use super::convex::{self, Ring};
use super::{Facet, Target, Window, Wire};
use crate::page::corners;

/// A face that turns no more than this towards the viewer is seen edge on.
const EDGE_ON: f64 = 1e-6;
/// A face with more corners is drawn as triangles, since cutting by it takes their square.
const MOST_CORNERS: usize = 16;

/// Its faces that look at the viewer, and its wires, as far as they are in the window.
pub fn of(shape: Shape, target: &Target, number: u32, window: &Window) -> Result<(Vec<Facet>, Vec<Wire>)> {
    let tolerance = window.tolerance();
    let whole = mesh_in(&shape, window);
    let is_cut = target.bounds.max.z >= target.cut - shape.tolerance();
    let is_solid = whole.kind == MeshKind::Solid;
    let mut wires = Vec::new();
    let mut add_wire = |ends: [DVec3; 2], is_cut| {
        let ends = clipped_line(ends, target.cut + tolerance, window)
            .map(|ends| ends.map(|end| end - DVec3::Z * target.setback));
        wires.extend(ends.map(|ends| Wire { ends, target: number, is_cut }));
    };
    if is_cut && whole.kind == MeshKind::Sheet {
        crossings_of(&whole, target.cut, tolerance)
            .for_each(|ends| add_wire(ends.map(|end| end.extend(target.cut)), true));
    }
    whole.lines.iter().for_each(|line| add_wire(line.map(|end| whole.point(end)), false));
    let Some(mesh) = (if is_cut && is_solid { behind(whole, target.cut, window)? } else { Some(whole) }) else {
        return Ok(Default::default());
    };

    let _room = psm_geometry::memory::Work::DrawnSurfaces.reserve(mesh.faces.len());
    let (mut facets, frame) = (Vec::new(), corners(window.extent));
    for face in &mesh.faces {
        let normal = mesh.area_vector(face).normalize_or_zero();
        if normal.z.abs() <= EDGE_ON && !is_solid {
            // All its edges lie on one line, for which the nearest speaks.
            let corners = || face.outer.iter().map(|&at| mesh.point(at));
            let depth = corners().map(|corner| corner.z).fold(f64::MIN, f64::max);
            if depth <= target.cut + tolerance {
                widest(corners().map(DVec3::truncate), normal.truncate())
                    .into_iter()
                    .for_each(|ends| add_wire(ends.map(|end| end.extend(depth)), false));
            }
        }
        if normal.z.abs() <= EDGE_ON || (normal.z < 0.0 && is_solid) {
            continue;
        }
        let (corner, slope) = (mesh.point(face.outer[0]), -normal.truncate() / normal.z);
        let plane = slope.extend(corner.z - slope.dot(corner.truncate()));
        let is_cap = is_cut && is_solid && face.outer.iter().all(|&at| mesh.point(at).z >= target.cut - tolerance);
        for mut ring in convex_parts(&mesh, face, normal.z < 0.0, tolerance) {
            if is_cut && !is_solid {
                let per_metre = slope.length().max(1.0);
                [_, ring] =
                    convex::split(ring, |point| (plane.dot(point.extend(1.0)) - target.cut) / per_metre, tolerance);
            }
            let ring = convex::sides(&frame).fold(ring, |ring, side| {
                let [inside, _] = convex::split(ring, side, tolerance);
                inside
            });
            if convex::is_wide(&ring, 2.0 * tolerance) {
                let plane = plane - DVec3::Z * target.setback;
                facets.push(Facet { ring, plane, target: number, is_cut: is_cap, rank: target.rank });
            }
        }
    }
    Ok((facets, wires))
}

/// Where a sheet passes through the plane at this z.
pub fn crossings(sheet: &Shape, depth: f64, window: &Window) -> Vec<[DVec2; 2]> {
    crossings_of(&mesh_in(sheet, window), depth, window.tolerance()).collect()
}

/// Edges, and faces that stand upright, each as one line in plan.
pub fn plan_lines(mesh: &Mesh) -> Vec<[DVec2; 2]> {
    let in_plan = |index: u32| psm_geometry::in_plan(mesh.point(index));
    let widest =
        |face: &Face| widest(face.outer.iter().copied().map(in_plan), psm_geometry::in_plan(mesh.area_vector(face)));
    let lines = mesh.lines.iter().map(|line| line.map(in_plan)).chain(mesh.faces.iter().filter_map(widest));
    lines.filter(|[from, to]| from.distance(*to) > 1e-7).collect()
}

/// The ends of a face that is seen edge on.
fn widest(corners: impl Iterator<Item = DVec2> + Clone, normal: DVec2) -> Option<[DVec2; 2]> {
    let order = |a: &DVec2, b: &DVec2| normal.perp_dot(*a).total_cmp(&normal.perp_dot(*b));
    Some([corners.clone().min_by(order)?, corners.max_by(order)?])
}

fn mesh_in(shape: &Shape, window: &Window) -> Mesh {
    shape.to_mesh(window.segments).out_of(&shape.frame.relative_to(&window.frame))
}

/// What a cut leaves of a solid.
fn behind(solid: Mesh, cut: f64, window: &Window) -> Result<Option<Mesh>> {
    let bounds = solid.bounds();
    if bounds.max.z <= cut + window.tolerance() / 2.0 {
        return Ok(Some(solid));
    } else if bounds.min.z >= cut - window.tolerance() {
        return Ok(None);
    }
    let solid = Shape::from_mesh(Frame::WORLD, solid);
    let division = Division::split(&solid, DivisionAxis::Straight(Axis::Z), &[Size::Fixed(cut - bounds.min.z)])?;
    let kept = division.pieces(window.segments)?.next();
    Ok(kept.map(|piece| piece.shape.to_mesh(window.segments).out_of(&piece.shape.frame)))
}

fn crossings_of(mesh: &Mesh, depth: f64, tolerance: f64) -> impl Iterator<Item = [DVec2; 2]> {
    let is_behind = move |point: DVec3| point.z < depth - tolerance;
    let is_crossed = move |face: &&Face| {
        let behind = face.outer.iter().filter(|&&at| is_behind(mesh.point(at))).count();
        (1..face.outer.len()).contains(&behind)
    };
    mesh.faces.iter().filter(is_crossed).flat_map(move |face| {
        let edges = face.edges().map(|edge| edge.map(|end| mesh.point(end)));
        let crossing =
            |[from, to]: [DVec3; 2]| from.lerp(to, ((depth - from.z) / (to.z - from.z)).clamp(0.0, 1.0)).truncate();
        let mut points: Vec<_> = edges.filter(|&[from, to]| is_behind(from) != is_behind(to)).map(crossing).collect();
        let along = mesh.area_vector(face).truncate().perp();
        points.sort_by(|a, b| a.dot(along).total_cmp(&b.dot(along)));
        points.as_chunks::<2>().0.to_vec()
    })
}

fn convex_parts(mesh: &Mesh, face: &Face, is_reversed: bool, tolerance: f64) -> Vec<Ring> {
    let flat = |corners: &[u32]| {
        let mut ring: Ring = corners.iter().map(|&at| mesh.point(at).truncate()).collect();
        if is_reversed {
            ring.reverse();
        }
        // A side that is no more than rounding has no direction.
        ring_edges(&ring).filter(|[from, to]| from.distance(*to) > tolerance).map(|[from, _]| from).collect::<Ring>()
    };
    let ring = (face.holes.is_empty() && face.outer.len() <= MOST_CORNERS).then(|| flat(&face.outer));
    match ring.filter(|ring| convex::is_convex(ring, tolerance)) {
        Some(ring) => vec![ring],
        None => mesh.triangulate(face).iter().map(|triangle| flat(triangle)).collect(),
    }
}

/// The part of a line that is in the window and no nearer than the cut, unless it is seen end on.
pub fn clipped_line([from, to]: [DVec3; 2], cut: f64, window: &Window) -> Option<[DVec3; 2]> {
    let (min, max) = (window.extent.0.extend(f64::MIN), window.extent.1.extend(cut.min(f64::MAX)));
    let bounds = [[from - min, to - min], [max - from, max - to]];
    let [start, end] = convex::stretch_inside((0..3).flat_map(|axis| bounds.map(|ends| ends.map(|end| end[axis]))))?;
    let is_long = (end - start) * (to - from).truncate().length() > 10.0 * window.tolerance();
    is_long.then(|| [from.lerp(to, start), from.lerp(to, end)])
}
