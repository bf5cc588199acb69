//! Which drawings there are.

use glam::{DVec2, DVec3};
use psm_geometry::{Axis, Bounds, Number, at_height};
use psm_model::{ListedDrawing, Projection};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::subject::block::plan_frame;
use super::subject::storeys::level_name;
use super::subject::{Subject, Usage};
use super::view::{View, ViewKind, compass_point};
use crate::spec::{Cut, position_of};

/// So many places are tried for a section.
const SECTION_PLACES: usize = 121;

/// Those that a model gets without asking.
pub fn standard(subject: &Subject) -> Vec<View> {
    let (buildings, mut views) = (&subject.buildings.all, vec![View::site("Site plan", subject)]);
    let Some(levels) =
        buildings.iter().map(|building| building.levels()).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
    else {
        return views;
    };
    for level in levels {
        let mut names = buildings.iter().filter_map(|building| building.storey(level)).map(|storey| storey.name);
        let first = names.next().filter(|&first| !first.is_empty() && names.all(|name| name == first));
        let is_guessed = buildings.iter().all(|building| !building.has_storeys);
        views.push(View::storey(
            &first.map_or_else(|| if is_guessed { "Plan".into() } else { level_name(level) }, String::from),
            subject,
            level,
        ));
    }
    let (east, north) = (subject.along, subject.along.perp());
    for outward in [-north, east, north, -east] {
        let point = compass_point(outward, subject);
        let name = format!("{}{} elevation", point[..1].to_uppercase(), &point[1..]);
        views.push(View::looking(&name, subject, at_height(-outward, 0.0), None));
    }
    for (name, direction, axis) in [("Section A", north, 1), ("Section B", -east, 0)] {
        let through = subject.origin + [east, north][axis] * section_place(subject, axis);
        views.push(View::looking(name, subject, at_height(direction, 0.0), Some(at_height(through, 0.0))));
    }
    // A storey may be named like another drawing.
    let mut taken = FxHashSet::default();
    for view in &mut views {
        let mut names =
            std::iter::once(view.name.clone()).chain((2..).map(|number| format!("{} ({number})", view.name)));
        view.name = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
    }
    lettered(views)
}

/// Those that the program lists.
pub fn listed(subject: &Subject, standard: &[View]) -> Vec<View> {
    let view = |(name, &ListedDrawing { projection, scale, paper, .. }): (&str, &ListedDrawing)| {
        let like = || standard.iter().find(|view| view.name.to_lowercase() == name.to_lowercase());
        let view = match projection {
            Projection::Plan(height) => View::plan(name, subject, height, subject.along),
            Projection::Looking { direction, through } => View::looking(name, subject, direction, through),
            _ => like().map_or_else(|| View::site(name, subject), |like| View { name: name.into(), ..like.clone() }),
        };
        View { scale, paper, ..view }
    };
    lettered(subject.export.model.presentation().drawings.iter().map(|(name, drawing)| view((name, drawing))).collect())
}

/// A warning for each listed name that may have been meant as that of a standard drawing.
pub fn unknown_names(subject: &Subject, standard: &[View]) -> Vec<String> {
    let names: Vec<_> = standard.iter().map(|view| &*view.name).collect();
    let is_from_above =
        |name: &str| ["roof", "site", "location", "block plan"].iter().any(|word| name.to_lowercase().contains(word));
    let listed = subject.export.model.presentation().drawings.iter();
    let bare = listed.filter(|(name, drawing)| drawing.projection == Projection::Standard && !is_from_above(name));
    let unknown = bare.filter_map(|(name, _)| position_of(name, &names, "standard drawing").err());
    unknown.take(3).map(|cause| format!("{cause}; without `plan` or `looking`, it is a view from above")).collect()
}

/// The whole model from above, or as `--cut` leaves it.
pub fn of_cut(subject: &Subject, cut: Option<Cut>) -> View {
    let view = match cut {
        None => View { description: "Plan".into(), ..View::site("Plan", subject) },
        Some(Cut { axis: Axis::Y, position }) => View::plan("Plan", subject, position, DVec2::X),
        Some(Cut { axis, position }) => {
            let at = axis as usize;
            let is_met = |item: usize| {
                let Bounds { min, max } = subject.shape(item).world_bounds();
                subject.items[item].usage != Usage::Ground && (min[at]..=max[at] + 1e-9).contains(&position)
            };
            let view = View::looking("Section", subject, -axis.unit(), Some(axis.unit() * position));
            let way = view.description.replace("Section", "");
            match (0..subject.items.len()).into_par_iter().any(is_met) {
                true => View {
                    description: format!("Section at {} = {} m{way}", ["x", "y", "z"][at], Number(position)),
                    ..view
                },
                false => View {
                    name: "Elevation".into(),
                    description: format!("Elevation{way}"),
                    kind: ViewKind::Elevation,
                    ..view
                },
            }
        }
    };
    View { shows_all: true, ..view }
}

