//! Splines against their definition, and offsets and strips against the distance to their curve.

use glam::{DVec3, dvec3};
use psm_geometry::Curve;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{assert_near, seeds};

/// Each is to the east of the one before, so that the line through them does not cross itself.
fn eastward(random: &mut ChaCha8Rng, rise: f64) -> Vec<DVec3> {
    let mut point = DVec3::ZERO;
    let step = |_| {
        point +=
            dvec3(random.random_range(2.0..9.0), rise * random.random_range(-1.0..1.0), random.random_range(-4.0..4.0));
        point
    };
    (0..7).map(step).collect()
}

/// Barry and Goldman's pyramid of straight interpolations, between the middle two points.
fn catmull_rom(points: [DVec3; 4], share: f64) -> DVec3 {
    let mut knots = [0.0; 4];
    (1..4).for_each(|at| knots[at] = knots[at - 1] + points[at].distance(points[at - 1]).sqrt());
    let time = knots[1] + share * (knots[2] - knots[1]);
    let mix = |a: DVec3, b, from: usize, to: usize| a.lerp(b, (time - knots[from]) / (knots[to] - knots[from]));
    let [a, b, c] = [0, 1, 2].map(|at| mix(points[at], points[at + 1], at, at + 1));
    mix(mix(a, b, 0, 2), mix(b, c, 1, 3), 1, 2)
}

#[test]
fn a_spline_is_the_centripetal_one_and_is_measured_along_itself() {
    const STEPS: u32 = 8000;
    for seed in seeds(10) {
        let points = eastward(&mut ChaCha8Rng::seed_from_u64(seed), 3.0);
        let (curve, case) = (Curve::spline(&points, true).unwrap(), format!("seed {seed}"));
        let (mut distance, mut last) = (0.0, points[0]);
        for span in 0..points.len() {
            let four = [6, 0, 1, 2].map(|ahead| points[(span + ahead) % points.len()]);
            for step in 1..=STEPS {
                let point = catmull_rom(four, f64::from(step) / f64::from(STEPS));
                let chord = point - std::mem::replace(&mut last, point);
                distance += chord.length();
                if step % 1000 == 0 {
                    assert_near(curve.point(distance).unwrap().distance(point), 0.0, 1e-4, &case);
                    assert_near(curve.tangent(distance).unwrap().dot(chord.normalize()), 1.0, 1e-3, &case);
                }
            }
        }
        assert_near(curve.length(), distance, 1e-6 * distance, &case);
    }
}

fn distance_to(line: &[DVec3], point: DVec3) -> f64 {
    let to_leg = |&[a, b]: &[DVec3; 2]| {
        point.distance(a.lerp(b, ((point - a).dot(b - a) / (b - a).length_squared()).clamp(0.0, 1.0)))
    };
    line.array_windows().map(to_leg).fold(f64::INFINITY, f64::min)
}

#[test]
fn an_offset_keeps_its_distance_also_inside_tight_bends() {
    for seed in seeds(40) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let curve = Curve::spline(&eastward(&mut random, 0.0), false).unwrap();
        let (line, distance) = (curve.points(64), random.random_range(-2.5..2.5_f64));
        for point in curve.offset(distance, 64).unwrap().points(64) {
            assert_near(distance_to(&line, point), distance.abs(), 0.01 * distance.abs(), &format!("seed {seed}"));
        }
    }
}

#[test]
fn a_narrow_strip_has_the_area_of_its_length_times_its_width() {
    for seed in seeds(40) {
        let mut points = eastward(&mut ChaCha8Rng::seed_from_u64(seed), 0.0);
        points.iter_mut().for_each(|point| *point += DVec3::X * 1e4 * (seed % 2) as f64);
        let through = Curve::spline(&points, false).unwrap().points(64);
        for curve in [&points, &through].map(|points| Curve::polyline(points, false).unwrap()) {
            let strip = curve.strip(0.05, 64).unwrap();
            assert_near(strip.area(), 0.05 * curve.length(), 1e-7, &format!("seed {seed}"));
            assert_eq!(
                strip.plan_polygons(0).iter().map(|part| part.holes.len()).collect::<Vec<_>>(),
                [0],
                "seed {seed}"
            );
        }
    }
}
