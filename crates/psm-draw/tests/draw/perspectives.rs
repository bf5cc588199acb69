//! Perspectives, against the pinhole formula.

use glam::{DVec2, DVec3, dvec2, dvec3};
use image::RgbImage;
use psm_geometry::Axis;
use psm_model::Perspective;

use crate::parts::{Part, assert_near};
use crate::pictures::{COLORS, RED_CUT, assert_fills, hue, pixels, written};
use crate::with_spec;

const SIZE: (u32, u32) = (180, 140);
const LENS: f64 = 0.024;
/// In pixels, on a film of 36 mm.
const FOCAL: f64 = 180.0 * 24.0 / 36.0;

fn photograph(parts: &[Part], cut: Option<(Axis, f64)>, eye: [f64; 3], at: [f64; 3]) -> (RgbImage, Vec<String>) {
    with_spec(parts, cut, |mut spec| {
        (spec.size, spec.perspective) = (SIZE, Some(Perspective::new(eye.into(), at.into(), LENS).unwrap()));
        written(&spec)
    })
}

fn of_hue(picture: &RgbImage, channel: usize) -> Vec<DVec2> {
    pixels(picture, |pixel| hue(pixel) == Some(channel))
}

fn centre(pixels: &[DVec2]) -> DVec2 {
    pixels.iter().sum::<DVec2>() / pixels.len() as f64
}

fn marker(place: DVec3, channel: usize) -> Part {
    Part::block("marker", place - 0.3, place + 0.3).colored(COLORS[channel])
}

#[test]
fn size_falls_with_distance() {
    for distance in [5.0, 12.0] {
        let wall = Part::block("wall", [-1.0, 0.0, -1.0], [3.0, 4.0, 0.0]).colored(COLORS[0]);
        let (picture, warnings) = photograph(&[wall], None, [0.0, 1.5, distance], [0.0, 1.5, 0.0]);
        assert_fills(&of_hue(&picture, 0), [-1.0, -1.5, 3.0, 2.5], FOCAL / distance);
        assert_eq!(warnings, [""; 0]);
    }
}

#[test]
fn near_level_the_lens_shifts_and_verticals_stay_upright() {
    let wall = Part::block("wall", [-6.0, 0.0, -1.0], [6.0, 9.0, 0.0]).colored(COLORS[0]);
    let (picture, _) = photograph(&[wall], None, [0.0, 1.0, 12.0], [0.0, 5.0, 0.0]);
    assert_fills(&of_hue(&picture, 0), [-6.0, -5.0, 6.0, 4.0], FOCAL / 12.0);
}

#[test]
fn the_point_looked_at_is_central_at_every_tilt() {
    for degrees in [-70.0_f64, -25.0, -10.0, 15.0, 22.0, 28.0, 45.0] {
        let eye = dvec3(3.0, 20.0, 4.0);
        let at = eye + dvec3(0.6, degrees.to_radians().tan(), -0.8).normalize() * 9.0;
        let (picture, _) = photograph(&[marker(at, 0)], None, eye.into(), at.into());
        assert!(centre(&of_hue(&picture, 0)).length() < 0.7, "{degrees}");
    }
}

#[test]
fn straight_down_or_up_north_is_at_the_top() {
    let parts = [marker(dvec3(0.0, 20.0, -3.0), 0), marker(dvec3(4.0, 20.0, 0.0), 1)];
    for (height, east) in [(30.0, 1.0), (10.0, -1.0)] {
        let (picture, _) = photograph(&parts, None, [0.0, height, 0.0], [0.0, 20.0, 0.0]);
        assert!(centre(&of_hue(&picture, 0)).abs_diff_eq(dvec2(0.0, 3.0) * FOCAL / 10.0, 1.0));
        assert!(centre(&of_hue(&picture, 1)).abs_diff_eq(dvec2(4.0 * east, 0.0) * FOCAL / 10.0, 1.0));
    }
}

#[test]
fn the_horizon_is_at_the_height_of_the_eye() {
    let post = Part::block("post", [0.0; 3], [0.2, 2.0, 0.2]);
    let (picture, _) = photograph(&[post], None, [0.0, 1.6, 10.0], [0.0, 3.6, 0.0]);
    let is_sky = |y: u32| picture[(0, y)][2] > picture[(0, y)][0] + 9;
    assert_near((0..SIZE.1).filter(|&y| is_sky(y)).count() as f64, 70.0 + FOCAL * 2.0 / 10.0, 1.0);
    assert!(picture[(0, 0)][0] + 30 < picture[(0, 90)][0], "the sky is paler towards the horizon");
}

