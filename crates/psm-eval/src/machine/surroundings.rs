//! What lies around a machine's own model: the other sites, and its place on the globe.

use std::sync::Arc;

use glam::DVec2;
use psm_model::{Query, Revision};
use psm_scene::light::Place;
use psm_scene::{Scene, Town};
use psm_syntax::Span;

use super::Machine;
use crate::failure::Result;

/// Copying and indexing one shape is worth about so many steps.
const STEPS_PER_SHAPE: u64 = 4;

#[derive(Clone, Default)]
pub struct Surroundings {
    /// As `location` has set it.
    pub place: Option<Place>,
    /// Everything as it stood when this stage began.
    town: Option<Arc<Town>>,
    /// The position there of the machine's own model, and the state in which that was frozen.
    own: Option<(usize, Revision)>,
    /// For a loop that takes the same scene at each turn.
    last_scene: Option<(Revision, Arc<Query>, Scene)>,
}

impl Surroundings {
    pub fn at(place: Option<Place>) -> Surroundings {
        Surroundings { place, ..Surroundings::default() }
    }

    pub fn enter_stage(&mut self, town: &Arc<Town>, own: Option<(usize, Revision)>) {
        (self.town, self.own) = (Some(town.clone()), own);
    }

    pub(super) fn leave_stage(&mut self) {
        *self = Surroundings::at(self.place);
    }
}

impl Machine<'_> {
    /// The town, with this model as it stands now.
    pub fn scene(&mut self, text: &str, query: &Arc<Query>, span: Span) -> Result<Scene> {
        self.needs_order()?;
        let (now, segments) = (self.model.revision(), self.segments());
        let Surroundings { town, own, last_scene, .. } = &mut self.surroundings;
        if let Some((.., scene)) =
            last_scene.as_ref().filter(|(then, same, _)| *then == now && Arc::ptr_eq(same, query))
        {
            return Ok(scene.clone());
        }
        let mut scene = Scene::of_town(town.get_or_insert_with(|| Town::new(Vec::new(), segments).into()), text, query);
        let own = *own;
        if own.is_none_or(|(_, frozen)| frozen != now) {
            self.spend(self.model.shape_count() as u64 * STEPS_PER_SHAPE, span)?;
            scene = scene.with_own(&self.model, own.map(|(at, _)| at), query);
            self.check_late_failures()?;
        }
        self.surroundings.last_scene = Some((now, query.clone(), scene.clone()));
        Ok(scene)
    }

    /// What `location` has said, or else the middle of the site in its file.
    pub fn place(&self) -> Option<Place> {
        self.surroundings.place.or_else(|| {
            let (site, outline) = self.job.site.map(|(at, site)| (at, site.polygon.as_ref().ok())).unzip();
            let middle = outline.flatten().map_or(DVec2::ZERO, |outline| outline.centroid());
            let (degrees, north) = self.job.resources.georeference.get()?.on_globe(site, middle)?;
            Place::new(degrees.y.to_radians(), degrees.x.to_radians(), north).ok()
        })
    }
}
