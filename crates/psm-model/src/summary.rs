//! The bill of quantities.

use std::sync::Arc;

use indexmap::IndexMap;
use indexmap::map::Entry;
use psm_geometry::{Bounds, Measures, MeshKind};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::runs::{Run, for_each_run};
use crate::{Kind, Model, Report, StyleId, Sum, Symbol, TerminalId};

/// The quantities of some terminals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    /// How many they are.
    pub count: u64,
    /// In cubic metres.
    pub volume: Sum,
    /// In square metres: a solid's whole surface, or one side of a sheet.
    pub area: Sum,
}

impl Totals {
    /// One more terminal.
    #[inline]
    pub fn add(&mut self, volume: f64, area: f64) {
        self.count += 1;
        self.volume.add(volume);
        self.area.add(area);
    }

    #[inline(always)]
    fn add_many(&mut self, volume: f64, area: f64, count: u64) {
        if count == 1 {
            return self.add(volume, area);
        }
        self.count += count;
        [self.volume, self.area] = Sum::add_in_step([self.volume, self.area], [volume, area], count);
    }

    pub(crate) fn merge(&mut self, other: &Totals) {
        self.count += other.count;
        self.volume.merge(other.volume);
        self.area.merge(other.area);
    }
}

/// The terminals of one label and one kind.
#[derive(Clone, Debug, PartialEq)]
pub struct LabelTotals {
    /// The name of their rule or label.
    pub label: String,
    /// A label with several kinds has a row for each.
    pub kind: Kind,
    /// Of them all.
    pub totals: Totals,
}

/// The solids of one material.
#[derive(Clone, Debug, PartialEq)]
pub struct MaterialTotals {
    /// Its name.
    pub material: Arc<str>,
    /// Of them all.
    pub totals: Totals,
}

/// Labels, materials and reports come in the order in which they first occur.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    /// The box round all terminals, along the world's axes. Missing if there are none.
    pub bounds: Option<Bounds>,
    /// A row for each label and kind.
    pub labels: Vec<LabelTotals>,
    /// A row for each material that a solid has.
    pub materials: Vec<MaterialTotals>,
    /// Those of the whole run, whichever terminals are counted.
    pub reports: Vec<(String, Report)>,
}

/// Fixed, so that sums round the same way at any thread count.
const BATCH: usize = 1 << 14;

impl Summary {
    /// The quantities of some of a model's terminals. Context counts for nothing.
    pub fn new(model: &Model, terminals: &[TerminalId]) -> Summary {
        let batches: Vec<_> = terminals.par_chunks(BATCH).map(|batch| Tally::new(model, batch)).collect();
        let all = batches.into_iter().fold(Tally::new(model, &[]), Tally::merge);
        let name = |symbol| model.names.text(symbol).to_owned();
        let labels =
            all.labels.into_iter().map(|((label, kind), totals)| LabelTotals { label: name(label), kind, totals });
        let materials =
            all.materials.into_iter().map(|(material, totals)| MaterialTotals { material: material.clone(), totals });
        Summary {
            bounds: Some(all.bounds).filter(|bounds| !bounds.is_empty()),
            labels: labels.collect(),
            materials: materials.collect(),
            reports: model.reports.iter().map(|(&symbol, &report)| (name(symbol), report)).collect(),
        }
    }

    /// The quantities of all its terminals.
    pub fn of_all(model: &Model) -> Summary {
        Summary::new(model, &model.terminal_ids())
    }

    /// Over all labels.
    pub fn totals(&self, kind: Kind) -> Totals {
        let mut totals = Totals::default();
        self.labels.iter().filter(|row| row.kind == kind).for_each(|row| totals.merge(&row.totals));
        totals
    }
}

struct Tally<'a> {
    bounds: Bounds,
    labels: IndexMap<(Symbol, Kind), Totals, FxBuildHasher>,
    materials: IndexMap<&'a Arc<str>, Totals, FxBuildHasher>,
}

impl<'a> Tally<'a> {
    fn new(model: &'a Model, terminals: &[TerminalId]) -> Self {
        let mut tally = Tally { bounds: Bounds::EMPTY, labels: IndexMap::default(), materials: IndexMap::default() };
        let (mut last, mut rows) = (None, None);
        for_each_run(model, terminals, |Run { count, label, style, measures }| {
            let Measures { kind, volume, area, bounds } = measures;
            // Neighbours mostly belong to the same rows, so those are looked up only when something differs.
            if last != Some((label, style, kind)) {
                last = Some((label, style, kind));
                rows = (!model.styles.get(style).is_context()).then(|| tally.rows_of(model, label, style, kind));
            }
            let Some(rows) = rows else { return };
            tally.bounds = tally.bounds.join(bounds);
            tally.labels[rows.0].add_many(volume, area, count);
            if let Some(row) = rows.1 {
                tally.materials[row].add_many(volume, area, count);
            }
        });
        tally
    }

    /// The row of the label, and that of the material.
    #[inline(never)]
    fn rows_of(&mut self, model: &'a Model, label: Symbol, style: StyleId, kind: MeshKind) -> (usize, Option<usize>) {
        fn row<Key>(entry: Entry<Key, Totals>) -> usize {
            let row = entry.index();
            entry.or_default();
            row
        }
        let style = model.styles.get(style);
        let kind = Kind::of_mesh(kind, style.is_void);
        let material = model.styles.appearance(style.appearance).material.as_ref().filter(|_| kind == Kind::Solid);
        (row(self.labels.entry((label, kind))), material.map(|name| row(self.materials.entry(name))))
    }

    fn merge(mut self, other: Tally<'a>) -> Self {
        self.bounds = self.bounds.join(other.bounds);
        other.labels.iter().for_each(|(&key, totals)| self.labels.entry(key).or_default().merge(totals));
        other.materials.iter().for_each(|(&key, totals)| self.materials.entry(key).or_default().merge(totals));
        self
    }
}
