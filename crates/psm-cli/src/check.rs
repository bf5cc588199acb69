//! `psm check`

use std::collections::HashSet;
use std::path::PathBuf;

use psm_eval::Program;

use crate::Failed;
use crate::console::Console;
use crate::disk::Disk;

pub fn check(files: &[PathBuf], libraries: &[PathBuf], console: &Console) -> Result<(), Failed> {
    let mut result = Ok(());
    // A mistake in a file that several others import is shown once.
    let mut shown = HashSet::new();
    for file in files {
        let loaded = Program::load(&Disk::default(), file, libraries);
        let mut remarks = loaded.remarks();
        remarks.retain(|diagnostic| shown.insert(diagnostic.render_short(&loaded.sources)));
        result = console.report(&remarks, &loaded.sources).and(result);
    }
    result
}
