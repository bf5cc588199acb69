use glam::DVec2;
use psm_site::{Alignment, PackOptions, Packing, Rect, Site, Sizes, pack, pack_with, random_rects};

use crate::plain::{assert_near, contains, outline, outline_distance, skew};
use crate::sites::{self, field_of};

const SLABS: Sizes = Sizes::Equal { width: 30.0, depth: 14.0 };
const VARIED: Sizes = Sizes::Varied { area: 420.0, aspect: [0.5, 2.0] };
const USUAL: Packing = Packing { gap: 6.0, setback: 2.0, iterations: 200, seed: 0, should_stop: &|| false };

/// Packs, and checks every promise made of the result.
fn packed(site: &Site, count: usize, sizes: Sizes, packing: Packing) -> Vec<Rect> {
    let (field, given) = (field_of(site), random_rects(site, count, sizes, packing.seed).unwrap());
    let placed = pack(site, Alignment::Field(&field), &given, &packing).unwrap();
    let mut remaining = given.iter();
    for (at, rect) in placed.iter().enumerate() {
        assert!(
            remaining.any(|other| (other.width, other.depth) == (rect.width, rect.depth)),
            "sizes keep their order"
        );
        assert!(skew(rect.angle, field.angle(rect.centre)) < 1e-6);
        let plot = outline(rect);
        let part = site.parts().iter().find(|part| contains(part, rect.centre)).expect("inside the site");
        assert!(outline_distance(part, &plot) > packing.setback - 1e-5, "{rect:?} is within the setback");
        assert!(part.holes.iter().all(|hole| !contains(&plot, hole[0])), "{rect:?} covers a hole");
        for other in &placed[..at] {
            assert!(outline_distance(&plot, &outline(other)) > packing.gap - 1e-5, "{rect:?} is too near {other:?}");
            assert!(!contains(&plot, other.centre) && !contains(&outline(other), rect.centre));
        }
    }
    placed
}

#[test]
fn every_layout_is_valid() {
    for seed in 0..24 {
        let site = sites::random(seed);
        let [gap, setback] = [[6.0, 2.0], [0.0, 0.0], [1.0, 9.0], [15.0, 0.0], [4.0, 2.0]][seed as usize % 5];
        let sizes = [SLABS, VARIED, Sizes::Varied { area: 300.0, aspect: [0.05, 20.0] }][seed as usize / 8];
        let count = (site.area() / 420.0 * (0.2 + 0.1 * (seed % 7) as f64)) as usize;
        assert!(packed(&site, count, sizes, Packing { gap, setback, seed, ..USUAL }).len() >= 5);
    }
}

#[test]
fn equal_and_mixed_sizes_all_fit_at_a_usual_density() {
    for seed in 0..6 {
        let site = sites::random(seed);
        let count = (0.37 * site.area() / 420.0) as usize;
        for sizes in [SLABS, VARIED] {
            assert_eq!(packed(&site, count, sizes, Packing { seed, ..USUAL }).len(), count, "seed {seed}");
        }
    }
}

#[test]
fn an_exact_fit_is_found() {
    for (columns, rows, seed) in [(1, 1, 0), (2, 1, 1), (3, 4, 2), (5, 6, 3)] {
        let site = sites::rectangle(36.0 * columns as f64 - 2.0, 20.0 * rows as f64 - 2.0, 33.0);
        let placed = packed(&site, columns * rows, SLABS, Packing { seed, iterations: 1000, ..USUAL });
        assert_eq!(placed.len(), columns * rows);
    }
}

#[test]
fn a_sparse_layout_spreads_and_seeds_differ() {
    let site = sites::rectangle(400.0, 400.0, 0.0);
    let layouts = [0, 1, 2, 0].map(|seed| packed(&site, 60, SLABS, Packing { seed, ..USUAL }));
    for layout in &layouts {
        for quarter in [(false, false), (false, true), (true, false), (true, true)] {
            assert!(
                layout.iter().filter(|rect| (rect.centre.x < 200.0, rect.centre.y < 200.0) == quarter).count() >= 9
            );
        }
    }
    assert_ne!(layouts[0], layouts[1]);
    assert_eq!(layouts[0], layouts[3]);
}

#[test]
fn rectangles_from_one_far_point_are_spread_and_parallel() {
    let site = sites::rectangle(300.0, 200.0, 0.0);
    let given = vec![Rect::new(DVec2::splat(-1e6), 30.0, 14.0, 2.0).unwrap(); 30];
    let placed = pack(&site, Alignment::Parallel(0.4), &given, &USUAL).unwrap();
    assert_eq!(placed.len(), 30);
    placed.iter().for_each(|rect| assert_near(rect.angle, 0.4, 1e-12));
    assert!(placed.iter().any(|rect| rect.centre.x < 75.0) && placed.iter().any(|rect| rect.centre.x > 225.0));
}

#[test]
fn a_valid_layout_is_left_alone() {
    let given = [20.0, 56.0].map(|east| Rect::new(DVec2::new(east, 10.0), 30.0, 14.0, 0.0).unwrap());
    assert_eq!(pack(&sites::rectangle(300.0, 200.0, 0.0), Alignment::Parallel(0.0), &given, &USUAL).unwrap(), given);
}

