//! Outlines that grow and shrink.

use glam::{DVec2, dvec2};
use psm_geometry::planar::{Polygon, offset};
use psm_geometry::{Corners, Frame, Selector, Shape};

use crate::outlines::{self, rectangle, ring, with_touching_holes};
use crate::{assert_near, seeds, triangle_areas};

fn area(parts: &[Polygon]) -> f64 {
    parts.iter().map(Polygon::area).sum()
}

fn perimeter(ring: &[DVec2]) -> f64 {
    (0..ring.len()).map(|at| ring[at].distance(ring[(at + 1) % ring.len()])).sum()
}

/// What the mitre at a corner of this angle adds beyond the ends of its sides, when those move by one.
fn corner_area(angle: f64) -> f64 {
    let (sine, tangent) = ((angle / 2.0).sin(), (angle / 2.0).tan());
    let beyond_cap = if 1.0 / sine > 5.0 { (1.0 / sine - 1.0).powi(2) * tangent } else { 0.0 };
    1.0 / tangent - beyond_cap
}

const DEGREES: [f64; 8] = [0.01, 1.0, 10.0, 23.0, 23.2, 30.0, 60.0, 90.0];

#[test]
fn a_tip_is_mitred_down_to_23_degrees_and_then_capped() {
    for angle in DEGREES.map(f64::to_radians) {
        let half = 20.0 * (angle / 2.0).tan();
        let plot = Polygon::new(ring(&[(-half, 0.0), (half, 0.0), (0.0, 20.0)]), Vec::new()).unwrap();
        let corners = corner_area(angle) + 2.0 * corner_area((std::f64::consts::PI - angle) / 2.0);
        let expected = plot.area() + perimeter(&plot.outer) * 0.5 + corners * 0.25;
        let (sheet, case) = (Shape::polygon(Frame::WORLD, &plot), format!("{angle}"));
        assert_near(sheet.offset(0.5).unwrap().area(), expected, 1e-8, &case);
        assert_near(sheet.roof_hip(0.5, 0.5).unwrap().plan_area(0), expected, 1e-8, &case);
    }
}

#[test]
fn so_is_a_notch() {
    for angle in DEGREES.map(f64::to_radians) {
        let half = 10.0 * (angle / 2.0).tan();
        let outline = ring(&[(-20., 0.), (-half, 0.), (0., 10.), (half, 0.), (20., 0.), (20., 30.), (-20., 30.)]);
        let plot = Polygon::new(outline, Vec::new()).unwrap();
        let convex = 4.0 + 2.0 * corner_area((std::f64::consts::PI + angle) / 2.0);
        let expected = plot.area() - perimeter(&plot.outer) + convex - corner_area(angle);
        let (sheet, case) = (Shape::polygon(Frame::WORLD, &plot), format!("{angle}"));
        assert_near(sheet.offset(-1.0).unwrap().area(), expected, 1e-8, &case);
        for corners in [Corners::Mitred, Corners::Start, Corners::End] {
            let pieces = sheet.inset(1.0, corners).unwrap();
            let inside = pieces.iter().find(|piece| piece.selectors.contains(Selector::Inside)).unwrap();
            assert_near(inside.shape.area(), expected, 1e-8, &case);
            assert_near(pieces.iter().map(|piece| piece.shape.area()).sum(), plot.area(), 1e-8, &case);
            assert_eq!(pieces.len(), 8, "{case}");
        }
    }
}

#[test]
fn a_moved_outline_keeps_between_one_and_five_distances_from_its_source() {
    for seed in seeds(400) {
        let Some(plot) = outlines::awkward(seed) else { continue };
        let distance: f64 = [-1.0, -0.5, 0.5, 1.5][seed as usize / 7 % 4];
        for [from, to] in offset(&plot, distance).unwrap().iter().flat_map(Polygon::edges) {
            for point in [from, from.midpoint(to)] {
                let gap_to = |[from, to]: [DVec2; 2]| {
                    let share = (point - from).dot(to - from) / from.distance_squared(to);
                    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
                };
                let gap = plot.edges().map(gap_to).fold(f64::INFINITY, f64::min) / distance.abs();
                assert!(
                    (0.999..5.001).contains(&gap) && plot.contains(point) == (distance < 0.0),
                    "seed {seed}: {gap}"
                );
            }
        }
    }
}

#[test]
fn holes_that_touch_shrink_each_by_itself() {
    for seed in seeds(200) {
        let plot = with_touching_holes(seed);
        let is_whole = (Polygon { holes: Vec::new(), ..plot.clone() }).area() == 240.0;
        if is_whole && plot.holes.iter().all(|hole| hole.len() == 3) {
            let shrunk = |hole: &Vec<DVec2>| {
                let area = (hole[1] - hole[0]).perp_dot(hole[2] - hole[0]).abs() / 2.0;
                area * (1.0 - 0.5 * perimeter(hole) / (2.0 * area)).max(0.0).powi(2)
            };
            let expected = 13.0 * 21.0 - plot.holes.iter().map(shrunk).sum::<f64>();
            assert_near(area(&offset(&plot, 0.5).unwrap()), expected, 1e-8, &format!("seed {seed}"));
        }
    }
}

#[test]
fn parts_that_touch_grow_together() {
    let square = |low: DVec2| rectangle(low, DVec2::splat(4.0));
    let pair = Shape::from_plan(&[square(DVec2::ZERO), square(dvec2(4.0, 4.0))], 0.0, 0.0, |_| Default::default());
    assert_near(pair.offset(1.0).unwrap().area(), 2.0 * 36.0 - 4.0, 1e-9, "grown");
    assert_near(pair.offset(-1.0).unwrap().area(), 2.0 * 4.0, 1e-9, "shrunk");
}

#[test]
fn the_pieces_of_an_inset_cover_an_awkward_outline_once() {
    for seed in seeds(300) {
        let Some(plot) = outlines::awkward(seed) else { continue };
        assert_covered_once(&plot, [0.5, 1.0, 1.5][seed as usize / 7 % 3], seed);
    }
    // Events in these lie about one tolerance apart.
    for (shape, rounding, distance) in [(79, 396, 1.5), (295, 1476, 1.5), (500, 2501, 1.0)] {
        assert_covered_once(&outlines::rounded(&outlines::with_diagonals(shape), rounding).unwrap(), distance, shape);
    }
}

fn assert_covered_once(plot: &Polygon, distance: f64, seed: u64) {
    for corners in [Corners::Mitred, Corners::Start] {
        let pieces = Shape::polygon(Frame::WORLD, plot).inset(distance, corners).unwrap();
        let covered = pieces.iter().flat_map(|piece| triangle_areas(&piece.shape)).map(|(_, area)| area.length()).sum();
        assert_near(covered, plot.area(), 1e-6 * plot.area(), &format!("seed {seed}, {corners:?}"));
    }
}
