//! Guesses at what a run would give, from runs like it: kernel ridge regression.

use nalgebra::DMatrix;

use super::genes::{Gene, Genome};

/// Keeps the fit steady where samples nearly coincide.
const RIDGE: f64 = 1e-6;
/// The kernel's squared width, as a multiple of the samples' mean squared distance.
const WIDTH: f64 = 2.0;

pub struct Surrogate {
    /// For each gene, its value in every sample.
    columns: Vec<Column>,
    means: Vec<f64>,
    /// For each output, the weight of every sample.
    weights: Vec<Vec<f64>>,
    count: usize,
}

struct Column {
    values: Vec<f64>,
    is_ordered: bool,
    /// Of a squared difference, or of any difference if the gene is unordered.
    weight: f64,
}

impl Surrogate {
    /// Each sample has as many outputs.
    pub fn fit(genes: &[Gene], samples: &[(&Genome, Vec<f64>)]) -> Option<Surrogate> {
        let (count, outputs) = (samples.len(), samples.first()?.1.len());
        let column = |(at, gene): (usize, &Gene)| {
            let values: Vec<_> = samples.iter().map(|(genome, _)| genome[at] as f64).collect();
            let middle = mean(values.iter().copied());
            let variance = mean(values.iter().map(|value| (value - middle) * (value - middle)));
            let usual = if gene.is_ordered { (2.0 * variance).max(1.0) } else { 1.0 };
            Column { values, is_ordered: gene.is_ordered, weight: 1.0 / (usual * WIDTH * genes.len() as f64) }
        };
        let columns = genes.iter().enumerate().map(column).collect();
        let means = (0..outputs).map(|at| mean(samples.iter().map(|(_, outputs)| outputs[at]))).collect();
        let mut surrogate = Surrogate { columns, means, weights: Vec::new(), count };

        let likenesses = samples.iter().flat_map(|(genome, _)| surrogate.likenesses(genome));
        let mut kernel = DMatrix::from_vec(count, count, likenesses.collect());
        kernel.fill_diagonal(1.0 + RIDGE);
        let mut weights = DMatrix::from_fn(count, outputs, |sample, at| samples[sample].1[at] - surrogate.means[at]);
        kernel.cholesky()?.solve_mut(&mut weights);
        surrogate.weights = weights.as_slice().chunks(count).map(Vec::from).collect();
        Some(surrogate)
    }

    /// To each sample, from 0 to 1.
    fn likenesses(&self, genome: &Genome) -> Vec<f64> {
        let mut sums = vec![1.0; self.count];
        for (column, &own) in self.columns.iter().zip(genome) {
            let (own, most) = (own as f64, if column.is_ordered { f64::INFINITY } else { 1.0 });
            for (sum, value) in sums.iter_mut().zip(&column.values) {
                let squared = (own - value) * (own - value);
                *sum += column.weight * if squared < most { squared } else { most };
            }
        }
        sums.iter_mut().for_each(|sum| *sum = 1.0 / *sum);
        sums
    }

    pub fn predict(&self, genome: &Genome) -> Vec<f64> {
        let likenesses = self.likenesses(genome);
        let output = |(mean, weights): (&f64, &Vec<f64>)| {
            weights.iter().zip(&likenesses).fold(*mean, |sum, (weight, likeness)| sum + weight * likeness)
        };
        self.means.iter().zip(&self.weights).map(output).collect()
    }
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}
