//! Booleans between bodies in one frame. A result of `None` means that the first body is left as it is.
//!
//! From the top: `neighbourhoods` splits a job with many small operands into local ones, `whole` takes any number of
//! operands at once, `union` joins many solids, and `pair` combines two. `stitch` closes their loose patches into a
//! surface, and `manifold` is the general method that each falls back on.

mod cancel;
mod coplanar;
mod manifold;
mod neighbourhoods;
mod pair;
mod routes;
mod shells;
mod stitch;
mod tag_transfer;
mod union;
mod whole;

use crate::body::PlacedBody;
use crate::{BooleanOp, Mesh, Result};
pub(crate) use pair::Solver;
pub use routes::{Route, Routes};
pub(crate) use shells::united_shells;
pub(crate) use stitch::stitch;
pub(crate) use tag_transfer::transfer_tags;

impl Solver {
    /// The first solid with all the operands together.
    pub fn solve(&self, first: &PlacedBody, operands: &[PlacedBody], op: BooleanOp) -> Result<Option<Mesh>> {
        match self.by_neighbourhoods(first, operands, op) {
            Some(result) => Ok(result),
            None => self.solve_whole(first, operands, op),
        }
    }
}
