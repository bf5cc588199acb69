//! Features in plan metres.

use glam::DVec2;
use psm_geometry::planar::Polygon;
use psm_model::AttributeValue;
use rayon::prelude::*;

use super::features::{Feature, FeatureKind, Part};
use super::georeference::Georeference;
use super::mending::{self, LARGEST_LOOP};
use super::overlay::Overlay;
use super::system::System;
use crate::{Error, Result};

/// What was taken from a file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PlacedFeatures {
    /// In the file's order.
    pub features: Vec<PlacedFeature>,
    /// What was skipped or guessed. The caller names the file.
    pub warnings: Vec<String>,
}

/// A feature, or one part of a feature that has several.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlacedFeature {
    /// What messages call it: its id, else its position, and its part if there are several.
    pub name: String,
    /// The feature's position in the file and the part's in the feature, whichever others are read.
    pub position: (usize, usize),
    /// Or why it is broken.
    pub geometry: std::result::Result<Geometry, String>,
    /// The feature's properties, in the file's order.
    pub attributes: Vec<(String, AttributeValue)>,
}

/// In plan metres.
#[derive(Clone, Debug)]
pub enum Geometry {
    /// It has been checked.
    Polygon(Polygon),
    /// A closed one ends with its first point.
    Line(Vec<DVec2>),
    /// East and north.
    Point(DVec2),
}

impl PlacedFeature {
    /// `in_plan` is the part at `position`, which its file has in `system`.
    pub(super) fn new(
        feature: &Feature,
        kind: FeatureKind,
        position: (usize, usize),
        in_plan: Part,
        system: &System,
    ) -> Self {
        // A fault is told in the file's own coordinates where they show it too, so that it can be found there.
        let as_drawn = || {
            let limit = LARGEST_LOOP / system.coordinates.rough_metres();
            mending::polygon(feature.parts[position.1].as_ref().ok()?, limit).err()
        };
        let geometry = in_plan.and_then(|mut rings| match kind {
            FeatureKind::Polygon => mending::polygon(&rings, LARGEST_LOOP)
                .map(Geometry::Polygon)
                .map_err(|fault| as_drawn().unwrap_or(fault)),
            FeatureKind::Line => Ok(Geometry::Line(rings.swap_remove(0))),
            FeatureKind::Point => Ok(Geometry::Point(rings[0][0])),
        });
        PlacedFeature {
            name: feature.part_name(kind, position),
            position,
            geometry,
            attributes: feature.attributes.clone(),
        }
    }
}

/// All the parts of one kind. They are laid over an `earlier` file, or else the plan is centred on them.
pub fn place(
    chosen: &[(usize, &Feature)],
    kind: FeatureKind,
    system: System,
    earlier: Option<&Georeference>,
    mut warnings: Vec<String>,
) -> Result<(PlacedFeatures, Georeference)> {
    let parts = chosen.iter().flat_map(|&(at, feature)| {
        feature.parts_of(kind).iter().enumerate().map(move |(number, part)| (feature, (at, number), part))
    });
    let parts: Vec<_> = parts.collect();
    let places: Vec<_> = parts.iter().filter_map(|(.., part)| part.as_ref().ok()?.first()?.first().copied()).collect();

    let (system, georeference, in_plan): (_, _, Vec<_>) = match earlier {
        Some(earlier) => {
            let overlay = Overlay::new(system, &places, earlier, &mut warnings)?;
            let in_plan = parts.par_iter().map(|(.., part)| overlay.in_plan(part, None)).collect();
            (overlay.system, earlier.clone(), in_plan)
        }
        None => {
            let system = system.at(&places, None, &mut warnings);
            let outlines: Vec<_> =
                parts.par_iter().map(|(.., part)| system.normalise(part.as_ref().map_err(String::clone)?)).collect();
            let own = Georeference::new(system.clone(), &outlines, &mut warnings)?;
            let in_plan = |(at, outline): (usize, Part)| outline.map(|rings| own.to_plan(Some(at), &rings)).transpose();
            let in_plan = outlines.into_par_iter().enumerate().map(in_plan).collect();
            (system, own, in_plan)
        }
    };
    let features = parts.par_iter().zip(in_plan).filter_map(|(&(feature, position, _), in_plan)| {
        Some(PlacedFeature::new(feature, kind, position, in_plan?, &system))
    });
    let (features, noun): (Vec<_>, _) = (features.collect(), kind.noun());
    if features.is_empty() {
        return Err(Error::Content(format!("its {noun}s all lie more than 100 km from the site that was read first")));
    }
    if features.len() < parts.len() {
        let far = parts.len() - features.len();
        warnings.push(format!("left out {far} of its {noun}s: more than 100 km from the site that was read first"));
    }
    Ok((PlacedFeatures { features, warnings }, georeference))
}
