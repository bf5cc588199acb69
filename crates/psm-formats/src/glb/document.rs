//! The lists of a glTF file, and the binary data that they point into.

use std::collections::BTreeSet;
use std::io::{self, Write};

use glam::Vec3;
use psm_draw::scene::{SharedMesh, Topology};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::stream::write_batches;

pub(crate) const INSTANCING: &str = "EXT_mesh_gpu_instancing";

const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;

/// A JSON array, kept as text because it may have millions of members.
#[derive(Default)]
pub(crate) struct List {
    text: Vec<u8>,
    length: usize,
}

impl List {
    pub fn push(&mut self, member: &impl Serialize) -> io::Result<usize> {
        if self.length > 0 {
            self.text.push(b',');
        }
        serde_json::to_writer(&mut self.text, member)?;
        self.length += 1;
        Ok(self.length - 1)
    }
}

type Part<'a> = Box<dyn Fn(&mut dyn Write) -> io::Result<()> + 'a>;

#[derive(Default)]
pub(crate) struct Document<'a> {
    pub scenes: List,
    pub nodes: List,
    pub meshes: List,
    pub materials: List,
    pub textures: List,
    pub samplers: List,
    pub images: List,
    pub extensions: BTreeSet<&'static str>,
    /// Those of the whole file, by name.
    pub extension_data: Map<String, Value>,
    /// For 3D Tiles, whose tables must start at multiples of eight bytes.
    pub has_tables: bool,
    accessors: List,
    views: List,
    /// Each with the zeros that follow it.
    parts: Vec<(Part<'a>, usize)>,
    binary_length: usize,
}

impl<'a> Document<'a> {
    pub fn binary_length(&self) -> usize {
        self.binary_length
    }

    pub fn alignment(&self) -> usize {
        if self.has_tables { 8 } else { 4 }
    }

    /// Gives the number of their buffer view.
    pub fn add_bytes(&mut self, bytes: Vec<u8>, target: Option<u32>) -> io::Result<usize> {
        self.add_view(bytes.len(), target, Box::new(move |out| out.write_all(&bytes)))
    }

    /// An accessor to N numbers for each vertex of a primitive.
    pub fn add_attribute<const N: usize>(
        &mut self,
        items: impl ExactSizeIterator<Item = [f32; N]>,
    ) -> io::Result<usize> {
        let accessor = self.add_vertex_data(items)?;
        self.accessors.push(&accessor)
    }

    /// An accessor to N numbers of each item. They are not copied until the file is written.
    pub fn add_column<T: Sync, const N: usize>(
        &mut self,
        items: &'a [T],
        numbers: fn(&T) -> [f32; N],
    ) -> io::Result<usize> {
        let bytes = move |batch: &[T]| Ok(float_bytes(batch.iter().map(numbers)));
        let view =
            self.add_view(4 * N * items.len(), None, Box::new(move |out| write_batches(out, items, 8192, bytes)))?;
        self.accessors.push(&float_accessor::<N>(view, items.len()))
    }

    /// Gives a primitive, as yet without a material.
    pub fn add_geometry(&mut self, mesh: &SharedMesh) -> io::Result<Value> {
        let mut positions = self.add_vertex_data(mesh.positions.iter().map(Vec3::to_array))?;
        positions["min"] = json!(mesh.positions.iter().copied().fold(Vec3::MAX, Vec3::min).to_array());
        positions["max"] = json!(mesh.positions.iter().copied().fold(Vec3::MIN, Vec3::max).to_array());
        let mut attributes = json!({"POSITION": self.accessors.push(&positions)?});
        if !mesh.normals.is_empty() {
            attributes["NORMAL"] = self.add_attribute(mesh.normals.iter().map(Vec3::to_array))?.into();
        }
        if !mesh.coordinates.is_empty() {
            attributes["TEXCOORD_0"] =
                self.add_attribute(mesh.coordinates.iter().map(|place| place.to_array()))?.into();
        }
        let view =
            self.add_bytes(mesh.indices.iter().flat_map(|index| index.to_le_bytes()).collect(), Some(INDEX_BUFFER))?;
        let indices =
            json!({"bufferView": view, "componentType": UNSIGNED_INT, "count": mesh.indices.len(), "type": "SCALAR"});
        let mode = match mesh.topology {
            Topology::Points => 0,
            Topology::Lines => 1,
            Topology::Triangles => 4,
        };
        Ok(json!({"attributes": attributes, "indices": self.accessors.push(&indices)?, "mode": mode}))
    }

    fn add_vertex_data<const N: usize>(&mut self, items: impl ExactSizeIterator<Item = [f32; N]>) -> io::Result<Value> {
        let count = items.len();
        Ok(float_accessor::<N>(self.add_bytes(float_bytes(items), Some(VERTEX_BUFFER))?, count))
    }

    fn add_view(&mut self, length: usize, target: Option<u32>, part: Part<'a>) -> io::Result<usize> {
        let mut view = json!({"buffer": 0, "byteOffset": self.binary_length, "byteLength": length});
        if let Some(target) = target {
            view["target"] = target.into();
        }
        let padding = length.next_multiple_of(self.alignment()) - length;
        self.binary_length += length + padding;
        self.parts.push((part, padding));
        self.views.push(&view)
    }

    pub fn write_binary(&self, out: &mut dyn Write) -> io::Result<()> {
        self.parts.iter().try_for_each(|(part, padding)| part(out).and_then(|()| out.write_all(&[0; 8][..*padding])))
    }

    /// `end_buffer` may add members to the object of the one buffer.
    pub fn write_json(
        &self,
        out: &mut dyn Write,
        end_buffer: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        out.write_all(br#"{"asset":{"version":"2.0","generator":"psm"},"scene":0"#)?;
        if !self.extensions.is_empty() {
            write!(out, r#","extensionsUsed":{}"#, json!(self.extensions))?;
        }
        if self.extensions.contains(INSTANCING) {
            write!(out, r#","extensionsRequired":["{INSTANCING}"]"#)?;
        }
        if !self.extension_data.is_empty() {
            write!(out, r#","extensions":{}"#, json!(self.extension_data))?;
        }
        let lists = [
            ("scenes", &self.scenes),
            ("nodes", &self.nodes),
            ("meshes", &self.meshes),
            ("materials", &self.materials),
            ("textures", &self.textures),
            ("samplers", &self.samplers),
            ("images", &self.images),
            ("accessors", &self.accessors),
            ("bufferViews", &self.views),
        ];
        for (name, list) in lists.into_iter().filter(|(_, list)| list.length > 0) {
            write!(out, r#","{name}":["#)?;
            out.write_all(&list.text)?;
            out.write_all(b"]")?;
        }
        if self.binary_length > 0 {
            write!(out, r#","buffers":[{{"byteLength":{}"#, self.binary_length)?;
            end_buffer(out)?;
            out.write_all(b"}]")?;
        }
        out.write_all(b"}")
    }
}

fn float_bytes<const N: usize>(items: impl ExactSizeIterator<Item = [f32; N]>) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(4 * N * items.len());
    items.for_each(|numbers| bytes.extend_from_slice(numbers.map(f32::to_le_bytes).as_flattened()));
    bytes
}

fn float_accessor<const N: usize>(view: usize, count: usize) -> Value {
    let of_type = if N == 1 { "SCALAR".into() } else { format!("VEC{N}") };
    json!({"bufferView": view, "componentType": FLOAT, "count": count, "type": of_type})
}
