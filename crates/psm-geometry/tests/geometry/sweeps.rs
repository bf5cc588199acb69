//! What grows into itself is united.

use std::f64::consts::PI;

use glam::{DVec2, DVec3, dvec2, dvec3};
use psm_geometry::planar::{Polygon, overlay};
use psm_geometry::{BooleanOp, Frame, Mesh, MeshKind, Shape};
use rand::RngExt;

use crate::outlines::{random, rectangle, ring};
use crate::solids::turned;
use crate::{assert_near, enclosed_volume, seeds};

fn bar(side: f64, frame: Frame, path: &[DVec3]) -> Shape {
    Shape::polygon(frame, &rectangle(DVec2::ZERO, DVec2::splat(side))).sweep(path).unwrap()
}

fn level(path: &[DVec2]) -> Vec<DVec3> {
    path.iter().map(|point| dvec3(point.x, 0.0, point.y)).collect()
}

#[test]
fn a_loop_counts_its_crossing_once() {
    for (rise, shared) in [(0.0, 1.0), (0.25, 0.75), (1.0, 0.0), (2.0, 0.0)] {
        let mut path = level(&ring(&[(0., 0.), (6., 0.), (6., 4.), (3., 4.), (3., -2.)]));
        if rise > 0.0 {
            path.splice(3..3, [dvec3(5.4, 0.0, 4.0), dvec3(5.4, 0.0, 4.0) + dvec3(-0.5, 1.0, 0.0) * rise]);
            path[5..].iter_mut().for_each(|point| point.y = rise);
        }
        let length: f64 = path.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
        let frame = turned(&mut random(1), dvec3(5.0, 6.0, 7.0));
        let (swept, case) =
            (bar(0.5, frame, &path.iter().map(|point| point / 2.0).collect::<Vec<_>>()), format!("{rise}"));
        assert_near(enclosed_volume(&swept, &case), (length - shared) / 8.0, 1e-9, &case);
        let centre = frame.to_world(dvec3(0.25, 0.0, -0.25) + dvec3(3.25, rise / 2.0, 1.25) / 2.0);
        assert!(swept.frame.axes == frame.axes && swept.frame.origin.distance(centre) < 1e-9, "{case}: misplaced");
    }
}

#[test]
fn a_bend_tighter_than_the_sheet_is_filled_unless_it_has_too_many_points() {
    let hairpin = |count: u32| {
        let bend = (0..=count).map(|at| DVec2::from_angle(f64::from(at) * PI / f64::from(count)) * 0.25);
        let path: Vec<_> = [dvec2(0.25, -2.0)].into_iter().chain(bend).chain([dvec2(-0.25, -2.0)]).collect();
        Shape::polygon(Frame::WORLD, &rectangle(DVec2::ZERO, DVec2::ONE)).sweep(&level(&path))
    };
    assert_near(enclosed_volume(&hairpin(32).unwrap(), "hairpin"), 2.0 * 1.5 + PI * 0.75 * 0.75 / 2.0, 1e-3, "hairpin");
    assert!(hairpin(500).unwrap_err().message.contains("too tight"));
}

/// A band of width one: a rectangle along each stretch, and a mitre round the outside of each bend.
fn band(path: &[DVec2]) -> Vec<Polygon> {
    let across = |from: DVec2, to: DVec2| (to - from).normalize().perp() / 2.0;
    let stretches = path.array_windows().map(|&[from, to]| {
        let across = across(from, to);
        vec![from - across, to - across, to + across, from + across]
    });
    let mitres = path.array_windows().map(|&[from, bend, to]| {
        let outward = -(bend - from).perp_dot(to - bend).signum();
        let [first, second] = [across(from, bend) * outward, across(bend, to) * outward];
        vec![bend, bend + first, bend + (first + second) / (1.0 + 4.0 * first.dot(second)), bend + second]
    });
    stretches.chain(mitres).filter_map(|ring| Polygon::new(ring, Vec::new()).ok()).collect()
}

#[test]
fn a_level_sweep_fills_its_plan_however_it_crosses_and_bends() {
    for seed in seeds(60) {
        let random = &mut random(seed);
        let (mut path, mut heading) = (vec![dvec2(-4.0, 0.0), DVec2::ZERO], DVec2::X);
        for _ in 0..8 {
            let (turn, length) = if seed % 2 == 0 {
                (DVec2::Y, f64::from(random.random_range(1..7)) / 2.0)
            } else {
                (DVec2::from_angle(random.random_range(1.6..2.6)), random.random_range(0.2..5.0))
            };
            heading = heading.rotate(turn * dvec2(1.0, if random.random_bool(0.8) { 1.0 } else { -1.0 }));
            path.push(path[path.len() - 1] + heading * length);
        }
        if path[0] != path[9] {
            let plan: f64 = overlay(&band(&path), &[], BooleanOp::Union).iter().map(Polygon::area).sum();
            let case = format!("seed {seed}");
            assert_near(enclosed_volume(&bar(1.0, Frame::WORLD, &level(&path)), &case), plan, 1e-7, &case);
        }
    }
}

#[test]
fn walls_that_are_thickened_into_each_other_become_one() {
    let outline = [(0., 0.), (6., 0.), (6., 2.5), (9., 2.5), (9., 0.), (15., 0.)];
    let outline: Vec<_> = outline.into_iter().chain(outline.map(|(east, north)| (15.0 - east, 6.0 - north))).collect();
    let mass = Shape::polygon(Frame::WORLD, &Polygon::new(ring(&outline), Vec::new()).unwrap()).extrude(2.0).unwrap();
    let mut walls = Mesh { kind: MeshKind::Sheet, ..mass.to_mesh(0) };
    walls.faces.truncate(outline.len());
    let walls = Shape::from_mesh(mass.frame, walls);
    for (thickness, rooms) in [(0.25, 2.0 * 5.5 * 5.5 + 3.5 * 0.5), (0.5, 2.0 * 25.0), (1.0, 2.0 * 16.0)] {
        let (solid, case) = (walls.extrude(-thickness).unwrap(), format!("{thickness} thick"));
        assert_near(enclosed_volume(&solid, &case), 2.0 * (75.0 - rooms), 1e-9, &case);
        assert!(solid.frame.origin.distance(mass.frame.origin) < 1e-9, "{case}: misplaced");
    }
}
