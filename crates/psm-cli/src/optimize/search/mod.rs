//! An evolutionary search for several objectives. It knows nothing of programs: it proposes genomes, and is told scores.
//!
//! Two generations are under way at a time, so that threads have work while the slowest run of one ends. Each is bred
//! from all results up to the last generation but one. What is proposed so depends only on the seed and the scores,
//! and neither on the order in which they come nor on how many runs will be made.

pub mod front;
mod genes;
mod ranking;
mod score;
mod screening;
mod surrogate;

use std::collections::HashSet;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub use genes::{Gene, Genome};
pub use score::Score;
use screening::Screen;

/// The runs in a generation. Few learn fastest, and many keep more cores busy, so they grow with the search.
const GENERATION: Growth = Growth { least: 8, runs_for_each: 40, most: 64 };
/// The runs that are bred from, for each objective.
const PARENTS: Growth = Growth { least: 6, runs_for_each: 40, most: 40 };
/// Whatever the number of objectives, since ranking compares every pair.
const MOST_PARENTS: usize = 120;
/// How many runs the surrogate learns from.
const SAMPLES: usize = 64;
/// How many children are screened for each run, in turn. A lone one guards against a surrogate that misleads.
const BROODS: [usize; 4] = [16, 16, 8, 1];
/// Once the search has settled, screening gains less, and is still most of its own work.
const SETTLED_BROODS: [usize; 4] = [6, 6, 4, 1];
const RUNS_TO_SETTLE: usize = 600;
/// As the parents grow alike, up to this share of runs change one gene blindly, to find a better valley.
const LEAP_SHARE: f64 = 0.4;
/// The share of children that go on in the direction in which the search has come, which follows a narrow valley.
const HISTORY_SHARE: f64 = 0.25;
/// How often a child that repeats an earlier run is changed before it is given up.
const RETRIES: usize = 3;

struct Growth {
    least: usize,
    runs_for_each: usize,
    most: usize,
}

impl Growth {
    fn after(&self, runs: usize) -> usize {
        (runs / self.runs_for_each).clamp(self.least, self.most)
    }
}

struct Trial {
    genome: Genome,
    is_done: bool,
    score: Option<Score>,
}

pub struct Search {
    genes: Vec<Gene>,
    /// How many genomes there are, if that can be counted.
    size: Option<usize>,
    random: ChaCha8Rng,
    /// By the number of their run.
    trials: Vec<Trial>,
    seen: HashSet<Genome>,
    /// Every genome before this one has been seen.
    first_unseen: Genome,
    proposed: usize,
    /// The first runs of the two generations that are under way.
    generations: [usize; 2],
    /// Runs that have a score, the best first.
    parents: Vec<usize>,
}

impl Search {
    /// The first run is `start`.
    pub fn new(genes: Vec<Gene>, start: Genome, seed: u64) -> Search {
        let size = genes.iter().try_fold(1_usize, |size, gene| size.checked_mul(gene.count.try_into().ok()?));
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let sample = genes::latin_hypercube(&genes, 2 * GENERATION.least - 1, &mut random);
        let (first_unseen, (trials, seen, proposed, generations, parents)) = (vec![0; genes.len()], Default::default());
        let mut search = Search { genes, size, random, trials, seen, first_unseen, proposed, generations, parents };
        for genome in [start].into_iter().chain(sample).take(search.size()) {
            if let Some(genome) = search.made_new(genome).or_else(|| search.any_unseen()) {
                search.add(genome);
            }
        }
        search.generations = [0, search.trials.len().min(GENERATION.least)];
        search
    }

    /// How many different runs there can be.
    pub fn size(&self) -> usize {
        self.size.unwrap_or(usize::MAX)
    }

    /// The genome of the next run. `None` until more scores are told, or if every genome has been proposed.
    pub fn propose(&mut self) -> Option<&Genome> {
        let [older, newer] = self.generations;
        if self.proposed == self.trials.len() && self.trials[older..newer].iter().all(|trial| trial.is_done) {
            self.generations = [newer, self.trials.len()];
            self.select(older..newer);
            self.breed(newer);
        }
        let trial = self.trials.get(self.proposed)?;
        self.proposed += 1;
        Some(&trial.genome)
    }

    pub fn tell(&mut self, run: usize, score: Option<Score>) {
        (self.trials[run].is_done, self.trials[run].score) = (true, score);
    }

