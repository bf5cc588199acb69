use glam::DVec2;
use psm_geometry::planar::Polygon;
use psm_site::{Alignment, Cuts, Division, Field, Limits, Part, PartKind, Radial, Site, divide};

use crate::plain::{assert_near, contains, cross, outline_distance};
use crate::sites::{self, field_of};

const LIMITS: Limits = Limits { depth: 3, min_area: 0.0, min_elongation: 0.28 };

fn parts(site: &Site, cuts: Cuts, ratio: f64, street: f64) -> Vec<Part> {
    divide(site, Alignment::Field(&field_of(site)), &Division { cuts, ratio, street }).unwrap()
}

fn blocks(parts: &[Part]) -> Vec<&Polygon> {
    parts.iter().filter(|part| part.kind == PartKind::Block).map(|part| &part.polygon).collect()
}

#[track_caller]
fn assert_block_areas(parts: &[Part], expected: &[f64]) {
    assert_eq!(blocks(parts).len(), expected.len());
    blocks(parts).iter().zip(expected).for_each(|(block, &area)| assert_near(block.area(), area, 1e-6));
}

#[test]
fn blocks_and_streets_cover_the_site_once() {
    for seed in 0..24 {
        let (site, street) = (sites::random(seed), [0.0, 7.0, 12.0][seed as usize / 8]);
        let adaptive = Cuts::Adaptive(Limits { depth: 4, min_area: 300.0, ..LIMITS });
        let parts = parts(&site, if seed % 5 == 0 { Cuts::Code("01221") } else { adaptive }, 0.45, street);
        assert!(blocks(&parts).len() >= 4, "seed {seed}");
        assert_near(parts.iter().map(|part| part.polygon.area()).sum::<f64>() / site.area(), 1.0, 1e-8);
        for at in 0..400 {
            let point =
                site.parts()[0].centroid() + DVec2::from_angle(f64::from(at) * 2.4) * (0.1 + f64::from(at) * 0.4);
            let expected = site.parts().iter().filter(|part| contains(part, point)).count();
            assert_eq!(parts.iter().filter(|part| contains(&part.polygon, point)).count(), expected, "seed {seed}");
        }
        for Part { polygon, .. } in &parts {
            assert!(polygon.edges().all(|edge| polygon.edges().all(|other| !cross(edge, other))), "seed {seed}");
        }
        let blocks = blocks(&parts);
        assert!(seed % 5 == 0 || blocks.iter().all(|block| block.area() >= 300.0));
        for (at, block) in blocks.iter().enumerate().filter(|_| site.parts().len() == 1 && street == 0.0) {
            assert!(blocks[..at].iter().all(|other| outline_distance(block, other) >= 0.0), "seed {seed}");
        }
    }
}

#[test]
fn a_rectangle_is_cut_across_its_length() {
    let parts = parts(&sites::rectangle(320.0, 60.0, 70.0), Cuts::Adaptive(Limits { depth: 2, ..LIMITS }), 0.5, 8.0);
    assert_block_areas(&parts, &[74.0 * 60.0; 4]);
    assert_eq!(parts.len(), 7);
    assert!(parts.iter().all(|part| part.polygon.outer.len() == 4 && (part.angle.to_degrees() - 70.0).abs() < 1e-9));
}

#[test]
fn the_first_side_is_south_or_west() {
    let parts = parts(&sites::rectangle(100.0, 100.0, 0.0), Cuts::Code("120"), 0.2, 0.0);
    assert_block_areas(&parts, &[2000.0, 1600.0, 6400.0]);
    for (block, centre) in blocks(&parts).iter().zip([(10.0, 50.0), (60.0, 10.0), (60.0, 60.0)]) {
        assert!(block.centroid().abs_diff_eq(centre.into(), 1e-8));
    }
}

#[test]
fn the_ratio_is_met_in_a_bent_field() {
    for seed in [0, 1, 4, 6, 7, 9] {
        let site = sites::random(seed);
        for code in ["0", "1"] {
            let parts = parts(&site, Cuts::Code(code), 0.3, 0.0);
            let mut shares = parts.iter().scan(0.0, |sum, part| {
                *sum += part.polygon.area() / site.area();
                Some(*sum)
            });
            assert!(shares.any(|share| (share - 0.3).abs() < 1e-8), "seed {seed}, code {code}");
        }
    }
}

#[test]
fn limits_stop_the_cutting() {
    let site = sites::rectangle(120.0, 100.0, 0.0);
    let with = |limits| parts(&site, Cuts::Adaptive(limits), 0.5, 0.0);
    assert_block_areas(&with(Limits { depth: 0, ..LIMITS }), &[12_000.0]);
    assert_block_areas(&with(Limits { depth: 99, min_area: 3000.0, ..LIMITS }), &[3000.0; 4]);
    assert_block_areas(&with(Limits { min_elongation: 0.7, ..LIMITS }), &[12_000.0]);
    let strip = parts(&sites::rectangle(800.0, 10.0, 0.0), Cuts::Adaptive(Limits { depth: 1, ..LIMITS }), 0.5, 0.0);
    assert_block_areas(&strip, &[4000.0; 2]);
}

#[test]
fn a_cut_through_both_wings_makes_three_blocks() {
    let outline = [(0., 0.), (90., 0.), (90., 80.), (60., 80.), (60., 20.), (30., 20.), (30., 80.), (0., 80.)];
    assert_block_areas(&parts(&sites::drawn(&outline), Cuts::Code("0"), 0.5, 0.0), &[2700.0, 1350.0, 1350.0]);
}

#[test]
fn streets_in_a_radial_field_are_arcs() {
    let site = sites::drawn(&[(100.0, -50.0), (200.0, -50.0), (200.0, 50.0), (100.0, 50.0)]);
    let grid = Field::grid(50, 50, 2.0, DVec2::new(100.0, -50.0)).unwrap();
    let field = grid.pin_radial(Radial { centre: DVec2::ZERO, radius: 500.0 }).unwrap();
    let division = Division { cuts: Cuts::Code("1"), ratio: 0.5, street: 10.0 };
    let parts = divide(&site, Alignment::Field(&field), &division).unwrap();
    let kerb = |block: &Polygon| -> Vec<f64> {
        block.edges().filter(|&edge| !site.is_on_boundary(edge)).map(|[from, _]| from.length()).collect()
    };
    let (inner, outer) = (kerb(&parts[0].polygon), kerb(&parts[1].polygon));
    assert!(inner.len() > 3 && outer.len() > 3);
    inner.iter().zip(&outer).for_each(|(&near, &far)| assert_near(far - near, 10.0, 0.2));
    inner.iter().for_each(|&radius| assert_near(radius, inner[0], 0.2));
}

#[test]
fn nonsense_is_refused() {
    let site = sites::rectangle(30.0, 30.0, 0.0);
    let message = |cuts, ratio, street| {
        divide(&site, Alignment::Parallel(0.0), &Division { cuts, ratio, street }).unwrap_err().message
    };
    assert!(message(Cuts::Code("013"), 0.5, 0.0).contains("'3' at position 3"));
    assert!(message(Cuts::Code("0221"), 0.5, 0.0).contains("digit 4"));
    assert!(message(Cuts::Code("00"), 0.5, 12.0).contains("digit 2"));
    assert!(message(Cuts::Code("0"), 1.0, 0.0).contains("ratio"));
    assert!(message(Cuts::Code("0"), 0.5, -1.0).contains("negative"));
    assert!(message(Cuts::Adaptive(Limits { depth: 40, ..LIMITS }), 0.5, 0.0).contains("more than"));
}
