//! Placing the upright joints of one line.
//!
//! The pattern holds wherever it can. Near an end, a junction or a joint of the next course, the line takes the cheapest
//! way through: whole bricks cost nothing, cut ones a little, a short lap more, and a joint over a joint most of all.

use psm_geometry::Interval;
use psm_geometry::memory::{self, Need};
use rustc_hash::FxHashMap;

use crate::leaves::Lie;
use crate::patch::{Axis, EPSILON, distinct, key};
use crate::space::Space;
use crate::spec::{Pattern, Spec};

const CUT: f64 = 1.0;
/// A half, a three-quarter bat or a closer, whose offcut is likelier to be of use.
const USUAL_CUT: f64 = 0.9;
const SLIVER: f64 = 2.0;
/// For each joint that the pattern lacks, and each of the pattern's that is left out.
const OFF_PATTERN: f64 = 0.3;
/// The same more than a brick from both ends. If it were as cheap, a pier would change its bond to save two closers.
const BROKEN_BOND: f64 = 1.5;
/// A closer goes next to the quoin, never at the end.
const CLOSER_AT_AN_END: f64 = 2.5;
const SHORTEST_LAP: f64 = 5.0;
const WRONG_QUOIN: f64 = 20.0;
const STRAIGHT_JOINT: f64 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// A jamb, or the end of a wall.
    Free,
    /// It goes through a corner or a junction, and shows on the other wall's face.
    Corner,
    /// It stops a joint short of something else.
    Abutting,
}

/// What the faces of one course show.
#[derive(Default)]
pub struct Joints {
    /// The middles of the joints along each face.
    along: FxHashMap<[i64; 2], Vec<f64>>,
    /// How the bricks lie at each end that shows a joint between them.
    ends: FxHashMap<[i64; 3], Lie>,
}

fn faces(axis: Axis, v: Interval) -> [[i64; 2]; 2] {
    [v.from, v.to].map(|face| [axis.key(), key(face)])
}

impl Joints {
    /// On both faces of a wall.
    pub fn add(&mut self, axis: Axis, v: Interval, middles: &[f64], space: &Space) {
        for face in faces(axis, v) {
            let known = self.along.entry(face).or_default();
            space.copies().into_iter().for_each(|by| known.extend(middles.iter().map(|middle| middle + by)));
        }
    }

    /// To be called before they are looked up.
    pub fn sort(&mut self) {
        self.along.values_mut().for_each(|middles| middles.sort_by(f64::total_cmp));
    }

    pub fn within(&self, axis: Axis, u: Interval, v: Interval) -> impl Iterator<Item = f64> {
        faces(axis, v).into_iter().filter_map(|face| self.along.get(&face)).flat_map(move |middles| {
            middles[middles.partition_point(|&at| at < u.from)..].iter().copied().take_while(move |&at| at < u.to)
        })
    }

    pub fn add_end(&mut self, axis: Axis, u: f64, v: Interval, lie: Lie) {
        self.ends.insert([axis.key(), key(v.middle()), key(u)], lie);
    }

    pub fn end(&self, axis: Axis, u: f64, v: Interval) -> Option<Lie> {
        self.ends.get(&[axis.key(), key(v.middle()), key(u)]).copied()
    }
}

/// A line, with all that bears on its joints.
pub struct Task<'a> {
    pub spec: &'a Spec,
    pub span: Interval,
    pub thickness: f64,
    pub shortest: f64,
    pub pattern: &'a Pattern,
    /// The middles of the joints below and above, in order.
    pub avoided: &'a [f64],
    pub ends: [End; 2],
    /// How the last bricks may not lie, since that would show a joint over a joint.
    pub barred: [Option<Lie>; 2],
}

/// A place where a brick could start, with the cheapest way to get there.
struct Station {
    at: f64,
    is_in_pattern: bool,
    /// How many starts of the pattern are at it or before it.
    passed: usize,
    cost: f64,
    before: usize,
}

