//! Measuring terminals in runs. Neighbours mostly differ only in their place, and are measured once.

use glam::DVec3;
use psm_geometry::{Bounds, Measures};

use crate::chunked::Cursor;
use crate::packed::{Packed, Placement};
use crate::records::{Edit, Node, TerminalRecord};
use crate::{Model, StyleId, Symbol, TerminalId};

/// Terminals in a row that differ only in their place.
pub(crate) struct Run {
    pub count: u64,
    pub label: Symbol,
    pub style: StyleId,
    /// Those of each one, but the bounds of them all.
    pub measures: Measures,
}

#[inline(always)]
pub(crate) fn for_each_run(model: &Model, terminals: &[TerminalId], mut visit: impl FnMut(Run)) {
    let mut reader = Reader {
        model,
        ids: terminals.iter(),
        terminals: Cursor::new(&model.terminals),
        nodes: Cursor::new(&model.nodes),
        placements: model.shapes.placements(),
    };
    // A round form is slow to measure, and may come again under another label or style.
    let mut last_measured = None;
    let mut next = reader.next();
    while let Some(first) = next {
        let (mut count, mut centres, dimensions) = (1, first.centre(), first.placement.dimensions);
        next = reader.next();
        if let Some(second) = next.filter(|next| next.differs_only_in_place(&first)) {
            (count, centres, next) = reader.rest_of_run(first, second);
        }
        let mut measures = match (first.edit, model.shapes.box_measures(first.shape, dimensions)) {
            (None, Some(measures)) => measures,
            (None, None) => measure_any(model, first.shape, &mut last_measured),
            (Some(edit), _) => {
                centres = Bounds { min: DVec3::ZERO, max: DVec3::ZERO };
                edit.shape().measures()
            }
        };
        measures.bounds = Bounds { min: measures.bounds.min + centres.min, max: measures.bounds.max + centres.max };
        visit(Run { count, label: first.label, style: first.style, measures });
    }
}

fn measure_any(model: &Model, shape: Packed, last: &mut Option<((u32, DVec3), Measures)>) -> Measures {
    let key = (shape.template, model.shapes.placement(shape).dimensions);
    last.take_if(|(known, _)| *known != key);
    last.get_or_insert_with(|| (key, model.shapes.measures(shape))).1
}

struct Reader<'a> {
    model: &'a Model,
    ids: std::slice::Iter<'a, TerminalId>,
    terminals: Cursor<'a, TerminalRecord>,
    nodes: Cursor<'a, Node>,
    placements: Cursor<'a, Placement>,
}

#[derive(Clone, Copy)]
struct Entry<'a> {
    label: Symbol,
    style: StyleId,
    shape: Packed,
    placement: &'a Placement,
    edit: Option<&'a Edit>,
}

impl<'a> Reader<'a> {
    /// Gives the length of the run, the bounds of its centres, and what follows it.
    #[inline(never)]
    fn rest_of_run(&mut self, first: Entry, second: Entry) -> (u64, Bounds, Option<Entry<'a>>) {
        let (mut count, mut centres) = (2, first.centre().join(second.centre()));
        loop {
            match self.next() {
                Some(next) if next.differs_only_in_place(&first) => {
                    (count, centres) = (count + 1, centres.join(next.centre()));
                }
                other => return (count, centres, other),
            }
        }
    }
}

impl<'a> Iterator for Reader<'a> {
    type Item = Entry<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Entry<'a>> {
        let terminal = self.terminals.get(self.ids.next()?.0);
        let node = self.nodes.get(terminal.node.0);
        let (shape, edit) = match terminal.own_shape().map(|at| &self.model.own_shapes[at]) {
            Some(own) => (own.derived, own.edit.as_ref()),
            None => (node.received, None),
        };
        let placement = self.placements.get(shape.placement);
        Some(Entry { label: node.name, style: terminal.style, shape, placement, edit })
    }
}

impl Entry<'_> {
    #[inline(always)]
    fn centre(&self) -> Bounds {
        Bounds { min: self.placement.centre, max: self.placement.centre }
    }

    #[inline(always)]
    fn differs_only_in_place(&self, other: &Entry) -> bool {
        (self.label, self.style, self.shape.template) == (other.label, other.style, other.shape.template)
            && self.edit.or(other.edit).is_none()
            && { self.placement.dimensions } == { other.placement.dimensions }
    }
}

#[cfg(test)]
mod tests {
    use psm_geometry::{Frame, Primitive, Shape};

    use super::*;
    use crate::{NodeId, Place, Summary, Totals};

    /// Rows of boxes and cylinders, which change their label, style, size and form at different beats.
    fn rows(model: &mut Model, parent: NodeId, positions: std::ops::Range<u32>) {
        for at in positions {
            let frame = Frame::WORLD.moved_to(DVec3::new(f64::from(at % 97), f64::from(at % 13) - 6.0, 0.25));
            let width = 0.25 * f64::from(1 + at / 7 % 3);
            let shape = match at / 50 % 2 {
                0 => Shape::cuboid(frame, DVec3::new(width, 0.1, 0.3)),
                _ => Primitive::Cylinder.build(frame, &[width, 0.7]).unwrap(),
            };
            let label = model.names.intern(["a", "b"][at as usize / 11 % 2]);
            let style = model.styles.with_void(StyleId::default(), at % 17 < 4);
            let piece = Some((&shape, Place { index: at, count: 9, cycle: 1 }));
            let node = model.add_node(parent, label, piece.filter(|_| at % 5 > 0), style, 0);
            let id = model.add_terminal(node, style, piece.filter(|_| at % 5 == 0));
            match at % 101 {
                98 | 99 => model.reshape(id, Shape::cuboid(frame, DVec3::splat(f64::from(at)))),
                100 if at > 3000 => model.remove(id),
                _ => {}
            }
        }
    }

    fn with_root() -> (Model, NodeId) {
        let mut model = Model::default();
        let name = model.names.intern("main");
        let root = model.add_root(name, &Shape::UNIT_CUBE, StyleId::default(), 0, None);
        (model, root)
    }

    #[test]
    fn runs_add_up_to_what_their_terminals_do_one_by_one() {
        let (mut model, root) = with_root();
        rows(&mut model, root, 0..5000);
        let summary = Summary::of_all(&model);
        assert_eq!(summary.labels.len(), 4);
        for row in &summary.labels {
            let mut totals = Totals::default();
            let terminals = model.terminals().filter(|one| (one.label(), one.kind()) == (&row.label, row.kind));
            terminals.for_each(|one| totals.add(one.shape().volume(), one.shape().area()));
            assert_eq!(row.totals, totals, "{} {}", row.label, row.kind.name());
        }
        assert_eq!(summary.bounds, model.terminals().map(|one| one.shape().world_bounds()).reduce(Bounds::join));
    }

    #[test]
    fn grafted_chunks_read_as_if_they_had_grown_in_place() {
        let ((mut whole, root), (mut grafted, _)) = (with_root(), with_root());
        for positions in [0..10, 10..2900, 2900..2950, 2950..7000] {
            rows(&mut whole, root, positions.clone());
            let mut offshoot = grafted.offshoot(&[root]);
            rows(&mut offshoot, root, positions);
            grafted.graft(&[root], offshoot);
            let listed = |model: &Model| {
                assert_eq!(model.terminal_ids(), Vec::from_iter(model.terminals().map(|one| one.id())));
                Vec::from_iter(model.terminals().map(|one| (one.path(), one.shape(), one.place(), one.kind())))
            };
            assert!(listed(&grafted) == listed(&whole));
            assert_eq!(Summary::of_all(&grafted), Summary::of_all(&whole));
        }
    }
}
