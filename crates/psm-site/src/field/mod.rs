//! The angle field: a cross field on a square grid.
//!
//! A cross has four arms, 90° apart. It is stored as the unit vector at four times its angle, which all four arms share
//! and which can be averaged.

mod guides;
mod lines;
mod multigrid;
mod nodes;
mod pins;
mod smooth;

use glam::DVec2;
use psm_geometry::{Error, Result, tolerance};

use crate::check;
pub use guides::{FieldAxis, FieldGuides};
pub(crate) use nodes::mod_quarter_turn;
use nodes::{EPSILON, Node, Nodes, angle_of_vector};
pub use pins::Radial;

/// The most nodes in a field: enough for 2,000 × 2,000 cells.
pub const MAX_NODES: usize = 4_000_000;

/// Angles with a period of 90° on a square grid. It never changes, and is cheap to copy.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    nx: usize,
    ny: usize,
    cell: f64,
    origin: DVec2,
    /// Row by row from the south.
    nodes: Nodes,
}

impl Field {
    /// `nx` by `ny` cells, all 0° and none pinned.
    pub fn grid(nx: usize, ny: usize, cell: f64, origin: DVec2) -> Result<Field> {
        let free = Node::new(0.0, false);
        Field::from_fn(nx, ny, cell, origin, |_, _| free)
    }

    /// Takes the angles as `angles[i][j]`, with i running east and j north. None is pinned.
    pub fn from_angles(angles: &[Vec<f64>], cell: f64, origin: DVec2) -> Result<Field> {
        let length = angles.first().map_or(0, Vec::len);
        if let Some(at) = angles.iter().position(|list| list.len() != length) {
            let found = angles[at].len();
            return Err(Error::new(format!(
                "the matrix's lists differ in length: list 0 has {length}, and list {at} has {found}"
            )));
        }
        if angles.len() < 2 || length < 2 {
            return Err(Error::new("a field needs at least 2 × 2 angles, one for each corner of a cell"));
        }
        Field::from_fn(angles.len() - 1, length - 1, cell, origin, |i, j| Node::new(angles[i][j], false))
    }

    fn from_fn(nx: usize, ny: usize, cell: f64, origin: DVec2, node: impl Fn(usize, usize) -> Node) -> Result<Field> {
        check::positive("the cell size", cell)?;
        if nx == 0 || ny == 0 {
            return Err(Error::new(format!("a field needs at least one cell each way, not {nx} × {ny}")));
        }
        let count = nx.saturating_add(1).saturating_mul(ny.saturating_add(1));
        if count > MAX_NODES {
            let message = format!("a field of {nx} × {ny} cells is too large: the limit is {MAX_NODES} nodes");
            return Err(Error::new(message).with_hint("use fewer, larger cells"));
        }
        Ok(Field { nx, ny, cell, origin, nodes: Nodes::from_fn(count, |at| node(at % (nx + 1), at / (nx + 1))) })
    }

    /// The number of cells from west to east. There is one node more.
    pub fn nx(&self) -> usize {
        self.nx
    }

    /// The number of cells from south to north.
    pub fn ny(&self) -> usize {
        self.ny
    }

    /// The side of a cell.
    pub fn cell(&self) -> f64 {
        self.cell
    }

    /// The south-west corner.
    pub fn origin(&self) -> DVec2 {
        self.origin
    }

    /// The width and the height.
    pub fn size(&self) -> DVec2 {
        self.cells() * self.cell
    }

    /// The angle at node (i, j), in [0, π/2). Fails if there is no such node.
    pub fn node(&self, i: i64, j: i64) -> Result<f64> {
        Ok(self.nodes.get(self.checked_index(i, j)?).angle)
    }

    /// Whether smoothing leaves node (i, j) alone. Fails if there is no such node.
    pub fn is_pinned(&self, i: i64, j: i64) -> Result<bool> {
        Ok(self.nodes.get(self.checked_index(i, j)?).pinned)
    }

    /// Where node (i, j) lies in the plan. Fails if there is no such node.
    pub fn point(&self, i: i64, j: i64) -> Result<DVec2> {
        Ok(self.point_at(self.checked_index(i, j)?))
    }

    /// Whether a point is on the grid, its edge included.
    pub fn covers(&self, point: DVec2) -> bool {
        let local = point - self.origin;
        local.distance(local.clamp(DVec2::ZERO, self.size())) <= self.tolerance()
    }

    /// In [0°, 90°). Outside the grid, the value at the nearest point of its edge.
    pub fn angle(&self, point: DVec2) -> f64 {
        angle_of_vector(self.interpolated(point))
    }

    /// One of the four arms at a point, as a unit vector.
    #[inline]
    pub(crate) fn arm(&self, point: DVec2) -> DVec2 {
        let interpolated = self.interpolated(point);
        if interpolated.length_squared() < EPSILON * EPSILON {
            DVec2::X
        } else {
            half_angle(half_angle(interpolated)).normalize()
        }
    }

    #[inline]
    fn interpolated(&self, point: DVec2) -> DVec2 {
        let local = ((point - self.origin) / self.cell).max(DVec2::ZERO).min(self.cells());
        let (i, j) = ((local.x as usize).min(self.nx - 1), (local.y as usize).min(self.ny - 1));
        let share = local - DVec2::new(i as f64, j as f64);
        let along_row = |j| {
            let west = self.index(i, j);
            self.nodes.get(west).vector.lerp(self.nodes.get(west + 1).vector, share.x)
        };
        along_row(j).lerp(along_row(j + 1), share.y)
    }

    fn cells(&self) -> DVec2 {
        DVec2::new(self.nx as f64, self.ny as f64)
    }

    fn node_count(&self) -> usize {
        (self.nx + 1) * (self.ny + 1)
    }

    fn tolerance(&self) -> f64 {
        tolerance((self.origin.abs() + self.size()).max_element())
    }

    fn index(&self, i: usize, j: usize) -> usize {
        j * (self.nx + 1) + i
    }

    fn point_at(&self, index: usize) -> DVec2 {
        self.origin + DVec2::new((index % (self.nx + 1)) as f64, (index / (self.nx + 1)) as f64) * self.cell
    }

    fn checked_index(&self, i: i64, j: i64) -> Result<usize> {
        let (nx, ny) = (self.nx, self.ny);
        if (0..=nx as i64).contains(&i) && (0..=ny as i64).contains(&j) {
            return Ok(self.index(i as usize, j as usize));
        }
        Err(Error::new(format!("the field has no node ({i}, {j})"))
            .with_hint(format!("i runs from 0 to {nx} and j from 0 to {ny}")))
    }
}

/// A vector at half the angle, or opposite to that. Packing asks for arms too often to afford trigonometry.
#[inline]
fn half_angle(vector: DVec2) -> DVec2 {
    let length = vector.length();
    if vector.x >= 0.0 { DVec2::new(length + vector.x, vector.y) } else { DVec2::new(vector.y, length - vector.x) }
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::Field;
    use crate::plane::{direction, nearest_arm};

    #[test]
    fn the_arm_without_trigonometry_is_that_of_the_angle() {
        let column = |i: u32| (0..6).map(|j| f64::from(7 * i + 3 * j) * 0.13).collect();
        let field = Field::from_angles(&(0..6).map(column).collect::<Vec<_>>(), 1.0, DVec2::ZERO).unwrap();
        for at in 0..400 {
            let point = DVec2::new(f64::from(at % 20), f64::from(at / 20)) * 0.26;
            let plain = direction(field.angle(point));
            assert!(nearest_arm(field.arm(point), plain).distance(plain) < 1e-9, "at {point}");
        }
    }
}
