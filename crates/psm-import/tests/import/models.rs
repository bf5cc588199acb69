//! Boxes of known volume, written as other programs write STL and OBJ.

use psm_geometry::{Mesh, MeshKind};
use psm_model::MemoryFiles;

type Triangle = [[f64; 3]; 3];

/// By the numbers of corners, whose bits are x, y and z.
const SIDES: [[usize; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
const CORNERS: &str = "v 0 0 0\nv 2 0 0\nv 0 3 0\nv 2 3 0\nv 0 0 4\nv 2 0 4\nv 0 3 4\nv 2 3 4\n";
const FACES: &str = "f 1 5 7 3\nf 2 4 8 6\nf 1 2 6 5\nf 3 7 8 4\nf 1 3 4 2\nf 5 6 8 7\n";

fn cube(low: [f64; 3], side: f64) -> Vec<Triangle> {
    let corner = |number: usize| [0, 1, 2].map(|axis| low[axis] + side * (number >> axis & 1) as f64);
    SIDES.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).map(|numbers| numbers.map(corner)).collect()
}

fn inside_out(triangles: &[Triangle]) -> Vec<Triangle> {
    triangles.iter().map(|&[a, b, c]| [a, c, b]).collect()
}

fn text_stl(triangles: &[Triangle]) -> String {
    let facet = |corners: &Triangle| {
        let corners = corners.map(|[x, y, z]| format!("  vertex {x:e} {y:e} {z:e}\n")).concat();
        format!("facet normal 0 0 1\n outer loop\n{corners} endloop\nendfacet\n")
    };
    format!("solid part\n{}endsolid part\n", triangles.iter().map(facet).collect::<String>())
}

fn binary_stl(count: usize, triangles: &[Triangle]) -> Vec<u8> {
    let mut bytes = [format!("{:80}", "solid, but binary").as_bytes(), &(count as u32).to_le_bytes()].concat();
    for corners in triangles {
        let numbers = [f64::NAN; 3].iter().chain(corners.as_flattened());
        bytes.extend(numbers.flat_map(|&number| (number as f32).to_le_bytes()).chain([0, 0]));
    }
    bytes
}

fn read(name: &str, content: impl Into<Vec<u8>>) -> Result<Mesh, String> {
    psm_import::read_model(&MemoryFiles::default().with(name, content), name.as_ref())
        .map_err(|error| error.to_string())
}

#[track_caller]
fn assert_solid(name: &str, content: impl Into<Vec<u8>>, volume: f64) {
    let content = content.into();
    let mesh = read(name, content.clone());
    let is_right = |mesh: &Mesh| mesh.is_closed() && (mesh.volume() - volume).abs() < 1e-5 * volume;
    assert!(
        mesh.as_ref().is_ok_and(is_right),
        "{:?}\n{}",
        mesh.map(|mesh| mesh.volume()),
        String::from_utf8_lossy(&content)
    );
}

#[track_caller]
fn assert_refused(name: &str, content: impl Into<Vec<u8>>, mention: &str) {
    let cause = read(name, content).map(|mesh| mesh.volume()).unwrap_err();
    assert!(cause.contains(mention), "{cause}");
}

#[test]
fn text_stl_is_read_however_it_is_spelled() {
    let plain = text_stl(&cube([0.0; 3], 2.0));
    let spellings = [
        plain.to_uppercase(),
        plain.replace('\n', "\r\n"),
        plain.replace('\n', "\r"),
        plain.replace('\n', " "),
        plain.replace("0 0 1", "nan -nan(ind) -1.#IND"),
        plain.replace("normal 0 0 1", ""),
        plain.replace(" part", ""),
        plain.replace(" part", " vertex of a façade"),
        plain.replacen(" part", &format!(" part{}", "\0".repeat(80)), 1),
        plain.replace("endsolid part\n", ""),
        plain.replace("endsolid", "end solid"),
        format!("\u{FEFF}\n  {plain}\u{1A}"),
    ];
    spellings.into_iter().for_each(|text| assert_solid("a.STL", text, 8.0));
    let wide: Vec<_> = format!("\u{FEFF}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_solid("a.stl", wide, 8.0);
}

#[test]
fn binary_stl_may_have_bytes_after_it_or_no_count() {
    let triangles = cube([0.0; 3], 2.0);
    for end in [&b""[..], b"\n", b"\r\n", b"endsolid part\n", &[0; 150], &[b' '; 100]] {
        assert_solid("a.stl", [&binary_stl(12, &triangles), end].concat(), 8.0);
    }
    assert_solid("a.stl", binary_stl(0, &triangles), 8.0);
}

#[test]
fn every_solid_of_a_file_counts() {
    // Apart, at a corner, along an edge, and face to face.
    for low in [[5.0, 0.0, 0.0], [2.0; 3], [2.0, 2.0, 0.0], [2.0, 0.0, 0.0]] {
        let (first, second) = (cube([0.0; 3], 2.0), cube(low, 2.0));
        assert_solid("a.stl", text_stl(&first) + &text_stl(&inside_out(&second)), 16.0);
        assert_solid("a.stl", [binary_stl(12, &first), binary_stl(12, &second)].concat(), 16.0);
        assert_solid("a.stl", binary_stl(24, &[first, second].concat()), 16.0);
    }
    assert_solid("a.stl", cube([0.0; 3], 2.0).chunks(2).map(text_stl).collect::<String>(), 8.0);
}

#[test]
fn corners_that_differ_by_rounding_are_one_but_a_gap_stays() {
    let shaken = |low: f64, side: f64, noise: f64| {
        let mut triangles = cube([low; 3], side);
        for (at, number) in triangles.as_flattened_mut().as_flattened_mut().iter_mut().enumerate() {
            *number += noise * (at as f64).sin();
        }
        text_stl(&triangles)
    };
    for (low, side, noise) in [(0.0, 2.0, 1e-16), (0.0, 2.0, 5e-7), (0.0, 0.002, 1e-10), (9000.0, 3000.0, 1e-3)] {
        assert_solid("a.stl", shaken(low, side, noise), side * side * side);
    }
    for open in [shaken(0.0, 2.0, 1e-3), text_stl(&cube([0.0; 3], 2.0)[1..])] {
        assert_eq!(read("a.stl", open).unwrap().kind, MeshKind::Sheet);
    }
}

#[test]
fn any_faces_may_be_wound_the_other_way() {
    let (right, wrong) = (cube([1.0; 3], 2.0), inside_out(&cube([1.0; 3], 2.0)));
    for pattern in 0..1 << 12 {
        let mixed: Vec<_> = (0..12).map(|at| if pattern >> at & 1 == 0 { right[at] } else { wrong[at] }).collect();
        assert_solid("a.stl", binary_stl(12, &mixed), 8.0);
    }
}

#[test]
fn one_turned_face_does_no_harm_where_solids_touch() {
    for low in [[2.0, 2.0, 0.0], [2.0, 0.0, 0.0]] {
        for at in 0..24 {
            let mut triangles = [cube([0.0; 3], 2.0), cube(low, 2.0)].concat();
            triangles[at].reverse();
            assert_solid("a.stl", binary_stl(24, &triangles), 16.0);
        }
    }
}

#[test]
fn a_mirrored_part_may_be_inside_out_against_its_neighbour() {
    let mirrored = |triangles: &[Triangle], across: f64| -> Vec<Triangle> {
        triangles.iter().map(|corners| corners.map(|[x, y, z]| [across - x, y, z])).collect()
    };
    let (one, beside) = (cube([0.0; 3], 2.0), cube([2.0, 0.0, 0.0], 2.0));
    let row = [&one[..], &beside].concat();
    assert_solid("a.stl", text_stl(&[&one[..], &mirrored(&one, 0.0)].concat()), 16.0);
    assert_solid("a.stl", text_stl(&[&row[..], &mirrored(&one, 0.0)].concat()), 24.0);
    let turned: Vec<Triangle> = beside.iter().map(|corners| corners.map(|[x, y, z]| [x, 2.0 - y, z])).collect();
    assert_solid("a.stl", text_stl(&[one, turned].concat()), 16.0);
}

#[test]
fn the_back_of_each_face_may_have_corners_of_its_own() {
    let backs = "f 11 15 13 9\nf 14 16 12 10\nf 13 14 10 9\nf 12 16 15 11\nf 10 12 11 9\nf 15 16 14 13\n";
    for between in ["", "o back\n"] {
        assert_solid("a.obj", format!("{CORNERS}{CORNERS}{FACES}{between}{backs}"), 24.0);
    }
}

#[test]
fn a_cavity_stays_one() {
    let mut hollow = [cube([0.0; 3], 5.0), inside_out(&cube([1.0; 3], 3.0)), cube([2.0; 3], 1.0)].concat();
    assert_solid("a.stl", text_stl(&hollow), 125.0 - 27.0 + 1.0);
    assert_solid("a.stl", text_stl(&inside_out(&hollow)), 125.0 - 27.0 + 1.0);
    [0, 12, 24].into_iter().for_each(|at| hollow[at].reverse());
    assert_solid("a.stl", text_stl(&hollow), 125.0 - 27.0 + 1.0);
}

#[test]
fn repeated_faces_count_once() {
    let once = cube([0.0; 3], 2.0);
    for again in [&once[..1], &once, &inside_out(&once)] {
        assert_solid("a.stl", text_stl(&[&once, again].concat()), 8.0);
    }
}

#[test]
fn obj_is_read_however_it_is_spelled() {
    let plain = format!("{CORNERS}{FACES}");
    let spellings = [
        format!("mtllib missing file.mtl\nusemtl\ng\no\ns off\n{plain}usemtl \n"),
        format!("{plain}v 9 9 9\nl 1 2 9\np 1 2 9\nf 1 9\nvp 0.5\n"),
        plain.replace("v 2 3 0", "v 2 3 0 1 0.5 0").replace("v 0 0 4", "v 0 0 4 1.0"),
        plain.replace("7 3\n", "\\\n 7 \\\r\n3\n").replace("v 2 3 4", "v 2 \\\n3 4"),
        plain.replace('\n', " # 1 2 3 \\\n"),
        plain.replace('\n', "#x\r"),
        plain.replace(' ', "\t") + "\0",
        plain.replace("f 1 5 7 3", "f -8/1 5//7 7/1/1 -6//"),
        plain.replace("f 1 5 7 3", "f 3 7 5 1"),
        plain.replace("f 1 5 7 3", "f 1 5 5 7 3 1"),
        plain.replace("f ", "g side\nusemtl a b\nf "),
        format!("{FACES}{CORNERS}"),
        // A corner on the edge of one face only.
        plain.replace("f 1 5 7 3", "v 0 0 1\nf 1 9 5 7 3"),
    ];
    spellings.into_iter().for_each(|text| assert_solid("a.obj", text, 24.0));
}

#[test]
fn damage_is_named_with_its_place() {
    let triangles = cube([0.0; 3], 2.0);
    assert_refused("a.stl", binary_stl(12, &triangles[..11]), "counts 12 triangles, but it holds 11");
    assert_refused("a.stl", binary_stl(11, &triangles), "counts 11 triangles, but it holds 12");
    assert_refused("a.stl", text_stl(&triangles[..11]).replace("endsolid", ""), "cut short");
    assert_refused("a.stl", text_stl(&triangles).replace("2e0", "2,0"), "line 5: `2,0` is not a number");
    assert_refused("a.stl", text_stl(&triangles).replace("2e0", "nan"), "not a usable number");
    assert_refused("a.obj", format!("{CORNERS}f 1 2 9"), "line 9: a face uses vertex 9");
    assert_refused("a.obj", format!("{CORNERS}f 0 1 2"), "line 9: a face uses vertex 0");
    assert_refused("a.obj", format!("{CORNERS}l 1 2 3"), "no faces");
}
