//! What the numbers in a site file mean.

use std::sync::Arc;

use glam::{DVec2, dvec2};
use psm_geometry::Number;
use psm_geometry::planar::extent;
use serde_json::Value;

use super::features::{FeatureKind, Rings, SiteFile, Stated, crs_named};
use super::named_crs::NamedCrs;
use super::site_units::SiteUnits;
use crate::crs::conversion::Conversion;
use crate::crs::coordinates::Coordinates;
use crate::crs::definition::{Crs, Fit, crs_name};
use crate::crs::projection::{metres_across, nearest_turn};
use crate::crs::{epsg, wkt};

#[derive(Clone, Debug)]
pub struct System {
    pub coordinates: Coordinates,
    /// Such as `EPSG:25832`.
    pub name: Option<String>,
    /// To be written back as it came.
    pub crs_member: Option<Value>,
    pub(super) crs: Option<Arc<Crs>>,
    /// Missing for degrees without a `crs`, and for a grid whose numbers are taken as lengths.
    pub conversion: Option<Arc<Conversion>>,
}

impl System {
    /// As far as the file alone tells. [`Self::at`] completes it.
    pub(super) fn of(
        file: &SiteFile,
        units: Option<SiteUnits>,
        forced_units: Option<SiteUnits>,
        assumed: Option<&NamedCrs>,
        warnings: &mut Vec<String>,
    ) -> Result<System, String> {
        let given = forced_units.or(units).map(|units| Coordinates::Grid { metres: units.metres() });
        let (mut system, stated) = match (&file.stated, assumed) {
            (Stated::Crs(Some(member)), _) => System::named_by(member)?,
            // GeoJSON without a `crs` is in degrees by its standard, whichever other file `--crs` is meant for.
            (Stated::Crs(None), Some(assumed)) if assumed.is_grid && given.is_none() && looks_like_degrees(file) => {
                return Ok(System::bare(Coordinates::DEGREES));
            }
            (Stated::Drawing(_), Some(assumed)) if !assumed.is_grid => {
                return Err(format!(
                    "a drawing cannot be in {assumed}, which counts in degrees; give --crs a map grid"
                ));
            }
            (Stated::Drawing(metres), Some(assumed)) => {
                let drawn = forced_units.map(SiteUnits::metres).or(*metres).map(|metres| Coordinates::Grid { metres });
                return System::assuming(assumed, drawn.or(given));
            }
            (_, Some(assumed)) => return System::assuming(assumed, given.filter(|_| assumed.is_grid)),
            (Stated::Drawing(metres), None) => {
                (System::bare(Coordinates::METRES), metres.map(|metres| Coordinates::Grid { metres }))
            }
            (Stated::Nothing(cause), None) if given.is_none() => {
                return Err(format!(
                    "{cause}; name the system with --crs, as in --crs EPSG:3879, or give only the unit with \
                     --site-units m, mm or ft"
                ));
            }
            (Stated::Crs(None) | Stated::Nothing(_), None) => (System::bare(Coordinates::METRES), None),
        };
        system.coordinates = match (stated, given) {
            (Some(stated), Some(given)) if stated != given => {
                // Some programs name longitude and latitude whatever they write.
                if forced_units.is_some() || (!stated.is_grid() && !could_be_degrees(file)) {
                    return Ok(System::bare(given));
                }
                let unit = stated.unit().map_or("that of its `crs`".into(), |unit| format!("the {}", unit.name));
                warnings.push(format!(
                    "--site-units is not used, as the file gives its own unit: {unit}; if that is wrong, use \
                     --force-units"
                ));
                stated
            }
            (Some(known), _) | (None, Some(known)) => known,
            (None, None) if matches!(file.stated, Stated::Crs(None)) => {
                if could_be_degrees(file) {
                    Coordinates::DEGREES
                } else {
                    Coordinates::METRES
                }
            }
            (None, None) => {
                let (cause, axes) = match &system.name {
                    Some(name) => (format!("{name} is not known"), " east and north"),
                    None => ("it gives no unit".into(), ""),
                };
                let hint = "give the unit with --site-units m, mm or ft";
                warnings.push(format!("{cause}, so it is read as metres{axes}; {hint}"));
                Coordinates::METRES
            }
        };
        Ok(system)
    }

