//! GeoJSON.

use glam::DVec2;
use psm_draw::ExportSpec;
use psm_geometry::{Frame, Primitive, Shape};
use psm_model::AttributeValue::{List, Number, Text};
use serde_json::{Value, json};

use crate::parts::{Part, assert_near, disc_area, model_of, orientations};
use crate::{SEGMENTS, Written, plot, set, write};

fn points(line: &Value) -> Vec<DVec2> {
    serde_json::from_value::<Vec<[f64; 2]>>(line.clone()).unwrap().into_iter().map(DVec2::from).collect()
}

/// Positive if it runs anticlockwise.
fn area(ring: &Value) -> f64 {
    let points = points(ring);
    assert_eq!(points.first(), points.last());
    points.windows(2).map(|side| side[0].perp_dot(side[1]) / 2.0).sum()
}

fn bounds(line: &Value) -> [[f64; 2]; 2] {
    [DVec2::min, DVec2::max].map(|pick| points(line).into_iter().reduce(pick).unwrap().to_array())
}

#[test]
fn a_feature_has_its_footprint_with_north_up_and_its_attributes() {
    let mut model = model_of(&[Part::block("lot/house", [1.0, 2.0, -7.0], [4.0, 8.0, -5.0])]);
    set(&mut model, 0, "height", Text("tall".into()));
    set(&mut model, 0, "floors", List([Number(2.0), Number(2.5)].into()));
    let feature = &write(&model, "geojson").json()["features"][0];
    let properties = json!({
        "label": "house", "kind": "solid", "path": "main/lot/house", "base": 2.0, "height": 6.0, "volume": 36.0,
        "height.2": "tall", "floors": [2, 2.5],
    });
    assert_eq!(feature["properties"], properties);
    let ring = &feature["geometry"]["coordinates"][0];
    assert_eq!((area(ring), bounds(ring)), (6.0, [[1.0, 5.0], [4.0, 7.0]]));
}

#[test]
fn a_hole_runs_clockwise_even_if_mirrored() {
    for axes in [orientations()[0], orientations()[2]] {
        let model =
            model_of(&[Part::primitive("well", Primitive::Ring, Frame { axes, ..Frame::WORLD }, &[1.0, 2.0, 3.0])]);
        let rings = &write(&model, "geojson").json()["features"][0]["geometry"]["coordinates"];
        assert_near(area(&rings[0]), disc_area(2.0, SEGMENTS), 1e-5);
        assert_near(area(&rings[1]), -disc_area(1.0, SEGMENTS), 1e-5);
    }
}

#[test]
fn what_covers_no_ground_is_a_line_or_points() {
    let fence = Part::sheet("fence", &[[0.0, 0.0, 0.0], [3.0, 0.0, -4.0], [1.5, 2.0, -2.0]]);
    let file = write(&model_of(&[fence, Part::edge("mast", [1.0, 0.0, 2.0], [1.0, 9.0, 2.0])]), "geojson").json();
    let [fence, mast] = [0, 1].map(|at| &file["features"][at]["geometry"]);
    assert_eq!([&fence["type"], &mast["type"]], ["LineString", "MultiPoint"]);
    assert_eq!([fence, mast].map(|one| bounds(&one["coordinates"])), [[[0.0, 0.0], [3.0, 4.0]], [[1.0, -2.0]; 2]]);
}

#[test]
fn the_file_is_whole_with_no_features_and_with_several_batches() {
    for count in [0, 300] {
        let file = write(&model_of(&vec![Part::new("room", Shape::UNIT_CUBE).void(); count]), "geojson").json();
        assert_eq!(file["features"].as_array().unwrap().len(), count);
    }
}

#[test]
fn a_footprint_goes_back_to_the_grid_of_its_site() {
    let plot = plot();
    let corner = plot.sites[0].polygon.as_ref().unwrap().outer.iter().copied().reduce(DVec2::min).unwrap();
    let model = model_of(&[Part::block("shed", [corner.x, 0.0, -corner.y - 2.0], [corner.x + 3.0, 1.0, -corner.y])]);
    let terminals = model.terminal_ids();
    let mut spec = ExportSpec::new(&model, &terminals);
    spec.georeference = Some(&plot.georeference);
    let file = Written::of(&spec, "geojson").json();
    assert_eq!(file["crs"]["properties"]["name"], "EPSG:32632");
    let ring = &file["features"][0]["geometry"]["coordinates"][0];
    assert_eq!(bounds(ring), [[499_980.0, 4_999_990.0], [499_983.0, 4_999_992.0]]);
}
