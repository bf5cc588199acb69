//! Round walls, skew corners, gables, and what cannot be laid.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3, dvec2, dvec3};
use psm_geometry::planar::Polygon;
use psm_geometry::{Corners, Error, Frame, Primitive, Selector, Shape};
use psm_masonry::{Bond, Lintel, Piece, Role, Spec, Stopped, lay};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{BRICK_BONDS, Laid, block, cut, pieces, seeds};

fn sector(centre: DVec3, [inner, outer]: [f64; 2], [foot, top]: [f64; 2], [from, to]: [f64; 2]) -> Shape {
    let frame = Frame::WORLD.moved_to(centre.with_y((foot + top) / 2.0));
    Primitive::RingSector.build(frame, &[inner, outer, top - foot, from, to]).unwrap()
}

fn prism(frame: Frame, outline: &[DVec2], depth: f64) -> Shape {
    Shape::polygon(frame, &Polygon::new(outline.to_vec(), Vec::new()).unwrap()).extrude(depth).unwrap()
}

/// The middles of the joints between the outer bricks of each course, as angles.
fn joints_round(laid: &Laid, radius: f64) -> Vec<Vec<f64>> {
    let mut courses = vec![Vec::new(); 100];
    for joint in laid.shapes(|role| role == Role::Mortar).iter().filter(|joint| joint.size().y > 0.06) {
        let round = joint.round_measures().unwrap();
        if round.radius > radius - 1e-9 && round.theta * radius < 0.011 {
            let centre = joint.centroid();
            courses[(centre.y / 0.075) as usize].push((-centre.z).atan2(centre.x));
        }
    }
    courses
}

#[test]
fn a_closed_ring_is_of_whole_sectors_and_has_no_seam() {
    for (bond, in_a_repeat, pitch) in
        [(Bond::Running, 2.0, 0.225), (Bond::English, 2.0, 0.225), (Bond::Flemish, 3.0, 0.3375)]
    {
        let laid = Laid::new(&[sector(DVec3::ZERO, [1.285, 1.5], [0.0, 0.3], [0.0, TAU])], Spec::new(bond));
        laid.check(1e-9, &format!("{bond:?}"));
        assert!(laid.bricks().iter().all(|brick| brick.type_name() == "ringSector"));
        assert_eq!([laid.order.whole, laid.order.cut], [4 * (in_a_repeat * (TAU * 1.5 / pitch).ceil()) as u64, 0]);
    }
}

#[test]
fn a_round_wall_is_bonded_round_its_openings_wherever_they_lie() {
    for seed in seeds(9) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let (outer, start) = (random.random_range(0.9..2.0), random.random_range(-1.0..1.0));
        let (radii, [sill, head]) = ([outer - 0.215, outer], [0.1, 0.5].map(|low| random.random_range(low..low + 0.2)));
        let ring = |heights, [from, to]: [f64; 2]| sector(DVec3::ZERO, radii, heights, [start + from, start + to]);
        let walls = [ring([0.0, sill], [0.0, TAU]), ring([sill, head], [0.5, TAU]), ring([head, 1.2], [0.0, TAU])];
        let mut spec = Spec::new(BRICK_BONDS[seed as usize % 3]);
        spec.lintel = [Lintel::None, Lintel::Stone, Lintel::Soldier][seed as usize / 3 % 3];
        let laid = Laid::new(&walls, spec);
        laid.check(1e-9, &format!("seed {seed}"));
        assert_eq!(laid.shapes(|role| role == Role::Lintel).len(), usize::from(spec.lintel == Lintel::Stone));
        for pair in joints_round(&laid, outer).windows(2).filter(|_| spec.lintel == Lintel::None) {
            let lap = |a: &f64, b: &f64| ((a - b + PI).rem_euclid(TAU) - PI).abs() * outer;
            assert!(pair[0].iter().all(|a| pair[1].iter().all(|b| lap(a, b) > 0.011)), "seed {seed}");
        }
    }
}

#[test]
fn curves_have_a_joint_where_they_meet_other_walls() {
    let apse = sector(DVec3::ZERO, [1.0, 1.215], [0.0, 0.3], [0.0, PI]);
    let sides = [block([1.0, 0.0, 0.0], [1.215, 0.3, 1.0]), block([-1.215, 0.0, 0.0], [-1.0, 0.3, 1.0])];
    Laid::new(&[&[apse.clone()][..], &sides].concat(), Spec::new(Bond::Flemish)).check(1e-9, "an apse");
    let back = sector(DVec3::X * 2.215, [1.0, 1.215], [0.0, 0.3], [PI, TAU]);
    Laid::new(&[apse, back], Spec::new(Bond::Running)).check(1e-9, "a serpentine");
}

#[test]
fn a_round_wall_stays_round_where_a_boolean_has_not_cut_it() {
    let whole = sector(DVec3::ZERO, [1.285, 1.5], [0.0, 0.6], [0.0, TAU]);
    let pierced = cut(&whole, &[block([1.0, 0.14, -0.3], [2.0, 0.41, 0.3])]);
    let laid = Laid::of(&[Piece::new(pierced, whole)], Spec::new(Bond::English));
    laid.check(0.003, "a pierced ring");
    let sectors = laid.bricks().iter().filter(|brick| brick.type_name() == "ringSector").count();
    assert!(sectors * 100 > laid.bricks().len() * 95);
}

