//! Load a psm program, run it, ask about the model, and write it.
//!
//! ```
//! use psm_lang::model::Kind;
//! use psm_lang::{Engine, Options};
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! # std::fs::write("wall.psm", r#"param double length = 2;
//! #     rules { wall :: I("box", {length, 1, 0.25}) repeat("x", {0.5}) { block. }; }"#)?;
//!
//! let program = Engine::new().load("wall.psm")?;
//! let wall = program.run(&Options::new().param("length", 6.0).seed(3))?;
//!
//! let blocks = wall.select("block")?.summary().totals(Kind::Solid);
//! assert_eq!((blocks.count, blocks.volume.value()), (12, 1.5));
//!
//! wall.write("wall.glb")?;
//! # assert!(std::fs::read("wall.glb")?.starts_with(b"glTF"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # The four steps
//!
//! 1. **Load.** An [`Engine`] has the threads, and remembers what site and model files hold. It parses and checks a
//!    file and its imports, which gives a [`Program`].
//! 2. **Run.** A program can be run any number of times, also side by side, with other [`Options`]. Each run gives a
//!    [`Derivation`]. A [`Host`] hears what it prints, and can cancel it.
//! 3. **Ask.** A derivation has the quantities, the tree and the params, and can be narrowed by a query.
//! 4. **Write.** An [`Output`] is a path whose extension names the [`Format`]. Several are written all or none.
//!
//! For more sites than fit in memory, [`Program::export`] runs and writes in one step, and [`Program::shares`] divides
//! that among processes.
//!
//! Every step fails with an [`Error`], which shows as it does in the terminal. Engines, programs and derivations are
//! cheap to clone, and can be shared between threads. Do not build with `panic = "abort"`: a shortage of memory
//! unwinds, and becomes an error.

#![warn(missing_docs)]

mod derivation;
mod disk;
mod engine;
mod export;
#[cfg(target_os = "linux")]
mod memory;
mod messages;
mod options;
mod output;
mod pieces;
mod program;
mod run;
mod shared;
mod shares;
pub mod tools;
mod transcript;
mod value;
mod write;

pub use derivation::Derivation;
pub use disk::Disk;
pub use engine::Engine;
pub use export::Export;
pub use messages::{Error, ErrorKind, Messages};
pub use options::{Feature, Options};
pub use output::{Format, Output, OutputOptions};
pub use program::Program;
pub use psm_draw::{Cut, Merge, Sunlight, View};
pub use psm_eval::{Host, ParamState};
pub use psm_geometry::Axis;
pub use psm_import::{NamedCrs, SiteUnits};
pub use psm_model::{Paper, Perspective, Scale};
pub use psm_syntax::{Diagnostic, Severity, Sources, Span};
pub use shares::{Shares, Sharing};
pub use transcript::Transcript;
pub use value::Value;
pub use write::InMemory;

/// What a [`Derivation`] is made of. Lengths are metres, and y is up.
pub mod model {
    pub use glam::DVec3;
    pub use psm_geometry::{Bounds, Frame, Shape};
    pub use psm_model::{
        Appearance, AttributeValue, Color, Dimensions, Element, ElementId, ElementKind, ElementTotals, Elements, Kind,
        LabelTotals, Marking, MaterialTotals, Model, NodeId, Quantities, Report, Schedule, ScheduleColumn, Sum,
        Summary, Terminal, TerminalId, Totals,
    };
}

/// Runs the examples of the manual's page on this crate.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
struct Manual;
