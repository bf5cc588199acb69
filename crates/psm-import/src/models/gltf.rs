//! The triangles of a glTF scene.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{DMat4, Mat4, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::{Mode, Semantic};
use gltf::{Accessor, Document, Gltf, Node, Primitive, buffer};
use psm_geometry::{Face, Mesh, MeshKind};
use psm_model::Files;

use super::{damaged, triangles};
use crate::data_file::read_data_file;
use crate::{Error, Result};

/// A small file can place one mesh very many times.
const MOST_CORNERS: usize = 60_000_000;
const GLB_HEADER: u32 = 12;

pub struct File {
    pub document: Document,
    pub buffers: Vec<Vec<u8>>,
}

impl File {
    pub fn open(bytes: &[u8], files: &dyn Files, path: &Path) -> Result<File> {
        let Gltf { document, mut blob } = parse(bytes)?;
        let load = |buffer: gltf::Buffer| match buffer.source() {
            buffer::Source::Bin => Ok(blob.take().unwrap_or_default()),
            buffer::Source::Uri(uri) => read_buffer(uri, files, path),
        };
        let buffers = document.buffers().map(load).collect::<Result<_>>()?;
        Ok(File { document, buffers })
    }

    /// The nodes of its scene, each with the matrix that takes it there.
    pub fn placed_nodes(&self) -> Result<Vec<(Node<'_>, DMat4)>> {
        let scene = self.document.default_scene().or_else(|| self.document.scenes().next());
        let mut waiting: Vec<_> =
            scene.iter().flat_map(|scene| scene.nodes()).map(|node| (node, DMat4::IDENTITY)).collect();
        let (mut is_placed, mut placed) = (vec![false; self.document.nodes().len()], Vec::new());
        while let Some((node, outer)) = waiting.pop() {
            if std::mem::replace(&mut is_placed[node.index()], true) {
                return Err(damaged("glTF", format!("node {} is in the scene twice", node.index())));
            }
            let placing = outer * Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4();
            waiting.extend(node.children().map(|child| (child, placing)));
            placed.push((node, placing));
        }
        Ok(placed)
    }
}

/// One for each mesh of each node.
pub fn parts(bytes: &[u8], files: &dyn Files, path: &Path) -> Result<Vec<Mesh>> {
    let file = File::open(bytes, files, path)?;
    let (mut parts, mut corners) = (Vec::new(), 0);
    for (node, placing) in file.placed_nodes()? {
        let mut part = Mesh::new(MeshKind::Solid, Vec::new(), Vec::new());
        for primitive in node.mesh().iter().flat_map(|mesh| mesh.primitives()) {
            let accessors = [primitive.get(&Semantic::Positions), primitive.indices()];
            corners = accessors.iter().flatten().map(Accessor::count).fold(corners, usize::saturating_add);
            if corners > MOST_CORNERS {
                return Err(Error::Content(format!("it has more than {MOST_CORNERS} vertices and corners")));
            }
            add(&mut part, &primitive, &file.buffers, placing)
                .ok_or_else(|| damaged("glTF", "a mesh lacks its data"))?;
        }
        if placing.determinant() < 0.0 {
            part.faces.iter_mut().for_each(Face::reverse);
        }
        parts.push(part);
    }
    Ok(parts)
}

/// The crate's validation trusts the stated length and the numbers of position accessors, so those come first.
fn parse(bytes: &[u8]) -> Result<Gltf> {
    let length = bytes.strip_prefix(b"glTF").and_then(|rest| rest.get(4..)?.first_chunk());
    if length.is_some_and(|&length| u32::from_le_bytes(length) < GLB_HEADER) {
        return Err(damaged("glTF", "its header is wrong"));
    }
    let text = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
    let Gltf { document, blob } = Gltf::from_slice_without_validation(text).map_err(|error| damaged("glTF", error))?;
    let mut root = document.into_json();
    let changes_geometry = |name: &&String| name.contains("mesh");
    let mut extensions =
        root.extensions_required.iter().chain(root.extensions_used.iter().filter(|name| name.contains("instancing")));
    if let Some(extension) = extensions.find(changes_geometry) {
        return Err(Error::Content(format!("it needs {extension}; export it without compression or instancing")));
    }
    root.extensions_required.clear();
    let mut attributes = root.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|one| one.attributes.values());
    if attributes.any(|accessor| accessor.value() >= root.accessors.len()) {
        return Err(damaged("glTF", "a mesh uses an accessor that is not there"));
    }
    Ok(Gltf { document: Document::from_json(root).map_err(|error| damaged("glTF", error))?, blob })
}

fn read_buffer(uri: &str, files: &dyn Files, model: &Path) -> Result<Vec<u8>> {
    if let Some(bytes) = embedded(uri) {
        return bytes;
    }
    let path = model.with_file_name(unescaped(uri));
    read_data_file(files, &path).map_err(|error| Error::Content(format!("it needs {}: {error}", path.display())))
}

/// What a `data:` URI holds.
pub fn embedded(uri: &str) -> Option<Result<Vec<u8>>> {
    let (_, data) = uri.strip_prefix("data:")?.split_once(";base64,")?;
    Some(BASE64_STANDARD.decode(data).map_err(|error| damaged("glTF", error)))
}

pub fn unescaped(uri: &str) -> String {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into()
}

/// Whether the crate can read it without a panic.
pub fn is_usable(accessor: &Accessor) -> bool {
    let fits = |view: buffer::View| {
        view.stride().is_none_or(|stride| stride >= accessor.size())
            && view.offset().max(view.length()).max(accessor.offset()) < 1 << 31
    };
    accessor.count() > 0 && accessor.sparse().is_none() && accessor.view().is_some_and(fits)
}

/// `None` if its data is missing.
pub fn add(part: &mut Mesh, primitive: &Primitive, buffers: &[Vec<u8>], placing: DMat4) -> Option<()> {
    let positions = primitive.get(&Semantic::Positions).filter(is_usable)?;
    let are_whole = |indices: &Accessor| {
        indices.dimensions() == Dimensions::Scalar
            && matches!(indices.data_type(), DataType::U8 | DataType::U16 | DataType::U32)
    };
    if (positions.data_type(), positions.dimensions()) != (DataType::F32, Dimensions::Vec3)
        || primitive.indices().is_some_and(|indices| !is_usable(&indices) || !are_whole(&indices))
    {
        return None;
    }
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
    let first = part.points.len() as u32;
    part.points.extend(reader.read_positions()?.map(|point| placing.transform_point3(Vec3::from(point).as_dvec3())));
    let corners: Vec<u32> = match primitive.indices() {
        Some(_) => reader.read_indices()?.into_u32().map(|corner| corner.saturating_add(first)).collect(),
        None => (first..part.points.len() as u32).collect(),
    };
    let threes = corners.windows(3);
    part.faces.extend(match primitive.mode() {
        Mode::Triangles => triangles(&corners),
        Mode::TriangleStrip => {
            threes.enumerate().map(|(at, c)| Face::new([c[0], c[1 + at % 2], c[2 - at % 2]])).collect()
        }
        Mode::TriangleFan => threes.map(|c| Face::new([corners[0], c[1], c[2]])).collect(),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
    });
    Some(())
}
