//! The readers and their cache, on files in memory, through the public API.

mod cache;
#[cfg(feature = "geopackage")]
mod geopackage;
mod looks;
mod models;
mod rasters;
mod shapefile;
mod sites;
mod tables;

use psm_import::{SiteOptions, SiteReader, Sites};
use psm_model::MemoryFiles;

const PLAIN: SiteOptions = SiteOptions { feature: None, units: None, segments: 64, georeference: None };

/// A DXF file that states no unit, from the groups of its entities with spaces between them.
fn drawing(entities: &str) -> String {
    format!("0 SECTION 2 ENTITIES {entities} 0 ENDSEC 0 EOF").split_whitespace().collect::<Vec<_>>().join("\n")
}

fn read(files: &MemoryFiles, name: &str, layers: &[&str]) -> Result<Sites, String> {
    let mut reader = SiteReader::default();
    reader.layers = layers.iter().map(|&name| name.into()).collect();
    reader.sites(files, name.as_ref(), PLAIN).map_err(|error| error.to_string())
}

/// All that a user is told about a file that is at fault.
fn complaints(read: Result<Sites, String>) -> String {
    read.map_or_else(
        |error| vec![error],
        |sites| {
            sites.warnings.into_iter().chain(sites.sites.into_iter().filter_map(|site| site.polygon.err())).collect()
        },
    )
    .join("; ")
}

/// Every beginning of a file, and the file with each of its bytes turned over.
fn spoilt(bytes: &[u8]) -> impl Iterator<Item = (bool, Vec<u8>)> {
    let flipped = |at: usize| [&bytes[..at], &[!bytes[at]], &bytes[at + 1..]].concat();
    (0..bytes.len()).flat_map(move |at| [(true, bytes[..at].into()), (false, flipped(at))])
}

#[track_caller]
fn assert_areas(sites: &Sites, expected: &[f64]) {
    let found: Vec<_> = sites.sites.iter().map(|site| site.polygon.as_ref().unwrap().area()).collect();
    let is_near = |(found, expected): (&f64, &f64)| (found / expected - 1.0).abs() < 1e-9;
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(is_near), "{found:?} is not {expected:?}");
}
