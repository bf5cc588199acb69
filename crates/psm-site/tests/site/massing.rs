use std::f64::consts::{FRAC_PI_2, TAU};

use glam::DVec2;
use psm_geometry::BooleanOp;
use psm_geometry::planar::{Polygon, overlay};
use psm_site::{Brief, BuildingType, Mass, Rect, Site, houses, masses};

use crate::plain::{assert_near, contains, outline, outline_distance};
use crate::sites;

const SLABS: BuildingType = BuildingType::Slabs { depth: 13.0, length: 200.0, facing: None };
const TOWERS: BuildingType = BuildingType::Towers { side: 24.0, count: None };
const PERIMETER: BuildingType = BuildingType::Perimeter { depth: 12.0 };

fn brief(site: &Site, density: f64, far: f64, storeys: usize) -> Brief {
    Brief::new(density * site.area(), far * site.area(), storeys)
}

fn footprint(masses: &[Mass]) -> f64 {
    masses.iter().map(|mass| mass.footprint.area()).sum()
}

fn floor_area(masses: &[Mass]) -> f64 {
    masses.iter().map(|mass| mass.footprint.area() * mass.storeys as f64).sum()
}

/// The footprints, with those that adjoin as one.
fn united(masses: &[Mass]) -> Vec<Polygon> {
    let grown = masses.iter().flat_map(|mass| psm_geometry::planar::offset(&mass.footprint, 1e-5).unwrap());
    overlay(&grown.collect::<Vec<_>>(), &[], BooleanOp::Union)
}

/// Lays out, and checks every promise made of the result.
fn laid(site: &Site, kind: BuildingType, brief: &Brief) -> Vec<Mass> {
    let masses = masses(site, kind, brief, &|| false).unwrap();
    assert!(footprint(&masses) <= brief.footprint * (1.0 + 1e-9));
    assert!(floor_area(&masses) <= brief.floor_area * (1.0 + 1e-9));
    for mass in &masses {
        assert!(mass.storeys <= brief.storeys && mass.storeys.abs_diff(masses[0].storeys) <= 1);
        assert!(mass.footprint.area() > 60.0, "{mass:?} is a shard");
        let part = site.parts().iter().find(|part| contains(part, mass.footprint.centroid())).expect("in the site");
        assert!(outline_distance(part, &mass.footprint) > brief.setback - 1e-5, "{mass:?} is within the setback");
        assert!(part.holes.iter().all(|hole| !contains(&mass.footprint, hole[0])), "{mass:?} covers a hole");
    }
    let buildings = united(&masses);
    assert_near(buildings.iter().map(Polygon::area).sum(), footprint(&masses), 0.5);
    for (at, building) in buildings.iter().enumerate() {
        assert!(buildings[..at].iter().all(|other| outline_distance(building, other) > brief.gap - 1e-3));
    }
    masses
}

#[test]
fn every_type_keeps_the_ceilings_and_comes_near_the_floor_area() {
    for seed in 0..24 {
        let site = sites::random(seed);
        let (density, far, storeys) = [(0.3, 2.0, 12), (0.2, 1.0, 8), (0.4, 3.0, 20)][seed as usize / 8];
        let mut brief = brief(&site, density, far, storeys);
        [brief.gap, brief.setback] = [[6.0, 2.0], [10.0, 0.0], [4.0, 5.0]][seed as usize % 3];
        brief.seed = seed;
        for kind in [SLABS, TOWERS, PERIMETER] {
            let reached = floor_area(&laid(&site, kind, &brief)) / brief.floor_area;
            assert!(reached > 0.95, "{kind:?} reach {reached} on site {seed}");
        }
    }
}

#[test]
fn an_outline_of_many_surveyed_corners_is_laid_out_as_a_plain_one() {
    let corner = |at: u32| {
        let radius = 100.0 + 0.2 * f64::from(at * 7 % 3);
        (DVec2::from_angle(TAU * f64::from(at) / 1500.0) * radius).into()
    };
    let site = sites::drawn(&(0..1500).map(corner).collect::<Vec<_>>());
    let brief = brief(&site, 0.3, 2.0, 12);
    for kind in [SLABS, TOWERS, PERIMETER] {
        let masses = laid(&site, kind, &brief);
        assert!(floor_area(&masses) > 0.95 * brief.floor_area && masses.len() < 40, "{kind:?}");
    }
}

#[test]
fn slabs_are_as_long_as_their_rows_and_face_as_asked() {
    // With this spacing, four rows of ten storeys just fill the depth: 4 × 13 + 3 × 30 + 2 × 2.
    let site = sites::rectangle(104.0, 146.0, 30.0);
    let mut brief = Brief::new(site.area(), 4.0 * 100.0 * 13.0 * 10.0, 10);
    brief.spacing = 1.0;
    let facing = 120f64.to_radians();
    let slabs = laid(&site, BuildingType::Slabs { depth: 13.0, length: 200.0, facing: Some(facing) }, &brief);
    assert_eq!(slabs.iter().map(|slab| slab.storeys).collect::<Vec<_>>(), [10; 4]);
    for slab in &slabs {
        assert_near(slab.footprint.area(), 1300.0, 1e-6);
        assert!(DVec2::from_angle(slab.angle - FRAC_PI_2).abs_diff_eq(DVec2::from_angle(facing), 1e-9));
    }
}

#[test]
fn a_row_longer_than_a_slab_may_be_is_broken_by_paths() {
    let site = sites::rectangle(316.0, 17.0, 0.0);
    let slabs =
        laid(&site, BuildingType::Slabs { depth: 13.0, length: 120.0, facing: None }, &brief(&site, 1.0, 9.0, 1));
    assert_eq!(slabs.len(), 3);
    slabs.iter().for_each(|slab| assert_near(slab.footprint.area(), 13.0 * (312.0 - 2.0 * 6.0) / 3.0, 1e-6));
}

