//! Envelopes, roofs by height, verges, pyramids and slanting extrusions.

use std::f64::consts::FRAC_PI_4;

use glam::{DVec2, DVec3, dvec2};
use psm_geometry::planar::Polygon;
use psm_geometry::{Axis, ComponentKind, Division, DivisionAxis, Frame, Pitch, Selector, Shape, Size};
use rand::RngExt;

use crate::outlines::{self, random, rectangle};
use crate::{SEGMENTS, assert_near, enclosed_volume, seeds, solids};

fn lots(count: u64) -> impl Iterator<Item = (String, Polygon, Shape)> {
    let lot = |seed| {
        outlines::awkward(seed).map(|lot| (format!("seed {seed}"), lot.clone(), Shape::polygon(Frame::WORLD, &lot)))
    };
    seeds(count).filter_map(lot)
}

#[test]
fn an_envelope_is_walls_under_the_lower_part_of_a_hipped_roof() {
    for (at, (case, lot, sheet)) in lots(150).enumerate() {
        let (base, rise, angle) =
            ([0.0, 4.0][at % 2], [0.5, 1.0, 1.3, 99.0][at / 2 % 4], [FRAC_PI_4, 1.2, 0.4][at % 3]);
        let (envelope, roof) = (sheet.envelope(base + rise, base, angle).unwrap(), sheet.roof_hip(angle, 0.0).unwrap());
        let division = Division::split(&roof, DivisionAxis::Straight(Axis::Y), &[Size::Fixed(rise)]).unwrap();
        let expected = base * lot.area() + division.pieces(SEGMENTS).unwrap().next().unwrap().shape.volume();
        assert_near(enclosed_volume(&envelope, &case), expected, 1e-4, &case);
        assert_near(envelope.world_bounds().max.y, base + rise.min(roof.size().y), 1e-8, &case);
        assert_near(envelope.world_bounds().min.y, 0.0, 1e-12, &case);
    }
}

#[test]
fn a_roof_by_height_is_the_roof_by_angle_scaled() {
    let kinds: [fn(&Shape, Pitch) -> Shape; 4] = [
        |sheet, pitch| sheet.hip_roof(pitch, 0.2).unwrap(),
        |sheet, pitch| sheet.gable_roof(pitch, 0.2, 0.2, None).unwrap(),
        |sheet, pitch| sheet.shed_roof(pitch).unwrap(),
        |sheet, pitch| sheet.pyramid_roof(pitch, 0.2).unwrap(),
    ];
    for ((case, _, sheet), roof) in lots(100).zip(kinds.iter().cycle()) {
        let [high, steep] = [Pitch::Height(3.0), Pitch::Angle(FRAC_PI_4)].map(|pitch| roof(&sheet, pitch));
        assert_near(high.size().y, 3.0, 1e-12, &case);
        assert_near(enclosed_volume(&high, &case), steep.volume() * 3.0 / steep.size().y, 1e-4, &case);
    }
}

#[test]
fn a_pyramid_is_a_third_of_its_prism() {
    for (case, lot, sheet) in lots(100) {
        let roof = sheet.pyramid_roof(Pitch::Height(6.0), 0.0).unwrap();
        assert_near(enclosed_volume(&roof, &case), 2.0 * lot.area(), 1e-5, &case);
    }
}

#[test]
fn verges_move_the_gables_and_leave_the_slopes_in_their_planes() {
    for (at, (case, _, sheet)) in lots(200).enumerate() {
        let verge = [0.0, 0.1, 0.8, 1.5][at % 4];
        let [moved, plain] = [verge, 0.4].map(|verge| sheet.gable_roof(Pitch::Angle(FRAC_PI_4), 0.4, verge, None));
        let (moved, plain) = (moved.unwrap_or_else(|error| panic!("{case}: {error}")), plain.unwrap());
        assert!((enclosed_volume(&moved, &case) - plain.volume()) * (verge - 0.4) > -1e-4, "{case}");
        let mesh = moved.to_mesh(SEGMENTS);
        for facing in mesh.faces.iter().map(|face| mesh.area_vector(face)).filter(|facing| facing.length() > 1e-2) {
            // Where a verge is united with a slope that is nearly flush with it, a film can stay between them.
            let upward = if verge > 0.4 && facing.normalize().y > -0.9 {
                facing.normalize().y.abs()
            } else {
                facing.normalize().y
            };
            assert!([-1.0, 0.0, FRAC_PI_4.cos()].iter().any(|known| (upward - known).abs() < 1e-4), "{case}: {upward}");
        }
    }
    let house = Shape::polygon(Frame::WORLD, &rectangle(DVec2::ZERO, dvec2(10.0, 6.0)));
    for verge in [0.0, 0.2, 2.0] {
        let roof = house.gable_roof(Pitch::Angle(FRAC_PI_4), 1.0, verge, None).unwrap();
        assert_near(enclosed_volume(&roof, "a house"), 16.0 * (10.0 + 2.0 * verge), 1e-9, "a house");
    }
}

#[test]
fn a_slanting_extrusion_holds_what_the_sheet_shows_that_way_times_its_length() {
    for (seed, (case, lot, _)) in (0..).zip(lots(100)) {
        let random = &mut random(seed);
        let mut sheet = Shape::polygon(solids::turned(random, DVec3::splat(9.0)), &lot);
        sheet.scale(DVec3::new([1.0, -1.0][seed as usize % 2], 1.0, 1.0)).unwrap();
        let (direction, height) = (solids::vector(random, 5.0), random.random_range(-3.0..3.0));
        let (solid, step) = (sheet.extrude_along(height, direction).unwrap(), direction.normalize() * height);
        assert_near(enclosed_volume(&solid, &case), lot.area() * step.dot(sheet.frame.axes.y_axis).abs(), 1e-6, &case);
        assert!(solid.centroid().abs_diff_eq(sheet.centroid() + step / 2.0, 1e-6), "{case}");
    }
}

#[test]
fn the_slopes_of_a_roof_extruded_upward_hold_its_plan_times_the_height() {
    for (seed, lot) in seeds(20).map(|seed| (seed, outlines::star(seed))) {
        let (roof, case) = (Shape::polygon(Frame::WORLD, &lot).roof_hip(0.6, 0.0).unwrap(), &format!("seed {seed}"));
        let faces = roof.components(ComponentKind::Face, true, SEGMENTS).unwrap();
        let slopes: Vec<_> =
            faces.iter().filter(|face| face.selectors.contains(Selector::Aslant)).map(|face| &face.shape).collect();
        let skin = roof.merge_components(&slopes, false, SEGMENTS).unwrap().extrude_along(0.25, DVec3::Y).unwrap();
        assert_near(enclosed_volume(&skin, case), lot.area() * 0.25, 1e-6, case);
    }
}
