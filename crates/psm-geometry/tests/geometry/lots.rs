//! Setbacks by side, corners apart, inner rectangles, division by area, convex parts and scattered points.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, dvec2};
use psm_geometry::planar::{Polygon, extent, overlay};
use psm_geometry::{Axis, BooleanOp, Corners, Division, DivisionAxis, Form, Frame, Selector, Shape, Size};
use rand::RngExt;

use crate::outlines::{self, random, rectangle, ring};
use crate::{SEGMENTS, assert_near, seeds, solids};

fn sheet(polygon: &Polygon) -> Shape {
    Shape::polygon(Frame::WORLD, polygon)
}

fn lots(count: u64) -> impl Iterator<Item = (u64, Polygon)> {
    seeds(count).filter_map(|seed| {
        Some((seed, if seed % 2 == 0 { outlines::any(seed / 2) } else { outlines::awkward(seed / 2)? }))
    })
}

fn area(parts: &[Polygon]) -> f64 {
    parts.iter().map(Polygon::area).sum()
}

/// Their areas add up to the whole, and they leave none of it uncovered.
#[track_caller]
fn assert_tiles<'a>(pieces: impl IntoIterator<Item = &'a Shape> + Clone, whole: &Polygon, case: &str) {
    assert_near(pieces.clone().into_iter().map(Shape::area).sum(), whole.area(), 1e-5, case);
    let plans: Vec<_> = pieces.into_iter().flat_map(|piece| piece.plan_polygons(SEGMENTS)).collect();
    assert_near(area(&overlay(std::slice::from_ref(whole), &plans, BooleanOp::Subtract)), 0.0, 1e-5, case);
}

#[test]
fn strips_of_any_depths_tile_the_lot_and_keep_the_inside_clear_of_each_side() {
    for (seed, lot) in lots(200) {
        let (shape, random, case) = (sheet(&lot), &mut random(seed), &format!("seed {seed}"));
        let edges = shape.setback_edges().unwrap();
        let depths: Vec<f64> = edges.iter().map(|_| [0.0, 0.3, 0.5, 1.7][random.random_range(0..4)]).collect();
        let setback = shape.setback_each(&depths).unwrap();
        let inside = setback.inside.iter().map(|part| &part.shape);
        assert_tiles(setback.strips.iter().map(|(_, strip)| strip).chain(inside.clone()), &lot, case);
        let inside: Vec<_> = inside.flat_map(|part| part.plan_polygons(SEGMENTS)).collect();
        for (edge, depth) in edges.iter().zip(depths).filter(|(edge, depth)| *depth > 0.0 && edge.shape.size().x > 1e-3)
        {
            let along = random.random_range(-0.49..0.49) * edge.shape.size().x;
            let point = edge.shape.frame.to_world(DVec3::new(along, 0.0, -0.99 * depth));
            assert!(!inside.iter().any(|part| part.contains(dvec2(point.x, -point.z))), "{case}");
        }
    }
}

#[test]
fn setbacks_of_a_convex_lot_with_no_slight_bends_leave_what_half_planes_do() {
    for seed in seeds(100) {
        let random = &mut random(seed);
        let count = random.random_range(3..7);
        let mut corner =
            |at| DVec2::from_angle((f64::from(at) + random.random_range(0.0..0.3)) * TAU / f64::from(count));
        let lot = Polygon::new((0..count).map(|at| corner(at) * 30.0).collect(), Vec::new()).unwrap();
        let depths: Vec<f64> = (0..count).map(|_| random.random_range(-1.0..5.0_f64).max(0.0)).collect();
        let strip = |([from, to], &depth): ([DVec2; 2], &f64)| {
            let along = (to - from).normalize();
            outlines::mapped(&rectangle(dvec2(-100.0, -1.0), dvec2(300.0, 1.0 + depth)), |at| from + along.rotate(at))
        };
        let strips: Vec<_> = lot.edges().zip(&depths).map(strip).collect();
        let expected = area(&overlay(std::slice::from_ref(&lot), &strips, BooleanOp::Subtract));
        let inside = sheet(&lot).setback_each(&depths).unwrap().inside;
        assert_near(inside.iter().map(|part| part.shape.area()).sum(), expected, 1e-6, &format!("seed {seed}"));
    }
}

#[test]
fn corners_apart_tile_the_sheet_and_leave_the_same_inside() {
    for (seed, lot) in lots(200) {
        let (distance, case) = ([0.1, 0.5, 1.0, 2.3][seed as usize / 10 % 4], &format!("seed {seed}"));
        let pieces = sheet(&lot).inset_apart(distance).unwrap();
        assert_tiles(pieces.iter().map(|piece| &piece.shape), &lot, case);
        let [found, expected] = [&pieces, &sheet(&lot).inset(distance, Corners::Mitred).unwrap()].map(|pieces| {
            pieces.iter().filter(|one| one.selectors.contains(Selector::Inside)).map(|one| one.shape.area()).sum()
        });
        assert_near(found, expected, 1e-9, case);
    }
}

