//! Exact solids and sheets, and everything that divides, grows, edits and combines them.
//!
//! Start with [`Shape`] in `shape.rs`: a [`Frame`] and a [`Form`]. Primitives are a few numbers; a [`Mesh`] is made
//! only on demand. Most other modules add methods to `Shape`.
//!
//! Lengths are in metres and angles in radians. y is up; in plan, east is x and north is −z, and angles run
//! anticlockwise from east. Wherever a round shape has to become facets, `segments` is their number per full turn.
//!
//! Each layer uses only itself and those before it:
//!
//! 1. Numbers and space: `number`, `error`, [`memory`], `tags`, `boolean_op`, `interval`, `angle`, `frame`, `bounds`,
//!    `plane`, `segment`, `spatial`, `union_find`.
//! 2. Polygons in 2D, with their booleans, triangulation and straight skeleton: [`planar`].
//! 3. Meshes: `mesh`, `self_intersection`; then `body` and `csg`, for booleans between them.
//! 4. Shapes: `shape`, `selector`, `facets`, `measure`, `primitive`, `simplest`, `tagging`, `transform`, `sides`.
//! 5. Operations on one shape: `slice`, `divide`, `components`, `edit`, `flat`, `plan`, `orient`, `facing`, `curve`,
//!    `lots`.
//! 6. Operations on several: `prepared`, `relate`, `boolean`.
//! 7. From sheets to walls, roofs, sweeps and lofts: `grow`.

#![warn(missing_docs)]

mod angle;
mod body;
mod boolean;
mod boolean_op;
mod bounds;
mod components;
mod csg;
mod curve;
mod divide;
mod edit;
mod error;
mod facets;
mod facing;
mod flat;
mod frame;
mod grow;
mod interval;
mod lots;
mod measure;
pub mod memory;
mod mesh;
mod number;
mod orient;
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
mod sides;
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
pub use curve::Curve;
pub use divide::{BoxWalk, Division, DivisionAxis, Piece, Pieces, Size, Walk};
pub use edit::{Cleanup, Edit};
pub use error::{Error, Result};
pub use facets::Triangles;
pub use flat::{at_height, in_plan};
pub use frame::{Axis, Direction, Frame};
pub use grow::{Corners, Pitch, Setback};
pub use interval::Interval;
pub use lots::AreaLengths;
pub use measure::{Measures, RoundMeasures};
pub use mesh::{Face, Mesh, MeshKind, Origins};
pub use number::{Number, tolerance};
pub use primitive::{Class, Primitive};
pub use relate::ShapeSet;
pub use selector::{Component, ComponentKind, Selector, Selectors};
pub use shape::{Cylindrical, Form, Prism, Shape, Spherical};
pub use tags::Tags;
pub use union_find::connected_components;
