//! Drawings whose plane meets a solid.

use glam::{DMat3, DQuat, DVec3, dvec3};
use psm_draw::extent_if_cut_away;
use psm_geometry::{Axis, Frame, Interval, Primitive, Shape};

use crate::paper::{dxf, read_svg, svg, svg_text};
use crate::parts::{Part, assert_near, at, disc_area};
use crate::{SEGMENTS, facing, with_spec};

#[test]
fn a_section_looks_back_along_its_axis_and_takes_away_what_is_nearer() {
    let parts = [
        Part::block("wall", [0.0, 0.5, -1.0], [2.0, 3.5, 4.0]),
        Part::block("kept", [-3.0; 3], [-2.0; 3]),
        Part::block("gone", [5.0; 3], [6.0; 3]),
    ];
    let cases = [
        (Axis::X, "Section at x = 1 m, looking west", [-4.0, 0.5, 1.0, 3.5], [2.0, -3.0, 3.0, -2.0], [-4.0, -3.0]),
        (Axis::Y, "Plan, cut at y = 1 m", [0.0, -4.0, 2.0, 1.0], [-3.0, 2.0, -2.0, 3.0], [-3.0, -4.0]),
        (Axis::Z, "Section at z = 1 m, looking north", [0.0, 0.5, 2.0, 3.5], [-3.0, -3.0, -2.0, -2.0], [-3.0, -3.0]),
    ];
    for (axis, title, wall, kept, corner) in cases {
        let (dxf, svg) = (dxf(&parts, Some((axis, 1.0))), svg(&parts, Some((axis, 1.0)), corner));
        assert_eq!((dxf.layers(), svg.layers(), &*svg.title), (vec!["wall"], vec!["kept", "wall"], title));
        dxf.assert_rectangle(wall);
        svg.cut().assert_rectangle(wall);
        svg.beyond().assert_rectangle(kept);
    }
}

#[test]
fn a_cube_on_its_corner_gives_triangles_and_a_hexagon() {
    let (side, root) = (2.0, 3_f64.sqrt());
    for (axis, mirror) in [(Axis::X, 1.0), (Axis::Y, -1.0), (Axis::Z, 1.0)] {
        let turn = DMat3::from_quat(DQuat::from_rotation_arc(DVec3::ONE.normalize(), axis.unit()));
        let frame = Frame { origin: DVec3::splat(10.0), axes: turn * mirror };
        let parts = [Part::new("cube", Shape::cuboid(frame, DVec3::splat(side)))];
        let (triangle, hexagon) = (1.5 * root * 0.5 * 0.5, 0.75 * root * side * side);
        // The position, the area that is cut, and all that is seen: at the most the cube's shadow.
        let cases = [(10.5 - root, triangle, triangle), (9.5 + root, triangle, root * side * side)];
        for (position, cut, seen) in cases {
            assert_near(dxf(&parts, Some((axis, position))).area(), cut, 1e-7);
            let svg = svg(&parts, Some((axis, position)), [0.0; 2]);
            assert_near(svg.cut().area(), cut, 1e-3);
            assert_near(svg.area(), seen, 1e-3);
        }
        assert_near(dxf(&parts, Some((axis, 10.0))).area(), hexagon, 1e-7);
    }
}

#[test]
fn a_turned_wall_is_cut_aslant_where_the_plane_crosses_it() {
    // It runs to the north-east, so 1 m east of its centre it is 1 m north.
    let frame = Frame { origin: dvec3(0.0, 1.5, 0.0), axes: DMat3::from_rotation_y(45_f64.to_radians()) };
    let parts = [Part::new("wall", Shape::cuboid(frame, dvec3(8.0, 3.0, 0.5)))];
    let half = 0.25 * 2_f64.sqrt();
    dxf(&parts, Some((Axis::X, 1.0))).assert_rectangle([1.0 - half, 0.0, 1.0 + half, 3.0]);
    dxf(&parts, Some((Axis::Z, 1.0))).assert_rectangle([-1.0 - half, 0.0, -1.0 + half, 3.0]);
}

