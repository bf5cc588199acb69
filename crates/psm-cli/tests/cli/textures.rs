//! Where a `.png` shows the quarters of a picture, and what textures cost. Other tools check the other outputs, in `.ci`.

use image::{Rgb, RgbImage};

use crate::Desk;

/// With `quarters.png`, which reads `rg` above `by`, and `half.png`, which is white on the left and black on the right.
fn desk(chain: &str) -> Desk {
    let desk = Desk::with(&format!(r#"rules {{ all :: appearance("texture", "quarters.png") {chain}; }}"#));
    let colours = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0]];
    let quarters = RgbImage::from_fn(64, 64, |x, y| Rgb(colours[(x / 32 + y / 32 * 2) as usize]));
    quarters.save(desk.path("quarters.png")).unwrap();
    RgbImage::from_fn(64, 64, |x, _| Rgb([if x < 32 { 255 } else { 0 }; 3])).save(desk.path("half.png")).unwrap();
    desk
}

fn render(desk: &Desk, options: &str) -> RgbImage {
    desk.succeeds(&format!("psm run main.psm --size 200x200 {options} -o a.png"));
    image::open(desk.path("a.png")).unwrap().into_rgb8()
}

/// A square model as rows of letters, one for the middle of each cell. What has no hue is a dot.
fn letters(desk: &Desk, options: &str, cells: u32) -> String {
    let picture = render(desk, options);
    // The model takes 88% of the picture.
    let middle = |cell: u32| 12 + 176 * (2 * cell + 1) / (2 * cells);
    let letter = |column, row| {
        let colour = picture[(middle(column), middle(row))].0;
        match colour.map(|part| part - colour.iter().min().unwrap() > 50) {
            [true, false, false] => 'r',
            [false, true, false] => 'g',
            [false, false, true] => 'b',
            [true, true, false] => 'y',
            _ => '.',
        }
    };
    Vec::from_iter((0..cells).map(|row| String::from_iter((0..cells).map(|column| letter(column, row))))).join(" ")
}

const SIDES: [&str; 5] = ["--view front", "--view right", "--view 180,0", "--view 270,0", "--view top"];

#[test]
fn a_picture_is_upright_and_unmirrored_on_every_side() {
    for mirror in ["", "S(-1, 1, 1)", "S(1, -1, 1)", "S(1, 1, -1) R(0, 180deg, 0)"] {
        for laying in ["project(1, 1)", r#"project("fit")"#] {
            for ending in ["a.", r#"comp("f") { all: a. }"#] {
                let desk = desk(&format!("T(3.3, 1.7, 0.2) {mirror} {laying} {ending}"));
                for side in SIDES {
                    assert_eq!(letters(&desk, side, 2), "rg by", "{mirror} {laying} {ending} {side}");
                }
            }
        }
    }
}

