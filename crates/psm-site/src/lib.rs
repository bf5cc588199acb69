//! Site layout for psm: angle fields, packing, streets and parcels.
//!
//! Everything is in the world's plan, in metres: x is east, y is north, and angles are radians anticlockwise from east.
//!
//! Start with [`Site`], then [`Field::of_site`], [`pack()`] and [`divide`]. Each layer uses only itself and those
//! before it:
//!
//! 1. `check`, `plane`, `path`, `segments`, `oriented_box`, `convex`, `outline` and `strips`: argument checks, and 2D
//!    geometry.
//! 2. `site` and `rect`: the ground, and what stands on it.
//! 3. `field` and `alignment`: which way things face.
//! 4. `pack`, `bsp`, `streets`, `parcels` and `agent`: independent ways to lay a site out.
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
mod parcels;
mod parking;
mod path;
mod plane;
mod rect;
mod segments;
mod site;
mod streets;
mod strips;
mod turning_agent;

pub use agent::Agent;
pub use alignment::Alignment;
pub use bsp::{Cuts, Division, Limits, Part, PartKind, divide};
pub use field::{Field, FieldAxis, FieldGuides, MAX_NODES, Radial};
pub use massing::{Brief, BuildingType, Mass, houses, masses};
pub use pack::{PackOptions, Packing, pack, pack_with};
pub use parcels::{Lot, MIN_FRONTAGE, ParcelRules, Parcels, parcels};
pub use parking::{CarPark, ParkingSizes, car_park};
pub use rect::{MAX_RECTS, Rect, Sizes, random_rects};
pub use segments::EdgeIndex;
pub use site::Site;
pub use streets::{Block, Street, StreetPlan, StreetRules, streets};
pub use turning_agent::TurningAgent;
