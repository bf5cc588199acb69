//! Elements: the walls, windows and rooms that terminals are parts of.
//!
//! `marks` records them while the tree grows, and [`Element`] reads one. [`Elements`] relates them to each other
//! afterwards: `bodies` takes openings and cuts out of walls, `types` finds the doors that are alike, `takeoff`
//! measures them, and `totals` adds them up.

mod bodies;
mod element;
mod kind;
mod marks;
mod survey;
mod takeoff;
mod totals;
mod types;

pub use bodies::Trimmed;
pub use element::Element;
pub use kind::{ElementKind, STOREY_NAMES};
pub use marks::{ElementId, Marking};
pub(crate) use marks::{End, Inheritance, Marks};
pub use survey::Elements;
pub use takeoff::Dimensions;
pub(crate) use totals::ElementTally;
pub use totals::ElementTotals;
