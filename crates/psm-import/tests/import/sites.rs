//! What the tests of the command line and of `.ci/python` leave out.

use psm_import::{Sites, read_features};
use psm_model::{AttributeValue, MemoryFiles};
use serde_json::json;

use crate::{PLAIN, assert_areas, drawing};

fn read(name: &str, content: &str, layers: &[&str]) -> Result<Sites, String> {
    crate::read(&MemoryFiles::default().with(name, content), name, layers)
}

/// Anticlockwise, on a map grid.
fn square(east: f64, side: f64) -> Vec<[f64; 2]> {
    [[0.0, 0.0], [side, 0.0], [side, side], [0.0, side]].map(|[x, y]| [5e5 + east + x, 5e6 + east + y]).into()
}

#[test]
fn the_loose_rings_of_arcgis_are_nested() {
    let rings = [square(2.0, 3.0), square(0.0, 10.0), square(20.0, 4.0)];
    let file = json!({"features": [{"attributes": {"use": "park"}, "geometry": {"rings": rings}}]});
    let sites = read("a.json", &file.to_string(), &[]).unwrap();
    assert_areas(&sites, &[91.0, 16.0]);
    assert_eq!(sites.sites[1].attributes, [("use".into(), AttributeValue::Text("park".into()))]);
}

#[test]
fn each_feature_can_be_read_alone_with_all_its_parts() {
    let file = json!({"features": [
        {"id": "pair", "geometry": {"type": "MultiPolygon", "coordinates": [[square(0.0, 2.0)], [square(5.0, 3.0)]]}},
        {"id": "tree", "geometry": {"type": "Point", "coordinates": [5e5, 5e6]}},
        {"id": "one", "geometry": {"type": "Polygon", "coordinates": [square(10.0, 4.0)]}},
    ]});
    let files = MemoryFiles::default().with("a.geojson", file.to_string());
    let [(_, pair), (_, one)] = &read_features(&files, "a.geojson".as_ref(), PLAIN).unwrap()[..] else {
        panic!("a point is no site")
    };
    assert_areas(pair, &[4.0, 9.0]);
    assert_areas(one, &[16.0]);
    assert_eq!([pair.sites[1].position, one.sites[0].position], [(0, 1), (2, 0)]);
}

#[test]
fn numbers_in_text_become_numbers_but_codes_stay_text() {
    let properties =
        json!({"a": "12.5", "b": "007", "c": "12E3", "d": 9007199254740993_u64, "e": {"f": true}, "g": null});
    let file = json!({"type": "Feature", "properties": properties, "geometry": {"rings": [square(0.0, 9.0)]}});
    let text = |text: &str| AttributeValue::Text(text.into());
    let expected = [
        ("a", AttributeValue::Number(12.5)),
        ("b", text("007")),
        ("c", text("12E3")),
        ("d", text("9007199254740993")),
        ("e.f", AttributeValue::Boolean(true)),
    ];
    let sites = read("a.geojson", &file.to_string(), &[]).unwrap();
    assert_eq!(sites.sites[0].attributes, expected.map(|(name, value)| (name.to_owned(), value)));
}

#[test]
fn a_layer_is_said_to_have_an_outline_only_if_choosing_it_gives_one() {
    let halves =
        "0 LINE 8 a 11 9 21 0 0 LINE 8 a 10 9 20 0 11 9 21 9 0 LINE 8 b 10 9 20 9 11 0 21 9 0 LINE 8 b 11 0 21 9";
    let file = drawing(&format!("{halves} 0 CIRCLE 8 c 10 50 40 2 0 LINE 8 d 10 70 20 0 11 80 21 0"));
    assert_areas(&read("a.dxf", &file, &["a", "b"]).unwrap(), &[81.0]);
    for layer in ["a", "b", "d", "e"] {
        let message = read("a.dxf", &file, &[layer]).unwrap_err();
        assert!(message.contains("with outlines are `c`; the lines on `a`, `b` close"), "{message}");
    }
}
