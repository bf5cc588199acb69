//! Where to try streets across one cell, and the best of what is tried.

use glam::DVec2;

use super::appraisal::{Appraiser, Grade, Proposal, misfit};
use super::cell::{Cell, Place};
use super::dimensions::Family;
use super::subdivision::EdgeKind;
use super::trace::{Route, Steering, Tracer};
use crate::path::{self, turn};
use crate::plane::{aabb, direction};

/// Shares of a pitch by which a street is moved from where it would divide evenly.
const NUDGES: [f64; 7] = [0.0, 0.1, -0.1, 0.22, -0.22, 0.36, -0.36];
/// Turns from the square, for straight streets where the field offers none.
const SWERVES: [f64; 7] = [0.0, 0.2, -0.2, 0.4, -0.4, 0.7, -0.7];
/// The most places that are tried along one side, besides their nudges.
pub(super) const MAX_STARTS: usize = 24;
/// What a street pays for leaving the field, or for running with the wrong family.
pub(super) const OFF_THE_FIELD: f64 = 0.05;
const OFF_THE_GRAIN: f64 = 0.05;

pub(super) struct Search<'a> {
    pub appraiser: Appraiser<'a>,
}

/// The soundest, and of those the cheapest.
pub(super) fn best(proposals: impl IntoIterator<Item = Proposal>) -> Option<Proposal> {
    // Costs are rounded, so that mirror images tie and the first wins wherever the site lies.
    proposals.into_iter().min_by_key(|proposal| (proposal.grade, (proposal.cost * 1e6).round() as i64))
}

impl<'a> Search<'a> {
    pub fn cell(&self) -> &'a Cell<'a> {
        self.appraiser.cell
    }

