//! The triangles of OBJ, STL and glTF files, read as their specifications say and without psm's own readers.

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{DAffine3, DQuat, DVec3};
use serde_json::Value;

pub type Triangle = [DVec3; 3];

/// By the divergence theorem. The volume is negative if the triangles face inward.
pub fn volume_and_centroid(triangles: &[Triangle]) -> (f64, DVec3) {
    let cones = triangles.iter().map(|&[a, b, c]| (a.dot(b.cross(c)) / 6.0, (a + b + c) / 4.0));
    let (volume, moment) = cones.fold((0.0, DVec3::ZERO), |sum, (volume, at)| (sum.0 + volume, sum.1 + at * volume));
    (volume, moment / volume)
}

pub fn normal([a, b, c]: Triangle) -> DVec3 {
    (b - a).cross(c - a).normalize()
}

/// The words after each such keyword.
pub fn statements<'a>(text: &'a str, keyword: &str) -> Vec<Vec<&'a str>> {
    let lines = text.lines().filter_map(|line| line.strip_prefix(keyword)?.strip_prefix(' '));
    lines.map(|rest| rest.split(' ').collect()).collect()
}

pub fn obj(text: &str) -> Vec<Triangle> {
    let point = |words: &Vec<&str>| DVec3::from([0, 1, 2].map(|at| words[at].parse().unwrap()));
    let points: Vec<_> = statements(text, "v").iter().map(point).collect();
    let corner = |word: &str| points[word.split('/').next().unwrap().parse::<usize>().unwrap() - 1];
    statements(text, "f").into_iter().map(|words| <[_; 3]>::try_from(words).unwrap().map(corner)).collect()
}

fn floats(bytes: &[u8]) -> Vec<f64> {
    bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes).into()).collect()
}

fn integer(bytes: &[u8]) -> usize {
    u32::from_le_bytes(*bytes.first_chunk().unwrap()) as usize
}

/// In the file's own axes.
pub fn stl(bytes: &[u8]) -> Vec<Triangle> {
    assert!(!bytes.starts_with(b"solid"), "that would mark a text file");
    assert_eq!(bytes.len(), 84 + 50 * integer(&bytes[80..]));
    let triangle = |record: &[u8]| {
        let [stated, corners @ ..] = [0, 3, 6, 9].map(|at| DVec3::from_slice(&floats(record)[at..]));
        assert!(stated.abs_diff_eq(normal(corners), 1e-3), "{stated} for {corners:?}");
        corners
    };
    bytes[84..].chunks(50).map(triangle).collect()
}

pub struct Gltf {
    pub json: Value,
    binary: Vec<u8>,
}

fn index(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

impl Gltf {
    /// In text or binary.
    pub fn read(bytes: &[u8]) -> Gltf {
        if !bytes.starts_with(b"glTF") {
            let json: Value = serde_json::from_slice(bytes).unwrap();
            let (_, data) = json["buffers"][0]["uri"].as_str().unwrap().split_once(";base64,").unwrap();
            return Gltf { binary: BASE64_STANDARD.decode(data).unwrap(), json };
        }
        let (json, rest) = bytes[20..].split_at(integer(&bytes[12..]));
        assert_eq!([integer(&bytes[8..]), json.len() % 4, integer(rest)], [bytes.len(), 0, rest.len() - 8]);
        Gltf { json: serde_json::from_slice(json).unwrap(), binary: rest[8..].into() }
    }

    pub fn view(&self, number: &Value) -> &[u8] {
        let view = &self.json["bufferViews"][index(number)];
        &self.binary[index(&view["byteOffset"])..][..index(&view["byteLength"])]
    }

    fn data(&self, accessor: &Value) -> &[u8] {
        self.view(&self.json["accessors"][index(accessor)]["bufferView"])
    }

    fn vectors(&self, accessor: &Value) -> Vec<DVec3> {
        let vectors: Vec<_> = floats(self.data(accessor)).chunks(3).map(DVec3::from_slice).collect();
        assert_eq!(self.json["accessors"][index(accessor)]["count"], vectors.len());
        vectors
    }

    pub fn triangles(&self) -> Vec<Triangle> {
        let roots = self.json["scenes"][0]["nodes"].as_array().unwrap();
        roots.iter().flat_map(|root| self.under(root, DAffine3::IDENTITY)).collect()
    }

    fn under(&self, node: &Value, outer: DAffine3) -> Vec<Triangle> {
        let node = &self.json["nodes"][index(node)];
        let numbers =
            |key: &str, default: &[f64]| serde_json::from_value(node[key].clone()).unwrap_or(default.to_vec());
        let own = outer
            * DAffine3::from_scale_rotation_translation(
                DVec3::from_slice(&numbers("scale", &[1.0; 3])),
                DQuat::from_slice(&numbers("rotation", &[0.0, 0.0, 0.0, 1.0])),
                DVec3::from_slice(&numbers("translation", &[0.0; 3])),
            );
        let children = node["children"].as_array().into_iter().flatten();
        let mut triangles: Vec<_> = children.flat_map(|child| self.under(child, own)).collect();
        if let Some(mesh) = node.get("mesh") {
            let primitive = &self.json["meshes"][index(mesh)]["primitives"][0];
            let [points, normals] = ["POSITION", "NORMAL"].map(|name| self.vectors(&primitive["attributes"][name]));
            let corners: Vec<_> = self.data(&primitive["indices"]).chunks(4).map(integer).collect();
            for placement in self.instances(node).into_iter().map(|instance| own * instance) {
                for &corners in corners.as_chunks::<3>().0 {
                    assert!(normals[corners[0]].dot(normal(corners.map(|at| points[at]))) > 0.9);
                    triangles.push(corners.map(|at| placement.transform_point3(points[at])));
                }
            }
        }
        triangles
    }

    fn instances(&self, node: &Value) -> Vec<DAffine3> {
        let Some(columns) = node.pointer("/extensions/EXT_mesh_gpu_instancing/attributes") else {
            return vec![DAffine3::IDENTITY];
        };
        let [translations, scales] = ["TRANSLATION", "SCALE"].map(|name| self.vectors(&columns[name]));
        let rotations = columns.get("ROTATION").map(|accessor| floats(self.data(accessor)));
        let rotation = |at: usize| rotations.as_ref().map_or(DQuat::IDENTITY, |all| DQuat::from_slice(&all[4 * at..]));
        let instance =
            |at: usize| DAffine3::from_scale_rotation_translation(scales[at], rotation(at), translations[at]);
        (0..scales.len()).map(instance).collect()
    }
}
