use glam::DVec2;
use psm_geometry::planar::{Polygon, offset};
use psm_site::{ParkingSizes, car_park};

use crate::plain::{assert_near, contains, point_distance};
use crate::sites;

fn usual(setback: f64) -> ParkingSizes {
    ParkingSizes::new(DVec2::new(2.5, 5.0), 6.0, setback)
}

#[test]
fn two_aisles_with_a_cross_aisle_at_each_end() {
    // The outer rows have 24 bays each, and the inner ones 20 between the cross aisles.
    let park = car_park(&sites::rectangle(62.0, 32.0, 25.0), usual(0.0), &[]).unwrap();
    assert_eq!(park.bays.len(), 2 * 24 + 2 * 20);
    assert_near(park.aisles.iter().map(Polygon::area).sum(), 2.0 * 62.0 * 6.0 + 2.0 * 10.0 * 6.0, 1e-6);
}

#[test]
fn the_entrance_is_on_the_street() {
    let site = sites::rectangle(90.0, 60.0, 0.0);
    for street in site.parts()[0].edges() {
        let park = car_park(&site, usual(2.0), &[street]).unwrap();
        let is_on_street = |edge: &[DVec2; 2]| edge.iter().all(|&end| point_distance(street, end) < 1e-6);
        let mouths = park.aisles[0].edges().filter(is_on_street);
        assert_near(mouths.map(|[from, to]| from.distance(to)).sum(), 6.0, 1e-6);
    }
}

#[test]
fn a_car_can_reach_every_bay() {
    for seed in 0..8 {
        let site = sites::random(seed);
        let park = car_park(&site, usual(2.0), &[]).unwrap();
        let rest: f64 = park.aisles.iter().chain(&park.verges).map(Polygon::area).sum();
        assert_near(rest + 12.5 * park.bays.len() as f64, site.area(), 0.01);
        assert!(site.area() / (park.bays.len() as f64) < 36.0, "site {seed} has only {} bays", park.bays.len());
        for aisle in &park.aisles {
            assert_eq!(offset(aisle, -2.9).unwrap().len(), 1, "an aisle on site {seed} is pinched");
            let mouths = aisle.edges().filter(|&edge| site.is_on_boundary(edge));
            assert!(mouths.map(|[from, to]| from.distance(to)).sum::<f64>() > 5.99, "site {seed} has no entrance");
        }
        for bay in &park.bays {
            let ahead = bay.centre - DVec2::from_angle(bay.angle).perp() * (2.5 + 5.9);
            assert!(park.aisles.iter().any(|aisle| contains(aisle, ahead)), "{bay:?} has no aisle");
        }
    }
}
