//! The models that grammars load.

mod gltf;
mod obj;
mod stl;
mod text;

use std::path::Path;

use glam::DVec3;
use psm_geometry::{Face, Mesh};
use psm_model::Files;

use crate::data_file::read_data_file;
use crate::{Error, Result};

/// Metres; beyond this a volume is no longer a number.
const FARTHEST: f64 = 1e50;

/// An OBJ, STL or glTF file as one mesh with y up: a solid if it is closed, else a sheet.
pub fn read_model(files: &dyn Files, path: &Path) -> Result<Mesh> {
    let bytes = read_data_file(files, path)?;
    let parts = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "obj" => text::read("OBJ", &bytes, obj::parts)?,
        "stl" => stl::parts(&bytes)?,
        "gltf" | "glb" => gltf::parts(&bytes, files, path)?,
        _ => return Err(Error::Content("a model's name ends in .obj, .stl, .gltf or .glb".into())),
    };
    for part in &parts {
        if !is_usable(part) {
            return Err(Error::Content("one of its coordinates is not a usable number".into()));
        }
        if part.faces.iter().flat_map(|face| &face.outer).any(|&corner| corner as usize >= part.points.len()) {
            return Err(Error::Content("one of its faces uses a vertex that is not there".into()));
        }
    }
    let mesh = Mesh::from_loose_parts(parts);
    if mesh.area() > 0.0 { Ok(mesh) } else { Err(Error::Content("it has no faces".into())) }
}

fn is_usable(part: &Mesh) -> bool {
    part.points.iter().all(|point| point.abs().cmplt(DVec3::splat(FARTHEST)).all())
}

fn damaged(format: &str, cause: impl std::fmt::Display) -> Error {
    Error::Content(format!("it is not a valid {format} file: {cause}"))
}

fn triangles(corners: &[u32]) -> Vec<Face> {
    corners.chunks_exact(3).map(|triangle| Face::new(triangle.iter().copied())).collect()
}
