//! Exact solids and sheets, and everything that divides, grows, edits and combines them.
//!
//! A [`Shape`] is a [`Frame`] and a [`Form`]. Primitives are a few numbers; a [`Mesh`] is made only
//! on demand. Wherever a round shape has to become facets, `segments` is their number per full turn.

mod angle;
mod body;
mod boolean;
mod bounds;
mod component;
mod divide;
mod edit;
mod error;
mod facets;
mod flat;
mod frame;
mod grow;
mod measure;
pub mod memory;
mod mesh;
mod number;
mod plan;
pub mod planar;
mod primitive;
mod relate;
mod shape;
mod simplest;
mod slice;
mod tags;
mod transform;

pub use boolean::{BooleanOp, Deferral, Deferred, Operands};
#[doc(hidden)]
pub use boolean::{Route, Routes};
pub use bounds::Bounds;
pub use component::{Component, ComponentKind, Selector, Selectors};
pub use divide::{BoxWalk, Division, DivisionAxis, Piece, Pieces, Size, Walk};
pub use edit::{Cleanup, Edit};
pub use error::{Error, Result};
pub use facets::Triangles;
pub use frame::{Axis, Direction, Frame};
pub use grow::{Corners, Setback};
pub use measure::{Measures, RoundMeasures};
pub use mesh::{Face, Mesh, MeshKind, Origins};
pub use number::{Number, tolerance};
pub use primitive::{Class, Primitive};
pub use relate::ShapeSet;
pub use shape::{Cylindrical, Form, Interval, Prism, Shape, Spherical};
pub use tags::Tags;