    fn add(&mut self, genome: Genome) {
        self.seen.insert(genome.clone());
        self.trials.push(Trial { genome, is_done: false, score: None });
    }

    fn scores(&self, runs: &[usize]) -> Vec<&Score> {
        runs.iter().filter_map(|&run| self.trials[run].score.as_ref()).collect()
    }

    /// Keeps the best of the parents and these runs.
    fn select(&mut self, runs: std::ops::Range<usize>) {
        let known = runs.end;
        self.parents.sort_unstable();
        self.parents.extend(runs.filter(|&run| self.trials[run].score.is_some()));
        let scores = self.scores(&self.parents);
        let objectives = scores.first().map_or(0, |score| score.objectives.len());
        let kept = ranking::ranked(&scores).into_iter().take((PARENTS.after(known) * objectives).min(MOST_PARENTS));
        self.parents = kept.map(|at| self.parents[at]).collect();
    }

    /// Adds a generation. It may look at the scores of the runs before `known`.
    fn breed(&mut self, known: usize) {
        let mut screen = self.screen(known);
        let leap_share = LEAP_SHARE * (known as f64 / RUNS_TO_SETTLE as f64).min(1.0);
        let broods = if known < RUNS_TO_SETTLE { BROODS } else { SETTLED_BROODS };
        for &brood in broods.iter().cycle().take(GENERATION.after(known)) {
            let leap = if self.random.random_bool(leap_share) { self.leap() } else { None };
            let child = leap.or_else(|| {
                let mut children: Vec<_> = (0..brood).filter_map(|_| self.child()).collect();
                if let Some(screen) = &screen { screen.best(children) } else { children.pop() }
            });
            let Some(genome) = child.or_else(|| self.any_unseen()) else { return };
            screen.iter_mut().for_each(|screen| screen.expect(&genome));
            self.add(genome);
        }
    }

    /// It learns from the best parents and the latest runs, and expects those that are under way.
    fn screen(&self, known: usize) -> Option<Screen> {
        let best = &self.parents[..self.parents.len().min(SAMPLES * 3 / 4)];
        let runs = best.iter().copied().chain((0..known).rev().filter(|run| !best.contains(run))).take(SAMPLES);
        let samples: Vec<_> = runs.map(|run| (&self.trials[run].genome, self.trials[run].score.as_ref())).collect();
        let mut screen = Screen::new(&self.genes, &samples, &self.scores(&self.parents))?;
        self.trials[known..].iter().for_each(|trial| screen.expect(&trial.genome));
        Some(screen)
    }

    /// The best of so many parents, drawn at random.
    fn tournament(&mut self, entrants: usize) -> Option<usize> {
        let count = Some(self.parents.len()).filter(|&count| count > 1)?;
        (0..entrants).map(|_| self.random.random_range(0..count)).min().map(|rank| self.parents[rank])
    }

    fn child(&mut self) -> Option<Genome> {
        let other = match self.random.random_bool(HISTORY_SHARE) {
            true => self.random.random_range(self.trials.len() / 2..self.trials.len()),
            false => self.tournament(1)?,
        };
        let parents = [self.tournament(2)?, self.tournament(2)?, other].map(|run| &self.trials[run].genome);
        let child = genes::child(&self.genes, parents, &mut self.random);
        self.made_new(child)
    }

    fn leap(&mut self) -> Option<Genome> {
        let mut genome = self.tournament(2).map(|run| self.trials[run].genome.clone())?;
        genes::leap(&self.genes, &mut genome, &mut self.random);
        self.made_new(genome)
    }

    /// This genome or one near it, which has not been seen.
    fn made_new(&mut self, mut genome: Genome) -> Option<Genome> {
        for _ in 0..=RETRIES {
            if !self.seen.contains(&genome) {
                return Some(genome);
            }
            genes::mutate_one(&self.genes, &mut genome, &mut self.random);
        }
        None
    }

    fn any_unseen(&mut self) -> Option<Genome> {
        if self.seen.len() == self.size() {
            return None;
        }
        let genome = genes::random_genome(&self.genes, &mut self.random);
        self.made_new(genome).or_else(|| {
            while self.seen.contains(&self.first_unseen) {
                genes::advance(&self.genes, &mut self.first_unseen);
            }
            Some(self.first_unseen.clone())
        })
    }
}
