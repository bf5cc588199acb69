//! The materials and texture coordinates of OBJ and glTF files, written as other programs write them.

use std::io::Cursor;
use std::sync::Arc;

use glam::{Vec2, vec2};
use image::{ImageFormat, Rgba, RgbaImage};
use psm_import::Cache;
use psm_model::{Color, Material, MemoryFiles, Skin};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl old oak\nf 1/1 2/2 3/3\n";

fn png(left: [u8; 4], right: [u8; 4]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_fn(2, 1, |x, _| Rgba([left, right][x as usize])).write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn pictures() -> MemoryFiles {
    MemoryFiles::default()
        .with("in/old oak.png", png([90, 60, 20, 255], [120, 80, 30, 255]))
        .with("in/maps/blue.png", png([120, 128, 250, 255], [136, 128, 250, 255]))
        .with("in/leaf.png", png([0, 99, 0, 0], [0, 99, 0, 255]))
        .with("in/veil.png", png([0, 99, 0, 80], [0, 99, 0, 160]))
}

fn read(files: &MemoryFiles, name: &str) -> Result<Arc<Skin>, String> {
    Cache::default().skin(files, name.as_ref()).map_err(|error| error.to_string())
}

fn with_mtl(statements: &str) -> Arc<Skin> {
    let files = pictures().with("in/a.obj", format!("mtllib my library.mtl\n{TRIANGLE}"));
    let library = format!("newmtl unused\nmap_Kd gone.png\nnewmtl old oak\r\n{statements}");
    read(&files.with("in/my library.mtl", library), "in/a.obj").unwrap()
}

fn material(skin: &Skin) -> &Material {
    skin.parts()[0].material.as_ref().unwrap()
}

#[test]
fn a_picture_is_found_however_an_mtl_names_it() {
    for name in [
        "old oak.png",
        "\"old oak.png\"",
        "-clamp off -mm 0 1 -blendu on old oak.png  # the grain",
        "C:\\Users\\Ann\\old oak.png",
        "/home/ann/old oak.png",
    ] {
        let skin = with_mtl(&format!("\tMap_Kd {name}"));
        assert_eq!(
            *material(&skin).appearance.texture.as_ref().unwrap().bytes,
            png([90, 60, 20, 255], [120, 80, 30, 255])
        );
    }
}

#[test]
fn the_options_of_a_texture_move_its_coordinates() {
    for (options, expected) in [
        ("", [Vec2::ZERO, Vec2::X, Vec2::Y]),
        ("-s 2", [Vec2::ZERO, vec2(2.0, 0.0), Vec2::Y]),
        ("-o 0.5 -1 0 -s 2 3 1", [vec2(0.5, -1.0), vec2(2.5, -1.0), vec2(0.5, 2.0)]),
    ] {
        assert_eq!(with_mtl(&format!("map_Kd {options} old oak.png")).parts()[0].coordinates, [Some(expected)]);
    }
}

#[test]
fn the_statements_of_an_mtl_mean_what_exporters_mean() {
    let own = |statements: &str| material(&with_mtl(statements)).clone();
    assert_eq!(own("Kd 0.5").appearance.color, Some(Color([0.5; 3])));
    assert_eq!(own("Kd 0 0 0\nmap_Kd old oak.png").appearance.color, None);
    assert_eq!(["d 0.75", "Tr 0.25", "d 0.75\nTr 0.75"].map(|one| own(one).appearance.transparency), [Some(0.25); 3]);
    let [heights, normals] = ["bump old oak.png -bm 2", "map_Bump -bm 2 maps\\blue.png"].map(own);
    assert!(heights.appearance.bump.is_some() && heights.maps.normal.is_none());
    assert!(normals.appearance.bump.is_none() && normals.maps.normal.is_some());
    assert_eq!([heights, normals].map(|one| one.appearance.bump_weight), [Some(2.0); 2]);
    assert_eq!(["map_d leaf.png", "map_d veil.png"].map(|one| own(one).maps.cutoff), [Some(0.5), None]);
    let is_clear = |name| own(&format!("map_Kd {name}\nmap_d {name}")).maps.opacity.is_some();
    assert_eq!(["leaf.png", "old oak.png"].map(is_clear), [true, false]);
}

#[test]
fn of_the_two_sides_of_a_face_the_one_with_a_picture_stays() {
    let model = format!("mtllib a.mtl\nusemtl back\nf 3 2 1\n{TRIANGLE}");
    let files = pictures().with("in/a.obj", model).with("in/a.mtl", "newmtl back\nnewmtl old oak\nmap_Kd leaf.png");
    let skin = read(&files, "in/a.obj").unwrap();
    assert_eq!((skin.parts().len(), material(&skin).appearance.material.as_deref()), (1, Some("old oak")));
}

#[test]
fn solids_that_touch_stay_closed() {
    let corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv 0 0 -1\n";
    let model = format!("{corners}o a\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\no b\nf 1 2 3\nf 2 1 5\nf 3 2 5\nf 1 3 5");
    assert_eq!(read(&pictures().with("a.obj", model), "a.obj").unwrap().parts()[0].triangles.len(), 8);
}

#[test]
fn a_changed_picture_is_read_again() {
    let files = pictures().with("in/a.obj", format!("mtllib a.mtl\n{TRIANGLE}"));
    let (files, cache) = (files.with("in/a.mtl", "newmtl old oak\nmap_Kd leaf.png"), Cache::default());
    let read = |files: &MemoryFiles| cache.skin(files, "in/a.obj".as_ref()).unwrap();
    assert!(Arc::ptr_eq(&read(&files), &read(&files)));
    let white = png([255; 4], [255; 4]);
    assert_eq!(*material(&read(&files.with("in/leaf.png", &*white))).appearance.texture.as_ref().unwrap().bytes, white);
}

const GLTF: &str = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 0, "TEXCOORD_1": 1}, "material": 0}]}],
    "materials": [{"alphaMode": "MASK", "alphaCutoff": 0.25, "normalTexture": {"index": 0}, "pbrMetallicRoughness": {
        "baseColorFactor": [0.2140411, 1, 0, 1],
        "baseColorTexture": {"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform":
            {"offset": [0, 1], "rotation": 1.5707964, "scale": [2, 3]}}}}}],
    "textures": [{"source": 0}], "images": [{"bufferView": 2, "mimeType": "image/png"}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]},
        {"bufferView": 1, "componentType": 5126, "count": 3, "type": "VEC2"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 36, "byteLength": 24},
        {"buffer": 0, "byteOffset": 60, "byteLength": 200}],
    "buffers": [{"uri": "a.bin", "byteLength": 260}]}"#;

