//! Random points on a sheet.

use std::sync::Arc;

use glam::DVec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::memory::{self, Need};
use crate::{Error, Form, Mesh, MeshKind, Number, Result, Shape};

const MAX_POINTS: usize = 10_000_000;
/// A sheet counts as full after this many tries that came too near a point, and this many more for each point.
const MISSES: usize = 2000;
const MISSES_PER_POINT: usize = 40;
/// A shape, and its place in the grid.
const BYTES_PER_POINT: usize = size_of::<Shape>() + 200;

impl Shape {
    /// Up to `count` vertices with this sheet's axes, uniform over its area and at least `gap` apart.
    /// `random` gives numbers from 0 up to 1. The sheet may be bent.
    pub fn scatter(&self, count: usize, gap: f64, mut random: impl FnMut() -> f64) -> Result<Vec<Shape>> {
        if gap < 0.0 {
            return Err(Error::new(format!("the gap between points cannot be negative, but is {}", Number(gap))));
        }
        if count > MAX_POINTS {
            return Err(Error::new(format!("scatter makes at most {MAX_POINTS} points, not {count}")));
        }
        if self.is_empty() {
            return Ok(Vec::new());
        }
        let triangles = WeightedTriangles::new(&self.sheet_mesh("scatter")?);
        let _room = memory::reserve(count, BYTES_PER_POINT, Need::Shapes);
        let mut grid = (gap > self.tolerance()).then(|| Grid::new(gap, self));
        let form = Form::Mesh(Arc::new(Mesh::new(MeshKind::Vertices, vec![DVec3::ZERO], Vec::new())));
        let (mut points, mut misses) = (Vec::new(), 0);
        while points.len() < count && misses < MISSES + MISSES_PER_POINT * points.len() {
            let Some(point) = triangles.point([random(), random(), random()]) else { break };
            if grid.as_mut().is_none_or(|grid| grid.admit(point)) {
                points.push(Shape { frame: self.frame.moved_to(point), form: form.clone(), tags: self.tags.clone() });
            } else {
                misses += 1;
            }
        }
        Ok(points)
    }
}

/// Each with the sum of the areas up to and including its own.
struct WeightedTriangles(Vec<(f64, [DVec3; 3])>);

impl WeightedTriangles {
    fn new(mesh: &Mesh) -> WeightedTriangles {
        let _room = memory::Algorithm::Plan.reserve(mesh.facet_count());
        let (mut all, mut total) = (Vec::new(), 0.0);
        for corners in mesh.faces.iter().flat_map(|face| mesh.triangulate(face)) {
            let [a, b, c] = corners.map(|corner| mesh.point(corner));
            total += (b - a).cross(c - a).length();
            all.push((total, [a, b, c]));
        }
        WeightedTriangles(all)
    }

    /// `None` if they have no area.
    fn point(&self, [which, u, v]: [f64; 3]) -> Option<DVec3> {
        let wanted = self.0.last()?.0 * which;
        let (_, [a, b, c]) = *self.0.get(self.0.partition_point(|(total, _)| *total <= wanted))?;
        let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
        Some(a + (b - a) * u + (c - a) * v)
    }
}

/// The points so far, in cells twice as wide as the gap, so that a new one has two cells to look at along each axis.
struct Grid {
    gap: f64,
    low: DVec3,
    high: DVec3,
    cells: FxHashMap<[i64; 3], SmallVec<[DVec3; 3]>>,
}

impl Grid {
    fn new(gap: f64, sheet: &Shape) -> Grid {
        let bounds = sheet.local_bounds();
        Grid { gap, low: bounds.min, high: bounds.max, cells: FxHashMap::default() }
    }

    fn cell(&self, point: DVec3) -> [i64; 3] {
        ((point.max(self.low).min(self.high) - self.low) / (2.0 * self.gap)).to_array().map(|place| place as i64)
    }

    /// Adds a point, unless it is too near another.
    fn admit(&mut self, point: DVec3) -> bool {
        let [low, high] = [point - self.gap, point + self.gap].map(|corner| self.cell(corner));
        let along = |axis: usize| low[axis]..=high[axis];
        let cells = along(0).flat_map(|x| along(1).flat_map(move |y| along(2).map(move |z| [x, y, z])));
        let mut near = cells.filter_map(|cell| self.cells.get(&cell)).flatten();
        let is_clear = near.all(|other| other.distance_squared(point) >= self.gap * self.gap);
        if is_clear {
            self.cells.entry(self.cell(point)).or_default().push(point);
        }
        is_clear
    }
}
