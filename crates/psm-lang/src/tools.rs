//! For front ends that do what the `psm` command does. To load, run, ask and write, you need none of it.

use std::path::Path;

use psm_draw::ExportSpec;
use psm_eval::{Host, Loaded};
pub use psm_import::fingerprint;

use crate::derivation::Derivation;
use crate::disk::Disk;
pub use crate::disk::{discard_unfinished, replace_file};
use crate::engine::Engine;
use crate::export::Export;
use crate::messages::Error;
use crate::options::{Feature, Options};
use crate::output::{Output, OutputOptions};
use crate::program::Program;
pub use crate::transcript::cut_short;

/// All that is known about a file, also if it has errors.
pub fn check(engine: &Engine, disk: &Disk, path: &Path) -> Loaded {
    engine.check(disk, path)
}

/// The interpreter's own view of a program, which judges params and queries, and knows where each node is written.
pub fn checked(program: &Program) -> &psm_eval::Program {
    &program.0.checked
}

/// Adds params as the command line does: all are checked, and of several with one name the first counts.
pub fn with_defines(mut options: Options, defines: impl IntoIterator<Item = (String, String)>) -> Options {
    options.run.defines.extend(defines);
    options
}

/// The [`fingerprint`] of the whole site file, as it was when the feature was read.
pub fn site_fingerprint(feature: &Feature) -> u64 {
    feature.fingerprint
}

/// As [`Program::export`]. Unless it `counts`, no time is spent on quantities that no output holds.
pub fn export(
    program: &Program,
    options: &Options,
    outputs: Vec<Output>,
    counts: bool,
    host: &dyn Host,
) -> Result<Export, Error> {
    program.export_counting(options, outputs, counts, host)
}

/// What the writers of `psm-draw` and `psm-formats` take.
pub fn export_spec<'a>(derivation: &'a Derivation, options: &'a OutputOptions) -> ExportSpec<'a> {
    options.spec(derivation)
}

/// As [`Engine::install`], for the engine that made this derivation.
pub fn install<T: Send>(derivation: &Derivation, work: impl FnOnce() -> T + Send) -> T {
    derivation.install(work)
}
