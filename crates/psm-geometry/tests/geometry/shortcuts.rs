//! The fast paths outside the boolean routes agree with the general ones.

use std::f64::consts::FRAC_PI_4;
use std::sync::Arc;

use glam::{DVec3, dvec3};
use psm_geometry::BooleanOp::{Intersect, Subtract, Union};
use psm_geometry::{Corners, Deferral, Frame, Operands, Primitive, Routes, Shape, ShapeSet};
use rand::RngExt;

use crate::outlines::random;
use crate::{SEGMENTS, assert_near, seeds, solids};

/// The same facets, in a form for which nothing is known by arithmetic.
fn as_mesh(shape: &Shape) -> Shape {
    Shape::from_mesh(shape.frame, shape.to_mesh(SEGMENTS))
}

/// Whether they intersect, touch and nest, and their distance.
fn relations(a: &Shape, b: &Shape) -> ([bool; 3], f64) {
    let set = ShapeSet::new(vec![b.clone()], SEGMENTS);
    let answers = [ShapeSet::intersects, ShapeSet::touches, ShapeSet::contained_in].map(|ask| ask(&set, a, None));
    (answers.map(Result::unwrap), set.distance(a, None).unwrap().unwrap())
}

/// Fails too if the pairs never intersect, never touch or are never apart.
fn assert_related_as_their_meshes(pairs: impl Iterator<Item = [Shape; 2]>) {
    let mut seen = [false; 3];
    for (at, [a, b]) in pairs.enumerate() {
        let (quick, plain) = (relations(&a, &b), relations(&as_mesh(&a), &as_mesh(&b)));
        assert_eq!(quick.0, plain.0, "pair {at}");
        assert_near(quick.1, plain.1, 1e-9, &format!("pair {at}"));
        seen = [seen[0] || plain.0[0], seen[1] || plain.0[1], seen[2] || plain.1 > 0.0];
    }
    assert_eq!(seen, [true; 3]);
}

#[test]
fn parallel_boxes_are_related_as_their_meshes_are() {
    assert_related_as_their_meshes(seeds(300).map(|seed| {
        let random = &mut random(seed);
        let frame = solids::turned(random, dvec3(40.0, 3.0, -7.0));
        let mut on_grid = |from: i32| DVec3::from([(); 3].map(|()| f64::from(random.random_range(from..4)) * 0.3));
        [(); 2]
            .map(|()| (on_grid(0), on_grid(1)))
            .map(|(low, size)| Shape::cuboid(frame.moved_to(low + size / 2.0), size))
    }));
}

#[test]
fn sectors_about_one_axis_are_related_as_their_meshes_are() {
    assert_related_as_their_meshes(seeds(120).map(|seed| {
        let random = &mut random(seed);
        [(); 2].map(|()| {
            let mut range = |starts: std::ops::Range<i32>, step: f64| {
                let from = random.random_range(starts);
                [from, from + random.random_range(1..3)].map(|end| f64::from(end) * step)
            };
            let (radii, phi, theta) = (range(1..4, 0.5), range(0..3, FRAC_PI_4), range(-2..7, FRAC_PI_4));
            match seed % 2 {
                0 => Primitive::RingSector.build(Frame::WORLD, &[&radii[..], &[1.0], &theta].concat()),
                _ => Primitive::SphereShellSector.build(Frame::WORLD, &[radii, phi, theta].concat()),
            }
            .unwrap()
        })
    }));
}

#[test]
fn convex_solids_intersect_just_when_manifold_finds_a_shared_volume() {
    let kinds = [Primitive::Box, Primitive::Ramp, Primitive::Tetrahedron, Primitive::Cone];
    let mut seen = [false; 2];
    for seed in seeds(100) {
        let random = &mut random(seed);
        let [a, b] = [(); 2].map(|()| {
            let (kind, near) = (kinds[random.random_range(0..kinds.len())], solids::vector(random, 1.0));
            solids::any(kind, solids::turned(random, near), random).0
        });
        let operands = Operands::new(vec![b], SEGMENTS).by(Routes::ManifoldAlone);
        let is_shared = operands.apply(&a, Intersect, None).unwrap().is_none_or(|shared| !shared.is_empty());
        assert_eq!(operands.set().intersects(&a, None).unwrap(), is_shared, "seed {seed}");
        seen[usize::from(is_shared)] = true;
    }
    assert_eq!(seen, [true; 2]);
}

