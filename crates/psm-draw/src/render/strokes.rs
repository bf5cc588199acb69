//! Thin boxes that stand for what has no surface: edges, vertices, and the line along which a sheet is cut.

use glam::{Quat, Vec3, Vec3A};
use psm_geometry::memory::{self, Need};

use super::camera::Camera;
use crate::scene::{Instance, SharedMesh, Topology};

/// In pixels.
const LINE_WIDTH: f32 = 2.0;
const DOT_WIDTH: f32 = 5.0;
const CUT_WIDTH: f32 = 2.5;
/// In perspective a line is halved until the distance hardly changes along a piece, but at most so often.
const MOST_HALVINGS: u32 = 16;

/// For a mesh of lines or points. The instance is in render space.
pub fn of_wires(camera: &Camera, mesh: &SharedMesh, instance: Instance) -> Vec<Instance> {
    let (transform, mut boxes) = (instance.transform(), Vec::new());
    let (ends, width) = if mesh.topology == Topology::Lines { (2, LINE_WIDTH) } else { (1, DOT_WIDTH) };
    for indices in mesh.indices.chunks_exact(ends) {
        let ends = [0, ends - 1].map(|at| transform.transform_point3a(mesh.positions[indices[at] as usize].into()));
        add(&mut boxes, camera, instance, ends, width, 0);
    }
    boxes
}

/// Where triangles pass through the plane at `position` on `axis`. Those within `margin` of it lie in it.
pub fn of_cut(
    camera: &Camera,
    mesh: &SharedMesh,
    instance: Instance,
    (axis, position): (usize, f32),
    margin: f32,
) -> Vec<Instance> {
    let (transform, mut boxes) = (instance.transform(), Vec::new());
    for indices in mesh.indices.chunks_exact(3) {
        let corners = [0, 1, 2].map(|at| transform.transform_point3a(mesh.positions[indices[at] as usize].into()));
        let beyond = corners.map(|corner| corner[axis] - position);
        let mut crossings = [(0, 1), (1, 2), (2, 0)]
            .into_iter()
            .filter(|&(from, to)| (beyond[from] > 0.0) != (beyond[to] > 0.0))
            .map(|(from, to)| corners[from].lerp(corners[to], beyond[from] / (beyond[from] - beyond[to])));
        if let (Some(from), Some(to)) = (crossings.next(), crossings.next())
            && beyond.iter().any(|gap| gap.abs() > margin)
        {
            add(&mut boxes, camera, instance, [from, to], CUT_WIDTH, 0);
        }
    }
    boxes
}

fn add(boxes: &mut Vec<Instance>, camera: &Camera, of: Instance, [from, to]: [Vec3A; 2], pixels: f32, halvings: u32) {
    let (middle, length) = (from.midpoint(to), from.distance(to));
    if camera.lens.is_some() && halvings < MOST_HALVINGS && length > 0.2 * middle.length() {
        for half in [[from, middle], [middle, to]] {
            add(boxes, camera, of, half, pixels, halvings + 1);
        }
        return;
    }
    let width = pixels * camera.pixel_near(middle);
    memory::grow(boxes, 1, Need::Picture);
    boxes.push(Instance {
        translation: middle.into(),
        rotation: Quat::from_rotation_arc(Vec3::X, Vec3::from(to - from).normalize_or(Vec3::X)).to_array(),
        scale: [length + width, width, width],
        ..of
    });
}
