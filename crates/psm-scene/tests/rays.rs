//! Fans of rays against single rays, and both against arithmetic, in seeded towns.

use std::sync::Arc;

use glam::{DMat3, DVec3, dvec3};
use psm_geometry::{Frame, Primitive, Shape};
use psm_model::{Model, Place as PlaceInDivision, Query, StyleId};
use psm_scene::light::{Date, Day, Place, Sun};
use psm_scene::{Face, Scene, Town};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn scene_of(shapes: &[Shape]) -> Scene {
    let mut model = Model::default();
    let name = model.names.intern("main");
    let root = model.add_root(name, &Shape::UNIT_CUBE, StyleId::default(), 0, None);
    for shape in shapes {
        let node = model.add_node(root, name, Some((shape, PlaceInDivision::ALONE)), StyleId::default(), 0);
        model.add_terminal(node, StyleId::default(), None);
    }
    Scene::of_town(&Arc::new(Town::new(vec![model.into()], 16)), "", &Query::parse(".*").unwrap())
}

fn point(random: &mut ChaCha8Rng, reach: f64) -> DVec3 {
    DVec3::from_array(std::array::from_fn(|_| random.random_range(-reach..reach)))
}

/// Turned anyhow, and at times mirrored.
fn frame(random: &mut ChaCha8Rng, middle: DVec3) -> Frame {
    let turned = Frame::WORLD.moved_to(middle + point(random, 25.0)).rotated(point(random, 3.0));
    let mirror = DMat3::from_diagonal(dvec3(if random.random() { -1.0 } else { 1.0 }, 1.0, 1.0));
    Frame { axes: turned.axes * mirror, ..turned }
}

fn any_shape(random: &mut ChaCha8Rng, middle: DVec3) -> Shape {
    let (frame, size) = (frame(random, middle), point(random, 8.0).abs() + 0.5);
    let built = match random.random_range(0..5) {
        0 => Primitive::Sphere.build(frame, &[size.x]),
        1 => Primitive::Cylinder.build(frame, &[size.x, size.y]),
        2 => Primitive::Rect.build(frame, &[size.x, size.y]),
        3 => Primitive::Tetrahedron.build(frame, &size.to_array()),
        _ => Ok(Shape::cuboid(frame, 2.0 * size)),
    };
    built.unwrap()
}

fn square(frame: Frame, side: f64) -> Face {
    Face::of(&Shape::cuboid(frame, dvec3(side, side, 0.1)), 16).unwrap()
}

#[test]
fn a_fan_stops_the_rays_that_are_stopped_one_by_one() {
    let (mut partly_shaded, mut differing, mut spots) = (0, 0, 0);
    for seed in 0..24 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        // Every other town is far from the origin, and from one of its own shapes.
        let middle = dvec3(4e5, 300.0, -6e6) * (seed % 2) as f64;
        let mut shapes: Vec<_> = (0..40).map(|_| any_shape(random, middle)).collect();
        shapes
            .push(Shape::cuboid(Frame::WORLD.moved_to(middle + dvec3(4e4, 0.0, 0.0) * (seed % 2) as f64), DVec3::ONE));
        let place = Place::new(random.random_range(-1.5..1.5), 0.0, random.random_range(-3.0..3.0)).unwrap();
        let date = Date::parse(&format!("{}-15", random.random_range(1..=12))).unwrap();
        let sun =
            Sun::path(Day::new(place, date, None).unwrap(), 0.0..1440.0, [2.0, 5.0, 60.0][seed as usize % 3], 0.0)
                .unwrap();
        let (scene, open) = (scene_of(&shapes), scene_of(&[]));
        for _ in 0..40 {
            let spot = square(frame(random, middle), 1.0).centre().unwrap();
            let hours = scene.sun_hours(spot, &sun);
            differing += usize::from(hours != scene.sun_hours_ray_by_ray(spot, &sun));
            partly_shaded += usize::from(0.0 < hours && hours < open.sun_hours(spot, &sun));
            spots += 1;
        }
    }
    assert_eq!(differing, 0, "of {spots}");
    assert!(partly_shaded > spots / 3, "{partly_shaded} of {spots}");
}