#[test]
fn a_box_or_rect_is_inset_as_its_mesh_is() {
    for seed in seeds(30) {
        let random = &mut random(seed);
        let (frame, size) = (solids::turned(random, dvec3(5.0, 1.0, 9.0)), solids::vector(random, 1.0) + 2.0);
        let rect = Primitive::Rect.build(frame, &[size.x, size.z]).unwrap();
        for shape in [Shape::cuboid(frame, size), rect] {
            for corners in [Corners::Mitred, Corners::Start, Corners::End] {
                let case = format!("seed {seed}, {}, {corners:?}", shape.type_name());
                let [quick, plain] = [&shape, &as_mesh(&shape)].map(|shape| shape.inset(0.3, corners).unwrap());
                assert_eq!([quick.len(), plain.len()], [5, 5], "{case}");
                for (quick, plain) in quick.iter().zip(&plain) {
                    assert_eq!(quick.selectors, plain.selectors, "{case}");
                    let (quick, plain) = (&quick.shape, &plain.shape);
                    assert!(quick.frame.axes.abs_diff_eq(plain.frame.axes, 1e-9), "{case}");
                    assert_near(quick.centroid().distance(plain.centroid()), 0.0, 1e-9, &case);
                    assert_near(quick.area(), plain.area(), 1e-9, &case);
                    assert_near(quick.volume(), plain.volume(), 1e-9, &case);
                }
            }
        }
    }
}

#[test]
fn a_cached_body_serves_only_its_own_form_and_segments() {
    let slab = Shape::cuboid(Frame::WORLD, dvec3(10.0, 1.0, 10.0));
    for turn in 0..100 {
        let (radius, segments) = (f64::from(1 + turn % 3), 4 + turn % 4);
        let drill = Primitive::Cylinder.build(Frame::WORLD, &[radius, 2.0]).unwrap();
        let rest = Operands::new(vec![drill], segments).apply(&slab, Subtract, None).unwrap().unwrap();
        let hole = radius * radius * f64::from(segments) / 2.0 * (std::f64::consts::TAU / f64::from(segments)).sin();
        assert_near(rest.volume(), 100.0 - hole, 1e-9, &format!("turn {turn}"));
    }
}

#[test]
fn deferred_booleans_give_what_they_give_in_turn() {
    let drum = Primitive::Cylinder.build(Frame::WORLD, &[6.0, 1.0]).unwrap();
    let drum = Shape::from_mesh(Frame::WORLD, drum.to_mesh(48));
    for seed in seeds(10) {
        let (random, failure) = (&mut random(seed), Arc::default());
        let (mut plain, mut waiting) = (drum.clone(), None::<Arc<_>>);
        for step in 0..12 {
            let op = if random.random_bool(0.5) { Subtract } else { Union };
            let place = Frame::WORLD.moved_to(solids::vector(random, 1.0) * dvec3(1.5, 0.6, 1.5));
            let operands = Operands::new(vec![Shape::cuboid(place, DVec3::ONE)], SEGMENTS);
            plain = operands.apply(&plain, op, None).unwrap().unwrap_or(plain);
            let deferral = match &waiting {
                Some(waiting) => operands.defer_more(waiting, op, None, &failure),
                None => operands.defer(&drum, op, None, &failure),
            };
            let Deferral::Waits(next) = deferral else { panic!("seed {seed}: step {step} does not wait") };
            waiting = Some(next);
        }
        let (waiting, case) = (waiting.unwrap(), format!("seed {seed}"));
        let probe = Shape::cuboid(Frame::WORLD.moved_to(dvec3(0.3, 2.0, -0.2)), DVec3::splat(0.2));
        assert_near(waiting.distance(&probe).unwrap().unwrap(), relations(&probe, &plain).1, 1e-9, &case);
        assert_near(waiting.shape().volume(), plain.volume(), 1e-9, &case);
        assert_near(waiting.shape().area(), plain.area(), 1e-9, &case);
    }
}
