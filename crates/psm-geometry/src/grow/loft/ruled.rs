//! Flat facets for the twisted quadrilaterals of a loft.
//!
//! Each becomes a grid on its ruled surface, with two triangles to a cell. Their diagonals alternate, so that as many
//! cells bulge as cave in, and the facets enclose exactly what the ruled surface does.

use glam::DVec3;
use rustc_hash::FxHashMap;

use crate::memory::{self, Need};
use crate::{Face, Mesh, Tags};

/// A triangle, and its part in the search for crossings.
const BYTES_PER_FACET: usize = 700;

#[derive(Clone, Copy)]
pub(super) struct Fineness {
    /// The sharpest crease that is wanted between two facets.
    pub crease: f64,
    /// The most cells for one quadrilateral.
    pub cells: usize,
    pub tolerance: f64,
}

/// The first `count` faces are triangles and quadrilaterals, and any others are flat.
pub(super) fn with_flat_faces(mut mesh: Mesh, count: usize, fineness: Fineness) -> Mesh {
    let grid = |(at, face): (usize, &Face)| {
        let corners: [u32; 4] = face.outer[..].try_into().ok().filter(|_| at < count)?;
        Some((corners, fineness.grid(corners.map(|corner| mesh.point(corner)))?))
    };
    let grids: Vec<_> = mesh.faces.iter().enumerate().map(grid).collect();
    let cells: usize = grids.iter().flatten().map(|(_, [columns, rows])| columns * rows).sum();
    drop(memory::reserve(2 * cells, BYTES_PER_FACET, Need::Facets));
    let faces = std::mem::take(&mut mesh.faces);
    let mut finer = Subdivision { mesh, middles: FxHashMap::default() };
    for (face, grid) in faces.into_iter().zip(grids) {
        match grid {
            Some((corners, grid)) => finer.add_grid(corners, grid, false, &face.tags),
            None => finer.mesh.faces.push(face),
        }
    }
    // A face must have the points that its neighbours have put on its edges.
    for face in &mut finer.mesh.faces {
        face.subdivide(|edge| points_on(edge, &finer.middles));
    }
    finer.mesh
}

impl Fineness {
    /// The columns and rows, each a power of two; `None` if it is flat.
    fn grid(&self, [a, b, c, d]: [DVec3; 4]) -> Option<[usize; 2]> {
        if (c - a).cross(d - b).try_normalize().is_some_and(|normal| normal.dot(b - a).abs() <= self.tolerance) {
            return None;
        }
        let steps = |across: DVec3, edges: [DVec3; 2]| {
            let [first, second] = edges.map(|edge| edge.cross(across));
            let turn = libm::atan2(first.cross(second).length(), first.dot(second));
            ((turn / self.crease).ceil() as usize).clamp(1, self.cells).next_power_of_two()
        };
        let mut grid = [steps(b - a + c - d, [d - a, c - b]), steps(d - a + c - b, [b - a, c - d])];
        while grid[0] * grid[1] > self.cells.max(2) {
            grid[usize::from(grid[1] > grid[0])] /= 2;
        }
        Some(if grid == [1, 1] { [2, 1] } else { grid })
    }
}

struct Subdivision {
    mesh: Mesh,
    /// The point in the middle of each edge that was halved.
    middles: FxHashMap<[u32; 2], u32>,
}

impl Subdivision {
    fn add_grid(&mut self, [a, b, c, d]: [u32; 4], [columns, rows]: [usize; 2], is_flipped: bool, tags: &Tags) {
        if columns > 1 {
            let [low, high] = [[a, b], [d, c]].map(|edge| self.middle(edge));
            self.add_grid([a, low, high, d], [columns / 2, rows], is_flipped, tags);
            self.add_grid([low, b, c, high], [columns / 2, rows], is_flipped != (columns == 2), tags);
        } else if rows > 1 {
            let [left, right] = [[a, d], [b, c]].map(|edge| self.middle(edge));
            self.add_grid([a, b, right, left], [1, rows / 2], is_flipped, tags);
            self.add_grid([left, right, c, d], [1, rows / 2], is_flipped != (rows == 2), tags);
        } else {
            let triangles = if is_flipped { [[a, b, d], [b, c, d]] } else { [[a, b, c], [a, c, d]] };
            self.mesh.faces.extend(triangles.map(|corners| Face { tags: tags.clone(), ..Face::new(corners) }));
        }
    }

    fn middle(&mut self, edge: [u32; 2]) -> u32 {
        *self.middles.entry(Mesh::edge_key(edge)).or_insert_with(|| {
            self.mesh.points.push(self.mesh.point(edge[0]).midpoint(self.mesh.point(edge[1])));
            self.mesh.points.len() as u32 - 1
        })
    }
}

fn points_on([from, to]: [u32; 2], middles: &FxHashMap<[u32; 2], u32>) -> Vec<u32> {
    let Some(&middle) = middles.get(&Mesh::edge_key([from, to])) else { return Vec::new() };
    [points_on([from, middle], middles), vec![middle], points_on([middle, to], middles)].concat()
}
