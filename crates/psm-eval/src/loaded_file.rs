//! A GIS or CAD file that a program loads, with what has been worked out of it for all the sites of a run.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use psm_geometry::planar::Polygon;
use psm_import::{FeatureFile, FeatureKind, Georeference, Overlay, PlacedFeatures};

use crate::failure::{Failure, Result};
use crate::pool::on_own_threads;

type ByKind<T> = [OnceLock<psm_import::Result<T>>; FeatureKind::COUNT];

pub struct LoadedFile {
    path: PathBuf,
    file: Arc<FeatureFile>,
    all: ByKind<Arc<PlacedFeatures>>,
    overlays: ByKind<Overlay>,
}

impl LoadedFile {
    pub fn new(path: &Path, file: Arc<FeatureFile>) -> LoadedFile {
        LoadedFile { path: path.into(), file, all: ByKind::default(), overlays: ByKind::default() }
    }

    /// Sets the `georeference` if this is the first file.
    pub fn all(&self, kind: FeatureKind, georeference: &OnceLock<Georeference>) -> Result<Arc<PlacedFeatures>> {
        let all = self.all[kind as usize].get_or_init(|| {
            let (features, own) = on_own_threads(|| self.file.all(kind, georeference.get()))??;
            georeference.get_or_init(|| own);
            Ok(features.into())
        });
        all.as_ref().cloned().map_err(|error| unusable(&self.path, error))
    }

    pub fn within(
        &self,
        kind: FeatureKind,
        georeference: &OnceLock<Georeference>,
        area: &[Polygon],
    ) -> Result<PlacedFeatures> {
        if georeference.get().is_none() {
            self.all(kind, georeference)?;
        }
        let first = georeference.get().expect("the first file has set it");
        let overlay = self.overlays[kind as usize].get_or_init(|| self.file.overlay(kind, first));
        let overlay = overlay.as_ref().map_err(|error| unusable(&self.path, error))?;
        self.file.within(kind, overlay, area).map_err(|error| unusable(&self.path, &error))
    }
}

pub fn unusable(path: &Path, error: &psm_import::Error) -> Failure {
    Failure::new(format!("cannot use {}: {error}", path.display()))
}
