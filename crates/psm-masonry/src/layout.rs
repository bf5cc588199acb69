//! Laying the courses of a structure in plan, from the foot up.

use std::sync::Arc;

use glam::DVec2;
use psm_geometry::memory::{self, Need};
use psm_geometry::planar::Polygon;
use psm_geometry::{BooleanOp, Interval};
use rustc_hash::FxHashMap;

use crate::courses::Courses;
use crate::junctions::{Line, SettingOut, Site};
use crate::leaves::{Lie, leaves};
use crate::patch::{Axis, EPSILON, Patch, Rect, combine, distinct, grown, key, merged};
use crate::perpends::{End, Joints, Task};
use crate::runs::{self, Run, Strips};
use crate::space::Space;
use crate::spec::{Role, Spec};

/// Bricks and mortar with one direction, between two heights.
pub struct Row {
    pub axis: Axis,
    pub heights: Interval,
    pub rects: Vec<(Rect, Role)>,
    pub odd: Vec<(Polygon, Role)>,
}

impl Row {
    pub fn new(axis: Axis, heights: Interval) -> Row {
        Row { axis, heights, rects: Vec::new(), odd: Vec::new() }
    }

    pub fn add(&mut self, patch: Patch, role: Role) {
        match patch {
            Patch::Rect(rect) if rect.u.length().min(rect.v.length()) < EPSILON => {}
            Patch::Rect(rect) => self.rects.push((rect, role)),
            Patch::Odd(polygon) => self.odd.push((polygon, role)),
        }
    }

    /// One place along the row: these bricks through the wall, and mortar between them.
    pub fn add_place(&mut self, place: Rect, leaves: &[Interval], spec: &Spec) {
        let mut filled = place.v.from;
        for leaf in leaves {
            let v = Interval::new(place.v.from + leaf.from, place.v.from + leaf.to);
            self.add(Patch::Rect(Rect { v: Interval::new(filled, v.from), ..place }), Role::Mortar);
            let role = spec.role_of([place.u.length(), v.length(), self.heights.length()]);
            self.add(Patch::Rect(Rect { v, ..place }), role);
            filled = v.to;
        }
        self.add(Patch::Rect(Rect { v: Interval::new(filled, place.v.to), ..place }), Role::Mortar);
    }
}

/// One course. Its heights count from its own foot, so that courses can share it.
pub struct Layout {
    pub rows: Vec<Row>,
    joints: Joints,
}

/// A place in plan, at a height, where the wall has this thickness.
pub struct TooThin(pub DVec2, pub f64, pub f64);

/// A layout for each course.
pub fn lay(courses: &Courses, space: &Space, shortest: f64, spec: &Spec) -> Result<Vec<Arc<Layout>>, TooThin> {
    let (runs, strips) = find_runs(courses, space, spec);
    check_thickness(courses, &runs, spec)?;
    let has_headers = runs.iter().flatten().any(|run| run.rect.v.length() > spec.length - EPSILON);
    let site = Site { spec, space, courses, runs: &runs, strips: &strips, shortest, has_headers };
    let section_of = |course: usize| courses.list.get(course).map(|&(section, _)| section);
    let mut settings = FxHashMap::<_, Arc<SettingOut>>::default();
    let mut setting_of = |course: usize| {
        let (section, turn) = (section_of(course)?, course % spec.cycle());
        Some(
            settings
                .entry((section, turn))
                .or_insert_with(|| site.set_out(&courses.sections[section], turn).into())
                .clone(),
        )
    };
    let corners = courses.plans.values().flatten().flat_map(|part| &part.outer);
    let middle = Rect::around(corners.copied()).centre();
    let mut layouts = Vec::<Arc<Layout>>::with_capacity(courses.list.len());
    for course in 0..courses.list.len() {
        // Between the same two courses as the last but one, a bricklayer repeats that, and so keeps the joints plumb.
        let repeats = |earlier: &usize| {
            !spec.is_ashlar() && [0, 1].iter().all(|step| section_of(earlier + step) == section_of(course + step))
        };
        let layout = match (course.checked_sub(2).filter(repeats), setting_of(course)) {
            (None, Some(setting)) => {
                let above = setting_of(course + 1).unwrap_or_default();
                let (below, above) = (layouts.last().map(|below| &below.joints), &above.fixed_joints);
                Course { site: &site, below, above, middle, course }.lay(&setting).into()
            }
            (earlier, _) => layouts[earlier.unwrap_or_default()].clone(),
        };
        layouts.push(layout);
    }
    Ok(layouts)
}

