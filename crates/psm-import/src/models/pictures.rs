//! The pictures that a model's materials name, each read and checked once.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use psm_model::{Files, Texture};
use rustc_hash::FxHashMap;

use crate::data_file::read_data_file;
use crate::picture::{Survey, survey};
use crate::{Error, Result};

#[derive(Clone)]
pub struct Picture {
    pub texture: Arc<Texture>,
    pub survey: Survey,
}

#[derive(Default)]
pub struct Pictures(FxHashMap<String, Picture>);

impl Pictures {
    /// `read` is called only for a new name.
    pub fn named(&mut self, name: &str, read: impl FnOnce() -> Result<Vec<u8>>) -> Result<Picture> {
        if let Some(known) = self.0.get(name) {
            return Ok(known.clone());
        }
        let bytes = read()?;
        let survey = survey(&bytes).map_err(|error| Error::Content(format!("it needs {name}: {error}")))?;
        let texture = Texture { path: name.into(), bytes: bytes.into(), size: 1.0 }.into();
        Ok(self.0.entry(name.into()).or_insert(Picture { texture, survey }).clone())
    }

    /// The file that `owner` calls `name`.
    pub fn beside(&mut self, files: &dyn Files, owner: &Path, name: &str) -> Result<Picture> {
        let path = owner.with_file_name(name.replace('\\', "/"));
        self.named(&path.to_string_lossy(), || read_beside(files, owner, name))
    }
}

/// Exporters often write the path that a file had on their own machine, so it is also sought right beside `owner`.
pub fn read_beside(files: &dyn Files, owner: &Path, name: &str) -> Result<Vec<u8>> {
    let path = owner.with_file_name(name.replace('\\', "/"));
    let is_missing = |error: &Error| matches!(error, Error::Io(error) if error.kind() == ErrorKind::NotFound);
    let read = read_data_file(files, &path).or_else(|error| match path.file_name() {
        Some(bare) if is_missing(&error) => read_data_file(files, &owner.with_file_name(bare)),
        _ => Err(error),
    });
    read.map_err(|error| {
        let cause = if is_missing(&error) { "there is no such file".into() } else { error.to_string() };
        Error::Content(format!("it needs {}: {cause}", path.display()))
    })
}
