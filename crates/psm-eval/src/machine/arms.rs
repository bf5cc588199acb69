//! Operations with arms: `comp`, `inset`, `setback` and `modify`.

use std::borrow::Cow;

use psm_geometry::memory::{self, Need, Reservation};
use psm_geometry::{Component, Corners, Edit, Shape};
use psm_model::Place;
use smallvec::{SmallVec, smallvec};

use super::random::Branch;
use super::{Here, Machine};
use crate::failure::{Located, Result};
use crate::ir::{Arms, ArmsKind};

/// In the order of the words that `inset` allows.
const CORNERS: [Corners; 3] = [Corners::Mitred, Corners::Start, Corners::End];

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
        let (span, [first, second]) = (arms.call.span, self.two_arguments(arms, here)?);
        let aligns = arms.kind != ArmsKind::Comp || second == 0.0;
        let (components, matching_arms) = if arms.kind == ArmsKind::Setback {
            self.set_back(arms, first, here)?
        } else {
            let _reservation = self.reserve_components(arms, first, here);
            let components = match arms.kind {
                ArmsKind::Inset => here.shape.inset(first, CORNERS[second as usize]),
                _ => here.shape.components(Arms::KINDS[first as usize], aligns, self.segments()),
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
        let (span, [kind, no_align]) = (arms.call.span, self.two_arguments(arms, here)?);
        let aligns = no_align == 0.0;
        let reservation = self.reserve_components(arms, kind, here);
        let (mut edit, components) =
            Edit::of_components(here.shape, Arms::KINDS[kind as usize], aligns, self.segments()).at(span)?;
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

    fn reserve_components(&self, arms: &Arms, kind: f64, here: &Here) -> Reservation {
        // Each component is a shape with a mesh of its own, and there are two edges to a face.
        let bytes_per_facet = match arms.kind {
            ArmsKind::Inset | ArmsKind::Setback => 2000,
            ArmsKind::Comp | ArmsKind::Modify => [900, 1300, 2400, 900][kind as usize],
        };
        memory::reserve(here.shape.form.facet_count(self.segments()), bytes_per_facet, Need::Facets)
    }

    fn two_arguments(&mut self, arms: &'a Arms, here: &Here) -> Result<[f64; 2]> {
        self.check_stack(arms.call.span)?;
        self.check_cancelled()?;
        self.builtin(&arms.call, here.shape, here, |call| {
            Ok([0, 1].map(|at| call.arguments().get(at).map_or(0.0, |one| one.number())))
        })
    }

    /// The arms choose among the edges first, and then among the parts of the inside.
    fn set_back(&mut self, arms: &'a Arms, distance: f64, here: &Here) -> Result<(Vec<Component>, Vec<Option<usize>>)> {
        let edges = here.shape.setback_edges().at(arms.call.span)?;
        let edge_arms = self.matching_arms(arms, &edges, here)?;
        let chosen: Vec<_> = edge_arms.iter().map(Option::is_some).collect();
        let setback = here.shape.setback(distance, &chosen).at(arms.call.span)?;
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
