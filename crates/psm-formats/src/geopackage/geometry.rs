//! An outline in the binary form of a GeoPackage: a short header, and then WKB.

use glam::DVec2;
use psm_geometry::planar::extent;
use serde::{Deserialize, Serialize};

use crate::footprint::Outline;

const POINT: u32 = 1;
const LINE: u32 = 2;
const POLYGON: u32 = 3;
/// Added to one of those.
const MULTI: u32 = 3;
const LITTLE_ENDIAN: u8 = 1;

/// It always has the type for several parts, so that a layer of solids has one type.
#[derive(Serialize, Deserialize)]
pub(super) struct Geometry {
    pub wkb_type: u32,
    /// The least and the greatest corner.
    pub envelope: (DVec2, DVec2),
    #[serde(with = "serde_bytes")]
    wkb: Vec<u8>,
}

impl Geometry {
    /// With its coordinates multiplied by `factor`. Missing if it is empty.
    pub fn of(outline: &Outline, factor: f64) -> Option<Geometry> {
        let (of_part, parts): (_, Vec<Vec<&[DVec2]>>) = match outline {
            Outline::Polygons(all) => {
                (POLYGON, all.iter().map(|rings| rings.iter().map(Vec::as_slice).collect()).collect())
            }
            Outline::Lines(all) => (LINE, all.iter().map(|line| vec![&line[..]]).collect()),
            Outline::Points(all) => (POINT, all.chunks(1).map(|point| vec![point]).collect()),
        };
        let (min, max) = extent(parts.first().and(Some(parts.iter().flatten().copied().flatten()))?);
        let (mut wkb, wkb_type) = (vec![LITTLE_ENDIAN], MULTI + of_part);
        wkb.extend([wkb_type, parts.len() as u32].map(u32::to_le_bytes).as_flattened());
        for runs in &parts {
            wkb.push(LITTLE_ENDIAN);
            wkb.extend(of_part.to_le_bytes());
            if of_part == POLYGON {
                wkb.extend((runs.len() as u32).to_le_bytes());
            }
            for run in runs {
                if of_part != POINT {
                    wkb.extend((run.len() as u32).to_le_bytes());
                }
                wkb.extend(run.iter().flat_map(|&point| (point * factor).to_array()).flat_map(f64::to_le_bytes));
            }
        }
        Some(Geometry { wkb_type, envelope: (min * factor, max * factor), wkb })
    }

    /// In the order of both the header and the index.
    pub fn limits(&self) -> [f64; 4] {
        let (min, max) = self.envelope;
        [min.x, max.x, min.y, max.y]
    }

    pub fn blob(&self, system: i32) -> Vec<u8> {
        const HAS_ENVELOPE: u8 = 2;
        let header = [b'G', b'P', 0, HAS_ENVELOPE | LITTLE_ENDIAN];
        [&header, &system.to_le_bytes(), self.limits().map(f64::to_le_bytes).as_flattened(), &self.wkb].concat()
    }
}

/// For the column that holds geometries of all these types.
pub(super) fn type_name(types: &[u32]) -> &'static str {
    match types {
        [only] if *only == MULTI + POINT => "MULTIPOINT",
        [only] if *only == MULTI + LINE => "MULTILINESTRING",
        [] | [_] => "MULTIPOLYGON",
        _ => "GEOMETRY",
    }
}
