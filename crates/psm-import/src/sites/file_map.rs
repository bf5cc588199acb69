//! From plan metres back to a site file's own coordinates.

use glam::{DVec2, dvec2};
use psm_geometry::BooleanOp;
use psm_geometry::planar::{Polygon, extent, overlay};
use serde_json::Value;

use super::features::Rings;
use super::georeference::{Georeference, Patch, Placing, nearest_patch};
use crate::Result;
use crate::crs::coordinates::Coordinates;
use crate::crs::projection::{Projection, nearest_turn};

/// The way back for one site. The default leaves plan metres as they are.
#[derive(Clone, Copy, Default)]
pub struct FileMap<'a> {
    georeference: Option<&'a Georeference>,
    /// Which of the sites that were set side by side; otherwise 0.
    pub patch: usize,
    /// The UTM zone that stands in for the file's degrees.
    zone: Option<&'a Projection>,
}

/// The plan's place on a map grid.
#[non_exhaustive]
pub struct MapGrid {
    /// Such as `EPSG:25832`.
    pub name: Option<String>,
    /// The metres in one of its units.
    pub unit: f64,
    /// The plan's origin, in its units.
    pub origin: DVec2,
    /// A metre along the plan's east, in its units.
    pub east: DVec2,
}

impl<'a> FileMap<'a> {
    /// What was derived on no site belongs to the one that it is `near`.
    pub fn new(georeference: Option<&'a Georeference>, site: Option<usize>, near: DVec2) -> Self {
        let patch = match georeference.map(|georeference| &georeference.placing) {
            Some(Placing::Projected(patches)) => {
                site.filter(|&site| site < patches.len()).or_else(|| Some(nearest_patch(patches, near)))
            }
            _ => None,
        };
        FileMap { georeference, patch: patch.unwrap_or(0), zone: None }
    }

    /// For what holds for the whole file.
    pub fn of_file(georeference: Option<&'a Georeference>) -> Self {
        FileMap { georeference, patch: 0, zone: None }
    }

    pub(super) fn on_zone(self, zone: Option<&'a Projection>) -> Self {
        FileMap { zone, ..self }
    }

