//! The chosen sun, and the edges of its shadows.

use glam::{DVec2, dvec2};
use image::RgbImage;
use psm_draw::{Sunlight, View};

use crate::parts::{Part, assert_near};
use crate::pictures::{COLORS, hue, pixels, written};
use crate::with_spec;

/// The angle that the sun's disc spans.
const SUN_WIDTH: f64 = 0.0093;

/// A red post, one metre square, from above.
fn study(height: f64, sun: Sunlight, size: (u32, u32)) -> RgbImage {
    let post = Part::block("post", [-0.5, 0.0, -0.5], [0.5, height, 0.5]).colored(COLORS[0]);
    with_spec(&[post], None, |mut spec| {
        (spec.view, spec.sun, spec.size) = (View::Top, sun, size);
        written(&spec).0
    })
}

/// Shade is bluish, and about half way is this dark.
fn is_shadow([red, _, blue]: [u8; 3]) -> bool {
    red < 222 && blue > red + 3 && red > 120
}

#[test]
fn a_post_casts_its_shadow_away_from_the_sun_and_all_of_it_is_in_the_picture() {
    for (azimuth, altitude) in [(180.0_f64, 45.0_f64), (220.0, 35.0), (100.0, 15.0), (-30.0, 60.0)] {
        let picture = study(6.0, Sunlight::Angles { azimuth, altitude }, (300, 300));
        let away = -dvec2(azimuth.to_radians().sin(), azimuth.to_radians().cos());
        let reach = away * 6.0 / altitude.to_radians().tan();
        let scale = 0.88 * 300.0 / (reach.abs() + 1.0).max_element();
        let top = pixels(&picture, |pixel| hue(pixel) == Some(0));
        let foot = top.iter().sum::<DVec2>() / top.len() as f64;
        assert!(foot.abs_diff_eq(-reach / 2.0 * scale, 1.0), "{foot}");

        let shadow: Vec<_> = pixels(&picture, is_shadow).iter().map(|&pixel| (pixel - foot) / scale).collect();
        let corner = away.abs().element_sum() / 2.0;
        let farthest = |direction: DVec2| shadow.iter().map(|point| point.dot(direction)).fold(0.0, f64::max);
        assert_near(farthest(away), reach.length() + corner, 0.02 * reach.length());
        assert_near(farthest(away.perp()), corner, 0.1);
        assert_near(farthest(-away.perp()), corner, 0.1);
    }
}

#[test]
fn without_a_sun_there_is_no_shadow_and_no_gloom() {
    let far_shade = |sun| {
        let picture = study(1.0, sun, (300, 100));
        assert!(picture[(150, 50)][0] > 240);
        pixels(&picture, is_shadow).len()
    };
    assert!(far_shade(Sunlight::Studio) > 500);
    assert_eq!(far_shade(Sunlight::Off), 0);
}

#[test]
fn a_wide_penumbra_fades_without_steps() {
    // A wall to the south, whose shadow ends in a band across the picture.
    let (height, altitude) = (10.0, 8.0_f64.to_radians());
    let wall = Part::block("wall", [-1.0, 0.0, 0.0], [1.0, height, 0.01]);
    let picture = with_spec(&[wall], None, |mut spec| {
        (spec.view, spec.size) = (View::Top, (60, 2000));
        spec.sun = Sunlight::Angles { azimuth: 180.0, altitude: altitude.to_degrees() };
        written(&spec).0
    });
    let scale = 0.88 * 2000.0 / (height / altitude.tan());
    let width = SUN_WIDTH * height / altitude.sin().powi(2) * scale;
    let row = |y: u32| (26..34).map(|x| f64::from(picture[(x, y)][0])).sum::<f64>() / 8.0;
    let rows: Vec<_> = (0..300).map(row).collect();
    let contrast = rows[0] - rows[299];
    assert!(contrast > 40.0);
    // A disc gives 1.27 times the mean slope in the middle, and 2% of its light in the outer 5% of its width.
    assert!(rows.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 1.27 * contrast / width + 1.5), "{rows:?}");
    let fading = rows.iter().filter(|&&light| light < rows[0] - 0.02 * contrast && light > rows[299] + 0.02 * contrast);
    assert_near(fading.count() as f64, 0.9 * width, 0.1 * width);
}

#[test]
fn the_shadow_of_a_mast_thinner_than_a_pixel_is_hardly_broken() {
    let mast = Part::block("mast", [0.0; 3], [0.1, 30.0, 0.1]);
    let picture = with_spec(&[mast], None, |mut spec| {
        (spec.view, spec.size, spec.sun) = (View::Top, (300, 40), Sunlight::Angles { azimuth: 268.0, altitude: 25.0 });
        written(&spec).0
    });
    let broken = (40..270).filter(|&x| (0..40).all(|y| picture[(x, y)][0] + 2 > picture[(x, 0)][0])).count();
    assert!(broken < 12, "{broken}");
}
