//! Checks that packing and smoothing take time in proportion to the job: `cargo bench -p psm-site`.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use glam::DVec2;
use psm_geometry::planar::Polygon;
use psm_site::{Alignment, Field, FieldGuides, Packing, Site, Sizes, pack, random_rects};

/// A hexagon with one inward corner and no two sides parallel.
fn site(area: f64) -> Site {
    let outline = [(0.0, 0.0), (9.0, -1.0), (11.0, 5.0), (7.0, 10.0), (4.0, 8.5), (-1.0, 9.5)].map(DVec2::from);
    let scaled = |scale: f64| Polygon { outer: outline.map(|point| point * scale).to_vec(), holes: Vec::new() };
    Site::new(vec![scaled((area / scaled(1.0).area()).sqrt())]).unwrap()
}

/// The best of three runs, in seconds.
fn time<T>(job: impl Fn() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        black_box(job());
        start.elapsed().as_secs_f64()
    };
    (0..3).map(once).fold(f64::INFINITY, f64::min)
}

fn packing(count: usize, density: f64) -> f64 {
    let site = site(count as f64 * 30.0 * 14.0 / density);
    let field = Field::of_site(&site, &FieldGuides::default()).unwrap();
    let rects = random_rects(&site, count, Sizes::Equal { width: 30.0, depth: 14.0 }, 1).unwrap();
    let packing = Packing { gap: 6.0, setback: 2.0, iterations: 1000, seed: 1, should_stop: &|| false };
    time(|| pack(&site, Alignment::Field(&field), &rects, &packing).unwrap())
}

/// Only the outline is pinned, in a thin band: the most work for the solver.
fn smoothing(cells: usize) -> f64 {
    let site = site(1e5);
    let side = Field::of_site(&site, &FieldGuides::default()).unwrap().size().max_element();
    let guides = FieldGuides { cell: Some(side / cells as f64), ..FieldGuides::default() };
    time(|| Field::of_site(&site, &guides).unwrap())
}

fn within(name: &str, small: f64, large: f64, limit: f64) -> bool {
    println!("{name}: {small:.3} s and {large:.3} s, ratio {:.1} (limit {limit})", large / small);
    large / small <= limit
}

fn main() -> ExitCode {
    let mut passed = within("field, 100² and 400² cells", smoothing(100), smoothing(400), 40.0);
    for density in [0.35, 0.45, 0.55] {
        let name = format!("packing at density {density}, 500 and 5,000 plots");
        passed &= within(&name, packing(500, density), packing(5000, density), 15.0);
    }
    ExitCode::from(u8::from(!passed))
}
