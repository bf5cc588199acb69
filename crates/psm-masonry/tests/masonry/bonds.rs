//! The bonds as the textbooks draw them.

use psm_masonry::{Bond, Lintel, Role, Spec};

use crate::{BRICK, Laid, block, cut};

/// The lengths in millimetres that one course shows on the face at z = 0, from x = 0.
fn face(laid: &Laid, course: u32) -> Vec<f64> {
    let height = 0.075 * f64::from(course) + 0.04;
    let mut shown: Vec<_> = laid.bricks().iter().map(|brick| brick.world_bounds()).collect();
    shown.retain(|brick| brick.min.z.abs() < 1e-9 && brick.min.y < height && height < brick.max.y);
    shown.sort_by(|a, b| a.min.x.total_cmp(&b.min.x));
    shown.iter().map(|brick| (brick.size().x * 1e5).round() / 100.0).collect()
}

const S: f64 = 215.0;
const H: f64 = 102.5;
const CLOSER: f64 = 46.25;

fn corner(bond: Bond, thickness: f64) -> Laid {
    let walls = [block([0.0; 3], [4.0, 0.3, thickness]), block([0.0, 0.0, thickness], [thickness, 0.3, 2.915])];
    Laid::new(&walls, Spec::new(bond))
}

#[test]
fn a_quoin_header_has_a_closer_beside_it_and_shows_as_a_stretcher_on_the_return() {
    let (english, flemish) = (corner(Bond::English, 0.215), corner(Bond::Flemish, 0.215));
    assert_eq!(face(&english, 0)[..5], [H, CLOSER, H, H, H]);
    assert_eq!(face(&english, 1)[..5], [S; 5]);
    assert_eq!(face(&flemish, 0)[..6], [H, CLOSER, S, H, S, H]);
    assert_eq!(face(&flemish, 1)[..6], [S, H, S, H, S, H]);
    assert_eq!([face(&flemish, 2), face(&flemish, 3)], [face(&flemish, 0), face(&flemish, 1)]);
}

#[test]
fn a_narrow_pier_keeps_its_bond() {
    let pier = |bond| Laid::new(&[block([0.0; 3], [0.665, 0.15, 0.215])], Spec::new(bond));
    let (english, flemish) = (pier(Bond::English), pier(Bond::Flemish));
    assert_eq!([face(&english, 0), face(&english, 1)], [vec![H, CLOSER, H, H, H, CLOSER, H], vec![S; 3]]);
    assert_eq!([face(&flemish, 0), face(&flemish, 1)], [vec![H, CLOSER, S, H, CLOSER, H], vec![S, H, H, S]]);
}

#[test]
fn a_half_brick_wall_turns_its_corner_with_whole_stretchers() {
    let laid = corner(Bond::Running, 0.1025);
    assert_eq!(face(&laid, 0)[..3], [S; 3]);
    assert_eq!(face(&laid, 1)[..3], [H, S, S]);
    assert!(laid.shapes(|role| role == Role::CutBrick).iter().all(|brick| brick.centroid().with_y(0.0).length() > 2.0));
}

#[test]
fn two_halves_come_from_one_brick() {
    // Five courses of 20 bricks, and five of 19 between two halves.
    let laid = Laid::new(&[block([0.0; 3], [4.49, 0.75, 0.1025])], Spec::new(Bond::Running));
    assert_eq!([laid.order.whole, laid.order.cut, laid.order.buy], [5 * 20 + 5 * 19, 10, 200]);
    assert!((laid.volume(|role| role != Role::Mortar) - (195.0 + 10.0 * 102.5 / 215.0) * BRICK).abs() < 1e-9);
}

#[test]
fn a_square_metre_takes_the_bricks_that_estimators_allow() {
    // A face unit is 225 by 75 mm, and there is a brick behind it for each half-brick of thickness.
    for (bond, thickness, leaves) in
        [(Bond::Running, 0.1025, 1.0), (Bond::English, 0.215, 2.0), (Bond::Flemish, 0.3275, 3.0)]
    {
        let laid = Laid::new(&[block([0.0; 3], [20.0, 1.5, thickness])], Spec::new(bond));
        let allowed = leaves * 20.0 * 1.5 / (0.225 * 0.075);
        assert!((laid.order.buy as f64 / allowed - 1.0).abs() < 0.01, "{bond:?}: {:?} for {allowed}", laid.order);
    }
}

#[test]
fn lintels_span_each_opening() {
    let holes = [block([1.0, -1.0, -1.0], [1.9, 2.1, 1.0]), block([3.0, 0.9, -1.0], [4.19, 1.98, 1.0])];
    let wall = [cut(&block([0.0; 3], [5.0, 2.7, 0.215]), &holes)];
    let with = |lintel| {
        let mut spec = Spec::new(Bond::Flemish);
        spec.lintel = lintel;
        let laid = Laid::new(&wall, spec);
        laid.check(0.0, &format!("{lintel:?}"));
        laid
    };
    let stones = with(Lintel::Stone).shapes(|role| role == Role::Lintel);
    let spans: Vec<_> = stones.iter().map(|stone| (stone.size().x * 1e3).round()).collect();
    assert_eq!(spans, [1190.0 + 300.0, 900.0 + 300.0]);
    // 12 and 16 soldiers, in two leaves.
    let is_on_end = |brick: &&psm_geometry::Shape| (brick.size().y - 0.215).abs() < 1e-9;
    assert_eq!(
        with(Lintel::Soldier).shapes(|role| role == Role::WholeBrick).iter().filter(is_on_end).count(),
        2 * (12 + 16)
    );
    assert!(with(Lintel::None).bricks().iter().all(|brick| brick.size().y < 0.0651));
}
