use glam::DVec2;
use psm_geometry::planar::Polygon;
use psm_site::{ParcelRules, Parcels, Site, parcels};

use crate::plain::{Segment, assert_near, contains, point_distance, shared_length};
use crate::sites;

fn lined(site: &Site, on_street: &[Segment], frontage: f64, min_area: f64) -> Parcels {
    parcels(site, on_street, &ParcelRules::new(frontage, 25.0, min_area).unwrap(), &|| false).unwrap()
}

fn all_edges(site: &Site) -> Vec<Segment> {
    site.parts().iter().flat_map(Polygon::edges).collect()
}

#[track_caller]
fn assert_lots(made: &Parcels, expected: &[(usize, f64)]) {
    let mut areas = made.lots.iter().map(|lot| lot.polygon.area());
    for &(count, area) in expected {
        (0..count).for_each(|_| assert_near(areas.next().expect("more lots"), area, 1e-6));
    }
    assert_eq!(areas.next(), None);
}

#[test]
fn the_long_sides_take_the_corners_and_the_short_ones_what_is_left() {
    for degrees in [0.0, 20.0, 90.0] {
        let site = sites::rectangle(140.0, 78.0, degrees);
        let made = lined(&site, &all_edges(&site), 7.0, 120.0);
        assert_lots(&made, &[(2 * 20 + 2 * 4, 175.0)]);
        assert_eq!(made.rest.len(), 1);
        assert_near(made.rest[0].area(), 90.0 * 28.0, 1e-6);
    }
}

#[test]
fn rows_share_a_shallow_block_and_widen_to_keep_their_area() {
    let site = sites::rectangle(140.0, 40.0, 0.0);
    assert_lots(&lined(&site, &all_edges(&site), 7.0, 120.0), &[(40, 7.0 * 20.0)]);
    assert_lots(&lined(&site, &all_edges(&site), 7.0, 200.0), &[(28, 10.0 * 20.0)]);
    // No deeper than one lot, it has lots that go right through.
    let site = sites::rectangle(140.0, 20.0, 0.0);
    assert_lots(&lined(&site, &all_edges(&site), 7.0, 0.0), &[(20, 7.0 * 20.0)]);
}

#[test]
fn only_the_length_on_a_street_is_lined() {
    let street = [DVec2::new(30.0, 0.0), DVec2::new(72.0, 0.0)];
    let made = lined(&sites::rectangle(140.0, 60.0, 0.0), &[street], 7.0, 120.0);
    assert_lots(&made, &[(6, 175.0)]);
    assert_eq!(made.lots[0].polygon.centroid().round(), DVec2::new(33.5, 12.5).round());
    assert!(made.lots.iter().all(|lot| lot.angle == 0.0));
}

#[test]
fn a_corner_of_any_angle_goes_whole_to_one_lot() {
    for count in [3, 4, 5, 6, 8, 12] {
        let corner = |at: u32| DVec2::from_angle(std::f64::consts::TAU * f64::from(at) / f64::from(count)) * 120.0;
        let site = sites::drawn(&Vec::from_iter((0..count).map(|at| corner(at).into())));
        let made = lined(&site, &all_edges(&site), 7.0, 120.0);
        for at in 0..count {
            let beside = [at + 1, at + count - 1].map(|next| corner(at).move_towards(corner(next), 1.0) * 0.9999);
            let has_both = made.lots.iter().any(|lot| beside.iter().all(|&point| contains(&lot.polygon, point)));
            assert!(has_both, "corner {at} of {count}");
        }
    }
}

#[test]
fn lots_on_any_outline_are_large_enough_face_their_street_and_add_up() {
    let (mut square, mut all) = (0, 0);
    for seed in 0..24 {
        let site = sites::random(seed);
        let on_street: Vec<_> = all_edges(&site).into_iter().skip(seed as usize % 3).collect();
        let made = lined(&site, &on_street, 8.0, 130.0);
        let pieces: Vec<_> = made.lots.iter().map(|lot| &lot.polygon).chain(&made.rest).collect();
        assert_near(pieces.iter().map(|piece| piece.area()).sum::<f64>() / site.area(), 1.0, 1e-8);
        let length: f64 = on_street.iter().map(|[from, to]| from.distance(*to)).sum();
        assert!(made.lots.len() as f64 > 0.5 * length / 8.0, "seed {seed}");
        for lot in &made.lots {
            let from_street = |point| on_street.iter().map(|&edge| point_distance(edge, point)).fold(1e9, f64::min);
            let fronts: Vec<_> = lot.polygon.edges().filter(|&[a, b]| from_street(a.midpoint(b)) < 1e-6).collect();
            assert!(fronts.iter().map(|[from, to]| from.distance(*to)).sum::<f64>() >= 3.999, "seed {seed}");
            assert!(lot.polygon.area() >= 129.999, "seed {seed}");
            let along = DVec2::from_angle(lot.angle);
            assert!(fronts.iter().any(|&[from, to]| (to - from).normalize().dot(along) > 0.5), "seed {seed}");
            // Round a corner, depth is measured from the line of the street.
            assert!(lot.polygon.outer.iter().all(|&point| from_street(point) <= 25.0 * 1.26), "seed {seed}");
            let sides = lot.polygon.edges().filter(|&[from, to]| (to - from).normalize().dot(along).abs() < 1e-6);
            (square, all) = (square + usize::from(sides.count() == 2), all + 1);
        }
        for (at, piece) in pieces.iter().enumerate().step_by(7) {
            let beside: f64 = pieces.iter().map(|other| shared_length(piece, other)).sum::<f64>() - piece.perimeter();
            let on_rim: f64 = site.parts().iter().map(|part| shared_length(piece, part)).sum();
            assert!((beside + on_rim - piece.perimeter()).abs() < 1e-3, "seed {seed}, piece {at}");
        }
    }
    assert!(square * 4 > all * 3, "{square} of {all} lots have two sides square to the street");
}

#[test]
fn ground_too_small_for_a_lot_is_left() {
    for (width, depth) in [(10.0, 11.0), (3.9, 3.9), (200.0, 2.0)] {
        let site = sites::rectangle(width, depth, 0.0);
        let made = lined(&site, &all_edges(&site), 7.0, 120.0);
        assert_eq!((made.lots.len(), made.rest.len()), (0, 1));
    }
}
