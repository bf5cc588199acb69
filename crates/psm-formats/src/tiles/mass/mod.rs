//! A building from far away, in a few triangles: the blocks that [`stand_ins`] finds, in the colours that its detail has
//! from outside.

mod colors;
mod stand_ins;

use glam::{DVec3, Vec3};
use psm_draw::ExportSpec;
use psm_draw::palette::Palette;
use psm_draw::scene::{SharedMesh, Topology};
use psm_geometry::{Bounds, Frame, MeshKind, Shape};
use psm_import::Result;
use serde::{Deserialize, Serialize};

use crate::pieces::Store;
use colors::Painter;

const SEGMENTS: u32 = 12;
/// A shape with more than so many triangles for each metre across, such as a loaded tree, is drawn as its box.
const TRIANGLES_PER_METRE: f64 = 50.0;
const MOST_TRIANGLES: usize = 20_000;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Mass {
    pub mesh: SharedMesh,
    /// For each vertex, in amounts of light.
    pub colors: Vec<Vec3>,
}

pub(super) fn of(export: &ExportSpec, origin: DVec3, palette: Palette, store: &Store) -> Result<Mass> {
    let mut blocks: Vec<Block> = Vec::new();
    for shape in stand_ins::of(export, &palette) {
        let block = Block::new(&shape, origin);
        match blocks.last_mut() {
            Some(below) if below.carries(&block) => below.raise(&block),
            _ if block.mesh.topology == Topology::Triangles => blocks.push(block),
            _ => {}
        }
    }
    blocks.sort_by(|a, b| b.size().total_cmp(&a.size()));
    let (painter, mut mass) = (Painter::new(export, origin, palette, store)?, Mass::default());
    for Block { mesh, .. } in blocks {
        if mass.mesh.indices.len() > 3 * MOST_TRIANGLES {
            break;
        }
        mass.mesh.indices.extend(mesh.indices.iter().map(|index| mass.colors.len() as u32 + index));
        mass.colors.extend(painter.colors(&mesh));
        mass.mesh.positions.extend(mesh.positions);
        mass.mesh.normals.extend(mesh.normals);
    }
    Ok(mass)
}

struct Block {
    mesh: SharedMesh,
    bounds: Bounds,
    /// If it is an upright prism, which can be made taller.
    plan_area: Option<f64>,
}

impl Block {
    fn new(shape: &Shape, origin: DVec3) -> Block {
        let (bounds, frame) = (shape.world_bounds(), Frame { origin: shape.frame.origin - origin, ..shape.frame });
        let mut mesh = SharedMesh::plain(&Shape { frame, ..shape.clone() }, SEGMENTS);
        let is_intricate = (mesh.indices.len() / 3) as f64 > TRIANGLES_PER_METRE * bounds.size().length().max(4.0);
        if is_intricate && shape.size().min_element() > 0.0 {
            mesh = SharedMesh::plain(&Shape::cuboid(frame, shape.size()), SEGMENTS);
        }
        let is_at_an_end =
            |point: &Vec3| [bounds.min.y, bounds.max.y].iter().any(|end| (f64::from(point.y) - end).abs() < 1e-3);
        let is_prism = shape.kind() == MeshKind::Solid
            && mesh.positions.iter().all(is_at_an_end)
            && mesh.normals.iter().all(|normal| normal.y.abs() < 1e-4 || normal.y.abs() > 0.9999);
        Block { mesh, bounds, plan_area: is_prism.then(|| shape.volume() / bounds.size().y) }
    }

    fn size(&self) -> f64 {
        self.bounds.size().length()
    }

    /// Whether the other is the next storey of the same plan.
    fn carries(&self, upper: &Block) -> bool {
        let is_as_large =
            self.plan_area.zip(upper.plan_area).is_some_and(|(own, other)| (own - other).abs() < 1e-4 * own);
        let (own, other) = (self.bounds, upper.bounds);
        is_as_large
            && own.min.with_y(own.max.y).abs_diff_eq(other.min, 1e-3)
            && own.max.abs_diff_eq(other.max.with_y(other.min.y), 1e-3)
    }

    fn raise(&mut self, upper: &Block) {
        let middle = self.bounds.centre().y as f32;
        self.mesh
            .positions
            .iter_mut()
            .filter(|point| point.y > middle)
            .for_each(|point| point.y = upper.bounds.max.y as f32);
        self.bounds = self.bounds.join(upper.bounds);
    }
}
