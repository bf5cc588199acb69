//! The derived tree of a run, with its terminals, styles and quantities. It knows nothing of the language.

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
