//! PNGs of parts in pure red, green and blue.

use glam::{DMat3, DVec2, DVec3, dvec2, dvec3};
use image::RgbImage;
use psm_draw::{ExportSpec, View, write_png};
use psm_geometry::{Axis, Frame, Primitive, Shape};

use crate::parts::{Part, assert_near, at, disc_area, orientations};
use crate::{SEGMENTS, facing, on_paper, with_spec};

/// Wider than a tile.
const SIZE: (u32, u32) = (120, 90);
pub const COLORS: [[f32; 3]; 3] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
const VIEWS: [(Axis, View); 3] = [(Axis::X, View::Right), (Axis::Y, View::Top), (Axis::Z, View::Front)];

/// A cut face has a fifth of its colour's light, whatever the sun does: 124 in sRGB.
pub const RED_CUT: [u8; 3] = [124, 0, 0];

fn render(parts: &[Part], cut: Option<(Axis, f64)>, view: View) -> RgbImage {
    with_spec(parts, cut, |mut spec| {
        (spec.view, spec.size) = (view, SIZE);
        written(&spec).0
    })
}

/// With its warnings.
pub fn written(spec: &ExportSpec) -> (RgbImage, Vec<String>) {
    let mut png = Vec::new();
    let warnings = write_png(spec, &mut png).unwrap();
    let picture = image::load_from_memory(&png).unwrap().into_rgb8();
    assert_eq!(picture.dimensions(), spec.size);
    (picture, warnings)
}

/// The channel that stands out, if one does.
pub fn hue(pixel: [u8; 3]) -> Option<usize> {
    (0..3).find(|&own| (0..3).all(|other| other == own || pixel[own] > pixel[other].saturating_add(25)))
}

/// The centres of such pixels, from the centre of the picture, with y up.
pub fn pixels(picture: &RgbImage, is_wanted: impl Fn([u8; 3]) -> bool) -> Vec<DVec2> {
    let centre = dvec2(picture.width().into(), picture.height().into()) / 2.0;
    let wanted = picture.enumerate_pixels().filter(|(.., pixel)| is_wanted(pixel.0));
    wanted.map(|(x, y, _)| (dvec2(x.into(), y.into()) + 0.5 - centre) * dvec2(1.0, -1.0)).collect()
}

/// Pixels to the metre, for a model that takes 88% of the picture.
fn scale(width: f64, height: f64) -> f64 {
    0.88 * (f64::from(SIZE.0) / width).min(f64::from(SIZE.1) / height)
}

/// Outlines take up to a pixel and a half from each side.
#[track_caller]
pub fn assert_fills(pixels: &[DVec2], [left, bottom, right, top]: [f64; 4], scale: f64) {
    let low = pixels.iter().copied().fold(DVec2::INFINITY, DVec2::min) - 0.5;
    let high = pixels.iter().copied().fold(DVec2::NEG_INFINITY, DVec2::max) + 0.5;
    let expected = [dvec2(left, bottom) * scale, dvec2(right, top) * scale];
    assert!(low.abs_diff_eq(expected[0], 1.5) && high.abs_diff_eq(expected[1], 1.5), "{low} {high} {expected:?}");
    assert!(pixels.len() as f64 >= (high - low - 2.0).element_product());
}

#[test]
fn no_view_is_mirrored() {
    let arm = |axis: usize| {
        let (centre, half) = (DVec3::AXES[axis] * 3.0, DVec3::splat(0.5));
        Part::block("arm", centre - half, centre + half).colored(COLORS[axis])
    };
    let parts = [arm(0), arm(1), arm(2)];
    // Where one metre along x, y and z goes in the picture.
    let (across, down) = (0.5_f64.sqrt(), 6_f64.sqrt().recip());
    let corner = [dvec2(across, -down), dvec2(0.0, 2.0 * down), dvec2(-across, -down)];
    let mut cases = VIEWS.map(|(axis, view)| (view, DVec3::AXES.map(|unit| on_paper(axis, unit)))).to_vec();
    cases.push((View::Iso, corner));
    cases.push((View::Angles { azimuth: 180.0, elevation: 0.0 }, [DVec2::NEG_X, DVec2::Y, DVec2::ZERO]));
    cases.push((View::Angles { azimuth: 0.0, elevation: -90.0 }, [DVec2::X, DVec2::ZERO, DVec2::Y]));
    for (view, images) in cases {
        let picture = render(&parts, None, view);
        let centres = [0, 1, 2].map(|own| {
            let pixels = pixels(&picture, |pixel| hue(pixel) == Some(own));
            pixels.iter().sum::<DVec2>() / pixels.len() as f64
        });
        for other in [1, 2] {
            let (found, expected) = (centres[other] - centres[0], images[other] - images[0]);
            assert!(found.normalize().abs_diff_eq(expected.normalize(), 0.03), "{view:?}: {found} for {expected}");
        }
    }
}