#[test]
fn what_cannot_fit_is_left_out() {
    assert_eq!(packed(&sites::rectangle(40.0, 20.0, 10.0), 100_000, SLABS, USUAL).len(), 1);
    assert_eq!(packed(&sites::rectangle(900.0, 17.9, 45.0), 50, SLABS, USUAL).len(), 0);
    assert_eq!(packed(&sites::rectangle(90.0, 90.0, 0.0), 9, SLABS, Packing { gap: 1e9, ..USUAL }).len(), 1);
    assert_eq!(packed(&sites::rectangle(90.0, 90.0, 0.0), 0, SLABS, USUAL).len(), 0);
}

#[test]
fn random_rectangles_keep_to_their_ranges() {
    let site = sites::random(5);
    let rects = random_rects(&site, 2000, VARIED, 0).unwrap();
    assert!(rects.iter().all(|rect| (315.0..=525.0).contains(&rect.area())));
    assert!(rects.iter().all(|rect| (0.5..=2.0).contains(&(rect.width / rect.depth))));
    let counts = site.parts().iter().map(|part| (part, rects.iter().filter(|it| contains(part, it.centre)).count()));
    assert_eq!(counts.clone().map(|(_, count)| count).sum::<usize>(), 2000);
    counts.for_each(|(part, count)| assert_near(count as f64 / 2000.0, part.area() / site.area(), 0.04));
    assert!(random_rects(&site, 1, Sizes::Varied { area: 1.0, aspect: [2.0, 1.0] }, 0).is_err());
    assert!(random_rects(&site, usize::MAX, SLABS, 0).is_err());
}

#[test]
fn rectangles_keep_the_gap_from_what_they_avoid() {
    let site = sites::rectangle(200.0, 120.0, 0.0);
    let hall = sites::drawn(&[(60.0, 30.0), (150.0, 40.0), (140.0, 95.0), (55.0, 90.0)]);
    let kiosk = sites::drawn(&[(25.0, 60.0), (26.0, 60.0), (26.0, 61.0)]);
    let taken = Site::new([hall.parts(), kiosk.parts()].concat()).unwrap();
    for seed in 0..6 {
        let mut options = PackOptions::default();
        (options.avoid, options.spread) = (Some(&taken), seed % 2 == 0);
        let given = random_rects(&site, 12, SLABS, seed).unwrap();
        let placed = pack_with(&site, Alignment::Parallel(0.0), &given, &Packing { seed, ..USUAL }, options).unwrap();
        assert_eq!(placed.len(), 12);
        for (rect, part) in placed.iter().flat_map(|rect| taken.parts().iter().map(move |part| (rect, part))) {
            assert!(outline_distance(&outline(rect), part) > USUAL.gap - 1e-5, "{rect:?}");
            assert!(!contains(part, rect.centre) && !contains(&outline(rect), part.outer[0]), "{rect:?}");
        }
    }
}

#[test]
fn rectangles_that_may_not_turn_keep_their_width_on_the_angle() {
    // They fit only across the angle.
    let (site, mut options) = (sites::rectangle(20.0, 100.0, 0.0), PackOptions::default());
    let given = random_rects(&site, 2, SLABS, 0).unwrap();
    assert_eq!(pack(&site, Alignment::Parallel(0.0), &given, &USUAL).unwrap().len(), 2);
    options.turn = false;
    assert_eq!(pack_with(&site, Alignment::Parallel(0.0), &given, &USUAL, options).unwrap(), []);

    let site = sites::rectangle(200.0, 120.0, 20.0);
    let (field, given) = (field_of(&site), random_rects(&site, 15, SLABS, 0).unwrap());
    for (alignment, degrees) in [(Alignment::Field(&field), 20.0), (Alignment::Parallel(110f64.to_radians()), 110.0)] {
        let placed = pack_with(&site, alignment, &given, &USUAL, options).unwrap();
        assert_eq!(placed.len(), 15);
        placed.iter().for_each(|rect| assert_near(rect.angle.to_degrees(), degrees, 0.1));
    }
}

#[test]
fn a_spread_layout_has_the_spacing_of_its_density() {
    let (site, mut options) = (sites::rectangle(240.0, 240.0, 0.0), PackOptions::default());
    options.spread = true;
    for (count, seed) in [(4, 0), (16, 1), (30, 2)] {
        let given = random_rects(&site, count, Sizes::Equal { width: 10.0, depth: 10.0 }, seed).unwrap();
        let placed = pack_with(&site, Alignment::Parallel(0.0), &given, &USUAL, options).unwrap();
        let pitch = 240.0 / (count as f64).sqrt();
        for rect in &placed {
            let others = placed.iter().filter(|other| *other != rect);
            let nearest = others.map(|other| other.centre.distance(rect.centre)).fold(f64::INFINITY, f64::min);
            assert_near(nearest / pitch, 1.0, 0.25);
        }
    }
}
