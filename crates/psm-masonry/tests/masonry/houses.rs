//! Random houses with square corners, cross walls and openings.

use glam::{DVec3, dvec3};
use psm_geometry::{Axis, Division, DivisionAxis, Frame, Shape, Size};
use psm_masonry::{Bond, Lintel, Role, Spec};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{BRICK, BRICK_BONDS, Laid, block, cut, seeds, speck};

/// Four walls, and two more that cross within them. The front has a door, and the back and one side a window.
fn house(random: &mut ChaCha8Rng, thicknesses: &[f64]) -> Vec<Shape> {
    let [outer, inner] = [(); 2].map(|()| *thicknesses.choose(random).unwrap());
    let mut within = |from: f64, to: f64| random.random_range(from..to);
    let [x, y, z] = [within(4.0, 4.6), within(0.9, 1.2), within(3.6, 4.0)];
    let [cross_x, cross_z] = [within(1.9, 2.2), within(1.8, 2.0)];
    let holes = [
        block([within(0.7, 0.9), -1.0, -1.0], [within(1.3, 1.6), within(0.5, 0.65), outer]),
        block([within(2.9, 3.0), within(0.1, 0.3), z - outer], [within(3.2, 3.3), within(0.45, 0.6), z + 1.0]),
        block([-1.0, within(0.1, 0.3), within(0.7, 0.9)], [outer, within(0.45, 0.6), within(1.2, 1.5)]),
    ];
    let walls = [
        block([0.0; 3], [x, y, outer]),
        block([0.0, 0.0, z - outer], [x, y, z]),
        block([0.0, 0.0, outer], [outer, y, z - outer]),
        block([x - outer, 0.0, outer], [x, y, z - outer]),
        block([cross_x, 0.0, outer], [cross_x + inner, y, z - outer]),
        block([outer, 0.0, cross_z], [cross_x, y, cross_z + inner]),
        block([cross_x + inner, 0.0, cross_z], [x - outer, y, cross_z + inner]),
    ];
    let site = match random.random_range(0..3) {
        0 => Frame::WORLD,
        1 => Frame::WORLD.rotated(DVec3::Y * random.random_range(0.0..6.3)),
        _ => Frame::WORLD.moved_to(dvec3(3e4, 17.3, -8e3)).rotated(DVec3::Y * random.random_range(0.0..6.3)),
    };
    let placed =
        |wall: Shape| Shape { frame: Frame { origin: site.to_world(wall.frame.origin), axes: site.axes }, ..wall };
    walls.iter().map(|wall| placed(cut(wall, &holes))).collect()
}

const BRICK_THICKNESSES: [f64; 5] = [0.1025, 0.215, 0.215, 0.3275, 0.44];

#[test]
fn bricks_are_square_and_bonded() {
    for seed in seeds(18) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let laid = Laid::new(&house(&mut random, &BRICK_THICKNESSES), Spec::new(BRICK_BONDS[seed as usize % 3]));
        laid.check(0.0, &format!("seed {seed}"));
        assert!(laid.units.iter().all(|(shape, ..)| shape.type_name() == "box"), "seed {seed}");
        assert_eq!(laid.straight_joints(), [], "seed {seed}");
        let (worth, order) = (laid.volume(|role| role != Role::Mortar) / BRICK, &laid.order);
        assert_eq!((order.whole + order.cut) as usize, laid.bricks().len());
        assert!(worth <= order.buy as f64 && (order.buy as f64) < 1.13 * worth, "seed {seed}: {order:?} for {worth}");
        let whole = laid.shapes(|role| role == Role::WholeBrick);
        assert!(whole.iter().all(|brick| (brick.volume() - BRICK).abs() < 1e-9), "seed {seed}");
    }
}

#[test]
fn walls_of_any_thickness_are_filled_in_any_bond_with_any_lintel() {
    for seed in seeds(12) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let thicknesses = [(); 2].map(|()| random.random_range(0.103..0.6));
        let mut spec = Spec::new([Bond::Running, Bond::English, Bond::Flemish, Bond::Ashlar][seed as usize % 4]);
        spec.lintel = [Lintel::None, Lintel::Soldier, Lintel::Stone][seed as usize % 3];
        spec.height = if spec.bond == Bond::Ashlar { 0.2 } else { spec.height };
        let laid = Laid::new(&house(&mut random, &thicknesses), spec);
        laid.check(0.0, &format!("seed {seed}"));
        let walls = psm_geometry::ShapeSet::new(laid.walls.clone(), 64);
        for (shape, _, piece) in &laid.units {
            assert!(walls.intersecting(&speck(shape.centroid())).contains(piece), "seed {seed}");
        }
    }
}

#[test]
fn how_the_walls_were_divided_leaves_no_trace() {
    for seed in seeds(8) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut spec = Spec::new(BRICK_BONDS[seed as usize % 3]);
        spec.lintel = [Lintel::None, Lintel::Soldier, Lintel::Stone, Lintel::None][seed as usize % 4];
        let whole = house(&mut random, &BRICK_THICKNESSES);
        let mut parts = whole.clone();
        for axis in Axis::ALL.map(DivisionAxis::Straight) {
            let mut halves = |wall: &Shape| {
                let sizes = [Size::Share(random.random_range(0.1..0.9)), Size::Floating(1.0)];
                let division = Division::split(wall, axis, &sizes).unwrap();
                let pieces = division.pieces(64).unwrap();
                let mut walk = pieces.walk();
                Vec::from_iter(std::iter::from_fn(|| walk.advance().map(|piece| piece.shape.clone())))
            };
            parts = parts.iter().rev().flat_map(&mut halves).collect();
        }
        let [whole, parts] = [whole, parts].map(|walls| Laid::new(&walls, spec).bricks());
        assert_eq!(whole.len(), parts.len(), "seed {seed}");
        for (a, b) in whole.iter().zip(&parts) {
            assert!(a.frame.origin.distance(b.frame.origin) + a.size().distance(b.size()) < 1e-6, "seed {seed}");
        }
    }
}
