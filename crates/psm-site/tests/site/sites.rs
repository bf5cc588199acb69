//! Sites to test on.

use std::f64::consts::TAU;

use glam::DVec2;
use psm_geometry::planar::Polygon;
use psm_site::{Field, FieldGuides, Site};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub fn drawn(outline: &[(f64, f64)]) -> Site {
    Site::new(vec![Polygon::new(outline.iter().copied().map(DVec2::from).collect(), Vec::new()).unwrap()]).unwrap()
}

/// With a corner at the origin, turned about it.
pub fn rectangle(width: f64, depth: f64, degrees: f64) -> Site {
    let turned = |corner: (f64, f64)| DVec2::from_angle(degrees.to_radians()).rotate(corner.into()).into();
    drawn(&[(0.0, 0.0), (width, 0.0), (width, depth), (0.0, depth)].map(turned))
}

/// A concave outline of 2 or 3 ha. Some seeds add a pond or a second part, or lie at national-grid coordinates.
pub fn random(seed: u64) -> Site {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let middle = if seed % 4 == 3 { DVec2::new(500_000.0, 5_400_000.0) } else { DVec2::ZERO };
    let mut ring = |centre: DVec2, radius: f64| -> Vec<DVec2> {
        let count = random.random_range(6..14);
        let corner = |at| {
            let angle = (f64::from(at) + random.random_range(0.0..0.6)) / f64::from(count) * TAU;
            centre + DVec2::from_angle(angle) * radius * random.random_range(0.55..1.0)
        };
        (0..count).map(corner).collect()
    };
    let holes = if seed % 2 == 1 { vec![ring(middle, 25.0)] } else { Vec::new() };
    let mut parts = vec![Polygon::new(ring(middle, 120.0), holes).unwrap()];
    if seed % 3 == 2 {
        parts.push(Polygon::new(ring(middle + DVec2::new(190.0, 0.0), 65.0), Vec::new()).unwrap());
    }
    Site::new(parts).unwrap()
}

pub fn field_of(site: &Site) -> Field {
    Field::of_site(site, &FieldGuides::default()).unwrap()
}
