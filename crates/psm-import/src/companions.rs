//! The files that belong to another, and differ from it only in their extension.

use std::io::ErrorKind;
use std::path::Path;

use psm_model::Files;

use crate::data_file::read_data_file;
use crate::sites::folded;
use crate::{Error, Result};

pub(crate) struct Companions<'a> {
    files: &'a dyn Files,
    path: &'a Path,
    beside: Vec<String>,
}

impl<'a> Companions<'a> {
    pub fn of(files: &'a dyn Files, path: &'a Path) -> Self {
        Companions { files, path, beside: files.list(path.parent().unwrap_or(path)) }
    }

    /// As it is usually spelled.
    pub fn name(&self, extension: &str) -> String {
        self.path.with_extension(extension).file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// In any letter case.
    pub fn bytes(&self, extension: &str) -> Result<Option<Vec<u8>>> {
        let usual = self.name(extension);
        let spelled = || self.beside.iter().filter(|name| folded(name) == folded(&usual)).min();
        let name = self.beside.iter().find(|name| **name == usual).or_else(spelled).unwrap_or(&usual);
        match read_data_file(self.files, &self.path.with_file_name(name)) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(Error::Io(error)) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Error::Content(format!("{name}: {error}"))),
        }
    }

    pub fn text(&self, extension: &str) -> Result<Option<String>> {
        Ok(self.bytes(extension)?.map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
    }
}