#[test]
fn a_corner_is_a_kite_between_rectangles() {
    for (seed, lot) in seeds(60).map(|seed| (seed, outlines::star(seed))) {
        let (distance, case) = (1e-3, &format!("seed {seed}"));
        let turns = lot.rings().flat_map(|ring| {
            let side = |at: usize| ring[(at + 1) % ring.len()] - ring[at % ring.len()];
            (0..ring.len()).map(move |at| side(at).angle_to(side(at + 1)))
        });
        // A notch that is sharper than 23° is cut off square.
        let kite = |turn: f64| {
            let cut_off = turn < 0.0 && (turn / 2.0).cos() < 0.2;
            distance * distance * if cut_off { 2.0 * (-turn / 4.0).tan() } else { (turn / 2.0).tan().abs() }
        };
        let pieces = sheet(&lot).inset_apart(distance).unwrap();
        let with = |selector| pieces.iter().filter(move |one| one.selectors.contains(selector)).map(|one| &one.shape);
        let corners: f64 = with(Selector::Hip).chain(with(Selector::Valley)).map(Shape::area).sum();
        assert_near(corners, turns.map(kite).sum(), 1e-10, case);
        assert!(with(Selector::Border).all(|wall| matches!(wall.form, Form::Rect { .. })), "{case}");
        assert_eq!(with(Selector::Border).count(), lot.edges().count(), "{case}");
    }
}

/// The tallest rectangle from `west` to `east`: the widest gap between the edges that reach in between them.
fn tallest(lot: &Polygon, west: f64, east: f64) -> f64 {
    let blocked =
        lot.edges().filter(|[a, b]| a.x.max(b.x) > west + 1e-12 && a.x.min(b.x) < east - 1e-12).map(|[a, b]| {
            let y = |end: DVec2| {
                if a.x == b.x { end.y } else { a.y + (b.y - a.y) * (end.x.clamp(west, east) - a.x) / (b.x - a.x) }
            };
            [y(a).min(y(b)), y(a).max(y(b))]
        });
    let mut blocked: Vec<_> = blocked.collect();
    blocked.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let (mut floor, mut best) = (f64::NEG_INFINITY, 0.0);
    for [low, high] in blocked {
        if low - floor > best && lot.contains(dvec2(west.midpoint(east), low.midpoint(floor))) {
            best = low - floor;
        }
        floor = floor.max(high);
    }
    best
}

#[test]
fn the_inner_rectangle_is_inside_and_no_search_finds_a_larger() {
    for (seed, lot) in lots(100) {
        let (inner, case) = (sheet(&lot).inner_rect().unwrap(), &format!("seed {seed}"));
        assert!(matches!(inner.form, Form::Rect { .. }), "{case}");
        let outside = overlay(&inner.plan_polygons(SEGMENTS), std::slice::from_ref(&lot), BooleanOp::Subtract);
        assert_near(area(&outside), 0.0, 1e-7, case);
        let ((low, high), bounds) = (extent(&lot.outer), inner.world_bounds());
        let mut stops: Vec<f64> = lot.rings().flatten().map(|corner| corner.x).collect();
        stops.extend((0..30).map(|at| low.x + (high.x - low.x) * f64::from(at) / 30.0));
        stops.extend([-0.01, 0.0, 0.01].into_iter().flat_map(|step| [bounds.min.x + step, bounds.max.x + step]));
        stops.retain(|stop| (low.x..=high.x).contains(stop));
        let could_win = |(west, east): &(f64, f64)| (east - west) * (high.y - low.y) > inner.area();
        for (west, east) in stops.iter().flat_map(|&west| stops.iter().map(move |&east| (west, east))).filter(could_win)
        {
            assert!((east - west) * tallest(&lot, west, east) <= inner.area() + 1e-6, "{case}: {west} to {east}");
        }
    }
}

#[test]
fn inner_rectangles_agree_with_formulas() {
    let circle = (0..4000).map(|at| DVec2::from_angle(f64::from(at) * TAU / 4000.0) * dvec2(7.0, 3.0)).collect();
    let cases = [
        ("a triangle holds half its area", ring(&[(0.0, 0.0), (9.0, 0.0), (2.0, 5.0)]), 11.25),
        ("so does a rhombus", ring(&[(0.0, -3.0), (5.0, 0.0), (0.0, 3.0), (-5.0, 0.0)]), 15.0),
        ("a slanting strip", ring(&[(0.0, 0.0), (4.0, 0.0), (44.0, 20.0), (40.0, 20.0)]), 2.0),
        ("an ellipse holds 2ab", circle, 42.0),
    ];
    for (case, outline, expected) in cases {
        let lot = sheet(&Polygon::new(outline, Vec::new()).unwrap());
        assert_near(lot.inner_rect().unwrap().area(), expected, 1e-9, case);
    }
}

