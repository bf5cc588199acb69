//! OBJ, STL and glTF.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DVec3, dvec3};
use psm_geometry::{Frame, Primitive, Shape};
use psm_model::Model;
use serde_json::json;

use crate::parts::{Part, assert_near, at, disc_area, model_of, orientations};
use crate::readers::{self, Gltf, Triangle, statements, volume_and_centroid};
use crate::{SEGMENTS, write, write_with};

/// Each with whether it is instanced.
const FORMATS: [(&str, bool); 5] = [("obj", false), ("stl", false), ("glb", false), ("glb", true), ("gltf", true)];

/// With y up.
fn triangles(model: &Model, (extension, is_instanced): (&str, bool), voids: bool) -> Vec<Triangle> {
    let written = write_with(model, extension, |spec| (spec.instancing, spec.voids) = (Some(is_instanced), voids));
    assert_eq!(written.warnings, [""; 0]);
    let y_up = |point: DVec3| dvec3(point.x, point.z, -point.y);
    match extension {
        "obj" => readers::obj(written.text()),
        "stl" => readers::stl(written.bytes()).into_iter().map(|corners| corners.map(y_up)).collect(),
        _ => {
            let file = Gltf::read(written.bytes());
            assert_eq!(file.json["extensionsRequired"][0] == "EXT_mesh_gpu_instancing", is_instanced);
            file.triangles()
        }
    }
}

#[track_caller]
fn assert_solid(model: &Model, volume: f64, centroid: DVec3) {
    for format in FORMATS {
        let found = volume_and_centroid(&triangles(model, format, false));
        let is_right = (found.0 / volume - 1.0).abs() < 1e-5 && found.1.abs_diff_eq(centroid, 1e-4);
        assert!(is_right, "{format:?}: {found:?} is not {volume}, {centroid}");
    }
}

#[test]
fn solids_keep_their_volumes_and_centroids_however_they_are_turned_or_mirrored() {
    let disc = |radius| disc_area(radius, SEGMENTS);
    // The mean of the centroids of the triangles in the quarter from north to west.
    let (half_facet, facets) = (PI / f64::from(SEGMENTS), f64::from(SEGMENTS / 4));
    let quarter = 2.0 / 3.0 * 2.0 / half_facet.tan() / facets / 2.0;
    let cases: [(_, &[f64], _, _); 6] = [
        (Primitive::Box, &[2.0, 3.0, 4.0], 24.0, DVec3::ZERO),
        (Primitive::Ramp, &[2.0, 3.0, 6.0], 18.0, dvec3(0.0, -0.5, -1.0)),
        (Primitive::Tetrahedron, &[2.0, 4.0, 6.0], 8.0, dvec3(-0.5, -1.0, -1.5)),
        (Primitive::Ring, &[1.0, 2.0, 3.0], 3.0 * (disc(2.0) - disc(1.0)), DVec3::ZERO),
        (Primitive::Cone, &[2.0, 6.0], 2.0 * disc(2.0), dvec3(0.0, -1.5, 0.0)),
        (Primitive::CylinderSector, &[2.0, 4.0, FRAC_PI_2, PI], disc(2.0), dvec3(-quarter, 0.0, -quarter)),
    ];
    for (primitive, params, volume, centroid) in cases {
        for axes in orientations() {
            let frame = Frame { origin: dvec3(3.0, 5.0, -7.0), axes };
            let exact = primitive.build(frame, params).unwrap();
            for shape in [Shape::from_mesh(frame, exact.to_mesh(SEGMENTS)), exact] {
                assert_solid(&model_of(&[Part::new("part", shape)]), volume, frame.origin + axes * centroid);
            }
        }
    }
}

#[test]
fn instancing_changes_no_triangle_even_where_small_groups_are_joined() {
    // Over a thousand groups of one, and some large ones; more than a batch of OBJ or STL.
    let part = |n: usize| {
        let frame = Frame { origin: dvec3((n % 40) as f64, (n / 40) as f64, 0.0), axes: orientations()[n % 4] };
        let label = if n < 1010 { format!("a/b{n}") } else { "c".into() };
        Part::primitive(&label, Primitive::Tetrahedron, frame, &[0.5, 0.25, 0.375])
    };
    let parts: Vec<_> = (0..1100).map(part).collect();
    let model = model_of(&parts);
    let centroid = |part: &Part| part.shape.frame.to_world(dvec3(0.5, 0.25, 0.375) / -4.0);
    assert_solid(&model, 1100.0 / 128.0, parts.iter().map(centroid).sum::<DVec3>() / 1100.0);

    let [plain, instanced] = [false, true].map(|is_instanced| triangles(&model, ("glb", is_instanced), false));
    assert_eq!([plain.len(), instanced.len()], [4400; 2]);
    // The groups come in another order.
    let is_same = |one: &Triangle, other: &Triangle| (0..3).all(|at| one[at].abs_diff_eq(other[at], 1e-4));
    let mut left = instanced;
    for triangle in &plain {
        left.remove(left.iter().position(|other| is_same(triangle, other)).unwrap());
    }
}

#[test]
fn voids_are_written_only_when_asked_for() {
    let model = model_of(&[Part::block("slab", [0.0; 3], [1.0; 3]), Part::block("room", [1.0; 3], [3.0; 3]).void()]);
    for format in FORMATS {
        assert_near(volume_and_centroid(&triangles(&model, format, false)).0, 1.0, 1e-6);
        assert_near(volume_and_centroid(&triangles(&model, format, true)).0, 9.0, 1e-6);
    }
}

