//! Lofts against the formulas for frusta, prismatoids and ruled solids.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3, dvec2, dvec3};
use psm_geometry::planar::Polygon;
use psm_geometry::{Axis, Division, DivisionAxis, Frame, Shape, Size};
use rand::RngExt;

use crate::outlines::{self, mapped, random, rectangle};
use crate::{SEGMENTS, assert_near, enclosed_volume, seeds, solids};

fn level(outline: &Polygon, height: f64, turn: f64) -> Shape {
    Shape::polygon(Frame::WORLD.moved_to(DVec3::Y * height).rotated(DVec3::Y * turn), outline)
}

fn oblong(width: f64, depth: f64) -> Polygon {
    rectangle(dvec2(width, depth) / -2.0, dvec2(width, depth))
}

fn regular(count: u32, radius: f64) -> Polygon {
    let corner = |at| DVec2::from_angle(f64::from(at) * TAU / f64::from(count)) * radius;
    Polygon::new((0..count).map(corner).collect(), Vec::new()).unwrap()
}

#[track_caller]
fn loft(sheets: &[Shape], case: &str) -> Shape {
    Shape::loft(sheets, SEGMENTS).unwrap_or_else(|error| panic!("{case}: {error}"))
}

#[test]
fn a_scaled_copy_gives_a_frustum_however_the_sheets_face() {
    for seed in seeds(100) {
        let (outline, random, case) = (outlines::any(seed), &mut random(seed), &format!("seed {seed}"));
        let (frame, scale) = (solids::turned(random, DVec3::splat(50.0)), random.random_range(0.3..2.0));
        let far = frame.moved_to(dvec3(random.random_range(-3.0..3.0), [5.0, -5.0][seed as usize % 2], 1.0));
        // The same outline, drawn on the underside or in a mirror.
        let flipped = mapped(&outline, |point| point * dvec2(scale, -scale));
        let mut upper = Shape::polygon(far, &Polygon::new(flipped.outer, flipped.holes).unwrap());
        let factors = dvec3(1.0, [1.0, -1.0][seed as usize / 2 % 2], -1.0);
        upper.frame.origin = far.to_world(far.to_local(upper.frame.origin) * factors);
        upper.scale(factors).unwrap();
        let solid = loft(&[Shape::polygon(frame, &outline), upper], case);
        let expected = 5.0 * outline.area() * (1.0 + scale + scale * scale) / 3.0;
        assert_near(enclosed_volume(&solid, case), expected, 1e-4, case);
        assert!(seed % 5 == 3 || solid.to_mesh(SEGMENTS).faces.len() <= outline.edges().count() + 2, "{case}");
    }
}

#[test]
fn a_turned_copy_follows_its_own_corners() {
    for seed in seeds(40) {
        let (outline, case) = (outlines::star(seed), &format!("seed {seed}"));
        let turn = random(seed).random_range(-0.2..0.2);
        let solid = loft(&[level(&outline, 0.0, 1.0), level(&outline, 3.0, 1.0 + turn)], case);
        assert_near(enclosed_volume(&solid, case), outline.area() * (2.0 + turn.cos()), 1e-7, case);
    }
}

#[test]
fn the_sides_of_a_narrow_slot_stay_apart_as_they_twist() {
    let turn = 5_f64.to_radians();
    for width in [0.3, 0.1, 0.03] {
        let slot = [(10.0, 20.0), (10.0, 3.0), (10.0 - width, 3.0), (10.0 - width, 17.0), (0.0, 17.0)];
        let corners = outlines::ring(&[&[(0.0, 0.0), (20.0, 0.0), (20.0, 20.0)], &slot[..]].concat());
        let (outline, case) = (Polygon::new(corners, Vec::new()).unwrap(), &format!("{width} wide"));
        let solid = loft(&[level(&outline, 0.0, 0.0), level(&outline, 3.0, turn)], case);
        assert_near(enclosed_volume(&solid, case), outline.area() * (2.0 + turn.cos()), 1e-7, case);
    }
}

