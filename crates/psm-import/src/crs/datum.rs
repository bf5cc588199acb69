//! From the degrees of a datum to those of WGS 84.

use glam::{DVec2, dvec2};
use proj_core::{
    AreaOfUse, Coord, CoordinateOperation, CrsDef, SelectionOptions, Transform, lookup_epsg, operations_between,
};

use super::projection::{metres_across, nearest_turn};

/// WGS 84, and the modern datums that are within two metres of it.
const MODERN_DATUMS: [u32; 8] = [4326, 4258, 4269, 4617, 4674, 4283, 4612, 7136];

const PARIS: f64 = 2.337_229_17;
const FERRO: f64 = -17.0 - 40.0 / 60.0;
const JAKARTA: f64 = 106.807_719_444_444;
const LISBON: f64 = -9.131_906_111_111;

/// The systems that count from another meridian, which the registry of `proj_core` does not record: the code, the
/// meridian's longitude, and the code of the same datum counted from Greenwich.
const PRIME_MERIDIANS: [(u32, f64, Option<u32>); 24] = [
    (4801, 7.439_583_333_333, Some(4149)),
    (4802, -74.080_916_666_667, Some(4218)),
    (4803, LISBON, Some(4207)),
    (4804, JAKARTA, Some(4257)),
    (4805, FERRO, Some(4312)),
    (4806, 12.452_333_333_333, Some(4265)),
    (4807, PARIS, Some(4275)),
    (4809, 4.367_975, Some(4215)),
    (4810, PARIS, Some(4297)),
    (4811, PARIS, Some(4304)),
    (4813, JAKARTA, Some(4211)),
    (4814, 18.058_277_777_778, Some(4308)),
    (4815, 23.716_337_5, Some(4120)),
    (4816, PARIS, Some(4223)),
    (4817, 10.722_916_666_667, Some(4273)),
    (4818, FERRO, Some(4156)),
    (4820, JAKARTA, Some(4613)),
    (4821, PARIS, Some(4671)),
    (4901, 2.337_208_333_333, None),
    (4903, -3.687_375, None),
    (4904, LISBON, Some(4666)),
    (5229, FERRO, Some(5228)),
    (8042, FERRO, None),
    (8043, FERRO, None),
];

/// How well the shift from a datum to WGS 84 is known at the site.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShiftQuality {
    Known,
    Elsewhere,
    Withdrawn,
    Unknown,
}

impl ShiftQuality {
    /// A datum on the modern ellipsoid is within a few metres of WGS 84, and maps on a sphere, like the
    /// sea-ice maps on Hughes's ellipsoid, take its degrees as they are.
    pub fn without_shift(major_axis: f64, minor_axis: f64) -> ShiftQuality {
        if [6_378_137.0, 6_378_273.0].contains(&major_axis) || major_axis == minor_axis {
            ShiftQuality::Known
        } else {
            ShiftQuality::Unknown
        }
    }

    pub fn warning(self, name: &str) -> Option<String> {
        let cause = match self {
            ShiftQuality::Known => return None,
            ShiftQuality::Elsewhere => format!("the shift from {name} to WGS 84 is known only for other regions"),
            ShiftQuality::Withdrawn => format!("{name} is withdrawn, and its shift to WGS 84 is not sure"),
            ShiftQuality::Unknown => format!("no shift from {name} to WGS 84 is known"),
        };
        Some(format!("{cause}, so it may be hundreds of metres out of place on UTM and against other files"))
    }
}

/// The longitude that a geographic system counts from, and the code of its datum counted from Greenwich.
pub fn prime_meridian(code: u32) -> (f64, u32) {
    let row = PRIME_MERIDIANS.iter().find(|row| row.0 == code);
    row.map_or((0.0, code), |&(_, longitude, twin)| (longitude, twin.unwrap_or(code)))
}

/// The most accurate shift for a place, or else that of the nearest region.
///
/// The choice is not left to `proj_core`, which may take a withdrawn shift, or one to another datum.
pub fn shift(code: u32, place: DVec2) -> Option<(Transform, ShiftQuality)> {
    let own = lookup_epsg(code)?;
    let mut candidates = Vec::new();
    for (rank, target) in MODERN_DATUMS.into_iter().filter_map(lookup_epsg).enumerate() {
        for shift in between(&own, &target).chain(between(&target, &own)) {
            let Some(region) = shift.areas_of_use.first().filter(|_| !shift.uses_grids()) else { continue };
            let accuracy = shift.accuracy.map_or(f64::INFINITY, |accuracy| accuracy.meters);
            let size = (region.east - region.west).rem_euclid(360.0) * (region.north - region.south);
            let order = [distance(region, place), rank as f64, f64::from(u8::from(shift.superseded)), accuracy, size];
            candidates.extend(shift.id.map(|id| (order, id, target.clone())));
        }
    }
    candidates.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
    candidates.into_iter().find_map(|([distance, ..], id, target)| {
        let options = SelectionOptions::new().with_operation(id);
        let transform = Transform::from_crs_defs_with_selection_options(&own, &target, options).ok()?;
        Some((transform, if distance == 0.0 { ShiftQuality::Known } else { ShiftQuality::Elsewhere }))
    })
}

fn between(from: &CrsDef, to: &CrsDef) -> impl Iterator<Item = CoordinateOperation> {
    let datums = [from, to].map(|crs| Some(crs.datum().epsg()));
    let is_current = move |shift: &CoordinateOperation| {
        !shift.deprecated && [shift.source_datum_epsg, shift.target_datum_epsg] == datums
    };
    operations_between(from, to).into_iter().filter(is_current)
}

/// Roughly, in metres; 0 inside.
fn distance(region: &AreaOfUse, place: DVec2) -> f64 {
    if region.contains_point(Coord::new(place.x, place.y)) {
        return 0.0;
    }
    let latitude = place.y.max(region.south).min(region.north);
    let half_width = (region.east - region.west).rem_euclid(360.0) / 2.0;
    let middle = nearest_turn(dvec2(region.west + half_width, latitude), place);
    let nearest = middle.with_x(place.x.max(middle.x - half_width).min(middle.x + half_width));
    metres_across((place, nearest)).length().max(1.0)
}
