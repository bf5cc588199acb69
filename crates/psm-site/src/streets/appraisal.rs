//! Judging a route for a street: what rules it strains, and how near it brings the blocks to their size.

use glam::DVec2;

use super::cell::{Cell, Place};
use super::dimensions::{Family, StreetRules};
use super::subdivision::EdgeKind;
use super::trace::Route;
use crate::Alignment;
use crate::path::{self, turn};

/// Beyond this many pitches, any depth divides well.
const FAR: f64 = 5.0;
/// A shallow block matters this much less at the boundary, where it holds only one row of lots.
const SINGLE_ROW: f64 = 0.3;

/// What each blemish costs, on the scale of a misfit: that of a block a third too deep is 0.08.
const TEE: f64 = 0.035;
const DEAD_END: f64 = 0.08;
const LEAST_GAIN: f64 = 0.02;
const RAGGED_END: f64 = 0.12;
const CRAMPED: f64 = 0.12;
const PER_LOG_LENGTH: f64 = 0.5;
const PER_SQUARED_SKEW: f64 = 0.15;
const PER_SQUARED_STRAY: f64 = 0.6;
const PER_SQUARED_TURN: f64 = 0.03;
/// Keeps cells compact, so that routes stay short and follow the field.
const PER_LOG_SLENDERNESS: f64 = 0.02;
/// Makes short streets halve a strip, so that few are needed.
const PER_LOG_AREA: f64 = 0.3;

/// The worst that a route does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Grade {
    Sound,
    /// Better than a block of nearly twice the size.
    Cramped,
    /// A short way out of the site, which is better only than a block of more than twice the size.
    Short,
    /// With little land beside it, or with a short dead end: worth while only on the way to much more land.
    Poor,
    /// Only where a road must be carried in, or streets must be joined.
    Forced,
}

impl Grade {
    /// By the least that a measure may be for a sound street, and for a cramped one.
    fn of(measure: f64, sound: f64, cramped: f64) -> Grade {
        match measure * (1.0 + 1e-9) {
            enough if enough >= sound => Grade::Sound,
            enough if enough >= cramped => Grade::Cramped,
            _ => Grade::Forced,
        }
    }
}

#[derive(Clone)]
pub(super) struct Proposal {
    pub route: Route,
    pub family: Family,
    pub grade: Grade,
    /// Lower is better.
    pub cost: f64,
    /// Whether the ground on its two sides fits the blocks better than it did as one.
    pub is_gain: bool,
    /// Its length, less the share that only takes land from the lots of other streets or has no land beside it.
    pub useful_length: f64,
}

impl Proposal {
    /// Where land is still far from any street, a long street that is cramped does more good than a short sound one.
    pub fn favouring_length(mut self) -> Proposal {
        if self.grade <= Grade::Cramped {
            self.cost -= PER_LOG_LENGTH * libm::log(self.useful_length);
        }
        if self.grade == Grade::Cramped {
            (self.grade, self.cost) = (Grade::Sound, self.cost + CRAMPED);
        }
        self
    }
}

pub(super) struct Appraiser<'a> {
    pub cell: &'a Cell<'a>,
    pub rules: &'a StreetRules,
    pub alignment: Alignment<'a>,
    /// Whether any roads are known. If so, a street that meets the boundary elsewhere is a dead end.
    pub has_roads: bool,
}

/// The square of the factor by which a depth misses `count` pitches, in the logarithm.
fn misfit_to(count: f64, pitches: f64) -> f64 {
    libm::log(pitches / count).powi(2)
}

/// The same for the nearest whole number of pitches.
pub(super) fn misfit(pitches: f64) -> f64 {
    misfit_to(pitches.floor().max(1.0), pitches).min(misfit_to(pitches.ceil().max(1.0), pitches))
}

