//! What `psm sweep` and `psm optimize` share: many runs of one program, their table and their page.

pub mod inputs;
pub mod page;
pub mod plan;
pub mod row;
pub mod runner;
pub mod saving;
pub mod table;

pub fn wrong_usage(message: String) -> ! {
    clap::Error::raw(clap::error::ErrorKind::InvalidValue, message + "\n").exit()
}

/// At most so many, at even steps from the first to the last.
pub fn evenly(runs: &[usize], most: usize) -> Vec<usize> {
    let count = most.min(runs.len());
    (0..count).map(|at| runs[at * (runs.len() - 1) / (count - 1).max(1)]).collect()
}
