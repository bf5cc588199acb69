//! Elements and schedules in the quantities, the tables and the meshes. `.ci/formats` has others read the IFC and the
//! workbook.

use serde_json::{Value, json};

use crate::{Desk, assert_near, in_project};

/// Two storeys, each a wall with three windows, of which two are alike, a room, and a desk that is no element.
const HOUSE: &str = r#"import std.Openings;
rules {
    house  :: I("box", {9, 6, 4}) repeat("y", {3}) element("storey", name: "L" + piece.index) set("element", 7) storey;
    storey :: split("z", {~1, 0.25}) { { element("space", name: "Hall") void() room., S(0.1, 0.2, 0.1) desk. }, front };
    front  :: element("wall", type: "=EW1") split("x", {1, 1, 1, 2, 1, 1, ~1})
              { wall., bay, wall., bay, wall., R(0, 180deg, 0) bay, wall. };
    bay    :: split("y", {1, 1.5, ~1}) { wall., Openings.window(), wall. };
}
schedule("Windows", elements("window")).by(width: piece.sx + 1e-6 * piece.y, upper: piece.y > 0 && piece.sx > 1.5)
    .sum(glass: piece.parts.where(piece.label == "glass").length, area: piece.sx * piece.sy);
"#;

#[test]
fn elements_are_listed_by_kind_and_type_before_the_pieces() {
    let desk = Desk::with(HOUSE);
    let printed = desk.succeeds("psm run main.psm -o a.json -o a.csv");
    let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let lines: Vec<_> = printed.lines().map(words).collect();
    assert_eq!(lines[..3], ["elements type count volume m³ area m²", "storey 2", "wall =EW1 2 10.500 42.000"]);
    let schedule = &lines[lines.iter().position(|line| line == "Windows").unwrap()..];
    assert_eq!(schedule[1..3], ["width m upper count glass area m²", "1.000 false 4 8 6.000"]);
    assert_eq!(schedule[5], "total 6 14 12.000");

    let json = desk.json("a.json");
    let counts = json["elements"].as_array().unwrap().iter().map(|row| json!([row["kind"], row["type"], row["count"]]));
    let expected =
        json!([["storey", "", 2], ["wall", "=EW1", 2], ["window", "W1", 4], ["window", "W2", 2], ["space", "", 2]]);
    assert_eq!(counts.collect::<Value>(), expected);
    assert_near(&json["elements"][4]["area"], 2.0 * 9.0 * 3.75, 1e-9);
    assert_eq!(json["schedules"]["Windows"].as_array().unwrap().len(), 3);

    let table = desk.read("a.csv");
    assert!(table.lines().next().unwrap().ends_with(",element,ifc,element.2"), "{table}");
    let last_of = |label: &str| table.lines().rfind(|row| row.split(',').nth(1) == Some(label))?.rsplit(',').next();
    assert_eq!(["wall", "glass", "room", "desk"].map(last_of), ["wall 2", "window 6", "space 2", "storey 2"].map(Some));
}