#[test]
fn pieces_have_the_areas_that_were_asked_for() {
    for (seed, lot) in lots(200) {
        let (random, case, whole) = (&mut random(seed), &format!("seed {seed}"), lot.area());
        let flat = Shape::polygon(solids::turned(random, DVec3::splat(40.0)), &lot);
        let (shape, height) = if seed % 3 == 0 { (flat.extrude(2.0).unwrap(), 2.0) } else { (flat, 0.0) };
        let (axis, fixed) = ([Axis::X, Axis::Z][random.random_range(0..2)], whole * random.random_range(0.01..0.4));
        let sizes = [Size::Floating(1.0), Size::Fixed(fixed), Size::Share(0.25), Size::Floating(3.0)];
        let rest = whole * 0.75 - fixed;
        let cuts = shape.lengths_for_areas(axis, &sizes).unwrap();
        let division = Division::split(&shape, DivisionAxis::Straight(axis), &cuts.lengths).unwrap();
        assert_eq!((cuts.shortfall, division.shortfall(), division.planned_count()), (None, None, 4), "{case}");
        for (piece, expected) in division.pieces(SEGMENTS).unwrap().zip([rest / 4.0, fixed, whole / 4.0, rest * 0.75]) {
            let found = if height > 0.0 { piece.shape.volume() / height } else { piece.shape.area() };
            assert_near(found, expected, 1e-7, case);
        }
    }
}

#[test]
fn convex_parts_tile_the_lot_with_at_most_a_cut_for_each_reflex_corner() {
    for (seed, lot) in lots(400) {
        let (pieces, case) = (sheet(&lot).convexify().unwrap(), &format!("seed {seed}"));
        assert_tiles(&pieces, &lot, case);
        for part in pieces.iter().flat_map(|piece| piece.plan_polygons(SEGMENTS)) {
            let is_left = |[from, to]: [DVec2; 2], point: DVec2| (to - from).perp_dot(point - from) > -1e-6;
            let is_convex = part.edges().all(|edge| part.outer.iter().all(|&point| is_left(edge, point)));
            assert!(is_convex && part.holes.is_empty(), "{case}: {part:?}");
        }
        let reflex = lot.rings().flat_map(|ring| {
            let side = |at: usize| ring[(at + 1) % ring.len()] - ring[at % ring.len()];
            (0..ring.len()).filter(move |&at| side(at).perp_dot(side(at + 1)) < 0.0)
        });
        assert!(pieces.len() <= reflex.count() + 1, "{case}");
    }
}

#[test]
fn right_angles_give_rectangles() {
    for seed in seeds(100) {
        let pieces = sheet(&outlines::rectilinear(seed)).convexify().unwrap();
        assert!(pieces.iter().all(|piece| matches!(piece.form, Form::Rect { .. })), "seed {seed}");
    }
}

#[test]
fn scattered_points_lie_on_the_sheet_evenly_and_apart() {
    for (seed, lot) in lots(20) {
        let (random, shape) = (&mut random(seed), sheet(&lot));
        let mut scatter = |count, gap| -> Vec<DVec2> {
            let points = shape.scatter(count, gap, || random.random()).unwrap();
            points.iter().map(|point| dvec2(point.frame.origin.x, -point.frame.origin.z)).collect()
        };
        let points = scatter(4000, 0.0);
        assert!(points.len() == 4000 && points.iter().all(|&point| lot.contains(point)), "seed {seed}");
        let mean = points.iter().sum::<DVec2>() / 4000.0;
        assert!(mean.distance(lot.centroid()) < shape.size().length() / 50.0, "seed {seed}");

        let points = scatter(100_000, 0.7);
        let is_apart = |at: usize| points[..at].iter().all(|other| other.distance(points[at]) >= 0.7 - 1e-12);
        assert!((0..points.len()).all(is_apart), "seed {seed}");
        // Discs that are dropped at random jam when they cover 55%.
        assert!(points.len() as f64 * TAU / 2.0 * 0.35 * 0.35 > 0.45 * lot.area(), "seed {seed}");
    }
}

#[test]
fn the_pieces_of_a_shape_that_is_out_of_round_are_the_round_pieces_scaled() {
    for (seed, primitive) in seeds(4).flat_map(|seed| solids::all().map(move |primitive| (seed, primitive))) {
        let random = &mut random(seed);
        let (round, volume) = solids::any(primitive, Frame::WORLD, random);
        let factors = solids::vector(random, 0.7) + 1.0;
        let mut oval = round.clone();
        oval.scale(factors).unwrap();
        for axis in [DivisionAxis::R, DivisionAxis::Theta, DivisionAxis::Phi] {
            let (sizes, case) = ([Size::Share(0.2), Size::Floating(1.0), Size::Share(0.35)], &format!("{primitive:?}"));
            let Ok(plain) = Division::split(&round, axis, &sizes) else { continue };
            let (scaled, mut sum) = (Division::split(&oval, axis, &sizes).unwrap(), 0.0);
            for (mut plain, scaled) in plain.pieces(SEGMENTS).unwrap().zip(scaled.pieces(SEGMENTS).unwrap()) {
                assert_near(scaled.shape.volume(), plain.shape.volume() * factors.element_product(), 1e-9, case);
                plain.shape.scale(factors).unwrap();
                assert!(scaled.shape.world_bounds().max.abs_diff_eq(plain.shape.world_bounds().max, 1e-9), "{case}");
                sum += scaled.shape.volume();
            }
            assert_near(sum, volume * factors.element_product(), 1e-9, case);
        }
    }
}
