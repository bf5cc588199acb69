//! A short, seeded run of what the fuzzer does for long.

#[path = "../../../../fuzz/src/programs.rs"]
mod programs;
#[path = "../../../../fuzz/src/soundness.rs"]
mod soundness;

use psm_eval::RunOptions;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::Run;

/// Their programs come close to turning a solid inside out.
const HARD_SEEDS: [u64; 3] = [346, 703, 1462];

#[test]
fn generated_programs_end_with_closed_solids_or_a_placed_error() {
    let count = 300 * std::env::var("PSM_SEEDS").map_or(1, |factor| factor.parse().unwrap());
    let mut derived = 0;
    for seed in (0..count).chain(HARD_SEEDS) {
        let choices: Vec<u8> = ChaCha8Rng::seed_from_u64(seed).random_iter().take(300).collect();
        let source = programs::generate(&choices);
        let run = Run::of(
            &source,
            &RunOptions { segments: 12, max_shapes: 2000, max_steps: 20_000, ..RunOptions::default() },
        );
        assert!(run.diagnostics.iter().all(|diagnostic| diagnostic.span.is_some()), "{source}\n{}", run.messages());
        assert_eq!(soundness::fault(&run.model), None, "seed {seed}:\n{source}");
        derived += u64::from(run.model.terminals().next().is_some());
    }
    assert!(derived > count / 5, "only {derived} of {count} programs made anything");
}
