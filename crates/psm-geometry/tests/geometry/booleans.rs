use glam::{DVec3, dvec3};
use psm_geometry::BooleanOp::{self, Intersect, Subtract, Union};
use psm_geometry::{Frame, Operands, Primitive, Shape, ShapeSet};
use rand::RngExt;

use crate::outlines::random;
use crate::{SEGMENTS, assert_near, enclosed_volume, seeds, solids};

fn combined(a: &Shape, op: BooleanOp, b: &[Shape]) -> Shape {
    Operands::new(b.to_vec(), SEGMENTS).apply(a, op, None).unwrap().unwrap_or_else(|| a.clone())
}

/// Gives the shared volume.
fn check_identities(a: &Shape, b: &Shape, tolerance: f64, case: &str) -> f64 {
    let [rest, shared, both] = [Subtract, Intersect, Union].map(|op| combined(a, op, std::slice::from_ref(b)));
    let [a_volume, b_volume, rest_volume, shared_volume, both_volume] =
        [a, b, &rest, &shared, &both].map(|shape| enclosed_volume(shape, case));
    assert_near(rest_volume + shared_volume, a_volume, tolerance, case);
    assert_near(both_volume, rest_volume + b_volume, tolerance, case);
    let cutter = ShapeSet::new(vec![b.clone()], SEGMENTS);
    assert!(!cutter.intersects(&rest, None).unwrap(), "{case}: the rest still clashes with its cutter");
    assert_eq!(cutter.intersects(a, None).unwrap(), !shared.is_empty(), "{case}");
    shared_volume
}

#[test]
fn any_two_primitives_at_any_turn_and_distance() {
    let kinds: Vec<_> = solids::all().collect();
    for seed in seeds(120) {
        let random = &mut random(seed);
        let far = solids::vector(random, [1.0, 1e3, 1e6][seed as usize % 3]);
        let [a, b] = [(); 2].map(|()| {
            let (kind, near) = (kinds[random.random_range(0..kinds.len())], far + solids::vector(random, 0.6));
            solids::any(kind, solids::turned(random, near), random).0
        });
        check_identities(&a, &b, 1e-6, &format!("seed {seed}: {} and {}", a.type_name(), b.type_name()));
    }
}

#[test]
fn flush_boxes_share_what_their_coordinates_say() {
    for seed in seeds(300) {
        let random = &mut random(seed);
        let far = solids::vector(random, [1.0, 1e3, 1e6][seed as usize % 3]);
        let frame = solids::turned(random, far);
        let mut on_grid = |from: i32| DVec3::from([(); 3].map(|()| f64::from(random.random_range(from..4)) * 0.3));
        let corners = [(); 2].map(|()| (on_grid(0) / 2.0, on_grid(1)));
        let [a, b] = corners.map(|(low, size)| Shape::cuboid(frame.moved_to(low + size / 2.0), size));
        let [(a_low, a_size), (b_low, b_size)] = corners;
        let overlap = ((a_low + a_size).min(b_low + b_size) - a_low.max(b_low)).max(DVec3::ZERO).element_product();
        let case = format!("seed {seed}");
        assert_near(check_identities(&a, &b, 1e-7, &case), overlap, 1e-7, &case);
    }
}

#[test]
fn a_flush_door_leaves_no_skin() {
    for seed in seeds(100) {
        let random = &mut random(seed);
        let far = solids::vector(random, if seed % 2 == 0 { 1.0 } else { 1e6 });
        let frame = solids::turned(random, far);
        let wall = Shape::cuboid(frame, dvec3(5.0, 3.0, 0.3));
        let door = Shape::cuboid(frame.moved_to(dvec3(0.7, -0.5, 0.0)), dvec3(1.0, 2.0, 0.3));
        let outline = 2.0 * (5.0 + 3.0) + 2.0 * 2.0;
        assert_near(
            combined(&wall, Subtract, &[door]).area(),
            2.0 * 13.0 + 0.3 * outline,
            1e-6,
            &format!("seed {seed}"),
        );
    }
}

#[test]
fn cutting_in_turn_equals_cutting_at_once() {
    for seed in seeds(30) {
        let random = &mut random(seed);
        let block = Shape::cuboid(Frame::WORLD, DVec3::splat(3.0));
        let cutter = |at: usize| {
            let (kind, near) =
                ([Primitive::Box, Primitive::Cylinder, Primitive::Ring][at % 3], solids::vector(random, 1.5));
            solids::any(kind, solids::turned(random, near), random).0
        };
        let cutters: Vec<_> = (0..4).map(cutter).collect();
        let in_turn = cutters
            .iter()
            .rev()
            .fold(block.clone(), |rest, cutter| combined(&rest, Subtract, std::slice::from_ref(cutter)));
        let case = format!("seed {seed}");
        let at_once = combined(&block, Subtract, &[combined(&cutters[0], Union, &cutters[1..])]);
        assert_near(enclosed_volume(&in_turn, &case), enclosed_volume(&at_once, &case), 1e-7, &case);
        assert!(!ShapeSet::new(cutters, SEGMENTS).intersects(&in_turn, None).unwrap(), "{case}");
    }
}
