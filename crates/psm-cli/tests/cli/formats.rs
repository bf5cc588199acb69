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

#[test]
fn damaged_models_are_refused_by_name() {
    let desk = Desk::with("rules { a :: b.; }");
    desk.write("back.psm", r#"param String file = ""; rules { a :: loadModel(file) b.; }"#);
    desk.succeeds("psm run main.psm -o m.obj -o m.stl -o m.glb -o m.gltf");
    for name in ["m.obj", "m.stl", "m.glb", "m.gltf"] {
        let whole = std::fs::read(desk.path(name)).unwrap();
        for at in (0..whole.len()).step_by(whole.len() / 25) {
            let mut changed = whole.clone();
            changed[at] = b'9';
            for damaged in [&whole[..at], &changed] {
                desk.write(name, damaged);
                let done = desk.run(&format!("psm run back.psm -D file={name}"));
                assert!(
                    done.status == Some(0) || done.status == Some(1) && done.errors.contains(name),
                    "{name} {at}: {}",
                    done.errors
                );
            }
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
    assert!(
        csv::Reader::from_path(desk.path("a.csv"))
            .unwrap()
            .records()
            .flatten()
            .all(|row| row.iter().all(|cell| !cell.starts_with('=')))
    );
    assert!(!desk.read("a.html").contains("<b>") && !desk.read("a.svg").contains("<b>"));
    assert!(!desk.read("a.obj").contains("\nv 9 9 9"));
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
    assert_eq!(slab_id(""), slab_id("-D n=5"));
    desk.write("main.psm", r#"rules { a :: set("ifc", "IfcWal") b.; }"#);
    desk.fails("psm run main.psm -o a.ifc", 1, "IfcWall");
}

#[test]
fn a_picture_shows_colours_textures_and_cuts_where_they_are() {
    let desk = Desk::with(
        r#"rules { a :: split("x", {~1, ~1}) { appearance("color", "red") b., appearance("texture", "blue.png") c. }; }"#,
    );
    image::RgbImage::from_pixel(2, 2, [0, 0, 255].into()).save(desk.path("blue.png")).unwrap();
    let colours = |options: &str| {
        desk.succeeds(&format!("psm run main.psm --size 100x100 --view front {options} -o a.png"));
        let picture = image::open(desk.path("a.png")).unwrap().into_rgb8();
        [25, 75]
            .map(|x| picture[(x, 50)].0)
            .map(|[red, _, blue]| (i32::from(red) - i32::from(blue)) / 50)
            .map(i32::signum)
    };
    assert_eq!(colours(""), [1, -1]);
    assert!(!colours("--cut x=-0.1").contains(&-1));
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
    assert_eq!(errors("z=-3").matches("ends at z = 0.5").count(), 3);
    assert_eq!(errors("z=0") + &errors("z=3"), "");
}
