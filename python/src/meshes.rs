//! A model as triangles: for each label and look, a few shapes and the places of their copies.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use psm_draw::scene::{Group, Instance, Scene, SharedMesh, Topology};
use psm_geometry::memory::{self, Need};
use psm_lang::{Derivation, OutputOptions, tools};
use pyo3::prelude::*;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use crate::array::Array;
use crate::messages::Failure;

/// Shapes with fewer copies are joined into one, or Python would get an object for nearly every terminal.
const FEWEST_COPIES: usize = 64;

#[derive(IntoPyObject)]
pub struct Mesh {
    name: String,
    material: Option<String>,
    color: [f32; 4],
    count: usize,
    origin: [f64; 3],
    copies: Vec<Copies>,
}

/// Vertices and triangles; then translations, rotations and scales.
type Copies = [Array; 5];

pub fn of(derivation: &Derivation, options: &OutputOptions, is_z_up: bool) -> Result<Vec<Mesh>, Failure> {
    let scene = Scene::new(&tools::export_spec(derivation, options)).map_err(|error| error.to_string())?;
    let Scene { origin, palette, meshes, groups, .. } = scene;
    let shapes: Vec<_> = meshes.into_par_iter().map(|mesh| Shape::welded(&mesh)).collect();
    let mut alike = IndexMap::<_, Vec<Group>, FxBuildHasher>::default();
    for group in groups.into_iter().filter(|group| !shapes[group.mesh].triangles.is_empty()) {
        alike.entry((group.label, group.finish)).or_default().push(group);
    }
    let mesh = |((label, finish), groups): ((_, usize), Vec<Group>)| {
        let finish = palette.get(finish);
        let [red, green, blue] = finish.look.color.0;
        Mesh {
            name: derivation.model().names.text(label).into(),
            material: finish.appearance.material.as_deref().map(String::from),
            color: [red, green, blue, finish.look.alpha],
            count: groups.iter().map(|group| group.instances.len()).sum(),
            origin: if is_z_up { z_up(origin.to_array()) } else { origin.to_array() },
            copies: copies(groups, &shapes, is_z_up),
        }
    };
    Ok(Vec::from_iter(alike).into_par_iter().map(mesh).collect())
}

fn copies(groups: Vec<Group>, shapes: &[Shape], is_z_up: bool) -> Vec<Copies> {
    let (common, rare): (Vec<_>, Vec<_>) = groups.into_iter().partition(|group| group.instances.len() >= FEWEST_COPIES);
    let mut joined = Shape::default();
    for group in &rare {
        group.instances.iter().for_each(|instance| joined.add(&shapes[group.mesh], instance));
    }
    let in_place =
        |any: Instance| Instance { translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3], ..any };
    let joined = rare.first().map(|group| (joined, vec![in_place(group.instances[0])]));
    let shared = common.into_iter().map(|group| (shapes[group.mesh].clone(), group.instances));
    shared.chain(joined).map(|(shape, instances)| arrays(shape, instances, is_z_up)).collect()
}

fn arrays(mut shape: Shape, mut instances: Vec<Instance>, is_z_up: bool) -> Copies {
    if is_z_up {
        shape.vertices.iter_mut().for_each(|vertex| *vertex = z_up(*vertex));
        for Instance { translation, rotation: [x, y, z, _], scale, .. } in &mut instances {
            (*translation, [*x, *y, *z]) = (z_up(*translation), z_up([*x, *y, *z]));
            scale.swap(1, 2);
        }
    }
    let instances = Arc::new(instances);
    [
        Array::of(shape.vertices),
        Array::of(shape.triangles),
        Array::of_field(&instances, |instance| &instance.translation),
        Array::of_field(&instances, |instance| &instance.rotation),
        Array::of_field(&instances, |instance| &instance.scale),
    ]
}

/// A quarter turn about x, after which north is y.
fn z_up<N: std::ops::Neg<Output = N>>([x, y, z]: [N; 3]) -> [N; 3] {
    [x, -z, y]
}

#[derive(Clone, Default)]
struct Shape {
    vertices: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
}

impl Shape {
    /// With one vertex at each corner, so that a solid is closed. Lines and points give no triangles.
    fn welded(mesh: &SharedMesh) -> Shape {
        if mesh.topology != Topology::Triangles {
            return Shape::default();
        }
        memory::claim(48 * mesh.positions.len() + 4 * mesh.indices.len(), Need::Output);
        let mut corners = IndexSet::with_capacity_and_hasher(mesh.positions.len(), FxBuildHasher);
        let bits = mesh.positions.iter().map(|position| (*position + 0.0).to_array().map(f32::to_bits));
        let numbers: Vec<_> = bits.map(|corner| corners.insert_full(corner).0 as u32).collect();
        let triangles = mesh.indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|at| numbers[at as usize]));
        Shape {
            vertices: corners.into_iter().map(|corner| corner.map(f32::from_bits)).collect(),
            triangles: triangles.filter(|[a, b, c]| a != b && b != c && c != a).collect(),
        }
    }

    fn add(&mut self, shape: &Shape, instance: &Instance) {
        memory::grow(&mut self.vertices, shape.vertices.len(), Need::Output);
        memory::grow(&mut self.triangles, shape.triangles.len(), Need::Output);
        let (start, transform) = (self.vertices.len() as u32, instance.transform());
        self.vertices.extend(shape.vertices.iter().map(|&vertex| transform.transform_point3(vertex.into()).to_array()));
        self.triangles.extend(shape.triangles.iter().map(|triangle| triangle.map(|corner| start + corner)));
    }
}