#[test]
fn pieces_carry_a_projection_on_and_each_has_a_fitted_picture() {
    let pieces = r#"repeat("x", {50%}) repeat("y", {50%}) a."#;
    for (laying, expected) in [
        ("project(1, 1)", "rrgg rrgg bbyy bbyy"),
        ("project(0.5, 1)", "rgrg rgrg byby byby"),
        ("project(1, 1, offset: {0.25, 0.25})", "grrg ybby ybby grrg"),
        ("project(1, 1) T(0.25, 0, 5)", "rggr rggr byyb byyb"),
        (r#"project("fit")"#, "rgrg byby rgrg byby"),
        (r#"project("fit", tile: {1, 0, 2, 1})"#, "gggg yyyy gggg yyyy"),
        (r#"project("fit", tile: {0, 1, 2, 2})"#, "rrrr rrrr rrrr rrrr"),
        (r#"project("fit") appearance("texture", "")"#, ".... .... .... ...."),
    ] {
        assert_eq!(
            letters(&desk(&format!("T(0.3, 0.1, 0) {laying} {pieces}")), "--view front", 4),
            expected,
            "{laying}"
        );
    }
}

#[test]
fn a_picture_folds_into_a_reveal_and_wraps_round_a_drum() {
    // The front ends a quarter into the picture, and the side goes on from there.
    let reveal = desk(r#"project(1, 1) split("x", {0.25, ~1}) { a., nil }"#);
    assert_eq!(letters(&reveal, "--view right", 4), "rggr rggr byyb byyb");
    for mirror in ["", "S(-1, 1, 1)"] {
        let drum = desk(&format!(r#"I("cylinder", {{0.5, 1}}) {mirror} project("fit") a."#));
        assert_eq!([letters(&drum, "--view front", 2), letters(&drum, "--view 180,0", 2)], ["rg by", "gr yb"]);
    }
}

#[test]
fn an_opacity_map_cuts_holes_until_it_is_cleared() {
    let sheet = r#"comp("f") { front: a. }"#;
    for laying in ["project(1, 1)", r#"project("fit")"#] {
        let desk = |keys: &str| desk(&format!(r#"appearance("opacitymap", "half.png"{keys}) {laying} {sheet}"#));
        assert_eq!(letters(&desk(""), "--view front", 2), "r. b.");
        assert_eq!(letters(&desk(""), "--view 180,0", 2), ".r .b");
        assert_eq!(letters(&desk(r#", "opacitymap", """#), "--view front", 2), "rg by");
    }
}

#[test]
fn uniform_maps_shade_as_the_surface_that_they_describe() {
    let middle = |chain: &str, map: [u8; 3], view: &str| {
        let desk = desk(&format!(r#"appearance("texture", "", "color", "sienna", "metallic", 0.5) {chain} terminal"#));
        RgbImage::from_pixel(2, 2, Rgb(map)).save(desk.path("map.png")).unwrap();
        render(&desk, view)[(100, 100)].0
    };
    let is_near = |one: [u8; 3], other: [u8; 3]| one.iter().zip(other).all(|(one, other)| one.abs_diff(other) <= 2);
    let plain = middle("", [0; 3], "--view front");
    // Each normal is 30° from the front, and 127.5 (1 + sin 30°) is 191.
    for (map, turn) in [([191, 128, 238], "R(0, 30deg, 0)"), ([128, 191, 238], "R(-30deg, 0, 0)")] {
        let mapped = middle(r#"appearance("normalmap", "map.png") project("fit")"#, map, "--view front");
        let turned = middle(&format!(r#"{turn} comp("f") {{ front: sheet }}; sheet ::"#), map, "--view front");
        assert!(is_near(mapped, turned) && !is_near(mapped, plain), "{mapped:?} {turned:?} {plain:?}");
    }
    let [mapped, smooth, plain] = [r#"appearance("roughnessmap", "map.png")"#, r#"appearance("roughness", 0.2)"#, ""]
        .map(|chain| middle(chain, [51; 3], "--view front"));
    assert!(is_near(mapped, smooth) && !is_near(mapped, plain), "{mapped:?} {smooth:?} {plain:?}");
}

/// A cube whose front has the picture upside down, and whose other sides are green.
fn with_crate(desk: Desk) -> Desk {
    let corners =
        "v 0 0 0\nv 2 0 0\nv 0 3 0\nv 2 3 0\nv 0 0 4\nv 2 0 4\nv 0 3 4\nv 2 3 4\nvt 1 1\nvt 0 1\nvt 0 0\nvt 1 0\n";
    let faces =
        "usemtl label\nf 5/1 6/2 8/3 7/4\nusemtl paint\nf 1 5 7 3\nf 2 4 8 6\nf 1 2 6 5\nf 3 7 8 4\nf 1 3 4 2\n";
    desk.write("crate.obj", format!("mtllib crate.mtl\n{corners}{faces}"));
    desk.write("crate.mtl", "newmtl label\nmap_Kd quarters.png\nnewmtl paint\nKd 0 1 0\n");
    desk
}

#[test]
fn a_model_keeps_its_looks_until_it_is_cut() {
    for (then, view, expected) in [
        ("a.", "--view front", "yb gr"),
        ("a.", "--view right", "gg gg"),
        ("a.", "--view front --cut z=0", "gg gg"),
        ("T(5, 0, 0) S(3, 3, 0.5) a.", "--view front", "yb gr"),
        ("R(0, 90deg, 0) a.", "--view right", "yb gr"),
        ("S(-1, 1, 1) a.", "--view front", "by rg"),
        (r#"appearance("color", "red") a."#, "--view right", "rr rr"),
        (r#"appearance("texture", "") a."#, "--view front", ".. .."),
        (r#"subtract(shape { T(9, 0, 0) }) a."#, "--view front", "yb gr"),
        (r#"split("z", {~1, ~1}) a."#, "--view front", "rg by"),
        (r#"loadModel("crate.obj") a."#, "--view front", "rg by"),
    ] {
        let desk = with_crate(desk(&format!(r#"project(1, 1) loadModel("crate.obj", looks: true) {then}"#)));
        assert_eq!(letters(&desk, view, 2), expected, "{then} {view}");
    }
}

#[test]
fn fitted_pictures_and_models_share_their_meshes() {
    let grid = r#"repeat("x", {1%}) repeat("y", {1%}) repeat("z", {50%})"#;
    for (laying, meshes) in [
        (r#"project("fit")"#, 1),
        (r#"project("fit", tile: {randInt(0, 1), randInt(0, 1), 2, 2})"#, 4),
        (r#"loadModel("crate.obj", looks: true) R(0, rand(), 0) S(rand(1, 2), 1, 1)"#, 1),
    ] {
        let desk = with_crate(desk(&format!("{grid} {laying} a.")));
        desk.succeeds("psm run main.psm -o a.gltf -o a.glb");
        assert_eq!(desk.json("a.gltf")["meshes"].as_array().unwrap().len(), meshes, "{laying}");
        // A translation, a rotation and a scale are 40 bytes.
        assert!(std::fs::metadata(desk.path("a.glb")).unwrap().len() < 20_000 * 41, "{laying}");
    }
}

#[test]
fn textures_are_the_same_on_any_number_of_threads() {
    let desk = with_crate(desk(
        r#"repeat("x", {1 / 12}) project(rand(1, 2), 1) repeat("y", {5%}) repeat("z", {5%}) T(slowly(), 0, 0) cell;
        cell : rand() < 0.1 : appearance("opacitymap", "half.png") project("fit", tile: {randInt(0, 3), 0, 4, 1}) a.;
        cell : rand() < 0.1 : loadModel("crate.obj", looks: true) appearance("roughness", randInt(0, 1)) b.;
        cell :: c."#,
    ));
    desk.write(
        "main.psm",
        "int slowly() { for (int i = 0; i < 50; i++) {} return 0; }".to_owned() + &desk.read("main.psm"),
    );
    let sums = [1, 2, 5].map(|threads| {
        let outputs = "--size 60x60 -o a.glb -o a.obj -o a.png -o a.html";
        desk.succeeds(&format!("psm run main.psm -q --threads {threads} {outputs} && cksum a.*"))
    });
    assert!(sums[0].contains("a.mtl") && sums.iter().all(|sum| *sum == sums[0]), "{sums:?}");
}
