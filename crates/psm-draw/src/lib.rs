//! Pictures and drawings of a model, and what the writers of other formats share with them.
//!
//! Everything starts from an [`ExportSpec`]. From the bottom up:
//!
//! - [`palette`] settles how each terminal looks, and [`texture`] lays pictures on surfaces.
//! - [`mesh`] gives a shape's triangles, and [`scene`] the whole model as instances of shared meshes.
//! - `render` traces rays through a scene for a PNG, and [`drawing`] makes plans, sections and elevations.

#![warn(missing_docs)]

pub mod drawing;
pub mod mesh;
pub mod palette;
mod render;
pub mod scene;
mod spec;
pub mod text;
pub mod texture;

pub use render::write_png;
pub use spec::{Cut, ExportSpec, Merge, View};
