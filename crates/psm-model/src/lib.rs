//! The derived tree of a run, with its terminals, styles and quantities. It knows nothing of the language.
//!
//! Start with [`Model`], then [`Terminal`], [`Query`] and [`Summary`]. Below them, `records`, `packed`, `templates` and
//! `chunked` keep a shape in few bytes, and `graft` joins trees that were derived on different threads.
//! [`Elements`] and [`Schedule`] are what a program has marked and listed, and [`Presentation`] how it wants them shown.
//! A [`Ledger`] adds up the quantities of models that are not kept.

#![warn(missing_docs)]

mod chunked;
mod elements;
mod files;
mod graft;
mod ledger;
mod mapping;
mod model;
mod names;
mod packed;
mod presentation;
mod quantities;
mod query;
mod records;
mod runs;
mod schedule;
mod skin;
mod style;
mod sum;
mod summary;
mod templates;
mod terminal;
mod texturing;

pub use elements::{
    Dimensions, Element, ElementId, ElementKind, ElementTotals, Elements, Marking, STOREY_NAMES, Trimmed,
};
pub use files::{Files, MemoryFiles};
pub use ledger::Ledger;
pub use mapping::{AtlasTile, Mapping, Planar};
pub use model::{Drawing, DrawingKind, Mark, Model, Revision};
pub use names::{Names, Symbol};
pub use packed::Place;
pub use presentation::{ListedDrawing, Location, Note, Paper, Perspective, Presentation, Projection, Scale};
pub use quantities::Quantities;
pub use query::{Query, QueryScope};
pub use records::NodeId;
pub use schedule::{Schedule, ScheduleColumn};
pub use skin::{Skin, SkinPart};
pub use style::{
    Appearance, AppearanceId, AttributeValue, Color, MappingId, Style, StyleId, Styles, Texture, TexturingId,
};
pub use sum::{Report, Sum, tenths_of_a_millimetre};
pub use summary::{LabelTotals, MaterialTotals, Summary, Totals};
pub use terminal::{Kind, PlainBox, Terminal, TerminalId};
pub use texturing::{Maps, Material, Texturing};
