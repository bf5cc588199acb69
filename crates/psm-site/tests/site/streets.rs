use std::f64::consts::PI;

use glam::DVec2;
use psm_geometry::connected_components;
use psm_geometry::planar::Polygon;
use psm_site::{Alignment, Site, Street, StreetPlan, StreetRules, streets};

use crate::plain::{assert_near, contains, cross, shared_length, skew};
use crate::sites::{self, field_of};

fn rules(main: f64, radius: f64) -> StreetRules {
    StreetRules::new([55.0, 110.0], 10.0, main, radius, 64).unwrap()
}

fn laid(site: &Site, rules: StreetRules, roads: &[&[(f64, f64)]]) -> StreetPlan {
    let roads: Vec<Vec<DVec2>> = roads.iter().map(|road| road.iter().map(|&point| point.into()).collect()).collect();
    streets(site, Alignment::Field(&field_of(site)), &rules, &roads, &[], &|| false).unwrap()
}

fn street_at(plan: &StreetPlan, east: f64, north: f64) -> Option<&Street> {
    plan.streets.iter().find(|street| contains(&street.polygon, DVec2::new(east, north)))
}

fn count_networks(pieces: &[&Polygon]) -> usize {
    let pairs = (0..pieces.len()).flat_map(|first| (0..first).map(move |second| [first, second]));
    let links = pairs.filter(|&[a, b]| shared_length(pieces[a], pieces[b]) > 1.0).map(|pair| pair.map(|at| at as u32));
    (0..).zip(connected_components(pieces.len(), links)).filter(|(at, root)| at == root).count()
}

fn surfaces(plan: &StreetPlan) -> Vec<&Polygon> {
    plan.streets.iter().map(|street| &street.polygon).collect()
}

#[test]
fn a_site_that_fits_gets_the_exact_grid_at_any_angle() {
    // Four blocks by three, and the same turned on its side.
    for (width, depth, degrees) in [(250.0, 350.0, 0.0), (350.0, 250.0, 0.0), (250.0, 350.0, 33.0)] {
        let plan = laid(&sites::rectangle(width, depth, degrees), rules(10.0, 0.0), &[]);
        assert_eq!(plan.blocks.len(), 12);
        plan.blocks.iter().for_each(|block| assert_near(block.polygon.area(), 55.0 * 110.0, 0.5));
        let (junctions, stretches): (Vec<_>, Vec<_>) = plan.streets.iter().partition(|street| street.is_junction);
        assert_eq!((junctions.len(), stretches.len()), (3 * 2, 3 * 3 + 2 * 4));
        junctions.iter().for_each(|junction| assert_near(junction.polygon.area(), 100.0, 0.01));
        for stretch in stretches {
            assert!(skew(stretch.angle, degrees.to_radians()) < 0.01);
            let across = stretch.polygon.outer.iter().map(|&point| DVec2::from_angle(stretch.angle).perp_dot(point));
            assert_near(across.clone().fold(f64::MIN, f64::max) - across.fold(f64::MAX, f64::min), 10.0, 1e-6);
        }
    }
}

#[test]
fn every_part_is_covered_once_by_blocks_and_one_network() {
    let small = StreetRules::new([28.0, 50.0], 5.0, 8.0, 3.0, 16).unwrap();
    for seed in 0..16 {
        let site = sites::random(seed);
        let plan = laid(&site, small, &[]);
        let blocks: Vec<_> = plan.blocks.iter().map(|block| &block.polygon).collect();
        let pieces = [&blocks[..], &surfaces(&plan)].concat();
        assert_near(pieces.iter().map(|piece| piece.area()).sum::<f64>() / site.area(), 1.0, 1e-8);
        for at in (0..200).map(f64::from) {
            let point = site.parts()[0].centroid() + DVec2::from_angle(at * 2.4) * (0.1 + at * 0.8);
            let expected = site.parts().iter().filter(|part| contains(part, point)).count();
            assert_eq!(pieces.iter().filter(|piece| contains(piece, point)).count(), expected, "seed {seed}");
        }
        for piece in pieces {
            assert!(piece.edges().all(|edge| piece.edges().all(|other| !cross(edge, other))), "seed {seed}");
        }
        assert_eq!(count_networks(&surfaces(&plan)), site.parts().len(), "seed {seed}");
        for part in site.parts() {
            let rim = Polygon { outer: part.outer.clone(), holes: Vec::new() };
            let ways_out = plan.streets.iter().filter(|street| shared_length(&street.polygon, &rim) > 2.5);
            assert!(ways_out.map(|street| shared_length(&street.polygon, &rim)).sum::<f64>() >= 9.99, "seed {seed}");
        }
        let mean = blocks.iter().map(|block| block.area()).sum::<f64>() / blocks.len() as f64;
        assert!((0.7..1.3).contains(&(mean / (28.0 * 50.0))), "seed {seed}: {mean}");
        // Junctions either are one, or have a proper stretch between them.
        let junctions: Vec<_> = plan.streets.iter().filter(|street| street.is_junction).collect();
        for (at, junction) in junctions.iter().enumerate() {
            let apart = |other: &&Street| other.polygon.centroid().distance(junction.polygon.centroid());
            assert!(junctions[..at].iter().all(|other| apart(other) > 14.0), "seed {seed}");
        }
    }
}