    pub fn tracer(&self, steering: Steering) -> Tracer<'a> {
        Tracer { cell: self.cell(), rules: self.appraiser.rules, alignment: self.appraiser.alignment, steering }
    }

    pub fn propose(&self, route: Option<Route>, family: Family, surcharge: f64) -> Option<Proposal> {
        let proposal = self.appraiser.appraise(route?, family)?;
        Some(Proposal { cost: proposal.cost + surcharge, ..proposal })
    }

    /// The street that carries on one that arrives with this heading.
    pub fn onward(&self, start: Place, heading: DVec2, family: Family) -> Option<Proposal> {
        self.propose(self.tracer(Steering::Field).across(start, heading), family, 0.0)
    }

    /// Every way on from a place: along the field, down the middle, and straight at several angles; as either family.
    pub fn all_from(&self, start: Place, heading: DVec2, usual: Option<Family>) -> Vec<Proposal> {
        let straight = SWERVES.map(|swerve| {
            let route = self.tracer(Steering::Straight).across(start, heading.rotate(direction(swerve)));
            (route, OFF_THE_FIELD)
        });
        let curved = [(Steering::Field, 0.0), (Steering::Middle, OFF_THE_FIELD)]
            .map(|(steering, surcharge)| (self.tracer(steering).across(start, heading), surcharge));
        let mut proposals = Vec::new();
        for (route, surcharge) in curved.into_iter().chain(straight) {
            for family in [Family::Long, Family::Cross] {
                let off = if usual.is_some_and(|usual| usual != family) { OFF_THE_GRAIN } else { 0.0 };
                proposals.extend(self.propose(route.clone(), family, surcharge + off));
            }
        }
        proposals
    }

    /// Square to the outline, or along the field if that is near.
    pub fn heading_from(&self, start: Place) -> DVec2 {
        let inward = self.cell().inward(start, self.appraiser.rules.widest());
        let arm = self.appraiser.alignment.arm_near(start.point + inward * self.appraiser.rules.step(), inward);
        inward.rotate(direction(turn(inward, arm).clamp(-0.3, 0.3)))
    }

    /// Streets along the field from where they would divide the cell's own streets evenly.
    pub fn branches(&self) -> Vec<Proposal> {
        let starts = self.starts(|length, pitch| {
            let count = (length / pitch).round().max(2.0);
            let middle = (count / 2.0).floor();
            let steps = [middle, middle + 1.0, middle - 1.0].into_iter().filter(|step| (1.0..count).contains(step));
            steps.flat_map(|step| NUDGES.map(|nudge| length * step / count + nudge * pitch)).collect()
        });
        starts.into_iter().filter_map(|(start, family)| self.onward(start, self.heading_from(start), family)).collect()
    }

    /// Streets of any kind from all along the cell's own streets.
    pub fn all_branches(&self) -> Vec<Proposal> {
        let from = |(start, family): (Place, Family)| self.all_from(start, self.heading_from(start), Some(family));
        self.close_starts().into_iter().flat_map(from).collect()
    }

    /// Whether it opens up enough land to be worth a blemish.
    pub fn is_useful(&self, proposal: &Proposal) -> bool {
        proposal.useful_length >= 1.5 * self.appraiser.rules.block_width
    }

    /// All along the cell's streets.
    pub fn close_starts(&self) -> Vec<(Place, Family)> {
        let spacing = 2.0 * self.appraiser.rules.step();
        self.starts(|length, _| {
            let count = ((length / spacing) as usize).clamp(2, MAX_STARTS).next_multiple_of(2);
            (1..count).map(|step| length * step as f64 / count as f64).collect()
        })
    }

    /// Places on the cell's streets, each with the family that would leave from there: the junctions that wait to be
    /// carried on, and the distances that `along` gives for a side of some length and a pitch.
    fn starts(&self, along: impl Fn(f64, f64) -> Vec<f64>) -> Vec<(Place, Family)> {
        let (cell, rules) = (self.cell(), self.appraiser.rules);
        let is_corner = |segment: usize| cell.landmark(segment, 0.0).is_some_and(|landmark| !landmark.is_open);
        let mut starts = Vec::new();
        for first in 0..cell.edges.len() {
            let EdgeKind::Street(family) = cell.kind(first) else { continue };
            if cell.landmark(first, 0.0).is_some_and(|landmark| landmark.is_open) {
                starts.push((cell.start(first), family.other()));
            } else if is_corner(first) {
                let (mut end, mut length) = (first, 0.0);
                while length == 0.0 || !is_corner(end) {
                    length += path::length(&cell.segments.ends[end]);
                    end = cell.after(end);
                }
                // A block at the boundary is as deep as one between streets.
                let [before, after] = [cell.before(first), end]
                    .map(|beyond| if cell.kind(beyond).is_street() { 0.0 } else { rules.width / 2.0 });
                let distances = along(before + length + after, rules.pitch(family.other()));
                let within = distances.into_iter().map(|at| at - before).filter(|at| (0.0..length).contains(at));
                starts.extend(within.map(|at| (cell.advance(cell.start(first), at), family.other())));
            }
        }
        starts
    }

    /// The best street from boundary to boundary, for a cell that has none.
    pub fn spine(&self) -> Option<Proposal> {
        let cell = self.cell();
        let along_outline = (0..12).map(|probe| {
            let start = cell.advance(cell.start(0), cell.perimeter * (f64::from(probe) + 0.5) / 12.0);
            (start, self.heading_from(start))
        });
        // A jagged shore can take up nearly all of the outline.
        let [low, high] = aabb(cell.segments.ends.iter().map(|[from, _]| *from));
        let through_box = (0..32).filter_map(|probe| {
            let point = low + (high - low) * (DVec2::new(f64::from(probe % 4), f64::from(probe / 4 % 4)) + 0.5) / 4.0;
            let arm = self.appraiser.alignment.arm_near(point, if probe < 16 { DVec2::X } else { DVec2::Y });
            let hit = cell.segments.cast(point, arm, cell.perimeter)?;
            Some((Place { segment: hit.segment, point: hit.point }, -arm))
        });
        let chosen = |proposals| best(proposals).filter(|spine| spine.grade <= Grade::Short);
        chosen(self.spines(along_outline)).or_else(|| chosen(self.spines(through_box)))
    }

    /// Each probe is a place on the outline, and a heading in which the cell's depth is measured from there.
    fn spines(&self, probes: impl Iterator<Item = (Place, DVec2)>) -> Vec<Proposal> {
        let (cell, rules) = (self.cell(), self.appraiser.rules);
        let mut proposals = Vec::new();
        for (point, heading, family) in self.spine_seeds(probes) {
            for steering in [Steering::Field, Steering::Middle, Steering::Straight] {
                let Some(route) = self.tracer(steering).through(point, heading) else { continue };
                let ends = [Some(route.start), route.end].into_iter().flatten();
                if ends.into_iter().all(|end| cell.kind(end.segment) == EdgeKind::Hole) {
                    continue;
                }
                let surcharge = misfit((path::length(&route.points) + rules.width) / rules.pitch(family.other()))
                    + if steering == Steering::Field { 0.0 } else { OFF_THE_FIELD }
                    + if family == Family::Long { 0.0 } else { OFF_THE_GRAIN };
                proposals.extend(self.propose(Some(route), family, surcharge).map(Proposal::favouring_length));
            }
        }
        proposals
    }

    /// Points where a street would divide the cell's depth evenly.
    fn spine_seeds(&self, probes: impl Iterator<Item = (Place, DVec2)>) -> Vec<(DVec2, DVec2, Family)> {
        let (cell, rules) = (self.cell(), self.appraiser.rules);
        let mut seeds = Vec::new();
        for (start, across) in probes {
            let hit = cell.segments.cast(start.point, across, cell.perimeter).filter(|_| cell.admits(start, across));
            let Some(depth) = hit.map(|hit| hit.distance + rules.width) else { continue };
            for family in [Family::Long, Family::Cross] {
                let count = (depth / rules.pitch(family)).round().max(2.0);
                for nudge in [0.0, 0.15, -0.15] {
                    let distance = depth * ((count / 2.0).floor() + nudge) / count - rules.width / 2.0;
                    let point = start.point + across * distance;
                    if distance > 0.0 && distance < depth - rules.width {
                        seeds.push((point, self.appraiser.alignment.arm_near(point, across.perp()), family));
                    }
                }
            }
        }
        seeds
    }
}
