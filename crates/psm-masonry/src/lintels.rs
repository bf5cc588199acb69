//! Spanning the openings. Lintels are placed first, and the courses are laid round them.

use glam::DVec2;
use psm_geometry::planar::Polygon;
use psm_geometry::{BooleanOp, Bounds, Interval};

use crate::blocks::Block;
use crate::index::{Index, bounds_of, point_bounds};
use crate::layout::Row;
use crate::leaves::{Lie, leaves};
use crate::patch::{Axis, EPSILON, Patch, Rect, between, combine, covers, distinct, grown, key, overlap, overlaps};
use crate::space::Space;
use crate::spec::{Lintel, Role, Spec};

/// How far a stone bears on each jamb: the first for which there is room.
const BEARINGS: [f64; 4] = [0.15, 0.1, 0.05, 0.0];
/// A stone is at least this deep, and a tenth of its span, if the wall above allows.
const LEAST_DEPTH: f64 = 0.14;
/// How far beyond a jamb to look for wall.
const PROBE: f64 = 1e-3;

/// What is left to be laid in courses, and what has been laid instead.
#[derive(Default)]
pub struct Spanned {
    pub blocks: Vec<Block>,
    /// The lintels, with a joint round them.
    pub obstacles: Vec<Block>,
    pub rows: Vec<Row>,
    /// How many openings have no room for a lintel.
    pub skipped: usize,
}

/// The underside of the wall over an opening. u spans it.
struct Head {
    axis: Axis,
    rect: Rect,
    level: f64,
}

struct Wall<'a> {
    blocks: &'a [Block],
    index: Index,
    spec: &'a Spec,
    /// What the lintels so far take up.
    zones: Vec<Block>,
    near_zones: Index,
}

pub fn span(blocks: &[Block], space: &Space, spec: &Spec) -> Spanned {
    let index = Index::new(blocks.iter().map(Block::bounds));
    let mut wall = Wall { blocks, index, spec, zones: Vec::new(), near_zones: Index::default() };
    let mut spanned = Spanned::default();
    for head in wall.heads(space) {
        let Some((rect, heights)) = wall.room_over(&head) else {
            spanned.skipped += 1;
            continue;
        };
        spanned.rows.extend(rows(head.axis, rect, heights, spec));
        for by in space.copies() {
            let rect = Rect { u: Interval::new(rect.u.from + by, rect.u.to + by), ..rect };
            let block = |rect: Rect| Block { plan: vec![rect.in_plan(head.axis)], heights, piece: 0, is_exact: true };
            wall.near_zones.insert(block(rect).bounds(), wall.zones.len());
            wall.zones.push(block(rect));
            spanned.obstacles.push(block(rect.grown(spec.joint)));
        }
    }
    Spanned { blocks: blocks.iter().flat_map(|block| wall.without_zones(block)).collect(), ..spanned }
}