#[test]
fn a_site_too_small_for_two_blocks_stays_whole() {
    let plan = laid(&sites::rectangle(109.0, 110.0, 0.0), rules(10.0, 0.0), &[&[(50.0, -40.0), (50.0, 0.0)]]);
    assert_eq!((plan.blocks.len(), plan.streets.len()), (1, 0));
    assert_eq!(laid(&sites::rectangle(4e-7, 3e-7, 0.0), rules(10.0, 0.0), &[]).blocks.len(), 1);
    assert_eq!(laid(&sites::rectangle(120.0, 110.0, 0.0), rules(10.0, 0.0), &[]).blocks.len(), 2);
}

#[test]
fn a_radius_takes_a_square_less_a_quarter_circle_from_each_corner() {
    let plan = laid(&sites::rectangle(230.0, 120.0, 0.0), rules(10.0, 6.0), &[]);
    assert_eq!(plan.blocks.len(), 4);
    let facets = 64.0 / 2.0 * (2.0 * PI / 64.0).sin();
    plan.blocks.iter().for_each(|block| assert_near(block.polygon.area(), 6050.0 - 36.0 * (1.0 - facets / 4.0), 1e-6));
}

#[test]
fn the_main_street_is_the_one_between_the_existing_roads() {
    let site = sites::rectangle(350.0, 250.0, 0.0);
    let plan = laid(&site, rules(16.0, 0.0), &[&[(-50.0, 60.0), (-4.0, 60.0)], &[(400.0, 60.0), (350.0, 60.0)]]);
    for east in [1.0, 175.0, 349.0] {
        assert!([52.1, 67.9].iter().all(|&north| street_at(&plan, east, north).is_some_and(|street| street.is_main)));
        assert!(street_at(&plan, east, 68.1).is_none());
        assert_eq!(street_at(&plan, east, 190.0).map(|street| street.width), Some(10.0));
    }
    // With no roads, it is the one through the middle.
    assert_eq!(street_at(&laid(&site, rules(16.0, 0.0), &[]), 175.0, 125.0).map(|street| street.width), Some(16.0));
}

#[test]
fn a_single_road_gets_the_main_street_and_the_other_ends_are_dead() {
    let (site, middle) = (sites::rectangle(350.0, 250.0, 0.0), DVec2::new(175.0, 125.0));
    let plan = laid(&site, rules(16.0, 0.0), &[&[(115.0, -50.0), (115.0, -2.0)]]);
    assert!(street_at(&plan, 115.0, 1.0).is_some_and(|street| street.is_main && !street.is_dead_end));
    let on_boundary = plan.streets.iter().filter(|street| shared_length(&street.polygon, &site.parts()[0]) > 1.0);
    let dead_ends: Vec<_> = plan.streets.iter().filter(|street| street.is_dead_end).collect();
    assert_eq!(dead_ends.len(), on_boundary.count() - 1);
    assert!(dead_ends.iter().all(|end| DVec2::from_angle(end.angle).dot(end.polygon.centroid() - middle) > 0.0));

    let plan = laid(&site, rules(16.0, 0.0), &[&[(-50.0, -6.0), (400.0, -6.0)]]);
    assert!((0..350).any(|east| street_at(&plan, f64::from(east), 1.0).is_some_and(|street| street.is_main)));
    assert!(laid(&site, rules(16.0, 0.0), &[]).streets.iter().all(|street| !street.is_dead_end));
}

