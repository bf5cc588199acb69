use std::f64::consts::FRAC_PI_4;

use glam::DVec2;
use psm_geometry::planar::Polygon;
use psm_geometry::{Corners, Frame, Selector, Shape};

use crate::outlines::{self, restated};
use crate::{assert_near, enclosed_volume, seeds};

fn sheet(polygon: &Polygon) -> Shape {
    Shape::polygon(Frame::WORLD, polygon)
}

#[test]
fn inset_pieces_add_up_however_the_outline_is_given() {
    for seed in seeds(150) {
        let (polygon, distance) = (outlines::any(seed), [0.3, 0.5, 1.0, 2.5][seed as usize / 5 % 4]);
        for corners in [Corners::Mitred, Corners::Start, Corners::End] {
            let case = format!("seed {seed}, {corners:?}");
            let [first, second] = [polygon.clone(), restated(&polygon, seed)].map(|polygon| {
                let pieces = sheet(&polygon).extrude(2.0).unwrap().inset(distance, corners).unwrap();
                let sum: f64 = pieces.iter().map(|piece| enclosed_volume(&piece.shape, &case)).sum();
                assert_near(sum, 2.0 * polygon.area(), 1e-6 * polygon.area(), &case);
                pieces
                    .iter()
                    .filter(|piece| piece.selectors.contains(Selector::Inside))
                    .map(|piece| piece.shape.volume())
                    .sum::<f64>()
            });
            assert_near(first, second, 1e-6 * polygon.area(), &case);
        }
    }
}

#[test]
fn roofs_are_closed_and_cover_their_outline_however_it_is_given() {
    for seed in seeds(200) {
        let (polygon, case) = (outlines::any(seed), format!("seed {seed}"));
        let [first, second] = [polygon.clone(), restated(&polygon, seed)].map(|polygon| {
            let [hip, gable] =
                [sheet(&polygon).roof_hip(FRAC_PI_4, 0.0), sheet(&polygon).roof_gable(FRAC_PI_4, 0.0, None)]
                    .map(Result::unwrap);
            // Slopes of 45° are √2 times what they cover.
            assert_near(hip.area(), polygon.area() * (1.0 + 2_f64.sqrt()), 1e-5 * polygon.area(), &case);
            let gain = enclosed_volume(&gable, &case) / hip.volume() - 1.0;
            assert!(gain > -1e-6, "{case}: gables take {gain} away");
            enclosed_volume(&hip, &case)
        });
        assert_near(first, second, 1e-6 * first, &case);
    }
}

#[test]
fn a_roof_over_a_court_has_the_volume_of_its_cross_section() {
    let hole = outlines::rectangle(DVec2::splat(4.0), DVec2::new(12.0, 2.0)).outer;
    let court = Polygon::new(outlines::rectangle(DVec2::ZERO, DVec2::new(20.0, 10.0)).outer, vec![hole]).unwrap();
    let (section, ridge) = (4.0 * 2.0 / 2.0, 2.0 * (16.0 + 6.0));
    assert_near(sheet(&court).roof_hip(FRAC_PI_4, 0.0).unwrap().volume(), section * ridge, 1e-9, "court");
}

#[test]
fn broken_outlines_are_refused_with_their_coordinates() {
    let square = outlines::ring(&[(0.0, 0.0), (4.0, 0.0), (4.0, 4.0), (0.0, 4.0)]);
    let crossed = Polygon::new(outlines::ring(&[(0.0, 0.0), (6.0, 6.0), (6.0, 0.0), (0.0, 6.0)]), Vec::new());
    let stray = Polygon::new(square, vec![outlines::ring(&[(7.0, 7.0), (8.0, 7.0), (7.0, 8.0)])]);
    assert!(crossed.unwrap_err().message.contains("3, 3"));
    assert!(stray.unwrap_err().message.contains("7, "));
}
