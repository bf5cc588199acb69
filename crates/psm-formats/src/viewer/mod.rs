//! A model as the arrays that the viewer's page uses as they are.
//!
//! A packet is the length of its header as four bytes, the header as JSON, and then sections of 32-bit numbers, all
//! little-endian. The header gives each section as `[first, count]`, counted in those numbers.
//!
//! Terminals are numbered from 0 in the order of the export, so that a packet tells nothing of those left out.

mod batch;
mod colorings;
mod column;
mod facts;
mod gradients;
mod packet;
mod pictures;
mod scene;

pub(crate) use batch::{INSTANCE, LOOK};
pub use colorings::colorings;
pub use facts::facts;
pub(crate) use scene::pack_untextured_scene;
pub use scene::scene;