    pub(super) fn bare(coordinates: Coordinates) -> System {
        System { coordinates, name: None, crs_member: None, crs: None, conversion: None }
    }

    /// With its coordinates, if it is known.
    pub(super) fn named_by(member: &Value) -> Result<(System, Option<Coordinates>), String> {
        let (name, crs) = match crs_name(member) {
            Some(text) if wkt::is_wkt(&text) => (wkt::title(&text).map(String::from), wkt::without_code(&text)),
            Some(name) => (Some(name.clone()), epsg::named(&name)?),
            None => (None, None),
        };
        let (stated, crs) = (crs.as_ref().map(|crs| crs.coordinates), crs.map(Arc::new));
        let plain = System::bare(stated.unwrap_or(Coordinates::METRES));
        Ok((System { name, crs_member: Some(member.clone()), crs, ..plain }, stated))
    }

    /// The file may count in another `unit` than its grid, as a drawing in millimetres does.
    fn assuming(assumed: &NamedCrs, unit: Option<Coordinates>) -> Result<System, String> {
        let (system, _) = System::named_by(&crs_named(&assumed.to_string()))?;
        Ok(match unit.filter(|&unit| unit != system.coordinates) {
            Some(coordinates) => System { coordinates, crs_member: None, ..system },
            None => system,
        })
    }

    /// Converted, if it is known, with the datum shift for a place in the degrees of WGS 84.
    pub(super) fn on_globe_near(mut self, degrees: DVec2, warnings: &mut Vec<String>) -> System {
        if let (Some(crs), Some(name)) = (&self.crs, &self.name) {
            let (conversion, shift_quality) = crs.conversion(crs.unshifted.to_file(degrees));
            warnings.extend(shift_quality.warning(name));
            self.conversion = Some(conversion.into());
        }
        self
    }

    /// From the metres of its grid to the globe, if the grid is known and has this place on it.
    pub(super) fn grid_conversion(&self, place: DVec2, warnings: &mut Vec<String>) -> Option<Conversion> {
        let crs = self.crs.as_ref().filter(|crs| crs.fit(place) != Fit::OffTheMap)?;
        let (conversion, shift_quality) = crs.conversion(place);
        warnings.extend(shift_quality.warning(self.name.as_ref()?));
        Some(conversion)
    }

    /// From normalised coordinates back to the file's own. Not a number where its map does not reach.
    pub(super) fn in_file(&self, point: DVec2) -> DVec2 {
        self.conversion.as_ref().map_or(point, |conversion| conversion.to_file(point)) / self.coordinates.scale()
    }

    /// What tells two systems without a code apart, since both may be called `unknown`.
    pub(super) fn well_known_text(&self) -> Option<String> {
        crs_name(self.crs_member.as_ref()?).filter(|name| wkt::is_wkt(name))
    }

    /// For sites at these points of the file. A grid that is distorted at any of them is converted for all, and so is
    /// any that is laid over a `first` file on the globe.
    pub(super) fn at(mut self, places: &[DVec2], first: Option<&System>, warnings: &mut Vec<String>) -> System {
        if let Some(first) = first.filter(|first| first.is_on_globe() && self.shares_grid_with(first)) {
            return System { conversion: first.conversion.clone(), ..self };
        }
        let (Some(crs), Some(name)) = (&self.crs, &self.name) else { return self };
        let places = || places.iter().map(|&place| place * self.coordinates.scale());
        if self.coordinates.is_grid() && !crs.is_web_mercator {
            match (places().map(|place| crs.fit(place)).max(), first.map(System::is_on_globe)) {
                (Some(Fit::OffTheMap), _) => {
                    warnings.push(format!("it lies outside the map of {name}, so its numbers are taken as lengths"));
                    return self;
                }
                (Some(Fit::Distorted), Some(false)) => {
                    warnings.push(format!(
                        "{name} is stretched or turned here, but is taken as it is to match the site file that was \
                         read first"
                    ));
                    return self;
                }
                (Some(Fit::Distorted), None) | (_, Some(true)) => {}
                _ => return self,
            }
        }
        let on_map = |&place: &DVec2| !self.coordinates.is_grid() || crs.fit(place) != Fit::OffTheMap;
        let (conversion, shift_quality) = crs.conversion(places().find(on_map).unwrap_or_default());
        warnings.extend(shift_quality.warning(name));
        self.conversion = Some(conversion.into());
        self
    }