#[test]
fn a_ring_keeps_its_hole_in_plan_and_has_two_walls_in_section() {
    let parts = [Part::primitive("well", Primitive::Ring, at([5.0, 1.5, -7.0]), &[1.0, 2.0, 3.0])];
    let plan = Some((Axis::Y, 1.0));
    let drawn = svg(&parts, plan, [3.0, 5.0]);
    assert_eq!([drawn.on_top(5.0, 7.0), drawn.on_top(6.5, 7.1)], [None, Some("well")]);
    for paper in [dxf(&parts, plan), drawn.cut()] {
        paper.assert_area(disc_area(2.0, SEGMENTS) - disc_area(1.0, SEGMENTS), [3.0, 5.0, 7.0, 9.0]);
        assert_eq!(paper.rings().count(), 2);
    }
    let section = Some((Axis::Z, -7.0));
    let drawn = svg(&parts, section, [3.0, 0.0]);
    for paper in [dxf(&parts, section), drawn.cut()] {
        paper.assert_area(6.0, [3.0, 0.0, 7.0, 3.0]);
        assert_eq!(paper.rings().count(), 2);
    }
    // The far side of the hole is one surface, without its facets.
    drawn.beyond().assert_rectangle([4.0, 0.0, 6.0, 3.0]);
    assert_eq!(drawn.beyond().rings().count(), 1);
}

#[test]
fn a_cone_is_cut_at_its_own_width_with_its_flank_beyond() {
    let parts = [Part::primitive("spire", Primitive::Cone, at([0.0, 2.0, 0.0]), &[2.0, 4.0])];
    let (cut, base) = (disc_area(0.5, SEGMENTS), disc_area(2.0, SEGMENTS));
    let drawn = svg(&parts, Some((Axis::Y, 3.0)), [-2.0; 2]);
    dxf(&parts, Some((Axis::Y, 3.0))).assert_area(cut, [-0.5, -0.5, 0.5, 0.5]);
    drawn.cut().assert_area(cut, [-0.5, -0.5, 0.5, 0.5]);
    drawn.beyond().assert_area(base - cut, [-2.0, -2.0, 2.0, 2.0]);
    dxf(&parts, Some((Axis::X, 0.0))).assert_area(8.0, [-2.0, 0.0, 2.0, 4.0]);
}

#[test]
fn a_cut_on_a_joint_goes_through_the_part_that_is_left() {
    for (axis, joint) in [(Axis::X, 0.3), (Axis::Y, 0.1 + 0.2), (Axis::Z, 0.3 - 1e-13)] {
        let parts = [
            facing(axis, "lower", [0.0, 0.0, 3.0, 1.0], [-1.0, joint]),
            facing(axis, "upper", [0.0, 0.0, 1.0, 2.0], [joint, 1.0]),
        ];
        let drawn = svg(&parts, Some((axis, 0.3)), [0.0; 2]);
        assert_eq!(drawn.paths.len(), 1);
        for paper in [dxf(&parts, Some((axis, 0.3))), drawn.cut()] {
            assert_eq!(paper.layers(), ["lower"]);
            paper.assert_rectangle([0.0, 0.0, 3.0, 1.0]);
        }
        assert_eq!(dxf(&parts, Some((axis, 0.30001))).layers(), ["upper"]);
    }
}

#[test]
fn a_sheet_is_cut_as_a_line_and_the_ground_is_outlined_only_in_plan() {
    let level = |label, y| Part::primitive(label, Primitive::Rect, at([0.0, y, 0.0]), &[8.0, 6.0]);
    let parts = [
        Part::block("post", [-0.5, 0.0, -0.5], [0.5, 3.0, 0.5]),
        level("ground", 0.0),
        level("ceiling", 3.0),
        Part::sheet("gable", &[[-2.0, 0.0, -2.0], [2.0, 0.0, -2.0], [0.0, 4.0, -2.0]]),
    ];
    let plan = dxf(&parts, Some((Axis::Y, 1.0)));
    assert_eq!(plan.layers(), ["gable", "ground", "post"]);
    plan.layer("gable").assert_lines(3.0, [-1.5, 2.0, 1.5, 2.0]);
    plan.layer("ground").assert_rectangle([-4.0, -3.0, 4.0, 3.0]);
    let section = dxf(&parts, Some((Axis::Z, 0.0)));
    assert_eq!(section.layers(), ["ceiling", "ground", "post"]);
    section.layer("ceiling").assert_lines(8.0, [-4.0, 3.0, 4.0, 3.0]);
    let drawn = read_svg(&svg_text(&parts, Some((Axis::Y, 1.0))), true, [-4.0, -3.0]);
    drawn.layer("gable").assert_lines(3.0, [-1.5, 2.0, 1.5, 2.0]);
}

