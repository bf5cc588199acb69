//! Quantities, against formulas.

use std::f64::consts::PI;

use glam::DVec3;
use psm_geometry::{Bounds, Primitive, Shape};
use psm_model::{Kind, Model, StyleId, Sum, Summary, Totals};

use crate::random_trees::Random;
use crate::{add_leaf, add_root, assert_near, at, cuboid, made_of, seeds, sheet};

fn numbers(totals: Totals) -> (u64, f64, f64) {
    (totals.count, totals.volume.value(), totals.area.value())
}

fn label_rows(summary: &Summary) -> Vec<(&str, Kind, (u64, f64, f64))> {
    summary.labels.iter().map(|row| (&*row.label, row.kind, numbers(row.totals))).collect()
}

fn material_rows(summary: &Summary) -> Vec<(&str, (u64, f64, f64))> {
    summary.materials.iter().map(|row| (&*row.material, numbers(row.totals))).collect()
}

/// Each terminal differs from the one before in just one of label, material, voidness and shape.
fn yard() -> Model {
    let (mut model, plain) = (Model::default(), StyleId::default());
    let root = add_root(&mut model, "yard", None);
    let [brick, oak] = ["brick", "oak"].map(|material| made_of(&mut model, plain, material));
    let void = model.styles.with_void(brick, true);
    let block = |x| cuboid(x, [1.0, 2.0, 3.0]);
    add_leaf(&mut model, root, "wall", &block(0.0), oak);
    add_leaf(&mut model, root, "wall", &block(1.0), brick);
    add_leaf(&mut model, root, "wall", &sheet(2.0, [2.0, 5.0]), brick);
    add_leaf(&mut model, root, "wall", &block(3.0), brick);
    add_leaf(&mut model, root, "pier", &block(4.0), brick);
    add_leaf(&mut model, root, "pier", &block(5.0), void);
    add_leaf(&mut model, root, "pier", &block(6.0), plain);
    add_leaf(&mut model, root, "pier", &cuboid(7.0, [4.0; 3]), plain);
    model
}

#[test]
fn rows_are_by_label_and_kind_and_by_the_material_of_solids() {
    let summary = Summary::of_all(&yard());
    let labels = [
        ("wall", Kind::Solid, (3, 3.0 * 6.0, 3.0 * 22.0)),
        ("wall", Kind::Sheet, (1, 0.0, 10.0)),
        ("pier", Kind::Solid, (3, 2.0 * 6.0 + 64.0, 2.0 * 22.0 + 96.0)),
        ("pier", Kind::Void, (1, 6.0, 22.0)),
    ];
    assert_eq!(label_rows(&summary), labels);
    assert_eq!(material_rows(&summary), [("oak", (1, 6.0, 22.0)), ("brick", (3, 3.0 * 6.0, 3.0 * 22.0))]);
    assert_eq!(numbers(summary.totals(Kind::Solid)), (6, 5.0 * 6.0 + 64.0, 5.0 * 22.0 + 96.0));
    assert_eq!(numbers(summary.totals(Kind::Void)), (1, 6.0, 22.0));
    assert_eq!(summary.bounds, Some(Bounds { min: DVec3::new(-0.5, -2.0, -2.5), max: DVec3::new(9.0, 2.0, 2.5) }));
}

#[test]
fn a_summary_covers_only_the_terminals_it_is_given() {
    let model = yard();
    let ids = model.terminal_ids();
    let some = Summary::new(&model, &[ids[4], ids[1]]);
    assert_eq!(label_rows(&some), [("pier", Kind::Solid, (1, 6.0, 22.0)), ("wall", Kind::Solid, (1, 6.0, 22.0))]);
    assert_eq!(some.bounds, Some(Bounds { min: DVec3::new(0.5, -1.0, -1.5), max: DVec3::new(4.5, 1.0, 1.5) }));
    assert_eq!(Summary::new(&model, &[]), Summary { bounds: None, labels: vec![], materials: vec![], reports: vec![] });
}