fn read_gltf(text: &str) -> Result<Arc<Skin>, String> {
    let numbers: [f32; 15] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0];
    let mut buffer = [numbers.map(f32::to_le_bytes).as_flattened(), &png([9, 9, 9, 0], [9, 9, 9, 255])].concat();
    buffer.resize(260, 0);
    read(&MemoryFiles::default().with("a.gltf", text).with("a.bin", buffer), "a.gltf")
}

#[test]
fn a_gltf_material_keeps_its_transform_its_mask_and_its_colour() {
    let skin = read_gltf(GLTF).unwrap();
    // The extension turns a quarter anticlockwise in the picture, whose v points down there and up here.
    let expected = [Vec2::ZERO, vec2(0.0, 2.0), vec2(3.0, 0.0)];
    let found = skin.parts()[0].coordinates[0].unwrap();
    assert!(found.iter().zip(expected).all(|(found, expected)| found.abs_diff_eq(expected, 1e-5)), "{found:?}");
    let Material { appearance, maps, .. } = material(&skin);
    assert_eq!((appearance.color.unwrap().hex().replace("7f", "80"), maps.cutoff), ("#80ff00".into(), Some(0.25)));
    assert!(maps.opacity.is_some() && maps.opacity == appearance.texture);
}

#[test]
fn no_wrong_number_in_a_gltf_file_causes_a_panic() {
    let (mut read, mut refused) = (0, 0);
    for (at, digit) in GLTF.match_indices(|letter: char| letter.is_ascii_digit()) {
        for wrong in ["0", "1", "3", "5", "7", "99999", "18446744073709551615", "-1", "1e99"] {
            let result = read_gltf(&[&GLTF[..at], wrong, &GLTF[at + digit.len()..]].concat());
            *if result.is_ok() { &mut read } else { &mut refused } += 1;
        }
    }
    assert!(read > 100 && refused > 100, "{read} {refused}");
}
