//! Sharing out the corners and junctions of one course. Each goes to one run, and in the next course to the other.

use glam::DVec2;
use psm_geometry::Interval;
use psm_geometry::planar::Polygon;

use crate::courses::{Courses, Region, Section};
use crate::index::{Index, flat_bounds};
use crate::leaves::{Lie, leaves};
use crate::patch::{Axis, EPSILON, Patch, Rect, covers, grown, overlaps, subtract};
use crate::perpends::{End, Joints};
use crate::runs::{Run, Strips};
use crate::space::Space;
use crate::spec::{Bond, Pattern, Spec};

/// A stretch of one course that is laid from end to end.
pub struct Line {
    pub axis: Axis,
    pub area: Patch,
    pub heights: Interval,
    pub ends: [End; 2],
    pub pattern: Pattern,
}

/// One course, ready to be laid.
#[derive(Default)]
pub struct SettingOut {
    pub lines: Vec<Line>,
    /// The bed, and the joints between lines.
    pub mortar: Vec<(Axis, Interval, Vec<Patch>)>,
    /// Those that are there however the lines are laid, and that the course below must therefore miss.
    pub fixed_joints: Joints,
}

/// What is the same for all courses of a structure.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub spec: &'a Spec,
    pub space: &'a Space,
    pub courses: &'a Courses,
    /// Those of each plan.
    pub runs: &'a [Vec<Run>],
    pub strips: &'a Strips,
    pub shortest: f64,
    /// Whether any run is thick enough for whole headers.
    pub has_headers: bool,
}

/// A run in one region of a course. Of two that overlap, the earlier in their list goes through.
struct Claim<'a> {
    run: &'a Run,
    region: usize,
    heights: Interval,
    has_bricks: bool,
}

