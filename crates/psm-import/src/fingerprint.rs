//! Telling whether files still hold what they held.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use psm_model::Files;

/// The [`fingerprint`] of each file that was read, and `None` for each that was looked for in vain.
pub type Fingerprints = BTreeMap<PathBuf, Option<u64>>;

/// Tables of sweeps store it, so it must never change.
pub fn fingerprint(bytes: &[u8]) -> u64 {
    twox_hash::XxHash3_64::oneshot(bytes)
}

/// Takes the fingerprint of each file that is read through it.
pub struct Recorder<'a> {
    files: &'a dyn Files,
    seen: Mutex<Fingerprints>,
}

impl<'a> Recorder<'a> {
    /// In front of these files.
    pub fn new(files: &'a dyn Files) -> Self {
        Recorder { files, seen: Mutex::default() }
    }

    /// Each file as it was when last read.
    pub fn into_fingerprints(self) -> Fingerprints {
        self.seen.into_inner()
    }
}

impl Files for Recorder<'_> {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let read = self.files.read(path, limit);
        let found = match &read {
            Ok(bytes) => Some(fingerprint(bytes)),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(_) => return read,
        };
        self.seen.lock().insert(path.into(), found);
        read
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        self.files.list(folder)
    }
}
