//! Models and pictures that grammars load.

use std::path::Path;

use psm_geometry::Mesh;
use psm_model::Files;

use crate::Result;

/// An OBJ, STL or glTF file as one mesh with y up: a solid if it is closed, else a sheet.
pub fn read_model(files: &dyn Files, path: &Path) -> Result<Mesh> {
    todo!()
}
