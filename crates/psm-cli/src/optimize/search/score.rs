//! How good a run is.

/// A run that failed has none.
#[derive(Clone)]
pub struct Score {
    /// Less is better in each.
    pub objectives: Vec<f64>,
    /// How far it is beyond each requirement's bound, as a share of that. Within the bound it is not positive.
    pub excesses: Vec<f64>,
}

impl Score {
    /// Zero if it is feasible.
    pub fn violation(&self) -> f64 {
        violation(&self.excesses)
    }

    pub fn is_feasible(&self) -> bool {
        self.violation() == 0.0
    }
}

pub fn violation(excesses: &[f64]) -> f64 {
    excesses.iter().fold(0.0, |sum, excess| sum + excess.max(0.0))
}

/// Whether `one` is nowhere worse than `other`, and somewhere better.
pub fn dominates(one: &[f64], other: &[f64]) -> bool {
    one.iter().zip(other).all(|(one, other)| one <= other) && one != other
}

/// The least and the greatest of each coordinate.
pub fn bounds<'a>(points: impl IntoIterator<Item = &'a [f64]>) -> (Vec<f64>, Vec<f64>) {
    let mut points = points.into_iter();
    let first = points.next().unwrap_or_default();
    let (mut least, mut greatest) = (first.to_vec(), first.to_vec());
    for point in points {
        for (at, &value) in point.iter().enumerate() {
            (least[at], greatest[at]) = (least[at].min(value), greatest[at].max(value));
        }
    }
    (least, greatest)
}
