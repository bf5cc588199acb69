//! The small plan in a title block, which shows where a section or an elevation is taken.

use glam::{DVec2, DVec3, dvec2};
use psm_geometry::in_plan;
use psm_import::Result;
use psm_model::{Color, Scale};

use super::subject::block::plan_frame;
use super::subject::{Subject, Usage};
use super::view::View;
use crate::page::{Fill, INK, Mark, Pen, Purpose};
use crate::projection::{Target, Window, borders, chains};

/// The room that it has, in millimetres.
pub const KEY_PLAN: DVec2 = dvec2(38.0, 22.0);

/// The outline of the buildings from above, with north up.
pub struct KeyPlan {
    rings: Vec<Vec<DVec2>>,
    middle: DVec2,
    pub scale: Scale,
}

impl KeyPlan {
    pub fn new(subject: &Subject) -> Result<Option<KeyPlan>> {
        let frame = plan_frame(DVec2::X, subject.origin);
        let is_outline = |at: &usize| {
            subject.items[*at].building.is_some()
                && !matches!(subject.items[*at].usage, Usage::InBody | Usage::Void | Usage::Furniture)
        };
        let items: Vec<_> = (0..subject.items.len()).filter(is_outline).collect();
        let target = |&at: &usize| Target {
            bounds: subject.shape(at).bounds_in(&frame),
            cut: f64::INFINITY,
            setback: 0.0,
            rank: at as u64,
            is_opaque: true,
        };
        let targets: Vec<_> = items.iter().map(target).collect();
        let Some(all) = targets.iter().map(|target| target.bounds).reduce(|a, b| a.join(b)) else { return Ok(None) };
        let around = all.grown(all.size().length());
        let window =
            Window { frame, extent: (around.min.truncate(), around.max.truncate()), segments: subject.export.segments };
        let seen = window.see(&targets, |at| subject.shape(items[at]))?;
        let outline = Vec::from_iter(
            borders(&seen.opaque, window.tolerance()).into_iter().flatten().filter_map(|border| border.outline()),
        );
        let scale = Scale::standard((all.size().truncate() * 1e3 / KEY_PLAN).max_element());
        let mut rings = chains(&outline, true, window.tolerance());
        rings.retain(|ring| psm_geometry::planar::signed_area(ring).abs() * scale.millimetres().powi(2) > 0.02);
        Ok(Some(KeyPlan { rings, middle: all.centre().truncate(), scale }))
    }

    /// With where a section cuts it, or where an elevation is seen from.
    pub fn marks(&self, view: Option<&View>, origin: DVec2, middle: DVec2) -> Vec<Mark> {
        let place = |point: DVec2| middle + (point - self.middle) * self.scale.millimetres();
        let rings: Vec<Vec<_>> =
            self.rings.iter().map(|ring| ring.iter().map(|&point| place(point)).collect()).collect();
        let mut marks = vec![Mark::Fill(Fill {
            rings: rings.clone(),
            color: Color([0.84; 3]),
            alpha: 1.0,
            purpose: Purpose::Tint,
        })];
        if let Some(view) = view.filter(|view| view.is_upright()) {
            let (along, looking) = (in_plan(view.frame.axes.x_axis), -in_plan(view.frame.axes.z_axis));
            let reach =
                |way: DVec2| rings.iter().flatten().map(|&point| (point - middle).dot(way)).fold(0.0, f64::max) + 1.5;
            let cut = view
                .cut
                .map(|cut| (place(in_plan(view.frame.to_world(DVec3::Z * cut)) - origin) - middle).dot(looking));
            let foot = middle + looking * cut.unwrap_or(f64::MIN).clamp(-reach(-looking), reach(looking));
            let head = [foot - looking * 0.6, foot - looking * 3.0 - along * 1.3, foot - looking * 3.0 + along * 1.3];
            marks.push(Pen::HEAVY.line([foot - along * reach(-along), foot + along * reach(along)]));
            marks.push(Mark::filled(head, INK, Purpose::Solid));
        }
        marks.insert(1, Mark::Stroke(rings, Pen::THIN));
        marks
    }
}