#[test]
fn the_spacing_is_kept_between_buildings_that_do_not_adjoin() {
    for seed in 0..8 {
        let site = sites::random(seed);
        let mut brief = brief(&site, 0.3, 1.5, 15);
        brief.spacing = 1.2;
        for kind in [SLABS, TOWERS, PERIMETER] {
            let masses = laid(&site, kind, &brief);
            assert!(floor_area(&masses) > 0.6 * brief.floor_area, "{kind:?} on site {seed}");
            let buildings = united(&masses);
            for mass in &masses {
                let (centre, reach) = (mass.footprint.centroid(), 1.2 * 3.0 * mass.storeys as f64);
                let sight = outline(&Rect::new(centre, 0.1, 2.0 * (6.0 + reach) - 1.0, mass.angle).unwrap());
                let mut others = buildings.iter().filter(|building| !contains(building, centre));
                assert!(others.all(|other| outline_distance(other, &sight) > 0.0), "{kind:?} on site {seed}");
            }
        }
    }
}

#[test]
fn towers_stand_in_the_middles_of_equal_cells_and_the_northern_ones_are_higher() {
    let site = sites::rectangle(180.0, 120.0, 0.0);
    let towers = laid(&site, TOWERS, &Brief::new(site.area(), 576.0 * (6.0 * 12.0 + 3.5), 40));
    assert_eq!(towers.len(), 6);
    for tower in &towers {
        let centre = tower.footprint.centroid();
        assert!((centre % 60.0).abs_diff_eq(DVec2::splat(30.0), 1e-9), "{centre}");
        assert_eq!(tower.storeys, if centre.y > 60.0 { 13 } else { 12 });
    }
}

#[test]
fn a_block_is_closed_if_the_density_allows_and_otherwise_open_to_the_south() {
    let site = sites::rectangle(104.0, 84.0, 0.0);
    let ring = 100.0 * 80.0 - 76.0 * 56.0;
    let closed = laid(&site, PERIMETER, &Brief::new(ring + 1.0, 5.0 * ring, 5));
    assert_near(footprint(&closed), ring, 1e-6);
    assert_eq!(united(&closed)[0].holes.len(), 1);

    let open = laid(&site, PERIMETER, &Brief::new(ring - 30.0 * 12.0, 5.0 * ring, 5));
    assert_near(footprint(&open), ring - 30.0 * 12.0, 1e-6);
    let [whole] = &united(&open)[..] else { panic!("it stays in one piece") };
    let is_built = [36.0, 38.0, 66.0, 68.0].map(|east| contains(whole, DVec2::new(east, 8.0)));
    assert_eq!(is_built, [true, false, false, true]);
}

#[test]
fn a_block_on_a_wedge_has_no_point_and_may_stand_round_a_pond() {
    let corners = |points: &[(f64, f64)]| points.iter().copied().map(DVec2::from).collect();
    let pond = corners(&[(30.0, 30.0), (36.0, 30.0), (36.0, 36.0)]);
    let site = Site::new(vec![Polygon::new(corners(&[(0.0, 0.0), (160.0, 0.0), (0.0, 90.0)]), vec![pond]).unwrap()]);
    let site = site.unwrap();
    let block = united(&laid(&site, PERIMETER, &brief(&site, 0.5, 2.0, 6))).remove(0);
    assert!(contains(&Polygon { outer: block.outer.clone(), holes: Vec::new() }, DVec2::new(35.0, 32.0)));
    for ring in block.rings() {
        let sides: Vec<DVec2> = (0..ring.len()).map(|at| ring[(at + 1) % ring.len()] - ring[at]).collect();
        let sides: Vec<DVec2> = sides.into_iter().filter(|side| side.length() > 0.01).collect();
        assert!(
            (0..sides.len()).all(|at| sides[at].angle_to(sides[(at + 1) % sides.len()]).abs() < 111f64.to_radians())
        );
    }
}

#[test]
fn a_site_that_is_too_small_gets_nothing() {
    let site = sites::rectangle(22.0, 15.0, 10.0);
    for kind in [SLABS, TOWERS, PERIMETER] {
        assert_eq!(laid(&site, kind, &brief(&site, 1.0, 2.0, 9)), []);
    }
}

#[test]
fn houses_fill_their_lots_and_thin_out_in_terraces() {
    let site = sites::rectangle(140.0, 25.0, 0.0);
    let lot =
        |at: u32| (outline(&Rect::new(DVec2::new(7.0 * f64::from(at) + 3.5, 12.5), 7.0, 25.0, 0.0).unwrap()), 0.0);
    let lots: Vec<_> = (0..20).map(lot).collect();
    let built = |brief: Brief| -> Vec<Mass> {
        houses(&site, &lots, 3.0, 10.0, &brief).unwrap().into_iter().flatten().collect()
    };

    let mut brief = Brief::new(site.area(), 70.0 * 45.0, 3);
    brief.setback = 0.0;
    let all = built(brief);
    assert_eq!((all.len(), all.iter().filter(|house| house.storeys == 3).count()), (20, 5));
    assert!(all[1].footprint.centroid().abs_diff_eq(DVec2::new(10.5, 8.0), 1e-9));

    brief.footprint = 70.0 * 12.0;
    let some = built(brief);
    assert_eq!(some.len(), 12);
    assert!((2..=4).contains(&united(&some).len()));
}
