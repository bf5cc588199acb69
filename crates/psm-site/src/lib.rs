//! Site layout for psm: angle fields, packing and block division.
//!
//! Everything is in the world's plan, in metres: x is east, y is north, and angles are radians anticlockwise from east.
//!
//! Start with [`Site`], then [`Field::of_site`], [`pack()`] and [`divide`]. Each layer uses only itself and those
//! before it:
//!
//! 1. `check`, `plane`, `oriented_box`, `convex`, `outline` and `strips`: argument checks, and 2D geometry.
//! 2. `site` and `rect`: the ground, and what stands on it.
//! 3. `field` and `alignment`: which way things face.
//! 4. `pack`, `bsp` and `agent`: three independent ways to lay a site out.
//! 5. `turning_agent`, `massing` and `parking`: agents that also turn, types of building, and car parks.

#![warn(missing_docs)]

mod agent;
mod alignment;
mod bsp;
mod check;
mod convex;
mod field;
mod massing;
mod oriented_box;
mod outline;
mod pack;
mod parking;
mod plane;
mod rect;
mod site;
mod strips;
mod turning_agent;

pub use agent::Agent;
pub use alignment::Alignment;
pub use bsp::{Cuts, Division, Limits, Part, PartKind, divide};
pub use field::{Field, FieldAxis, FieldGuides, MAX_NODES, Radial};
pub use massing::{Brief, BuildingType, Mass, masses, share_storeys};
pub use pack::{PackOptions, Packing, pack, pack_with};
pub use parking::{CarPark, ParkingSizes, car_park};
pub use rect::{MAX_RECTS, Rect, Sizes, random_rects};
pub use site::Site;
pub use turning_agent::TurningAgent;
