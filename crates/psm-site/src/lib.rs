//! Site layout for psm: angle fields, packing and block division.
//!
//! Everything is in the world's plan: x is east, y is north, and angles are anticlockwise from east.

mod agent;
mod alignment;
mod bsp;
mod check;
mod field;
mod oriented_box;
mod pack;
mod plane;
mod rect;
mod site;

pub use agent::Agent;
pub use alignment::Alignment;
pub use bsp::{Cuts, Division, Limits, Part, PartKind, divide};
pub use field::{Field, FieldAxis, FieldGuides, MAX_NODES, Radial};
pub use pack::{Packing, pack};
pub use rect::{MAX_RECTS, Rect, Sizes, random_rects};
pub use site::Site;
