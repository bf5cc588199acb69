//! What a built-in can reach of the other sites, and of the place on the globe.

use std::sync::Arc;

use psm_import::WeatherFile;
use psm_model::{Location, Query, StyleId, Terminal};
use psm_scene::Scene;
use psm_scene::light::{Place, Weather};
use psm_syntax::Diagnostic;
use rustc_hash::FxHashMap;

use super::{Context, InOrder};
use crate::failure::Result;
use crate::value::{FreeShape, collected};

impl InOrder<'_, '_> {
    pub fn scene(&mut self, text: &str, query: &Arc<Query>) -> Result<Scene> {
        let (span, plan) = (self.span, self.machine.job.resources.georeference.get());
        let holds_several = self.is_outside_the_sites() && self.machine.model.roots().nth(1).is_some();
        if holds_several && plan.is_some_and(|plan| plan.is_side_by_side()) {
            self.warn(|| {
                Diagnostic::warning(None, "these sites lie far apart, but in this scene they stand side by side")
                    .with_hint("ask in a stage, where each has its own sun and sees none of the others")
            });
        }
        self.machine.scene(text, query, span)
    }

    pub fn set_location(&mut self, location: Location) -> Result<()> {
        self.machine.surroundings.place = Some(Place::new(location.latitude, location.longitude, location.north)?);
        self.machine.model.presentation_mut().location = Some(location);
        Ok(())
    }
}

impl Context<'_, '_> {
    pub fn place(&self) -> Option<Place> {
        self.machine.place()
    }

    pub fn read_weather(&self, name: &str) -> Result<Arc<Weather>> {
        let read =
            |files: &dyn psm_model::Files, path: &std::path::Path| Ok(Weather::new(&WeatherFile::read(files, path)?)?);
        self.machine.job.resources.content(&self.file_name(name), read)
    }

    /// Terminals of other models as shapes of this one, with their looks, attributes and paths.
    pub fn copies(&mut self, terminals: Vec<Terminal>) -> Result<Vec<FreeShape>> {
        self.spend(4 * terminals.len())?;
        let mut styles = FxHashMap::<(usize, StyleId), StyleId>::default();
        Ok(collected(terminals.into_iter().map(|terminal| {
            let key = (std::ptr::from_ref(terminal.model()).addr(), terminal.style());
            let style = *styles.entry(key).or_insert_with(|| self.machine.model.adopt_style(&terminal));
            let (place, copied_from) = (terminal.place(), Some(terminal.path().into()));
            FreeShape { style, place, copied_from, ..FreeShape::new(terminal.shape()) }
        })))
    }

    /// For work on several threads, which cannot share a context.
    pub fn cancellation(&self) -> impl Fn() -> bool + Sync {
        let host = self.machine.job.host;
        move || host.is_cancelled()
    }
}