#[test]
fn roads_that_arrive_are_carried_in_and_joined() {
    let roads: [&[_]; 3] =
        [&[(60.0, -40.0), (60.0, -8.0)], &[(240.0, -40.0), (240.0, 30.0)], &[(-30.0, 95.0), (0.0, 90.0)]];
    let plan = laid(&sites::rectangle(300.0, 180.0, 0.0), rules(10.0, 0.0), &roads);
    for (east, north) in [(56.0, 0.1), (64.0, 0.1), (236.0, 0.1), (244.0, 0.1), (0.1, 86.0), (0.1, 94.0)] {
        assert!(street_at(&plan, east, north).is_some(), "at {east}, {north}");
    }
    assert_eq!((count_networks(&surfaces(&plan)), plan.stranded_roads, plan.misses_roads), (1, 0, false));
}

#[test]
fn a_road_beside_the_site_is_a_frontage_as_far_as_it_goes_and_is_joined() {
    let site = sites::rectangle(500.0, 70.0, 0.0);
    let plan = laid(&site, rules(10.0, 0.0), &[&[(100.0, -0.5), (300.0, -0.5)]]);
    assert_near(plan.roadside.iter().map(|[from, to]| from.distance(*to)).sum(), 200.0, 2.1);
    assert!((100..300).any(|east| street_at(&plan, f64::from(east), 0.1).is_some()));
    assert_eq!(count_networks(&surfaces(&plan)), 1);
    assert!(laid(&site, rules(10.0, 0.0), &[&[(100.0, -30.0), (300.0, -30.0)]]).misses_roads);
}

#[test]
fn a_site_whose_outline_is_nearly_all_teeth_gets_its_streets() {
    let tooth =
        |at: u32| [(4.0, 220.0), (2.0, 220.0), (2.0, 120.0), (0.0, 120.0)].map(|(x, y)| (f64::from(4 * at) + x, y));
    let outline = [(0.0, 0.0), (400.0, 0.0)].into_iter().chain((0..100).rev().flat_map(tooth));
    let plan = laid(&sites::drawn(&Vec::from_iter(outline)), rules(10.0, 0.0), &[]);
    assert_eq!(count_networks(&surfaces(&plan)), 1);
    assert!(plan.blocks.len() >= 4);
}

/// Two squares of 200 m, and between them a passage of this width with two bends.
fn dumbbell(width: f64) -> Site {
    let west = [(200.0, 20.0 + width), (200.0, 200.0), (0.0, 200.0), (0.0, 0.0), (200.0, 0.0), (200.0, 20.0)];
    let east = [(400.0, 150.0), (400.0, 0.0), (600.0, 0.0), (600.0, 200.0), (400.0, 200.0), (400.0, 150.0 + width)];
    let bends = [[(290.0 + width, 20.0), (290.0 + width, 150.0)], [(290.0, 150.0 + width), (290.0, 20.0 + width)]];
    sites::drawn(&[&west[..], &bends[0], &east, &bends[1]].concat())
}

#[test]
fn the_network_finds_its_way_through_a_crooked_neck() {
    let plan = laid(&dumbbell(26.0), rules(10.0, 0.0), &[]);
    assert_eq!(count_networks(&surfaces(&plan)), 1);
    assert!(plan.blocks.iter().all(|block| block.polygon.area() < 2.5 * 6050.0));
}

#[test]
fn a_road_that_cannot_be_joined_is_left_out() {
    let roads: [&[_]; 2] = [&[(100.0, -40.0), (100.0, 0.0)], &[(500.0, -40.0), (500.0, 0.0)]];
    for (neck, stranded) in [(26.0, 0), (4.0, 1)] {
        let plan = laid(&dumbbell(neck), rules(10.0, 0.0), &roads);
        assert_eq!((count_networks(&surfaces(&plan)), plan.stranded_roads), (1, stranded));
    }
}
