//! The plots placed so far, indexed by where they stand.

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::task::Task;
use crate::Alignment;
use crate::oriented_box::{OrientedBox, Penetration};
use crate::plane::{direction, nearest_arm};

type Cell = (i64, i64);

/// Valid between any two steps of the search.
#[derive(Clone)]
pub(super) struct Layout<'a> {
    pub task: &'a Task<'a>,
    /// The gap kept here, which may be wider than the one asked for.
    pub gap: f64,
    /// By the rectangle's number.
    plots: Vec<Option<OrientedBox>>,
    /// Each plot is listed in every cell that its AABB meets.
    cells: FxHashMap<Cell, Vec<Entry>>,
    /// The numbers of the rectangles still to place, for each class of size.
    pub waiting: Vec<Vec<usize>>,
}

#[derive(Clone, Copy)]
struct Entry {
    number: usize,
    first_cell: Cell,
    plot: OrientedBox,
}

impl<'a> Layout<'a> {
    pub fn empty(task: &'a Task, gap: f64) -> Self {
        let (plots, waiting) = (vec![None; task.rects.len()], task.classes.clone());
        Layout { task, gap, plots, cells: FxHashMap::default(), waiting }
    }

    pub fn plot(&self, number: usize) -> Option<OrientedBox> {
        self.plots[number]
    }

    pub fn plots(&self) -> impl Iterator<Item = (usize, OrientedBox)> {
        self.plots.iter().enumerate().filter_map(|(number, plot)| Some((number, (*plot)?)))
    }

    pub fn is_complete(&self) -> bool {
        self.waiting.iter().all(Vec::is_empty)
    }

    pub fn padded_area(&self) -> f64 {
        self.plots().map(|(number, _)| self.task.padded_area(number)).sum()
    }

    /// Puts a plot down, moves it or lifts it, without any check. Returns how it stood before.
    pub fn set(&mut self, number: usize, plot: Option<OrientedBox>) -> Option<OrientedBox> {
        let before = std::mem::replace(&mut self.plots[number], plot);
        if let Some(before) = before {
            for cell in cells_within(self.cell_range(&before, 0.0)) {
                self.cells.entry(cell).or_default().retain(|entry| entry.number != number);
            }
        }
        if let Some(plot) = plot {
            let range = self.cell_range(&plot, 0.0);
            for cell in cells_within(range) {
                self.cells.entry(cell).or_default().push(Entry { number, first_cell: range[0], plot });
            }
        }
        before
    }

    /// Takes a plot out, to wait with its class.
    pub fn lift(&mut self, number: usize) -> Option<OrientedBox> {
        self.waiting[self.task.class_of[number]].push(number);
        self.set(number, None)
    }

    /// Undoes a recent `lift`.
    pub fn restore(&mut self, number: usize, plot: Option<OrientedBox>) {
        let waiting = &mut self.waiting[self.task.class_of[number]];
        if let Some(at) = waiting.iter().rposition(|&other| other == number) {
            waiting.remove(at);
        }
        self.set(number, plot);
    }

    /// Offers each waiting rectangle to `place`, the large ones first. It says whether it put that one down.
    pub fn place_waiting(&mut self, mut place: impl FnMut(&mut Self, usize) -> bool) {
        let mut waiting = std::mem::take(&mut self.waiting);
        for class in &mut waiting {
            class.retain(|&number| !place(self, number));
        }
        self.waiting = waiting;
    }

    /// A rectangle at its own centre, turned to the field.
    pub fn as_given(&self, number: usize) -> OrientedBox {
        let plot = self.task.rects[number].oriented_box();
        self.moved(plot, plot.centre)
    }

    /// The plot moved to `centre` and turned to the field there, on the arm nearest its own.
    #[inline]
    pub fn moved(&self, plot: OrientedBox, centre: DVec2) -> OrientedBox {
        let axis = match self.task.alignment {
            Alignment::Field(field) if self.task.options.turn => nearest_arm(field.arm(centre), plot.axis),
            Alignment::Field(field) => direction(field.angle(centre)),
            Alignment::Parallel(_) => self.task.parallel_axis,
        };
        OrientedBox { centre, axis, ..plot }
    }

    /// Calls `visit` once for each other plot closer than `distance`.
    #[inline]
    pub fn neighbours(
        &self,
        number: usize,
        plot: &OrientedBox,
        distance: f64,
        mut visit: impl FnMut(usize, Penetration),
    ) {
        let range = self.cell_range(plot, distance);
        for cell in cells_within(range) {
            for entry in self.cells.get(&cell).into_iter().flatten() {
                if (entry.first_cell.0.max(range[0].0), entry.first_cell.1.max(range[0].1)) == cell
                    && entry.number != number
                    && let Some(penetration) = plot.penetration(&entry.plot, distance, self.task.tolerance)
                {
                    visit(entry.number, penetration);
                }
            }
        }
    }

    /// The deepest penetration of a plot, or one that is found to be deeper than `early_exit_depth`.
    pub fn obstacle(&self, number: usize, plot: &OrientedBox, early_exit_depth: f64) -> Option<Penetration> {
        let mut worst = None::<Penetration>;
        let worse =
            |worst: Option<Penetration>, found: Penetration| worst.filter(|it| it.depth > found.depth).or(Some(found));
        self.neighbours(number, plot, self.gap, |_, found| worst = worse(worst, found));
        if worst.is_some_and(|worst| worst.depth > early_exit_depth) {
            return worst;
        }
        self.task.boundary_penetration(plot).map_or(worst, |found| worse(worst, found))
    }

    /// The plot slid clear of penetrations up to `reach` deep, or else the depth of the one that stops it.
    pub fn nudged(&self, number: usize, mut plot: OrientedBox, reach: f64) -> Result<OrientedBox, f64> {
        const NUDGES: usize = 6;
        for nudge in 0..NUDGES {
            match self.obstacle(number, &plot, reach) {
                None => return Ok(plot),
                Some(obstacle) if obstacle.depth > reach => {
                    return Err(if nudge == 0 { obstacle.depth } else { 0.0 });
                }
                Some(Penetration { depth, normal }) => {
                    // Exact contact first; but a plot turns as it slides, so it may need to overshoot.
                    let overshoot = if nudge < 2 { 0.0 } else { 0.3 * depth + 0.01 * reach };
                    plot = self.moved(plot, plot.centre + normal * (depth + overshoot));
                }
            }
        }
        Err(0.0)
    }

    #[inline]
    fn cell_range(&self, plot: &OrientedBox, margin: f64) -> [Cell; 2] {
        plot.aabb(margin)
            .map(|corner| (corner - self.task.corner) / self.task.cell)
            .map(|at| (at.x as i64, at.y as i64))
    }
}

#[inline]
fn cells_within([low, high]: [Cell; 2]) -> impl Iterator<Item = Cell> {
    (low.1..high.1.saturating_add(1)).flat_map(move |y| (low.0..high.0.saturating_add(1)).map(move |x| (x, y)))
}