#[test]
fn a_cut_face_lies_where_it_should_before_what_is_kept() {
    for (axis, view) in VIEWS {
        let parts = [
            facing(axis, "wall", [-3.0, -1.0, 0.0, 2.0], [0.0, 2.0]).colored(COLORS[0]),
            facing(axis, "kept", [1.0, -2.0, 3.0, 0.0], [-2.0, 0.5]).colored(COLORS[1]),
            facing(axis, "gone", [-9.0, -9.0, 5.0, 5.0], [1.5, 3.0]).colored(COLORS[2]),
        ];
        let picture = render(&parts, Some((axis, 1.0)), view);
        assert_fills(&pixels(&picture, |pixel| pixel == RED_CUT), [-3.0, -1.0, 0.0, 2.0], scale(6.0, 4.0));
        assert_fills(&pixels(&picture, |pixel| hue(pixel) == Some(1)), [1.0, -2.0, 3.0, 0.0], scale(6.0, 4.0));
        assert_eq!(pixels(&picture, |pixel| hue(pixel) == Some(2) || pixel == [0, 124, 0]), []);
    }
}

#[test]
fn seen_from_the_side_the_nearer_part_is_gone_and_no_cut_face_shows() {
    let parts = [Part::block("beam", [-2.0, -1.0, 0.0], [10.0, 1.0, 1.0]).colored(COLORS[0])];
    for view in [View::Front, View::Angles { azimuth: 180.0, elevation: 0.0 }] {
        let picture = render(&parts, Some((Axis::X, 2.0)), view);
        assert_fills(&pixels(&picture, |pixel| hue(pixel) == Some(0)), [-2.0, -1.0, 2.0, 1.0], scale(4.0, 2.0));
        assert_eq!(pixels(&picture, |pixel| pixel == RED_CUT), []);
    }
    let from_behind = render(&parts, Some((Axis::X, 2.0)), View::Angles { azimuth: -90.0, elevation: 0.0 });
    assert_fills(&pixels(&from_behind, |pixel| hue(pixel) == Some(0)), [-0.5, -1.0, 0.5, 1.0], scale(1.0, 2.0));
    assert_eq!(pixels(&from_behind, |pixel| pixel == RED_CUT), []);
}

#[test]
fn a_cut_ring_shows_the_floor_through_its_hole_even_if_mirrored() {
    for axes in [DMat3::IDENTITY, orientations()[2]] {
        let parts = [
            Part::primitive("well", Primitive::Ring, Frame { axes, ..at([0.0, 1.0, 0.0]) }, &[1.0, 2.0, 2.0])
                .colored(COLORS[0]),
            Part::block("floor", [-2.0, -1.0, -2.0], [2.0, 0.0, 2.0]).colored(COLORS[1]),
        ];
        let (picture, scale) = (render(&parts, Some((Axis::Y, 0.5)), View::Top), scale(4.0, 4.0));
        let cut = pixels(&picture, |pixel| pixel == RED_CUT);
        assert!(cut.iter().all(|pixel| (scale..2.0 * scale).contains(&pixel.length())));
        let (inner, outer) = (scale + 1.5, 2.0 * scale - 1.5);
        assert!(cut.len() as f64 > disc_area(outer, SEGMENTS) - disc_area(inner, SEGMENTS));
        assert_eq!(hue(picture[(SIZE.0 / 2, SIZE.1 / 2)].0), Some(1));
    }
}