/// A section keeps the letter or number that its name ends in. Others take the first that are free.
fn lettered(mut views: Vec<View>) -> Vec<View> {
    let own = |view: &View| {
        let word = view.name.rsplit([' ', '-', '–']).next().unwrap_or_default();
        ((1..=2).contains(&word.chars().count()) && !word.contains(char::is_lowercase)).then(|| word.to_owned())
    };
    let taken: FxHashSet<_> = views.iter().filter_map(own).collect();
    let mut free = ('A'..='Z')
        .map(String::from)
        .chain((1_u64..).map(|number| number.to_string()))
        .filter(|one| !taken.contains(one));
    for view in views.iter_mut().filter(|view| view.kind == ViewKind::Section) {
        let letter = own(view).or_else(|| free.next()).unwrap_or_default();
        view.description =
            format!("Section {letter}–{letter}, {}", view.description.rsplit(", ").next().unwrap_or_default());
        view.letter = Some(letter);
    }
    views
}

/// Along an axis of the floor plans: near the middle, through stairs and openings, and along no wall.
fn section_place(subject: &Subject, axis: usize) -> f64 {
    let frame = plan_frame(subject.along, subject.origin);
    let of_building = |at: &usize| subject.items[*at].building.is_some() && subject.items[*at].usage != Usage::InBody;
    let shapes = (0..subject.items.len()).into_par_iter().filter(of_building);
    let shapes: Vec<_> = shapes.map(|at| (subject.items[at].usage, subject.shape(at).bounds_in(&frame))).collect();
    let whole = shapes.iter().fold(Bounds::EMPTY, |whole, (_, bounds)| whole.join(*bounds));
    let step = 0.8 * whole.size()[axis] / SECTION_PLACES as f64;
    // The very middle is often a ridge or a joint.
    let places: [f64; SECTION_PLACES] = std::array::from_fn(|at| whole.centre()[axis] + step * (at as f64 - 59.87));
    let mut tallies = [Tally::default(); SECTION_PLACES];
    for &(usage, bounds) in &shapes {
        let (size, across) = (bounds.size(), bounds.size()[1 - axis] * bounds.size().z);
        let is_along = size[axis] < 0.6 && size[axis] < 0.5 * size[1 - axis];
        let margin = if is_along { 0.25 } else { 0.0 };
        let met = places.partition_point(|&at| at < bounds.min[axis] - margin)
            ..places.partition_point(|&at| at <= bounds.max[axis] + margin);
        for at in met {
            let tally = &mut tallies[at];
            tally.meets_something |= (bounds.min[axis]..=bounds.max[axis]).contains(&places[at]);
            match usage {
                Usage::Stair | Usage::Furniture => {}
                Usage::Filling if !is_along => tally.openings += across,
                _ if is_along => tally.along += across,
                _ => tally.span = tally.span.join(bounds),
            }
        }
    }
    // A flight is best seen cut along its length.
    for ends in subject.stairs.iter().flat_map(|stair| stair.walk.array_windows()) {
        let [from, to] = ends.map(|end| frame.to_local(at_height(end, 0.0)));
        let run = (to - from).abs();
        let near =
            |at: &usize| (from[axis].min(to[axis]) - 0.25..from[axis].max(to[axis]) + 0.25).contains(&places[*at]);
        (0..SECTION_PLACES).filter(near).for_each(|at| tallies[at].stairs += run[1 - axis] - 3.0 * run[axis].min(0.4));
    }
    let most = |of: fn(&Tally) -> f64| tallies.iter().map(of).fold(1e-12, f64::max);
    let (stairs, openings) = (most(|tally| tally.stairs.abs()), most(|tally| tally.openings));
    let face = |size: DVec3| (size[1 - axis] * size.z).max(1e-12);
    let merit = |at: usize| {
        let Tally { span, along, .. } = tallies[at];
        let off_centre = (at as f64 / (SECTION_PLACES - 1) as f64 - 0.5).abs();
        let shown = 0.8 * tallies[at].stairs / stairs + 0.3 * tallies[at].openings / openings;
        2.0 * face(span.size()) / face(whole.size()) + shown - 6.0 * along / face(whole.size()) - 0.6 * off_centre
    };
    let best =
        (0..SECTION_PLACES).filter(|&at| tallies[at].meets_something).max_by(|&a, &b| merit(a).total_cmp(&merit(b)));
    // Buildings that lie far apart may all fall between the places.
    best.map_or_else(|| shapes.first().map_or(0.0, |(_, bounds)| bounds.centre()[axis]), |at| places[at])
}

/// What a section at one place would cut, in areas.
#[derive(Clone, Copy)]
struct Tally {
    meets_something: bool,
    span: Bounds,
    along: f64,
    stairs: f64,
    openings: f64,
}

impl Default for Tally {
    fn default() -> Tally {
        Tally { meets_something: false, span: Bounds::EMPTY, along: 0.0, stairs: 0.0, openings: 0.0 }
    }
}
