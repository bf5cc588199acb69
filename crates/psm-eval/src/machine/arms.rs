//! Operations with arms: `comp`, `inset`, `setback` and `modify`.

use std::borrow::Cow;

use psm_geometry::memory::{self, Need, Reservation};
use psm_geometry::{Component, ComponentKind, Edit, Shape};
use psm_model::Place;
use smallvec::{SmallVec, smallvec};

use super::ir::{Arms, ArmsKind, ArmsOptions};
use super::random::Branch;
use super::{Here, Machine};
use crate::failure::{Located, Result};

/// One piece: the arm that takes it, and the components that it is made of.
struct ArmPiece {
    arm: usize,
    components: SmallVec<[usize; 1]>,
}

/// A shape taken apart and shared out.
struct Distribution {
    components: Vec<Component>,
    pieces: Vec<ArmPiece>,
    aligns: bool,
}

impl<'a> Machine<'a> {
    #[inline(never)]
    pub(super) fn distribute(&mut self, arms: &'a Arms, here: &Here) -> Result<()> {
        let span = arms.call.span;
        let options @ ArmsOptions { components: kind, aligns, distance, corners, .. } =
            self.arms_options(arms, here)?;
        let (components, matching_arms) = if arms.kind == ArmsKind::Setback {
            self.set_back(arms, &options, here)?
        } else {
            let _reservation = self.reserve_components(arms, kind, here);
            let components = match (arms.kind, corners) {
                (ArmsKind::Inset, Some(corners)) => here.shape.inset(distance, corners),
                (ArmsKind::Inset, None) => here.shape.inset_apart(distance),
                _ => here.shape.components(kind, aligns, self.segments()),
            };
            let components = components.at(span)?;
            let matching_arms = self.matching_arms(arms, &components, here)?;
            (components, matching_arms)
        };
        let distribution = Distribution { components, pieces: pieces(arms, &matching_arms), aligns };
        self.check_shape_budget(distribution.pieces.len() as u64, span)?;
        self.for_each_piece(arms, &distribution, here, |machine, piece, here| {
            machine.chain(&arms.arms[piece.arm].chain, 0, 0, &mut { *here })
        })
    }

    pub(super) fn modify(&mut self, arms: &'a Arms, here: &Here) -> Result<Shape> {
        let span = arms.call.span;
        let ArmsOptions { components: kind, aligns, .. } = self.arms_options(arms, here)?;
        let reservation = self.reserve_components(arms, kind, here);
        let (mut edit, components) = Edit::of_components(here.shape, kind, aligns, self.segments()).at(span)?;
        drop(reservation);
        let block = self.random.next_block();
        let outer = std::mem::replace(&mut self.random, block);
        let matching_arms = self.matching_arms(arms, &components, here)?;
        let distribution = Distribution { components, pieces: pieces(arms, &matching_arms), aligns };
        self.for_each_piece(arms, &distribution, here, |machine, piece, here| {
            edit.replace(&piece.components, machine.terminals_of(&arms.arms[piece.arm].chain, here)?);
            Ok(())
        })?;
        self.random = outer;
        self.note_location(span, here.node);
        let _reservation = self.reserve_components(arms, kind, here);
        edit.finish().at(span)
    }

    fn reserve_components(&self, arms: &Arms, kind: ComponentKind, here: &Here) -> Reservation {
        match arms.kind {
            ArmsKind::Inset | ArmsKind::Setback => {
                memory::reserve(here.shape.form.facet_count(self.segments()), 2000, Need::Facets)
            }
            _ => room_for_components(here.shape, kind, self.segments()),
        }
    }

    fn arms_options(&mut self, arms: &'a Arms, here: &Here) -> Result<ArmsOptions> {
        self.check_stack(arms.call.span)?;
        self.check_cancelled()?;
        self.builtin(&arms.call, here.shape, here, arms.options)
    }

