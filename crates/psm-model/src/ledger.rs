//! The quantities of many models, added up without keeping the models.

use std::sync::Arc;

use glam::DVec3;
use indexmap::IndexMap;
use psm_geometry::{Bounds, Result};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::elements::ElementTally;
use crate::schedule::ScheduleTally;
use crate::{Elements, Kind, LabelTotals, MaterialTotals, Model, Quantities, Report, Summary, TerminalId, Totals};

type Rows<Key, Value> = IndexMap<Key, Value, FxBuildHasher>;

/// Merged in the order of their sites, ledgers give the [`Quantities`] of one model with all those sites.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ledger {
    /// The least and the greatest corner.
    bounds: Option<[DVec3; 2]>,
    labels: Rows<(String, Kind), Totals>,
    materials: Rows<Arc<str>, Totals>,
    reports: Rows<String, Report>,
    elements: ElementTally,
    schedules: Rows<Arc<str>, ScheduleTally>,
}

impl Ledger {
    /// As [`Quantities::new`].
    pub fn new(model: &Model, terminals: &[TerminalId], segments: u32) -> Result<Ledger> {
        let Summary { bounds, labels, materials, reports } = Summary::new(model, terminals);
        Ok(Ledger {
            bounds: bounds.map(|bounds| [bounds.min, bounds.max]),
            labels: labels.into_iter().map(|row| ((row.label, row.kind), row.totals)).collect(),
            materials: materials.into_iter().map(|row| (row.material, row.totals)).collect(),
            reports: reports.into_iter().collect(),
            elements: Elements::new(model, terminals, segments).tally()?,
            schedules: model.schedule_tallies().map(|(name, tally)| (name.clone(), tally)).collect(),
        })
    }

    /// Adds what was derived after all that it holds.
    pub fn merge(&mut self, later: Ledger) {
        let both = self.bounds.zip(later.bounds).map(|(own, later)| [own[0].min(later[0]), own[1].max(later[1])]);
        self.bounds = both.or(self.bounds).or(later.bounds);
        later.labels.into_iter().for_each(|(key, totals)| self.labels.entry(key).or_default().merge(&totals));
        later.materials.into_iter().for_each(|(key, totals)| self.materials.entry(key).or_default().merge(&totals));
        later.reports.into_iter().for_each(|(name, report)| self.reports.entry(name).or_default().merge(&report));
        later.schedules.into_iter().for_each(|(name, tally)| self.schedules.entry(name).or_default().merge(tally));
        self.elements.merge(later.elements);
    }

    /// Takes the reports of a model in place of its own, for `after`, which adds to those of all sites.
    pub fn replace_reports(&mut self, model: &Model) {
        self.reports = Summary::new(model, &[]).reports.into_iter().collect();
    }

    /// All that it holds so far.
    pub fn quantities(&self) -> Quantities {
        let labels = self.labels.iter().map(|((label, kind), &totals)| LabelTotals {
            label: label.clone(),
            kind: *kind,
            totals,
        });
        let materials = self.materials.iter().map(|(name, &totals)| MaterialTotals { material: name.clone(), totals });
        let pieces = Summary {
            bounds: self.bounds.map(|[min, max]| Bounds { min, max }),
            labels: labels.collect(),
            materials: materials.collect(),
            reports: self.reports.clone().into_iter().collect(),
        };
        let schedules = self.schedules.iter().map(|(name, tally)| tally.schedule(name)).collect();
        Quantities { elements: self.elements.totals(), pieces, schedules }
    }
}
