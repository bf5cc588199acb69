//! From sheets to walls, roofs and other solids.

mod apart;
mod corners;
mod envelope;
mod extrude;
mod inset;
mod loft;
mod offset;
mod path;
mod roof;
mod setback;
mod side;
mod sweep;
mod thicken;
mod tube;
mod verge;

use crate::number::LARGEST_LENGTH;
use crate::{BooleanOp, Error, Frame, Number, Operands, Result, Shape};
pub use corners::Corners;
pub use roof::Pitch;
pub use setback::Setback;

fn combined(first: Shape, others: Vec<Shape>, op: BooleanOp) -> Result<Shape> {
    Ok(Operands::new(others, 0).apply(&first, op, None)?.unwrap_or(first))
}

/// One or more solids, given in the coordinates of `frame` and along its axes, as one.
fn united(frame: Frame, mut solids: Vec<Shape>) -> Result<Shape> {
    let all = combined(solids.remove(0), solids, BooleanOp::Union)?;
    Ok(Shape { frame: frame.moved_to(all.frame.origin), ..all })
}

fn check_length(what: &str, length: f64) -> Result<()> {
    if length.abs() <= LARGEST_LENGTH {
        return Ok(());
    }
    Err(Error::new(format!("{what} is {}, but must be at most {} m", Number(length), Number(LARGEST_LENGTH))))
}

fn check_inward_distance(what: &str, distance: f64) -> Result<()> {
    if distance < -crate::tolerance(0.0) {
        return Err(Error::new(format!("{what} cannot be negative, but this one is {}", Number(distance)))
            .with_hint("it is measured inward; to grow a sheet, use offset"));
    }
    check_length(what, distance)
}
