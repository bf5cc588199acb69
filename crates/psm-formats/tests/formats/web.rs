//! The arrays for the viewer's page.

use glam::{DVec3, dvec3};
use psm_draw::ExportSpec;
use psm_formats::{Export, viewer, web};
use psm_geometry::{Frame, Shape};
use psm_model::{Model, Names, Place, StyleId};
use serde_json::Value;

/// More than share their looks.
const COUNT: usize = 20_000;

fn centre(at: usize) -> DVec3 {
    dvec3(at as f64 * 1024.0 + 0.001, 0.0, 0.0)
}

/// The last thousand are as high as the first.
fn height(at: usize) -> f64 {
    (1 + at % (COUNT - 1000)) as f64
}

fn boxes() -> Model {
    let mut model = Model::new(Names::default());
    let (name, style) = (model.names.intern("box"), StyleId::default());
    let root = model.add_root(name, &Shape::UNIT_CUBE, style, 0, None);
    for at in 0..COUNT {
        let shape = Shape::cuboid(Frame { origin: centre(at), ..Frame::WORLD }, dvec3(1.0, height(at), 1.0));
        let node = model.add_node(root, name, Some((&shape, Place::ALONE)), style, at as u32);
        model.add_terminal(node, style, None);
    }
    model
}

/// The numbers of the section that this pointer into the header names.
fn section(packet: &[u8], pointer: &str) -> Vec<u32> {
    let numbers: Vec<_> = packet.as_chunks().0.iter().map(|bytes| u32::from_le_bytes(*bytes)).collect();
    let length = numbers[0] as usize;
    let header: Value = serde_json::from_slice(&packet[4..][..length]).unwrap();
    let [first, count] = serde_json::from_value::<[usize; 2]>(header.pointer(pointer).unwrap().clone()).unwrap();
    numbers[1 + length / 4 + first..][..count].into()
}

#[test]
fn instances_share_their_looks_and_the_released_layout_writes_them_out() {
    let model = boxes();
    let terminals = model.terminal_ids();
    let export = Export::new(&model, &terminals);
    let packed = viewer::scene(&ExportSpec::new(&model, &terminals), &[]).unwrap();
    let (instances, looks) = (section(&packed, "/batches/0/instances"), section(&packed, "/batches/0/looks"));
    let released = section(&web::scene(&export).unwrap(), "/batches/0/instances");
    assert_eq!([instances.len(), looks.len(), released.len()], [5 * COUNT, 9 * (COUNT - 1000), 13 * COUNT]);
    for (at, (instance, row)) in instances.chunks(5).zip(released.chunks(13)).enumerate() {
        let placement = [1024.0 * at as f32, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, height(at) as f32, 1.0];
        assert_eq!((&row[..10], row[12]), (&placement.map(f32::to_bits)[..], at as u32));
        assert_eq!([&instance[..3], &looks[9 * instance[3] as usize..][..9], &instance[4..]].concat(), row);
    }
}

#[test]
fn facts_hold_only_what_is_exported_and_keep_far_centres_exact() {
    let model = boxes();
    let terminals = &model.terminal_ids()[COUNT - 2..];
    let facts = viewer::facts(&ExportSpec::new(&model, terminals), |source, is_whole| {
        assert_eq!(is_whole, source != 0, "only the root has lost terminals");
        Value::Null
    });
    assert_eq!(section(&facts, "/nodes"), [u32::MAX, 0, 0, 0, 0, 1, 0, 0, 2]);
    let east = [section(&facts, "/terminals")[7], section(&facts, "/remainders")[3]].map(f32::from_bits);
    assert!((f64::from(east[0]) + f64::from(east[1]) - centre(COUNT - 1).x).abs() < 1e-9);
}

#[test]
fn seams_take_as_few_bytes_as_they_can_and_bricks_none() {
    // Each count of labels, with the bytes that it needs. The terminals come in several batches.
    for (labels, stem, width) in [(9, "brick", 0), (255, "panel", 1), (256, "panel", 2), (65_536, "panel", 4)] {
        let (mut model, style, count) = (Model::new(Names::default()), StyleId::default(), 70_001);
        let names: Vec<_> = (0..labels).map(|at| model.names.intern(&format!("{stem}{at}"))).collect();
        let root = model.add_root(names[0], &Shape::UNIT_CUBE, style, 0, None);
        for at in 0..count {
            let node = model.add_node(root, names[at % labels], None, style, 0);
            model.add_terminal(node, style, None);
        }
        let terminals = model.terminal_ids();
        let packed = viewer::scene(&ExportSpec::new(&model, &terminals), &[]).unwrap();
        if width == 0 {
            assert!(packed.len() < 20 * count + 3000);
            continue;
        }
        let bytes: Vec<_> = section(&packed, "/seams/numbers").into_iter().flat_map(u32::to_le_bytes).collect();
        assert_eq!(bytes.len(), (width * count).next_multiple_of(4));
        for (at, number) in bytes.chunks(width).take(count).enumerate() {
            assert_eq!(number, &(1 + at % labels).to_le_bytes()[..width]);
        }
    }
}
