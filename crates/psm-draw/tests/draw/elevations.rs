//! Drawings whose plane meets no solid, and their hidden lines.

use glam::{DMat3, dvec3};
use psm_geometry::{Axis, Frame, Primitive, Shape};

use crate::facing;
use crate::paper::{dxf, svg};
use crate::parts::{Part, assert_near, at};

const FROM_SOUTH: Option<(Axis, f64)> = Some((Axis::Z, 100.0));

#[test]
fn what_is_nearer_hides_what_is_behind() {
    let titles = ["Elevation, looking west", "Plan, cut at y = 50 m", "Elevation, looking north"];
    for (axis, title) in Axis::ALL.into_iter().zip(titles) {
        let parts = [
            facing(axis, "porch", [3.0, 0.0, 6.0, 1.0], [2.0, 3.0]),
            facing(axis, "house", [0.0, 0.0, 4.0, 3.0], [0.0, 1.0]),
            facing(axis, "shed", [1.0, 1.0, 2.0, 2.0], [-3.0, -2.0]),
            facing(axis, "gone", [0.0, 0.0, 9.0, 9.0], [60.0, 61.0]),
        ];
        let lines = dxf(&parts, Some((axis, 50.0)));
        assert_eq!(lines.layers(), ["house", "porch"]);
        lines.layer("porch").assert_rectangle([3.0, 0.0, 6.0, 1.0]);
        lines.layer("house").assert_area(11.0, [0.0, 0.0, 4.0, 3.0]);
        let drawn = svg(&parts, Some((axis, 50.0)), [0.0; 2]);
        assert_eq!((&*drawn.title, drawn.cut().paths.len()), (title, 0));
        let seen = [drawn.on_top(3.5, 0.5), drawn.on_top(1.5, 1.5), drawn.on_top(5.0, 2.0)];
        assert_eq!(seen, [Some("porch"), Some("house"), None]);
    }
}

#[test]
fn glass_and_a_later_flush_face_hide_but_a_void_does_not() {
    let wall = facing(Axis::Z, "wall", [0.0, 0.0, 4.0, 3.0], [0.0, 1.0]);
    let patch = |near| facing(Axis::Z, "patch", [1.0, 1.0, 3.0, 2.0], [0.5, near]);
    for (patch, wall_area) in [(patch(2.0).glass(), 10.0), (patch(2.0).void(), 12.0), (patch(1.0), 10.0)] {
        let lines = dxf(&[wall.clone(), patch], FROM_SOUTH);
        lines.layer("wall").assert_area(wall_area, [0.0, 0.0, 4.0, 3.0]);
        lines.layer("patch").assert_rectangle([1.0, 1.0, 3.0, 2.0]);
    }
}

#[test]
fn faces_that_pass_through_each_other_part_where_they_meet() {
    // The ramp rises from 0 in the south to 2 in the north, and comes out of the water at 1.5.
    let parts = [
        Part::primitive("ramp", Primitive::Ramp, at([1.0, 1.0, -2.0]), &[2.0, 2.0, 4.0]),
        Part::block("water", [0.0, 0.0, -4.0], [2.0, 1.5, 0.0]),
    ];
    let lines = dxf(&parts, Some((Axis::Y, 9.0)));
    lines.layer("ramp").assert_rectangle([0.0, 3.0, 2.0, 4.0]);
    lines.layer("water").assert_rectangle([0.0, 0.0, 2.0, 3.0]);
}

#[test]
fn a_corner_is_drawn_and_the_facets_of_a_column_are_not() {
    let column = dxf(&[Part::primitive("column", Primitive::Cylinder, Frame::WORLD, &[1.0, 4.0])], FROM_SOUTH);
    column.assert_rectangle([-1.0, -2.0, 1.0, 2.0]);
    assert_eq!(column.rings().count(), 1);

    let frame = Frame { axes: DMat3::from_rotation_y(45_f64.to_radians()), ..Frame::WORLD };
    let pier = dxf(&[Part::new("pier", Shape::cuboid(frame, dvec3(1.0, 4.0, 1.0)))], FROM_SOUTH);
    pier.assert_rectangle([-0.5_f64.sqrt(), -2.0, 0.5_f64.sqrt(), 2.0]);
    assert_eq!(pier.rings().count(), 2);
}