impl Wall<'_> {
    fn holds(&self, point: DVec2, height: f64) -> bool {
        self.index.unsorted(point_bounds(point, height)).any(|at| self.blocks[at].contains(point, height))
    }

    /// From the lowest up. An arch has none.
    fn heads(&self, space: &Space) -> Vec<Head> {
        let mut raised: Vec<_> = self.blocks.iter().filter(|one| one.is_exact && one.heights.from > EPSILON).collect();
        raised.sort_by(|a, b| a.heights.from.total_cmp(&b.heights.from));
        let mut heads = Vec::new();
        for above in raised.chunk_by(|a, b| b.heights.from - a.heights.from < EPSILON) {
            let level = above[0].heights.from;
            let under = |block: &&Block| {
                let Bounds { min, max } = block.bounds();
                self.index
                    .unsorted(Bounds { min: min.with_z(level - 3.0 * EPSILON), max: max.with_z(level - 3.0 * EPSILON) })
            };
            let mut below: Vec<_> = above.iter().flat_map(under).collect();
            below.sort_unstable();
            below.dedup();
            let below: Vec<_> = below.into_iter().flat_map(|at| self.blocks[at].plan.clone()).collect();
            let above: Vec<_> = above.iter().flat_map(|block| block.plan.clone()).collect();
            let soffits = combine(&above, &below, BooleanOp::Subtract);
            heads.extend(soffits.iter().filter_map(|soffit| self.head(soffit, level, space)));
        }
        heads.sort_by_cached_key(|one| [key(one.level), one.axis.key(), key(one.rect.v.from), key(one.rect.u.from)]);
        heads
    }

    /// If the soffit is a rectangle between two jambs.
    fn head(&self, soffit: &Polygon, level: f64, space: &Space) -> Option<Head> {
        let spans = soffit.edges().take(2).filter_map(|[from, to]| {
            let axis = Axis::along(to - from);
            let [Patch::Rect(rect)] = axis.patches(soffit)[..] else { return None };
            let head = Head { axis, rect, level };
            let is_built = space.turn.is_none() || axis == Axis::EAST && space.builds(rect.u);
            (is_built && rect.v.length() > self.spec.smallest() && self.has_jambs(&head, PROBE)).then_some(head)
        });
        spans.max_by_key(|head| (key(head.rect.u.length()), head.axis.key()))
    }

    /// Whether there is wall this far beyond both jambs, just under the head.
    fn has_jambs(&self, head: &Head, beyond: f64) -> bool {
        let u = grown(head.rect.u, beyond);
        [u.from, u.to]
            .iter()
            .all(|&u| self.holds(head.axis.to_plan(DVec2::new(u, head.rect.v.middle())), head.level - PROBE))
    }

    /// What the lintel takes up, with its bed.
    fn room_over(&self, head: &Head) -> Option<(Rect, Interval)> {
        let (spec, &Head { rect, level, axis }) = (self.spec, head);
        let (bearings, top) = if spec.lintel == Lintel::Stone {
            (&BEARINGS[..], spec.course_line_from(level + spec.joint + LEAST_DEPTH.max(rect.u.length() / 10.0)))
        } else {
            // Unless the next bed follows, the soldiers need a joint over them.
            let top = level + spec.joint + spec.length;
            (&BEARINGS[3..], if spec.course_line_from(top) < top + EPSILON { top } else { top + spec.joint })
        };
        let heights = Interval::new(level, self.solid_up_to(&rect.in_plan(axis), Interval::new(level, top)));
        // A narrow pier is shared with the next lintel.
        let bearings = bearings.iter().filter(|&&bearing| bearing == 0.0 || self.has_jambs(head, 2.0 * bearing));
        let mut rects = bearings.map(|&bearing| Rect { u: grown(rect.u, bearing), ..rect });
        let fits = |rect: &Rect| {
            let with_joints = [rect.grown(spec.joint - EPSILON).in_plan(axis)];
            let near = self.near_zones.near(bounds_of(with_joints[0].outer.iter().copied(), heights));
            let mut near = near.into_iter().map(|at| &self.zones[at]).filter(|zone| overlaps(zone.heights, heights));
            self.solid_up_to(&rect.in_plan(axis), heights) > heights.to - EPSILON
                && near.all(|zone| combine(&zone.plan, &with_joints, BooleanOp::Intersect).is_empty())
        };
        let is_large_enough =
            heights.length() > 2.0 * spec.joint + spec.smallest() && rect.u.length() > 2.0 * spec.gauge();
        Some((rects.find(fits).filter(|_| is_large_enough)?, heights))
    }

    /// How far up from the lower height the wall fills this plan.
    fn solid_up_to(&self, plan: &Polygon, heights: Interval) -> f64 {
        let near =
            self.index.near(bounds_of(plan.outer.iter().copied(), heights)).into_iter().map(|at| &self.blocks[at]);
        let near: Vec<_> = near.filter(|block| block.is_exact && overlaps(block.heights, heights)).collect();
        let gap = layers(&near, heights)
            .into_iter()
            .find(|(_, present)| !combine(std::slice::from_ref(plan), present, BooleanOp::Subtract).is_empty());
        gap.map_or(heights.to, |(layer, _)| layer.from)
    }

    fn without_zones(&self, block: &Block) -> Vec<Block> {
        let zones = self.near_zones.near(block.bounds()).into_iter().map(|at| &self.zones[at]);
        let zones: Vec<_> = zones.filter(|zone| overlaps(zone.heights, block.heights)).collect();
        let left = layers(&zones, block.heights).into_iter().map(|(heights, taken)| {
            let plan =
                if taken.is_empty() { block.plan.clone() } else { combine(&block.plan, &taken, BooleanOp::Subtract) };
            Block { plan, heights, ..*block }
        });
        left.filter(|block| !block.plan.is_empty()).collect()
    }
}

/// These heights, divided where a block starts or ends, with the plans of the blocks in each layer.
fn layers(blocks: &[&Block], heights: Interval) -> Vec<(Interval, Vec<Polygon>)> {
    let ranges = blocks.iter().map(|block| overlap(block.heights, heights)).chain([heights]);
    let levels = distinct(ranges.flat_map(|range| [range.from, range.to]));
    let present =
        |layer| blocks.iter().filter(move |block| covers(block.heights, layer)).flat_map(|one| one.plan.clone());
    between(&levels).map(|layer| (layer, present(layer).collect())).collect()
}

/// The lintel, with the mortar under and over it.
fn rows(axis: Axis, rect: Rect, zone: Interval, spec: &Spec) -> Vec<Row> {
    let foot = zone.from + spec.joint;
    let top = if spec.lintel == Lintel::Stone { zone.to } else { zone.to.min(foot + spec.length) };
    let mut rows = Vec::new();
    for heights in [Interval::new(zone.from, foot), Interval::new(top, zone.to)] {
        if heights.length() > EPSILON {
            rows.push(Row { rects: vec![(rect, Role::Mortar)], ..Row::new(axis, heights) });
        }
    }
    let mut row = Row::new(axis, Interval::new(foot, top));
    if spec.lintel == Lintel::Stone {
        row.add(Patch::Rect(rect), Role::Lintel);
    } else {
        // The soldiers stay whole, and their joints take up what the span does not divide into.
        let span = rect.u.length();
        let count = ((span + spec.joint / 2.0) / (spec.height + spec.joint / 2.0) + EPSILON).floor();
        let count = count.min(((span + spec.joint) / spec.gauge()).round()).max(2.0);
        let (step, through) = ((span - spec.height) / (count - 1.0), leaves(rect.v.length(), Lie::Stretcher, 0, spec));
        for from in (0..count as u64).map(|at| rect.u.from + at as f64 * step) {
            row.add_place(Rect { u: Interval::new(from, from + spec.height), ..rect }, &through, spec);
            let joint = Interval::new(from + spec.height, (from + step).min(rect.u.to));
            row.add(Patch::Rect(Rect { u: joint, ..rect }), Role::Mortar);
        }
    }
    rows.push(row);
    rows
}
