use psm_geometry::{Axis, Division, DivisionAxis, Frame, Shape, Size};
use rand::RngExt;

use crate::outlines::random;
use crate::{SEGMENTS, assert_near, enclosed_volume, seeds, solids};

const AXES: [DivisionAxis; 6] = {
    use DivisionAxis::*;
    [Straight(Axis::X), Straight(Axis::Y), Straight(Axis::Z), R, Theta, Phi]
};

fn pieces(division: Division) -> Vec<Shape> {
    let pieces = division.pieces(SEGMENTS).unwrap();
    let lent = |position| {
        let mut walk = pieces.walk();
        walk.skip(position);
        walk.advance().map(|piece| piece.shape.clone())
    };
    let lent: Vec<_> = (0..).map_while(lent).collect();
    if let Some(boxes) = division.box_walk() {
        let moved = |position| {
            let mut boxes = boxes.clone();
            boxes.skip(position);
            boxes.advance().map(|piece| piece.shape.clone())
        };
        assert_eq!(lent, Vec::from_iter((0..).map_while(moved)));
    }
    assert_eq!(lent, Vec::from_iter(pieces.map(|piece| piece.shape)));
    lent
}

#[test]
fn primitives_have_the_volume_of_their_formula_and_facets_that_approach_it() {
    for (seed, primitive) in seeds(5).flat_map(|seed| solids::all().map(move |primitive| (seed, primitive))) {
        let (shape, volume) = solids::any(primitive, Frame::WORLD, &mut random(seed));
        let case = format!("{primitive:?} {seed}");
        assert_near(shape.volume(), volume, 1e-12 * volume, &case);
        assert!(enclosed_volume(&shape, &case) <= volume * (1.0 + 1e-12), "{case}");
        let fine = shape.to_mesh(256);
        assert_near(fine.volume(), volume, 1e-3 * volume, &case);
        assert_near(fine.area(), shape.area(), 1e-3 * shape.area(), &case);
    }
}

#[test]
fn pieces_are_closed_and_add_up_to_their_parent_on_every_axis() {
    for (seed, primitive) in seeds(6).flat_map(|seed| solids::all().map(move |primitive| (seed, primitive))) {
        let random = &mut random(seed);
        let far = solids::vector(random, if seed % 2 == 0 { 1.0 } else { 1e5 });
        let (shape, volume) = solids::any(primitive, solids::turned(random, far), random);
        let is_own = |axis: &DivisionAxis| primitive.axis_names().contains(&axis.name());
        for axis in AXES.into_iter().filter(|axis| is_own(axis) || matches!(axis, DivisionAxis::Straight(_))) {
            let sizes = [
                Size::Share(random.random_range(0.05..0.3)),
                Size::Floating(1.0),
                Size::Fixed(0.03),
                Size::Floating(2.0),
            ];
            let pattern = [Size::Fixed(random.random_range(0.1..0.5)), Size::Fixed(0.05)];
            for division in
                [Division::split(&shape, axis, &sizes), Division::repeat(&shape, axis, &pattern, random.random())]
            {
                let (pieces, case) = (pieces(division.unwrap()), format!("{primitive:?} on {axis:?}, seed {seed}"));
                let faceted: f64 = pieces.iter().map(|piece| enclosed_volume(piece, &case)).sum();
                let sum: f64 = pieces.iter().map(Shape::volume).sum();
                // Where a plane cuts a round shape, the pieces add up to its facets.
                let is_exact = is_own(&axis) || pieces.iter().all(|piece| *piece == shape);
                assert_near(sum, if is_exact { volume } else { enclosed_volume(&shape, &case) }, 1e-9 * volume, &case);
                assert_near(faceted, enclosed_volume(&shape, &case), 1e-9 * volume, &case);
            }
        }
    }
}

#[test]
fn a_solid_that_passes_through_itself_is_not_divided() {
    let mut mesh = Shape::cuboid(Frame::WORLD, glam::DVec3::splat(2.0)).to_mesh(SEGMENTS);
    // The top and the bottom cross three quarters of the way along.
    mesh.points.iter_mut().for_each(|point| point.y *= 0.5 - point.x);
    let shape = Shape::from_mesh(Frame::WORLD, mesh);
    let division = Division::split(&shape, AXES[0], &[Size::Fixed(1.6), Size::Floating(1.0)]).unwrap();
    assert!(division.pieces(SEGMENTS).is_err_and(|error| error.message.contains("passes through itself")));
}

#[test]
fn rounding_leaves_no_sliver() {
    for (count, tenths) in (1..40).flat_map(|count| (1..40).map(move |tenths| (count, tenths))) {
        let bar = Shape::cuboid(Frame::WORLD, glam::DVec3::splat(f64::from(count * tenths) / 10.0));
        let division = Division::repeat(&bar, AXES[0], &[Size::Fixed(f64::from(tenths) / 10.0)], 0.0);
        assert_eq!(pieces(division.unwrap()).len(), count as usize);
    }
}
