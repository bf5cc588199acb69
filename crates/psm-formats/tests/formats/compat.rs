//! The released `Export`, `Format` and `Scene` against their successors.

use psm_draw::ExportSpec;
use psm_formats::{Cut, Export, Format, View, scene};
use psm_geometry::{Axis, Primitive};
use psm_model::Model;

use crate::parts::{Part, at, model_of};
use crate::{Written, plot};

fn street() -> Model {
    model_of(&[
        Part::primitive("column", Primitive::Cylinder, at([40.0, 0.0, 0.0]), &[1.0, 2.0]),
        Part::block("wall", [0.0; 3], [9.0, 2.0, 1.0]).textured(),
        Part::block("room", [10.0, 0.0, 0.0], [20.0, 2.0, 1.0]).void(),
    ])
}

#[test]
fn every_field_reaches_every_format() {
    let (model, plot) = (street(), plot());
    let terminals = model.terminal_ids();
    let (mut export, mut spec) = (Export::new(&model, &terminals), ExportSpec::new(&model, &terminals));
    assert_eq!((export.size, spec.size), ((1600, 1200), (1600, 1200)));
    let mut earlier = Vec::new();
    macro_rules! change {
        ($($field:ident = $value:expr;)*) => {$(
            (export.$field, spec.$field) = ($value, $value);
            let outputs = same_outputs(&export, &spec);
            assert!(outputs != earlier, "{} changes nothing", stringify!($field));
            earlier = outputs;
        )*};
    }
    change! {
        size = (24, 16);
        voids = true;
        segments = 7;
        instancing = Some(true);
        view = View::Front;
        georeference = Some(&plot.georeference);
        terminals = &terminals[..2];
        cut = Some(Cut { axis: Axis::Z, position: 0.5 });
        cut = Some(Cut { axis: Axis::X, position: -5.0 });
    }
    assert_eq!(earlier.iter().flat_map(|written| &written.warnings).count(), 3);
}

fn same_outputs(export: &Export, spec: &ExportSpec) -> Vec<Written> {
    let formats = [
        (Format::Glb, "glb"),
        (Format::Gltf, "gltf"),
        (Format::Obj, "obj"),
        (Format::Stl, "stl"),
        (Format::Ifc, "ifc"),
        (Format::Png, "png"),
        (Format::Svg, "svg"),
        (Format::Dxf, "dxf"),
        (Format::GeoJson, "geojson"),
        (Format::Csv, "csv"),
        (Format::Json, "json"),
    ];
    let output = |(format, extension): (Format, &str)| {
        assert_eq!(Format::from_extension(&extension.to_uppercase()), Some(format));
        let mut released = Written::default();
        export.write(format, &format!("a.{extension}"), &mut released).unwrap();
        assert!(released == Written::of(spec, extension) && !released.bytes().is_empty(), "{extension}");
        released
    };
    formats.map(output).into()
}

#[test]
fn the_released_scene_is_the_present_one() {
    let model = street();
    let terminals = model.terminal_ids();
    let (mut export, mut spec) = (Export::new(&model, &terminals), ExportSpec::new(&model, &terminals));
    (export.voids, export.segments, spec.voids, spec.segments) = (true, 7, true, 7);
    let plain = (scene::Scene::new(&export), psm_draw::scene::Scene::new(&spec), false);
    let textured = (scene::Scene::textured(&export), psm_draw::scene::Scene::textured(&spec), true);
    for (released, present, is_textured) in [plain, textured] {
        let (released, present) = (released.unwrap(), present.unwrap());
        let fields = format!("{:?}", (present.origin, &present.palette, &present.meshes, &present.groups));
        assert_eq!(format!("{:?}", (released.origin, &released.palette, &released.meshes, &released.groups)), fields);
        assert_eq!(released.instance_count(), 3);
        assert_eq!(released.meshes.iter().any(|mesh| !mesh.coordinates.is_empty()), is_textured);
    }
}
