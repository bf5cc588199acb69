//! The readers and their cache, on files in memory, through the public API.

mod cache;
mod looks;
mod models;
mod rasters;
mod sites;
mod tables;

use psm_import::{SiteOptions, Sites};

const PLAIN: SiteOptions = SiteOptions { feature: None, units: None, segments: 64, georeference: None };

/// A DXF file that states no unit, from the groups of its entities with spaces between them.
fn drawing(entities: &str) -> String {
    format!("0 SECTION 2 ENTITIES {entities} 0 ENDSEC 0 EOF").split_whitespace().collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn assert_areas(sites: &Sites, expected: &[f64]) {
    let found: Vec<_> = sites.sites.iter().map(|site| site.polygon.as_ref().unwrap().area()).collect();
    let is_near = |(found, expected): (&f64, &f64)| (found / expected - 1.0).abs() < 1e-9;
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(is_near), "{found:?} is not {expected:?}");
}
