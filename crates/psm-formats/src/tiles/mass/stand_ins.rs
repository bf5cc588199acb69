//! The few shapes that can stand for all the terminals of a building.
//!
//! A grammar has made its masses on the way: a storey is a plain solid before it is divided. So a branch of the tree is
//! drawn as the first shape in it that has about the extent and the volume of all that came of it. Where one rule has
//! gone straight to the pieces, those that fill a box together are drawn as that box.

use std::collections::BTreeMap;

use glam::DVec3;
use psm_draw::ExportSpec;
use psm_draw::palette::{FinishKey, Palette};
use psm_geometry::{Bounds, MeshKind, Shape};
use psm_model::{NodeId, Terminal};
use rustc_hash::FxHashSet;

use super::MOST_TRIANGLES;

/// By how many metres, or else by what share, a shape's extent may differ from that of its branch.
const SLACK: (f64, f64) = (1.0, 0.1);
/// The share of a node's shape that its branch must fill, and the share of a box that siblings must.
const LEAST_FILLED: (f64, f64) = (0.5, 0.85);
/// What is less across, in metres, is not seen from afar.
const SMALL: f64 = 1.0;
/// What is more metres across, and so many times as wide as it is high, is ground, whose pattern shows.
const GROUND: (f64, f64) = (20.0, 30.0);
/// That of a sheet, in metres, when it fills a box.
const THICKNESS: f64 = 0.01;

/// What has come of a node.
#[derive(Clone, Copy)]
struct Branch {
    /// Of what is drawn.
    bounds: Bounds,
    /// With the voids.
    volume: f64,
    /// That of the first terminal that is drawn.
    finish: Option<FinishKey>,
    has_others: bool,
}

impl Branch {
    const EMPTY: Branch = Branch { bounds: Bounds::EMPTY, volume: 0.0, finish: None, has_others: false };

    fn of(terminal: Terminal, export: &ExportSpec, palette: &Palette) -> Branch {
        let Some((_, shape, kind)) = export.drawn(terminal.id()) else {
            return Branch { volume: terminal.shape().volume(), ..Branch::EMPTY };
        };
        let volume = if shape.kind() == MeshKind::Sheet { shape.area() * THICKNESS } else { shape.volume() };
        Branch { bounds: shape.world_bounds(), volume, finish: Some(palette.key(&terminal, kind)), has_others: false }
    }

    fn with(self, other: Branch) -> Branch {
        let differ = self.finish.zip(other.finish).is_some_and(|(own, other)| own != other);
        Branch {
            bounds: self.bounds.join(other.bounds),
            volume: self.volume + other.volume,
            finish: self.finish.or(other.finish),
            has_others: self.has_others || other.has_others || differ,
        }
    }

    fn of_all(leaves: &[Leaf]) -> Branch {
        leaves.iter().map(|(_, leaf)| *leaf).fold(Branch::EMPTY, Branch::with)
    }

    fn size(&self) -> f64 {
        if self.bounds.is_empty() { f64::MIN } else { self.bounds.size().length() }
    }

    /// Whether one shape can be it, which has the same extent and this much of its volume filled.
    fn is_like(&self, shape: &Shape, least_filled: f64) -> bool {
        let (own, other) = (self.bounds, shape.world_bounds());
        let slack = (own.size() * SLACK.1).max(DVec3::splat(SLACK.0));
        let is_near = (own.min - other.min).abs().max((own.max - other.max).abs()).cmple(slack).all();
        let has_pattern = self.has_others && self.size() > GROUND.0.max(GROUND.1 * own.size().y);
        is_near && !has_pattern && self.volume >= least_filled * shape.volume()
    }
}

type Leaf<'a> = (Terminal<'a>, Branch);

/// Those from nodes come first. Each sort is in the order of derivation.
pub(super) fn of(export: &ExportSpec, palette: &Palette) -> Vec<Shape> {
    let (model, terminals) = (export.model, export.terminals.iter().map(|&id| export.model.terminal(id)));
    let leaves: Vec<Leaf> = terminals.map(|terminal| (terminal, Branch::of(terminal, export, palette))).collect();
    let parent_of = |(terminal, _): &Leaf| model.parent(terminal.node());
    let families = || leaves.chunk_by(|a, b| parent_of(a) == parent_of(b));

    let (mut waiting, mut inner) = (BTreeMap::<NodeId, Branch>::new(), Vec::new());
    let add = |waiting: &mut BTreeMap<_, Branch>, parent: Option<NodeId>, branch| {
        parent
            .into_iter()
            .for_each(|node| _ = waiting.entry(node).and_modify(|sum| *sum = sum.with(branch)).or_insert(branch));
    };
    families().for_each(|siblings| add(&mut waiting, parent_of(&siblings[0]), Branch::of_all(siblings)));
    while let Some((node, branch)) = waiting.pop_last() {
        add(&mut waiting, model.parent(node), branch);
        inner.push((node, branch));
    }

    let smallest = SMALL.min(Branch::of_all(&leaves).size() / 100.0);
    let (mut found, mut done) = (Vec::new(), FxHashSet::default());
    for (node, branch) in inner.into_iter().rev() {
        if model.parent(node).is_some_and(|parent| done.contains(&parent)) || branch.size() < smallest {
            done.insert(node);
        } else if let Some(shape) = Some(model.shape(node)).filter(|shape| branch.is_like(shape, LEAST_FILLED.0)) {
            done.insert(node);
            found.push(shape);
        }
    }
    for siblings in families().filter(|siblings| parent_of(&siblings[0]).is_none_or(|parent| !done.contains(&parent))) {
        add_boxes(siblings, smallest, &mut found);
    }
    found
}

/// Siblings that follow each other mostly lie together, so those that fill no box are halved.
fn add_boxes(siblings: &[Leaf], smallest: f64, found: &mut Vec<Shape>) {
    let branch = Branch::of_all(siblings);
    if branch.size() < smallest || found.len() >= MOST_TRIANGLES {
        return;
    }
    if let [(only, _)] = siblings {
        return found.push(only.shape());
    }
    let frame = siblings[0].0.shape().frame;
    let bounds = siblings.iter().map(|(one, _)| one.shape().bounds_in(&frame)).fold(Bounds::EMPTY, Bounds::join);
    let around = Shape::cuboid(frame.moved_to(bounds.centre()), bounds.size().max(DVec3::splat(THICKNESS)));
    if branch.is_like(&around, LEAST_FILLED.1) {
        return found.push(around);
    }
    siblings.chunks(siblings.len().div_ceil(2)).for_each(|half| add_boxes(half, smallest, found));
}
