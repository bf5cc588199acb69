//! Pictures that are coloured by a label or a material.

use image::RgbImage;
use psm_draw::{Sunlight, View};
use psm_geometry::Axis;

use crate::parts::Part;
use crate::pictures::{pixels, written};
use crate::with_spec;

/// The first two of Okabe and Ito's colours, and 86% grey.
const BLUE: [u8; 3] = [0x00, 0x72, 0xb2];
const ORANGE: [u8; 3] = [0xe6, 0x9f, 0x00];
const GREY: [u8; 3] = [219; 3];

fn render(parts: &[Part], cut: Option<(Axis, f64)>, view: View, sun: Sunlight) -> RgbImage {
    with_spec(parts, cut, |mut spec| {
        (spec.view, spec.size, spec.sun, spec.color_by) = (view, (200, 100), sun, Some("material"));
        written(&spec).0
    })
}

fn of(material: &str, mut part: Part) -> Part {
    part.appearance.material = Some(material.into());
    part
}

fn row() -> [Part; 3] {
    let block = |x: f64| Part::block("block", [x, 0.0, 0.0], [x + 1.0, 1.0, 1.0]);
    [of("ash", block(0.0).textured()), of("birch", block(1.0).glass()), block(2.0).colored([1.0, 0.0, 0.0])]
}

#[test]
fn faces_and_cuts_have_the_colours_of_the_legend_in_the_room_that_it_leaves() {
    // The model takes 88% of 170 pixels.
    let side = 0.88 * 170.0 / 3.0;
    for (view, cut) in [(View::Top, None), (View::Front, None), (View::Top, Some((Axis::Y, 0.5)))] {
        let picture = render(&row(), cut, view, Sunlight::Studio);
        let expected = [(BLUE, -1.0), (ORANGE, 0.0), (GREY, 1.0)];
        for (color, place) in expected.into_iter().take(if cut.is_some() { 2 } else { 3 }) {
            let mut found = pixels(&picture, |pixel| pixel == color);
            found.retain(|pixel| (pixel.x + 15.0 - place * side).abs().max(pixel.y.abs()) < side / 2.0);
            assert!(found.len() as f64 > (side - 3.0).powi(2), "{view:?} {color:?}");
        }
    }
}

#[test]
fn no_side_strays_far_from_its_colour_and_the_sun_changes_no_framing() {
    let parts = [of("ash", Part::block("tower", [0.0; 3], [1.0, 3.0, 1.0]))];
    let picture = render(&parts, None, View::Iso, Sunlight::Angles { azimuth: 270.0, altitude: 10.0 });
    let colored = pixels(&picture, |pixel| pixel[0] < 5);
    let true_enough = pixels(&picture, |pixel| pixel[0] < 5 && (0xb2 * 9 / 10..=0xb2).contains(&u32::from(pixel[2])));
    assert!(colored.len() > 2000 && true_enough.len() > colored.len() * 8 / 10);
    assert!((0..100).all(|y| (115..170).all(|x| picture[(x, y)] == picture[(0, 0)])), "there is no shadow");
}

#[test]
fn a_wall_that_a_coloured_room_overlaps_stays_in_the_plan() {
    let wall = Part::block("wall", [1.0, 0.0, 0.0], [2.0, 2.0, 1.0]);
    let parts = [wall, of("air", Part::block("room", [0.0; 3], [3.0, 2.0, 1.0]).void())];
    let picture = render(&parts, Some((Axis::Y, 1.0)), View::Top, Sunlight::Studio);
    assert_eq!([35, 85, 135].map(|x| picture[(x, 50)].0 == BLUE), [true, false, true]);
}
