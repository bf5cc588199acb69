//! Exact solids and sheets, and everything that divides, grows, edits and combines them.
//!
//! A [`Shape`] is a [`Frame`] and a [`Form`]. Primitives are a few numbers; a [`Mesh`] is made only
//! on demand. Wherever a round shape has to become facets, `segments` is their number per full turn.

mod angle;
mod body;
mod boolean;
mod boolean_op;
mod bounds;
mod components;
mod csg;
mod divide;
mod edit;
mod error;
mod facets;
mod flat;
mod frame;
mod grow;
mod interval;
mod measure;
pub mod memory;
mod mesh;
mod number;
mod plan;
pub mod planar;
mod plane;
mod prepared;
mod primitive;
mod relate;
mod segment;
mod selector;
mod self_intersection;
mod shape;
mod simplest;
mod slice;
mod spatial;
mod tagging;
mod tags;
mod transform;
mod union_find;

pub use boolean::{Deferral, Deferred, Operands};
pub use boolean_op::BooleanOp;
pub use bounds::Bounds;
#[doc(hidden)]
pub use csg::{Route, Routes};
pub use divide::{Division, DivisionAxis, Piece, Pieces, Size, Walk};
pub use edit::{Cleanup, Edit};
pub use error::{Error, Result};
pub use facets::Triangles;
pub use frame::{Axis, Direction, Frame};
pub use grow::{Corners, Setback};
pub use interval::Interval;
pub use measure::{Measures, RoundMeasures};
pub use mesh::{Face, Mesh, MeshKind, Origins};
pub use number::{Number, tolerance};
pub use primitive::{Class, Primitive};
pub use relate::ShapeSet;
pub use selector::{Component, ComponentKind, Selector, Selectors};
pub use shape::{Cylindrical, Form, Prism, Shape, Spherical};
pub use tags::Tags;
