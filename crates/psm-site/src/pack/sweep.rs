//! Constructive placement: scan the ground line by line, and put a plot wherever one fits.

use std::f64::consts::FRAC_PI_2;

use glam::DVec2;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::layout::Layout;
use super::task::Task;
use crate::Alignment;
use crate::oriented_box::OrientedBox;
use crate::plane::{aabb_in_axes, direction, nearest_arm};

/// Scan lines to a row of plots.
const LINES_PER_ROW: f64 = 7.0;
/// Bounds the work when plots are tiny beside their site.
const MAX_LINES: f64 = 20_000.0;

/// One of the many ways to sweep.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    /// The direction of the scan lines, which follow each other to its left.
    along: DVec2,
    backwards: bool,
    /// The way the long sides should lie.
    long_axis: DVec2,
    /// Whether plots may stand the other way from the start, or only in what is left at the end.
    mixed: bool,
    /// Where the first line lies, as a share of their spacing.
    phase: f64,
}

impl Sweep {
    /// A random one, roughly along the field at `point`.
    pub fn random(task: &Task, point: DVec2, random: &mut ChaCha8Rng) -> Sweep {
        let tilt = if random.random_bool(0.5) { 0.0 } else { random.random_range(-0.3..0.3) };
        let along = direction(task.alignment.angle(point) + f64::from(random.random_range(0..4)) * FRAC_PI_2 + tilt);
        let long_axis = if random.random_bool(0.6) { along } else { along.perp() };
        Sweep { along, backwards: random.random(), long_axis, mixed: random.random_bool(0.3), phase: random.random() }
    }

    /// Square to the field, with every long side along its first arm or across it: the best on a plain site.
    pub fn squared(self, task: &Task, point: DVec2, is_across: bool) -> Sweep {
        let arm = direction(task.alignment.angle(point));
        Sweep {
            along: nearest_arm(arm, self.along),
            long_axis: if is_across { arm.perp() } else { arm },
            mixed: false,
            ..self
        }
    }

    pub fn over_site<'a>(&self, task: &'a Task, gap: f64) -> Layout<'a> {
        let mut layout = Layout::empty(task, gap);
        let windows: Vec<_> = task.site.parts().iter().map(|part| self.window_around(&part.outer)).collect();
        self.fill(&mut layout, &windows);
        layout
    }

    pub fn patch(&self, centre: DVec2, half: DVec2) -> OrientedBox {
        OrientedBox { centre, axis: self.along, half }
    }

    /// The box round some points, in the sweep's own axes.
    pub fn window_around(&self, points: &[DVec2]) -> [DVec2; 2] {
        aabb_in_axes(self.along, points)
    }

    /// Places waiting rectangles with their centres in the windows, the large ones first. Returns their numbers.
    pub fn fill(&self, layout: &mut Layout, windows: &[[DVec2; 2]]) -> Vec<usize> {
        let (preferred, other) = (self.long_axis, self.long_axis.perp());
        let passes: &[&[DVec2]] = match layout.task.alignment {
            Alignment::Parallel(_) => &[&[preferred]],
            Alignment::Field(_) if !layout.task.options.turn => &[&[preferred]],
            Alignment::Field(_) if self.mixed => &[&[preferred, other]],
            Alignment::Field(_) => &[&[preferred], &[other]],
        };
        let mut placed = Vec::new();
        for class in 0..layout.waiting.len() {
            for long_axes in passes {
                for &window in windows {
                    self.scan(layout, class, window, long_axes, &mut placed);
                }
            }
        }
        placed
    }

    fn scan(
        &self,
        layout: &mut Layout,
        class: usize,
        window: [DVec2; 2],
        long_axes: &[DVec2],
        placed: &mut Vec<usize>,
    ) {
        let Some(&first) = layout.waiting[class].last() else { return };
        let size = window[1] - window[0];
        let step = (layout.task.pitch(first) / LINES_PER_ROW).max(size.max_element() / MAX_LINES);
        let (start, ahead) = if self.backwards { (window[1].x, -self.along) } else { (window[0].x, self.along) };
        for line in 0..(size.y / step).ceil() as usize {
            let origin = self.along.rotate(DVec2::new(start, window[0].y + (line as f64 + self.phase) * step));
            let placed_before = placed.len();
            for &long_axis in long_axes {
                let mut travelled = 0.0;
                while travelled <= size.x {
                    let Some(&number) = layout.waiting[class].last() else { return };
                    let centre = origin + ahead * travelled;
                    let plot = layout.moved(layout.task.oriented(number, centre, long_axis), centre);
                    match layout.nudged(number, plot, step) {
                        Ok(plot) => {
                            layout.set(number, Some(plot));
                            placed.extend(layout.waiting[class].pop());
                        }
                        Err(penetration) => travelled += (penetration - step / 2.0).max(step),
                    }
                }
            }
            // One awkward rectangle must not hold up its class.
            let waiting = &mut layout.waiting[class];
            if placed.len() == placed_before && waiting.len() > 1 {
                let last = waiting.len() - 1;
                waiting.swap(last, last - 1 - line % last.min(8));
            }
        }
    }
}
