use serde_json::{Value, json};

use crate::{Desk, assert_near};

const MASS: &str = "rules { lot :: extrude(@height ?? 10) mass.; }";

fn feature(properties: Value, ring: Value) -> Value {
    json!({"type": "Feature", "properties": properties, "geometry": {"type": "Polygon", "coordinates": [ring]}})
}

fn collection(features: &[Value]) -> String {
    json!({"type": "FeatureCollection", "features": features}).to_string()
}

fn square(east: f64) -> Value {
    json!([[east, 5e6], [east + 20.0, 5e6], [east + 20.0, 5000010], [east, 5000010], [east, 5e6]])
}

#[test]
fn degrees_become_true_metres_and_go_back() {
    let desk = Desk::with(MASS);
    desk.write(
        "site.geojson",
        collection(&[feature(json!({}), json!([[10, 0], [10.001, 0], [10.001, 0.001], [10, 0.001], [10, 0]]))]),
    );
    desk.succeeds("psm run main.psm --site site.geojson -o a.json -o a.geojson");
    // A thousandth of a degree at the equator of the WGS 84 ellipsoid, east and north.
    assert_near(&desk.json("a.json")["solids"]["volume"], 111.319_491 * 110.574_276 * 10.0, 1e-6);
    let ring = desk.json("a.geojson")["features"][0]["geometry"]["coordinates"][0].clone();
    let easts = ring.as_array().unwrap().iter().map(|point| point[0].as_f64().unwrap());
    assert_near(&easts.fold(0.0, f64::max).into(), 10.001, 1e-11);
}

#[test]
fn geojson_as_programs_write_it_just_works() {
    let desk = Desk::with("rules { lot :: extrude((@height ?? 9) + 1) mass.; }");
    let untidy = json!([[5e5, 5e6, 3], [5e5, 5000010, 3], [5e5, 5000010, 3], [500020, 5000010, 3], [500020, 5e6, 3]]);
    let files = [
        feature(Value::Null, square(5e5)).to_string(),
        feature(Value::Null, untidy)["geometry"].to_string(),
        format!("\u{FEFF}{}\r\n", collection(&[feature(json!({"height": "9"}), square(5e5))])),
        collection(&[feature(json!({"height": null}), square(5e5))]),
    ];
    for file in files {
        desk.write("Site Plan.GeoJSON", &file);
        desk.succeeds("psm run main.psm --site 'Site Plan.GeoJSON' -o a.json");
        assert_near(&desk.json("a.json")["solids"]["volume"], 2000.0, 1e-9);
    }
}

#[test]
fn a_broken_feature_is_named_and_the_others_are_written() {
    let desk = Desk::with(MASS);
    let crossed = json!([[5e5, 5e6], [500010, 5000010], [500010, 5e6], [5e5, 5000010]]);
    desk.write(
        "site.geojson",
        collection(&[
            feature(json!({"id": "bow"}), crossed),
            feature(json!({"id": "good", "height": 3}), square(500050.0)),
        ]),
    );
    desk.fails("psm run main.psm --site site.geojson -o a.json", 1, "bow");
    assert_near(&desk.json("a.json")["solids"]["volume"], 600.0, 1e-9);
    desk.succeeds("psm run main.psm --site site.geojson --feature good");
    desk.write("site.geojson", json!({"type": "LineString", "coordinates": [[0, 0], [1, 1]]}).to_string());
    desk.fails("psm run main.psm --site site.geojson", 1, "LineString");
}

#[test]
fn a_drawing_in_millimetres_with_an_arc_has_its_true_area() {
    let desk = Desk::with(MASS);
    let vertices = [(0, 0, 0), (20000, 0, 1), (20000, 10000, 0), (0, 10000, 0)];
    let vertices = vertices.map(|(x, y, bulge)| format!("0 VERTEX 8 0 10 {x} 20 {y} 42 {bulge} ")).concat();
    let words = format!(
        "0 SECTION 2 HEADER 9 $INSUNITS 70 4 0 ENDSEC 0 SECTION 2 ENTITIES 0 POLYLINE 8 0 66 1 70 1 {vertices}0 SEQEND 0 ENDSEC 0 EOF "
    );
    desk.write("site.dxf", words.replace(' ', "\r\n"));
    desk.succeeds("psm run main.psm --site site.dxf --segments 4096 -o a.json");
    assert_near(&desk.json("a.json")["solids"]["volume"], 10.0 * (200.0 + std::f64::consts::PI * 12.5), 1e-6);
}

