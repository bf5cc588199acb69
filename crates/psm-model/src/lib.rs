//! The derived tree of a run, with its terminals, styles and quantities. It knows nothing of the language.

mod chunked;
mod files;
mod gauge;
mod graft;
mod model;
mod names;
mod packed;
mod query;
mod style;
mod summary;
mod terminal;

pub use files::{Files, MemoryFiles};
pub use model::{Drawing, DrawingKind, Mark, Model, NodeId, Place};
pub use names::{Names, Symbol};
pub use query::{Query, QueryScope};
pub use style::{Appearance, AppearanceId, AttributeValue, Color, Style, StyleId, Styles, Texture};
pub use summary::{LabelTotals, MaterialTotals, Report, Sum, Summary, Totals};
pub use terminal::{Kind, PlainBox, Terminal, TerminalId};
