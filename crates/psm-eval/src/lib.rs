//! Checks psm programs and runs them: source text in, a model out.
//!
//! ```
//! use psm_eval::{Program, RunOptions};
//! use psm_model::{MemoryFiles, Summary};
//!
//! let files = MemoryFiles::default().with("bar.psm", r#"rules { bar :: repeat("x", {25%}) { piece. }; }"#);
//! let program = Program::load(&files, "bar.psm".as_ref(), &[]).program.expect("no errors");
//! let outcome = program.run(&files, &RunOptions::default(), &());
//! assert_eq!(Summary::of_all(&outcome.model).labels[0].totals.count, 4);
//! ```
//!
//! To embed psm, use `psm-lang`. Here, start with `load.rs` and `run.rs`. Each layer uses only itself and those before it:
//!
//! 1. Values and words: `failure`, `types`, `value`, `binding`, `params`, `messages`, `selector_sets`.
//! 2. The world outside: `host`, `pool`, `pipeline`, `imports`, `options`, `receiver`, `resources`.
//! 3. `machine`: checked programs, and the interpreter that runs them.
//! 4. `builtins`: the table of all that a program can call. `index` and [`reference`](mod@reference) describe it.
//! 5. `check` turns syntax trees into a program.
//! 6. `load`, `defines`, `sites` and `run` put those together.

#![warn(missing_docs)]

mod binding;
mod builtins;
mod check;
mod declared_params;
mod defines;
mod failure;
mod file_patterns;
mod host;
mod imports;
mod index;
mod load;
mod loaded_file;
mod machine;
mod messages;
mod options;
mod params;
mod pipeline;
mod pool;
mod receiver;
pub mod reference;
mod resources;
mod run;
mod selector_sets;
mod sites;
mod types;
mod value;

pub use builtins::Builtin;
pub use host::{Host, PrintHolder};
pub use imports::{read_text, standard_grammars, unreadable};
pub use index::{Definition, DefinitionKind, Index, Referent, shape_members};
pub use load::Loaded;
pub use machine::Program;
pub use options::{RunOptions, SiteSource};
pub use params::ParamState;
pub use pool::{Pool, on_pool, set_threads};
pub use receiver::{Delivery, Receiver, Share};
pub use resources::Environment;
pub use run::{Outcome, Status};
