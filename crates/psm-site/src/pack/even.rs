//! Giving every plot an equal share of the ground, so that their spacing follows from their number.

use glam::DVec2;
use psm_geometry::memory::{self, Need};
use rstar::{AABB, PointDistance, RTree, RTreeObject};

use super::layout::Layout;
use crate::oriented_box::OrientedBox;
use crate::plane::{aabb_in_axes, direction};
use crate::strips::Strips;

const SAMPLES_PER_PLOT: usize = 36;
/// A few plots need more samples each, or the grid shows in where they stand.
const FEWEST_SAMPLES: usize = 600;
/// Very many plots get fewer each, and fewer rounds.
const MOST_SAMPLES: usize = 2_000_000;
const MOST_LOOKUPS: usize = 10_000_000;
/// Bounds the work on a site that is hardly more than a line.
const MAX_LINES: f64 = 20_000.0;
const ROUNDS: usize = 30;
/// Overshooting gets there in fewer rounds, and does not stick on the grid of samples.
const SHARES_OF_WAY: [f64; 4] = [1.8, 1.0, 0.5, 0.2];

impl Layout<'_> {
    /// Lloyd's relaxation only evens out neighbours, so it starts from equal shares wherever the plots fit there.
    pub fn spread_evenly(&mut self, should_stop: &dyn Fn() -> bool) {
        let Some((_, first)) = self.plots().next() else { return };
        let axis = direction(self.task.alignment.angle(first.centre));
        let (mut samples, step) = self.samples(axis);
        if samples.len() < self.task.rects.len() {
            return;
        }
        if let Some(shared) = self.on_equal_shares(&mut samples, axis) {
            *self = shared;
        }
        for _ in 0..ROUNDS.min(MOST_LOOKUPS / samples.len()) {
            if should_stop() || self.relax(&samples) < step / 20.0 {
                return;
            }
        }
    }

    /// A grid of points on the free ground, and its step.
    fn samples(&self, axis: DVec2) -> (Vec<DVec2>, f64) {
        let (site, plots) = (self.task.site, self.task.rects.len());
        let count = (SAMPLES_PER_PLOT * plots).clamp(FEWEST_SAMPLES, MOST_SAMPLES).max(4 * plots);
        memory::claim(2 * count * size_of::<DVec2>(), Need::Layout);
        let step = (site.area() / count as f64).sqrt().max(site.aabb()[0].distance(site.aabb()[1]) / MAX_LINES);
        let centred = |from: f64, length: f64| {
            let count = (length / step).round();
            (0..count as usize).map(move |at| from + length / 2.0 + (at as f64 - (count - 1.0) / 2.0) * step)
        };
        let mut samples = Vec::new();
        for part in site.parts() {
            let lines = Strips::new(part, axis, 0.0, 0.0, &[]);
            for y in centred(lines.range().from, lines.range().length()) {
                let along = lines.runs(y).into_iter().flat_map(|run| centred(run.from, run.length()));
                samples.extend(along.map(|x| axis.rotate(DVec2::new(x, y))));
            }
        }
        samples.retain(|&point| !self.task.options.avoid.is_some_and(|taken| taken.contains(point)));
        (samples, step)
    }

    /// The same plots, each near the middle of its own share of the samples.
    fn on_equal_shares(&self, samples: &mut [DVec2], axis: DVec2) -> Option<Self> {
        let (mut shared, mut homeless) = (Layout::empty(self.task, self.gap), Vec::new());
        shared.waiting.clone_from(&self.waiting);
        for ((number, plot), share) in self.plots().zip(equal_shares(samples, self.task.rects.len(), axis)) {
            let middle = share.iter().sum::<DVec2>() / share.len() as f64;
            share.sort_by(|a, b| a.distance_squared(middle).total_cmp(&b.distance_squared(middle)));
            let reach = plot.half.min_element();
            let mut places = std::iter::once(middle).chain(share.iter().copied());
            match places.find_map(|place| shared.nudged(number, shared.moved(plot, place), reach).ok()) {
                Some(placed) => _ = shared.set(number, Some(placed)),
                None => homeless.push((number, plot)),
            }
        }
        homeless.into_iter().all(|(number, plot)| shared.squeeze(number, plot, 100)).then_some(shared)
    }

    /// Moves each plot towards the middle of the ground that is nearest to it. Returns the longest move.
    fn relax(&mut self, samples: &[DVec2]) -> f64 {
        let index = RTree::bulk_load(self.plots().map(|(number, plot)| Numbered { number, plot }).collect());
        let mut sums = vec![(DVec2::ZERO, 0.0); self.task.rects.len()];
        for sample in samples {
            if let Some(&Numbered { number, plot }) = index.nearest_neighbor(sample.to_array()) {
                sums[number] = (sums[number].0 + (*sample - plot.centre), sums[number].1 + 1.0);
            }
        }
        let mut longest = 0.0f64;
        for (number, (sum, count)) in sums.into_iter().enumerate().filter(|(_, (_, count))| *count > 0.0) {
            let Some(plot) = self.plot(number) else { continue };
            let way = sum / count;
            let slid = |share: f64| self.nudged(number, self.moved(plot, plot.centre + way * share), way.length()).ok();
            let is_nearer = |moved: &OrientedBox| moved.centre.distance(plot.centre + way) < way.length();
            if let Some(moved) = SHARES_OF_WAY.into_iter().filter_map(slid).find(is_nearer) {
                longest = longest.max(moved.centre.distance(plot.centre));
                self.set(number, Some(moved));
            }
        }
        longest
    }
}

/// Halves the points across their longer side, again and again. There are at least `count` of them.
fn equal_shares(points: &mut [DVec2], count: usize, axis: DVec2) -> Vec<&mut [DVec2]> {
    let (mut shares, mut waiting) = (Vec::new(), vec![(points, count)]);
    while let Some((points, count)) = waiting.pop() {
        if count == 1 {
            shares.push(points);
            continue;
        }
        let [low, high] = aabb_in_axes(axis, points);
        let along = if high.x - low.x >= high.y - low.y { axis } else { axis.perp() };
        points.sort_by(|a, b| a.dot(along).total_cmp(&b.dot(along)));
        let (first, second) = points.split_at_mut(points.len() * (count / 2) / count);
        waiting.extend([(first, count / 2), (second, count - count / 2)]);
    }
    shares
}

struct Numbered {
    number: usize,
    plot: OrientedBox,
}

impl RTreeObject for Numbered {
    type Envelope = AABB<[f64; 2]>;

    fn envelope(&self) -> Self::Envelope {
        let [low, high] = self.plot.aabb(0.0);
        AABB::from_corners(low.into(), high.into())
    }
}

impl PointDistance for Numbered {
    fn distance_2(&self, point: &[f64; 2]) -> f64 {
        self.plot.offset_to(DVec2::from(*point)).length_squared()
    }
}
