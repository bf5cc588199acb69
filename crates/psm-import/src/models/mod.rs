//! The models that grammars load.

mod gltf;
mod gltf_looks;
mod mtl;
mod obj;
mod obj_looks;
mod pictures;
mod soup;
mod stl;
pub(crate) mod text;

use std::path::Path;

use glam::DVec3;
use psm_geometry::{Face, Mesh};
use psm_model::{Files, Skin};

use crate::data_file::read_data_file;
use crate::{Error, Result};
use soup::{Corner, Polygons};

/// Metres; beyond this a volume is no longer a number.
const FARTHEST: f64 = 1e50;

/// An OBJ, STL or glTF file as one mesh with y up: a solid if it is closed, else a sheet.
pub fn read_model(files: &dyn Files, path: &Path) -> Result<Mesh> {
    mesh(&read_data_file(files, path)?, files, path)
}

/// The same with its looks. An STL file has none, so its one part has no material.
pub(crate) fn read_skin(files: &dyn Files, path: &Path) -> Result<Skin> {
    let bytes = read_data_file(files, path)?;
    let mesh = mesh(&bytes, files, path)?;
    let polygons = match extension(path).as_str() {
        "obj" => obj_looks::polygons(&bytes, files, path)?,
        "gltf" | "glb" => gltf_looks::polygons(&bytes, files, path)?,
        _ => {
            let corner = |at| Corner { position: mesh.point(at), coordinates: None, normal: None };
            let triangles = mesh.faces.iter().flat_map(|face| mesh.triangulate(face));
            vec![Polygons { material: None, rings: triangles.map(|triangle| triangle.map(corner).into()).collect() }]
        }
    };
    soup::skin(path, mesh, polygons).ok_or_else(no_faces)
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn mesh(bytes: &[u8], files: &dyn Files, path: &Path) -> Result<Mesh> {
    let parts = match extension(path).as_str() {
        "obj" => text::read("OBJ", bytes, obj::parts)?,
        "stl" => stl::parts(bytes)?,
        "gltf" | "glb" => gltf::parts(bytes, files, path)?,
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
    if mesh.area() > 0.0 { Ok(mesh) } else { Err(no_faces()) }
}

fn no_faces() -> Error {
    Error::Content("it has no faces".into())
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
