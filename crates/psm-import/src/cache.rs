//! What files have turned out to hold. Reading and hashing them again costs little beside making sense of them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use psm_geometry::Mesh;
use psm_model::{Files, Skin};

use crate::Result;
use crate::data_file::read_data_file;
use crate::fingerprint::{Fingerprints, Recorder, fingerprint};
use crate::models::{read_model, read_skin};
use crate::sites::{FeatureFile, SiteOptions, SiteReader, SiteUnits, Sites};

/// Of each kind. A sweep over many files must not keep them all.
const MOST_ENTRIES: usize = 8;

/// Keeps the last eight models and sets of sites that were asked for, as long as the files behind them stay the same.
#[derive(Default)]
pub struct Cache {
    models: Recent<PathBuf, Mesh>,
    skins: Recent<PathBuf, Skin>,
    sites: Recent<SiteKey, Sites>,
    feature_files: Recent<SiteKey, FeatureFile>,
}

/// The path, the reader, the feature, the units and the segments.
type SiteKey = (PathBuf, SiteReader, Option<String>, Option<SiteUnits>, u32);

impl Cache {
    /// As [`read_model`].
    pub fn model(&self, files: &dyn Files, path: &Path) -> Result<Arc<Mesh>> {
        self.models.get(path.into(), files, |files| read_model(files, path))
    }

    /// The same with the file's texture coordinates, materials and pictures.
    pub fn skin(&self, files: &dyn Files, path: &Path) -> Result<Arc<Skin>> {
        self.skins.get(path.into(), files, |files| read_skin(files, path))
    }

    /// As [`SiteReader::sites`]. A file that is laid over an earlier one is read afresh.
    pub fn sites(&self, reader: &SiteReader, files: &dyn Files, path: &Path, how: SiteOptions) -> Result<Arc<Sites>> {
        let SiteOptions { feature, units, segments, georeference } = how;
        let read = |files: &dyn Files| reader.sites(files, path, how);
        if georeference.is_some() {
            return read(files).map(Arc::new);
        }
        self.sites.get((path.into(), reader.clone(), feature.map(String::from), units, segments), files, read)
    }

    /// All that a site file holds. It is not yet placed, so `how.feature` and `how.georeference` do not count.
    pub fn feature_file(
        &self,
        reader: &SiteReader,
        files: &dyn Files,
        path: &Path,
        how: SiteOptions,
    ) -> Result<Arc<FeatureFile>> {
        let key = (path.into(), reader.clone(), None, how.units, how.segments);
        self.feature_files.get(key, files, |files| FeatureFile::read(reader, files, path, how))
    }
}

struct Entry<Key, T> {
    key: Key,
    read_from: Fingerprints,
    value: Arc<T>,
}

/// The most recently used comes first.
struct Recent<Key, T>(Mutex<Vec<Arc<Entry<Key, T>>>>);

impl<Key, T> Default for Recent<Key, T> {
    fn default() -> Self {
        Recent(Mutex::default())
    }
}

impl<Key: PartialEq, T> Recent<Key, T> {
    /// No lock is held while reading, which may wait for other threads.
    fn get(&self, key: Key, files: &dyn Files, read: impl FnOnce(&dyn Files) -> Result<T>) -> Result<Arc<T>> {
        let is_same = |(path, then): (&PathBuf, &Option<u64>)| {
            read_data_file(files, path).ok().map(|bytes| fingerprint(&bytes)) == *then
        };
        let known = self.0.lock().iter().find(|entry| entry.key == key).cloned();
        let entry = match known.filter(|entry| entry.read_from.iter().all(is_same)) {
            Some(entry) => entry,
            None => {
                let recorder = Recorder::new(files);
                let value = Arc::new(read(&recorder)?);
                Entry { key, read_from: recorder.into_fingerprints(), value }.into()
            }
        };
        let mut entries = self.0.lock();
        entries.retain(|other| other.key != entry.key);
        entries.truncate(MOST_ENTRIES - 1);
        entries.insert(0, entry.clone());
        Ok(entry.value.clone())
    }
}