#[test]
fn a_model_without_marks_has_no_trace_of_them() {
    let desk = Desk::with(r#"Shape s = shape { element("wall") }; rules { a :: b.; }"#);
    assert!(desk.succeeds("psm run main.psm -o a.json -o a.csv").starts_with("solids"));
    assert!(desk.read("a.csv").lines().next().unwrap().ends_with(",area"));
    assert_eq!([&desk.json("a.json")["elements"], &desk.json("a.json")["schedules"]], [&json!([]), &json!({})]);
}

#[test]
fn a_selection_has_the_elements_of_its_parts() {
    let desk = Desk::with(HOUSE);
    desk.succeeds("psm run main.psm --select glass -o a.json -o a.html");
    let json = desk.json("a.json");
    assert_eq!(
        Vec::from_iter(json["elements"].as_array().unwrap().iter().map(|row| &row["kind"])),
        ["storey", "window", "window"]
    );
}

#[test]
fn schedules_of_one_name_from_several_sites_are_one() {
    let desk = Desk::with(
        r#"rules { plot :: extrude(@height) repeat("y", {3}) element("storey") floor.; }
        schedule("Floors", elements("storey")).by(low: piece.y < 3).sum(area: piece.planArea());
        schedule("Floors", myShape).by(use: "site");"#,
    );
    let square = |east: u32, height: u32| {
        let ring = [[east, 0], [east + 10, 0], [east + 10, 10], [east, 10], [east, 0]]
            .map(|[x, y]| [500_000 + x, 5_000_000 + y]);
        json!({"type": "Feature", "properties": {"height": height}, "geometry": {"type": "Polygon", "coordinates": [ring]}})
    };
    desk.write(
        "plots.geojson",
        json!({"type": "FeatureCollection", "features": [square(0, 6), square(20, 9)]}).to_string(),
    );
    desk.succeeds("psm run main.psm --site plots.geojson --site-units m -o a.json");
    let rows = json!([
        {"low": true, "use": null, "count": 2, "area": 200},
        {"low": false, "use": null, "count": 3, "area": 300},
        {"low": null, "use": "site", "count": 2, "area": null},
    ]);
    assert_eq!(desk.json("a.json")["schedules"]["Floors"], rows);
    assert_eq!(desk.json("a.json")["elements"][0]["count"], 5);
}

#[test]
fn merged_meshes_are_fewer_objects_with_the_same_faces() {
    let desk = Desk::with(HOUSE);
    let objects = |options: &str| {
        desk.succeeds(&format!("psm run main.psm {options} -o a.obj -o a.gltf"));
        let (obj, gltf) = (desk.read("a.obj"), desk.json("a.gltf"));
        let mut points: Vec<_> = obj.lines().filter(|line| line.starts_with("v ")).map(String::from).collect();
        points.sort();
        let names = obj.lines().filter_map(|line| Some(line.strip_prefix("o ")?.rsplit_once('.')?.0.replace('_', " ")));
        let nodes = gltf["nodes"].as_array().unwrap().iter().filter(|node| node["mesh"].is_u64());
        let nodes: Vec<_> = nodes.map(|node| node["name"].as_str().unwrap().to_owned()).collect();
        assert_eq!(Vec::from_iter(names), nodes);
        (nodes, points, obj.lines().filter(|line| line.starts_with("f ")).count())
    };
    let (plain, by_element, by_look) = (objects(""), objects("--merge element"), objects("--merge LOOK"));
    assert_eq!(by_element.0[..4], ["desk", "wall 1 =EW1", "window 1 W1", "window 2 W2"]);
    assert_eq!(
        (by_element.0.len(), by_look.0),
        (2 * 5, ["solid", "stone", "painted wood", "glass"].map(String::from).into())
    );
    assert!((&plain.1, plain.2) == (&by_element.1, by_element.2) && (&plain.1, plain.2) == (&by_look.1, by_look.2));
    assert_eq!(objects("--merge element --voids").0[0], "space 1 Hall");

    let measure = r#"rules { a :: size(9, 6, 4) loadModel("a.glb") b.; } print(format(solids().volume(), 3));"#;
    desk.write("back.psm", measure);
    let volumes = ["", "--merge element"]
        .map(|how| desk.succeeds(&format!("psm run main.psm -q {how} -o a.glb && psm run back.psm -q")));
    assert_eq!(volumes[0], volumes[1]);
}

#[test]
fn the_office_merges_into_under_two_thousand_objects() {
    let desk = Desk::new();
    desk.succeeds(&format!("psm run '{}' --merge element -o a.glb", in_project("examples/office.psm").display()));
    let file = std::fs::read(desk.path("a.glb")).unwrap();
    let length = u32::from_le_bytes(file[12..16].try_into().unwrap()) as usize;
    let nodes = serde_json::from_slice::<Value>(&file[20..20 + length]).unwrap()["nodes"].as_array().unwrap().len();
    assert!((300..2000).contains(&nodes), "{nodes}");
}

#[test]
fn elements_and_schedules_are_the_same_on_any_number_of_threads() {
    let desk = Desk::with(
        r#"import std.Masonry;
        import std.Openings;
        int slowly() { for (int i = 0; i < 9000; i++) {} return 0; }
        method side() {
            rules {
                face :: element("wall") split("x", {~1, 0.6, ~1}) { pier., Openings.window(), pier. };
            }
            solids("pier").cut(shape { T(-0.7, 0, 0) S(0.1, 0.2, 2) });
            Masonry.lay(solids("pier"));
            schedule("Walls", elements("wall")).by(flat: piece.zone, storey: piece.storey).sum(volume: piece.volume());
        }
        method layer() {
            rules { course :: T(slowly(), 0, 0) block.; }
            solids("block").cut(shape { S(0.1, 2, 2) });
        }
        rules {
            block  :: { I("box", {24, 1.8, 0.215}) element("building") repeat("y", {0.45}) storey, pillar };
            storey :: element("storey", name: "L" + scope.index) repeat("x", {2}) T(slowly(), 0, 0)
                      element("zone", name: piece.storey + "." + piece.index) side;
            pillar :: T(0, 0, 5) element("column") repeat("y", {5%}) layer;
        }
        print(elements("column").volume(), elements("column")[0].parts.length);"#,
    );
    let results = [1, 2, 5].map(|threads| {
        desk.succeeds(&format!("psm run main.psm --threads {threads} -o a.csv -o a.json -o a.ifc && cksum a.*"))
    });
    assert!(results[0].starts_with("0.9 20\n"), "{}", results[0]);
    assert!(results.iter().all(|result| *result == results[0]));
}
