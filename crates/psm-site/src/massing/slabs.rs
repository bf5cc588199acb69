//! Parallel rows of slabs at one pitch.
//!
//! Of all directions and pitches, the rows are those that give the footprint with the least trimming. Where no rows
//! can, as on a winding site, further sets of rows fill what is left.

use glam::DVec2;
use psm_geometry::Interval;
use psm_geometry::planar::Polygon;

use super::brief::{Footprint, Trial, area_of};
use crate::oriented_box::OrientedBox;
use crate::outline::{Bearing, bearings};
use crate::plane::{angle_of, direction};
use crate::strips::{Obstacle, Strips};

const BEARINGS: usize = 6;
const MAX_SETS: usize = 10;
/// Further rows are not worth their disorder once this share of the footprint stands.
const ENOUGH: f64 = 0.9;
/// The ground before the first row and after the last, in pitches.
const MARGINS: [f64; 6] = [0.0, 0.03, 0.1, 0.2, 0.35, 0.5];
/// Places at which a row is measured, to each depth of a slab.
const PLACES_PER_DEPTH: f64 = 12.0;
/// A row is compared with those up to so many places away.
const GRAZING: usize = 5;

/// A slab that is shorter than this would be a stump.
pub(super) fn shortest(depth: f64) -> f64 {
    1.5 * depth
}

#[derive(Clone, Copy)]
pub(super) struct Slabs {
    pub depth: f64,
    pub length: f64,
    pub facing: Option<f64>,
}

impl Slabs {
    pub fn lay_out(self, parts: &[Polygon], trial: &Trial, mut obstacles: Vec<Obstacle>) -> Vec<Footprint> {
        // The large parts come last, to make up for what the small ones cannot hold.
        let mut parts: Vec<&Polygon> = parts.iter().collect();
        parts.sort_by(|a, b| a.area().total_cmp(&b.area()));
        let mut land: f64 = parts.iter().map(|part| part.area()).sum();
        let (mut slabs, mut left) = (Vec::new(), trial.footprint);
        let clearance = trial.clearance.max(self.depth);
        for part in parts {
            let share = left * (part.area() / land).min(1.0);
            let mut wanted = share;
            for _ in 0..MAX_SETS {
                let set = self.best_rows(part, wanted / self.depth, trial, &obstacles);
                wanted -= area_of(&set);
                let is_done = set.is_empty() || wanted <= (1.0 - ENOUGH) * share || (trial.should_stop)();
                let corners = set.iter().map(|slab| slab.polygon.outer.clone());
                obstacles.extend(corners.map(|corners| Obstacle { corners, clearance }));
                slabs.extend(set);
                if is_done {
                    break;
                }
            }
            (left, land) = (left - (share - wanted), land - part.area());
        }
        slabs
    }

    /// One set of parallel rows, whose slabs are together at most `wanted` long.
    fn best_rows(self, part: &Polygon, wanted: f64, trial: &Trial, obstacles: &[Obstacle]) -> Vec<Footprint> {
        if wanted < shortest(self.depth) {
            return Vec::new();
        }
        let candidates = self.directions(part).into_iter().filter_map(|Bearing { axis, support }| {
            let strips = Strips::new(part, axis, self.depth, trial.brief.setback, obstacles);
            let ground = Ground::measure(self, axis, strips, trial.brief.gap)?;
            let (merit, rows) = ground.best_rows(wanted, self.depth + trial.clearance.max(self.depth / 2.0))?;
            Some((merit * (1.0 + 0.2 * support), ground, rows))
        });
        let best = candidates.reduce(|best, other| if other.0 > best.0 + 1e-9 { other } else { best });
        best.map_or_else(Vec::new, |(_, ground, rows)| ground.slabs(rows, wanted))
    }

    /// Those along which the fronts, to their right, face as asked, or else to the south.
    fn directions(self, part: &Polygon) -> Vec<Bearing> {
        if let Some(facing) = self.facing {
            return vec![Bearing { axis: direction(facing).perp(), support: 1.0 }];
        }
        let both_ways = |Bearing { axis, support }| {
            [axis, axis.perp()].map(|axis| Bearing { axis: if axis.x < 0.0 { -axis } else { axis }, support })
        };
        bearings(std::slice::from_ref(part), BEARINGS).into_iter().flat_map(both_ways).collect()
    }
}

#[derive(Clone, Copy)]
struct Rows {
    first: f64,
    pitch: f64,
    count: usize,
}

impl Rows {
    fn places(self) -> impl Iterator<Item = f64> {
        (0..self.count).map(move |row| self.first + row as f64 * self.pitch)
    }
}

/// What a row, or several, can hold.
#[derive(Clone, Copy, Default)]
struct Capacity {
    length: f64,
    slabs: f64,
    /// How much longer it would be if it did not graze the boundary.
    missed: f64,
}

/// A part of the site, for rows in one direction.
struct Ground {
    kind: Slabs,
    axis: DVec2,
    strips: Strips,
    gap: f64,
    /// At equal steps over the range of the strips.
    capacities: Vec<Capacity>,
}

impl Ground {
    fn measure(kind: Slabs, axis: DVec2, strips: Strips, gap: f64) -> Option<Ground> {
        let range = Some(strips.range()).filter(|range| range.length() > -1e-9)?;
        let steps = (range.length() / kind.depth * PLACES_PER_DEPTH).ceil().max(1.0);
        let mut ground = Ground { kind, axis, strips, gap, capacities: Vec::new() };
        let capacity = |step: usize| {
            let row = ground.row(range.from + range.length() * step as f64 / steps);
            Capacity { length: row.iter().map(|slab| slab.length()).sum(), slabs: row.len() as f64, missed: 0.0 }
        };
        ground.capacities = (0..=steps as usize).map(capacity).collect();
        let lengths: Vec<f64> = ground.capacities.iter().map(|capacity| capacity.length).collect();
        for (at, capacity) in ground.capacities.iter_mut().enumerate() {
            let near = &lengths[at.saturating_sub(GRAZING)..lengths.len().min(at + GRAZING + 1)];
            capacity.missed = near.iter().copied().fold(0.0, f64::max) - capacity.length;
        }
        ground.capacities.iter().any(|capacity| capacity.length > 0.0).then_some(ground)
    }

