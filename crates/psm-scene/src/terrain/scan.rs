//! Finding the quads under an outline, row by row.

use std::ops::RangeInclusive;

use glam::{DVec2, UVec2, uvec2};
use psm_geometry::memory::{self, Need};

use super::Gap;
use super::surface::{MARGIN, Surface};

/// Quads side by side in one row.
pub struct Run {
    row: u32,
    columns: RangeInclusive<u32>,
    /// Whether they are wholly inside. Otherwise the outline passes through them, or close by.
    pub is_inside: bool,
}

impl Run {
    pub fn quads(&self) -> impl Iterator<Item = UVec2> + use<> {
        let row = self.row;
        self.columns.clone().map(move |column| uvec2(column, row))
    }
}

impl Surface<'_> {
    /// The quads under closed rings, or under one edge. Each is in one run.
    pub fn scan(&mut self, edges: impl Iterator<Item = [DVec2; 2]>) -> Result<Vec<Run>, Gap> {
        let mut outline = Outline::default();
        for [from, to] in edges {
            let (mut start, end) = (self.place(from)?, self.place(to)?);
            let parts = ((end - start).abs().max_element() / f64::from(self.linear_span)).ceil() as u32;
            for part in 1..parts {
                let next = self.place(from.lerp(to, f64::from(part) / f64::from(parts)))?;
                outline.add(self, start, next);
                start = next;
            }
            outline.add(self, start, end);
        }
        Ok(outline.into_runs())
    }
}

#[derive(Default)]
struct Outline {
    /// A row, and the first and last column that an edge passes in it.
    passed: Vec<(u32, u32, u32)>,
    /// A row, and the column in which an edge crosses its middle.
    crossings: Vec<(u32, u32)>,
}

impl Outline {
    /// An edge between two places on the grid.
    fn add(&mut self, surface: &Surface, from: DVec2, to: DVec2) {
        let (low, high) = if from.y <= to.y { (from, to) } else { (to, from) };
        let at = |y: f64| low.lerp(high, ((y - low.y) / (high.y - low.y)).clamp(0.0, 1.0));
        let rows = surface.quad_at(low - MARGIN).y..=surface.quad_at(high + MARGIN).y;
        memory::grow(&mut self.passed, rows.clone().count(), Need::Facets);
        for row in rows {
            let middle = f64::from(row);
            let ends =
                if low.y == high.y { [low, high] } else { [-1.0, 1.0].map(|way| at(middle + way * (0.5 + MARGIN))) };
            let (first, last) = (ends[0].min(ends[1]) - MARGIN, ends[0].max(ends[1]) + MARGIN);
            self.passed.push((row, surface.quad_at(first).x, surface.quad_at(last).x));
            if low.y <= middle && middle < high.y {
                self.crossings.push((row, surface.quad_at(at(middle)).x));
            }
        }
    }

    fn into_runs(mut self) -> Vec<Run> {
        self.passed.sort_unstable();
        self.crossings.sort_unstable();
        let crossings_before = |row, column| self.crossings.partition_point(|&crossing| crossing < (row, column));
        let mut runs: Vec<Run> = Vec::new();
        for &(row, first, last) in &self.passed {
            if let Some(earlier) = runs.last_mut().filter(|earlier| earlier.row == row) {
                let (start, end) = earlier.columns.clone().into_inner();
                if first <= end + 1 {
                    earlier.columns = start..=end.max(last);
                    continue;
                }
                if (crossings_before(row, first) - crossings_before(row, 0)) % 2 == 1 {
                    runs.push(Run { row, columns: end + 1..=first - 1, is_inside: true });
                }
            }
            runs.push(Run { row, columns: first..=last, is_inside: false });
        }
        runs
    }
}
