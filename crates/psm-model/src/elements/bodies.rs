//! The body of a wall, slab or room: its marked shape, less its openings and what was cut from its parts.

use psm_geometry::{BooleanOp, MeshKind, Operands, Result, Shape, ShapeSet};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Element, ElementId, Elements};

/// Which doors, windows and openings overlap which walls, slabs and roofs.
pub(super) struct Openings {
    of_host: FxHashMap<ElementId, Vec<ElementId>>,
    hosts: FxHashMap<ElementId, Vec<ElementId>>,
}

/// A body before its openings are taken out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trimmed {
    /// The marked shape less the `holes`.
    pub shape: Shape,
    /// What cuts have taken from the marked shape, unless an opening takes the same.
    pub holes: Vec<Shape>,
}

impl<'a> Elements<'a> {
    /// The doors, windows and openings in a wall, slab or roof. One that was removed has left its hole, and is among
    /// them.
    pub fn openings(&self, host: Element) -> impl Iterator<Item = Element<'a>> {
        self.links().of_host.get(&host.id()).into_iter().flatten().map(|&id| self.model.element(id))
    }

    /// What a door, window or opening makes a hole in. The one that it was derived from comes first.
    pub fn hosts(&self, opening: Element) -> impl Iterator<Item = Element<'a>> {
        self.links().hosts.get(&opening.id()).into_iter().flatten().map(|&id| self.model.element(id))
    }

    /// Its body, or else its marked shape. It is empty if it was cut to nothing.
    pub fn body(&self, element: Element) -> Result<Shape> {
        self.without_openings(element, &self.trimmed(element)?)
    }

    /// The body, from what [`Elements::trimmed`] gave.
    pub fn without_openings(&self, element: Element, trimmed: &Trimmed) -> Result<Shape> {
        self.subtract(&trimmed.shape, self.opening_shapes(element))
    }

    /// Its marked shape, less what cuts have taken from its parts.
    pub fn trimmed(&self, element: Element) -> Result<Trimmed> {
        let marked = element.shape();
        let Some(cuts) = self.cuts.get(&element.id()).filter(|_| element.has_body()) else {
            return Ok(Trimmed { shape: marked.clone(), holes: Vec::new() });
        };
        let cutters = ShapeSet::new(cuts.iter().map(|cut| cut.cutter.clone()).collect(), self.segments);
        // A cutter that has left no part within it counts whole, which spares joining what it took from each brick.
        let mut has_spared_some = vec![false; cuts.len()];
        for part in element.parts().filter(|part| part.is_void() != element.kind().is_built()) {
            cutters.intersecting(&part.shape()).into_iter().for_each(|at| has_spared_some[at] = true);
        }
        let openings = Operands::new(self.opening_shapes(element), self.segments);
        let mut holes = Vec::new();
        for (cut, has_spared_some) in cuts.iter().zip(has_spared_some) {
            let cutter = Operands::new(vec![cut.cutter.clone()], self.segments);
            let parts = || cut.parts.iter().map(|&part| self.model.terminal(part).uncut_shape()).collect();
            for reached in if has_spared_some { parts() } else { vec![marked.clone()] } {
                let hole = cutter.apply(&reached, BooleanOp::Intersect, None)?.unwrap_or(reached);
                let beyond_openings = openings.apply(&hole, BooleanOp::Subtract, None)?;
                if !beyond_openings.as_ref().unwrap_or(&hole).is_empty() {
                    holes.push(hole);
                }
            }
        }
        Ok(Trimmed { shape: self.subtract(marked, holes.clone())?, holes })
    }

    fn opening_shapes(&self, host: Element) -> Vec<Shape> {
        if !host.kind().has_openings() {
            return Vec::new();
        }
        self.openings(host).map(|opening| opening.shape().clone()).collect()
    }

    fn subtract(&self, shape: &Shape, others: Vec<Shape>) -> Result<Shape> {
        if others.is_empty() {
            return Ok(shape.clone());
        }
        let left = Operands::new(others, self.segments).apply(shape, BooleanOp::Subtract, None)?;
        Ok(left.unwrap_or_else(|| shape.clone()))
    }

    /// To be called before bodies are asked for side by side, so that the threads do not each find them.
    pub fn find_openings(&self) {
        self.links();
    }

    fn links(&self) -> &Openings {
        if let Some(known) = self.openings.get() {
            return known;
        }
        let is_opening = |element: &Element| {
            element.kind().makes_openings()
                && element.shape().kind() == MeshKind::Solid
                && !element.record().is_discarded
        };
        let openings: Vec<_> = self.marked().filter(is_opening).collect();
        let set = ShapeSet::new(openings.iter().map(|opening| opening.shape().clone()).collect(), self.segments);
        let hosts: Vec<_> = self.standing().filter(|host| host.kind().has_openings() && host.has_body()).collect();
        let overlaps: Vec<_> = hosts.par_iter().with_min_len(64).map(|host| set.intersecting(host.shape())).collect();
        // A site's quantities are the same whether or not its neighbour is still in memory.
        let are_apart = |host: Element, opening: Element| {
            let [host, opening] = [host, opening].map(|one| self.model.site(one.marking().node));
            host.zip(opening).is_some_and(|(host, opening)| host != opening)
        };
        let mut links = Openings { of_host: FxHashMap::default(), hosts: FxHashMap::default() };
        for (host, overlapping) in hosts.iter().zip(overlaps) {
            for opening in overlapping.into_iter().map(|at| openings[at]).filter(|&one| !are_apart(*host, one)) {
                links.of_host.entry(host.id()).or_default().push(opening.id());
                let hosts = links.hosts.entry(opening.id()).or_default();
                let is_parent = opening.parent().is_some_and(|parent| parent.id() == host.id());
                hosts.insert(if is_parent { 0 } else { hosts.len() }, host.id());
            }
        }
        self.openings.get_or_init(|| links)
    }
}
