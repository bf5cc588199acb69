//! What is kept from one run to the next, and what tells that it is out of date.

use std::path::Path;
use std::sync::Arc;

use psm_import::{Cache, Fingerprints, Recorder, SiteOptions, SiteReader, SiteUnits, fingerprint};
use psm_model::{Files, MemoryFiles};

use crate::{PLAIN, assert_areas, drawing};

#[test]
fn a_model_is_shared_until_its_file_changes() {
    let triangle = |width: u32| format!("v 0 0 0\nv {width} 0 0\nv 0 2 0\nf 1 2 3\n");
    let files = |width| MemoryFiles::default().with("a.obj", triangle(width)).with("b.obj", triangle(9));
    let cache = Cache::default();
    let model = |width, name: &str| cache.model(&files(width), name.as_ref()).unwrap();
    let first = model(3, "a.obj");
    assert_eq!([first.area(), model(3, "b.obj").area()], [3.0, 9.0]);
    assert!(Arc::ptr_eq(&first, &model(3, "a.obj")));
    let changed = model(4, "a.obj");
    assert!(changed.area() == 4.0 && Arc::ptr_eq(&changed, &model(4, "a.obj")));
    assert!(cache.model(&MemoryFiles::default(), "a.obj".as_ref()).is_err());
    assert!(cache.model(&MemoryFiles::default().with("a.obj", "f 1 2 3"), "a.obj".as_ref()).is_err());
    assert_eq!(model(5, "a.obj").area(), 5.0);
}

#[test]
fn a_gltf_is_read_again_when_the_file_beside_it_changes() {
    let gltf = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
            "min": [0, 0, 0], "max": [9, 2, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36, "uri": "the%20data.bin"}]}"#;
    let (cache, alone) = (Cache::default(), MemoryFiles::default().with("parts/a.gltf", gltf));
    let model = |width: f32| {
        let points = [0.0, 0.0, 0.0, width, 0.0, 0.0, 0.0, 2.0, 0.0].map(f32::to_le_bytes).concat();
        cache.model(&alone.clone().with("parts/the data.bin", points), "parts/a.gltf".as_ref()).unwrap()
    };
    assert!(Arc::ptr_eq(&model(3.0), &model(3.0)));
    assert_eq!([model(3.0).area(), model(4.0).area()], [3.0, 4.0]);
    assert!(cache.model(&alone, "parts/a.gltf".as_ref()).unwrap_err().to_string().contains("the data.bin"));
}

#[test]
fn only_the_eight_models_used_last_are_kept() {
    let (cache, triangle) = (Cache::default(), "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n");
    let model = |number: usize| {
        let name = format!("{number}.obj");
        Arc::downgrade(&cache.model(&MemoryFiles::default().with(&name, triangle), name.as_ref()).unwrap())
    };
    let models = [0, 1, 2, 3, 4, 5, 6, 7, 0, 8, 9].map(model);
    let freed: Vec<_> = (0..models.len()).filter(|&at| models[at].upgrade().is_none()).collect();
    assert_eq!(freed, [1, 2]);
}

#[test]
fn sites_are_shared_until_the_file_or_any_option_changes() {
    // With four segments a circle is a square of 2 r², and with twelve it has 3 r².
    let circles = |radius: u32| drawing(&format!("0 CIRCLE 5 A 8 a 40 {radius} 0 CIRCLE 5 B 8 b 10 900 40 200"));
    let cache = Cache::default();
    let sites = |radius, reader: &SiteReader, options| {
        cache.sites(reader, &MemoryFiles::default().with("a.dxf", circles(radius)), "a.dxf".as_ref(), options).unwrap()
    };
    let (reader, options) = (SiteReader::default(), SiteOptions { segments: 4, ..PLAIN });
    let (mut on_layer, mut in_feet) = (reader.clone(), reader.clone());
    (on_layer.layers, in_feet.forced_units) = (vec!["b".into()], Some(SiteUnits::Feet));
    let changes: [(_, _, _, &[f64]); 6] = [
        (300, &reader, options, &[18e4, 8e4]),
        (100, &reader, SiteOptions { segments: 12, ..options }, &[3e4, 12e4]),
        (100, &reader, SiteOptions { feature: Some("A"), ..options }, &[2e4]),
        (100, &reader, SiteOptions { units: Some(SiteUnits::Millimetres), ..options }, &[0.02, 0.08]),
        (100, &on_layer, options, &[8e4]),
        (100, &in_feet, options, &[2e4, 8e4].map(|area| area * 0.3048 * 0.3048)),
    ];
    for (radius, other_reader, other_options, areas) in changes {
        assert_areas(&sites(100, &reader, options), &[2e4, 8e4]);
        let changed = sites(radius, other_reader, other_options);
        assert_areas(&changed, areas);
        assert!(Arc::ptr_eq(&changed, &sites(radius, other_reader, other_options)));
    }
}

#[test]
fn a_file_laid_over_another_is_not_taken_for_the_same_file_alone() {
    let circle = |east: u32| drawing(&format!("0 CIRCLE 10 {east} 40 10"));
    let files = MemoryFiles::default().with("a.dxf", circle(500_000)).with("b.dxf", circle(500_300));
    let cache = Cache::default();
    let sites = |name: &str, options| cache.sites(&SiteReader::default(), &files, name.as_ref(), options).unwrap();
    let (first, alone) = (sites("a.dxf", PLAIN), sites("b.dxf", PLAIN));
    let over = sites("b.dxf", SiteOptions { georeference: Some(&first.georeference), ..PLAIN });
    let [start, own, shared] = [&first, &alone, &over].map(|one| one.sites[0].polygon.as_ref().unwrap().outer[0].x);
    assert_eq!([own - start, shared - start].map(f64::round), [0.0, 300.0]);
    assert!(Arc::ptr_eq(&alone, &sites("b.dxf", PLAIN)));
}

#[test]
fn a_recorder_notes_what_was_read_and_what_was_missing() {
    let files = MemoryFiles::default().with("a/read", "one").with("a/large", "three").with("a/unread", "");
    let recorder = Recorder::new(&files);
    let read = ["a/read", "a/missing", "a/large"].map(|name| recorder.read(name.as_ref(), 4).ok());
    assert_eq!(read, [Some(b"one".to_vec()), None, None]);
    assert_eq!(recorder.list(Path::new("a")), ["large", "read", "unread"]);
    let expected = [("a/read".into(), Some(fingerprint(b"one"))), ("a/missing".into(), None)];
    assert_eq!(recorder.into_fingerprints(), Fingerprints::from(expected));
}

#[test]
fn a_fingerprint_is_the_published_xxh3() {
    assert_eq!(fingerprint(b""), 0x2d06_8005_38d3_94c2);
    assert_ne!(fingerprint(b"ab"), fingerprint(b"ba"));
}
