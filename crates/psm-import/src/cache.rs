//! What files have turned out to hold. Reading and hashing them again costs little beside making sense of them.

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use psm_geometry::Mesh;
use psm_model::Files;
use rustc_hash::FxHashMap;

use crate::Result;
use crate::data_file::read_data_file;
use crate::fingerprint::{Fingerprints, Recorder, fingerprint};
use crate::models::read_model;
use crate::sites::{SiteOptions, SiteReader, SiteUnits, Sites};

/// Keeps the last result for each model and each site file, for as long as the files behind it stay the same.
#[derive(Default)]
pub struct Cache {
    models: Memo<PathBuf, (), Mesh>,
    sites: Memo<(PathBuf, SiteReader), SiteChoices, Sites>,
}

/// The feature, the units and the segments.
type SiteChoices = (Option<String>, Option<SiteUnits>, u32);

impl Cache {
    /// As [`read_model`].
    pub fn model(&self, files: &dyn Files, path: &Path) -> Result<Arc<Mesh>> {
        self.models.get(path.into(), (), files, |files| read_model(files, path))
    }

    /// As [`SiteReader::sites`]. A file that is laid over an earlier one is read afresh.
    pub fn sites(&self, reader: &SiteReader, files: &dyn Files, path: &Path, how: SiteOptions) -> Result<Arc<Sites>> {
        let SiteOptions { feature, units, segments, georeference } = how;
        let read = |files: &dyn Files| reader.sites(files, path, how);
        if georeference.is_some() {
            return read(files).map(Arc::new);
        }
        self.sites.get((path.into(), reader.clone()), (feature.map(String::from), units, segments), files, read)
    }
}

struct Entry<Options, T> {
    options: Options,
    read_from: Fingerprints,
    value: Arc<T>,
}

/// Other options replace an entry, so that a loop over them takes no more memory than its last turn.
struct Memo<Key, Options, T>(Mutex<FxHashMap<Key, Arc<Entry<Options, T>>>>);

impl<Key, Options, T> Default for Memo<Key, Options, T> {
    fn default() -> Self {
        Memo(Mutex::default())
    }
}

impl<Key: Hash + Eq, Options: PartialEq, T> Memo<Key, Options, T> {
    /// No lock is held while reading, which may wait for other threads.
    fn get(
        &self,
        key: Key,
        options: Options,
        files: &dyn Files,
        read: impl FnOnce(&dyn Files) -> Result<T>,
    ) -> Result<Arc<T>> {
        let is_same = |(path, then): (&PathBuf, &Option<u64>)| {
            read_data_file(files, path).ok().map(|bytes| fingerprint(&bytes)) == *then
        };
        let known = self.0.lock().get(&key).cloned();
        if let Some(entry) = known.filter(|entry| entry.options == options && entry.read_from.iter().all(is_same)) {
            return Ok(entry.value.clone());
        }
        let recorder = Recorder::new(files);
        let value = Arc::new(read(&recorder)?);
        let entry = Entry { options, read_from: recorder.into_fingerprints(), value: value.clone() };
        self.0.lock().insert(key, entry.into());
        Ok(value)
    }
}