#[test]
fn a_feature_gives_the_same_alone_among_others_and_in_a_sweep() {
    let desk = Desk::with("double h = rand(1, 9); print(h); rules { lot :: extrude(h) mass.; }");
    desk.write(
        "site.geojson",
        collection(&[feature(Value::Null, square(5e5)), feature(Value::Null, square(500050.0))]),
    );
    let heights: Vec<f64> =
        desk.succeeds("psm run main.psm -q --site site.geojson").lines().map(|line| line.parse().unwrap()).collect();
    assert_ne!(heights[0], heights[1]);
    assert_eq!(desk.succeeds("psm run main.psm -q --site site.geojson --feature 1").trim().parse(), Ok(heights[1]));
    let volume = desk.succeeds("psm sweep main.psm --site site.geojson | tail -1 | cut -d, -f6");
    assert_near(&volume.parse().unwrap(), 200.0 * heights[1], 1e-9);
}

/// From groups with spaces between them. `units` is the value of `$INSUNITS`.
fn drawing(units: u8, blocks: &str, entities: &str) -> String {
    let section = |name: &str, content: &str| format!("0 SECTION 2 {name} {content} 0 ENDSEC ");
    let sections = [
        section("HEADER", &format!("9 $INSUNITS 70 {units}")),
        section("BLOCKS", blocks),
        section("ENTITIES", entities),
    ];
    (sections.concat() + "0 EOF").split_whitespace().collect::<Vec<_>>().join("\n")
}

fn rectangle(layer: &str, width: u32, depth: u32) -> String {
    format!("0 LWPOLYLINE 8 {layer} 70 1 10 0 20 0 10 {width} 20 0 10 {width} 20 {depth} 10 0 20 {depth} ")
}

fn in_system(code: u32, rings: Value) -> String {
    json!({"type": "Polygon", "crs": {"properties": {"name": format!("EPSG:{code}")}}, "coordinates": rings})
        .to_string()
}

