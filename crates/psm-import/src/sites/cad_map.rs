//! From plan metres to the coordinates of a CAD drawing.

use glam::DVec2;

use super::file_map::FileMap;
use super::georeference::{Georeference, Placing};
use super::map_system::MapSystem;
use crate::Result;
use crate::crs::projection::{Projection, utm_code};

/// The way back for a CAD drawing, which has no use for degrees. Sites in degrees go on their UTM zone; if they share
/// none, they stay as they lie in the plan.
pub struct CadMap<'a> {
    georeference: Option<&'a Georeference>,
    zone: Option<(Projection, u32)>,
}

impl<'a> CadMap<'a> {
    /// Fails if the UTM zone cannot be set up.
    pub fn new(georeference: Option<&'a Georeference>) -> Result<Self> {
        match georeference {
            Some(plan) if !plan.system.coordinates.is_grid() => {
                Ok(CadMap::on_zone(plan)?.unwrap_or(CadMap { georeference: None, zone: None }))
            }
            _ => Ok(CadMap { georeference, zone: None }),
        }
    }

    /// The same, but a grid that is stretched at the sites, such as Web Mercator, also gives way to their zone.
    pub fn true_to_scale(georeference: Option<&'a Georeference>) -> Result<Self> {
        georeference.map(CadMap::on_zone).transpose()?.flatten().map_or_else(|| CadMap::new(georeference), Ok)
    }

    /// Missing unless the sites have passed through degrees, and share a zone.
    fn on_zone(georeference: &'a Georeference) -> Result<Option<Self>> {
        let Placing::Projected(patches) = &georeference.placing else { return Ok(None) };
        let (zone, code) = Projection::utm(patches[0].middle)?;
        let is_shared = patches.iter().all(|patch| utm_code(patch.middle) == code);
        Ok(is_shared.then_some(CadMap { georeference: Some(georeference), zone: Some((zone, code)) }))
    }

    /// As [`FileMap::new`].
    pub fn at(&self, site: Option<usize>, near: DVec2) -> FileMap<'_> {
        FileMap::new(self.georeference, site, near).on_zone(self.zone.as_ref().map(|(zone, _)| zone))
    }

    /// The value of `$INSUNITS`, if the drawing's unit has one.
    pub fn unit_code(&self) -> Option<i16> {
        Some(self.at(Some(0), DVec2::ZERO).coordinates().unit()?.code)
    }

    /// The metres in the drawing's unit.
    pub fn unit(&self) -> f64 {
        self.at(Some(0), DVec2::ZERO).coordinates().scale()
    }

    /// The zone, or else the file's own grid if that is known.
    pub fn system(&self) -> Option<MapSystem> {
        self.zone.as_ref().map(|&(_, code)| MapSystem::of_code(code)).or_else(|| MapSystem::of(self.georeference?))
    }

    /// Such as `EPSG:32633`.
    pub fn zone_name(&self) -> Option<String> {
        self.zone.as_ref().map(|(_, code)| format!("EPSG:{code}"))
    }
}
