use std::f64::consts::PI;

use crate::{Desk, assert_near};

#[test]
fn meshes_load_again_as_the_solids_they_were() {
    let desk = Desk::with(
        r#"rules { a :: S(-1, 1, 1) R(0, 90deg, 0) I("ramp", {2, 3, 4}) T(9, 0, 0) I("ring", {1, 2, 3}) { b. }; }"#,
    );
    let volume = 12.0 + 3.0 * 3.0 * 32.0 * (PI / 32.0).sin();
    for format in ["obj", "stl", "glb", "gltf"] {
        desk.write("back.psm", format!(r#"rules {{ a :: size(13, 3, 4) loadModel("my model.{format}") b.; }}"#));
        desk.succeeds(&format!("psm run main.psm -o 'my model.{format}' && psm run back.psm -o back.json"));
        assert_near(&desk.json("back.json")["solids"]["volume"], volume, 1e-6);
    }
}

/// What becomes of a model that is loaded into the unit cube.
#[derive(Debug, PartialEq)]
enum Loaded {
    Refused,
    /// With its volume.
    Solid(f64),
    /// With its area.
    Sheet(f64),
}

/// The unit cube in each format that can be loaded.
struct Cubes(Desk);

impl Cubes {
    fn new() -> Cubes {
        let desk = Desk::with("rules { a :: b.; }");
        desk.write("back.psm", r#"param String file = ""; rules { a :: loadModel(file) b.; }"#);
        desk.succeeds("psm run main.psm -o m.obj -o m.stl -o m.glb -o m.gltf");
        Cubes(desk)
    }

    fn whole(&self, format: &str) -> Vec<u8> {
        std::fs::read(self.0.path(&format!("m.{format}"))).unwrap()
    }

    /// A refusal must name the file.
    #[track_caller]
    fn load(&self, format: &str, bytes: &[u8]) -> Loaded {
        let name = format!("damaged.{format}");
        self.0.write(&name, bytes);
        let done = self.0.run(&format!("psm run back.psm -D file={name} -o back.json"));
        if done.status != Some(0) {
            assert!(done.status == Some(1) && done.errors.contains(&name), "{:?} {}", done.status, done.errors);
            return Loaded::Refused;
        }
        let bill = self.0.json("back.json");
        let measure = |kind: &str, key: &str| (bill[kind][key].as_f64().unwrap() * 1e6).round() / 1e6;
        match [measure("solids", "count"), measure("sheets", "count")] {
            [1.0, 0.0] => Loaded::Solid(measure("solids", "volume")),
            [0.0, 1.0] => Loaded::Sheet(measure("sheets", "area")),
            _ => panic!("{bill}"),
        }
    }
}

#[test]
fn a_model_that_is_cut_short_is_refused_unless_it_is_an_obj_with_faces() {
    let cubes = Cubes::new();
    for format in ["obj", "stl", "glb", "gltf"] {
        let whole = cubes.whole(format);
        assert_eq!(cubes.load(format, &whole), Loaded::Solid(1.0));
        for length in (0..20).map(|part| whole.len() * part / 20).chain([whole.len() - 3]) {
            // An OBJ states no length, so the triangles before the break are an open sheet.
            let text = String::from_utf8_lossy(&whole[..length]);
            let faces = text.lines().filter(|line| line.starts_with("f ") && line.split_whitespace().count() == 4);
            let expected = match (format, faces.count()) {
                ("obj", count @ 1..) => Loaded::Sheet(count as f64 / 2.0),
                _ => Loaded::Refused,
            };
            assert_eq!(cubes.load(format, &whole[..length]), expected, "{length} bytes of {format}");
        }
    }
}

#[test]
fn damage_to_the_geometry_of_a_model_is_refused_or_shows_and_other_damage_does_no_harm() {
    use Loaded::{Refused, Sheet, Solid};
    let cubes = Cubes::new();
    let (nan, end) = (f32::NAN.to_le_bytes(), cubes.whole("glb").len());
    // Each is written over the bytes at an offset from the first of some text.
    let cases: [(_, &str, usize, &[u8], _); 17] = [
        ("obj", "\nf ", 3, b"9", Refused),
        ("obj", "\nv ", 1, b"9", Refused),
        ("obj", "0.5", 1, b",", Refused),
        ("obj", "\nf ", 1, b"9", Sheet(5.5)),
        ("obj", "usemtl", 0, b"9", Solid(1.0)),
        ("stl", "", 80, &[11], Refused),
        ("stl", "", 80, &[13], Refused),
        ("stl", "", 96, &nan, Refused),
        ("stl", "", 96, &[0; 36], Sheet(5.5)),
        ("stl", "", 84, &nan, Solid(1.0)),
        ("glb", "glTF", 0, b"9", Refused),
        ("glb", "BIN\0", 4, &nan, Refused),
        ("glb", "", end - 4, &[99], Refused),
        ("glb", "psm", 0, b"9", Solid(1.0)),
        ("gltf", "base64,", 7, b"!", Refused),
        ("gltf", r#""count":24"#, 8, b"9", Refused),
        ("gltf", r#""POSITION":0"#, 11, b"9", Refused),
    ];
    for (format, text, offset, damage, expected) in cases {
        let mut bytes = cubes.whole(format);
        let start = (0..bytes.len()).find(|&at| bytes[at..].starts_with(text.as_bytes())).unwrap();
        bytes[start + offset..][..damage.len()].copy_from_slice(damage);
        assert_eq!(cubes.load(format, &bytes), expected, "{format}: {damage:?} at {text:?} + {offset}");
    }
}

#[test]
fn one_wrong_byte_anywhere_in_a_model_is_refused_or_leaves_most_of_it() {
    let cubes = Cubes::new();
    for format in ["obj", "stl", "glb", "gltf"] {
        let whole = cubes.whole(format);
        for at in (0..whole.len()).step_by(whole.len() / 25) {
            let mut bytes = whole.clone();
            bytes[at] = b'9';
            // A corner that moves 90 m away leaves a spike, which fills about a third of its box.
            let is_plausible = match cubes.load(format, &bytes) {
                Loaded::Refused => true,
                Loaded::Solid(volume) => (0.15..=1.0).contains(&volume),
                Loaded::Sheet(area) => (2.0..7.0).contains(&area),
            };
            assert!(is_plausible, "byte {at} of {format}: {:?}", cubes.load(format, &bytes));
        }
    }
}

#[test]
fn a_table_has_a_row_for_each_terminal() {
    let desk = Desk::with(
        r#"rules { a :: T(1, 2, 3) R(0, 90deg, 0) I("box", {2, 3, 4}) appearance("material", "oak") set("room", 7) b.; }"#,
    );
    desk.succeeds("psm run main.psm -o a.csv");
    let expected = [
        "path,label,kind,type,material,x,y,z,rx,ry,rz,sx,sy,sz,volume,area,room",
        "main/a/b,b,solid,box,oak,1,2,3,0,90,0,2,3,4,24,52,7",
    ];
    assert_eq!(desk.read("a.csv").lines().collect::<Vec<_>>(), expected);
}

#[test]
fn a_users_text_stays_text() {
    let hostile = r#""=1+1 </script><b>&'\"\nv 9 9 9\\ é""#;
    let desk = Desk::new();
    desk.write(
        "<b>&.psm",
        format!(r#"rules {{ a :: appearance("material", {hostile}) set({hostile}, {hostile}) größe.; }}"#),
    );
    desk.succeeds("psm run '<b>&.psm' -o a.csv -o a.html -o a.svg -o a.obj -o a.ifc -o a.geojson");
    let mut table = csv::ReaderBuilder::new().has_headers(false).from_path(desk.path("a.csv")).unwrap();
    let rows: Vec<Vec<String>> = table.deserialize().map(Result::unwrap).collect();
    let [header, row] = &rows[..] else { panic!("{rows:?}") };
    assert_eq!([&header[16], &row[4], &row[16]], ["'=1+1 </script><b>&'\"\nv 9 9 9\\ é"; 3]);
    assert!(!desk.read("a.html").contains("<b>") && !desk.read("a.svg").contains("<b>"));
    assert!(desk.read("a.svg").contains("<title>&lt;b&gt;&amp;"));
    assert_eq!(desk.read("a.obj").lines().filter(|line| line.starts_with("v ")).count(), 8);
    assert!(desk.read("a.ifc").contains(r#"&''"\X2\000A\X0\v 9 9 9\\ \X2\00E9\X0\'"#));
    assert_eq!(desk.json("a.geojson")["features"][0]["properties"]["label"], "größe");
}

#[test]
fn an_elements_id_survives_a_change_elsewhere() {
    let desk = Desk::with(
        r#"param int n = 2; rules { a :: split("y", {~1, ~1}) { repeat("x", {1 / n}) post., set("ifc", "IfcSlab") deck. }; }"#,
    );
    let slab_id = |options: &str| {
        desk.succeeds(&format!("psm run main.psm {options} -o a.ifc"));
        desk.read("a.ifc").split("IFCSLAB('").nth(1).unwrap()[..22].to_owned()
    };
    let id = slab_id("");
    assert_eq!(id, slab_id("-D n=5"));
    assert_eq!(desk.read("a.ifc").matches(&id).count(), 1);
    desk.write("main.psm", r#"rules { a :: set("ifc", "IfcWal") b.; }"#);
    desk.fails("psm run main.psm -o a.ifc", 1, "IfcWall");
}

#[test]
fn a_picture_shows_colours_textures_and_cuts_where_they_are() {
    let desk = Desk::with(
        r#"rules { a :: split("x", {~1, ~1}) { appearance("color", "red") b., appearance("texture", "blue.png") c. }; }"#,
    );
    image::RgbImage::from_pixel(2, 2, [0, 0, 255].into()).save(desk.path("blue.png")).unwrap();
    // The middle row, with a letter for every fifth pixel. A cut face is in capitals.
    let row = |options: &str| {
        desk.succeeds(&format!("psm run main.psm --size 100x100 {options} -o a.png"));
        let picture = image::open(desk.path("a.png")).unwrap().into_rgb8();
        let letter = |x| match picture[(x, 50)].0 {
            [100..150, 0, 0] => 'R',
            [0, 0, 100..150] => 'B',
            [150..=255, 0..100, 0..100] => 'r',
            [0..100, 0..100, 150..=255] => 'b',
            [200..=255, 200..=255, 200..=255] => '.',
            _ => '?',
        };
        (2..100).step_by(5).map(letter).collect::<String>()
    };
    // The cube is 88 pixels high, and what is left of it stands in the middle.
    assert_eq!(row("--view front"), ".rrrrrrrrrbbbbbbbbb.");
    assert_eq!(row("--view front --cut x=-0.05"), "......rrrrrrrr......");
    assert_eq!(row("--view front --cut z=0"), ".RRRRRRRRRBBBBBBBBB.");
    assert_eq!(row("--view right --cut x=-0.05"), ".RRRRRRRRRRRRRRRRRR.");
}

#[test]
fn stl_warns_only_of_parts_that_single_precision_spoils() {
    let desk =
        Desk::with(r#"param double x = 0; param double t = 1; rules { a :: T(x, 0, 0) I("box", {t, 1, 1}) foil.; }"#);
    let warns = |options: &str| {
        let done = desk.run(&format!("psm {options} -q -o a.stl"));
        assert_eq!(done.status, Some(0));
        done.errors.contains("a.stl flattens or distorts a `foil`")
    };
    // From 8192 m on, neighbouring numbers are 2^-10 m apart.
    assert!(warns("run main.psm -D x=9000 -D t=0.2mm") && warns("sweep main.psm -D x=9000 -D t=1.4mm"));
    assert!(!warns("run main.psm -D x=9000 -D t=0.1") && !warns("run main.psm -D t=0.001mm"));
}

#[test]
fn a_cut_that_takes_everything_away_says_so() {
    let desk = Desk::with("rules { a :: b.; }");
    let errors =
        |cut: &str| desk.run(&format!("psm run main.psm --size 9x9 --cut {cut} -o a.dxf -o a.svg -o a.png")).errors;
    assert_eq!(errors("z=-3").matches("ends at z = 0.5 and starts at z = -0.5").count(), 3);
    assert_eq!(errors("z=0") + &errors("z=3"), "");
}