impl Site<'_> {
    /// `course` counts within the cycle of the bond.
    pub fn set_out(&self, section: &Section, course: usize) -> SettingOut {
        let mut setting = SettingOut::default();
        let obstacles = section.obstacles.iter();
        let obstacles = obstacles.flat_map(|one| self.courses.plans[one.plan].iter().map(|part| (one.heights, part)));
        let obstacles: Vec<_> = obstacles.collect();
        let near_obstacles = Index::new(obstacles.iter().map(|(_, part)| flat_bounds(part.outer.iter().copied())));
        for (regions, may_hold_bricks) in [(&section.bed, false), (&section.bricks, true)] {
            let claims = self.claims(regions, may_hold_bricks, course);
            let index = Index::new(claims.iter().map(|claim| claim.run.bounds()));
            for (at, claim) in claims.iter().enumerate().filter(|(_, claim)| self.space.builds(claim.run.rect.u)) {
                let reach = claim.run.bounds().grown(2.0 * self.spec.joint);
                let near = index.near(reach);
                let side = |is_earlier: bool| {
                    let others = near.iter().filter(|&&other| other != at && (other < at) == is_earlier);
                    Vec::from_iter(others.map(|&other| &claims[other]))
                };
                let in_the_way = near_obstacles.near(reach).into_iter().map(|at| obstacles[at]);
                let in_the_way = in_the_way.filter(|(heights, _)| overlaps(*heights, claim.heights));
                let in_the_way: Vec<_> = in_the_way.map(|(_, part)| part).collect();
                self.add(&mut setting, claim, [&side(true), &side(false)], &in_the_way, course);
            }
        }
        setting.fixed_joints.sort();
        setting
    }

    fn claims(&self, regions: &[Region], may_hold_bricks: bool, course: usize) -> Vec<Claim<'_>> {
        let mut claims = Vec::new();
        for (region, &Region { plan, heights }) in regions.iter().enumerate() {
            let has_bricks = may_hold_bricks && heights.length() > self.spec.smallest() - EPSILON;
            let mut runs = Vec::from_iter(&self.runs[plan]);
            let walls = runs.partition_point(|run| !run.is_infill);
            if course % 2 == 1 {
                runs[..walls].reverse();
            }
            claims.extend(runs.into_iter().map(|run| Claim { run, region, heights, has_bricks }));
        }
        claims
    }

    fn add(
        &self,
        setting: &mut SettingOut,
        claim: &Claim,
        [earlier, later]: [&[&Claim]; 2],
        obstacles: &[&Polygon],
        course: usize,
    ) {
        let (&Claim { run, heights, .. }, joint) = (claim, self.spec.joint);
        let (axis, is_closed) = (run.axis, self.space.is_closed(run.rect.u));
        // A half-brick partition is all stretchers. Headers are snapped only where that is all there is to show the bond.
        let (mut spec, thickness) = (*self.spec, run.rect.v.length());
        if self.has_headers && thickness < spec.length - EPSILON && !spec.is_ashlar() && self.space.turn.is_none() {
            spec.bond = Bond::Running;
        }
        let mut pattern = spec.pattern(course, axis.is_first_of_a_corner() == course.is_multiple_of(2), thickness);
        pattern.start += self.strips.start_of(run);
        let mut own = run.outline.clone().unwrap_or_else(|| vec![Patch::Rect(run.rect)]);
        let mut taken = Vec::new();
        if let Some(turn) = self.space.turn.filter(|_| is_closed) {
            // A closed ring is one turn, from a joint of its pattern to the same joint. That cannot move, so it
            // keeps away from the jambs.
            let starts = pattern.starts(Interval::new(0.0, turn));
            let jambs = || self.runs.iter().flatten().flat_map(|run| [run.rect.u.from, run.rect.u.to]);
            let is_clear = |start: &&f64| jambs().all(|jamb| (jamb - **start).abs() > self.spec.longest());
            let seam = *starts.iter().find(is_clear).unwrap_or(&starts[0]);
            let along = |from, to| Patch::Rect(Rect { u: Interval::new(from, to), ..run.rect });
            own = subtract(&own, &[along(-2.0 * turn, seam), along(seam + turn, 5.0 * turn)]);
            taken.push(along(seam + turn - joint, seam + turn));
        }
        let is_rival = |other: &&&Claim| other.region == claim.region && !run.is_infill;
        let rivals = earlier.iter().filter(is_rival).map(|other| axis.view(other.run.axis, other.run.rect));
        let own = subtract(&own, &Vec::from_iter(rivals));
        if !claim.has_bricks {
            return setting.mortar.push((axis, heights, own));
        }

        let is_level = |other: &&&Claim| other.has_bricks && overlaps(other.heights, heights);
        let in_the_way =
            earlier.iter().filter(is_level).filter(|other| !other.run.is_infill || other.region != claim.region);
        taken.extend(in_the_way.map(|other| axis.view(other.run.axis, other.run.rect.grown(joint))));
        taken.extend(obstacles.iter().flat_map(|obstacle| axis.patches(obstacle)));
        let areas = self.kept_apart(subtract(&own, &taken));
        setting.mortar.push((axis, heights, subtract(&own, &areas)));
        for other in earlier.iter().filter(is_rival).filter(|other| axis.is_square(other.run.axis)) {
            self.note_quoin_joints(&mut setting.fixed_joints, run, other.run, course);
        }
        for area in areas {
            let Rect { u, v } = area.extent();
            let end = |at: f64, whole_end: f64| {
                let tip = Rect { u: grown(Interval::new(at, at), 1e3 * EPSILON), v };
                let crosses = |other: &&Claim| axis.view(other.run.axis, other.run.rect).extent().overlaps(&tip);
                match later.iter().filter(is_rival).any(crosses) {
                    _ if is_closed || (at - whole_end).abs() > EPSILON => End::Abutting,
                    true => End::Corner,
                    false => End::Free,
                }
            };
            let ends = [end(u.from, run.rect.u.from), end(u.to, run.rect.u.to)];
            for (_, at) in
                ends.iter().zip([u.from - joint / 2.0, u.to + joint / 2.0]).filter(|(end, _)| **end == End::Abutting)
            {
                setting.fixed_joints.add(axis, v, &[at], self.space);
            }
            setting.lines.push(Line { axis, area, heights, ends, pattern: pattern.clone() });
        }
    }

    /// With a joint between rectangles that touch, and without what is too small for a brick.
    fn kept_apart(&self, mut areas: Vec<Patch>) -> Vec<Patch> {
        let mut ends: Vec<_> = areas.iter().map(Patch::extent).collect();
        ends.sort_by(|a, b| a.u.to.total_cmp(&b.u.to));
        for area in &mut areas {
            let Patch::Rect(rect) = area else { continue };
            let before = &ends[ends.partition_point(|other| other.u.to < rect.u.from - EPSILON)..];
            let mut touching = before.iter().take_while(|other| other.u.to < rect.u.from + EPSILON);
            if touching.any(|other| overlaps(other.v, rect.grown(2.0 * EPSILON).v)) {
                rect.u.from += self.spec.joint;
            }
        }
        areas.retain(|area| {
            let Rect { u, v } = area.extent();
            u.length() > self.shortest - EPSILON && v.length() > self.spec.smallest() - EPSILON
        });
        areas
    }

    /// The end of a wall that goes through this one shows the joints between its leaves on this one's face.
    fn note_quoin_joints(&self, joints: &mut Joints, run: &Run, through: &Run, course: usize) {
        let Rect { u, v } = through.rect;
        let crossing = run.axis.view(through.axis, through.rect).extent();
        if covers(crossing.v, run.rect.v) && overlaps(crossing.u, run.rect.u) {
            let bricks = leaves(v.length(), Lie::Quoin, course, self.spec);
            let across = bricks.windows(2).map(|pair| v.from + (pair[0].to + pair[1].from) / 2.0);
            let along = across.map(|v| run.axis.to_run(through.axis.to_plan(DVec2::new(u.from, v))).x);
            joints.add(run.axis, run.rect.v, &Vec::from_iter(along), self.space);
        }
    }
}
