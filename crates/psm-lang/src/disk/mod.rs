//! The file system, as the engine sees it. No other module of the engine touches it.

#![expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "this is where files are read and written")]

mod records;
mod replaced;
mod staging;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;
use psm_model::Files;

pub(crate) use records::{RecordReader, RecordWriter};
pub(crate) use staging::Staging;
pub use staging::{discard_unfinished, replace_file};

/// Differs after a file is saved; missing for a file that is not there.
type Stamp = Option<(SystemTime, u64)>;

/// Reads files, and remembers every one that was asked for, and how it was then. Clones share that memory.
#[derive(Clone, Debug, Default)]
pub struct Disk {
    drafts: Arc<BTreeMap<PathBuf, String>>,
    seen: Arc<Mutex<BTreeMap<PathBuf, Stamp>>>,
}

impl Disk {
    /// With texts that stand in for files, such as an editor's unsaved work.
    pub fn with_drafts(drafts: impl IntoIterator<Item = (PathBuf, String)>) -> Disk {
        Disk { drafts: Arc::new(drafts.into_iter().collect()), ..Disk::default() }
    }

    /// Under this path or any other that leads to the same file.
    pub fn has_read(&self, path: &Path) -> bool {
        let Ok(path) = path.canonicalize() else { return false };
        self.seen.lock().keys().any(|seen| seen.canonicalize().is_ok_and(|seen| seen == path))
    }

    /// The files that were asked for and found.
    pub fn paths_read(&self) -> Vec<PathBuf> {
        self.seen.lock().iter().filter(|(_, stamp)| stamp.is_some()).map(|(path, _)| path.clone()).collect()
    }

    /// Counts a file as read, and gives its present stamp.
    pub(crate) fn remember(&self, path: &Path) -> Stamp {
        let now = stamp(path);
        self.seen.lock().entry(path.into()).or_insert(now);
        now
    }

    /// Whether a file that was asked for has been saved, made or deleted since.
    pub fn has_changed(&self) -> bool {
        self.seen.lock().iter().any(|(path, then)| stamp(path) != *then)
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Files for Disk {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        if let Some(draft) = self.drafts.get(path) {
            return Ok(draft.clone().into_bytes());
        }
        let length = self.remember(path).map_or(0, |(_, length)| length);
        if length <= limit {
            let mut bytes = Vec::with_capacity(length as usize);
            // A pipe or a device has no length to ask for.
            if File::open(path)?.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit {
                return Ok(bytes);
            }
        }
        Err(ErrorKind::FileTooLarge.into())
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
    }
}
