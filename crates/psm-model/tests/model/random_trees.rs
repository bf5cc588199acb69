//! Seeded trees that use every way to build and edit a model, and all that can be read from one.

use glam::{DVec2, DVec3};
use psm_geometry::{Primitive, Shape, Tags};
use psm_model::{AttributeValue, Drawing, DrawingKind, Model, NodeId, Place, StyleId, Summary, TerminalId};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{at, made_of};

pub const NAMES: [&str; 5] = ["a", "b", "c", "ab", "ba"];

pub struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.0.random_range(0..end)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Shapes that differ from each other in one respect or in several.
    pub fn shape(&mut self) -> Shape {
        let frame = at(self.below(4) as f64).rotated(DVec3::Y * self.pick(&[0.0, 0.0, 0.5]));
        let [a, b] = [(); 2].map(|()| self.pick(&[1.0, 2.0]));
        let (primitive, params) = match self.below(8) {
            0 => (Primitive::Rect, vec![a, b]),
            1 => (Primitive::CylinderSector, vec![a, b, 0.0, self.pick(&[1.0, 2.0])]),
            2 => (Primitive::SphereWedge, vec![a, 0.0, b]),
            3 => (Primitive::Ramp, vec![a, b, 1.0]),
            _ => (Primitive::Box, vec![a, b, 1.0]),
        };
        let tags = if self.below(5) == 0 { Tags::one("front") } else { Tags::NONE };
        Shape { tags, ..primitive.build(frame, &params).unwrap() }
    }

    pub fn place(&mut self) -> Place {
        Place { index: self.below(9) as u32, count: 9, cycle: self.below(3) as u32 }
    }

    fn piece(&mut self) -> Option<(Shape, Place)> {
        (self.below(3) > 0).then(|| (self.shape(), self.place()))
    }

    fn style(&mut self, model: &mut Model, inherited: StyleId) -> StyleId {
        match self.below(6) {
            0 => model.styles.with_void(inherited, self.pick(&[true, false])),
            1 => made_of(model, inherited, self.pick(&["brick", "oak", "glass"])),
            2 => {
                let name = model.names.intern(self.pick(&["use", "floor", "cost"]));
                let value = AttributeValue::Number(self.below(3) as f64);
                model.styles.with_attribute(inherited, name, value, self.pick(&[true, false]))
            }
            _ => inherited,
        }
    }

    pub fn child(&mut self, model: &mut Model, parent: NodeId) -> NodeId {
        let (name, piece) = (model.names.intern(self.pick(&NAMES)), self.piece());
        let (style, source) = (self.style(model, model.style(parent)), self.below(99) as u32);
        model.add_node(parent, name, piece.as_ref().map(|(shape, place)| (shape, *place)), style, source)
    }

    /// Derives below any of `nodes`. What it does depends on the seed alone, not on the ids that it meets.
    pub fn grow(&mut self, model: &mut Model, nodes: &[NodeId], steps: usize) {
        let (mut nodes, mut terminals) = (nodes.to_vec(), Vec::new());
        for _ in 0..steps {
            // Recent nodes are favoured, so that trees grow deep.
            let recent = self.pick(&[2, 4, nodes.len()]);
            let node = self.pick(&nodes[nodes.len().saturating_sub(recent)..]);
            match self.below(20) {
                0..9 => nodes.push(self.child(model, node)),
                9..15 => {
                    let (piece, style) = (self.piece(), self.style(model, model.style(node)));
                    terminals.push(model.add_terminal(node, style, piece.as_ref().map(|(one, place)| (one, *place))));
                }
                15..17 if !terminals.is_empty() => {
                    let terminal = self.pick(&terminals);
                    self.edit(model, terminal);
                }
                17 => {
                    let mark = model.mark();
                    self.grow(model, &[node], steps.min(32) / 4);
                    if self.pick(&[true, false]) { model.hide(mark) } else { model.truncate(mark) }
                }
                _ => self.note(model),
            }
        }
    }

    fn edit(&mut self, model: &mut Model, terminal: TerminalId) {
        match self.below(3) {
            0 => model.remove(terminal),
            1 => model.reshape(terminal, self.shape()),
            _ => {
                let style = self.style(model, StyleId::default());
                model.restyle(terminal, style);
            }
        }
    }

    fn note(&mut self, model: &mut Model) {
        let (name, value) = (model.names.intern(self.pick(&["area", "trees", "a"])), self.below(9) as f64 - 4.0);
        model.report(name, value);
        model.drawings.push(Drawing { kind: DrawingKind::Line, lines: vec![vec![DVec2::X * value]], site: None });
    }
}

fn describe_style(model: &Model, id: StyleId) -> String {
    let (styles, style) = (&model.styles, model.styles.get(id));
    let all: Vec<_> =
        styles.attribute_names(id).map(|name| (model.names.text(name), styles.attribute(id, name))).collect();
    let exported: Vec<_> = styles.exported_attributes(id).iter().map(|&(name, _)| model.names.text(name)).collect();
    format!("{:?}", (style.is_void, &styles.appearance(style.appearance).material, all, exported))
}

/// Each node and terminal of the tree in order, with no id.
pub fn describe_tree(model: &Model) -> Vec<(String, Shape)> {
    let nodes = model.nodes().map(|node| {
        let style = describe_style(model, model.style(node));
        let facts = (model.path(node), model.place(node), model.source(node), model.site(node), style);
        (format!("node {facts:?}"), model.shape(node))
    });
    let terminals = model.terminals().map(|one| {
        let facts = (one.path(), one.place(), one.kind(), describe_style(model, one.style()));
        (format!("terminal {facts:?}"), one.shape())
    });
    nodes.chain(terminals).collect()
}

#[track_caller]
pub fn assert_same_tree(found: &Model, expected: &Model, seed: u64) {
    let (found, expected) = (describe_tree(found), describe_tree(expected));
    found.iter().zip(&expected).for_each(|(found, expected)| assert_eq!(found, expected, "seed {seed}"));
    assert_eq!(found.len(), expected.len(), "seed {seed}");
}

/// The same tree, and also the same ids, names, drawings and reports.
#[track_caller]
pub fn assert_same_model(found: &Model, expected: &Model, seed: u64) {
    assert_same_tree(found, expected, seed);
    let rest = |model: &Model| {
        let nodes: Vec<_> = model.nodes().map(|node| (node, model.parent(node), model.style(node))).collect();
        let terminals: Vec<_> = model.terminals().map(|one| (one.id(), one.node(), one.style())).collect();
        let names: Vec<_> = model.names.iter().map(str::to_owned).collect();
        let counts = (model.node_count(), model.shape_count(), model.styles.count());
        (counts, model.roots().collect::<Vec<_>>(), names, nodes, terminals, model.drawings.clone())
    };
    assert_eq!(rest(found), rest(expected), "seed {seed}");
    assert_eq!(Summary::of_all(found), Summary::of_all(expected), "seed {seed}");
}
