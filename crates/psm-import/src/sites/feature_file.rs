//! A file that a program loads: read once, and then asked for all its features or for those in some area.

use std::path::Path;
use std::sync::OnceLock;

use glam::DVec2;
use psm_geometry::memory::{self, Need};
use psm_geometry::planar::{Polygon, extent};
use psm_model::Files;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, Envelope, RTree};

use super::features::{FeatureKind, Part, SiteFile};
use super::formats::{self, Content};
use super::georeference::Georeference;
use super::overlay::Overlay;
use super::placed::{self, PlacedFeature, PlacedFeatures};
use super::region::Region;
use super::site_units::SiteUnits;
use super::system::System;
use super::{SiteOptions, SiteReader, dxf};
use crate::{Error, Result};

/// The box of each part in the file's own coordinates, with the position of its feature.
type Index = RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>;

/// What a site file holds, in its own coordinates. Only [`Self::all`] uses other threads.
pub struct FeatureFile {
    content: Content,
    reader: SiteReader,
    units: Option<SiteUnits>,
    segments: u32,
    /// What a drawing gives for each kind.
    drawn: [OnceLock<std::result::Result<SiteFile, String>>; FeatureKind::COUNT],
    indexes: [OnceLock<Index>; FeatureKind::COUNT],
}

impl FeatureFile {
    pub(crate) fn read(reader: &SiteReader, files: &dyn Files, path: &Path, how: SiteOptions) -> Result<FeatureFile> {
        let (SiteOptions { units, segments, .. }, reader) = (how, reader.clone());
        let content = formats::read(files, path, &reader.layers, segments)?;
        Ok(FeatureFile { content, reader, units, segments, drawn: Default::default(), indexes: Default::default() })
    }

    /// Every feature of one kind, laid over the `first` file. Without one, the plan is centred on them.
    pub fn all(&self, kind: FeatureKind, first: Option<&Georeference>) -> Result<(PlacedFeatures, Georeference)> {
        let file = self.file(kind)?;
        let (chosen, mut warnings) = (file.choose(None)?, file.warnings.clone());
        warnings.extend(skipped(file, kind)?);
        let system = self.system(file, &mut warnings)?;
        placed::place(&chosen, kind, system, first, warnings)
    }

    /// What [`Self::within`] needs. It is slow to make, and serves any number of areas.
    pub fn overlay(&self, kind: FeatureKind, first: &Georeference) -> Result<Overlay> {
        let file = self.file(kind)?;
        skipped(file, kind)?;
        let mut warnings = file.warnings.clone();
        Overlay::new(self.system(file, &mut warnings)?, &[], first, &mut warnings)
    }

    /// The features that touch or overlap an area of the plan, each with all its parts.
    pub fn within(&self, kind: FeatureKind, overlay: &Overlay, area: &[Polygon]) -> Result<PlacedFeatures> {
        let file = self.file(kind)?;
        let mut found = PlacedFeatures { features: Vec::new(), warnings: overlay.warnings.clone() };
        if area.is_empty() {
            return Ok(found);
        }
        let (min, max) = extent(area.iter().flat_map(|polygon| &polygon.outer));
        let (region, patch) = (Region::new(area), overlay.patch_at(min.midpoint(max)));
        let windows: Vec<_> = overlay.boxes_in_file((min, max), patch).into_iter().map(envelope).collect();
        let index = self.indexes[kind as usize].get_or_init(|| index(file, kind));
        let near = windows.iter().flat_map(|&window| index.locate_in_envelope_intersecting(window));
        let mut near: Vec<_> = near.map(|found| found.data).collect();
        near.sort_unstable();
        near.dedup();

        for (at, feature) in near.into_iter().map(|at| (at, &file.features[at])) {
            let parts = feature.parts_of(kind).iter().enumerate().filter_map(|(number, part)| {
                let in_plan = overlay.in_plan(part, Some(patch))?;
                // What cannot be brought into the plan is judged by its box.
                let meets = in_plan.as_ref().map_or_else(
                    |_| box_of(part).is_some_and(|own| windows.iter().any(|window| window.intersects(&own))),
                    |rings| region.meets(rings, kind),
                );
                Some((number, in_plan, meets))
            });
            let parts: Vec<_> = parts.collect();
            if parts.iter().any(|&(.., meets)| meets) {
                found.features.extend(parts.into_iter().filter_map(|(number, in_plan, meets)| {
                    let placed = PlacedFeature::new(feature, kind, (at, number), in_plan, &overlay.system);
                    (meets || placed.geometry.is_ok()).then_some(placed)
                }));
            }
        }
        Ok(found)
    }

    fn file(&self, kind: FeatureKind) -> Result<&SiteFile> {
        match &self.content {
            Content::Features(file) => Ok(file),
            Content::Drawing(bytes) => {
                let read = || {
                    dxf::read(bytes, kind, &self.reader.layers, [self.reader.forced_units, self.units], self.segments)
                };
                self.drawn[kind as usize].get_or_init(read).as_ref().map_err(|fault| Error::Content(fault.clone()))
            }
        }
    }

    fn system(&self, file: &SiteFile, warnings: &mut Vec<String>) -> Result<System> {
        System::of(file, self.units, self.reader.forced_units, self.reader.crs.as_ref(), warnings)
            .map_err(Error::Content)
    }
}

/// A warning about what `load` passes over, or an error if the file has nothing of this kind.
fn skipped(file: &SiteFile, kind: FeatureKind) -> Result<Option<String>> {
    match kind {
        FeatureKind::Polygon => file.skipped(&file.choose(None)?, None),
        _ if file.features.iter().any(|feature| !feature.parts_of(kind).is_empty()) => Ok(None),
        _ => Err(Error::Content(format!(
            "it holds no {} on the layers that are read; `load` gives polygons, `loadLines` lines and `loadPoints` points",
            kind.noun()
        ))),
    }
}

fn index(file: &SiteFile, kind: FeatureKind) -> Index {
    let boxes = file.features.iter().enumerate().flat_map(|(at, feature)| {
        feature
            .parts_of(kind)
            .iter()
            .filter_map(box_of)
            .map(move |own| GeomWithData::new(Rectangle::from_aabb(own), at))
    });
    memory::claim(200 * file.features.len(), Need::Layout);
    RTree::bulk_load(boxes.collect())
}

/// `None` for one that has no place, or is so far out that the tree would overflow.
fn box_of(part: &Part) -> Option<AABB<[f64; 2]>> {
    let (min, max) = extent(part.as_ref().ok()?.iter().flatten());
    (min.cmple(max).all() && (-min).max(max).max_element() < 1e15).then(|| envelope((min, max)))
}

fn envelope((min, max): (DVec2, DVec2)) -> AABB<[f64; 2]> {
    AABB::from_corners(min.into(), max.into())
}