#[test]
fn a_cut_on_a_joint_goes_through_the_part_that_is_left() {
    for (axis, view) in VIEWS {
        let parts = [
            facing(axis, "lower", [-2.0, -1.0, 2.0, 1.0], [-1.0, 0.3]).colored(COLORS[0]),
            facing(axis, "upper", [-1.0, -1.0, 1.0, 1.0], [0.3, 1.0]).colored(COLORS[2]),
        ];
        let picture = render(&parts, Some((axis, 0.3)), view);
        assert_fills(&pixels(&picture, |pixel| pixel == RED_CUT), [-2.0, -1.0, 2.0, 1.0], scale(4.0, 2.0));
        assert_eq!(pixels(&picture, |pixel| hue(pixel) == Some(2)), []);
    }
}

#[test]
fn a_model_far_from_the_origin_is_cut_as_finely() {
    let picture = |far: f64| {
        let cone = Part::primitive("spire", Primitive::Cone, at([far; 3]), &[2.0, 4.0]).colored(COLORS[0]);
        render(&[cone], Some((Axis::Y, far + 0.25)), View::Top)
    };
    let (cut, radius) = (pixels(&picture(5e6), |pixel| pixel == RED_CUT), 0.875 * scale(4.0, 4.0));
    assert_near(cut.iter().map(|pixel| pixel.length()).fold(0.0, f64::max), radius - 1.0, 1.0);
    assert!(picture(5e6) == picture(0.0));
}

#[test]
fn a_box_looks_the_same_as_its_triangles() {
    for axes in orientations() {
        let frame = Frame { axes, ..Frame::WORLD };
        let exact = Shape::cuboid(frame, dvec3(3.0, 2.0, 1.0));
        let faceted = Shape::from_mesh(frame, exact.to_mesh(SEGMENTS));
        let [one, other] = [exact, faceted]
            .map(|shape| render(&[Part::new("box", shape).colored(COLORS[0])], Some((Axis::X, 0.7)), View::Iso));
        assert!(pixels(&one, |pixel| pixel == RED_CUT).len() > 100);
        // A ray that grazes an edge may fall on either side.
        let differing = one.iter().zip(other.iter()).filter(|(one, other)| one.abs_diff(**other) > 4).count();
        assert!(differing < one.len() / 200, "{differing}");
    }
}

#[test]
fn among_many_boxes_each_ray_finds_the_nearest() {
    let color = |column: i32, row: i32, depth: i32| (column * column + 2 * row + depth).rem_euclid(3) as usize;
    let cells = || (-6..6).flat_map(|column| (-4..4).map(move |row| (column, row)));
    let stack = |(column, row): (i32, i32)| {
        (0..3).map(move |depth| {
            let low = dvec3(column.into(), row.into(), (-depth).into());
            Part::block("brick", low, low + 1.0).colored(COLORS[color(column, row, depth)])
        })
    };
    let picture = render(&cells().flat_map(stack).collect::<Vec<_>>(), None, View::Front);
    for (column, row) in cells() {
        let offset = (dvec2(column.into(), row.into()) + 0.5) * scale(12.0, 8.0);
        let pixel = picture[((60.0 + offset.x) as u32, (45.0 - offset.y) as u32)];
        assert_eq!(hue(pixel.0), Some(color(column, row, 0)), "{column} {row}");
    }
}

#[test]
fn a_texture_lies_at_its_true_size_and_reads_from_left_to_right() {
    let picture = render(&[Part::block("wall", [0.0; 3], [2.0, 1.0, 1.0]).textured()], None, View::Front);
    assert_fills(&pixels(&picture, |pixel| hue(pixel) == Some(0)), [-1.0, -0.5, 0.0, 0.5], scale(2.0, 1.0));
    assert_fills(&pixels(&picture, |pixel| hue(pixel) == Some(2)), [0.0, -0.5, 1.0, 0.5], scale(2.0, 1.0));
}

#[test]
fn terrain_gets_no_level_ground_line() {
    let has_line = |foot: f64| {
        let slope = Part::sheet("grass", &[[0.0, foot, 4.0], [8.0, foot + 3.0, 4.0], [8.0, foot + 4.0, 0.0]]);
        let picture = render(&[slope], None, View::Front);
        (0..SIZE.1).any(|y| picture.get_pixel(0, y) != picture.get_pixel(0, 0))
    };
    assert_eq!([-3.0, 0.0, 40.0].map(has_line), [true, true, false]);
}