#[test]
fn a_sheet_in_the_plane_stays_whole_and_a_void_is_not_filled_as_cut() {
    let parts = [
        Part::block("room", [0.0; 3], [2.0; 3]).void(),
        Part::primitive("shelf", Primitive::Rect, at([4.0, 1.0, 1.0]), &[2.0, 2.0]),
    ];
    let drawn = svg(&parts, Some((Axis::Y, 1.0)), [0.0, -2.0]);
    assert_eq!(drawn.cut().paths.len(), 0);
    for paper in [dxf(&parts, Some((Axis::Y, 1.0))), drawn] {
        paper.layer("room").assert_rectangle([0.0, -2.0, 2.0, 0.0]);
        paper.layer("shelf").assert_rectangle([3.0, -2.0, 5.0, 0.0]);
    }
}

#[test]
fn an_edge_is_drawn_as_far_as_the_cut_leaves_it() {
    let parts = [
        Part::block("post", [0.0; 3], [1.0, 3.0, 1.0]),
        Part::edge("rail", [1.0, 0.0, 0.0], [4.0, 0.5, 0.0]),
        Part::edge("stay", [1.0, 3.0, 1.0], [4.0, 0.0, 1.0]),
    ];
    let drawn = read_svg(&svg_text(&parts, Some((Axis::Y, 1.0))), true, [0.0, -1.0]);
    for paper in [dxf(&parts, Some((Axis::Y, 1.0))), drawn] {
        paper.layer("rail").assert_lines(3.0, [1.0, 0.0, 4.0, 0.0]);
        paper.layer("stay").assert_lines(1.0, [3.0, -1.0, 4.0, -1.0]);
    }
}

#[test]
fn a_plane_that_only_touches_an_edge_cuts_nothing() {
    let parts = [Part::primitive("ramp", Primitive::Ramp, at([0.0, 1.0, 0.0]), &[2.0, 2.0, 4.0])];
    let drawn = svg(&parts, Some((Axis::Y, 2.0)), [-1.0, -2.0]);
    assert_eq!(drawn.cut().paths.len(), 0);
    drawn.assert_rectangle([-1.0, -2.0, 1.0, 2.0]);
}

#[test]
fn a_cut_that_leaves_nothing_tells_the_extent_of_the_model() {
    let parts = [Part::block("a", [1.0, 2.0, 3.0], [4.0; 3]), Part::block("b", [5.0; 3], [6.0, 7.0, 8.0])];
    let extent = |parts: &[Part], cut| with_spec(parts, cut, |spec| extent_if_cut_away(&spec));
    for (axis, from, to) in [(Axis::X, 1.0, 6.0), (Axis::Y, 2.0, 7.0), (Axis::Z, 3.0, 8.0)] {
        for position in [-9.0, from, from + 1e-13] {
            assert_eq!(extent(&parts, Some((axis, position))), Some(Interval::new(from, to)));
            assert_eq!(dxf(&parts, Some((axis, position))).paths.len(), 0);
        }
        assert_eq!([from + 0.001, 99.0].map(|position| extent(&parts, Some((axis, position)))), [None; 2]);
    }
    assert_eq!([extent(&parts, None), extent(&[], Some((Axis::Y, 0.0)))], [None; 2]);
    let ground = [Part::primitive("ground", Primitive::Rect, at([0.0, 5.0, 0.0]), &[1.0, 1.0])];
    assert_eq!(extent(&ground, Some((Axis::Y, 5.0))), None);
}