#[test]
fn a_ray_reaches_as_far_as_the_nearest_box() {
    let (random, mut hits) = (&mut ChaCha8Rng::seed_from_u64(1), 0);
    let boxes: Vec<_> = (0..60).map(|_| (frame(random, DVec3::ZERO), point(random, 9.0).abs() + 0.1)).collect();
    let scene = scene_of(&Vec::from_iter(boxes.iter().map(|&(frame, size)| Shape::cuboid(frame, size))));
    for _ in 0..2000 {
        let (from, direction) = (point(random, 30.0), point(random, 1.0).normalize());
        let spans = boxes.iter().map(|(frame, size)| {
            let (start, step) = (frame.to_local(from), frame.axes.transpose() * direction);
            let [low, high] = [-0.5, 0.5].map(|side| (size * side - start) / step);
            [low.min(high).max_element(), low.max(high).min_element()]
        });
        let spans: Vec<_> = spans.filter(|[enter, leave]| enter < leave).collect();
        let expected = spans.as_flattened().iter().copied().filter(|&distance| distance >= 1e-3).reduce(f64::min);
        let found = scene.reach(from, direction);
        assert!((found.unwrap_or(-1.0) - expected.unwrap_or(-1.0)).abs() < 1e-9, "{found:?}, not {expected:?}");
        let is_free = spans.iter().all(|&[enter, leave]| leave < 1e-3 || enter > 9.999);
        assert_eq!(scene.sees(from, from + 10.0 * direction), is_free);
        hits += usize::from(found.is_some());
    }
    assert!((300..1700).contains(&hits), "{hits}");
}

#[test]
fn cover_is_the_share_of_points_whose_short_line_is_not_free() {
    const POINTS: u32 = 60;
    let mut partial = 0;
    for seed in 0..12 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let solids = (0..60).map(|_| any_shape(random, DVec3::ZERO)).filter(|shape| shape.volume() > 0.0);
        let (scene, frame, within) = (scene_of(&Vec::from_iter(solids)), frame(random, DVec3::ZERO), 0.1 + seed as f64);
        let blocked = (0..POINTS * POINTS).filter(|at| {
            let [x, y] =
                [at % POINTS, at / POINTS].map(|step| ((f64::from(step) + 0.5) / f64::from(POINTS) - 0.5) * 20.0);
            !scene.sees(frame.to_world(dvec3(x, y, 0.05)), frame.to_world(dvec3(x, y, 0.051 + within)))
        });
        let expected = blocked.count() as f64 / f64::from(POINTS * POINTS);
        let found = scene.covered(&square(frame, 20.0), within);
        assert!((found - expected).abs() < 0.005, "{found}, not {expected}, for the seed {seed}");
        partial += usize::from(0.02 < found && found < 0.98);
    }
    assert!(partial > 6, "{partial}");
}

#[test]
fn no_light_slips_between_bricks_or_facets() {
    let at = |x, y, z| Frame::WORLD.moved_to(dvec3(x, y, z));
    let brick = |n: u32| {
        Shape::cuboid(at(f64::from(n % 40) * 0.25 - 5.0, 0.5, f64::from(n / 40) * 0.25 - 5.0), dvec3(0.25, 0.1, 0.25))
    };
    let slab = Shape::cuboid(at(-0.125, 0.5, -0.125), dvec3(10.0, 0.1, 10.0));
    let spot =
        Face::of(&Primitive::Rect.build(at(0.125, 0.0, 0.125), &[1.0, 1.0]).unwrap(), 16).unwrap().centre().unwrap();
    assert_eq!(
        scene_of(&Vec::from_iter((0..1600).map(brick))).sky_component(spot),
        scene_of(&[slab]).sky_component(spot)
    );
    assert_eq!(scene_of(&[Primitive::Sphere.build(Frame::WORLD, &[3.0]).unwrap()]).sky_component(spot), 0.0);
}
