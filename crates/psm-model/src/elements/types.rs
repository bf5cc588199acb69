//! Finding the doors, windows and furniture that are alike.

use std::sync::Arc;

use glam::DVec3;
use psm_geometry::Form;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Element, ElementId, ElementKind, Elements};
use crate::{AppearanceId, Symbol, tenths_of_a_millimetre};

pub(super) struct Types {
    /// For each element that is its parts, the first that is equal to it.
    firsts: FxHashMap<ElementId, ElementId>,
    /// `W1` and the like, for those firsts.
    numbered: FxHashMap<ElementId, String>,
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

    fn types(&self) -> &Types {
        if let Some(known) = self.types.get() {
            return known;
        }
        let assemblies: Vec<_> = self.standing().filter(|one| one.kind().is_built() && !one.has_body()).collect();
        let given: FxHashSet<&str> = assemblies.iter().map(|one| &*one.marking().type_name).collect();
        let mut types = Types { firsts: FxHashMap::default(), numbered: FxHashMap::default() };
        let (mut known, mut counts) = (FxHashMap::default(), FxHashMap::<char, u32>::default());
        for batch in assemblies.chunks(4096) {
            let likenesses: Vec<_> = batch.par_iter().map(|&element| Likeness::of(element)).collect();
            for (element, likeness) in batch.iter().zip(likenesses) {
                let first = *known.entry(likeness).or_insert(element.id());
                types.firsts.insert(element.id(), first);
                let needs_number = first == element.id() && element.marking().type_name.is_empty();
                if let Some(letter) = prefix(element.kind()).filter(|_| needs_number) {
                    let count = counts.entry(letter).or_default();
                    let mut names = std::iter::repeat_with(|| {
                        *count += 1;
                        format!("{letter}{count}")
                    });
                    types.numbered.extend(names.find(|name| !given.contains(&**name)).map(|name| (first, name)));
                }
            }
        }
        self.types.get_or_init(|| types)
    }
}

fn prefix(kind: ElementKind) -> Option<char> {
    match kind {
        ElementKind::Door => Some('D'),
        ElementKind::Window => Some('W'),
        _ => None,
    }
}