fn find_runs(courses: &Courses, space: &Space, spec: &Spec) -> (Vec<Vec<Run>>, Strips) {
    let mut heights = vec![0.0; courses.plans.len()];
    for section in courses.list.iter().map(|&(section, _)| &courses.sections[section]) {
        section.bed.iter().chain(&section.bricks).for_each(|region| heights[region.plan] += region.heights.length());
    }
    // Some plans are only those of obstacles.
    let plans =
        || courses.plans.values().zip(&heights).map(|(plan, &height)| if height > 0.0 { &plan[..] } else { &[] });
    let candidates: Vec<_> = plans().map(|plan| runs::candidates(plan, 2.0 * spec.lap(), space)).collect();
    let mut strips = Strips::default();
    candidates.iter().zip(&heights).for_each(|(candidates, &height)| strips.add(candidates, height, space));
    (plans().zip(candidates).map(|(plan, own)| runs::choose(plan, own, &strips, space)).collect(), strips)
}

/// A nib on a thicker wall is only a few cut bricks.
fn check_thickness(courses: &Courses, runs: &[Vec<Run>], spec: &Spec) -> Result<(), TooThin> {
    let thinnest = if spec.is_ashlar() { spec.smallest() } else { spec.width() };
    let is_alone = runs.iter().flatten().all(|run| run.rect.v.length() < thinnest - EPSILON);
    let mut is_checked = vec![false; runs.len()];
    for (course, &(section, _)) in courses.list.iter().enumerate() {
        let regions =
            courses.sections[section].bricks.iter().filter(|one| one.heights.length() > spec.height - EPSILON);
        for region in regions.filter(|region| !std::mem::replace(&mut is_checked[region.plan], true)) {
            for Run { axis, rect, .. } in runs[region.plan].iter().filter(|run| !run.is_infill) {
                if rect.v.length() < thinnest - EPSILON && (is_alone || rect.u.length() > 3.0 * spec.length) {
                    let height = course as f64 * spec.gauge() + region.heights.middle();
                    return Err(TooThin(axis.to_plan(rect.centre()), height, rect.v.length()));
                }
            }
        }
    }
    Ok(())
}

struct Course<'a> {
    site: &'a Site<'a>,
    below: Option<&'a Joints>,
    above: &'a Joints,
    /// Of the structure, in plan. The other side of a wall is its face.
    middle: DVec2,
    course: usize,
}

