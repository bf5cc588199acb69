//! glTF and OBJ that are coloured by an attribute.

use psm_draw::{ExportSpec, Merge};
use psm_model::{AttributeValue, Model};
use serde_json::{Value, json};

use crate::parts::{Part, assert_near, model_of};
use crate::readers::statements;
use crate::{set, write_with};

/// Textured blocks with these values of `use`, then a pane of glass with none.
fn row(values: &[AttributeValue]) -> Model {
    let block = |at: usize| Part::block("block", [at as f64, 0.0, 0.0], [at as f64 + 1.0, 1.0, 1.0]);
    let blocks = (0..values.len()).map(|at| block(at).textured().colored([at as f32 / 10.0; 3]));
    let mut model = model_of(&Vec::from_iter(blocks.chain([block(values.len()).glass()])));
    values.iter().enumerate().for_each(|(at, value)| set(&mut model, at, "use", value.clone()));
    model
}

fn uses() -> Model {
    row(&["shop", "home", "shop"].map(|name| AttributeValue::Text(name.into())))
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|one| one["name"].as_str().unwrap()).collect()
}

#[test]
fn each_class_is_one_flat_material_with_its_name() {
    let file = write_with(&uses(), "gltf", |spec| spec.color_by = Some("use")).json();
    assert_eq!(names(&file["materials"]), ["shop", "home", "no value"]);
    assert!(file["textures"].is_null() && file["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"].is_null());
    // Okabe and Ito's blue, #0072b2, as amounts of light.
    let light = |byte: f64| ((byte / 255.0 + 0.055) / 1.055).powf(2.4);
    for (part, expected) in [0.0, light(114.0), light(178.0), 1.0].into_iter().enumerate() {
        let factor = &file["materials"][1]["pbrMetallicRoughness"]["baseColorFactor"];
        assert_near(factor[part].as_f64().unwrap(), expected, 1e-5);
    }
    assert_eq!(file["materials"][2]["alphaMode"], "BLEND");
    let classes = json!([{"name": "home", "color": "#0072b2"}, {"name": "shop", "color": "#e69f00"}]);
    assert_eq!(
        file["scenes"][0]["extras"]["legend"],
        json!({"attribute": "use", "classes": classes, "noValue": "#dbdbdb"})
    );
}

#[test]
fn a_ramp_names_its_materials_by_the_numbers_that_they_span() {
    let model = row(&[0.1, 3.3, 7.9].map(AttributeValue::Number));
    let file = write_with(&model, "gltf", |spec| spec.color_by = Some("use")).json();
    // From 0 to 8 in 64 steps.
    assert_eq!(names(&file["materials"]), ["0 to 0.125", "3.25 to 3.375", "7.875 to 8", "no value"]);
    let legend = &file["scenes"][0]["extras"]["legend"];
    assert_eq!(legend["ticks"][2], json!({"share": 0.25, "text": "2"}));
    assert_eq!(legend["classes"][63], json!({"name": "7.875 to 8", "color": "#fde725"}));
}

#[test]
fn merging_by_look_gives_an_object_for_each_class() {
    let adjust = |spec: &mut ExportSpec| (spec.color_by, spec.merge) = (Some("use"), Some(Merge::Look));
    assert_eq!(names(&write_with(&uses(), "gltf", adjust).json()["nodes"]), ["shop", "home", "no value"]);
    let obj = write_with(&uses(), "obj", adjust);
    assert_eq!(statements(obj.text(), "o").concat(), ["shop.1", "home.2", "no_value.3"]);
    assert_eq!((statements(obj.text(), "vt").len(), obj.files.len()), (0, 2));
}