#[test]
fn a_closed_room_is_bright_and_its_void_is_not_in_the_way() {
    let mut parts = vec![Part::block("room", [-3.0; 3], [3.0; 3]).void().colored(COLORS[0])];
    for centre in DVec3::AXES.into_iter().flat_map(|axis| [axis * 6.0, axis * -6.0]) {
        parts.push(Part::block("wall", centre - 3.0, centre + 3.0));
    }
    let (picture, warnings) = photograph(&parts, None, [1.0, 0.0, 2.0], [-3.0, 0.0, -3.0]);
    assert_eq!((of_hue(&picture, 0).len(), warnings.len()), (0, 0));
    assert!(pixels(&picture, |pixel| pixel[1] > 160).len() > picture.len() / 3 * 9 / 10);
}

#[test]
fn a_cut_face_lies_in_its_plane_and_frees_the_eye() {
    let parts = [Part::block("mass", [-2.0, 0.0, -4.0], [2.0, 3.0, 20.0]).colored(COLORS[0])];
    let (picture, warnings) = photograph(&parts, Some((Axis::Z, 2.0)), [0.0, 1.0, 8.0], [0.0, 1.0, 0.0]);
    assert_fills(&pixels(&picture, |pixel| pixel == RED_CUT), [-2.0, -1.0, 2.0, 2.0], FOCAL / 6.0);
    assert_eq!(warnings, [""; 0]);
    assert!(photograph(&parts, None, [0.0, 1.0, 8.0], [0.0, 1.0, 0.0]).1[0].contains("inside the solid `mass`"));
}

#[test]
fn a_sheet_on_a_slab_shows_from_the_feet_to_the_distance_wherever_the_site_is() {
    let picture = |far: f64| {
        let corners = [[-400.0, 5.0], [400.0, 5.0], [400.0, -500.0], [-400.0, -500.0]];
        let parts = [
            Part::sheet("lawn", &corners.map(|[x, z]| [x, 0.25, z])).colored(COLORS[1]),
            Part::block("slab", [-400.0, 0.0, -500.0], [400.0, 0.25, 5.0]).colored(COLORS[0]),
        ];
        let moved = parts.map(|mut part| {
            part.shape.frame.origin += dvec3(far, 0.0, far);
            part
        });
        photograph(&moved, None, [far, 1.75, far], [far, 1.75, far - 1.0]).0
    };
    let near = picture(0.0);
    assert_eq!(of_hue(&near, 0), []);
    // Acne would be specks of shadow.
    assert!((73..SIZE.1).all(|y| (0..SIZE.0).all(|x| near[(x, y)][1] > 245)));
    assert!(near == picture(5e6));
}

#[test]
fn a_texture_is_sharp_nearby_and_its_mean_far_away() {
    let picture = |distance: f64| {
        let wall = Part::block("wall", [-400.0, -400.0, -1.0], [400.0, 400.0, 0.0]).textured();
        photograph(&[wall], None, [1.0, 0.0, distance], [1.0, 0.0, 0.0]).0
    };
    let near = picture(4.0);
    // Each half of the picture is one metre wide, which is 30 pixels.
    assert_eq!([75, 105, 135].map(|x| hue(near[(x, 70)].0)), [Some(0), Some(2), Some(0)]);
    assert!(picture(400.0).pixels().all(|pixel| pixel[0].abs_diff(pixel[2]) < 20));
}

#[test]
fn an_edge_keeps_its_width_into_the_distance() {
    let wire = Part::edge("wire", [1.0, 0.0, 0.0], [1.0, 0.0, -300.0]).colored(COLORS[0]);
    let (picture, _) = photograph(&[wire], None, [0.0; 3], [0.0, 0.0, -1.0]);
    for x in [10.5, 40.5, 80.5] {
        let width = pixels(&picture, |pixel| pixel[1] < 130).iter().filter(|pixel| pixel.x == x).count();
        assert!((2..=4).contains(&width), "{width} at {x}");
    }
}
