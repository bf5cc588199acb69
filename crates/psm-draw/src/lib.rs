//! Pictures and drawings of a model, and what the writers of other formats share with them.
//!
//! Everything starts from an [`ExportSpec`]. From the bottom up:
//!
//! - [`palette`] settles how each terminal looks, and [`texture`] lays pictures on surfaces. [`coloring`] gives
//!   colours by an attribute instead, and [`seams`] says which joints get a line.
//! - [`mesh`] gives a shape's triangles, and [`scene`] the whole model as instances of shared meshes.
//! - `render` traces rays through a scene for a PNG.
//! - `projection` removes hidden lines, [`drawing`] makes sheets of plans, sections and elevations from what is left, and
//!   `page` writes those. [`tables`] has the schedules that they share with workbooks.

#![warn(missing_docs)]

pub mod coloring;
mod cut_away;
pub mod drawing;
pub mod mesh;
mod page;
pub mod palette;
mod png;
mod projection;
mod render;
pub mod scene;
pub mod seams;
mod spec;
mod sunlight;
pub mod tables;
pub mod text;
pub mod texture;

pub use cut_away::extent_if_cut_away;
pub use png::write_png;
pub use spec::{Cut, ExportSpec, Merge, View};
pub use sunlight::Sunlight;