#[test]
fn layers_and_forced_units_reach_run_sweep_repl_and_load() {
    let desk = Desk::with("print(myShape.area()); rules { lot :: extrude(1) mass.; }");
    let hatch = "0 HATCH 8 Grünfläche 91 1 92 2 93 3 10 0 20 0 10 8 20 0 10 0 20 9 97 0 75 0";
    desk.write("site.dxf", drawing(1, "", &(rectangle("frame", 90, 70) + &rectangle("shed", 2, 3) + hatch)));
    let site = "--site site.dxf --layer GRÜNFLÄCHE --force-units m";
    assert_eq!(desk.succeeds(&format!("psm run main.psm -q {site}")), "36\n");
    assert_eq!(desk.succeeds(&format!("psm sweep main.psm {site} | tail -1 | cut -d, -f6")).trim(), "36");
    assert_eq!(desk.succeeds(&format!("psm repl main.psm -q {site}")).lines().next(), Some("36"));

    let loads =
        r#"print(load("site.dxf", layer: "shed")[0].area(), load("site.dxf", layer: {"shed", "frame"}).length);"#;
    desk.write("main.psm", loads);
    assert_eq!(desk.succeeds("psm run main.psm -q --force-units m"), "6 2\n");
    desk.write("main.psm", r#"load("site.dxf", layer: "plot");"#);
    desk.fails("psm run main.psm", 1, "no layer `plot`; the layers with outlines are `frame`, `Grünfläche`, `shed`");
}

#[test]
fn a_header_outranks_site_units_with_a_warning() {
    let desk = Desk::with("print(myShape.area());");
    desk.write("site.dxf", drawing(4, "", &rectangle("0", 3000, 2000)));
    let done = desk.run("psm run main.psm -q --site site.dxf --site-units m");
    assert!(done.printed == "6\n" && done.errors.contains("--force-units"), "{}", done.errors);
    let done = desk.run("psm run main.psm -q --site site.dxf --force-units m");
    assert_eq!((&*done.printed, &*done.errors), ("6000000\n", ""));
}

#[test]
fn a_block_is_scaled_about_its_base_point_and_cannot_hold_itself() {
    let desk = Desk::with("rules { lot :: extrude(1) mass.; }");
    let block = format!("0 BLOCK 2 Plot 10 4 20 0 {} 0 ENDBLK", rectangle("0", 4, 3));
    desk.write("site.dxf", drawing(6, &block, "0 INSERT 2 PLOT 10 50 20 0 41 -3 42 2"));
    desk.succeeds("psm run main.psm --site site.dxf -o a.json -o a.geojson");
    assert_near(&desk.json("a.json")["solids"]["volume"], 72.0, 1e-12);
    let ring = desk.json("a.geojson")["features"][0]["geometry"]["coordinates"][0].clone();
    let mut corners: Vec<[f64; 2]> = serde_json::from_value(ring).unwrap();
    corners.pop();
    corners.sort_by(|a, b| a.partial_cmp(b).unwrap());
    assert_eq!(corners, [[50.0, 0.0], [50.0, 6.0], [62.0, 0.0], [62.0, 6.0]]);
    desk.write("site.dxf", drawing(6, "0 BLOCK 2 a 0 INSERT 2 a 0 ENDBLK", "0 INSERT 2 a"));
    desk.fails("psm run main.psm --site site.dxf", 1, "`a` inserts itself");
}

#[test]
fn a_loop_under_a_millimetre_is_mended_wherever_the_ring_starts() {
    let desk = Desk::with("rules { lot :: extrude(1) mass.; }");
    let looped = |size: f64| [[0.0, 0.0], [30.0, 0.0], [30.0, 8.0 + size], [30.0 + size, 8.0], [0.0, 8.0]];
    let write = |rings: &[&[[f64; 2]]]| {
        let on_grid = |ring: &&[[f64; 2]]| ring.iter().map(|[x, y]| json!([5e5 + x, 5e6 + y])).collect::<Value>();
        desk.write("site.geojson", in_system(32632, rings.iter().map(on_grid).collect()));
    };
    for start in 0..5 {
        let mut ring = looped(0.0004);
        ring.rotate_left(start);
        // The hole reaches 0.2 mm over the southern edge.
        write(&[&ring, &[[5.0, -0.0002], [7.0, 2.0], [3.0, 2.0]]]);
        desk.succeeds("psm run main.psm --site site.geojson -o a.json");
        assert_near(&desk.json("a.json")["solids"]["volume"], 236.0, 1e-5);
    }
    write(&[&looped(0.01)]);
    desk.fails("psm run main.psm --site site.geojson", 1, "crosses itself at (500030, 5000008)");
}

#[test]
fn a_stretched_grid_and_grads_give_true_metres() {
    let desk = Desk::with("rules { lot :: extrude(1) mass.; }");
    // The plate carrée at 60° north, where a metre east is drawn as about two.
    let (radius, squared_eccentricity) = (6_378_137.0, 0.006_694_379_990_14);
    let north = radius * 60_f64.to_radians();
    let rings = json!([[[0, north - 5.0], [20, north - 5.0], [20, north + 5.0], [0, north + 5.0]]]);
    desk.write("site.geojson", in_system(4087, rings));
    desk.succeeds("psm run main.psm --site site.geojson -o a.json");
    let stretch = 0.5 * (1.0 - squared_eccentricity) / (1.0_f64 - 0.75 * squared_eccentricity).powi(2);
    assert_near(&desk.json("a.json")["solids"]["volume"], 200.0 * stretch, 1e-6);

    // At 50 grads, which is 45°, a degree is 78,847 m east and 111,132 m north.
    desk.write("site.geojson", in_system(4807, json!([[[0, 50], [0.001, 50], [0.001, 50.001], [0, 50.001]]])));
    desk.succeeds("psm run main.psm --site site.geojson -o a.json");
    assert_near(&desk.json("a.json")["solids"]["volume"], 78.847 * 0.9 * 111.132 * 0.9, 1e-4);

    desk.write("site.geojson", in_system(4978, json!([square(5e5)])));
    desk.fails("psm run main.psm --site site.geojson", 1, "centre of the Earth");
}
