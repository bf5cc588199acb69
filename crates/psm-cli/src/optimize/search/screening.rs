//! Choosing among children before any of them is run.

use super::genes::{Gene, Genome};
use super::ranking::weights;
use super::score::{Score, violation};
use super::surrogate::Surrogate;

pub struct Screen {
    /// Gives the objectives, and then the excesses.
    scores: Surrogate,
    /// Gives about 1 where runs fail, and 0 elsewhere.
    failures: Option<Surrogate>,
    /// The objectives that a child has to better: of the feasible parents, and as guessed for the runs under way.
    rivals: Vec<Vec<f64>>,
    weights: Vec<f64>,
    objectives: usize,
}

impl Screen {
    /// `None` if there is nothing to learn from.
    pub fn new(genes: &[Gene], samples: &[(&Genome, Option<&Score>)], parents: &[&Score]) -> Option<Screen> {
        let objectives = parents.first()?.objectives.len();
        let outputs = |score: &Score| [&score.objectives[..], &score.excesses].concat();
        let scored: Vec<_> = samples.iter().filter_map(|&(genome, score)| Some((genome, outputs(score?)))).collect();
        let fit_failures = || {
            let flags = samples.iter().map(|&(genome, score)| (genome, vec![f64::from(score.is_none())]));
            Surrogate::fit(genes, &flags.collect::<Vec<_>>())
        };
        let failures = if scored.len() < samples.len() { fit_failures() } else { None };
        let rivals = parents.iter().filter(|score| score.is_feasible()).map(|score| score.objectives.clone()).collect();
        let weights = weights(parents.iter().map(|score| &score.objectives[..]));
        Some(Screen { scores: Surrogate::fit(genes, &scored)?, failures, rivals, weights, objectives })
    }

    /// The child that is likeliest to run, then to be feasible, and then to lead the front by most.
    pub fn best(&self, children: Vec<Genome>) -> Option<Genome> {
        let rated = children.into_iter().map(|child| (self.drawbacks(&child), child));
        let compare = |a: &[f64; 3], b: &[f64; 3]| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal);
        rated.min_by(|(a, _), (b, _)| compare(a, b)).map(|(_, child)| child)
    }

    fn drawbacks(&self, child: &Genome) -> [f64; 3] {
        let failure = self.failures.as_ref().map_or(0.0, |failures| failures.predict(child)[0]);
        let guess = self.scores.predict(child);
        let (objectives, excesses) = guess.split_at(self.objectives);
        let lead_over = |rival: &Vec<f64>| {
            let leads =
                rival.iter().zip(objectives).zip(&self.weights).map(|((rival, own), weight)| (rival - own) * weight);
            leads.fold(f64::NEG_INFINITY, f64::max)
        };
        let lead = self.rivals.iter().map(lead_over).fold(f64::INFINITY, f64::min);
        [failure.max(0.5), violation(excesses), -lead]
    }

    /// Takes a run that is under way as done, so that the next child aims at another part of the front.
    pub fn expect(&mut self, genome: &Genome) {
        let guess = self.scores.predict(genome);
        let (objectives, excesses) = guess.split_at(self.objectives);
        if violation(excesses) == 0.0 {
            self.rivals.push(objectives.into());
        }
    }
}