impl Task<'_> {
    /// The places of the bricks along the line.
    pub fn solve(&self) -> Vec<Interval> {
        let joint = self.spec.joint;
        let mut stations = self.stations();
        stations[0].cost = 0.0;
        for next in 1..stations.len() {
            let (done, [station, ..]) = stations.split_at_mut(next) else { break };
            let is_last = station.at > self.span.to + joint - EPSILON;
            let of_joint = if is_last { 0.0 } else { self.joint_cost(station) };
            for (at, start) in done.iter().enumerate().rev() {
                let length = station.at - joint - start.at;
                if length > self.spec.longest() + EPSILON {
                    break;
                } else if length > self.shortest - EPSILON {
                    let ends = [at == 0, is_last].into_iter().enumerate().filter(|(_, is_there)| *is_there);
                    let of_ends: f64 = ends.map(|(end, _)| self.end_cost(end, length)).sum();
                    let cost = start.cost + of_joint + of_ends + self.brick_cost(start, station, length);
                    // Noise must not choose between equal ways.
                    if cost < station.cost - 1e-5 {
                        (station.cost, station.before) = (cost, at);
                    }
                }
            }
        }
        let (mut bricks, mut end) = (Vec::new(), &stations[stations.len() - 1]);
        while end.at > self.span.from && end.cost.is_finite() {
            bricks.push(Interval::new(stations[end.before].at, end.at - joint));
            end = &stations[end.before];
        }
        bricks.reverse();
        bricks
    }

    /// Every quarter of a brick from the pattern, from both ends and from the joints to avoid, and the middle.
    fn stations(&self) -> Vec<Station> {
        let (lap, joint) = (self.spec.lap(), self.spec.joint);
        let (first, last) = (self.span.from, self.span.to + joint);
        drop(memory::reserve(((last - first) / lap) as usize, 3 * size_of::<Station>(), Need::Shapes));
        let starts = self.pattern.starts(Interval::new(first, last));
        let quarters = ((first - self.pattern.start) / lap) as i64..=((last - self.pattern.start) / lap) as i64;
        let quarters = quarters.map(|count| self.pattern.start + count as f64 * lap);
        let from_ends = (1..=8).flat_map(|count| [first + f64::from(count) * lap, last - f64::from(count) * lap]);
        let is_off_quarters = |at: &f64| ((at - self.pattern.start + EPSILON).rem_euclid(lap)) > 2.0 * EPSILON;
        let avoided = self.avoided.iter().map(|middle| middle + joint / 2.0).filter(is_off_quarters);
        let beside_joints = avoided.flat_map(|at| [at - lap, at + lap]);
        let places = starts.iter().copied().chain(quarters).chain(from_ends).chain(beside_joints);
        let places = places.chain([(first + last) / 2.0]).filter(|&at| first + EPSILON < at && at < last - EPSILON);
        let mut passed = 0;
        let station = |at: f64| {
            passed += starts[passed..].iter().take_while(|&&start| start < at + EPSILON).count();
            let is_in_pattern = passed > 0 && starts[passed - 1] > at - EPSILON;
            Station { at, is_in_pattern, passed, cost: f64::INFINITY, before: 0 }
        };
        [first].into_iter().chain(distinct(places)).chain([last]).map(station).collect()
    }

    fn joint_cost(&self, station: &Station) -> f64 {
        let (lap, joint) = (self.spec.lap(), self.spec.joint);
        let middle = station.at - joint / 2.0;
        let after = self.avoided.partition_point(|&other| other < middle);
        let nearest = self.avoided[after.saturating_sub(1)..].iter().take(2).map(|other| (other - middle).abs());
        let of_lap = match nearest.fold(f64::INFINITY, f64::min) {
            gap if gap > lap - EPSILON => 0.0,
            gap if gap < joint + 0.002 => STRAIGHT_JOINT,
            gap => OFF_PATTERN + SHORTEST_LAP * (lap - gap) / (lap - joint),
        };
        of_lap + if station.is_in_pattern { 0.0 } else { self.off_pattern(middle) }
    }

    fn off_pattern(&self, at: f64) -> f64 {
        let from_ends = (at - self.span.from).min(self.span.to - at);
        if from_ends > self.spec.length + self.spec.joint && !self.spec.is_ashlar() { BROKEN_BOND } else { OFF_PATTERN }
    }

    fn brick_cost(&self, start: &Station, next: &Station, length: f64) -> f64 {
        let (spec, left_out) = (self.spec, next.passed - start.passed - usize::from(next.is_in_pattern));
        let is = |other: f64| (length - other).abs() < EPSILON;
        let quarters = (length + spec.joint) / spec.lap();
        let own = match () {
            _ if start.is_in_pattern && next.is_in_pattern && left_out == 0 => 0.0,
            _ if spec.is_ashlar() => SLIVER * (1.0 - length / spec.height).max(0.0) + OFF_PATTERN,
            _ if is(spec.length) || is(spec.width()) && self.thickness > spec.length - EPSILON => 0.0,
            _ if quarters < 1.0 - EPSILON => CUT + SLIVER,
            _ if (quarters - quarters.round()).abs() < 1e-4 => USUAL_CUT,
            _ => CUT,
        };
        // Stretchers lie side by side, and each of them is cut.
        let is_doubled = length > spec.width() + EPSILON && self.thickness > spec.length - EPSILON;
        own * if is_doubled { 1.5 } else { 1.0 } + self.off_pattern(start.at + length / 2.0) * left_out as f64
    }

    fn end_cost(&self, end: usize, length: f64) -> f64 {
        let (spec, lie) = (self.spec, Lie::of(length, true, self.spec));
        let is_short = length < if spec.is_ashlar() { spec.height } else { spec.width() } - EPSILON;
        match self.ends[end] {
            End::Abutting => 0.0,
            _ => CLOSER_AT_AN_END * f64::from(is_short) + WRONG_QUOIN * f64::from(self.barred[end] == Some(lie)),
        }
    }
}