    /// The slabs of a row. Those that would be too long are broken by paths that line up from row to row.
    fn row(&self, y: f64) -> Vec<Interval> {
        let (extent, least) = (self.strips.extent(), shortest(self.kind.depth));
        let bays = ((extent.length() + self.gap) / (self.kind.length + self.gap)).ceil();
        let bay = (extent.length() + self.gap) / bays;
        let mut slabs: Vec<Interval> = Vec::new();
        for mut run in self.strips.runs(y) {
            run.from = slabs.last().map_or(run.from, |before| run.from.max(before.to + self.gap));
            while run.length() > self.kind.length + 1e-9 {
                let path = extent.from + ((run.from + least + self.gap - extent.from) / bay).ceil() * bay - self.gap;
                let end = path.min(run.from + self.kind.length).min(run.to - least - self.gap).max(run.from + least);
                slabs.push(Interval::new(run.from, end));
                run.from = end + self.gap;
            }
            slabs.extend((run.length() >= least).then_some(run));
        }
        slabs
    }

    /// Judged by the worse of the two nearest places that were measured.
    fn capacity(&self, rows: Rows) -> Capacity {
        let (range, last) = (self.strips.range(), self.capacities.len() - 1);
        rows.places().fold(Capacity::default(), |sum, y| {
            let step = (y - range.from) / range.length().max(1e-9) * last as f64;
            let [below, above] = [step + 1e-6, step + 1.0 - 1e-6].map(|at| self.capacities[(at as usize).min(last)]);
            let row = if below.length < above.length { below } else { above };
            Capacity { length: sum.length + row.length, slabs: sum.slabs + row.slabs, missed: sum.missed + row.missed }
        })
    }

    fn best_rows(&self, wanted: f64, least_pitch: f64) -> Option<(f64, Rows)> {
        let (range, depth) = (self.strips.range(), self.kind.depth);
        let span = range.length().max(0.0);
        let mut best: Option<(f64, Rows)> = None;
        let mut consider = |rows: Rows, imbalance: f64| {
            let Capacity { length, slabs, missed } = self.capacity(rows);
            let (built, trimmed) = (length.min(wanted), (length - wanted).max(0.0));
            let crowding = if rows.count > 1 { (1.0 - (rows.pitch - depth) / (2.0 * depth)).max(0.0) } else { 0.0 };
            // Each end of a slab costs a little, so that few long ones win over many stumps.
            let merit = built * length / (length + depth * slabs + 0.5 * missed)
                * (1.0 - 0.2 * crowding - 0.02 * imbalance)
                / (1.0 + 0.4 * trimmed / wanted);
            if length > 0.0 && best.is_none_or(|(most, _)| merit > most + 1e-9) {
                best = Some((merit, rows));
            }
            length
        };
        let most = (span / least_pitch + 1e-9) as usize + 1;
        let longest = self.capacities.iter().map(|capacity| capacity.length).fold(0.0, f64::max);
        let mut count = ((wanted / longest) as usize).clamp(1, most);
        loop {
            let mut least = f64::INFINITY;
            for (before, after) in MARGINS.into_iter().flat_map(|before| MARGINS.map(|after| (before, after))) {
                let pitch = span / (count as f64 - 1.0 + before + after).max(1e-9);
                if count == 1 || pitch >= least_pitch {
                    let rows = Rows { first: range.from + before * pitch, pitch, count };
                    least = least.min(consider(rows, (before - after).abs()));
                }
            }
            if least > wanted && least.is_finite() {
                return best;
            }
            if count == most {
                break;
            }
            count = (count + 1 + count / 20).min(most);
        }
        // As close as rows may stand, and at every phase, since on a narrow site few places hold a row at all.
        let step = (span / (self.capacities.len() - 1) as f64).max(1e-9);
        for offset in (0..self.capacities.len()).map(|at| at as f64 * step).take_while(|&offset| offset < least_pitch) {
            let count = ((span - offset) / least_pitch + 1e-9) as usize + 1;
            consider(Rows { first: range.from + offset, pitch: least_pitch, count }, 1.0);
        }
        best
    }

    /// Shortened alike at both ends, until together they are at most `wanted` long.
    fn slabs(&self, rows: Rows, wanted: f64) -> Vec<Footprint> {
        let least = shortest(self.kind.depth);
        let mut slabs: Vec<(f64, Interval)> =
            rows.places().flat_map(|y| self.row(y).into_iter().map(move |run| (y, run))).collect();
        slabs.sort_by(|a, b| b.1.length().total_cmp(&a.1.length()));
        slabs.truncate((wanted / least) as usize);
        let mut excess = slabs.iter().map(|(_, run)| run.length()).sum::<f64>() - wanted;
        let trimmed = slabs.iter().enumerate().rev().map(|(longer, &(y, run))| {
            let trim = (excess / (longer + 1) as f64).min(run.length() - least).max(0.0);
            excess -= trim;
            let along = Interval::new(run.from + trim / 2.0, run.to - trim / 2.0);
            let plan = OrientedBox::spanning(self.axis, along, Interval::new(y, y + self.kind.depth));
            Footprint { polygon: plan.polygon(), angle: angle_of(self.axis) }
        });
        trimmed.collect()
    }
}
