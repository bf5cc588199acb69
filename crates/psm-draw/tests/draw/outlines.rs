//! Which joints get a line in a picture.

use image::RgbImage;
use psm_draw::View;
use psm_geometry::{Axis, Primitive};

use crate::parts::{Part, at};
use crate::pictures::{pixels, written};
use crate::with_spec;

fn render(parts: &[Part], cut: Option<(Axis, f64)>, view: View, outlines_parts: bool) -> RgbImage {
    with_spec(parts, cut, |mut spec| {
        (spec.view, spec.size, spec.parts) = (view, (200, 150), outlines_parts);
        written(&spec).0
    })
}

/// How many pixels are plainly darker or lighter in the one than in the other.
fn differences(one: &RgbImage, other: &RgbImage) -> usize {
    one.pixels().zip(other.pixels()).filter(|(one, other)| one[1].abs_diff(other[1]) > 8).count()
}

#[test]
fn a_wall_in_pieces_looks_like_a_whole_one_unless_they_differ() {
    let whole = [Part::block("wall", [0.0; 3], [4.0, 3.0, 1.0])];
    let halves = |left, right| {
        [Part::block(left, [0.0; 3], [1.7, 3.0, 1.0]), Part::block(right, [1.7, 0.0, 0.0], [4.0, 3.0, 1.0])]
    };
    for (view, cut) in [(View::Front, None), (View::Iso, None), (View::Iso, Some((Axis::Y, 2.0)))] {
        let lines =
            |parts: [Part; 2], all| differences(&render(&parts, cut, view, all), &render(&whole, cut, view, all));
        assert!(lines(halves("wall", "wall"), false) <= 2, "{view:?}");
        assert!(lines(halves("wall", "wall"), true) > 50);
        assert!(lines(halves("wall", "pier"), false) > 50);
        assert!(lines(halves("brick", "brick"), false) > 50);
    }
}

#[test]
fn a_slight_step_keeps_its_line() {
    let parts =
        [Part::block("wall", [0.0; 3], [2.0, 3.0, 1.0]), Part::block("wall", [2.0, 0.0, 0.0], [4.0, 3.0, 0.98])];
    assert!(render(&parts, None, View::Front, false) == render(&parts, None, View::Front, true));
}

#[test]
fn the_drums_of_a_column_run_on() {
    let drum = |middle, height| Part::primitive("column", Primitive::Cylinder, at([0.0, middle, 0.0]), &[1.0, height]);
    let (whole, drums) = (render(&[drum(2.0, 4.0)], None, View::Iso, false), [drum(1.0, 2.0), drum(3.0, 2.0)]);
    assert!(differences(&render(&drums, None, View::Iso, false), &whole) <= 2);
    assert!(differences(&render(&drums, None, View::Iso, true), &whole) > 40);
}

#[test]
fn a_cut_sheet_has_a_dark_line_even_edge_on() {
    let slope = Part::sheet("grass", &[[0.0, 50.0, 4.0], [8.0, 52.0, 4.0], [8.0, 52.0, 0.0], [0.0, 50.0, 0.0]]);
    let dark = pixels(&render(&[slope], Some((Axis::Z, 2.0)), View::Front, false), |pixel| pixel[1] < 70);
    assert!(dark.iter().all(|pixel| (pixel.y - pixel.x / 4.0).abs() < 2.0));
    // It spans 88% of the width.
    assert!((-88..88).all(|x| dark.iter().any(|pixel| pixel.x == f64::from(x) + 0.5)));
}
