//! The streets as a graph: junctions and ways out, and the stretches between them.

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::dimensions::StreetRules;
use super::subdivision::{EdgeKind, Node, Subdivision};
use crate::path;
use crate::plane::angle_of;

/// A stretch that strays no more than this share of a block's width from its chord is built straight.
const STRAIGHTENED: f64 = 0.08;

pub(super) struct Network {
    pub junctions: Vec<Junction>,
    pub stretches: Vec<Stretch>,
}

/// With only one arm, it is where a street leaves the site or ends.
pub(super) struct Junction {
    pub point: DVec2,
    /// Anticlockwise.
    pub arms: Vec<Arm>,
    /// What it lies on, unless it is inside the site.
    pub rim: Option<EdgeKind>,
    /// Whether an existing road arrives there.
    pub is_entry: bool,
}

/// One end of a stretch.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Arm {
    pub stretch: usize,
    /// 0 for its start, and 1 for its end.
    pub end: usize,
}

pub(super) struct Stretch {
    pub junctions: [usize; 2],
    pub points: Vec<DVec2>,
    pub is_main: bool,
    /// Whether it leads nowhere. If so, that is at its end.
    pub is_dead_end: bool,
}

impl Network {
    pub fn new(plan: &Subdivision, rules: &StreetRules) -> Network {
        let is_junction = |node: &Node| node.streets != 2 || node.rim.is_some();
        let mut network = Network { junctions: Vec::new(), stretches: Vec::new() };
        let (mut numbers, mut is_walked) = (FxHashMap::default(), vec![false; plan.edges.len()]);
        for first in 0..plan.edges.len() {
            if is_walked[first] || !plan.edges[first].kind.is_street() || !is_junction(plan.start(first)) {
                continue;
            }
            let (mut points, mut last) = (plan.ends(first).to_vec(), first);
            while !is_junction(plan.start(last ^ 1)) {
                last = plan.edges[last].next;
                points.push(plan.ends(last)[1]);
            }
            is_walked[last ^ 1] = true;
            let stretch = network.stretches.len();
            let junctions = [(0, first), (1, last ^ 1)].map(|(end, edge)| {
                let number = *numbers.entry(plan.edges[edge].from).or_insert_with(|| {
                    network.junctions.push(Junction::new(plan.start(edge)));
                    network.junctions.len() - 1
                });
                network.junctions[number].arms.push(Arm { stretch, end });
                number
            });
            network.stretches.push(Stretch {
                junctions,
                points: straightened(&points, rules),
                is_main: false,
                is_dead_end: false,
            });
        }
        network.mark_dead_ends();
        for at in 0..network.junctions.len() {
            let mut arms = std::mem::take(&mut network.junctions[at].arms);
            arms.sort_by(|&a, &b| angle_of(network.heading(a)).total_cmp(&angle_of(network.heading(b))));
            network.junctions[at].arms = arms;
        }
        network
    }

    /// The boundary leads somewhere, unless it is known where the roads are.
    fn mark_dead_ends(&mut self) {
        let has_roads = self.junctions.iter().any(Junction::meets_road);
        for at in 0..self.junctions.len() {
            let junction = &self.junctions[at];
            let leads_on = junction.meets_road() || junction.rim == Some(EdgeKind::Boundary) && !has_roads;
            let (&[Arm { stretch, end }], false) = (&junction.arms[..], leads_on) else { continue };
            let line = &mut self.stretches[stretch];
            line.is_dead_end = true;
            if end == 0 {
                line.points.reverse();
                line.junctions.reverse();
                for junction in line.junctions {
                    let arms = self.junctions[junction].arms.iter_mut();
                    arms.filter(|arm| arm.stretch == stretch).for_each(|arm| arm.end = 1 - arm.end);
                }
            }
        }
    }

    /// From the junction to the first bend of an arm, or to its other end.
    pub fn lead(&self, arm: Arm) -> DVec2 {
        let points = &self.stretches[arm.stretch].points;
        if arm.end == 0 { points[1] - points[0] } else { points[points.len() - 2] - points[points.len() - 1] }
    }

    pub fn heading(&self, arm: Arm) -> DVec2 {
        self.lead(arm).normalize()
    }

    /// The junction at the other end.
    pub fn beyond(&self, arm: Arm) -> usize {
        self.stretches[arm.stretch].junctions[1 - arm.end]
    }
}

impl Junction {
    fn new(node: &Node) -> Junction {
        Junction { point: node.point, arms: Vec::new(), rim: node.rim, is_entry: node.entry.is_some() }
    }

    pub fn meets_road(&self) -> bool {
        self.is_entry || self.rim == Some(EdgeKind::Roadside)
    }
}

/// Straight if it nearly is, and else straight for as far from its ends as a junction can reach.
fn straightened(points: &[DVec2], rules: &StreetRules) -> Vec<DVec2> {
    let chord = path::simplified(points, STRAIGHTENED * rules.block_width);
    if chord.len() == 2 {
        return chord;
    }
    let distances = path::distances(points);
    let length = distances[points.len() - 1];
    let lead = (1.5 * rules.widest() + rules.radius.min(rules.block_width / 3.0)).min(length / 3.0);
    let at = |distance: f64| path::locate(points, &distances, distance).1;
    let count = ((length - 2.0 * lead) / rules.step()).ceil();
    let middle = (0..=count as usize).map(|step| at(lead + (length - 2.0 * lead) * step as f64 / count));
    let evened: Vec<_> = [points[0]].into_iter().chain(middle).chain([points[points.len() - 1]]).collect();
    path::simplified(&evened, rules.block_width / 200.0)
}
