//! Drawings, pictures and scenes of models built by hand, through the public API.

mod colorings;
mod elevations;
mod lines;
mod outlines;
mod paper;
mod parts;
mod perspectives;
mod pictures;
mod plans;
mod scenes;
mod sections;
mod shadows;

use glam::{DVec2, DVec3, dvec2};
use psm_draw::{Cut, ExportSpec};
use psm_geometry::Axis;

use parts::{Part, model_of};

const SEGMENTS: u32 = 32;

/// Gives `work` these parts to draw, voids included.
fn with_spec<T>(parts: &[Part], cut: Option<(Axis, f64)>, work: impl FnOnce(ExportSpec) -> T) -> T {
    let model = model_of(parts);
    let terminals = model.terminal_ids();
    let mut spec = ExportSpec::new(&model, &terminals);
    (spec.voids, spec.segments, spec.cut) = (true, SEGMENTS, cut.map(|(axis, position)| Cut { axis, position }));
    work(spec)
}

/// Right and up, for one who looks back along an axis: west, down with north up, or north.
fn on_paper(axis: Axis, point: DVec3) -> DVec2 {
    match axis {
        Axis::X => dvec2(-point.z, point.y),
        Axis::Y => dvec2(point.x, -point.z),
        Axis::Z => dvec2(point.x, point.y),
    }
}

/// A box that such a viewer sees as this rectangle, and that reaches from `far` to `near` on the axis.
fn facing(axis: Axis, label: &str, [left, bottom, right, top]: [f64; 4], [far, near]: [f64; 2]) -> Part {
    match axis {
        Axis::X => Part::block(label, [far, bottom, -right], [near, top, -left]),
        Axis::Y => Part::block(label, [left, far, -top], [right, near, -bottom]),
        Axis::Z => Part::block(label, [left, bottom, far], [right, top, near]),
    }
}
