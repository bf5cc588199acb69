//! Lays walls in brick or stone, as a bricklayer would. It knows nothing of the language or the tree.
//!
//! [`lay`] takes the pieces of some walls, however they were divided, and works down from there:
//!
//! 1. `structure` groups the pieces that touch, and `blocks` makes upright prisms of them. A round wall is unrolled
//!    (`space`), so that all that follows is flat. `leaning` refuses what cannot be laid.
//! 2. `lintels` takes out what spans the openings.
//! 3. `courses` finds the plan of each course, and `runs` the straight runs of wall in a plan.
//! 4. `junctions` gives each corner to one of its runs, in turn from course to course. That leaves lines to be laid.
//! 5. `perpends` divides a line into bricks, so that its joints miss those below and above, and `leaves` divides each
//!    through the wall. `layout` does this course by course.
//! 6. `build` makes the solids, and `order` counts the bricks to buy.

#![warn(missing_docs)]

mod blocks;
mod build;
mod courses;
mod index;
mod junctions;
mod layout;
mod leaning;
mod leaves;
mod lintels;
mod order;
mod patch;
mod perpends;
mod runs;
mod space;
mod spec;
mod structure;

pub use build::{Outcome, Stopped, Unit, lay, least_count};
pub use order::Order;
pub use spec::{Bond, Lintel, Role, Spec};
pub use structure::{Piece, Refusal};