    /// The `crs` of the GeoJSON file that was read.
    pub fn crs_member(&self) -> Option<&'a Value> {
        self.georeference?.system.crs_member.as_ref()
    }

    /// A point of the plan in the file's coordinates.
    pub fn point(&self, plan: DVec2) -> DVec2 {
        self.in_file_units(self.converted(self.normalised(plan)))
    }

    /// One that crosses the antimeridian is cut there, as RFC 7946 asks. Outer rings run anticlockwise.
    pub fn polygons(&self, polygons: &[Polygon]) -> Vec<Rings> {
        let mut parts: Vec<_> = polygons.iter().flat_map(|polygon| self.parts(polygon)).collect();
        // A grid may be a mirror image of the ground.
        for part in parts.iter_mut().filter(|part| self.on_globe().is_some() && part.area() < 0.0) {
            part.holes.iter_mut().chain([&mut part.outer]).for_each(|ring| ring.reverse());
        }
        let ring = |ring: &[DVec2]| {
            let mut ring: Vec<_> = ring.iter().map(|&point| self.in_file_units(point)).collect();
            ring.dedup();
            ring.truncate(ring.len() - usize::from(ring.len() > 1 && ring.first() == ring.last()));
            (ring.len() >= 3).then_some(ring)
        };
        let rings = |part: &Polygon| {
            Some(std::iter::once(ring(&part.outer)?).chain(part.holes.iter().filter_map(|hole| ring(hole))).collect())
        };
        parts.iter().filter_map(rings).collect()
    }

    /// The longitude and latitude of the middle of the site.
    pub fn anchor(&self) -> Option<DVec2> {
        self.on_globe().map(|patch| nearest_turn(patch.middle, DVec2::ZERO))
    }

    /// The file's own grid, or for one on the globe its UTM zone. Sites set side by side share none.
    pub fn map_grid(&self) -> Result<Option<MapGrid>> {
        let Some(Georeference { system, placing }) = self.georeference else { return Ok(None) };
        Ok(match (placing, system.coordinates) {
            (Placing::Shifted(origin), Coordinates::Grid { metres: unit }) => {
                Some(MapGrid { name: system.name.clone(), unit, origin: *origin / unit, east: DVec2::X / unit })
            }
            (Placing::Projected(patches), _) if patches.len() == 1 => {
                let (zone, code) = Projection::utm(patches[0].middle)?;
                let on_grid = |east: f64| zone.project(patches[0].projection.unproject(dvec2(east, 0.0)));
                let east = (on_grid(100.0) - on_grid(-100.0)) / 200.0;
                Some(MapGrid { name: Some(format!("EPSG:{code}")), unit: 1.0, origin: on_grid(0.0), east })
            }
            _ => None,
        })
    }

    pub(super) fn coordinates(&self) -> Coordinates {
        let own = self.georeference.filter(|_| self.zone.is_none());
        own.map_or(Coordinates::METRES, |georeference| georeference.system.coordinates)
    }

    fn on_globe(&self) -> Option<&'a Patch> {
        match &self.georeference?.placing {
            Placing::Projected(patches) => patches.get(self.patch),
            Placing::Shifted(_) => None,
        }
    }

    /// Metres on the file's grid, or else the degrees of WGS 84.
    fn normalised(&self, plan: DVec2) -> DVec2 {
        match self.georeference.map(|georeference| &georeference.placing) {
            None => plan,
            Some(Placing::Shifted(origin)) => plan + *origin,
            Some(Placing::Projected(patches)) => {
                let patch = &patches[self.patch];
                nearest_turn(patch.projection.unproject(plan - patch.origin), nearest_turn(patch.middle, DVec2::ZERO))
            }
        }
    }

    /// From normalised coordinates to the metres or degrees of the file's own system, or of the zone.
    fn converted(&self, point: DVec2) -> DVec2 {
        let conversion = self.georeference.and_then(|georeference| georeference.system.conversion.as_ref());
        match (self.zone, conversion) {
            (Some(zone), _) => zone.project(point),
            (None, Some(conversion)) => conversion.to_file(point),
            (None, None) => point,
        }
    }

    /// Rounded to about a ten-thousandth of a millimetre, which drops only the noise of the conversions.
    fn in_file_units(&self, point: DVec2) -> DVec2 {
        let steps = if self.coordinates().is_grid() { 1e7 } else { 1e12 };
        (point / self.coordinates().scale() * steps).round() / steps
    }

    /// In converted coordinates, and cut where the map has its edge.
    fn parts(&self, polygon: &Polygon) -> Vec<Polygon> {
        let normalised = moved(polygon, |plan| self.normalised(plan));
        let converted = |polygon: &Polygon| moved(polygon, |point| self.converted(point));
        match (self.anchor(), self.coordinates()) {
            (Some(anchor), Coordinates::Angles { .. }) => {
                let middle = self.converted(anchor);
                cut_at_antimeridian(moved(&normalised, |point| nearest_turn(self.converted(point), middle)))
            }
            (Some(anchor), _) if normalised.outer.iter().any(|point| point.x.abs() > 180.0) => {
                let [west, east] = [-180.0, 180.0].map(|longitude| self.converted(anchor.with_x(longitude)));
                let has_edge = west.distance(east) > 1.0;
                if has_edge { cut_at_antimeridian(normalised) } else { vec![normalised] }
                    .iter()
                    .map(converted)
                    .collect()
            }
            _ => vec![converted(&normalised)],
        }
    }
}

fn moved(polygon: &Polygon, map: impl Fn(DVec2) -> DVec2) -> Polygon {
    let ring = |ring: &Vec<DVec2>| ring.iter().map(|&point| map(point)).collect();
    Polygon { outer: ring(&polygon.outer), holes: polygon.holes.iter().map(ring).collect() }
}

fn cut_at_antimeridian(polygon: Polygon) -> Vec<Polygon> {
    // The overlay's tolerances are made for metres.
    const SCALE: f64 = 65536.0;
    const NOISE: f64 = 1e-11;
    let (min, max) = extent(&polygon.outer);
    if !min.is_finite() || (min.x >= -180.0 - NOISE && max.x <= 180.0 + NOISE) {
        return vec![polygon];
    }
    let meridian = dvec2(180_f64.copysign(max.x), min.y);
    let enlarged = [moved(&polygon, |point| (point - meridian) * SCALE)];
    let half = |side: f64| {
        let corners = [dvec2(0.0, -1.0), dvec2(1.0, -1.0), dvec2(1.0, 1.0), dvec2(0.0, 1.0)];
        let half = Polygon { outer: corners.map(|corner| corner * side * 10.0 * SCALE).into(), holes: Vec::new() };
        let origin = dvec2(-180.0 * side, min.y);
        let parts = overlay(&enlarged, &[half], BooleanOp::Intersect).into_iter();
        parts.filter(|part| part.area() > 1e-4).map(move |part| moved(&part, |point| point / SCALE + origin))
    };
    half(-1.0).chain(half(1.0)).collect()
}
