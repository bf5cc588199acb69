//! Which edges a drawing shows.

use glam::{DMat3, DVec2, DVec3, EulerRot, dvec2, dvec3};
use psm_draw::drawing::write_svg;
use psm_geometry::{Axis, Frame, Primitive, Shape};
use psm_model::Scale;

use crate::paper::{Paper, read_svg};
use crate::parts::{Part, assert_near, at};
use crate::{facing, with_spec};

/// The lines of a view from above.
fn lines(parts: &[Part], reduction: f64, shows_parts: bool) -> Paper {
    read_svg(&text(parts, reduction, shows_parts), true, [0.0; 2])
}

fn text(parts: &[Part], reduction: f64, shows_parts: bool) -> String {
    let mut bytes = Vec::new();
    let write = |mut spec: psm_draw::ExportSpec| {
        (spec.scale, spec.parts) = (Scale::new(reduction).ok(), shows_parts);
        write_svg(&spec, &mut bytes).unwrap()
    };
    assert!(with_spec(parts, None, write).is_empty());
    String::from_utf8(bytes).unwrap()
}

#[test]
fn faces_in_one_plane_are_parted_only_if_their_labels_or_looks_differ() {
    let piece = |label, rectangle, top| facing(Axis::Y, label, rectangle, [0.0, top]);
    // The joint is 2 long, and the second side of it is in two pieces.
    let right = [piece("wall", [1.0, 0.0, 3.0, 0.5], 1.0), piece("wall", [1.0, 0.5, 3.0, 2.0], 1.0)];
    let left = |label, top| piece(label, [0.0, 0.0, 1.0, 2.0], top);
    let cases = [
        (left("wall", 1.0), 10.0),
        (left("pier", 1.0), 12.0),
        (left("wall", 1.0).colored([1.0, 0.0, 0.0]), 12.0),
        (left("wall", 1.1), 12.0),
    ];
    for (left, length) in cases {
        assert_near(lines(&[&right[..], &[left]].concat(), 20.0, false).length(), length, 1e-3);
    }
    assert_near(lines(&[&right[..], &[left("wall", 1.0)]].concat(), 20.0, true).length(), 14.0, 1e-3);
}

#[test]
fn lots_keep_their_outlines_and_the_pieces_of_a_street_do_not() {
    let pair = |label| [0.5, 1.5].map(|x| Part::primitive(label, Primitive::Rect, at([x, 0.0, 0.0]), &[1.0, 1.0]));
    assert_near(lines(&pair("lot"), 20.0, false).length(), 7.0, 1e-3);
    assert_near(lines(&pair("sideStreet"), 20.0, false).length(), 6.0, 1e-3);
}

#[test]
fn bricks_show_only_at_a_scale_that_can_show_them() {
    let course = |row: u8| {
        let foot = 0.075 * f64::from(row);
        let brick = facing(Axis::Y, "brick", [0.0, foot, 0.2, foot + 0.065], [0.0, 0.1]).colored([
            0.6,
            0.02 * f32::from(row),
            0.2,
        ]);
        [brick, facing(Axis::Y, "mortar", [0.0, foot + 0.065, 0.2, foot + 0.075], [0.0, 0.1])]
    };
    let wall = Vec::from_iter((0..10).flat_map(course));
    let outline = 2.0 * (0.2 + 0.75);
    assert_near(lines(&wall, 100.0, false).length(), outline + 19.0 * 0.2, 5e-3);
    assert_near(lines(&wall, 200.0, false).length(), outline, 5e-3);
    assert_eq!(read_svg(&text(&wall, 200.0, false), false, [0.0; 2]).rings().count(), 1);
}

#[test]
fn a_tower_of_many_pieces_has_no_seams() {
    let upright = DMat3::from_rotation_x(90_f64.to_radians());
    let piece = |(from, to, z): (f64, f64, f64)| {
        Part::primitive(
            "wall",
            Primitive::RingSector,
            Frame { origin: dvec3(0.0, 0.0, z), axes: upright },
            &[1.5, 2.0, 2.0, from.to_radians(), to.to_radians()],
        )
    };
    // It lies on its side, and is parted within a facet.
    let parts = [(0.0, 70.0, 0.0), (70.0, 360.0, 0.0), (0.0, 100.0, 2.0), (100.0, 360.0, 2.0)].map(piece);
    assert_near(lines(&parts, 100.0, false).length(), 16.0, 1e-2);
}

#[test]
fn among_tumbled_boxes_each_shows_where_a_ray_meets_it_first() {
    let mut state = 7_u64;
    let mut random = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 11) as f64 / (1_u64 << 53) as f64
    };
    let mut vector = || dvec3(random(), random(), random());
    let mut tumbled = || {
        let turn = vector() * 6.0;
        (
            Frame { origin: vector() * 6.0 + 2.0, axes: DMat3::from_euler(EulerRot::XYZ, turn.x, turn.y, turn.z) },
            vector() * 2.0 + 0.1,
        )
    };
    let mut boxes = vec![(at([5.0, -5.0, 5.0]), dvec3(10.0, 1.0, 10.0))];
    boxes.extend((0..400).map(|_| tumbled()));
    let part = |(number, &(frame, size)): (usize, &(Frame, DVec3))| {
        Part::new(&format!("b{number}"), Shape::cuboid(frame, size))
    };
    let drawn = read_svg(&text(&Vec::from_iter(boxes.iter().enumerate().map(part)), 50.0, false), false, [0.0, -10.0]);
    assert_near(drawn.area(), 100.0, 1e-2);

    let first_met = |point: DVec2| {
        let distance = |&(frame, size): &(Frame, DVec3)| {
            let (start, way) = (frame.to_local(dvec3(point.x, 20.0, -point.y)), frame.axes.transpose() * DVec3::NEG_Y);
            let (low, high) = ((-size / 2.0 - start) / way, (size / 2.0 - start) / way);
            Some(low.min(high).max_element()).filter(|&enters| enters < low.max(high).min_element()).unwrap_or(f64::MAX)
        };
        (0..boxes.len()).min_by(|&a, &b| distance(&boxes[a]).total_cmp(&distance(&boxes[b]))).unwrap()
    };
    let mut checked = 0;
    for point in (0..900).map(|at| dvec2(f64::from(at % 30), -f64::from(at / 30) - 1.0) * 0.33 + 0.11) {
        let expected = first_met(point);
        // The file's digits do not tell on which side of an edge a point is.
        if [DVec2::X, DVec2::Y, DVec2::NEG_ONE].iter().all(|&way| first_met(point + way * 5e-4) == expected) {
            assert_eq!(drawn.on_top(point.x, point.y), Some(&*format!("b{expected}")), "{point}");
            checked += 1;
        }
    }
    assert!(checked > 850);
}
