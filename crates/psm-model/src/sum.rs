//! Running sums.

use serde::{Deserialize, Serialize};

/// A sum that carries its rounding error along, so that a million bricks add up to their wall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sum {
    rounded: f64,
    error: f64,
}

impl Sum {
    /// One more term.
    #[inline]
    pub fn add(&mut self, value: f64) {
        let total = self.rounded + value;
        let taken = total - self.rounded;
        self.error += (self.rounded - (total - taken)) + (value - taken);
        self.rounded = total;
    }

    /// Adds to each of two sums a number of times, and rounds just as so many calls of [`Sum::add`] do.
    pub(crate) fn add_in_step(sums: [Sum; 2], values: [f64; 2], times: u64) -> [Sum; 2] {
        /// With like parts side by side and a function of its own, the compiler does both sums at once.
        #[inline(never)]
        fn add(rounded: &mut [f64; 2], error: &mut [f64; 2], values: &[f64; 2], times: u64) {
            for _ in 0..times {
                for at in 0..2 {
                    let mut sum = Sum { rounded: rounded[at], error: error[at] };
                    sum.add(values[at]);
                    (rounded[at], error[at]) = (sum.rounded, sum.error);
                }
            }
        }
        let (mut rounded, mut error) = (sums.map(|sum| sum.rounded), sums.map(|sum| sum.error));
        add(&mut rounded, &mut error, &values, times);
        [0, 1].map(|at| Sum { rounded: rounded[at], error: error[at] })
    }

    /// Adds all the terms of another sum.
    pub fn merge(&mut self, other: Sum) {
        self.add(other.rounded);
        self.error += other.error;
    }

    /// The total.
    pub fn value(self) -> f64 {
        self.rounded + self.error
    }

    /// The total of these terms.
    pub fn of(values: impl IntoIterator<Item = f64>) -> f64 {
        let mut sum = Sum::default();
        values.into_iter().for_each(|value| sum.add(value));
        sum.value()
    }
}

/// All that was given to `report` under one name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// How many numbers were reported.
    pub count: u64,
    /// Their total.
    pub sum: Sum,
    /// The least.
    pub min: f64,
    /// The greatest.
    pub max: f64,
}

impl Default for Report {
    fn default() -> Self {
        Report { count: 0, sum: Sum::default(), min: f64::INFINITY, max: f64::NEG_INFINITY }
    }
}

impl Report {
    pub(crate) fn add(&mut self, value: f64) {
        self.merge(&Report { count: 1, sum: Sum { rounded: value, error: 0.0 }, min: value, max: value });
    }

    pub(crate) fn merge(&mut self, other: &Report) {
        self.count += other.count;
        self.sum.merge(other.sum);
        (self.min, self.max) = (self.min.min(other.min), self.max.max(other.max));
    }
}

/// Equal for lengths that a builder would call equal. Designers' numbers often end in a half, so it rounds just below
/// that, where their noise cannot part them.
pub fn tenths_of_a_millimetre(metres: f64) -> i64 {
    (metres * 1e4 + 0.5003).floor() as i64
}
