//! Sorting the meshes of a tile into few draw calls that take few bytes.

use glam::{IVec3, Quat, Vec3};
use indexmap::IndexMap;
use psm_draw::scene::{SharedMesh, Topology};
use rustc_hash::FxBuildHasher;

use crate::glb::placement::{Placement, join};

/// What is instanced takes a draw call of its own, which must be worth it.
const FEWEST_VERTICES_SAVED: usize = 1000;

/// A placement in the tile, with the number of its building.
pub(super) type Placed = (Placement, f32);

/// Copies of meshes as one.
#[derive(Default)]
pub(super) struct Joined {
    pub mesh: SharedMesh,
    /// For each vertex.
    pub buildings: Vec<f32>,
}

impl Joined {
    pub fn add(&mut self, mesh: &SharedMesh, (placement, building): Placed) {
        self.mesh.topology = mesh.topology;
        join(&mut self.mesh, mesh, placement);
        self.buildings.resize(self.mesh.positions.len(), building);
    }
}

/// What meshes must share to be joined: the material, the topology, and whether they have texture coordinates.
pub(super) type Look = (usize, Topology, bool);

#[derive(Default)]
pub(super) struct Batches {
    /// Each with its material.
    pub instanced: Vec<(usize, SharedMesh, Vec<Placed>)>,
    pub joined: IndexMap<Look, Joined, FxBuildHasher>,
}

impl Batches {
    /// Each group is a material, a mesh and its copies, building by building.
    pub fn of(groups: Vec<(usize, SharedMesh, Vec<Placed>)>, may_instance: bool) -> Batches {
        let pays = |copies: usize, vertices: usize, topology| {
            may_instance && topology == Topology::Triangles && (copies - 1) * vertices >= FEWEST_VERTICES_SAVED
        };
        let (instanced, rest): (Vec<_>, Vec<_>) =
            groups.into_iter().partition(|(_, mesh, copies)| pays(copies.len(), mesh.positions.len(), mesh.topology));
        let mut batches = Batches { instanced, ..Batches::default() };

        // The odd pieces of a storey, such as its mitred corners, are each too few, but they all repeat together.
        let mut repeats = IndexMap::<_, Vec<(&SharedMesh, &[Placed])>, FxBuildHasher>::default();
        for (material, mesh, copies) in &rest {
            let look = (*material, mesh.topology, !mesh.coordinates.is_empty());
            for run in
                copies.chunk_by(|(a, one), (b, other)| (a.rotation, a.scale, one) == (b.rotation, b.scale, other))
            {
                let millimetres: Vec<IVec3> = moves(run).map(|step| (step * 1000.0).round().as_ivec3()).collect();
                repeats.entry((look, run[0].1.to_bits(), millimetres)).or_default().push((mesh, run));
            }
        }
        for ((look @ (material, topology, _), ..), members) in repeats {
            let (vertices, (_, run)) = (members.iter().map(|(mesh, _)| mesh.positions.len()).sum(), members[0]);
            if pays(run.len(), vertices, topology) {
                let mut first = Joined::default();
                members.iter().for_each(|(mesh, run)| first.add(mesh, run[0]));
                let copy =
                    |translation| (Placement { translation, rotation: Quat::IDENTITY, scale: Vec3::ONE }, run[0].1);
                batches.instanced.push((material, first.mesh, moves(run).map(copy).collect()));
            } else {
                let whole = batches.joined.entry(look).or_default();
                members.iter().for_each(|(mesh, run)| run.iter().for_each(|&copy| whole.add(mesh, copy)));
            }
        }
        batches
    }
}

/// From the first copy to each.
fn moves(run: &[Placed]) -> impl Iterator<Item = Vec3> {
    run.iter().map(|(placement, _)| placement.translation - run[0].0.translation)
}
