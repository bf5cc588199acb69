//! From a path to a checked program.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use psm_model::Files;
use psm_syntax::{Diagnostic, Sources};

use crate::index::Index;
use crate::machine::Program;
use crate::pool::on_pool;
use crate::{builtins, check, imports};

/// All that is known of a file and its imports, with or without errors.
#[derive(Debug)]
pub struct Loaded {
    /// The file comes first.
    pub sources: Sources,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// Warnings for whoever is editing the program, about what does no harm in a run.
    pub advice: Vec<Diagnostic>,
    /// Missing if any diagnostic is an error.
    pub program: Option<Program>,
    /// As far as the text could be read, also if it has errors.
    pub index: Index,
    /// Of each of `sources`; missing for those of `std`.
    pub paths: Vec<Option<PathBuf>>,
}

impl Loaded {
    /// The diagnostics, and then the advice.
    pub fn remarks(&self) -> Vec<Diagnostic> {
        [&self.diagnostics[..], &self.advice].concat()
    }
}

impl Program {
    /// Reads, parses and checks a file and all that it imports. `libraries` are the folders of `--lib`.
    pub fn load(files: &dyn Files, path: &Path, libraries: &[PathBuf]) -> Loaded {
        on_pool(|| {
            let (imports::Reading { sources, modules, mut diagnostics }, _) =
                rayon::join(|| imports::read(files, path, libraries), || LazyLock::force(&builtins::ALL));
            let paths = modules.iter().map(|module| (!module.is_standard).then(|| module.path.clone())).collect();
            let check::Checked { program, diagnostics: found, mut advice, index } =
                check::check(&sources, &modules, files, libraries);
            // What could not be read would make other names look unknown.
            if !diagnostics.iter().any(Diagnostic::is_error) {
                diagnostics.extend(found);
            }
            let program = (!diagnostics.iter().any(Diagnostic::is_error)).then_some(program);
            advice.retain(|_| program.is_some());
            Loaded { sources, diagnostics, advice, program, index, paths }
        })
    }
}
