//! Random draws from the current node's own stream.

use psm_geometry::Number;

use super::declare::{Array, Context, Generic, Int, builtins};
use super::maths::check_range;
use super::noise::value_noise;
use crate::failure::{Failure, Result};
use crate::machine::Random;

builtins!(
    /// A number from 0 up to 1.
    #[example("floor(rand()) => 0")]
    fn rand(random: &mut Random) -> f64 {
        random.fraction()
    }

    /// A number from `lo` up to `hi`.
    #[example("floor(rand(7, 8)) => 7")]
    fn rand(random: &mut Random, lo: f64, hi: f64) -> Result<f64> {
        check_range(lo, hi)?;
        Ok(lo + (hi - lo) * random.fraction())
    }

    /// A whole number; both ends can come up.
    #[example("randInt(1, 6) <= 6 => true")]
    fn randInt(random: &mut Random, lo: Int, hi: Int) -> Result<Int> {
        let (Int(lo), Int(hi)) = (lo, hi);
        check_range(lo, hi)?;
        Ok(Int((lo + ((hi - lo + 1.0) * random.fraction()).floor()).min(hi)))
    }

    /// True with this probability, from 0 to 1.
    #[example("chance(1) => true")]
    fn chance(random: &mut Random, p: f64) -> Result<bool> {
        if !(0.0..=1.0).contains(&p) {
            return Err(Failure::new(format!("a chance is from 0 to 1, not {}", Number(p))).hint("30% is 0.3"));
        }
        Ok(random.fraction() < p)
    }

    /// One of the members, each as likely as the next.
    #[example(r#"choose({"oak"}) => oak"#)]
    fn choose(random: &mut Random, array: Array<Generic>) -> Result<Generic> {
        let chosen = array.get((random.fraction() * array.len() as f64) as usize);
        chosen.ok_or_else(|| Failure::new("there is nothing to choose from: the array is empty"))?
    }

    /// Smooth noise from −1 to 1: near places get near values, and it changes over a distance of about 1. It depends only
    /// on the place and the seed, so `noise(piece.x / 20, piece.z / 20)` makes hills of 20 m.
    #[example("abs(noise(4.2, 7) - noise(4.21, 7)) < 0.04 => true")]
    fn noise(context: &Context, x: f64, #[default(0.0)] y: f64, #[default(0.0)] z: f64) -> f64 {
        value_noise(context.stream_of_the_seed(), &[x, y, z])
    }

    /// The seed to use when the command line gives none; write it first in `main`. A file that is imported cannot set
    /// it.
    #[example("defaultSeed(7);", "rand() < 1 => true")]
    fn defaultSeed(context: &mut Context, seed: Int) -> Result<()> {
        context.use_default_seed(seed.count("seed")? as u64)
    }
);
