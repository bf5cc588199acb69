//! Which shapes a drawing shows, and where it cuts each.

use psm_geometry::memory::Work;
use psm_geometry::planar::extent;
use psm_geometry::{Bounds, Number, Shape};
use psm_import::Result;
use psm_model::Kind;
use rayon::prelude::*;

use super::ground::Profile;
use super::layout::Layout;
use super::subject::{Subject, Usage};
use super::view::{View, ViewKind};
use crate::page::Extent;
use crate::projection::{Seen, Target, Window};

/// Metres below a floor. What ends lower is left out of its plan.
const PLAN_DEPTH: f64 = 4.0;
/// Metres above the cut of a plan, up to which stairs and furniture are shown whole.
const UNCUT: f64 = 1.5;
/// Metres behind the buildings, at least. An elevation leaves out neighbours that are farther off.
const NEIGHBOURHOOD: f64 = 30.0;
/// Millimetres of paper.
const EARTH_DEPTH: f64 = 7.0;

/// What a drawing shows.
pub struct Stage {
    pub window: Window,
    /// For each target its item; the last ones, which have none, are the earth.
    pub items: Vec<u32>,
    pub targets: Vec<Target>,
    pub seen: Seen,
    pub ground: Option<Profile>,
    /// Of the buildings that are shown, in the view's coordinates.
    pub built: Bounds,
}

impl Stage {
    pub fn new(subject: &Subject, view: &View, layout: &Layout) -> Result<Stage> {
        drop(Work::Drawing.reserve(subject.items.len()));
        let (low, high) = layout.area();
        let extent = (layout.in_view(low), layout.in_view(high));
        let mut window = Window { frame: view.frame, extent, segments: subject.export.segments };
        let placed =
            (0..subject.items.len()).into_par_iter().filter_map(|at| Some((at as u32, target(subject, view, at)?)));
        let mut placed: Vec<_> = placed.collect();
        let in_buildings = placed.iter().filter(|(at, _)| subject.items[*at as usize].building.is_some());
        let built = in_buildings.fold(Bounds::EMPTY, |built, (_, target)| built.join(target.bounds));

        let (mut ground, mut earth) = (None, Vec::<Shape>::new());
        if view.is_upright() && !built.is_empty() {
            let front = built.max.z + 1e-3 * built.size().max_element();
            let plane = view.cut.filter(|_| view.kind == ViewKind::Section).unwrap_or(front);
            placed.retain_mut(|(at, target)| clear_the_view(subject, view, *at as usize, target, plane));
            let farthest = built.min.z - built.size().x.max(NEIGHBOURHOOD);
            placed.retain(|(at, target)| {
                view.shows_all || subject.items[*at as usize].usage != Usage::Context || target.bounds.max.z > farthest
            });
            let margin = |millimetres: f64| millimetres / layout.millimetres();
            // With nothing beside the buildings, the ground reaches only a little beyond them.
            if placed.iter().all(|(at, _)| subject.items[*at as usize].building.is_some()) {
                (window.extent.0.x, window.extent.1.x) = (built.min.x - margin(12.0), built.max.x + margin(12.0));
            }
            let profile = Profile::new(subject, &window, &placed, plane);
            window.extent.0.y = (profile.lowest().min(built.min.y) - margin(EARTH_DEPTH)).max(window.extent.0.y);
            earth = profile.earth(&window, plane);
            ground = Some(profile);
        }
        let (items, mut targets): (Vec<_>, Vec<_>) = placed.into_iter().unzip();
        let of_earth = |shape: &Shape| Target {
            bounds: shape.bounds_in(&view.frame),
            cut: f64::INFINITY,
            setback: 0.0,
            rank: 0,
            is_opaque: true,
        };
        targets.extend(earth.iter().map(of_earth));
        let seen = window.see(&targets, |at| {
            items.get(at).map_or_else(|| earth[at - items.len()].clone(), |&item| subject.shape(item as usize))
        })?;
        Ok(Stage { window, items, targets, seen, ground, built })
    }

    /// The position among the subject's items of what a facet or a wire belongs to.
    pub fn item(&self, target: u32) -> Option<usize> {
        self.items.get(target as usize).map(|&item| item as usize)
    }