#[test]
fn a_twisted_tower_divides_into_equal_floors() {
    let turn = 5_f64.to_radians();
    for outline in [oblong(30.0, 30.0), oblong(40.0, 12.0), regular(3, 20.0)] {
        let sheets: Vec<_> = (0..=40).map(f64::from).map(|floor| level(&outline, 3.0 * floor, turn * floor)).collect();
        let tower = loft(&sheets, "a tower");
        let floors = Division::repeat(&tower, DivisionAxis::Straight(Axis::Y), &[Size::Fixed(3.0)], 0.0).unwrap();
        assert_eq!(floors.planned_count(), 40);
        for floor in floors.pieces(SEGMENTS).unwrap() {
            assert_near(enclosed_volume(&floor.shape, "a floor"), outline.area() * (2.0 + turn.cos()), 1e-7, "a floor");
        }
    }
}

#[test]
fn unlike_convex_sheets_give_their_hull() {
    for (seed, [below, above]) in (0..).zip([[4, 64], [64, 4], [3, 4], [5, 7], [6, 12], [64, 48], [4, 8]]) {
        let ([lower, upper], case) = ([regular(below, 4.0), regular(above, 3.0)], &format!("{below} to {above}"));
        let upper = mapped(&upper, |point| DVec2::from_angle(f64::from(seed) * PI / 8.0).rotate(point));
        // The prismatoid formula, with the mixed area of the two from the support function.
        let support = |way: DVec2| upper.outer.iter().map(|point| point.dot(way)).fold(0.0, f64::max);
        let mixed: f64 = lower.edges().map(|[from, to]| support((from - to).perp()) / 2.0).sum();
        let solid = loft(&[level(&lower, 0.0, 0.0), level(&upper, 3.0, 0.0)], case);
        assert_near(enclosed_volume(&solid, case), lower.area() + mixed + upper.area(), 1e-9, case);
    }
}

#[test]
fn sheets_with_parallel_sides_give_flat_faces() {
    let solid = loft(&[level(&oblong(8.0, 2.0), 0.0, 0.0), level(&oblong(8.0, 2.0), 3.0, PI / 2.0)], "crossed");
    assert_eq!(solid.to_mesh(SEGMENTS).faces.len(), 6);
    assert_near(solid.volume(), (16.0 + 4.0 * 25.0 + 16.0) / 2.0, 1e-9, "crossed");
}

#[test]
fn any_outline_lofts_to_a_square_a_circle_or_another_star() {
    for seed in seeds(90) {
        let bare = |outline: Polygon| Polygon { holes: Vec::new(), ..outline };
        let (lower, case) = (bare(outlines::star(seed)), &format!("seed {seed}"));
        let upper = [oblong(14.0, 9.0), regular(48, 8.0), bare(outlines::star(seed + 1000))][seed as usize % 3].clone();
        let solid = loft(&[level(&lower, 0.0, 0.0), level(&upper, 6.0, 0.3)], case);
        let (volume, areas) = (enclosed_volume(&solid, case), [lower.area(), upper.area()]);
        assert!(volume > 5.0 * areas[0].min(areas[1]) && volume < 7.5 * areas[0].max(areas[1]), "{case}: {volume}");
    }
}

#[test]
fn tilted_sheets_make_an_arch_and_hinged_ones_a_wedge() {
    let (count, step) = (12, PI / 12.0);
    let section = |at: u32, radius: f64| {
        let frame = Frame::WORLD.rotated(DVec3::Z * step * f64::from(at)).moved_to(DVec3::X * radius);
        Shape::polygon(frame, &oblong(2.0, 3.0))
    };
    for radius in [5.0, 1.0] {
        let arch = loft(&Vec::from_iter((0..=count).map(|at| section(at, radius))), "an arch");
        assert_near(enclosed_volume(&arch, "an arch"), 6.0 * radius * step.sin() * f64::from(count), 1e-9, "an arch");
    }
}