    /// Whether its outlines pass through longitude and latitude.
    pub fn is_on_globe(&self) -> bool {
        !self.coordinates.is_grid() || self.conversion.is_some()
    }

    /// A grid without a name is taken to be the other's.
    pub(super) fn shares_grid_with(&self, other: &System) -> bool {
        let names = self.name.as_ref().zip(other.name.as_ref());
        let is_same =
            names.is_none_or(|(own, others)| own == others && self.well_known_text() == other.well_known_text());
        self.coordinates.is_grid() && other.coordinates.is_grid() && is_same
    }

    /// A polygon in metres on its grid, or else in the degrees of WGS 84.
    pub(super) fn normalise(&self, rings: &Rings) -> Result<Rings, String> {
        let limit = if self.is_on_globe() { dvec2(360.0, 90.0) } else { DVec2::splat(1e9) };
        let point = |&point: &DVec2| {
            let scaled = point * self.coordinates.scale();
            let converted = self.conversion.as_ref().map_or(scaled, |conversion| conversion.to_globe(scaled));
            if converted.abs().cmple(limit).all() { Ok(converted) } else { Err(self.out_of_range(point)) }
        };
        let mut rings = rings.iter().map(|ring| ring.iter().map(point).collect()).collect::<Result<Rings, _>>()?;
        let Some(&first) = rings.first().and_then(|outer| outer.first()) else { return Err("it has no points".into()) };
        if self.is_on_globe() {
            rings.iter_mut().flatten().for_each(|point| *point = nearest_turn(*point, first));
            let kilometres = metres_across(extent(rings.iter().flatten())).max_element() / 1000.0;
            if kilometres > 100.0 {
                let hint = if self.name.is_none() { NOT_DEGREES } else { "" };
                return Err(format!("on the globe it is {kilometres:.0} km across, and the limit is 100 km{hint}"));
            }
        }
        Ok(rings)
    }

    fn out_of_range(&self, point: DVec2) -> String {
        let point = format!("({}, {})", Number(point.x), Number(point.y));
        match self.coordinates {
            Coordinates::Angles { .. } => {
                format!("its point {point} is no longitude and latitude, in that order{NOT_DEGREES}")
            }
            _ => format!("its point {point} is too far out to be on Earth"),
        }
    }
}

const NOT_DEGREES: &str = "; if its numbers are not degrees, give their unit with --site-units m, mm or ft";

/// One mistyped number must not turn a file in degrees into a grid of millimetre-sized sites.
fn could_be_degrees(file: &SiteFile) -> bool {
    extents(file).iter().all(|extent| reach(extent) <= 180.0) || looks_like_degrees(file)
}

fn looks_like_degrees(file: &SiteFile) -> bool {
    let extents = extents(file);
    let minute = extents.iter().filter(|&extent| reach(extent) <= 360.0 && (extent.1 - extent.0).max_element() < 0.1);
    2 * minute.count() >= extents.len()
}

/// Those of its polygons, or else of its lines, or else of its points.
fn extents(file: &SiteFile) -> Vec<(DVec2, DVec2)> {
    let of_kind = |kind| {
        let parts = file.features.iter().flat_map(|feature| feature.parts_of(kind)).flatten();
        Vec::from_iter(parts.map(|rings| extent(rings.iter().flatten())))
    };
    let kinds = [FeatureKind::Polygon, FeatureKind::Line, FeatureKind::Point];
    kinds.into_iter().map(of_kind).find(|extents| !extents.is_empty()).unwrap_or_default()
}

fn reach(&(min, max): &(DVec2, DVec2)) -> f64 {
    (-min).max(max).max_element()
}