    /// A warning, if the view has a cut that meets nothing.
    pub fn missed_cut(&self, subject: &Subject, view: &View) -> Option<String> {
        let cut = view.cut?;
        let is_cut = |target: &Target| target.bounds.min.z < cut && target.bounds.max.z >= cut - 1e-9;
        if self
            .items
            .iter()
            .zip(&self.targets)
            .any(|(&item, target)| subject.items[item as usize].usage != Usage::Ground && is_cut(target))
        {
            return None;
        }
        let all = (0..subject.items.len()).map(|item| subject.shape(item).world_bounds()).reduce(Bounds::join)?;
        let [from, to] = [all.min, all.max]
            .map(|corner| corner.to_array().map(|part| Number((part * 1e3).round() / 1e3).to_string()));
        let span = match view.is_floor_plan() {
            true => format!("y = {} to {}", from[1], to[1]),
            false => format!("{{{}}} to {{{}}}", from.join(", "), to.join(", ")),
        };
        Some(format!("the cut of \"{}\" meets nothing; the model reaches from {span}", view.name))
    }

    /// Of what can be seen of the buildings.
    pub fn built_extent(&self, subject: &Subject) -> Extent {
        let is_built = |target| self.item(target).is_some_and(|item| subject.items[item].building.is_some());
        extent(self.seen.opaque.iter().filter(|facet| is_built(facet.target)).flat_map(|facet| &facet.ring))
    }
}

fn target(subject: &Subject, view: &View, at: usize) -> Option<Target> {
    let item = subject.items[at];
    let shows_bodies = view.is_floor_plan() || view.cut.is_some() && view.kind != ViewKind::Elevation;
    if item.usage == if shows_bodies { Usage::InBody } else { Usage::Body } {
        return None;
    }
    let shape = subject.shape(at);
    let bounds = shape.bounds_in(&view.frame);
    let rank = (u64::from(Kind::of(&shape, false) == Kind::Sheet) << 32) + at as u64 + 1;
    let (mut cut, mut setback) = (view.cut.unwrap_or(f64::INFINITY), 0.0);
    if view.is_floor_plan() {
        let storey = view.storey_of(subject, item.building);
        // A lower building shows its roof.
        let is_passed = matches!(view.kind, ViewKind::Storey(1..)) && item.building.is_some();
        let storey =
            storey.map(|storey| (storey.floor, storey.cut)).or(is_passed.then_some((f64::MIN, f64::INFINITY)))?;
        cut = storey.1;
        match item.usage {
            Usage::Filling if cut.is_finite() && bounds.max.z > storey.0 => return None,
            Usage::Stair | Usage::Furniture if bounds.min.z < cut + UNCUT && starts_below(subject, at, cut) => {
                cut = f64::INFINITY
            }
            // The crown of a tree is over the plan.
            Usage::Built
                if item.building.is_none()
                    && view.kind != ViewKind::Plan
                    && bounds.min.z > subject.buildings.ground_floor_cut() =>
            {
                return None;
            }
            // A hill would hide the floor that is dug into it.
            Usage::Ground if bounds.min.z <= cut => {
                (cut, setback) = (
                    f64::INFINITY,
                    if bounds.size().z > shape.tolerance() { 2.0 * bounds.size().z + PLAN_DEPTH } else { 0.0 },
                );
            }
            _ if view.kind != ViewKind::Plan && bounds.max.z < storey.0 - PLAN_DEPTH => return None,
            _ => {}
        }
    }
    let is_left = bounds.min.z < cut - shape.tolerance() || bounds.max.z <= cut + shape.tolerance();
    is_left.then_some(Target { bounds, cut, setback, rank, is_opaque: item.usage != Usage::Void })
}

/// Whether the stair or the furniture that it is a part of starts below the cut.
fn starts_below(subject: &Subject, item: usize, cut: f64) -> bool {
    subject.terminal(item).element().is_some_and(|element| element.marking().shape.world_bounds().min.y < cut)
}

/// Takes away what stands in front of the buildings in an elevation. It is false if nothing is left.
fn clear_the_view(subject: &Subject, view: &View, item: usize, target: &mut Target, plane: f64) -> bool {
    match subject.items[item].usage {
        Usage::Ground => {
            target.cut = plane;
            target.bounds.min.z < plane
        }
        _ if view.kind == ViewKind::Section || view.shows_all || subject.items[item].building.is_some() => true,
        _ => target.bounds.centre().z < plane,
    }
}
