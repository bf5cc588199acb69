//! The bytes of a site or a model.

use std::io::ErrorKind;
use std::path::Path;

use psm_model::Files;

use crate::{Error, Result};

pub(crate) const LARGEST_FILE: u64 = 1 << 30;

pub(crate) fn read_data_file(files: &dyn Files, path: &Path) -> Result<Vec<u8>> {
    files.read(path, LARGEST_FILE).map_err(|error| match error.kind() {
        ErrorKind::FileTooLarge => Error::Content("it is larger than 1 GiB, the limit for a site or model file".into()),
        _ => error.into(),
    })
}
