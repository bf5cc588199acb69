//! Sharing out the spare ground of a finished layout.

use glam::DVec2;

use super::layout::Layout;

const ROUNDS: usize = 30;

impl Layout<'_> {
    /// Lets each plot drift away from its closest neighbours, by moves that keep the layout valid.
    pub fn even_out(&mut self) {
        let task = self.task;
        let roomy_gap = task.even_gap(1.0).min(task.gap + task.cell);
        let roomy_setback = task.setback + (roomy_gap - task.gap) / 2.0;
        for _ in 0..ROUNDS {
            for number in 0..task.rects.len() {
                let Some(plot) = self.plot(number) else { continue };
                let mut push =
                    task.site.penetration(&plot, roomy_setback).map_or(DVec2::ZERO, |it| it.normal * it.depth);
                self.neighbours(number, &plot, roomy_gap, |_, it| push += it.normal * it.depth / 2.0);
                if push == DVec2::ZERO {
                    continue;
                }
                let mut moves = [0.5, 0.15].into_iter().map(|share| self.moved(plot, plot.centre + push * share));
                if let Some(moved) = moves.find(|moved| self.obstacle(number, moved, 0.0).is_none()) {
                    self.set(number, Some(moved));
                }
            }
        }
    }
}
