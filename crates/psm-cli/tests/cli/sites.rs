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
