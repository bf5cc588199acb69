//! The strategies, from the gentlest to the densest.

use glam::DVec2;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::layout::Layout;
use super::sweep::Sweep;
use super::task::{Packing, Task};

/// Beyond this many rectangles, the effort is shared out instead of growing with them.
const FULL_EFFORT_RECTS: f64 = 10_000.0;
/// Rectangles that need less than this share of the site, gaps included, are first tried where they lie.
const LOOSE_SHARE: f64 = 0.5;
const SWEEPS: f64 = 12.0;
const STEPS_PER_PLOT: f64 = 2.0;

pub(super) struct Search<'a> {
    task: &'a Task<'a>,
    random: ChaCha8Rng,
    /// 1 by default.
    effort: f64,
    should_stop: &'a dyn Fn() -> bool,
}

impl<'a> Search<'a> {
    pub fn new(task: &'a Task, packing: &Packing<'a>) -> Self {
        let effort = packing.iterations as f64 / 1000.0 * (FULL_EFFORT_RECTS / task.rects.len() as f64).min(1.0);
        Search { task, random: ChaCha8Rng::seed_from_u64(packing.seed), effort, should_stop: packing.should_stop }
    }

    pub fn run(mut self) -> Layout<'a> {
        let mut layout = self.where_given();
        if layout.is_complete() {
            return layout;
        }
        let wanted: f64 = (0..self.task.rects.len()).map(|number| self.task.padded_area(number)).sum();
        if wanted < LOOSE_SHARE * self.task.site.area() {
            self.fill_loosely(&mut layout);
        }
        if !layout.is_complete() {
            layout = self.best_sweep(layout);
            self.tighten(&mut layout);
        }
        if layout.is_complete() {
            layout.even_out();
        }
        layout
    }

    /// Only the rectangles that can stay at their own centres.
    fn where_given(&self) -> Layout<'a> {
        let mut layout = Layout::empty(self.task, self.task.gap);
        layout.place_waiting(|layout, number| {
            let plot = layout.as_given(number);
            layout.obstacle(number, &plot, 0.0).is_none() && layout.set(number, Some(plot)).is_none()
        });
        layout
    }

    /// Pushes the others in near their own centres, or else in the emptiest places.
    fn fill_loosely(&mut self, layout: &mut Layout) {
        let mut spare_tries = 20 + self.task.rects.len();
        layout.place_waiting(|layout, number| {
            let given = layout.as_given(number);
            let mut placed = layout.task.site.contains(given.centre) && layout.squeeze(number, given, 30);
            while !placed && spare_tries > 0 {
                placed = layout.squeeze(number, layout.least_crowded(number, 20, &mut self.random), 100);
                spare_tries -= usize::from(!placed);
            }
            placed
        });
    }

    fn best_sweep(&mut self, mut best: Layout<'a>) -> Layout<'a> {
        for attempt in 0..(SWEEPS * self.effort.sqrt()).ceil().max(1.0) as usize {
            let point = self.task.site.random_point(&mut self.random);
            let sweep = Sweep::random(self.task, point, &mut self.random);
            // After two by chance, which keep layouts varied.
            let sweep = if matches!(attempt, 2 | 3) { sweep.squared(self.task, point, attempt == 3) } else { sweep };
            let layout = sweep.over_site(self.task, self.task.gap);
            if layout.is_complete() {
                return self.widened(sweep, layout);
            }
            if layout.padded_area() > best.padded_area() {
                best = layout;
            }
            if (self.should_stop)() {
                break;
            }
        }
        best
    }

    /// The same sweep with the widest gap that still places everything, so that it fills the site.
    fn widened(&self, sweep: Sweep, mut layout: Layout<'a>) -> Layout<'a> {
        let mut too_wide = self.task.even_gap(1.1);
        for _ in 0..6 {
            let trial = sweep.over_site(self.task, layout.gap.midpoint(too_wide));
            if trial.is_complete() {
                layout = trial;
            } else {
                too_wide = trial.gap;
            }
        }
        layout.gap = self.task.gap;
        layout
    }

    /// Local changes that never lower the area placed, for as long as the effort lasts.
    fn tighten(&mut self, layout: &mut Layout) {
        let steps = (layout.plots().count() as f64 + 30.0) * STEPS_PER_PLOT * self.effort;
        for _ in 0..steps as usize {
            if layout.is_complete() || (self.should_stop)() {
                return;
            }
            self.rebuild_patch(layout);
            self.squeeze_one_in(layout);
        }
    }

    fn squeeze_one_in(&mut self, layout: &mut Layout) {
        let open: Vec<usize> = (0..layout.waiting.len()).filter(|&class| !layout.waiting[class].is_empty()).collect();
        if open.is_empty() {
            return;
        }
        let class = open[self.random.random_range(0..open.len())];
        let at = self.random.random_range(0..layout.waiting[class].len());
        let number = layout.waiting[class][at];
        if layout.squeeze(number, layout.least_crowded(number, 40, &mut self.random), 300) {
            layout.waiting[class].swap_remove(at);
        }
    }

    /// Lifts the plots round a random point and sweeps that patch afresh. An equally good result is kept too: it
    /// gathers the slack on one side, where a later step can use it.
    fn rebuild_patch(&mut self, layout: &mut Layout) {
        let task = self.task;
        let centre = task.site.random_point(&mut self.random);
        let sweep = Sweep::random(task, centre, &mut self.random);
        let reach = task.cell * self.random.random_range(0.15..0.5);
        let patch = sweep.patch(centre, DVec2::splat(reach));
        let mut lifted = Vec::new();
        layout.neighbours(usize::MAX, &patch, 0.0, |number, _| lifted.push(number));
        let before: Vec<_> = lifted.iter().map(|&number| (number, layout.lift(number))).collect();
        let corners = before.iter().filter_map(|(_, plot)| *plot).chain([patch]).flat_map(|plot| plot.corners());
        let placed = sweep.fill(layout, &[sweep.window_around(&corners.collect::<Vec<_>>())]);
        let padded_area = |numbers: &[usize]| numbers.iter().map(|&number| task.padded_area(number)).sum::<f64>();
        if padded_area(&placed) < padded_area(&lifted) * (1.0 - 1e-9) {
            for number in placed {
                layout.lift(number);
            }
            for (number, plot) in before {
                layout.restore(number, plot);
            }
        }
    }
}
