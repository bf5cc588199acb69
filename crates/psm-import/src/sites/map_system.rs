//! The coordinate system that a file for maps names.

use super::georeference::Georeference;

/// A known coordinate system.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MapSystem {
    /// Such as `EPSG:25832`, or the title of one that has no code.
    pub name: String,
    /// Its number with the EPSG.
    pub code: Option<u32>,
    /// The definition of one that has no code.
    own_text: Option<String>,
    /// How many of its units make one of the site file's. A drawing may count in millimetres on a grid of metres.
    pub factor: f64,
}

impl MapSystem {
    /// That of the site file. Missing if it named none that is known.
    pub fn of(georeference: &Georeference) -> Option<MapSystem> {
        let system = &georeference.system;
        let (Some(name), Some(crs)) = (&system.name, &system.crs) else {
            return (!system.coordinates.is_grid()).then(|| MapSystem::of_code(4326));
        };
        let code = name.strip_prefix("EPSG:").and_then(|code| code.parse().ok());
        let known = match (code, system.well_known_text()) {
            (_, Some(text)) => MapSystem { name: name.clone(), code: None, own_text: Some(text), factor: 1.0 },
            _ if crs.is_web_mercator => MapSystem::of_code(3857),
            (Some(code), None) => MapSystem::of_code(code),
            // The other names that are known stand for degrees on WGS 84, NAD 83 or NAD 27.
            (None, None) => MapSystem::of_code(crs.datum.unwrap_or(4326)),
        };
        Some(MapSystem { factor: system.coordinates.scale() / crs.coordinates.scale(), ..known })
    }

    /// By its number with the EPSG.
    pub fn of_code(code: u32) -> MapSystem {
        MapSystem { name: format!("EPSG:{code}"), code: Some(code), own_text: None, factor: 1.0 }
    }

    /// Its definition, if one is at hand.
    pub fn well_known_text(&self) -> Option<String> {
        self.own_text.clone().or_else(|| proj_wkt::to_wkt(&proj_core::lookup_epsg(self.code?)?).ok())
    }
}
