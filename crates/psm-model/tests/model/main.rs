//! The tree, its edits, grafts, queries, styles and quantities, through the public API.

#![expect(clippy::disallowed_methods, reason = "the number of seeds comes from the environment")]

mod editing;
mod grafting;
mod queries;
mod random_trees;
mod styles;
mod summaries;
mod tree;

use glam::DVec3;
use psm_geometry::{Frame, Primitive, Shape};
use psm_model::{Appearance, Model, NodeId, Place, StyleId, TerminalId};

/// `PSM_SEEDS=100 cargo test` tries a hundred times as many.
fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("PSM_SEEDS").map_or(1, |factor| factor.parse().unwrap())
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-12 * expected.abs().max(1.0), "{found} is not {expected}");
}

fn at(x: f64) -> Frame {
    Frame::WORLD.moved_to(DVec3::X * x)
}

fn cuboid(x: f64, size: [f64; 3]) -> Shape {
    Shape::cuboid(at(x), size.into())
}

fn sheet(x: f64, size: [f64; 2]) -> Shape {
    Primitive::Rect.build(at(x), &size).unwrap()
}

fn add_root(model: &mut Model, name: &str, site: Option<usize>) -> NodeId {
    let name = model.names.intern(name);
    model.add_root(name, &Shape::UNIT_CUBE, StyleId::default(), 0, site)
}

/// A node that receives what its parent did.
fn add_child(model: &mut Model, parent: NodeId, name: &str) -> NodeId {
    let name = model.names.intern(name);
    model.add_node(parent, name, None, StyleId::default(), 0)
}

/// A node that receives `shape`, and ends there.
fn add_leaf(model: &mut Model, parent: NodeId, label: &str, shape: &Shape, style: StyleId) -> TerminalId {
    let label = model.names.intern(label);
    let node = model.add_node(parent, label, Some((shape, Place::ALONE)), style, 0);
    model.add_terminal(node, style, None)
}

fn made_of(model: &mut Model, style: StyleId, material: &str) -> StyleId {
    model.styles.with_appearance(style, Appearance { material: Some(material.into()), ..Appearance::default() })
}

fn labels(model: &Model) -> Vec<&str> {
    model.terminals().map(|terminal| terminal.label()).collect()
}
