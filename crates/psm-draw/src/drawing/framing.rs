//! How much of the model a drawing must hold.

use glam::DVec2;
use psm_geometry::Bounds;
use psm_geometry::planar::Polygon;
use psm_model::NodeId;
use rayon::prelude::*;

use super::subject::{Item, Subject};
use super::view::{View, ViewKind};
use crate::page::Extent;

/// How far a site plan looks beyond the scheme, as a share of its size.
const SURROUNDINGS: f64 = 0.35;

/// The part of a view that its sheet must hold.
pub fn extent_of(subject: &Subject, view: &View) -> Extent {
    let shown = |at: usize| {
        let (item, bounds) = (subject.items[at], subject.shape(at).bounds_in(&view.frame));
        let is_left = view.is_floor_plan() || view.cut.is_none_or(|cut| bounds.min.z <= cut);
        is_left.then_some((at, item, bounds))
    };
    // Of the buildings, of the whole scheme, and of that with its context.
    let widen = |mut all: [Bounds; 3], (at, item, bounds): (usize, Item, Bounds)| {
        let first = if item.building.is_some() { 0 } else { 1 + usize::from(subject.terminal(at).is_context()) };
        all[first..].iter_mut().for_each(|one| *one = one.join(bounds));
        all
    };
    let partial = (0..subject.items.len()).into_par_iter().filter_map(shown).fold(|| [Bounds::EMPTY; 3], widen);
    let [built, mut scheme, mut all] =
        partial.reduce(|| [Bounds::EMPTY; 3], |a, b| [0, 1, 2].map(|at| a[at].join(b[at])));
    if view.kind == ViewKind::Site || view.shows_all && view.is_from_above() {
        let drawn = subject.export.model.drawings.iter().flat_map(|drawing| drawing.lines.iter().flatten().copied());
        let lines = Bounds::of_points(
            site_boundary(subject).into_iter().flatten().chain(drawn).map(|point| view.of_plan(point)),
        );
        (scheme, all) = (scheme.join(lines), all.join(lines));
    }
    let with_neighbours = || {
        let around = scheme.grown(SURROUNDINGS * scheme.size().truncate().max_element());
        Bounds { min: around.min.max(all.min), max: around.max.min(all.max) }
    };
    let choices = match view.kind {
        _ if view.shows_all => [all; 2],
        ViewKind::Site | ViewKind::Oblique if !scheme.is_empty() => [with_neighbours(), all],
        _ => [built, if scheme.is_empty() { all } else { scheme }],
    };
    let own = subject.export.model.presentation().dimensions.iter().flatten().filter(|_| view.kind == ViewKind::Site);
    let own = Bounds::of_points(own.map(|&end| view.frame.to_local(end)));
    let bounds = choices.into_iter().find(|bounds| !bounds.is_empty()).map(|bounds| bounds.join(own));
    let bounds = bounds.filter(|bounds| bounds.size().truncate() != DVec2::ZERO);
    bounds.map_or((DVec2::splat(-5.0), DVec2::splat(5.0)), |bounds| (bounds.min.truncate(), bounds.max.truncate()))
}

/// The outlines of the sites as closed lines, unless only a part of the model is drawn. Without a site file, it is that of
/// the one sheet that is named `boundary`, `site` or `plot`.
pub fn site_boundary(subject: &Subject) -> Vec<Vec<DVec2>> {
    /// A red line round each of a thousand footprints would drown them.
    const MOST_SITES: usize = 50;
    let (export, model) = (&subject.export, subject.export.model);
    let mut sites: Vec<_> = model.roots().filter(|&root| model.site(root).is_some()).collect();
    for name in ["boundary", "site", "plot"].iter().filter_map(|name| model.names.find(name)) {
        let is_outline = |&node: &NodeId| {
            model.symbol(node) == name
                && !model.styles.get(model.style(node)).is_context()
                && model.shape(node).is_level_sheet()
        };
        let named: Vec<_> = model.nodes().take_while(|_| sites.is_empty()).filter(is_outline).take(2).collect();
        sites.extend(named.iter().filter(|_| named.len() == 1));
    }
    if sites.is_empty() || sites.len() > MOST_SITES || export.terminals.len() < model.terminals().count() {
        return Vec::new();
    }
    let polygons: Vec<_> =
        sites.into_iter().flat_map(|root| model.shape(root).plan_polygons(export.segments)).collect();
    polygons.iter().flat_map(Polygon::rings).map(|ring| [ring, &ring[..1]].concat()).collect()
}
