//! The models that grammars load.

mod gltf;

use std::io::{self, Cursor};
use std::path::Path;

use glam::{DVec3, dvec3};
use psm_geometry::{Face, Mesh, MeshKind};
use psm_model::Files;

use crate::sites::read_data_file;
use crate::{Error, Result};

/// Metres; beyond this a volume is no longer a number.
const FARTHEST: f64 = 1e50;

/// An OBJ, STL or glTF file as one mesh with y up: a solid if it is closed, else a sheet.
pub fn read_model(files: &dyn Files, path: &Path) -> Result<Mesh> {
    let bytes = read_data_file(files, path)?;
    let parts = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "obj" => obj(&bytes)?,
        "stl" => vec![stl(&bytes).map_err(|error| damaged("STL", error))?],
        "gltf" | "glb" => gltf::parts(&bytes, files, path)?,
        _ => return Err(Error::Content("a model's name ends in .obj, .stl, .gltf or .glb".into())),
    };
    for part in &parts {
        if !part.points.iter().all(|point| point.abs().cmplt(DVec3::splat(FARTHEST)).all()) {
            return Err(Error::Content("one of its coordinates is not a usable number".into()));
        }
        if part.faces.iter().flat_map(|face| &face.outer).any(|&corner| corner as usize >= part.points.len()) {
            return Err(Error::Content("one of its faces uses a vertex that is not there".into()));
        }
    }
    let mesh = Mesh::from_loose_parts(parts);
    if mesh.area() > 0.0 { Ok(mesh) } else { Err(Error::Content("it has no faces".into())) }
}

fn damaged(format: &str, cause: impl std::fmt::Display) -> Error {
    Error::Content(format!("it is not a valid {format} file: {cause}"))
}

fn obj(bytes: &[u8]) -> Result<Vec<Mesh>> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let options = tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let (objects, _) = tobj::load_obj_buf(&mut text.as_bytes(), &options, |_| Ok(Default::default()))
        .map_err(|error| damaged("OBJ", error))?;
    let part = |mesh: tobj::Mesh| {
        let mut corners = mesh.indices.iter().copied();
        let faces = match mesh.face_arities.is_empty() {
            true => triangles(&mesh.indices),
            false => mesh.face_arities.iter().map(|&count| Face::new(corners.by_ref().take(count as usize))).collect(),
        };
        Mesh::new(MeshKind::Solid, mesh.positions.chunks_exact(3).map(DVec3::from_slice).collect(), faces)
    };
    Ok(objects.into_iter().map(|object| part(object.mesh)).collect())
}

fn stl(bytes: &[u8]) -> io::Result<Mesh> {
    let mut bytes = bytes.to_vec();
    // Some programs start a binary file with "solid", which otherwise marks text; its length tells.
    let count = bytes.get(80..).and_then(|rest| rest.first_chunk()).map(|&count| u32::from_le_bytes(count));
    match count.is_some_and(|count| bytes.len() as u64 == 84 + 50 * u64::from(count)) {
        true => bytes[..80].fill(0),
        false => {
            bytes =
                encoding_rs::UTF_8.decode(&bytes).0.trim_start().to_lowercase().replacen("solid", "solid ", 1).into()
        }
    }
    let mut points = Vec::new();
    for triangle in stl_io::create_stl_reader(&mut Cursor::new(bytes))? {
        points.extend(triangle?.vertices.map(|at| dvec3(at[0].into(), at[2].into(), (-at[1]).into())));
    }
    let faces = triangles(&(0..points.len() as u32).collect::<Vec<_>>());
    Ok(Mesh::new(MeshKind::Solid, points, faces))
}

fn triangles(corners: &[u32]) -> Vec<Face> {
    corners.chunks_exact(3).map(|triangle| Face::new(triangle.iter().copied())).collect()
}
