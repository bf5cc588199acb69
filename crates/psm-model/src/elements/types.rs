//! Finding the doors, windows and furniture that are alike.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use glam::DVec3;
use indexmap::IndexMap;
use psm_geometry::Form;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Element, ElementId, ElementKind, Elements};
use crate::{AppearanceId, Model, Symbol, tenths_of_a_millimetre};

pub(super) struct Types {
    /// For each element that is its parts, the first that is equal to it.
    firsts: FxHashMap<ElementId, ElementId>,
    /// `W1` and the like, for those firsts.
    numbered: IndexMap<ElementId, String, FxBuildHasher>,
    /// The names that the program has given to types, which no number may take.
    pub given: FxHashSet<Arc<str>>,
}

/// An element's size, and each solid part's label, look, extent, centroid and amounts, all in its own axes.
#[derive(PartialEq, Eq, Hash)]
struct Likeness {
    kind: ElementKind,
    type_name: Arc<str>,
    size: [i64; 3],
    parts: Vec<(Symbol, AppearanceId, [[i64; 3]; 4])>,
}

impl Likeness {
    fn of(element: Element) -> Likeness {
        // The pieces of a ring share its axes, and differ in their angles.
        let own = &element.marking().shape;
        let turn = if let Form::Cylindrical(ring) = &own.form { ring.theta.from } else { 0.0 };
        let (frame, rounded) =
            (element.frame().rotated(DVec3::Y * turn), |vector: DVec3| vector.to_array().map(tenths_of_a_millimetre));
        let parts = element.solids().map(|part| {
            let shape = part.shape();
            let bounds = shape.bounds_in(&frame);
            let amounts = DVec3::new(libm::cbrt(shape.volume()), shape.area().sqrt(), 0.0);
            let numbers = [bounds.min, bounds.max, frame.to_local(shape.centroid()), amounts];
            (part.symbol(), part.appearance_id(), numbers.map(rounded))
        });
        let mut parts: Vec<_> = parts.collect();
        parts.sort_unstable();
        let marking = element.marking();
        Likeness {
            kind: marking.kind,
            type_name: marking.type_name.clone(),
            size: rounded(if turn == 0.0 { own.size() } else { own.bounds_in(&frame).size() }),
            parts,
        }
    }

    /// Equal for equal likenesses in any two models, whose labels and looks have numbers of their own.
    fn digest(&self, model: &Model) -> u64 {
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        let parts = self.parts.iter().map(|&(label, look, numbers)| {
            hasher.hash_one((model.names.text(label), model.styles.appearance(look), numbers))
        });
        let mut parts: Vec<_> = parts.collect();
        parts.sort_unstable();
        hasher.hash_one((self.kind, &self.type_name, self.size, parts))
    }
}

impl<'a> Elements<'a> {
    /// The type that it was given. Doors and windows without one are `D1`, `W1` and so on, equal ones alike.
    pub fn type_name(&self, element: Element<'a>) -> &str {
        let given = &*element.marking().type_name;
        if !given.is_empty() || prefix(element.kind()).is_none() {
            return given;
        }
        self.types().numbered.get(&self.first_alike(element).id()).map_or(given, String::as_str)
    }

    /// The first element with the same kind, type, size and parts. One with a body is only like itself.
    pub fn first_alike(&self, element: Element<'a>) -> Element<'a> {
        self.types().firsts.get(&element.id()).map_or(element, |&first| self.model.element(first))
    }

    /// The first element of each type that has only a number, in the order of those, with a digest of its likeness.
    pub(super) fn numbered_types(&self) -> impl Iterator<Item = (Element<'a>, u64)> {
        let firsts = self.types().numbered.keys().map(|&first| self.model.element(first));
        firsts.map(|first| (first, Likeness::of(first).digest(self.model)))
    }

    pub(super) fn types(&self) -> &Types {
        if let Some(known) = self.types.get() {
            return known;
        }
        let assemblies: Vec<_> = self.standing().filter(|one| one.kind().is_built() && !one.has_body()).collect();
        let given = assemblies.iter().map(|one| one.marking().type_name.clone()).collect();
        let (mut firsts, mut numbered) = (FxHashMap::default(), IndexMap::default());
        let (mut known, mut numbers) = (FxHashMap::default(), TypeNumbers::avoiding(&given));
        for batch in assemblies.chunks(4096) {
            let likenesses: Vec<_> = batch.par_iter().map(|&element| Likeness::of(element)).collect();
            for (element, likeness) in batch.iter().zip(likenesses) {
                let first = *known.entry(likeness).or_insert(element.id());
                firsts.insert(element.id(), first);
                if first == element.id() && element.marking().type_name.is_empty() {
                    numbered.extend(numbers.next(element.kind()).map(|name| (first, name)));
                }
            }
        }
        self.types.get_or_init(|| Types { firsts, numbered, given })
    }
}

/// Hands out `D1`, `W1`, `W2` and so on.
pub(super) struct TypeNumbers<'a> {
    given: &'a FxHashSet<Arc<str>>,
    counts: FxHashMap<char, u32>,
}

impl<'a> TypeNumbers<'a> {
    pub fn avoiding(given: &'a FxHashSet<Arc<str>>) -> Self {
        TypeNumbers { given, counts: FxHashMap::default() }
    }

    /// Missing for a kind that is not numbered.
    pub fn next(&mut self, kind: ElementKind) -> Option<String> {
        let letter = prefix(kind)?;
        let count = self.counts.entry(letter).or_default();
        let mut names = std::iter::repeat_with(|| {
            *count += 1;
            format!("{letter}{count}")
        });
        names.find(|name| !self.given.contains(&**name))
    }
}

fn prefix(kind: ElementKind) -> Option<char> {
    match kind {
        ElementKind::Door => Some('D'),
        ElementKind::Window => Some('W'),
        _ => None,
    }
}
