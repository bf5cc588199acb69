//! Smooth noise: a random number at each corner of a lattice, blended in between.

use crate::machine::Random;

/// From −1 to 1, in any number of dimensions. `stream` says which noise it is.
pub fn value_noise(mut stream: Random, point: &[f64]) -> f64 {
    let [coordinate, rest @ ..] = point else { return 2.0 * stream.fraction() - 1.0 };
    let (cell, share) = (coordinate.floor() as i64, coordinate - coordinate.floor());
    let [low, high] = [cell, cell.wrapping_add(1)].map(|corner| value_noise(stream.at_lattice(corner), rest));
    // Level at both ends, also in its curvature, so that no crease shows at the lattice.
    low + (high - low) * share * share * share * (share * (6.0 * share - 15.0) + 10.0)
}
