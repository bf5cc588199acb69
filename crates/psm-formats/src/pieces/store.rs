//! What is worked out once for all the sites of an output.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::Vec3;
use parking_lot::Mutex;
use psm_import::{Error, Globe, Result};

use super::{decode, encode};

#[derive(Default)]
pub(crate) struct Store {
    /// Parts only name the files of pictures, which a thousand buildings may share.
    pictures: ByKey<Arc<[u8]>>,
    /// Of pictures, by their paths.
    pub mean_colors: ByKey<Vec3>,
    pub globe: OnceLock<Option<Globe>>,
}

#[derive(Default)]
pub(crate) struct ByKey<T>(Mutex<BTreeMap<String, T>>);

impl<T: Clone> ByKey<T> {
    /// No lock is held meanwhile, so two threads may both make it.
    pub fn get_or_make(&self, key: &str, make: impl FnOnce() -> Result<T>) -> Result<T> {
        if let Some(known) = self.0.lock().get(key) {
            return Ok(known.clone());
        }
        let made = make()?;
        self.0.lock().insert(key.into(), made.clone());
        Ok(made)
    }
}

impl Store {
    pub fn add_picture(&self, key: String, make: impl FnOnce() -> Result<Arc<[u8]>>) -> Result<String> {
        self.pictures.get_or_make(&key, make).map(|_| key)
    }

    /// Its bytes, and the extension for its file.
    pub fn picture(&self, key: &str) -> Result<(Arc<[u8]>, &'static str)> {
        let bytes = self.pictures.get_or_make(key, || Err(Error::Io(std::io::ErrorKind::NotFound.into())))?;
        let extension = psm_import::picture::format(&bytes)?.extensions_str()[0];
        Ok((bytes, extension))
    }

    pub(super) fn pack(&self) -> Result<Vec<u8>> {
        encode(&*self.pictures.0.lock())
    }

    pub(super) fn unpack(&self, packed: &[u8]) -> Result<()> {
        self.pictures.0.lock().append(&mut decode(packed)?);
        Ok(())
    }
}
