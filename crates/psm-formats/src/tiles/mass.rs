//! A building from far away, in a few triangles.
//!
//! A grammar has made its masses on the way: a storey is a plain solid before it is divided. So each branch of the tree
//! is drawn as the first shape in it that has about the extent and the volume of all that came of it.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use psm_draw::ExportSpec;
use psm_draw::palette::{Palette, linear};
use psm_draw::scene::{SharedMesh, Topology};
use psm_geometry::{Bounds, Frame, MeshKind, Shape};
use psm_import::{Result, picture};
use psm_model::{Color, Model, NodeId, Terminal, TerminalId, Texture};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::pieces::Store;

const SEGMENTS: u32 = 12;
/// By how many metres, or else by what share, a shape's extent may differ from that of its branch.
const SLACK: (f64, f64) = (1.0, 0.1);
const LEAST_FILLED: f64 = 0.5;
/// What is less across, in metres, is not seen from afar.
const SMALL: f64 = 1.0;
/// A shape with more than so many triangles for each metre across, such as a loaded tree, is drawn as its box.
const TRIANGLES_PER_METRE: f64 = 50.0;
const MOST_TRIANGLES: usize = 20_000;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Mass {
    pub mesh: SharedMesh,
    /// For each vertex, in amounts of light.
    pub colors: Vec<Vec3>,
}

/// What has come of a node.
#[derive(Clone, Copy)]
struct Branch {
    /// Of what is drawn.
    bounds: Bounds,
    /// With the voids.
    volume: f64,
    /// Its colours, each times its weight.
    light: DVec3,
    weight: f64,
}

impl Branch {
    const EMPTY: Branch = Branch { bounds: Bounds::EMPTY, volume: 0.0, light: DVec3::ZERO, weight: 0.0 };

    fn add(&mut self, other: Branch) {
        (self.bounds, self.volume) = (self.bounds.join(other.bounds), self.volume + other.volume);
        (self.light, self.weight) = (self.light + other.light, self.weight + other.weight);
    }

    fn is_like(&self, shape: &Shape) -> bool {
        let (own, other) = (self.bounds, shape.world_bounds());
        let slack = (own.size() * SLACK.1).max(DVec3::splat(SLACK.0));
        let is_near = (own.min - other.min).abs().max((own.max - other.max).abs()).cmple(slack).all();
        is_near && self.volume >= LEAST_FILLED * shape.volume()
    }
}

pub(super) fn of(export: &ExportSpec, origin: DVec3, mut palette: Palette, store: &Store) -> Result<Mass> {
    let mut leaves = Vec::with_capacity(export.terminals.len());
    let mut colors = Vec::new();
    for terminal in export.terminals.iter().map(|&id| export.model.terminal(id)) {
        leaves.push((terminal.id(), leaf(export, terminal, &mut palette, &mut colors, store)?));
    }
    let mut blocks: Vec<Block> = Vec::new();
    for (shape, branch) in stand_ins(export.model, &leaves) {
        let block = Block::new(&shape, branch, origin);
        match blocks.last_mut() {
            Some(below) if below.carries(&block) => below.raise(&block),
            _ if block.mesh.topology == Topology::Triangles => blocks.push(block),
            _ => {}
        }
    }
    blocks.sort_by(|a, b| b.size().total_cmp(&a.size()));
    let mut mass = Mass::default();
    for Block { mesh, branch, .. } in blocks {
        if mass.mesh.indices.len() > 3 * MOST_TRIANGLES {
            break;
        }
        mass.mesh.indices.extend(mesh.indices.iter().map(|index| mass.colors.len() as u32 + index));
        mass.colors.extend(std::iter::repeat_n((branch.light / branch.weight).as_vec3(), mesh.positions.len()));
        mass.mesh.positions.extend(mesh.positions);
        mass.mesh.normals.extend(mesh.normals);
    }
    Ok(mass)
}

