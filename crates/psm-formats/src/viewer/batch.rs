//! What the page draws in one call, or in one for each pass.
//!
//! A vertex is a position, a normal, a girth, a colour and a terminal. An instance is a translation, the number of a
//! look, and a terminal. A look is what many instances share: a rotation, a scale, a girth and a colour. The page
//! combines the girth, colour and terminal of a vertex with those of its instance.

use glam::{Quat, Vec3};
use psm_draw::scene::{Instance, SharedMesh};
use psm_geometry::memory::{self, Need};
use serde_json::Value;

use super::packet::bits;

pub(super) const VERTEX: usize = 9;
pub(crate) const INSTANCE: usize = 5;
pub(crate) const LOOK: usize = 9;

#[derive(Default)]
pub(super) struct Batch {
    pub vertices: Vec<u32>,
    pub indices: Vec<u32>,
    pub instances: Vec<u32>,
    pub looks: Vec<u32>,
    /// Two for each vertex, if it has pictures.
    pub coordinates: Vec<u32>,
    /// Six for each vertex, if its coordinates also depend on where an instance is.
    pub gradients: Vec<u32>,
    /// Empty unless it has pictures, or is a skin.
    pub passes: Vec<Value>,
    /// What the colours of its cut faces are multiplied by, since those show no picture.
    pub average: [u8; 4],
}

impl Batch {
    pub fn add_look(&mut self, rotation: [f32; 4], scale: [f32; 3], girth_and_colour: [u32; 2]) {
        memory::grow(&mut self.looks, LOOK, Need::Output);
        self.looks.extend(bits(rotation).into_iter().chain(bits(scale)).chain(girth_and_colour));
    }

    pub fn add_instance(&mut self, translation: [f32; 3], look: u32, terminal: u32) {
        let [x, y, z] = bits(translation);
        self.instances.extend([x, y, z, look, terminal]);
    }

    pub fn add_mesh(&mut self, mesh: &SharedMesh, placed: Option<&Instance>, marks: [u32; 3]) {
        memory::grow(&mut self.vertices, VERTEX * mesh.positions.len(), Need::Output);
        memory::grow(&mut self.indices, mesh.indices.len(), Need::Output);
        let first = (self.vertices.len() / VERTEX) as u32;
        self.indices.extend(mesh.indices.iter().map(|index| first + index));
        memory::grow(&mut self.coordinates, 2 * mesh.coordinates.len(), Need::Output);
        self.coordinates.extend(mesh.coordinates.iter().flat_map(|&place| bits(place)));
        for (at, &position) in mesh.positions.iter().enumerate() {
            let normal = mesh.normals.get(at).copied().unwrap_or_default();
            let (position, normal) = placed.map_or((position, normal), |instance| {
                let turned = Quat::from_array(instance.rotation) * (normal / Vec3::from(instance.scale));
                (instance.transform().transform_point3(position), turned.normalize_or_zero())
            });
            self.vertices.extend(bits(position).into_iter().chain(bits(normal)).chain(marks));
        }
    }
}
