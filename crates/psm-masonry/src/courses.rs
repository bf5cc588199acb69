//! The plan of each course.

use glam::DVec2;
use indexmap::IndexMap;
use psm_geometry::memory::{self, Need};
use psm_geometry::planar::Polygon;
use psm_geometry::{BooleanOp, Interval};
use rustc_hash::FxBuildHasher;

use crate::blocks::Block;
use crate::index::{flat_bounds, linked};
use crate::patch::{EPSILON, between, combine, covers, distinct, key, overlap, overlaps, union};
use crate::spec::Spec;

/// A plan over some heights, which count from the foot of its course.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub plan: usize,
    pub heights: Interval,
}

/// What one course fills. Where a sill or a head lies within it, there are regions of less than its height.
#[derive(Clone, Debug, Default)]
pub struct Section {
    pub bed: Vec<Region>,
    /// The highest first.
    pub bricks: Vec<Region>,
    pub obstacles: Vec<Region>,
}

/// The plan and the heights of each region of a section's bed, bricks and obstacles.
type SectionKey = [Vec<(usize, [i64; 2])>; 3];

/// Equal plans and sections are stored once, whichever pieces they came from.
#[derive(Default)]
pub struct Courses {
    pub plans: IndexMap<Vec<[i64; 2]>, Vec<Polygon>, FxBuildHasher>,
    pub sections: IndexMap<SectionKey, Section, FxBuildHasher>,
    /// For each course from the foot, its section, and whether it must be trimmed.
    pub list: Vec<(usize, bool)>,
    /// The last blocks that all went right through a zone, and their plan.
    recent: (Vec<usize>, Option<usize>),
}

/// The blocks that reach into one course after another.
struct Sweep<'a> {
    blocks: &'a [Block],
    /// The lowest last.
    waiting: Vec<usize>,
    active: Vec<usize>,
}

impl<'a> Sweep<'a> {
    fn new(blocks: &'a [Block]) -> Self {
        let mut waiting = Vec::from_iter(0..blocks.len());
        waiting.sort_by(|&a, &b| blocks[b].heights.from.total_cmp(&blocks[a].heights.from));
        Sweep { blocks, waiting, active: Vec::new() }
    }

    fn rise_to(&mut self, heights: Interval) -> &[usize] {
        let blocks = self.blocks;
        self.active.extend(std::iter::from_fn(|| self.waiting.pop_if(|&mut at| blocks[at].heights.from < heights.to)));
        self.active.retain(|&at| blocks[at].heights.to > heights.from + EPSILON);
        &self.active
    }
}

impl Courses {
    pub fn of(blocks: &[Block], obstacles: &[Block], spec: &Spec) -> Courses {
        let top = blocks.iter().map(|block| block.heights.to).fold(0.0, f64::max);
        let (mut courses, mut walls, mut others) = (Courses::default(), Sweep::new(blocks), Sweep::new(obstacles));
        for course in 0..((top - EPSILON) / spec.gauge()).ceil() as u64 {
            let foot = course as f64 * spec.gauge();
            let whole = Interval::new(foot, foot + spec.gauge());
            let active = walls.rise_to(whole);
            let [bed, bricks] = [Interval::new(foot, foot + spec.joint), Interval::new(foot + spec.joint, whole.to)]
                .map(|zone| courses.regions(blocks, active, zone, foot));
            let obstacles = others.rise_to(whole).iter().map(|&at| &obstacles[at]);
            let obstacles = obstacles.filter(|obstacle| overlaps(obstacle.heights, whole));
            let obstacles = obstacles.map(|one| (overlap(one.heights, whole), one.plan.clone())).collect();
            let section = Section { bed, bricks, obstacles: courses.by_heights(obstacles, foot) };
            let identity = [&section.bed, &section.bricks, &section.obstacles].map(|regions| {
                regions.iter().map(|one| (one.plan, [one.heights.from, one.heights.to].map(fine_key))).collect()
            });
            let entry = courses.sections.entry(identity);
            let is_trimmed = active.iter().any(|&at| !blocks[at].is_exact && overlaps(blocks[at].heights, whole));
            memory::grow(&mut courses.list, 1, Need::Shapes);
            courses.list.push((entry.index(), is_trimmed));
            entry.or_insert(section);
        }
        courses
    }

