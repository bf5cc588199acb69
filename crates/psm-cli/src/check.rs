//! `psm check`

use std::collections::HashSet;
use std::path::PathBuf;

use psm_lang::{Disk, tools};

use crate::console::{Console, Failed};
use crate::options::engine_with;

pub fn check(files: &[PathBuf], libraries: &[PathBuf], console: &Console) -> Result<(), Failed> {
    let (engine, mut result) = (engine_with(libraries), Ok(()));
    // A mistake in a file that several others import is shown once.
    let mut shown = HashSet::new();
    for file in files {
        let loaded = tools::check(&engine, &Disk::default(), file);
        let mut remarks = loaded.remarks();
        remarks.retain(|diagnostic| shown.insert(diagnostic.render_short(&loaded.sources)));
        result = console.report(&remarks, &loaded.sources).and(result);
    }
    result
}
