//! A model in its place: among its neighbours, under the sun and on the ground.
//!
//! Each layer uses only those before it:
//!
//! 1. [`tracer`]: the BVH and the tests of rays against it, which pictures use too.
//! 2. [`light`]: the sun, the sky and a year's weather, each as a set of directions.
//! 3. `face`: the part of a shape on which light is measured.
//! 4. `scene`: frozen models, and all that can be asked of them. Start with [`Town`] and [`Scene`].
//!
//! [`terrain`] stands apart from them.

#![warn(missing_docs)]

mod face;
pub mod light;
mod scene;
pub mod terrain;
pub mod tracer;

pub use face::{Face, Spot};
pub use scene::{Scene, Town};
