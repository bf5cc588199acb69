//! The derived tree of a run, with its terminals, styles and quantities. It knows nothing of the language.
//!
//! Start with [`Model`], then [`Terminal`], [`Query`] and [`Summary`]. Below them, `records`, `packed`, `templates` and
//! `chunked` keep a shape in few bytes, and `graft` joins trees that were derived on different threads.

#![warn(missing_docs)]

mod chunked;
mod files;
mod graft;
mod model;
mod names;
mod packed;
mod query;
mod records;
mod runs;
mod style;
mod sum;
mod summary;
mod templates;
mod terminal;

pub use files::{Files, MemoryFiles};
pub use model::{Drawing, DrawingKind, Mark, Model};
pub use names::{Names, Symbol};
pub use packed::Place;
pub use query::{Query, QueryScope};
pub use records::NodeId;
pub use style::{Appearance, AppearanceId, AttributeValue, Color, Style, StyleId, Styles, Texture};
pub use sum::{Report, Sum};
pub use summary::{LabelTotals, MaterialTotals, Summary, Totals};
pub use terminal::{Kind, PlainBox, Terminal, TerminalId};