/// `colors` has those of the palette's finishes so far.
fn leaf(
    export: &ExportSpec,
    terminal: Terminal,
    palette: &mut Palette,
    colors: &mut Vec<DVec3>,
    store: &Store,
) -> Result<Branch> {
    let Some((_, shape, kind)) = export.drawn(terminal.id()) else {
        return Ok(Branch { volume: terminal.shape().volume(), ..Branch::EMPTY });
    };
    let finish = palette.number(palette.key(&terminal, kind));
    if finish == colors.len() {
        let texture = palette.pictures(finish).texture.filter(|_| palette.coloring().is_none());
        let mean = texture
            .map_or(Ok(Vec3::ONE), |texture| store.mean_colors.get_or_make(&texture.path, || mean_color(texture)))?;
        colors.push((Vec3::from(linear(palette.get(finish).look.color)) * mean).min(Vec3::ONE).as_dvec3());
    }
    // Floors are large, but it is the walls that show.
    let bounds = shape.world_bounds();
    let weight = bounds.size().y * bounds.size().with_y(0.0).length() + 1e-3 * shape.area() + f64::MIN_POSITIVE.sqrt();
    Ok(Branch { bounds, volume: shape.volume(), light: colors[finish] * weight, weight })
}

fn mean_color(texture: &Texture) -> Result<Vec3> {
    let pixel = picture::decode(&texture.bytes)?.thumbnail_exact(1, 1).into_rgb8()[(0, 0)];
    Ok(linear(Color(pixel.0.map(|part| f32::from(part) / 255.0))).into())
}

/// In the order of their derivation.
fn stand_ins(model: &Model, leaves: &[(TerminalId, Branch)]) -> Vec<(Shape, Branch)> {
    let (mut waiting, mut inner) = (BTreeMap::<NodeId, Branch>::new(), Vec::new());
    let parent_of = |id: TerminalId| model.parent(model.terminal(id).node());
    for siblings in leaves.chunk_by(|a, b| parent_of(a.0) == parent_of(b.0)) {
        if let Some(parent) = parent_of(siblings[0].0) {
            let sum = waiting.entry(parent).or_insert(Branch::EMPTY);
            siblings.iter().for_each(|&(_, leaf)| sum.add(leaf));
        }
    }
    while let Some((node, branch)) = waiting.pop_last() {
        model.parent(node).into_iter().for_each(|parent| waiting.entry(parent).or_insert(Branch::EMPTY).add(branch));
        inner.push((node, branch));
    }

    let whole = leaves.iter().map(|(_, leaf)| leaf.bounds).fold(Bounds::EMPTY, Bounds::join);
    let shows = |branch: &Branch| {
        !branch.bounds.is_empty() && branch.bounds.size().length() >= SMALL.min(whole.size().length() / 100.0)
    };
    let (mut found, mut drawn) = (Vec::new(), FxHashSet::default());
    for (node, branch) in inner.into_iter().rev() {
        if model.parent(node).is_some_and(|parent| drawn.contains(&parent)) || !shows(&branch) {
            drawn.insert(node);
        } else if let Some(shape) = Some(model.shape(node)).filter(|shape| branch.is_like(shape)) {
            drawn.insert(node);
            found.push((shape, branch));
        }
    }
    let is_left =
        |(id, leaf): &&(TerminalId, Branch)| shows(leaf) && parent_of(*id).is_none_or(|one| !drawn.contains(&one));
    found.extend(
        leaves.iter().filter(is_left).take(MOST_TRIANGLES).map(|&(id, leaf)| (model.terminal(id).shape(), leaf)),
    );
    found
}

struct Block {
    mesh: SharedMesh,
    branch: Branch,
    bounds: Bounds,
    /// If it is an upright prism, which can be made taller.
    plan_area: Option<f64>,
}

impl Block {
    fn new(shape: &Shape, branch: Branch, origin: DVec3) -> Block {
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
        Block { mesh, branch, bounds, plan_area: is_prism.then(|| shape.volume() / bounds.size().y) }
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
        self.branch.add(upper.branch);
    }
}