impl Course<'_> {
    fn lay(&self, setting: &SettingOut) -> Layout {
        let mut layout = Layout { rows: Vec::new(), joints: Joints::default() };
        for (axis, heights, patches) in setting.mortar.iter().filter(|(.., patches)| !patches.is_empty()) {
            let mut row = Row::new(*axis, *heights);
            patches.iter().for_each(|patch| row.add(patch.clone(), Role::Mortar));
            layout.rows.push(row);
        }
        for line in &setting.lines {
            let mut row = self.lay_line(line, &mut layout.joints);
            if let Patch::Odd(outline) = &line.area {
                clip(&mut row, outline, self.site.spec);
            }
            // Like solids side by side are measured and drawn sooner.
            row.rects.sort_by_cached_key(|(rect, role)| (*role, key(rect.u.length()), key(rect.v.length())));
            let Rect { u, v } = line.area.extent();
            let fixed = setting.fixed_joints.within(line.axis, grown(u, self.site.spec.longest() + 1.5), v);
            layout.joints.add(line.axis, v, &Vec::from_iter(fixed), &Space { turn: None, ..*self.site.space });
            layout.rows.push(row);
        }
        layout.joints.sort();
        layout
    }

    fn lay_line(&self, line: &Line, joints: &mut Joints) -> Row {
        let (Site { spec, space, shortest, .. }, axis, Rect { u, v }) = (*self.site, line.axis, line.area.extent());
        let thickness = v.length();
        let faces_last = space.turn.is_some() || v.middle() > axis.to_run(self.middle).y;
        let [stretcher, header, quoin] = [Lie::Stretcher, Lie::Header, Lie::Quoin].map(|lie| {
            let mut bricks = leaves(thickness, lie, self.course, spec);
            // A header with a bat behind it changes sides, so that each leaf is tied to the next.
            if faces_last != (lie == Lie::Header && self.course / 2 % 2 == 1) {
                bricks =
                    bricks.iter().rev().map(|one| Interval::new(thickness - one.to, thickness - one.from)).collect();
            }
            bricks
        });
        let leaves_of = |lie| match lie {
            Lie::Stretcher => &stretcher,
            Lie::Header => &header,
            Lie::Quoin => &quoin,
        };
        let shows_joint = |lie: &Lie| leaves_of(*lie).len() > 1 && !spec.is_ashlar();
        let barred = [0, 1].map(|end| match line.ends[end] {
            End::Corner => Some(Lie::Stretcher).filter(shows_joint),
            _ => self.below?.end(axis, [u.from, u.to][end], v),
        });
        let others = self.below.into_iter().chain([self.above]);
        let avoided = &distinct(others.flat_map(|other| other.within(axis, grown(u, spec.lap()), v)));
        let (pattern, ends) = (&line.pattern, line.ends);
        let places = Task { spec, span: u, thickness, shortest, pattern, avoided, ends, barred }.solve();

        let (mut row, mut filled) = (Row::new(axis, line.heights), u.from);
        memory::grow(&mut row.rects, places.len() * 2 * stretcher.len(), Need::Shapes);
        for (at, &place) in places.iter().enumerate() {
            let is_at = [at == 0, at + 1 == places.len()];
            let shown_ends = || (0..2).filter(|&end| is_at[end] && ends[end] != End::Abutting);
            let lie = Lie::of(place.length(), shown_ends().next().is_some(), spec);
            shown_ends()
                .filter(|_| shows_joint(&lie))
                .for_each(|end| joints.add_end(axis, [u.from, u.to][end], v, lie));
            row.add(Patch::Rect(Rect { u: Interval::new(filled, place.from), v }), Role::Mortar);
            row.add_place(Rect { u: place, v }, leaves_of(lie), spec);
            filled = place.to;
        }
        row.add(Patch::Rect(Rect { u: Interval::new(filled, u.to), v }), Role::Mortar);
        let middles: Vec<_> = places.windows(2).map(|pair| (pair[0].to + pair[1].from) / 2.0).collect();
        joints.add(axis, v, &middles, space);
        row
    }
}

/// Cuts the bricks of a row to an outline that is no rectangle, as at a corner that is not square.
fn clip(row: &mut Row, outline: &Polygon, spec: &Spec) {
    let v = Rect::around(outline.outer.iter().copied()).v;
    let is_on_a_face =
        |edge: &[DVec2; 2]| [v.from, v.to].iter().any(|face| edge.iter().all(|end| (end.y - face).abs() < EPSILON));
    let affected = merged(outline.edges().filter(|edge| !is_on_a_face(edge)).map(|edge| Rect::around(edge).u));
    let is_affected = |(rect, _): &mut (Rect, Role)| {
        let next = affected.partition_point(|range| range.to < rect.u.from - EPSILON);
        affected.get(next).is_some_and(|range| range.from < rect.u.to + EPSILON)
    };
    for (rect, role) in Vec::from_iter(row.rects.extract_if(.., is_affected)) {
        let mut parts = combine(&[rect.polygon()], std::slice::from_ref(outline), BooleanOp::Intersect);
        // A brick that is notched right through keeps its larger part.
        parts.sort_by_key(|part| -key(1e3 * part.area()));
        for (rank, part) in parts.into_iter().enumerate() {
            let (area, patch) = (part.area(), Patch::of(part));
            let [length, depth] = [patch.extent().u, patch.extent().v].map(Interval::length);
            let is_sound = length.min(depth).min(2.0 * area / libm::hypot(length, depth)) > spec.smallest() - EPSILON;
            let role = match &patch {
                _ if role == Role::Mortar || rank > 0 || !is_sound => Role::Mortar,
                Patch::Odd(_) if role == Role::WholeBrick => Role::CutBrick,
                Patch::Odd(_) => role,
                Patch::Rect(_) => spec.role_of([length, depth, row.heights.length()]),
            };
            row.add(patch, role);
        }
    }
}
