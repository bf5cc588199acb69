//! The triangles of a roof cover its plan once, at its pitch, however awkward the outline.

use glam::dvec2;
use psm_geometry::planar::{Polygon, triangulate};
use psm_geometry::{Axis, Frame, Shape};

use crate::outlines::{self, restated, ring, rounded, with_touching_holes};
use crate::{assert_near, enclosed_volume, seeds, triangle_areas};

const PITCH: f64 = 0.6;

/// Gives the area of its gables.
#[track_caller]
fn check_roof(roof: &Shape, plan: f64, case: &str) -> f64 {
    enclosed_volume(roof, case);
    let [mut base, mut slopes, mut gables, mut astray] = [0.0; 4];
    for (centre, area) in triangle_areas(roof) {
        let pitch = dvec2(area.y, area.x.hypot(area.z)).to_angle();
        let is_at = |angle: f64| (pitch - angle.to_radians()).abs() < 1e-4;
        *match () {
            () if is_at(PITCH.to_degrees()) => &mut slopes,
            () if is_at(90.0) => &mut gables,
            () if is_at(180.0) && centre.y < 1e-9 - roof.size().y / 2.0 => &mut base,
            () => &mut astray,
        } += area.length();
    }
    // Closing a hairline crack adds its area.
    assert_near(base, plan, 1e-5 * plan, case);
    assert_near(slopes, base / PITCH.cos(), 1e-6 * plan, case);
    assert_near(astray, 0.0, 1e-6 * plan, case);
    gables
}

fn check_roofs(plot: &Polygon, overhang: f64, case: &str) {
    let sheet = Shape::polygon(Frame::WORLD, plot);
    let plan = sheet.offset(overhang).unwrap().area();
    assert_near(check_roof(&sheet.roof_hip(PITCH, overhang).unwrap(), plan, case), 0.0, 1e-6 * plan, case);
    check_roof(&sheet.roof_gable(PITCH, overhang, None).unwrap(), plan, case);
}

#[test]
fn over_turned_and_rounded_footprints() {
    for seed in seeds(2000) {
        if let Some(plot) = outlines::awkward(seed) {
            check_roofs(&plot, [0.0, 0.5, 1.0, 1.5][seed as usize / 7 % 4], &format!("seed {seed}"));
        }
    }
}

#[test]
fn over_a_notch_that_the_overhang_just_closes() {
    let outline = ring(&[(0., 0.), (14., 0.), (14., 9.), (8., 9.), (8., 5.), (6., 5.), (6., 9.), (0., 9.)]);
    let plot = Polygon::new(outline, Vec::new()).unwrap();
    for seed in seeds(500) {
        let case = format!("seed {seed}");
        let roof = Shape::polygon(Frame::WORLD, &rounded(&plot, seed).unwrap()).roof_hip(PITCH, 1.0).unwrap();
        assert_near(roof.plan_area(0), 16.0 * 11.0, 0.05, &case);
        check_roof(&roof, roof.plan_area(0), &case);
    }
}

#[test]
fn over_holes_that_touch_corners_sides_and_each_other() {
    for seed in seeds(150) {
        let (plot, case) = (with_touching_holes(seed), format!("seed {seed}"));
        for plot in [restated(&plot, seed), plot] {
            [0.0, 0.5].into_iter().for_each(|overhang| check_roofs(&plot, overhang, &case));
            let sheet = Shape::polygon(Frame::WORLD, &plot);
            check_roof(&sheet.roof_gable(PITCH, 0.0, Some(Axis::X)).unwrap(), plot.area(), &case);
        }
    }
}

#[test]
fn a_ring_that_crosses_itself_by_a_hair_gets_no_large_overturned_triangle() {
    for hair in [1e-10, 1e-8, 1e-6] {
        let points = ring(&[(0.0, 0.0), (5.0, 0.0), (3.0, 2.0), (1.5, -hair)]);
        for first in 0..points.len() {
            let points = [&points[first..], &points[..first]].concat();
            let corners = triangulate(std::slice::from_ref(&points));
            let places = corners.iter().map(|corners| corners.map(|at| points[at as usize]));
            let covered = places.map(|[a, b, c]| (b - a).perp_dot(c - a).abs() / 2.0).sum();
            assert_near(covered, 3.5, 10.0 * hair, &format!("{hair}"));
        }
    }
}
