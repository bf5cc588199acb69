//! Splits with groups that repeat.

use glam::dvec3;
use psm_geometry::{Division, DivisionAxis, Frame, Shape, Size};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{assert_near, seeds};

#[test]
fn a_group_that_stretches_is_a_repeat_within_a_split() {
    for seed in seeds(200) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let [length, end, bay, pier] = [30.0, 3.0, 4.0, 1.0].map(|most| random.random_range(0.1..most));
        let (bar, x) =
            (Shape::cuboid(Frame::WORLD, dvec3(length, 1.0, 1.0)), DivisionAxis::Straight(psm_geometry::Axis::X));
        let shapes = |division: Division| Vec::from_iter(division.pieces(0).unwrap());
        let mut expected = Vec::new();
        for piece in
            shapes(Division::split(&bar, x, &[Size::Fixed(end), Size::Floating(1.0), Size::Fixed(end)]).unwrap())
        {
            let pattern = [Size::Floating(bay), Size::Fixed(pier)];
            match piece.slot {
                1 => expected.extend(
                    shapes(Division::repeat(&piece.shape, x, &pattern, 0.0).unwrap())
                        .into_iter()
                        .map(|one| (one.slot + 1, one)),
                ),
                slot => expected.push((slot / 2 * 3, piece)),
            }
        }
        let mut grouped = Division::along(&bar, x).unwrap();
        let sizes = [Size::Fixed(end), Size::Floating(bay), Size::Fixed(pier), Size::Fixed(end)];
        grouped.lay_out_groups(&sizes, std::slice::from_ref(&(1..3)), 1000).unwrap();
        let found = shapes(grouped);
        assert_eq!(found.len(), expected.len(), "seed {seed}");
        for (found, (slot, expected)) in found.iter().zip(expected) {
            assert_eq!((found.slot, found.cycle), (slot, expected.cycle), "seed {seed}");
            let gaps =
                [found.shape.frame.origin - expected.shape.frame.origin, found.shape.size() - expected.shape.size()];
            assert_near(gaps[0].length() + gaps[1].length(), 0.0, 1e-12, &format!("seed {seed}"));
        }
    }
}
