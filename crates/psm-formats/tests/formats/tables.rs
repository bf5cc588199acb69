//! CSV and JSON.

use std::f64::consts::PI;

use glam::{DMat3, dvec3};
use psm_geometry::{Frame, Primitive, Shape};
use psm_model::AttributeValue::{Boolean, List, Number, Text};
use psm_model::Model;
use serde_json::json;

use crate::parts::{Part, assert_near, at, model_of};
use crate::{set, write, write_with};

const OWN_COLUMNS: usize = 16;

/// The header comes first. A row of another length is an error.
fn rows(model: &Model) -> Vec<Vec<String>> {
    let written = write(model, "csv");
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(written.bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

fn cubes(count: usize) -> Model {
    model_of(&vec![Part::new("cube", Shape::UNIT_CUBE); count])
}

fn house() -> Model {
    let frame = Frame { origin: dvec3(0.1 + 0.2, 2.0, -3.0), axes: DMat3::from_rotation_y(PI / 2.0) };
    let mut wall = Part::primitive("house/wall", Primitive::Box, frame, &[2.0, 3.0, 4.0]);
    wall.appearance.material = Some("oak".into());
    model_of(&[
        wall,
        Part::block("room", [0.0; 3], [1.0, 2.0, 5.0]).void(),
        Part::primitive("lawn", Primitive::Rect, Frame::WORLD, &[6.0, 7.0]),
        Part::primitive("column", Primitive::Cylinder, at([9.0, 0.0, 0.0]), &[1.0, 4.0]),
    ])
}

#[test]
fn a_row_has_the_place_size_and_exact_measures_of_its_terminal() {
    let rows = rows(&house());
    let expected = [
        "path,label,kind,type,material,x,y,z,rx,ry,rz,sx,sy,sz,volume,area",
        "main/house/wall,wall,solid,box,oak,0.3,2,-3,0,90,0,2,3,4,24,52",
        "main/room,room,void,box,,0.5,1,2.5,0,0,0,1,2,5,10,34",
        "main/lawn,lawn,sheet,rect,,0,0,0,0,0,0,6,0,7,0,42",
    ];
    assert_eq!(rows[..4].iter().map(|row| row.join(",")).collect::<Vec<_>>(), expected);
    assert_near(rows[4][14].parse().unwrap(), 4.0 * PI, 1e-13);
    assert_near(rows[4][15].parse().unwrap(), 10.0 * PI, 1e-13);
}

#[test]
fn attributes_get_columns_of_their_own_and_text_comes_back_whole() {
    let mut model = cubes(3);
    set(&mut model, 0, "note, \"x\"", Text("a, \"b\"\nc".into()));
    set(&mut model, 0, "area", Number(-1.0 / 3.0));
    set(&mut model, 2, "sizes", List([Number(1.5), Boolean(true), Text("m".into())].into()));
    let rows = rows(&model);
    let expected = [
        ["note, \"x\"", "area.2", "sizes"],
        ["a, \"b\"\nc", "-0.3333333333333333", ""],
        ["", "", ""],
        ["", "", "{1.5, true, m}"],
    ];
    assert_eq!(rows.iter().map(|row| &row[OWN_COLUMNS..]).collect::<Vec<_>>(), expected);
}

#[test]
fn text_that_a_spreadsheet_would_run_is_marked_as_text() {
    let formulas = ["=1+1", "+1", "-a", "@b", " =1", "\tc", "\rd"];
    let mut model = cubes(1);
    formulas.iter().chain(&["a=1"]).for_each(|&text| set(&mut model, 0, text, Text(text.into())));
    let expected: Vec<_> = formulas.iter().map(|text| format!("'{text}")).chain(["a=1".into()]).collect();
    assert_eq!(rows(&model).iter().map(|row| &row[OWN_COLUMNS..]).collect::<Vec<_>>(), [&expected; 2]);
}

#[test]
fn rows_that_share_their_attributes_or_a_batch_keep_their_own_values() {
    let value = |at: usize| at / 3 % 7;
    let mut model = cubes(1100);
    (0..1100).for_each(|at| set(&mut model, at, "n", Number(value(at) as f64)));
    let found: Vec<usize> = rows(&model)[1..].iter().map(|row| row[OWN_COLUMNS].parse().unwrap()).collect();
    assert_eq!(found, (0..1100).map(value).collect::<Vec<_>>());
}

#[test]
fn totals_are_exact_and_keep_solids_voids_and_sheets_apart() {
    let mut model = house();
    let name = model.names.intern("cost");
    [3.0, -1.0, 5.0].into_iter().for_each(|value| model.report(name, value));
    let bill = write(&model, "json").json();
    assert_eq!(bill["solids"]["count"], 2);
    assert_near(bill["solids"]["volume"].as_f64().unwrap(), 24.0 + 4.0 * PI, 1e-12);
    assert_eq!(bill["voids"], json!({"count": 1, "volume": 10.0}));
    assert_eq!(bill["sheets"], json!({"count": 1, "area": 42.0}));
    assert_eq!(bill["reports"], json!({"cost": {"count": 3, "sum": 7.0, "min": -1.0, "max": 5.0}}));
    let has = |list: &str, row| bill[list].as_array().unwrap().contains(&row);
    assert!(has("materials", json!({"material": "oak", "count": 1, "volume": 24.0})));
    assert!(has("labels", json!({"label": "room", "kind": "void", "count": 1, "volume": 10.0, "area": 34.0})));

    let selected = write_with(&model, "json", |spec| spec.terminals = &spec.terminals[3..]).json();
    assert_eq!([&selected["solids"]["count"], &selected["voids"]["count"]], [1, 0]);
    assert_eq!(selected["bounds"], json!({"min": [8.0, -2.0, -1.0], "max": [10.0, 2.0, 1.0]}));
}