#[test]
fn round_turned_and_edited_shapes_are_measured_exactly() {
    let (mut model, plain) = (Model::default(), StyleId::default());
    let root = add_root(&mut model, "root", None);
    let drum = |x, height| Primitive::Cylinder.build(at(x), &[2.0, height]).unwrap();
    let ids = [0.0, 1.0, 2.0].map(|x| add_leaf(&mut model, root, "drum", &drum(x, 3.0), plain));
    model.reshape(ids[1], drum(-5.0, 1.0));
    let turned = Shape::cuboid(at(9.0).rotated(DVec3::Y * PI / 4.0), DVec3::splat(2.0));
    add_leaf(&mut model, root, "turned", &turned, plain);

    let summary = Summary::of_all(&model);
    let (totals, bounds) = (summary.totals(Kind::Solid), summary.bounds.unwrap());
    assert_near(totals.volume.value(), 4.0 * PI * 7.0 + 8.0);
    assert_near(totals.area.value(), 6.0 * 4.0 * PI + 4.0 * PI * 7.0 + 24.0);
    assert_near(bounds.min.x, -7.0);
    assert_near(bounds.max.x, 9.0 + 2f64.sqrt());
}

#[test]
fn a_summary_is_the_sum_of_its_terminals_measured_one_by_one() {
    for seed in seeds(20) {
        let mut model = Model::default();
        let root = add_root(&mut model, "root", None);
        Random::new(seed).grow(&mut model, &[root], 300);
        let summary = Summary::of_all(&model);
        for row in &summary.labels {
            let own = model.terminals().filter(|one| one.label() == row.label && one.kind() == row.kind);
            let shapes: Vec<_> = own.map(|one| one.shape()).collect();
            assert_eq!(row.totals.count, shapes.len() as u64, "seed {seed}");
            assert_near(row.totals.volume.value(), shapes.iter().map(Shape::volume).sum());
            assert_near(row.totals.area.value(), shapes.iter().map(Shape::area).sum());
        }
        assert_eq!(summary.labels.iter().map(|row| row.totals.count).sum::<u64>(), model.terminals().count() as u64);
    }
}

#[test]
fn many_bricks_add_up_without_drift_on_any_number_of_threads() {
    const COUNT: u64 = 40_000;
    let (mut model, plain) = (Model::default(), StyleId::default());
    let root = add_root(&mut model, "wall", None);
    let [clay, stone] = ["clay", "stone"].map(|material| made_of(&mut model, plain, material));
    for x in 0..COUNT {
        add_leaf(&mut model, root, "brick", &cuboid(x as f64, [1.0, 1.0, 0.1]), clay);
    }
    add_leaf(&mut model, root, "cap", &Shape::UNIT_CUBE, stone);

    let [one, three] = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| Summary::of_all(&model))
    });
    assert_eq!(one, three);
    let [("clay", bricks), ("stone", cap)] = material_rows(&one)[..] else { panic!("{one:?}") };
    assert_eq!((bricks.0, bricks.1, cap), (COUNT, COUNT as f64 * 0.1, (1, 1.0, 6.0)));
    assert_near(bricks.2, COUNT as f64 * 2.4);
    assert_eq!(label_rows(&one), [("brick", Kind::Solid, bricks), ("cap", Kind::Solid, cap)]);
    assert_eq!(one.bounds.map(|bounds| (bounds.min.x, bounds.max.x)), Some((-0.5, COUNT as f64 - 0.5)));
}

#[test]
fn a_sum_keeps_what_rounding_would_lose() {
    let values = [1.0, 1e100, 2.0, -1e100, 4.0];
    assert_eq!(Sum::of(values), 7.0);
    for split in 0..=values.len() {
        let [mut first, second] = [&values[..split], &values[split..]].map(|part| {
            let mut sum = Sum::default();
            part.iter().for_each(|&value| sum.add(value));
            sum
        });
        first.merge(second);
        assert_eq!(first.value(), 7.0, "split at {split}");
    }
}

#[test]
fn reports_come_in_the_order_of_their_first_values() {
    let mut model = Model::default();
    let [silent, debt, area] = ["silent", "debt", "area"].map(|name| model.names.intern(name));
    for (name, value) in [(area, 3.0), (debt, -2.0), (area, 8.0), (debt, -5.0), (area, 4.0)] {
        model.report(name, value);
    }
    let reports = Summary::of_all(&model).reports;
    let rows: Vec<_> =
        reports.iter().map(|(name, one)| (&**name, one.count, one.sum.value(), one.min, one.max)).collect();
    assert_eq!(rows, [("area", 3, 15.0, 3.0, 8.0), ("debt", 2, -7.0, -5.0, -2.0)]);
    assert_eq!([model.reported(debt), model.reported(silent)], [Some(&reports[1].1), None]);
}