#[test]
fn gltf_keeps_the_tree_and_gives_linear_colours() {
    let model = model_of(&[Part::block("house/wall/pane", [0.0; 3], [1.0; 3]).colored([1.0, 0.5, 0.0]).glass()]);
    let file = Gltf::read(write(&model, "glb").bytes()).json;
    let node = |number: &serde_json::Value| number.as_u64().map(|number| &file["nodes"][number as usize]);
    let chain = std::iter::successors(node(&file["scenes"][0]["nodes"][0]), |parent| node(&parent["children"][0]));
    assert_eq!(chain.map(|node| &node["name"]).collect::<Vec<_>>(), ["main", "house", "wall", "pane"]);
    let material = &file["materials"][0];
    assert_eq!(material["alphaMode"], "BLEND");
    for (at, expected) in [1.0, (0.555_f64 / 1.055).powf(2.4), 0.0, 0.5].into_iter().enumerate() {
        assert_near(material["pbrMetallicRoughness"]["baseColorFactor"][at].as_f64().unwrap(), expected, 1e-6);
    }
}

#[test]
fn a_texture_goes_with_the_file_at_its_true_size() {
    let part = Part::sheet("wall", &[[0.0, 0.0, 0.0], [6.0, 0.0, 0.0], [0.0, 3.0, 0.0]]).textured();
    let (png, model) = (part.appearance.texture.clone().unwrap().bytes.to_vec(), model_of(&[part]));
    let obj = write(&model, "obj");
    let mut coordinates = statements(obj.text(), "vt");
    coordinates.sort();
    assert_eq!(coordinates, [["0", "0"], ["0", "1.5"], ["3", "0"]]);
    let [_, (library, materials), (picture, bytes)] = &obj.files[..] else { panic!("there should be three files") };
    let materials = str::from_utf8(materials).unwrap();
    assert_eq!(statements(obj.text(), "mtllib"), [[library]]);
    assert_eq!(statements(obj.text(), "usemtl"), statements(materials, "newmtl"));
    assert_eq!((statements(materials, "map_Kd")[0][0], bytes), (&**picture, &png));

    let file = Gltf::read(write(&model, "glb").bytes());
    assert_eq!(file.view(&file.json["images"][0]["bufferView"]), png);
    assert_eq!(file.json["materials"][0]["doubleSided"], json!(true));
}

#[test]
fn obj_writes_a_repeated_number_as_it_writes_it_first() {
    let posts: Vec<_> = (0..9)
        .map(|n| Part::primitive("post", Primitive::Box, at([0.1 * TAU * f64::from(n), 0.1, -0.1]), &[0.2; 3]))
        .collect();
    let together = write(&model_of(&posts), "obj");
    let points = statements(together.text(), "v");
    assert_eq!(points.len(), 8 * posts.len());
    for (post, points) in posts.iter().zip(points.chunks(8)) {
        for (words, corner) in points.iter().zip(post.shape.triangles(SEGMENTS).points) {
            let expected =
                post.shape.frame.to_world(corner).to_array().map(|at| ((at * 1e12).round() / 1e12).to_string());
            assert_eq!(words[..], expected);
        }
    }
}

#[test]
fn obj_holds_an_edge_as_a_line_and_stl_leaves_it_out() {
    let model = model_of(&[Part::block("post", [0.0; 3], [1.0; 3]), Part::edge("wire", [0.0; 3], [4.0, 0.0, 0.0])]);
    assert_eq!(statements(write(&model, "obj").text(), "l"), [["9", "10"]]);
    assert_eq!(triangles(&model, ("stl", false), false).len(), 12);
}

#[test]
fn stl_warns_of_the_parts_that_single_precision_distorts() {
    // From 8192 m on, neighbouring numbers are this far apart.
    const STEP: f64 = 1.0 / 1024.0;
    let foil = |steps: f64| Part::block("foil", [9000.0, 0.0, 0.0], [9000.0 + steps * STEP, 3.0, 2.0]);
    let strip = |steps: f64| {
        let east = 9000.0 + steps * STEP;
        Part::sheet("strip", &[[9000.0, 0.0, 0.0], [east, 0.0, 0.0], [east, 3.0, 0.0], [9000.0, 3.0, 0.0]])
    };
    let warnings = |parts: &[Part]| write(&model_of(parts), "stl").warnings;
    for part in [foil, strip] {
        // Rounding changes them by 0%, 4%, 6%, 6% and 100%.
        let counts = [1.0, 10.4, 6.4, 6.6, 0.4].map(|steps| warnings(&[part(steps)]).len());
        assert_eq!(counts, [0, 0, 1, 1, 1]);
    }
    let chipped = |steps: f64| {
        let corners = [[0.0, 0.0], [steps * STEP, 0.0], [5.0, 5.0], [-5.0, 5.0]];
        Part::sheet("chipped", &corners.map(|[x, y]| [9000.0 + x, y, 0.0]))
    };
    // An edge of 0.2 mm is a detail that is lost, and one of 0.05 mm is none.
    assert_eq!([0.2, 0.05].map(|steps| warnings(&[chipped(steps)]).len()), [1, 0]);
    assert_eq!(warnings(&[Part::block("vast", [0.0; 3], [1e39; 3])]).len(), 1);

    let [one, three] =
        [&[foil(1.4)][..], &[foil(1.0), strip(0.4), foil(0.4), foil(1.4)]].map(|parts| warnings(parts).concat());
    assert!(one.contains("a `foil`:") && one.contains(" 9000.001 m "), "{one}");
    assert!(three.contains("a `strip` and 2 more:"), "{three}");
}
