//! What must hold for any model.

use psm_geometry::{MeshKind, Shape};
use psm_model::Model;

/// What is wrong with the first terminal that is not sound.
pub fn fault(model: &Model) -> Option<String> {
    model.terminals().find_map(|terminal| {
        let shape = terminal.shape();
        let is_finite = shape.volume().is_finite() && shape.area().is_finite() && shape.frame.origin.is_finite();
        let is_sound = shape.kind() != MeshKind::Solid || shape.volume() > 0.0 && shape.to_mesh(12).is_closed();
        if is_finite && has_folded_triangles(&shape) {
            return Some(format!("the triangles of {} {} overlap", terminal.path(), shape.type_name()));
        }
        (!is_finite || !is_sound)
            .then(|| format!("{} {} has the volume {}", terminal.path(), shape.type_name(), shape.volume()))
    })
}

/// Whether its triangles cover more than its faces do.
fn has_folded_triangles(shape: &Shape) -> bool {
    let triangles = shape.triangles(12);
    let places = triangles.corners.iter().map(|corners| corners.map(|at| triangles.points[at as usize]));
    let covered: f64 = places.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
    covered > shape.to_mesh(12).area() + 1e-6 * shape.size().length_squared()
}