impl Appraiser<'_> {
    /// None if it cannot be built at all.
    pub fn appraise(&self, route: Route, family: Family) -> Option<Proposal> {
        let (rules, points, length) = (self.rules, &route.points, path::length(&route.points));
        let last = points.len() - 1;
        let (start_grade, start_cost) = self.end(route.start, points[1] - points[0], length)?;
        let (end_grade, end_cost) = match route.end {
            Some(end) => self.end(end, points[last - 1] - points[last], length)?,
            None => (Grade::of(length, f64::INFINITY, 1.5 * rules.block_width), DEAD_END),
        };
        let (mut grade, mut cost) = (start_grade.max(end_grade), start_cost + end_cost);
        if let Some(area) = route.end.and_then(|end| self.cell.smaller_side([route.start, end], points)) {
            let (least, per_log_area) = if grade == Grade::Short { (0.6, PER_LOG_AREA) } else { (0.25, 0.0) };
            cost -= per_log_area * libm::log(area.max(f64::MIN_POSITIVE));
            grade = grade.max(Grade::of(area / rules.block_area(), 0.45_f64.max(least), least));
        }
        let turned: f64 = path::turns(points).map(f64::abs).sum();
        cost += PER_SQUARED_TURN * turned.powi(2) * (rules.block_length / length).min(1.0);
        cost += PER_SQUARED_STRAY * self.stray(points) / length.min(2.0 * rules.block_length);
        cost += PER_LOG_SLENDERNESS * libm::log(length * length / self.cell.area);
        let sides = self.sides(points, rules.pitch(family))?;
        grade = grade.max(sides.grade);
        if route.end.is_some_and(|end| self.cell.kind(end.segment).is_street()) {
            grade = grade.max(Grade::of(length, rules.junction_gap(), rules.junction_gap()));
        }
        let (is_gain, useful_length) = (sides.after + LEAST_GAIN < sides.before, sides.useful_length);
        Some(Proposal { route, family, grade, cost: cost + sides.after, is_gain, useful_length })
    }

    /// The square of its angle to the field, summed along its length.
    fn stray(&self, points: &[DVec2]) -> f64 {
        let of_step = |&[from, to]: &[DVec2; 2]| {
            turn(to - from, self.alignment.arm_near(from.midpoint(to), to - from)).powi(2) * from.distance(to)
        };
        path::evenly(points, 4.0 * self.rules.step()).array_windows().map(of_step).sum()
    }

    /// Whether a junction here would keep its distance from the others.
    pub fn allows_junction(&self, place: Place) -> bool {
        let square = self.cell.inward(place, self.rules.widest());
        self.end(place, square, f64::INFINITY).is_some_and(|(grade, _)| grade < Grade::Forced)
    }

    /// The grade and the cost of the junction or the way out that it makes at one end.
    fn end(&self, place: Place, heading: DVec2, length: f64) -> Option<(Grade, f64)> {
        let (cell, rules) = (self.cell, self.rules);
        let here = cell.landmark_at(place);
        if here.is_some_and(|landmark| !landmark.is_open) {
            return None;
        }
        let kind = cell.kind(place.segment);
        let skew = turn(cell.inward(place, rules.widest()), heading).abs();
        let mut grade = Grade::of(-skew, -0.5, if kind.is_street() { -0.8 } else { -1.0 });
        let mut cost = PER_SQUARED_SKEW * skew * skew;
        if !kind.is_street() {
            let is_entry = here.is_some();
            grade = grade.max(self.stub(kind, is_entry, length * libm::cos(skew)));
            if !is_entry && !self.leaves_cleanly(place.point, heading.normalize()) {
                (grade, cost) = (grade.max(Grade::Cramped), cost + RAGGED_END);
            }
            cost += if self.is_dead_end(kind, is_entry) { DEAD_END } else { 0.0 };
        }
        if here.is_none() {
            cost += if kind.is_street() { TEE } else { TEE / 2.0 };
            for landmark in cell.landmarks_near(place, rules.block_width).into_iter().flatten() {
                if landmark.distance < rules.widest() {
                    return None;
                }
                grade = grade.max(match landmark.node.rim.filter(|_| kind.is_street()) {
                    Some(rim) => self.stub(rim, landmark.node.entry.is_some(), landmark.distance),
                    None if landmark.node.streets == 1 && kind.is_street() => {
                        Grade::of(landmark.distance, rules.block_width, rules.block_width)
                    }
                    None => Grade::of(landmark.distance, rules.junction_gap(), rules.junction_gap()),
                });
            }
        }
        Some((grade, cost))
    }

    /// Whether both kerbs meet the boundary near this end, which they do not at a corner of the site.
    fn leaves_cleanly(&self, end: DVec2, inward: DVec2) -> bool {
        let width = self.rules.widest();
        [-0.55, 0.55].into_iter().all(|aside| {
            let start = end + (inward * 1.5 + inward.perp() * aside) * width;
            self.cell.segments.cast(start, -inward, 2.5 * width).is_some_and(|hit| hit.distance >= 0.5 * width)
        })
    }

    fn is_dead_end(&self, rim: EdgeKind, is_entry: bool) -> bool {
        !is_entry && (rim == EdgeKind::Hole || rim == EdgeKind::Boundary && self.has_roads)
    }

    /// Of a stretch of this length that ends on the rim of the site.
    fn stub(&self, rim: EdgeKind, is_entry: bool, length: f64) -> Grade {
        let (full, gap) = (self.rules.block_width, self.rules.junction_gap());
        match rim {
            EdgeKind::Hole if !is_entry => Grade::of(length, f64::INFINITY, full).min(Grade::Poor),
            _ if self.is_dead_end(rim, is_entry) => Grade::of(length, full, full).min(Grade::Poor),
            EdgeKind::Boundary if !is_entry => match Grade::of(length, full, 0.8 * full) {
                Grade::Forced if length >= full / 2.0 => Grade::Short,
                grade => grade,
            },
            _ => Grade::of(length, gap, gap),
        }
    }

    /// Measures the depth of the ground to the left and the right, all along. None if the street does not fit.
    fn sides(&self, points: &[DVec2], pitch: f64) -> Option<Sides> {
        let (cell, rules, distances) = (self.cell, self.rules, path::distances(points));
        let length = distances[points.len() - 1];
        let count = (length / (2.0 * rules.step())).ceil().max(2.0);
        let (mut grade, mut fills, mut useful) = (Grade::Sound, [0.0; 2], 0.01);
        let (mut before, mut after, mut total) = (0.0, 0.0, 0.0);
        for sample in 0..count as usize {
            let distance = (sample as f64 + 0.5) / count * length;
            let (segment, point) = path::locate(points, &distances, distance);
            let left = (points[segment + 1] - points[segment]).normalize().perp();
            let depths = [left, -left].map(|across| self.depth(point, across, pitch));
            let whole = depths[0].pitches + depths[1].pitches;
            before += whole * misfit_to(1.0, whole);
            after += depths[0].pitches * depths[0].misfit + depths[1].pitches * depths[1].misfit;
            total += whole;
            fills = [fills[0] + depths[0].fill, fills[1] + depths[1].fill];
            useful += (depths[0].new_land + depths[1].new_land).max(0.0) / 2.0;

            let clearance = cell.segments.nearest(point).map_or(f64::INFINITY, |hit| hit.distance);
            let from_end = distance.min(length - distance);
            let [sound, cramped] = [(0.42, 0.6), (0.15, 0.35)].map(|(of_block, of_end)| {
                (of_block * rules.block_width).max(0.65 * rules.width).min(of_end * from_end)
            });
            if clearance < (0.4 * rules.width).min(0.1 * from_end) {
                return None;
            }
            grade = grade.max(Grade::of(clearance, sound, cramped));
        }
        let grade = grade.max(Grade::of(fills[0].min(fills[1]) / count, 0.72, 0.47).min(Grade::Poor));
        Some(Sides { grade, before: before / total, after: after / total, useful_length: useful / count * length })
    }

    fn depth(&self, point: DVec2, across: DVec2, pitch: f64) -> Depth {
        let Some(hit) = self.cell.segments.cast(point, across, FAR * pitch) else {
            return Depth { pitches: FAR, fill: FAR, misfit: 0.0, new_land: 1.0 };
        };
        let (kind, rows) = (self.cell.kind(hit.segment), 2.0 * hit.distance / self.rules.pitch(Family::Long));
        // The boundary counts as if a street lay just outside.
        let pitches = (hit.distance + if kind.is_street() { 0.0 } else { self.rules.width / 2.0 }) / pitch;
        if matches!(kind, EdgeKind::Street(_) | EdgeKind::Roadside) {
            return Depth { pitches, fill: pitches, misfit: misfit(pitches), new_land: (2.0 * rows - 3.0).min(1.0) };
        }
        let misfit = misfit(pitches) * if pitches < 1.0 { SINGLE_ROW } else { 1.0 };
        Depth { pitches, fill: 1.3 * pitches, misfit, new_land: rows.min(1.0) }
    }
}

/// The ground on one side of a street, at one point.
struct Depth {
    pitches: f64,
    /// The share of the depth that a block should have there.
    fill: f64,
    misfit: f64,
    /// 1 if there is room for a row of lots; down to below 0 where that row would be taken from another street.
    new_land: f64,
}

/// The misfits are means, by area.
struct Sides {
    grade: Grade,
    before: f64,
    after: f64,
    useful_length: f64,
}
