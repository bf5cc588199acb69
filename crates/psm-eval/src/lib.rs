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

mod binding;
mod builtins;
mod check;
mod defines;
mod failure;
mod host;
mod imports;
mod index;
mod ir;
mod machine;
mod pipeline;
mod pool;
mod program;
pub mod reference;
mod resources;
mod run;
mod types;
mod value;

pub use builtins::Builtin;
pub use host::{Host, PrintHolder};
pub use imports::{read_text, standard_grammars, unreadable};
pub use index::{Definition, DefinitionKind, Index, Referent, shape_members};
pub use pool::{Pool, on_pool, set_threads};
pub use program::{Loaded, ParamState, Program};
pub use resources::Environment;
pub use run::{Outcome, RunOptions, SiteSource, Status};
