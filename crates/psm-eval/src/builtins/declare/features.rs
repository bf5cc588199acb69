//! What a built-in can reach of GIS and CAD files.

use std::sync::Arc;

use psm_geometry::planar::Polygon;
use psm_import::{FeatureKind, PlacedFeatures};
use psm_model::{AttributeValue, StyleId};

use super::{Context, InOrder};
use crate::failure::Result;
use crate::machine::feature_style;

impl InOrder<'_, '_> {
    /// Whether this is `before` or `after` of a run on sites.
    pub fn is_outside_the_sites(&self) -> bool {
        self.machine.job.site.is_none() && self.machine.job.options.site.is_some()
    }

    /// All of one kind, or those that meet an area. The first file that is read sets the projection of the others.
    pub fn read_features(
        &self,
        name: &str,
        kind: FeatureKind,
        layers: Vec<String>,
        area: Option<&[Polygon]>,
    ) -> Result<Arc<PlacedFeatures>> {
        let resources = self.machine.job.resources;
        let file = resources.features(&self.file_name(name), layers, self.machine.job.options)?;
        match area {
            Some(area) => file.within(kind, &resources.georeference, area).map(Arc::new),
            None => file.all(kind, &resources.georeference),
        }
    }
}

impl Context<'_, '_> {
    pub fn feature_style(&mut self, attributes: &[(String, AttributeValue)]) -> StyleId {
        feature_style(&mut self.machine.model, attributes)
    }
}