    fn regions(&mut self, blocks: &[Block], active: &[usize], zone: Interval, foot: f64) -> Vec<Region> {
        let within = active.iter().copied().filter(|&at| overlaps(blocks[at].heights, zone));
        let (through, partial): (Vec<_>, Vec<_>) = within.partition(|&at| covers(blocks[at].heights, zone));
        if through != self.recent.0 {
            let plan = self.intern(union(through.iter().flat_map(|&at| &blocks[at].plan)));
            self.recent = (through, plan);
        }
        if partial.is_empty() {
            let heights = Interval::new(zone.from - foot, zone.to - foot);
            return Vec::from_iter(self.recent.1.map(|plan| Region { plan, heights }));
        }
        let full = self.recent.1.map(|plan| self.plans[plan].clone()).unwrap_or_default();
        let extents: Vec<_> = full.iter().map(|part| flat_bounds(part.outer.iter().copied())).collect();
        let partial: Vec<_> = partial.into_iter().map(|at| &blocks[at]).collect();
        let bounds = partial.iter().map(|block| flat_bounds(block.plan.iter().flat_map(|part| &part.outer).copied()));
        let (bounds, mut parts) = (Vec::from_iter(bounds), Vec::new());
        // Each group is layered by its own levels, so that many sills at different heights cost no more than one each.
        for group in linked(&bounds, |_| |_| true) {
            let reach = group.iter().map(|&at| bounds[at]).reduce(|a, b| a.join(b)).unwrap_or(bounds[group[0]]);
            let near = full.iter().zip(&extents).filter(|(_, extent)| extent.overlaps(&reach));
            let near: Vec<_> = near.map(|(part, _)| part.clone()).collect();
            parts.extend(layered(&Vec::from_iter(group.iter().map(|&at| partial[at])), &near, zone));
        }
        parts.push((zone, full));
        self.by_heights(parts, foot)
    }

    /// A region for all the parts with the same heights, the highest first.
    fn by_heights(&mut self, parts: Vec<(Interval, Vec<Polygon>)>, foot: f64) -> Vec<Region> {
        let mut groups = IndexMap::<_, (Interval, Vec<Polygon>), FxBuildHasher>::default();
        for (heights, plan) in parts {
            let heights = Interval::new(heights.from - foot, heights.to - foot);
            groups
                .entry([-heights.length(), heights.from].map(fine_key))
                .or_insert((heights, Vec::new()))
                .1
                .extend(plan);
        }
        groups.sort_keys();
        let region = |(heights, plan): (_, Vec<_>)| Some(Region { plan: self.intern(union(&plan))?, heights });
        groups.into_values().filter_map(region).collect()
    }

    /// Missing for an empty plan. Rings and parts are put in an order that depends on their places alone.
    fn intern(&mut self, mut plan: Vec<Polygon>) -> Option<usize> {
        let place = |point: &DVec2| point.to_array().map(fine_key);
        for part in &mut plan {
            for ring in std::iter::once(&mut part.outer).chain(&mut part.holes) {
                let lowest = (0..ring.len()).min_by_key(|&at| place(&ring[at])).unwrap_or(0);
                ring.rotate_left(lowest);
            }
            part.holes.sort_by_key(|hole| hole.first().map(place));
        }
        plan.sort_by_key(|part| part.outer.first().map(place));
        let rings = plan.iter().flat_map(Polygon::rings);
        let identity: Vec<_> = rings.flat_map(|ring| ring.iter().map(place).chain([[i64::MAX; 2]])).collect();
        memory::claim(2 * size_of_val(&identity[..]), Need::Facets);
        (!plan.is_empty()).then(|| {
            let entry = self.plans.entry(identity);
            let at = entry.index();
            entry.or_insert(plan);
            at
        })
    }
}

/// What these blocks fill of a zone outside `taken`, as areas that are each as high as they can be.
fn layered(blocks: &[&Block], taken: &[Polygon], zone: Interval) -> Vec<(Interval, Vec<Polygon>)> {
    let ends = blocks.iter().map(|block| overlap(block.heights, zone)).flat_map(|heights| [heights.from, heights.to]);
    let levels = distinct(ends);
    let (mut open, mut closed) = (Vec::<(Interval, Vec<Polygon>)>::new(), Vec::new());
    for layer in between(&levels) {
        let present = blocks.iter().filter(|block| covers(block.heights, layer)).flat_map(|block| block.plan.clone());
        let mut fresh = combine(&Vec::from_iter(present), taken, BooleanOp::Subtract);
        for (heights, area) in &mut open {
            closed.push((*heights, combine(area, &fresh, BooleanOp::Subtract)));
            (*area, heights.to) = (combine(area, &fresh, BooleanOp::Intersect), layer.to);
            fresh = combine(&fresh, area, BooleanOp::Subtract);
        }
        open.push((layer, fresh));
        open.retain(|(_, area)| !area.is_empty());
    }
    closed.extend(open);
    closed
}

/// What shares a key is built alike, so it must be much more alike than walls that share a bond.
fn fine_key(length: f64) -> i64 {
    key(100.0 * length)
}