#[test]
fn corners_at_any_angle_are_filled() {
    for seed in seeds(12) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let count = [3, 4, 5, 6, 8, 24][seed as usize % 6];
        let corner =
            |at| DVec2::from_angle((f64::from(at) + random.random_range(0.0..0.4)) * TAU / f64::from(count)) * 2.0;
        let mass = prism(Frame::WORLD, &Vec::from_iter((0..count).map(corner)), 0.3);
        let strips = mass.inset([0.1025, 0.215, 0.3275][seed as usize / 2 % 3], Corners::Mitred).unwrap().into_iter();
        let walls: Vec<_> =
            strips.filter(|strip| strip.selectors.contains(Selector::Border)).map(|strip| strip.shape).collect();
        let laid = Laid::new(&walls, Spec::new(BRICK_BONDS[seed as usize % 3]));
        laid.check(0.0, &format!("seed {seed}"));
        assert!(laid.volume(|role| role == Role::Mortar) < 0.27 * laid.volume(|_| true), "seed {seed}");
    }
}

#[test]
fn piers_and_steps_in_thickness_are_toothed_in() {
    let walls = [
        block([0.0; 3], [3.0, 0.6, 0.215]),
        block([3.0, 0.0, 0.0], [6.0, 0.6, 0.3275]),
        block([0.9, 0.0, 0.215], [1.34, 0.6, 0.44]),
        block([2.0, 0.0, -0.1125], [2.215, 0.45, 0.0]),
    ];
    for bond in BRICK_BONDS {
        let laid = Laid::new(&walls, Spec::new(bond));
        laid.check(0.0, &format!("{bond:?}"));
        assert_eq!(laid.straight_joints(), [], "{bond:?}");
    }
    let mass = Laid::new(&[block([0.0; 3], [2.0, 0.3, 1.8])], Spec::new(Bond::English));
    mass.check(0.0, "a solid mass");
}

#[test]
fn a_gable_is_cut_to_its_rakes_however_it_was_divided() {
    let upright = Frame::WORLD.rotated(dvec3(PI / 2.0, 0.0, 0.0));
    let part = |outline: &[[f64; 2]]| prism(upright, &Vec::from_iter(outline.iter().map(|&[x, y]| dvec2(x, y))), 0.215);
    let whole = [part(&[[0.0, 0.0], [3.0, 0.0], [3.0, 0.4], [1.5, 1.6], [0.0, 0.4]])];
    let parts = [
        part(&[[0.0, 0.0], [3.0, 0.0], [3.0, 0.4]]),
        part(&[[0.0, 0.0], [3.0, 0.4], [0.0, 0.4]]),
        part(&[[0.0, 0.4], [1.0, 0.4], [1.0, 1.2]]),
        part(&[[1.0, 0.4], [3.0, 0.4], [1.5, 1.6], [1.0, 1.2]]),
    ];
    let [whole, parts] = [&whole[..], &parts].map(|walls| Laid::new(walls, Spec::new(Bond::Flemish)));
    whole.check(0.0, "whole");
    parts.check(0.0, "in parts");
    assert_eq!([whole.order.whole, whole.order.cut], [parts.order.whole, parts.order.cut]);
    assert!(whole.order.whole > whole.order.cut);
}

#[test]
fn what_cannot_be_laid_is_refused_with_its_cause() {
    let sound = block([5.0, 0.0, 0.0], [7.0, 1.0, 0.215]);
    let leaning = |size| Shape::cuboid(Frame::WORLD.rotated(DVec3::X * 5_f64.to_radians()), size);
    let refusals = [
        (leaning(dvec3(3.0, 2.0, 0.215)), "it leans, by 5°"),
        (leaning(dvec3(0.6, 2.0, 0.215)), "it leans, by 5°"),
        (leaning(dvec3(3.0, 0.3, 0.215)), "it leans, by 5°"),
        (block([0.0; 3], [2.0, 1.0, 0.09]), "it is 90 mm thick, and a brick is 102.5 mm wide"),
        (block([0.0; 3], [0.05, 1.0, 0.04]), "it is 40 mm thick"),
        (block([6.0, 0.0, 0.215], [6.05, 1.0, 2.0]), "it is 50 mm thick"),
        (Primitive::Cone.build(Frame::WORLD, &[1.0, 2.0]).unwrap(), "it is a cone, so its sides lean"),
        (Primitive::Cylinder.build(Frame::WORLD, &[1.0, 2.0]).unwrap(), "its curve is too tight"),
    ];
    for (wall, cause) in refusals {
        let laid = lay(&pieces(&[sound.clone(), wall]), &Spec::new(Bond::Running), |_| Ok::<_, Error>(()));
        let Err(Stopped::Refused(refusal)) = laid else { panic!("laid, though {cause}") };
        assert_eq!((refusal.piece, refusal.cause.message.starts_with(cause)), (1, true), "{}", refusal.cause);
    }
}
