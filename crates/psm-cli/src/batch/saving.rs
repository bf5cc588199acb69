//! Keeping the table on disk as a batch goes, and fetching it again.

use std::io::ErrorKind;
use std::path::Path;
use std::time::{Duration, Instant};

use psm_lang::tools;
use psm_syntax::Diagnostic;

use super::table::Table;
use crate::console::Console;

/// The table is saved again after this many times as long as saving it took.
const SAVING_PAUSE: u32 = 100;
const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
/// So that one slow save does not put hours of runs at risk.
const LONGEST_PAUSE: Duration = Duration::from_secs(120);

pub struct Saver<'a> {
    /// Without one, the table goes to standard output at the end.
    path: Option<&'a Path>,
    next_save: Instant,
}

impl<'a> Saver<'a> {
    pub fn new(path: Option<&'a Path>) -> Self {
        Saver { path, next_save: Instant::now() }
    }

    /// `table` is only called when a save is due, and its time counts as that of saving.
    pub fn save_if_due<'t>(&mut self, table: impl FnOnce() -> &'t Table) -> Result<(), String> {
        let start = Instant::now();
        if let Some(path) = self.path.filter(|_| start >= self.next_save) {
            save(table(), path)?;
            self.next_save = Instant::now() + (start.elapsed() * SAVING_PAUSE).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        }
        Ok(())
    }

    pub fn finish(&self, table: &Table, console: &Console) -> Result<(), String> {
        match self.path {
            Some(path) => save(table, path),
            None => table
                .to_csv()
                .map(|csv| console.write(&String::from_utf8_lossy(&csv)))
                .map_err(|error| error.to_string()),
        }
    }
}

fn save(table: &Table, path: &Path) -> Result<(), String> {
    let saved = table.to_csv().and_then(|csv| tools::replace_file(path, &csv));
    saved.map_err(|error| format!("cannot write {}: {error}", path.display()))
}

/// Empty if there is no such file yet.
pub fn earlier_table(path: &Path) -> Result<Vec<u8>, String> {
    std::fs::read(path)
        .or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(Vec::new()) } else { Err(error.to_string()) })
}

pub fn refusal_to_resume(path: &Path, noun: &str, cause: &str) -> Diagnostic {
    Diagnostic::error(None, format!("cannot resume from {}: {cause}", path.display()))
        .with_hint(format!("give this {noun} a --table of its own, or leave out --resume to start again"))
}
