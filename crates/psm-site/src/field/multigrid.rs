//! A solver for a grid's Laplacian whose time grows only with the number of nodes.
//!
//! Conjugate gradients, preconditioned by one multigrid cycle. Each coarser level merges 2 × 2 nodes, and the
//! coarsest is solved by a sparse Cholesky factorisation. A small grid is its own coarsest level.

use glam::DVec2;
use nalgebra::DMatrix;
use nalgebra_sparse::factorization::CscCholesky;
use nalgebra_sparse::{CooMatrix, CscMatrix};

const COARSEST_NODES: usize = 512;
/// Merged nodes are twice as stiff as a grid of that spacing should be, so their correction falls short.
const OVER_CORRECTION: f64 = 1.8;
const RELATIVE_RESIDUAL: f64 = 1e-12;
const MAX_ITERATIONS: usize = 200;

/// A symmetric matrix that couples each node to its four neighbours. A node with no weight is not an unknown.
pub(super) struct Stencil {
    columns: usize,
    weights: Vec<Weights>,
}

/// Counts of the finest level's links, so `f32` holds them exactly.
#[derive(Clone, Copy, Default)]
struct Weights {
    diagonal: f32,
    east: f32,
    north: f32,
}

impl Stencil {
    pub fn new(columns: usize, rows: usize) -> Stencil {
        Stencil { columns, weights: vec![Weights::default(); columns * rows] }
    }

    /// Couples a node to its neighbour to the east or north.
    pub fn link(&mut self, node: usize, neighbour: usize, weight: f32) {
        self.anchor(node, weight);
        self.anchor(neighbour, weight);
        let weights = &mut self.weights[node];
        *(if neighbour == node + self.columns { &mut weights.north } else { &mut weights.east }) += weight;
    }

    /// Couples a node to a fixed value.
    pub fn anchor(&mut self, node: usize, weight: f32) {
        self.weights[node].diagonal += weight;
    }

    #[inline]
    fn neighbour_sum(&self, values: &[DVec2], node: usize) -> DVec2 {
        let term = |neighbour: usize, weight: f32| values.get(neighbour).map_or(DVec2::ZERO, |&at| at * weight as f64);
        let mut sum = term(node + 1, self.weights[node].east) + term(node + self.columns, self.weights[node].north);
        if let Some(south) = node.checked_sub(self.columns) {
            sum += term(south, self.weights[south].north);
        }
        if let Some(west) = node.checked_sub(1) {
            sum += term(west, self.weights[west].east);
        }
        sum
    }

    /// One row of the product of the matrix with `values`.
    #[inline]
    fn apply(&self, values: &[DVec2], node: usize) -> DVec2 {
        values[node] * self.weights[node].diagonal as f64 - self.neighbour_sum(values, node)
    }

    /// One Gauss-Seidel pass.
    fn relax(&self, values: &mut [DVec2], rhs: &[DVec2], order: impl Iterator<Item = usize>) {
        for node in order {
            let diagonal = self.weights[node].diagonal as f64;
            values[node] =
                if diagonal > 0.0 { (rhs[node] + self.neighbour_sum(values, node)) / diagonal } else { DVec2::ZERO };
        }
    }

    /// Calls `visit` with each node and the node of the next level that it is merged into.
    fn for_each_parent(&self, mut visit: impl FnMut(usize, usize)) {
        for row in 0..self.weights.len() / self.columns {
            for column in 0..self.columns {
                visit(row * self.columns + column, row / 2 * self.columns.div_ceil(2) + column / 2);
            }
        }
    }

    /// The Galerkin operator of the next level.
    fn coarsened(&self) -> Stencil {
        let mut coarse = Stencil::new(self.columns.div_ceil(2), (self.weights.len() / self.columns).div_ceil(2));
        self.for_each_parent(|node, parent| {
            let (fine, sum) = (self.weights[node], &mut coarse.weights[parent]);
            sum.diagonal += fine.diagonal;
            for (position, weight, link) in
                [(node % self.columns, fine.east, &mut sum.east), (node / self.columns, fine.north, &mut sum.north)]
            {
                if position % 2 == 0 {
                    sum.diagonal -= 2.0 * weight;
                } else {
                    *link += weight;
                }
            }
        });
        coarse
    }

