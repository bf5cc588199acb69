//! The ground in a section or an elevation.

use glam::{DMat3, DVec2, DVec3, dvec2};
use psm_geometry::planar::Polygon;
use psm_geometry::{Bounds, Frame, Shape};
use rustc_hash::FxHashMap;

use super::subject::{Subject, Usage};
use crate::projection::{Target, Window, crossings};

/// The ground where a plane cuts it, in the view's coordinates.
pub struct Profile {
    /// From the left of the window to its right. It dips under what is dug in.
    outline: Vec<DVec2>,
    /// The stretches of that which are in the open.
    pub lines: Vec<Vec<DVec2>>,
    /// Whether sheets have given it, or it is only taken to be level.
    pub is_surveyed: bool,
}

impl Profile {
    pub fn new(subject: &Subject, window: &Window, placed: &[(u32, Target)], plane: f64) -> Profile {
        let is_crossed = |(_, target): &&(u32, Target)| target.bounds.min.z < plane && target.bounds.max.z >= plane;
        let crossed = || {
            placed
                .iter()
                .filter(is_crossed)
                .map(|(at, target)| (*at as usize, subject.items[*at as usize], target.bounds))
        };
        let sheets = crossed().filter(|(_, item, _)| item.usage == Usage::Ground);
        let mut surface = joined(sheets.flat_map(|(at, ..)| crossings(&subject.shape(at), plane, window)).collect());
        let is_surveyed = !surface.is_empty();
        let lowest = subject.buildings.all.iter().map(|building| building.ground).fold(f64::INFINITY, f64::min);
        surface.extend((!is_surveyed).then_some(dvec2(0.0, lowest)));
        let height_at = |x: f64| match surface.partition_point(|point| point.x < x) {
            0 => surface[0].y,
            at => surface
                .get(at)
                .map_or(surface[at - 1].y, |to| to.lerp(surface[at - 1], (to.x - x) / (to.x - surface[at - 1].x)).y),
        };
        let stretch = |from: f64, to: f64| {
            let within = &surface[surface.partition_point(|point| point.x <= from)..];
            let within = within.iter().copied().take_while(|point| point.x < to);
            Vec::from_iter([dvec2(from, height_at(from))].into_iter().chain(within).chain([dvec2(to, height_at(to))]))
        };

        let mut dug = FxHashMap::<u32, Bounds>::default();
        for (_, item, bounds) in
            crossed().filter(|(.., Bounds { min, max })| min.y < height_at(min.x).max(height_at(max.x)) - 1e-3)
        {
            item.building.into_iter().for_each(|building| {
                _ = dug.entry(building).and_modify(|all| *all = all.join(bounds)).or_insert(bounds)
            });
        }
        let mut dug: Vec<_> = dug.into_values().collect();
        dug.sort_by(|a, b| a.min.x.total_cmp(&b.min.x).then(a.min.y.total_cmp(&b.min.y)));
        let (mut outline, mut lines, mut reached, right) =
            (Vec::new(), Vec::new(), window.extent.0.x, window.extent.1.x);
        for low in dug {
            let (from, to) = (low.min.x.max(reached), low.max.x.min(right));
            if from < to {
                lines.push(stretch(reached, from));
                outline.extend(stretch(reached, from));
                outline.extend(stretch(from, to).into_iter().map(|point| point.with_y(point.y.min(low.min.y))));
                reached = to;
            }
        }
        lines.push(stretch(reached, right));
        outline.extend(stretch(reached, right));
        Profile { outline, lines, is_surveyed }
    }

    pub fn lowest(&self) -> f64 {
        self.outline.iter().map(|point| point.y).fold(f64::INFINITY, f64::min)
    }

    /// Its height, if it is level.
    pub fn level(&self) -> Option<f64> {
        let first = self.lines.first()?.first()?.y;
        self.lines.iter().flatten().all(|point| (point.y - first).abs() < 1e-3).then_some(first)
    }

    /// Sheets in the plane that fill the window below it.
    pub fn earth(&self, window: &Window, plane: f64) -> Vec<Shape> {
        let (view, bottom) = (window.frame.axes, window.extent.0.y);
        let frame = Frame {
            origin: window.frame.to_world(DVec3::Z * plane),
            axes: DMat3::from_cols(view.x_axis, view.z_axis, -view.y_axis),
        };
        let is_wide =
            |[from, to]: &&[DVec2; 2]| to.x - from.x > 100.0 * window.tolerance() && from.y.max(to.y) > bottom;
        let below = |&[from, to]: &[DVec2; 2]| {
            let floor = from.y.min(to.y).min(bottom) - (to.x - from.x);
            Shape::polygon(
                frame,
                &Polygon { outer: vec![from.with_y(floor), to.with_y(floor), to, from], holes: Vec::new() },
            )
        };
        self.outline.array_windows().filter(is_wide).map(below).collect()
    }
}

/// From left to right. Gaps are bridged, and where sheets overlap the one that starts first counts.
fn joined(mut segments: Vec<[DVec2; 2]>) -> Vec<DVec2> {
    segments.iter_mut().for_each(|ends| ends.sort_by(|a, b| a.x.total_cmp(&b.x)));
    segments.sort_by(|a, b| a[0].x.total_cmp(&b[0].x));
    let mut points = Vec::<DVec2>::new();
    for point in segments.into_iter().flatten() {
        if points.last().is_none_or(|last| point.x > last.x + 1e-6) {
            points.push(point);
        }
    }
    points
}
