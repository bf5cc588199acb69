//! Which elements a model has, once parts have been removed or selected.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::bodies::Openings;
use super::marks::Cut;
use super::types::Types;
use super::{Element, ElementId, ElementKind};
use crate::{Mark, Model, TerminalId};

/// The elements of a model, with what follows from their lying together. That is worked out when it is first asked for.
pub struct Elements<'a> {
    pub(super) model: &'a Model,
    pub(super) segments: u32,
    /// The position of the first that is looked at.
    first: usize,
    /// Whether something is left of each, from the first on.
    stands: Vec<bool>,
    /// Whether it also has a part among the terminals given.
    is_shown: Vec<bool>,
    /// Counted from 1 within each kind.
    numbers: Vec<u32>,
    pub(super) cuts: FxHashMap<ElementId, Vec<&'a Cut>>,
    pub(super) openings: OnceLock<Openings>,
    pub(super) types: OnceLock<Types>,
}

impl<'a> Elements<'a> {
    /// Those with a part among these terminals, and their containers. With all terminals, also those without parts.
    /// `segments` is the number of facets to the full turn.
    pub fn new(model: &'a Model, terminals: &[TerminalId], segments: u32) -> Self {
        let mut elements = Elements::since(model, Mark::default(), segments);
        if model.has_elements() && terminals.len() < model.terminals().count() {
            elements.is_shown.fill(false);
            for element in terminals.iter().filter_map(|&terminal| model.element_of(terminal)) {
                elements.is_shown[element.index()] = elements.stands[element.index()];
            }
            let mut is_shown = std::mem::take(&mut elements.is_shown);
            elements.spread_to_containers(&mut is_shown);
            elements.is_shown = is_shown;
        }
        elements
    }

    /// Those that were marked after the mark, as if there were no others.
    pub fn since(model: &'a Model, mark: Mark, segments: u32) -> Self {
        let mut cuts = FxHashMap::<_, Vec<_>>::default();
        for cut in &model.marks.cuts[mark.marks.cuts as usize..] {
            cuts.entry(cut.element).or_default().push(cut);
        }
        let (stands, is_shown, numbers, openings, types) = Default::default();
        let first = mark.marks.records as usize;
        let elements = Elements { model, segments, first, stands, is_shown, numbers, cuts, openings, types };
        let mut stands: Vec<_> = elements.marked().map(|element| is_standing(model, element)).collect();
        elements.spread_to_containers(&mut stands);
        let mut counts = FxHashMap::<ElementKind, u32>::default();
        let number = |(element, &stands): (Element, &bool)| {
            let count = counts.entry(element.kind()).or_default();
            *count += u32::from(stands);
            *count
        };
        let numbers = elements.marked().zip(&stands).map(number).collect();
        Elements { is_shown: stands.clone(), stands, numbers, ..elements }
    }

    /// In the order in which they were marked.
    pub fn iter(&self) -> impl Iterator<Item = Element<'a>> {
        self.marked().zip(&self.is_shown).filter_map(|(element, &is_shown)| is_shown.then_some(element))
    }

    /// Whether it is among [`Elements::iter`].
    pub fn contains(&self, element: ElementId) -> bool {
        self.is_shown.get(element.index().wrapping_sub(self.first)) == Some(&true)
    }

    /// How many were looked at, as a measure of the work.
    pub fn marked_count(&self) -> usize {
        self.stands.len()
    }

    /// `wall 3` for the third wall of the whole model. It is the same in every output.
    pub fn designation(&self, element: Element) -> String {
        format!("{} {}", element.kind().name(), self.numbers[element.id().index() - self.first])
    }

    /// For each kind, the last number that a designation has.
    pub fn last_numbers(&self) -> BTreeMap<ElementKind, u32> {
        self.marked().map(|element| element.kind()).zip(self.numbers.iter().copied()).collect()
    }

    /// Whatever became of them.
    pub(super) fn marked(&self) -> impl DoubleEndedIterator<Item = Element<'a>> + use<'a> {
        let model = self.model;
        (self.first..model.marks.records.len()).map(move |at| model.element(ElementId(at as u32)))
    }

    /// Shown or not.
    pub(super) fn standing(&self) -> impl Iterator<Item = Element<'a>> {
        self.marked().zip(&self.stands).filter_map(|(element, &stands)| stands.then_some(element))
    }

    /// Sets the flag of each container that holds a flagged element.
    fn spread_to_containers(&self, flags: &mut [bool]) {
        let mut holds_one = flags.to_vec();
        for element in self.marked().rev() {
            let at = element.id().index() - self.first;
            flags[at] |= holds_one[at] && element.kind().is_container();
            if let Some(parent) = element.parent().and_then(|parent| parent.id().index().checked_sub(self.first)) {
                holds_one[parent] |= holds_one[at];
            }
        }
    }
}

/// An element goes with its last part. An opening needs none, and so does one that never had any. Context has none.
fn is_standing(model: &Model, element: Element) -> bool {
    let never_had_parts = || element.parts_ever().all(|part| model.is_hidden(part.node()));
    !(element.record().is_discarded
        || element.shape().is_empty()
        || model.styles.get(element.marking().style).is_context())
        && (element.kind() == ElementKind::Opening || element.parts().next().is_some() || never_had_parts())
}