    fn factorised(&self) -> CscCholesky<f64> {
        let mut matrix = CooMatrix::new(self.weights.len(), self.weights.len());
        for (node, weights) in self.weights.iter().enumerate() {
            matrix.push(node, node, weights.diagonal.max(1.0) as f64);
            for (neighbour, weight) in [(node + 1, weights.east), (node + self.columns, weights.north)] {
                if weight > 0.0 {
                    matrix.push(node, neighbour, -weight as f64);
                    matrix.push(neighbour, node, -weight as f64);
                }
            }
        }
        CscCholesky::factor(&CscMatrix::from(&matrix)).expect("every free node is joined to a pinned one")
    }
}

/// Sets `values` to an approximate solution on the first of the levels.
fn v_cycle(levels: &[Stencil], coarsest: &CscCholesky<f64>, rhs: &[DVec2], values: &mut [DVec2]) {
    let (level, coarser) = (&levels[0], &levels[1..]);
    let Some(next) = coarser.first() else {
        let solution = coarsest.solve(&DMatrix::from_fn(rhs.len(), 2, |node, axis| rhs[node][axis]));
        for (node, value) in values.iter_mut().enumerate() {
            *value = DVec2::new(solution[(node, 0)], solution[(node, 1)]);
        }
        return;
    };
    values.fill(DVec2::ZERO);
    level.relax(values, rhs, 0..rhs.len());
    let mut residual = vec![DVec2::ZERO; next.weights.len()];
    let mut correction = residual.clone();
    // Restriction sums the residuals of a block of nodes, and prolongation copies its correction back to each.
    level.for_each_parent(|node, parent| residual[parent] += rhs[node] - level.apply(values, node));
    v_cycle(coarser, coarsest, &residual, &mut correction);
    level.for_each_parent(|node, parent| values[node] += OVER_CORRECTION * correction[parent]);
    level.relax(values, rhs, (0..rhs.len()).rev());
}

/// Solves `stencil × x = rhs`.
pub(super) fn solve(stencil: Stencil, rhs: Vec<DVec2>) -> Vec<DVec2> {
    let mut levels = vec![stencil];
    while let Some(level) = levels.last().filter(|level| level.weights.len() > COARSEST_NODES) {
        levels.push(level.coarsened());
    }
    let coarsest = levels[levels.len() - 1].factorised();
    let dot = |first: &[DVec2], second: &[DVec2]| first.iter().zip(second).map(|(a, b)| a.dot(*b)).sum::<f64>();

    let mut solution = vec![DVec2::ZERO; rhs.len()];
    let (mut search, mut scratch, mut residual) = (solution.clone(), solution.clone(), rhs);
    let good_enough = dot(&residual, &residual) * RELATIVE_RESIDUAL * RELATIVE_RESIDUAL;
    let mut previous = f64::INFINITY;
    for _ in 0..MAX_ITERATIONS {
        if dot(&residual, &residual) <= good_enough.max(f64::EPSILON * f64::EPSILON) {
            break;
        }
        v_cycle(&levels, &coarsest, &residual, &mut scratch);
        let energy = dot(&residual, &scratch);
        let beta = energy / std::mem::replace(&mut previous, energy);
        search.iter_mut().zip(&scratch).for_each(|(search, &new)| *search = new + beta * *search);
        scratch.iter_mut().enumerate().for_each(|(node, product)| *product = levels[0].apply(&search, node));
        let alpha = energy / dot(&search, &scratch);
        for node in 0..solution.len() {
            solution[node] += alpha * search[node];
            residual[node] -= alpha * scratch[node];
        }
    }
    solution
}
