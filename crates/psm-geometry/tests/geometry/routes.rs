//! Every way through a boolean gives the same solid.

use glam::{DVec3, dvec3};
use psm_geometry::BooleanOp::{Subtract, Union};
use psm_geometry::{Frame, Operands, Primitive, Routes, Shape, ShapeSet};

use crate::chains::{Chain, every_way};
use crate::{SEGMENTS, assert_near, seeds};

/// These chains have knife edges, crossing hairs and triangles back to back. The last needs exact arithmetic.
const DELICATE: [u64; 8] = [186, 457, 497, 1011, 1174, 1361, 1526, 3548];

#[test]
fn all_routes_agree_on_chains_of_nearly_flush_solids() {
    for seed in seeds(40).chain(DELICATE) {
        let chain = Chain::new(seed);
        let plain = chain.results(Routes::ManifoldAlone).unwrap();
        let area = plain.iter().map(Shape::area).fold(chain.first.area(), f64::max);
        for routes in every_way() {
            for (step, (found, plain)) in chain.results(routes).unwrap().iter().zip(&plain).enumerate() {
                let case = format!("seed {seed}, step {step}, {routes:?}");
                assert!(found.to_mesh(chain.segments).is_closed(), "{case}: not closed");
                assert_near(found.volume(), plain.volume(), 3e-8 * area, &case);
            }
        }
    }
}

#[test]
fn all_routes_pierce_a_turned_slab_and_stud_it() {
    let frame = Frame::WORLD.moved_to(dvec3(700.0, 3.0, -90.0)).rotated(dvec3(0.3, 0.7, 0.1));
    let slab = Shape::cuboid(frame, dvec3(6.0, 0.5, 6.0));
    let places = || (0..36).map(|at| frame.moved_to(dvec3(f64::from(at % 6) - 2.5, 0.0, f64::from(at / 6) - 2.5)));
    let flush: Vec<_> = places().map(|place| Shape::cuboid(place, DVec3::splat(0.5))).collect();
    let pipes: Vec<_> = places().map(|place| Primitive::Ring.build(place, &[0.2, 0.3, 1.5]).unwrap()).collect();
    let ring = f64::from(SEGMENTS) / 2.0 * (std::f64::consts::TAU / f64::from(SEGMENTS)).sin() * (0.09 - 0.04);
    let cases =
        [(Subtract, &flush, -0.125), (Union, &flush, 0.0), (Subtract, &pipes, -ring / 2.0), (Union, &pipes, ring)];
    for routes in every_way() {
        for (op, operands, change) in cases {
            let result = Operands::new(operands.clone(), SEGMENTS).by(routes).apply(&slab, op, None).unwrap();
            let (result, case) = (result.unwrap_or_else(|| slab.clone()), format!("{op:?} by {routes:?}"));
            assert_near(crate::enclosed_volume(&result, &case), 18.0 + 36.0 * change, 1e-9, &case);
            if change == -0.125 {
                assert_near(result.area(), 72.0 + 12.0 + 36.0 * (1.0 - 0.5), 1e-9, &case);
            }
        }
    }
}

#[test]
fn a_wall_of_many_windows_is_covered_once_and_touches_each() {
    let frame = Frame::WORLD.rotated(dvec3(0.0, 0.4, 0.0));
    let box_at = |x: f64, y: f64| Shape::cuboid(frame.moved_to(dvec3(x, y, 0.0)), DVec3::ONE);
    let places = || (0..300).map(|at| (f64::from(at / 2) * 2.0 - 149.0, f64::from(at % 2) * 2.0 - 1.0));
    let windows = Operands::new(places().map(|(x, y)| box_at(x, y)).collect(), SEGMENTS);
    let wall = Shape::cuboid(frame, dvec3(300.0, 4.0, 0.25));
    let wall = windows.apply(&wall, Subtract, None).unwrap().unwrap();
    assert_near(crate::enclosed_volume(&wall, "wall"), 900.0 / 4.0, 1e-9, "volume");
    let triangles = wall.triangles(SEGMENTS);
    let corners = triangles.corners.iter().map(|corners| corners.map(|at| triangles.points[at as usize]));
    let area = corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
    assert_near(area, 2.0 * 900.0 + (608.0 + 300.0 * 4.0) / 4.0, 1e-8, "area");

    let wall = ShapeSet::new(vec![wall], SEGMENTS);
    for (x, y) in places() {
        assert!(wall.touches(&box_at(x, y), None).unwrap() && wall.intersects(&box_at(x + 0.1, y), None).unwrap());
        let mut pane = box_at(x, y);
        pane.scale(DVec3::splat(0.5)).unwrap();
        assert_near(wall.distance(&pane, None).unwrap().unwrap(), 0.25, 1e-9, "gap");
    }
}
