//! Filling the free nodes of a field: each becomes the mean of its neighbours.

use glam::DVec2;
use psm_geometry::memory::Need;
use psm_geometry::{Error, Result, memory};

use super::Field;
use super::multigrid::{Stencil, solve};
use super::nodes::{Node, Nodes, angle_of_vector};

/// For the equations at every level of the solver.
const BYTES_PER_NODE: usize = 180;

impl Field {
    /// Makes the squared differences between neighbours' vectors least. Pinned nodes do not change.
    pub fn smooth(&self) -> Result<Field> {
        let count = self.node_count();
        let Some(first_pin) = (0..count).map(|index| self.nodes.get(index)).find(|node| node.pinned) else {
            return Err(Error::new("nothing is pinned, so the field has no direction to follow")
                .with_hint("call pin, pinSegment, pinOutline or pinRadial first; each returns the new field"));
        };
        // Solving for the departure from one pin keeps a field whose pins all agree exact.
        let base = first_pin.vector;
        let _room = memory::reserve(count, BYTES_PER_NODE, Need::Layout);
        let (stencil, rhs) = self.equations(base);
        let departure = solve(stencil, rhs);
        let nodes = Nodes::from_fn(count, |index| match *self.nodes.get(index) {
            node if node.pinned => node,
            _ => Node::new(angle_of_vector(base + departure[index]), false),
        });
        Ok(Field { nodes, ..*self })
    }

    /// The grid's Laplacian on the free nodes, and what their pinned neighbours add to its right-hand side.
    fn equations(&self, base: DVec2) -> (Stencil, Vec<DVec2>) {
        let columns = self.nx + 1;
        let mut stencil = Stencil::new(columns, self.ny + 1);
        let mut rhs = vec![DVec2::ZERO; self.node_count()];
        for index in 0..self.node_count() {
            let east = (index % columns < self.nx).then_some(index + 1);
            let north = (index / columns < self.ny).then_some(index + columns);
            for neighbour in [east, north].into_iter().flatten() {
                let (free, pinned) = match (self.nodes.get(index).pinned, self.nodes.get(neighbour).pinned) {
                    (true, true) => continue,
                    (false, true) => (index, neighbour),
                    (true, false) => (neighbour, index),
                    (false, false) => {
                        stencil.link(index, neighbour, 1.0);
                        continue;
                    }
                };
                stencil.anchor(free, 1.0);
                rhs[free] += self.nodes.get(pinned).vector - base;
            }
        }
        (stencil, rhs)
    }
}