#[test]
fn a_fold_is_drawn_if_it_is_sharper_than_the_facets_of_a_circle() {
    // Facets bend by 11.25°.
    for (degrees, surfaces) in [(11.0, 1), (15.0, 1), (19.0, 2)] {
        let rise = f64::to_radians(degrees).tan();
        let ramp = Part::primitive("roof", Primitive::RampFrustum, Frame::WORLD, &[2.0, rise, 3.0, 2.0]);
        let lines = dxf(&[ramp], Some((Axis::Y, 9.0)));
        lines.assert_rectangle([-1.0, -1.5, 1.0, 1.5]);
        assert_eq!(lines.rings().count(), surfaces, "{degrees}");
    }
}

#[test]
fn a_line_is_broken_behind_a_wall_even_along_a_joint() {
    let parts = [
        facing(Axis::Z, "wall", [2.0, 0.0, 3.0, 1.0], [0.0, 1.0]),
        facing(Axis::Z, "wall", [2.0, 1.0, 3.0, 2.0], [0.0, 1.0]),
        Part::edge("joint", [0.0, 1.0, -1.0], [5.0, 1.0, -1.0]),
        Part::edge("front", [0.0, 0.5, 2.0], [5.0, 0.5, 2.0]),
        Part::sheet("canopy", &[[0.0, 1.5, -1.0], [5.0, 1.5, -1.0], [0.0, 1.5, -2.0]]),
    ];
    let lines = dxf(&parts, FROM_SOUTH);
    lines.layer("joint").assert_lines(4.0, [0.0, 1.0, 5.0, 1.0]);
    lines.layer("front").assert_lines(5.0, [0.0, 0.5, 5.0, 0.5]);
    lines.layer("canopy").assert_lines(4.0, [0.0, 1.5, 5.0, 1.5]);
}

#[test]
fn among_many_boxes_each_keeps_the_squares_where_it_is_nearest() {
    // Steps that share no factor scatter the boxes. Each is nearer than those before it, and the first is a backdrop.
    let rectangle = |n: usize| match [n * 7 % 29, n * 11 % 31] {
        _ if n == 0 => [0, 0, 36, 36],
        [left, bottom] => [left, bottom, left + 1 + n % 5, bottom + 1 + n % 3],
    };
    let part = |n| facing(Axis::Z, &format!("b{n}"), rectangle(n).map(|at| at as f64), [-1.0, n as f64 / 9.0]);
    let lines = dxf(&(0..200).map(part).collect::<Vec<_>>(), FROM_SOUTH);
    let mut nearest = [[0; 36]; 36];
    for (n, [left, bottom, right, top]) in (0..200).map(rectangle).enumerate() {
        nearest[bottom..top].iter_mut().for_each(|row| row[left..right].fill(n));
    }
    for n in 0..200 {
        let squares = nearest.as_flattened().iter().filter(|&&own| own == n).count();
        assert_near(lines.layer(&format!("b{n}")).area(), squares as f64, 1e-6);
    }
}

#[test]
fn sheets_alone_hide_each_other_from_the_side_but_not_in_a_plan() {
    let level = |label, y| Part::primitive(label, Primitive::Rect, at([0.0, y, 0.0]), &[2.0, 2.0]);
    let mut parts = vec![level("ground", 0.0), level("lawn", 1.0), Part::block("gone", [10.0; 3], [11.0; 3])];
    assert_eq!(dxf(&parts, Some((Axis::Y, 5.0))).layers(), ["ground", "lawn"]);
    parts.push(Part::block("shed", [2.0; 3], [3.0; 3]));
    assert_eq!(dxf(&parts, Some((Axis::Y, 5.0))).layers(), ["lawn", "shed"]);

    let upright = |label, z| Part::sheet(label, &[[0.0, 0.0, z], [0.0, 1.0, z], [1.0, 0.0, z]]);
    let lines = dxf(&[upright("near", 1.0), upright("far", 0.0)], FROM_SOUTH);
    assert_eq!(lines.layers(), ["near"]);
    lines.assert_area(0.5, [0.0, 0.0, 1.0, 1.0]);
}
