//! The objectives and requirements of a search.

use psm_model::Summary;
use psm_syntax::Diagnostic;

use super::figure::{Figure, Vocabulary};
use super::requirement::Requirement;
use super::search::Score;
use crate::batch::page::{Aims, Bound, Objective};
use crate::batch::row::Row;
use crate::options::Optimize;

/// A run's value for each of [`Goals::figures`], where it has one.
pub type Readings = Vec<Option<f64>>;

pub struct Goals<'a> {
    /// Those to maximise, those to minimise, and then that of each requirement.
    pub figures: Vec<Figure>,
    options: &'a Optimize,
}

impl<'a> Goals<'a> {
    pub fn new(options: &'a Optimize, vocabulary: &Vocabulary) -> Result<Self, Diagnostic> {
        let names = options.max.iter().chain(&options.min).chain(options.require.iter().map(|one| &one.name));
        let figures = names.map(|name| vocabulary.figure(name).ok_or_else(|| vocabulary.unknown(name)));
        Ok(Goals { figures: figures.collect::<Result<_, _>>()?, options })
    }

    pub fn objectives(&self) -> &[Figure] {
        &self.figures[..self.options.max.len() + self.options.min.len()]
    }

    pub fn measure(&self, summary: &Summary, values: &[String], row: &mut Row) -> Readings {
        self.figures.iter().map(|figure| figure.measure(summary, values, row)).collect()
    }

    /// Fails with a figure that the run lacks and that nothing can stand for, such as the greatest of no numbers.
    pub fn numbers(&self, readings: &Readings) -> Result<Vec<f64>, &Figure> {
        self.figures.iter().zip(readings).map(|(figure, reading)| reading.or(figure.otherwise).ok_or(figure)).collect()
    }

    /// Each requirement with its number.
    pub fn required(&self, numbers: &[f64]) -> impl Iterator<Item = (&Requirement, f64)> {
        self.options.require.iter().zip(numbers[self.objectives().len()..].iter().copied())
    }

    pub fn score(&self, numbers: &[f64]) -> Score {
        let mut objectives = numbers[..self.objectives().len()].to_vec();
        objectives[..self.options.max.len()].iter_mut().for_each(|number| *number = -*number);
        Score { objectives, excesses: self.required(numbers).map(|(one, number)| one.excess(number)).collect() }
    }

    /// `breakers` gives the runs that break the requirement at some position.
    pub fn aims(&self, breakers: impl Fn(usize) -> Vec<usize>) -> Aims {
        let objective = |(at, figure): (usize, &Figure)| Objective {
            column: figure.column.clone(),
            is_maximised: at < self.options.max.len(),
        };
        let bound = |(at, requirement): (usize, &Requirement)| Bound {
            column: self.figures[self.objectives().len() + at].column.clone(),
            breakers: breakers(at),
            at: requirement.bound,
            text: requirement.to_string(),
        };
        Aims {
            objectives: self.objectives().iter().enumerate().map(objective).collect(),
            bounds: self.options.require.iter().enumerate().map(bound).collect(),
        }
    }
}