    /// The arms choose among the edges first, and then among the parts of the inside.
    fn set_back(
        &mut self,
        arms: &'a Arms,
        options: &ArmsOptions,
        here: &Here,
    ) -> Result<(Vec<Component>, Vec<Option<usize>>)> {
        let reservation = self.reserve_components(arms, options.components, here);
        let edges = here.shape.setback_edges().at(arms.call.span)?;
        drop(reservation);
        let edge_arms = self.matching_arms(arms, &edges, here)?;
        let distance = |(edge, arm): (&Component, &Option<usize>)| {
            let own = options.sides.iter().flatten().find(|(side, _)| edge.selectors.contains(*side));
            own.map(|&(_, distance)| distance).or(arm.map(|_| options.distance)).unwrap_or(0.0)
        };
        // The last has no edge. It is there to be refused if it is negative, even when no arm selects an edge.
        let distances: Vec<_> = edges.iter().zip(&edge_arms).map(distance).chain([options.distance]).collect();
        let setback = here.shape.setback_each(&distances).at(arms.call.span)?;
        let strips = setback.strips.into_iter();
        let (mut components, mut matching_arms): (Vec<_>, Vec<_>) = strips
            .map(|(edge, shape)| (Component { shape, selectors: edges[edge].selectors }, edge_arms[edge]))
            .unzip();
        matching_arms.extend(self.matching_arms(arms, &setback.inside, here)?);
        components.extend(setback.inside);
        Ok((components, matching_arms))
    }

    /// For each component, the first arm whose selector matches it.
    fn matching_arms(&mut self, arms: &'a Arms, components: &[Component], here: &Here) -> Result<Vec<Option<usize>>> {
        self.spend(components.len() as u64, arms.call.span)?;
        self.lint_arms(arms, components, here);
        let (outer, mut matching_arms) = (self.random, vec![None; components.len()]);
        for (index, component) in components.iter().enumerate() {
            self.random = outer.branch(Branch::Selector, index);
            let place = Place { index: index as u32, count: components.len() as u32, cycle: 0 };
            let candidate = Here { selectors: component.selectors, ..here.with_piece(&component.shape, place) };
            for (position, arm) in arms.arms.iter().enumerate() {
                if self.truth(&arm.selector, &candidate)? {
                    matching_arms[index] = Some(position);
                    break;
                }
            }
        }
        self.random = outer;
        Ok(matching_arms)
    }

    fn for_each_piece(
        &mut self,
        arms: &'a Arms,
        Distribution { components, pieces, aligns }: &Distribution,
        here: &Here,
        mut derive: impl FnMut(&mut Self, &ArmPiece, &Here) -> Result<()>,
    ) -> Result<()> {
        let outer = self.random;
        for (index, piece) in (0..).zip(pieces) {
            let shape = if let [only] = piece.components[..] {
                Cow::Borrowed(&components[only].shape)
            } else {
                let parts: Vec<_> = piece.components.iter().map(|&at| &components[at].shape).collect();
                Cow::Owned(here.shape.merge_components(&parts, *aligns, self.segments()).at(arms.call.span)?)
            };
            if !shape.is_empty() {
                self.random = outer.branch(Branch::Piece, piece.components[0]);
                let place = Place { index, count: pieces.len() as u32, cycle: 0 };
                derive(self, piece, &Here { start: &shape, ..here.with_piece(&shape, place) })?;
            }
        }
        self.random = outer;
        Ok(())
    }
}

/// In the order of their first components.
fn pieces(arms: &Arms, matching_arms: &[Option<usize>]) -> Vec<ArmPiece> {
    let mut pieces: Vec<ArmPiece> = Vec::new();
    let mut merged: Vec<Option<usize>> = vec![None; arms.arms.len()];
    for (component, arm) in matching_arms.iter().enumerate().filter_map(|(at, arm)| Some((at, (*arm)?))) {
        match merged[arm] {
            Some(piece) => pieces[piece].components.push(component),
            None => {
                merged[arm] = arms.arms[arm].merges.then_some(pieces.len());
                pieces.push(ArmPiece { arm, components: smallvec![component] });
            }
        }
    }
    pieces
}

/// Each component is a shape with a mesh of its own, and there are two edges to a face.
pub fn room_for_components(shape: &Shape, kind: ComponentKind, segments: u32) -> Reservation {
    let bytes_per_facet = match kind {
        ComponentKind::Face | ComponentKind::Vertex => 900,
        ComponentKind::Edge => 1300,
        ComponentKind::FaceEdge => 2400,
    };
    memory::reserve(shape.form.facet_count(segments), bytes_per_facet, Need::Facets)
}
