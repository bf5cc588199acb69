//! The files that psm writes. A writer reads a model, and knows nothing of the interpreter.
//!
//! Start at [`WRITERS`], which has a row for each format. Pictures and drawings are made in `psm-draw`. The readers
//! are in `psm-import`, and can be reached from here too. A [`Cutter`] and an [`Assembly`] write a format site by site.

#![warn(missing_docs)]

mod attribute;
mod axes;
mod buildings;
mod cityjson;
mod columns;
mod compat;
mod digits;
mod footprint;
mod geojson;
mod geopackage;
mod glb;
mod ifc;
mod merge;
mod names;
mod obj;
mod obstacles;
mod pieces;
mod sink;
mod stl;
mod stream;
mod summary;
mod table;
mod tiles;
pub mod viewer;
mod writers;
mod xlsx;

pub use compat::*;
pub use pieces::{Assembly, Cutter};
pub use psm_draw::text::attribute_text;
pub use psm_draw::{Cut, View};
pub use psm_import::{Error, Result};
pub use sink::{OpenSink, Scratch, Sink};
pub use summary::{quantities_json, summary_json};
pub use table::spreadsheet_text;
pub use writers::{WRITERS, Writer};
