//! Lets boxes and rects share a mesh although a picture is projected on them.
//!
//! On flat faces that look the same way, texture coordinates are one affine function of the place. So a vertex can carry
//! that function in place of its value.

use glam::{DVec2, DVec3, Vec2, Vec3};
use indexmap::IndexMap;
use psm_draw::mesh::Prototype;
use psm_draw::scene::{Instance, SharedMesh};
use psm_draw::texture::Projection;
use psm_geometry::Form;
use psm_import::Result;
use psm_model::{MappingId, Model, Terminal};
use rustc_hash::FxBuildHasher;

/// Fewer are merged, since each set costs the page a call.
const FEWEST_INSTANCES: usize = 256;

/// Equal for terminals of one group whose faces have the same functions.
pub(super) type Likeness = (MappingId, [u64; 9], [u64; 3]);

/// The sets of instances that can share a mesh, and the rest.
pub(super) fn sort(model: &Model, instances: &[Instance]) -> (Vec<(Likeness, Vec<Instance>)>, Vec<Instance>) {
    let (mut sets, mut rest) = (IndexMap::<Likeness, Vec<Instance>, FxBuildHasher>::default(), Vec::new());
    for instance in instances {
        let terminal = model.terminal(instance.terminal);
        let shape = terminal.shape();
        if let Form::Box { .. } | Form::Rect { .. } = shape.form {
            let (axes, anchor) = (shape.frame.axes.to_cols_array(), (Projection::anchor(&shape) + 0.0).to_array());
            let likeness = (terminal.full_style().mapping(), axes.map(f64::to_bits), anchor.map(f64::to_bits));
            sets.entry(likeness).or_default().push(*instance);
        } else {
            rest.push(*instance);
        }
    }
    let (large, small): (Vec<_>, Vec<_>) = sets.into_iter().partition(|(_, set)| set.len() >= FEWEST_INSTANCES);
    rest.extend(small.into_iter().flat_map(|(_, set)| set));
    rest.sort_unstable_by_key(|instance| instance.terminal);
    (large, rest)
}

/// For each vertex of a terminal's shared mesh: its coordinates if it were at `origin`, and the gradients of the two.
/// The second counts downward, as in a [`SharedMesh`].
pub(super) fn functions(terminal: &Terminal, mesh: &SharedMesh, origin: DVec3) -> Result<Vec<(Vec2, [Vec3; 2])>> {
    let shape = terminal.shape();
    let Some(projection) = Projection::of(terminal, &shape)? else { return Ok(Vec::new()) };
    let rotation = Prototype::of(shape.clone(), 4).rotation;
    let function = |normal: &Vec3| {
        let normal = rotation * normal.as_dvec3();
        let first = normal.any_orthonormal_vector();
        let at = |point: DVec3| {
            projection.downward(projection.coordinates([point, point + first, point + normal.cross(first)], false)[0])
        };
        let steps: [DVec2; 3] = DVec3::AXES.map(|axis| at(origin + axis) - at(origin));
        (at(origin).as_vec2(), [0, 1].map(|part| Vec3::from(steps.map(|step| step[part] as f32))))
    };
    Ok(mesh.normals.iter().map(function).collect())
}
