//! Adding up the elements of each kind and type, over one model or over many.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use psm_geometry::Result;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::types::TypeNumbers;
use super::{ElementKind, Elements};
use crate::Sum;

/// The elements of one kind and one type.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ElementTotals {
    /// What they are.
    pub kind: ElementKind,
    /// See [`Elements::type_name`]. It may be empty.
    pub type_name: String,
    /// How many they are.
    pub count: u64,
    /// See [`Elements::amounts`].
    pub volume: Option<f64>,
    /// See [`Elements::amounts`].
    pub area: Option<f64>,
}

/// Totals that can still be added to. Doors and windows get their numbers last, so that equal ones share theirs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ElementTally {
    rows: IndexMap<(ElementKind, Type), Amounts, FxBuildHasher>,
    given: FxHashSet<Arc<str>>,
    /// In the order of their numbers. Those outside a selection count too.
    unnamed: IndexSet<(ElementKind, u64), FxBuildHasher>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Type {
    Named(Arc<str>),
    /// By the digest of its likeness.
    Unnamed(u64),
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Amounts {
    count: u64,
    /// The volume and the area.
    sums: [Option<Sum>; 2],
}

impl Elements<'_> {
    /// A row for each kind and type, by kind and then in the order of first use.
    pub fn totals(&self) -> Result<Vec<ElementTotals>> {
        Ok(self.tally()?.totals())
    }

    pub(crate) fn tally(&self) -> Result<ElementTally> {
        let all: Vec<_> = self.iter().collect();
        self.find_openings();
        let amounts = all.par_iter().map(|&element| Ok(self.amounts(element, &self.body(element)?)));
        let mut tally = ElementTally { given: self.types().given.clone(), ..ElementTally::default() };
        let mut digests = FxHashMap::default();
        for (first, digest) in self.numbered_types() {
            digests.insert(first.id(), digest);
            tally.unnamed.insert((first.kind(), digest));
        }
        for (&element, amounts) in all.iter().zip(amounts.collect::<Result<Vec<_>>>()?) {
            let named = || Type::Named(element.marking().type_name.clone());
            let of_type = digests.get(&self.first_alike(element).id()).copied().map_or_else(named, Type::Unnamed);
            let row = tally.rows.entry((element.kind(), of_type)).or_default();
            row.count += 1;
            for (sum, amount) in row.sums.iter_mut().zip(amounts) {
                amount.into_iter().for_each(|amount| sum.get_or_insert_default().add(amount));
            }
        }
        Ok(tally)
    }
}

impl ElementTally {
    pub fn merge(&mut self, later: ElementTally) {
        self.given.extend(later.given);
        self.unnamed.extend(later.unnamed);
        for (key, Amounts { count, sums }) in later.rows {
            let row = self.rows.entry(key).or_default();
            row.count += count;
            for (own, sum) in row.sums.iter_mut().zip(sums) {
                sum.into_iter().for_each(|sum| own.get_or_insert_default().merge(sum));
            }
        }
    }

    pub fn totals(&self) -> Vec<ElementTotals> {
        let mut numbers = TypeNumbers::avoiding(&self.given);
        let numbered: FxHashMap<_, _> =
            self.unnamed.iter().filter_map(|&(kind, digest)| Some((digest, numbers.next(kind)?))).collect();
        let row = |((kind, of_type), Amounts { count, sums }): (&(ElementKind, Type), &Amounts)| {
            let type_name = match of_type {
                Type::Named(name) => name.to_string(),
                Type::Unnamed(digest) => numbered.get(digest).cloned().unwrap_or_default(),
            };
            let [volume, area] = sums.map(|sum| sum.map(Sum::value));
            ElementTotals { kind: *kind, type_name, count: *count, volume, area }
        };
        let mut rows: Vec<_> = self.rows.iter().map(row).collect();
        rows.sort_by_key(|row| row.kind);
        rows
    }
}
