//! A frozen view of a model and its neighbours, and all that can be asked of it.

mod cover;
mod facets;
mod index;
mod obstacle;
mod sunlight;
mod town;

use std::fmt;
use std::sync::Arc;

use glam::DVec3;
use psm_geometry::{Bounds, Result, Shape, ShapeSet};
use psm_model::{Model, Query, Terminal};

use crate::face::CLEARANCE;
use index::{Index, Member};
use town::Selection;
pub use town::Town;

/// Some terminals of some frozen models. It can be asked from any thread.
#[derive(Clone)]
pub struct Scene {
    /// The town, and then the site's own model if that has changed since.
    layers: Vec<Layer>,
}

#[derive(Clone)]
struct Layer {
    town: Arc<Town>,
    selection: Arc<Selection>,
    /// The model of the town that the next layer stands in for.
    replaced: Option<u32>,
}

impl Layer {
    fn index(&self) -> &Index {
        self.selection.index(&self.town)
    }

    fn shows(&self, member: &Member) -> bool {
        Some(member.model) != self.replaced
    }
}

impl Scene {
    /// What a query finds in a town. `text` is how the query was written.
    pub fn of_town(town: &Arc<Town>, text: &str, query: &Query) -> Scene {
        Scene { layers: vec![Layer { town: town.clone(), selection: town.select(text, query), replaced: None }] }
    }

    /// With a copy of a model as it is now, in place of the town's model at the position `replaced`.
    pub fn with_own(mut self, model: &Model, replaced: Option<usize>, query: &Query) -> Scene {
        let town = Arc::new(Town::new(vec![Town::freeze(model)], self.layers[0].town.segments));
        let selection = Arc::new(Selection::indexed(&town, query));
        self.layers[0].replaced = replaced.map(|at| at as u32);
        self.layers.extend((!selection.found.is_empty()).then_some(Layer { town, selection, replaced: None }));
        self
    }

    /// How many terminals it holds.
    pub fn terminal_count(&self) -> usize {
        self.layers.iter().map(|layer| layer.selection.found.iter().filter(|one| layer.shows(one)).count()).sum()
    }

    /// Those of its terminals that a further query finds, site by site.
    pub fn terminals(&self, text: &str, query: &Query) -> Vec<Terminal<'_>> {
        self.in_order(|layer| {
            let is_in_scene = |member: &&Member| layer.selection.found.binary_search(member).is_ok();
            layer.town.select(text, query).found.iter().filter(is_in_scene).copied().collect()
        })
    }

    /// Its terminals that are no farther than `distance` from a shape, site by site.
    pub fn near(&self, shape: &Shape, distance: f64) -> Result<Vec<Terminal<'_>>> {
        if shape.is_empty() {
            return Ok(Vec::new());
        }
        let distance = distance + shape.tolerance();
        let around = shape.world_bounds().grown(distance);
        let subject = ShapeSet::new(vec![shape.clone()], self.layers[0].town.segments);
        let mut found = Vec::new();
        for terminal in self.in_order(|layer| layer.index().overlapping(around).map(|one| one.member).collect()) {
            let other = terminal.shape();
            if is_within(shape, other.world_bounds(), distance)
                || subject.distance(&other, None)?.is_some_and(|gap| gap <= distance)
            {
                found.push(terminal);
            }
        }
        Ok(found)
    }

    /// How far a ray goes before it meets a surface. What lies within 1 mm of its start does not count.
    pub fn reach(&self, from: DVec3, unit_direction: DVec3) -> Option<f64> {
        let hits = self.layers.iter().filter_map(|layer| layer.index().first_hit(layer, from, unit_direction));
        hits.min_by(f64::total_cmp)
    }

    /// Whether the line between two points is free, but for 1 mm at each end.
    pub fn sees(&self, from: DVec3, to: DVec3) -> bool {
        let (direction, length) = (to - from).normalize_and_length();
        length <= 2.0 * CLEARANCE
            || !self.layers.iter().any(|layer| layer.index().blocks(layer, from, direction, length - CLEARANCE))
    }

    /// The site's own come where those that they replace were.
    fn in_order(&self, find: impl Fn(&Layer) -> Vec<Member>) -> Vec<Terminal<'_>> {
        let mut found = Vec::new();
        for (at, layer) in self.layers.iter().enumerate() {
            let site =
                |member: &Member| if at == 0 { member.model } else { self.layers[0].replaced.unwrap_or(u32::MAX) };
            let shown = find(layer).into_iter().filter(|member| layer.shows(member));
            found.extend(shown.map(|member| (site(&member), layer.town.terminal(member))));
        }
        found.sort_by_key(|(site, terminal)| (*site, terminal.id()));
        found.into_iter().map(|(_, terminal)| terminal).collect()
    }
}

/// Whether the two are so near, whatever lies in the box.
fn is_within(shape: &Shape, other: Bounds, distance: f64) -> bool {
    shape.world_bounds().join(other).size().length() <= distance
}

/// Two are equal if they were taken of the same town, and neither adds anything of its own.
impl PartialEq for Scene {
    fn eq(&self, other: &Scene) -> bool {
        let key = |layer: &Layer| (Arc::as_ptr(&layer.selection), layer.replaced);
        self.layers.iter().map(key).eq(other.layers.iter().map(key))
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Scene").field("terminals", &self.terminal_count()).finish_non_exhaustive()
    }
}
