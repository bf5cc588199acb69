//! The space that is searched, and the ways to a new point in it.

use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

/// The larger, the nearer a child of simulated binary crossover stays to a parent.
const CROSSOVER_INDEX: f64 = 10.0;
/// A mutation's step is at most this share of the range, and evenly spread over so many halvings of that.
const LONGEST_STEP: f64 = 0.7;
const STEP_HALVINGS: f64 = 8.0;
/// An unordered gene with more values than this, such as a seed, can only be searched by trying many.
const MANY_VALUES: u64 = 32;

/// Something that is varied. Its values are numbered from 0.
#[derive(Clone, Copy)]
pub struct Gene {
    /// At least 2.
    pub count: u64,
    /// Whether values with near numbers are alike.
    pub is_ordered: bool,
}

/// The number of each gene's value.
pub type Genome = Vec<u64>;

impl Gene {
    /// Whatever overshoots lands on an end, where the best value often is.
    fn nearest(self, position: f64) -> u64 {
        (position.round() as u64).min(self.count - 1)
    }

    fn mutated(self, value: u64, random: &mut ChaCha8Rng) -> u64 {
        if !self.is_ordered {
            return (value + random.random_range(1..self.count)) % self.count;
        }
        let share = LONGEST_STEP * libm::exp2(-STEP_HALVINGS * random.random::<f64>());
        let step = (share * self.count as f64).max(1.0);
        let goes_up = value == 0 || value + 1 < self.count && random.random();
        self.nearest(value as f64 + if goes_up { step } else { -step })
    }
}

pub fn random_genome(genes: &[Gene], random: &mut ChaCha8Rng) -> Genome {
    genes.iter().map(|gene| random.random_range(0..gene.count)).collect()
}

/// Genomes that cover each gene's range evenly.
pub fn latin_hypercube(genes: &[Gene], count: usize, random: &mut ChaCha8Rng) -> Vec<Genome> {
    let mut genomes = vec![Genome::new(); count];
    for gene in genes {
        genomes.shuffle(random);
        for (stratum, genome) in genomes.iter_mut().enumerate() {
            let share = (stratum as f64 + random.random::<f64>()) / count as f64;
            genome.push(gene.nearest((share * gene.count as f64).floor()));
        }
    }
    genomes.shuffle(random);
    genomes
}

/// Counts up as an odometer does, and starts again after the last genome.
pub fn advance(genes: &[Gene], genome: &mut Genome) {
    for (gene, value) in genes.iter().zip(genome) {
        *value = (*value + 1) % gene.count;
        if *value > 0 {
            return;
        }
    }
}

/// A child of the first parent. Crossover suits params that act apart, and a difference those that must move together.
pub fn child(genes: &[Gene], [parent, mate, other]: [&Genome; 3], random: &mut ChaCha8Rng) -> Genome {
    let mut child = parent.clone();
    let (is_crossed, stride) = (random.random::<bool>(), random.random_range(0.3..1.4));
    for (at, gene) in genes.iter().enumerate() {
        let (own, mates, others) = (parent[at] as f64, mate[at] as f64, other[at] as f64);
        if !gene.is_ordered {
            child[at] = if random.random_bool(0.3) { mate[at] } else { parent[at] };
        } else if !is_crossed {
            child[at] = gene.nearest(own + stride * (mates - others));
        } else if random.random() {
            let side = if random.random() { 0.5 } else { -0.5 };
            child[at] = gene.nearest(0.5 * (own + mates) + side * spread(random) * (own - mates));
        }
    }
    let rate = if is_crossed { 0.5 / genes.len() as f64 } else { 0.0 };
    for (gene, value) in genes.iter().zip(&mut child) {
        if random.random_bool(if !gene.is_ordered && gene.count > MANY_VALUES { 0.5 } else { rate }) {
            *value = gene.mutated(*value, random);
        }
    }
    child
}

pub fn mutate_one(genes: &[Gene], genome: &mut Genome, random: &mut ChaCha8Rng) {
    let at = random.random_range(0..genes.len());
    genome[at] = genes[at].mutated(genome[at], random);
}

/// Changes one gene, by a step or else to any value.
pub fn leap(genes: &[Gene], genome: &mut Genome, random: &mut ChaCha8Rng) {
    let at = random.random_range(0..genes.len());
    genome[at] =
        if random.random() { random.random_range(0..genes[at].count) } else { genes[at].mutated(genome[at], random) };
}

/// How far apart two children of simulated binary crossover are, for parents that are 1 apart.
fn spread(random: &mut ChaCha8Rng) -> f64 {
    let inward = libm::pow(1.0 - random.random::<f64>(), 1.0 / (CROSSOVER_INDEX + 1.0));
    if random.random() { inward } else { 1.0 / inward }
}
